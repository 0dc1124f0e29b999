"""PDF files, through PyMuPDF. Import these modules in workers only."""
