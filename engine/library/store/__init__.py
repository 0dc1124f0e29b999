"""All SQL, LanceDB and file access of a library."""
