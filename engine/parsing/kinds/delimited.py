"""CSV and TSV files."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from engine.parsing.flow import Flow, unread_page
from engine.parsing.grid import GridRow, grid_pages
from engine.parsing.kinds.text import decode
from engine.parsing.limits import MAX_TEXT_BYTES
from engine.parsing.pages import Page
from engine.parsing.source import Source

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
    unclosed: list[int] = []
    rows = enumerate(_rows(text, separator, unclosed), 1)
    yield from grid_pages(Flow(), (GridRow(row, f"Row {number}") for number, row in rows))
    if unclosed:
        more = f" (and in {len(unclosed) - 1:,} more)" if len(unclosed) > 1 else ""
        yield unread_page(
            f"Row {unclosed[0]}",
            f"A quotation mark is not closed in this row{more}, so its cells may be in the wrong columns. "
            "Close or remove it, and add the file again.",
        )


def _rows(text: str, separator: str, unclosed: list[int]) -> Iterator[list[str]]:
    """A quotation mark that is never closed would swallow the rows after it. It counts as an ordinary character."""
    lines = io.StringIO(text, newline="")
    split = partial(csv.reader, delimiter=separator, skipinitialspace=separator != "\t")
    reader, width = split(lines, strict=True), 0
    for number in itertools.count(1):
        start, first = lines.tell(), reader.line_num
        try:
            row = next(reader)
            if reader.line_num == first + 1 or not _several_rows(text[start : lines.tell()], separator, width):
                width = len(row)
                yield row
                continue
        except StopIteration:
            return
        except csv.Error:
            pass
        lines.seek(start)
        line = lines.readline()
        row = next(split([line.rstrip("\r\n") + "\n"]))
        if row and row[-1].endswith("\n"):
            unclosed.append(number)
            row = [*row[:-1], *f'"{row[-1]}'.split(separator)]
        yield row


def _several_rows(record: str, separator: str, width: int) -> bool:
    """Whether what two stray quotation marks made one record is whole rows, line by line."""
    return width > 1 and all(line.count(separator) == width - 1 for line in record.splitlines())


def _regularity(sample: str, separator: str) -> int:
    """How many rows have the commonest number of cells. Unlike csv.Sniffer, this is not misled by a title or a note."""
    widths = Counter(len(row) for row in itertools.islice(_rows(sample, separator, []), _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)
