"""What each side of a row shows. No Qt here."""

from dataclasses import dataclass

from engine.export.changes import abridged, verb
from engine.export.phrases import printable
from engine.matter.versions.records import Row

OLD, NEW = 0, 1
_TONES = {"added": "accent", "removed": "danger"}


@dataclass(frozen=True)
class Cell:
    chips: tuple[tuple[str, str], ...] = ()  # Words, and their colour.
    place: str = ""
    stretches: tuple[tuple[str, str], ...] = ()  # Text, and its part's kind.
    heading: bool = False

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.stretches)


def cell_of(row: Row, version: int, whole: bool) -> Cell:
    """In the `whole` text a moved clause stands at its old place on the left, and at its new place on the right."""
    side, other = (row.old, row.new) if version == OLD else (row.new, row.old)
    apart = whole and row.kind in ("left", "moved")
    if side is None:
        return Cell()
    if apart and other and (row.kind == "left") != (version == OLD):
        return Cell(place=f"Moved {'to' if version == NEW else 'from'} {side.place}")
    parts = row.parts if whole else abridged(row.parts)
    stretches = tuple((printable(part.old if version == OLD else part.new), part.kind) for part in parts)
    if not side.citations:
        return Cell(stretches=stretches, heading=side.heading)
    place = side.page if side.place in side.page else " · ".join(filter(None, (side.place, side.page)))
    named = version == OLD or apart or other is None
    chips = ((verb(row), _TONES.get(row.kind, "muted")), *((one, "warning") for one in row.concerns))
    return Cell(chips if named else (), place, stretches, side.heading)


def spoken(cell: Cell, version: int) -> str:
    """For a screen reader, which sees neither colour nor a line through a word."""
    mark = "removed" if version == OLD else "added"
    text = "".join(f"[{mark}: {text}]" if kind != "same" and text else text for text, kind in cell.stretches)
    return ", ".join(filter(None, (*(words for words, _ in cell.chips), cell.place, text)))
