"""Headings, paragraphs and tables from the positions of words alone, for typed pages and for OCR alike."""
