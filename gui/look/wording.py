"""Numbers and text as people read them, and as Qt must be given them so that text stays text."""

import html

from PySide6.QtCore import QLocale

from engine.export.phrases import one_line, printable


def size(byte_count: int) -> str:
    return QLocale.c().formattedDataSize(
        byte_count, 1 if byte_count >= 10**9 else 0, QLocale.DataSizeFormat.DataSizeSIFormat
    )


def shortened(text: str, limit: int) -> str:
    text = one_line(text)
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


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
