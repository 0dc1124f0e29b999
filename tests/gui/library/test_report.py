"""The words of the reading report."""

from engine.library.records import Document
from gui.library.report import report_text


def test_struck_out_text_and_unread_parts_are_named():
    unread = ((4, "Attachment plan.dwg: Stackroom cannot read this format."),)
    document = Document("d", "lease.pdf", "lease.pdf", "complete", pages=4, unread_pages=unread, struck_pages=(2, 3))
    text = report_text(document)
    assert "Read as text: 3 of 4 pages" in text and "Not read: 1 page (4). Attachment plan.dwg" in text
    assert "struck out or deleted, never used in answers: 2 pages (2–3)" in text
