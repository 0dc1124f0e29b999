"""Named values and lists of records, as JSON and XML files hold them."""

from collections.abc import Iterable, Iterator

from engine.parsing.characters import clean
from engine.parsing.flow import Flow
from engine.parsing.limits import check_values
from engine.parsing.pages import Page

Record = list[tuple[str, str]]  # Names and values.

PIECE = 1 << 18  # Of a file, parsed at a time. Its values take about 10 MB.
_NAMES_SHOWN = 4  # The nearest of those that lead to a value.
_CELL_CHARACTERS = 500  # More is prose, which a row would hide from search by meaning.


def within_limit(pages: Iterable[Page]) -> Iterator[Page]:
    count = 0
    for page in pages:
        check_values(count := count + sum(len(block.cells) or 1 for block in page.blocks))
        yield page


def add_value(flow: Flow, path: tuple[str, ...], text: str, place: str) -> None:
    if text.strip():
        flow.lines(f"{' › '.join(path[-_NAMES_SHOWN:])}: {text}" if path else text, place)


def add_records(flow: Flow, path: tuple[str, ...], records: list[tuple[Record, str]], first: int = 1) -> None:
    """Each record comes with its place. `first` is the number of the first in its list."""
    if any(len(text) > _CELL_CHARACTERS for record, _ in records for _, text in record):
        for number, (record, place) in enumerate(records, first):
            for name, text in record:
                add_value(flow, (*path, str(number), name), text, place)
        return
    names = {name: clean(name) for record, _ in records for name, _ in record}
    flow.paragraph(" › ".join(path[-_NAMES_SHOWN:]), records[0][1])
    if headings := [(name, name) for name in names.values() if name]:
        flow.columns(headings, records[0][1])
    for record, place in records:
        if cells := [(shown, names[name]) for name, text in record if (shown := clean(text))]:
            flow.row(cells, place)
