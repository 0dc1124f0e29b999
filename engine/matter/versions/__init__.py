"""What differs between two versions of a document. It is all code: no model takes part."""
