"""The phrases that the terminal and every export share, and the cleaning that all their text passes through."""

import re

from engine.records import Record, TableCell

SUPPORTED = "matches the source"
UNSUPPORTED = "NOT SUPPORTED"
FROM_OCR = "read by OCR; compare it with the page"

# Control characters but tab and line feed, line separators, direction overrides (which disguise a file's name),
# and what UTF-8 or XML cannot hold.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    """Text that cannot start a line of its own, and so cannot pose as one of ours."""
    return " ".join(printable(text).split())


def where(place: str, page: int) -> str:
    return one_line(place) or f"page {page}"


def cell_text(cell: TableCell | None) -> str:
    if cell is None:
        return "not asked yet"
    return "not stated" if cell.value is None else cell.value


def record_fields(record: Record) -> list[tuple[str, str]]:
    """An auditor's record as labels and values, checksums aside."""
    return [
        ("Time", record.time),
        ("Scope", record.scope),
        ("Models", "; ".join(f"{role}: {name}" for role, name in record.models)),
        ("Stackroom version", record.version),
    ]
