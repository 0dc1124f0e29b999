"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from engine.reading.flow import Flow
from engine.reading.grid import GridRow, grid_pages
from engine.reading.kinds.text import decode
from engine.reading.limits import MAX_TEXT_BYTES
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

_DECLARED = re.compile(r'"?sep=(.)"?[\r\n]+')  # Excel's own first line.
_SAMPLE_CHARACTERS = 50_000
_SAMPLE_ROWS = 200

csv.field_size_limit(MAX_TEXT_BYTES)


def read(source: Source) -> Iterator[Page]:
    text = decode(source.read()).replace("\0", "")
    if declared := _DECLARED.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max("\t;,|", key=lambda candidate: _regularity(text[:_SAMPLE_CHARACTERS], candidate))
    try:
        yield from grid_pages(Flow(), (GridRow(row, f"Row {n}") for n, row in enumerate(_rows(text, separator), 1)))
    except csv.Error:
        raise Unreadable("This table's quotation marks do not match up. Open it and save it again.") from None


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "\t")


def _regularity(sample: str, separator: str) -> int:
    """How many rows have the commonest number of cells. Unlike csv.Sniffer, this is not misled by a title or a note."""
    widths = Counter(len(row) for row in islice(_rows(sample, separator), _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)
