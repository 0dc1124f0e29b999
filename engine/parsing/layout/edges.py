"""Takes Bates numbers, a court's filing line, and running headers and footers off the edges of a page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from engine.parsing.layout.lines import Draft, Fragment, bands, make_line, split_at_gaps
from engine.parsing.pages import Aside

_OUTER = 0.12  # Of the page's height. A stamp is set outside the text, whose margin is about 0.09.
_MARGIN = 0.08  # The same for a running line. Further in, what repeats may be a title or a table's headings.
_VERY_EDGE = 0.04  # A number at the top that is further in than this is the document's own, such as an invoice's.
_LINES = 3  # At either edge.
_BATES = re.compile(
    r"(?P<legend>.*?)\b(?P<whole>"
    r"(?P<prefix>(?:[A-Z][A-Za-z&]{0,15}\d{0,3}[-_. ]){0,3}?(?:[A-Z][A-Za-z&]{0,15}[-_. ]?)?)"
    r"(?P<count>0\d{3,9}|\d{6,10})(?:\.\d{3,4})?)"
)
_LEGEND = re.compile(r"(?:(?:highly )?confidential|privileged|subject to|attorneys?['’]? eyes|bates)\b", re.IGNORECASE)
_FILED = re.compile(r"Case:? .*\b(?:Doc(?:ument)?|ECF|Dkt)\b.*\b(?:Filed|Entered|Page)|FILED: .* CLERK|NYSCEF DOC")
_FIGURES = re.compile(r"\d+")
_NUMBERED_PART = re.compile(r"(?!Page)[A-Z][a-z]+ (?:No\. )?[\d.]+\b")  # "Schedule 2" may be on page 2 by chance.
_FIELD = re.compile(r": (?!\d+$)")


@dataclass
class Edges:
    """The outermost lines of a page, each list from the edge inwards."""

    height: float
    top: list[list[Fragment]] = field(default_factory=list)
    bottom: list[list[Fragment]] = field(default_factory=list)


@dataclass
class Trimmed:
    body: list[Fragment]
    head: list[Draft]
    foot: list[Draft]
    bates: str


def edges_of(runs: list[Fragment], height: float) -> Edges:
    top = bands([run for run in runs if run.base < _OUTER * height])
    bottom = bands([run for run in runs if run.base > (1 - _OUTER) * height])
    return Edges(height, top[: _LINES + 1], bottom[::-1][: _LINES + 1])


def trim(runs: list[Fragment], edges: Edges, neighbours: Sequence[tuple[int, Edges]] = ()) -> Trimmed:
    """`neighbours` are the edges of pages nearby, each with how many pages further on it is."""
    trimmed = Trimmed([], [], [], "")
    gone: set[int] = set()
    for lines, top in ((edges.bottom, False), (edges.top, True)):
        drafts: list[Draft] = []
        outermost = True
        for at, band in enumerate(lines[:_LINES]):
            parts = _parts(band)
            stamp = None if trimmed.bates else _bates(parts, top, edges, neighbours)
            if stamp:
                trimmed.bates = stamp[1]
                parts.remove(stamp[0])
            text = _text(parts)
            marked = bool(_FILED.match(text) or (_LEGEND.match(text) and _is_marginal(band, edges) and text.isupper()))
            repeats = outermost and _repeats(band, lines[at + 1 :], edges, neighbours, top, runs)
            if not (stamp or marked or repeats):
                outermost = False
                continue
            gone.update(map(id, band))
            if stamp:
                trimmed.foot.append(Draft("paragraph", [stamp[0].words], aside="stamp"))
            if parts:
                # A filled-in field may be a record's own, however often it repeats. The whole document decides.
                aside: Aside = "running" if marked or not _FIELD.search(text) else ""
                drafts.append(Draft("paragraph", [make_line(parts).words], aside=aside))
        if top:
            trimmed.head = drafts
        else:
            trimmed.foot[:0] = drafts[::-1]
    trimmed.body = [run for run in runs if id(run) not in gone] if gone else runs
    return trimmed


def is_side_line(runs: list[Fragment], edges: Edges) -> bool:
    """Whether text that runs across the page's own lies wholly in a margin, as a firm's name does on a pleading."""
    return all(_is_marginal([run], edges) for run in runs)


def _parts(band: list[Fragment]) -> list[Fragment]:
    return sorted((part for run in band for part in split_at_gaps(run)), key=lambda part: part.x0)


def _text(parts: list[Fragment]) -> str:
    return " ".join([part.text for part in parts])


def _is_marginal(band: list[Fragment], edges: Edges) -> bool:
    return not _MARGIN * edges.height < band[0].base - band[0].size / 2 < (1 - _MARGIN) * edges.height


def _stamped(part: Fragment) -> re.Match[str] | None:
    text = part.text
    found = _BATES.fullmatch(text) if text[-1].isdigit() and len(text) < 100 else None
    return found if found and (not found["legend"] or _LEGEND.match(text)) else None


def _bates(
    parts: list[Fragment], top: bool, edges: Edges, neighbours: Sequence[tuple[int, Edges]]
) -> tuple[Fragment, str] | None:
    """The part of the line that is the stamp, and its number."""
    for at, part in enumerate(parts):
        if not (found := _stamped(part)) or (at and parts[at - 1].text.endswith((":", "#", "o."))):
            continue
        prefix, count = found["prefix"], int(found["count"])
        nearby = [
            (on, int(other["count"]))
            for on, theirs in [(0, edges), *neighbours]
            for band in (theirs.top if top else theirs.bottom)
            for one in _parts(band)
            if (other := _stamped(one)) and other["prefix"] == prefix
        ]
        # A column of codes is a table's, and a number that stays the same is the document's.
        if sum(not on for on, _ in nearby) > 1 or any(on and number == count for on, number in nearby):
            continue
        in_turn = any(on and number == count + on for on, number in nearby)
        legend = _LEGEND.match(prefix)
        name = found["whole"][legend.end() :].lstrip(" -") if legend else found["whole"]
        padded = found["count"].startswith("0" if prefix else "000") and len(found["count"]) > 3 + (" " in prefix)
        by_shape = padded and name.upper() == name and len(parts) < 4 and not any(p.is_amount for p in parts[at + 1 :])
        if (part.base < _VERY_EDGE * edges.height or not top) and (
            by_shape or (in_turn and _is_marginal([part], edges))
        ):
            return part, name
    return None


def _repeats(
    band: list[Fragment],
    further: list[list[Fragment]],
    edges: Edges,
    neighbours: Sequence[tuple[int, Edges]],
    top: bool,
    runs: list[Fragment],
) -> bool:
    """Whether a page nearby has the same line in the same place, but for a number that keeps step with the page."""
    if not neighbours or not _is_marginal(band, edges):
        return False
    parts = _parts(band)
    text = _text(parts)
    if not any(
        abs(other[0].base - band[0].base) < 0.3 * band[0].size and _keeps_step(text, _text(_parts(other)), on)
        for on, theirs in neighbours
        for other in (theirs.top if top else theirs.bottom)
    ):
        return False
    cells = _parts(further[0]) if further and abs(further[0][0].base - band[0].base) < 3 * band[0].size else []
    heads_table = (
        top
        and len(parts) > 1
        and (
            len(parts) > 3
            or any(
                min(abs(part.x0 - cell.x0), abs(part.x1 - cell.x1)) < 2 * part.size
                for part in parts[1:]
                for cell in cells
            )
        )
    )
    # A title may head two pages in a row, and must stay one unless it stands in the middle of a sentence.
    titled = top and (text.isupper() or any(part.bold for part in parts) or _NUMBERED_PART.match(text))
    if titled and not (further and _parts(further[0])[0].text[0].islower()):
        return False
    small = max(part.size for part in parts) < 1.15 * median(run.size for run in runs)
    return small and not heads_table and sum(part.is_amount for part in parts) < 2 and len(runs) > 2 * len(band)


def _keeps_step(text: str, other: str, on: int) -> bool:
    if _FIGURES.sub("#", text) != _FIGURES.sub("#", other):
        return False
    if text == other and text.partition(" ")[0].isdecimal() and len(text.partition(" ")[0]) < 3:
        return False  # The number of a page's first or last line.
    pairs = zip(_FIGURES.findall(text), _FIGURES.findall(other), strict=True)
    return all(a == b or (len(a) < 12 > len(b) and int(a) + on == int(b)) for a, b in pairs)
