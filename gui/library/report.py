"""The reading report of a document, and the list of files that were skipped."""

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from engine.library.records import Document
from engine.text.counts import counted, page_ranges
from gui.library.listing import state_of
from gui.look.controls import Action, label
from gui.look.dialogs import Dialog, report
from gui.look.wording import size

_MOST_LISTED = 2000  # More would stall the dialog, and `stackroom list` prints them all.


def report_text(document: Document) -> str:
    def pages(title: str, numbers: Sequence[int]) -> list[str]:
        return [f"{title}: {counted(len(numbers), 'page')} ({page_ranges(numbers)})"] if numbers else []

    lines = [state_of(document)[0]]
    if document.state in ("searchable", "complete"):
        reasons = defaultdict(list)
        for number, reason in document.unread_pages:
            reasons[reason].append(number)
        other = {*document.ocr_pages, *document.pending_pages, *(number for number, _ in document.unread_pages)}
        lines = [f"Read as text: {document.pages - len(other):,} of {counted(document.pages, 'page')}"]
        lines += pages("Read from scans by OCR, which can misread", document.ocr_pages)
        lines += pages("Scans still to be read", document.pending_pages)
        for reason, numbers in reasons.items():
            lines.append(f"{pages('Not read', numbers)[0]}. {reason}")
        lines += pages("Figures still to be read", document.pending_figure_pages)
        lines += pages("Figures that were not read, or only in part", document.unread_figure_pages)
        lines += [f"Left out: {'; '.join(document.left_out)}"] if document.left_out else []
        lines += pages("Text that is struck out or deleted, never used in answers", document.struck_pages)
        lines += pages("Text that a person cannot see, never used in answers", document.hidden_pages)
        if document.error:
            lines.append(f"Reading it again failed, so its earlier text is in use. {document.error}")
    lines += ["", "Added from:", *(document.paths or (document.path,))]
    if document.checksum:
        lines += ["", f"{size(document.size)}, SHA-256 {document.checksum}"]
    return "\n".join(lines)


def show_report(parent: QWidget, document: Document, read_text: Action, retry: Action) -> None:
    box = report("Reading report", report_text(document))
    dialog = Dialog(parent, "Reading report", label(document.name, "strong"), box, width=560, grow=box)
    if document.state in ("searchable", "complete"):
        dialog.offer("Show the text as it was read", read_text)
    elif document.state == "failed":
        dialog.offer("Try again", retry)
    dialog.offer("Close", default=True).setFocus()
    dialog.open()


def show_skipped(parent: QWidget, skipped: Sequence[tuple[object, str]]) -> None:
    lines = [f"{path}\n    {reason}" for path, reason in skipped[:_MOST_LISTED]]
    if len(skipped) > _MOST_LISTED:
        lines.append(f"and {len(skipped) - _MOST_LISTED:,} more")
    box = report("Skipped files", "\n".join(lines), 280)
    text = label("These files were not added, so answers cannot draw on them.", "muted")
    dialog = Dialog(parent, f"{counted(len(skipped), 'file')} skipped", text, box, width=640, grow=box)
    dialog.offer("Close", default=True).setFocus()
    dialog.open()
