"""The words for a comparison that the terminal, the window and the Word file share."""

from collections.abc import Sequence

from engine.matter.versions.records import CHANGES, Comparison, Part, Row
from engine.text.counts import counted

_CONTEXT = 100  # Characters on each side of a change: about a line.


def summary(comparison: Comparison) -> str:
    counts, renumbered = comparison.counts, len(comparison.renumbered)
    kinds = ", ".join(f"{counts[kind]:,} {kind}" for kind in CHANGES if counts[kind])
    total = sum(counts[kind] for kind in CHANGES)
    said = f"{counted(total, 'change')}: {kinds}." if total else "No changes to the wording."
    return f"{said} {counted(renumbered, 'clause')} renumbered." if renumbered else said


def verb(row: Row) -> str:
    if row.move:
        return "Moved and changed" if row.edited else "Moved"
    return row.kind.capitalize()


def abridged(parts: Sequence[Part]) -> list[Part]:
    """With only the ends of each long stretch that is the same."""
    if not any(part.kind == "changed" for part in parts):
        return list(parts)
    short = list(parts)
    for at, part in enumerate(parts):
        if part.kind == "same":
            ends = at > 0, at < len(parts) - 1
            short[at] = Part("same", _ends(part.old, *ends), _ends(part.new, *ends))
    return short


def _ends(text: str, head: bool, tail: bool) -> str:
    if len(text) <= (head + tail + 1) * _CONTEXT:
        return text
    first, last = text[:_CONTEXT], text[-_CONTEXT:]
    first, last = first.rpartition(" ")[0] or first, last.partition(" ")[2] or last
    return " ".join([*[first] * head, "[…]", *[last] * tail])
