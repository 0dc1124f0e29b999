"""Numbers and text as people read them, and as Qt must be given them so that text stays text."""

import html
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QLocale

from engine.export.phrases import one_line, printable
from engine.matter.filters import Filter


def size(byte_count: int) -> str:
    return QLocale.c().formattedDataSize(
        byte_count, 1 if byte_count >= 10**9 else 0, QLocale.DataSizeFormat.DataSizeSIFormat
    )


def shortened(text: str, limit: int) -> str:
    text = one_line(text)
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def filter_parts(wanted: Filter) -> Iterator[tuple[str, Filter]]:
    """Each part in words, with the filter that is left without it."""
    if wanted.folders:
        yield "Folder: " + " or ".join(one.rpartition("/")[2] for one in wanted.folders), replace(wanted, folders=())
    if wanted.tags:
        yield f"Tag: {' or '.join(wanted.tags)}", replace(wanted, tags=())
    if wanted.kinds:
        yield f"Kind: {' or '.join(wanted.kinds)}", replace(wanted, kinds=())
    if wanted.parties:
        yield f"Party: {' or '.join(wanted.parties)}", replace(wanted, parties=())
    if ends := list(dict.fromkeys(filter(None, (wanted.first, wanted.last)))):
        lead = "Until" if not wanted.first else "From" if not wanted.last else "Dated"
        yield f"{lead} {' to '.join(ends)}", replace(wanted, first="", last="")


def tip(text: str) -> str:
    """For a tooltip, which would otherwise take a file's name for HTML."""
    wrap = "pre-wrap" if len(text) > 60 else "pre"
    return f"<p style='white-space:{wrap}'>{html.escape(printable(text))}</p>"


def caption(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def qt_length(text: str) -> int:
    """Qt counts UTF-16 units where Python counts characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
