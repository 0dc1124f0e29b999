"""From the fragments of one page to its blocks, in reading order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.parsing.layout.columns import regions
from engine.parsing.layout.dialogue import opened_by, turns
from engine.parsing.layout.line_numbers import Gutter, take_line_numbers
from engine.parsing.layout.lines import Draft, Fragment, Line, Rule, Upright, bands, make_line, split_at_gaps
from engine.parsing.layout.marks import Numbering
from engine.parsing.layout.overleaf import Overleaf
from engine.parsing.layout.panels import Panel, panels
from engine.parsing.layout.prose import Measure, prose_drafts, usual_pitch
from engine.parsing.layout.ruled import Lattice, lattices, ruled_drafts, ruled_tables
from engine.parsing.layout.tables import find_tables, table_drafts

_ENOUGH_PROSE = 60  # Words in long lines that show a page's body size; with fewer, earlier pages decide.
_RULE_JOIN = 1.5  # Points. A rule is often drawn cell by cell, in pieces that touch.


class Arranger:
    """Remembers, from page to page, the size of body text, the numbering, and an unfinished table or dialogue."""

    def __init__(self) -> None:
        self._sizes: Counter[float] = Counter()
        self._numbering = Numbering()
        self._overleaf = Overleaf()
        self._gutters: list[Gutter] = []
        self._dialogue = False
        self._rules: list[Rule] = []  # Of the page in hand, like the next two.
        self._uprights: Sequence[Upright] = ()
        self._lattices: list[Lattice] = []

    def aside(self) -> "Arranger":
        """One for text that runs another way than the page's, and so neither ends its tables nor goes on with them."""
        other = Arranger()
        other._sizes, other._numbering = self._sizes, self._numbering
        return other

    def arrange(
        self, runs: list[Fragment], rules: list[Rule], width: float, uprights: Sequence[Upright] = ()
    ) -> list[Draft]:
        fragments = [fragment for run in runs for fragment in split_at_gaps(run)]
        self._rules, self._uprights = _joined(rules), uprights
        fragments, self._gutters = take_line_numbers(fragments, self._rules, self._gutters)
        if not fragments:
            return []
        size, self._lattices = self._body_size(fragments), lattices(self._rules, uprights)
        drafts: list[Draft] = []
        for panel in panels(fragments, self._gutters):
            if panel.running:
                drafts += (Draft("paragraph", [make_line(b).words], aside="running") for b in bands(panel.fragments))
            elif panel.gutters:
                own = self._panel(panel, size, 0 if len(self._gutters) > 1 or panel.gutters[0].flowing else width)
                drafts += (replace(draft, spot=panel.spot, printed=panel.printed) for draft in own)
            else:
                drafts += self._panel(panel, size, width)
        self._overleaf.turn([draft for draft in drafts if not draft.aside])
        _demote_stray_headings(drafts)
        return drafts

    def _panel(self, panel: Panel, size: float, width: float) -> Iterator[Draft]:
        found = list(regions(panel.fragments, self._rules))
        ongoing, self._dialogue = self._dialogue, False
        for region in found:
            lines = [make_line(band) for band in region]
            left, right = min(line.x0 for line in lines), max(line.x1 for line in lines)
            if len(found) == 1 and right < 0.75 * (width - left):  # No line reaches the margin.
                right = width - left
            measure = Measure(left, right, size, usual_pitch(lines))
            done = 0
            for start, end, lattice in ruled_tables(lines, self._lattices):
                yield from self._speech(lines[done:start], measure, bool(panel.gutters), ongoing)
                yield from ruled_drafts(lattice, lines[start].size, self._overleaf)
                done = end
            yield from self._speech(lines[done:], measure, bool(panel.gutters), ongoing)

    def _speech(self, lines: list[Line], measure: Measure, numbered: bool, ongoing: bool) -> Iterator[Draft]:
        opened = opened_by(lines, ongoing)
        self._dialogue |= bool(opened)
        for part in turns(lines, opened, numbered, ongoing) if opened else [lines]:
            yield from [part] if isinstance(part, Draft) else self._text(part, measure)

    def _text(self, lines: list[Line], measure: Measure) -> Iterator[Draft]:
        done = 0
        for table in find_tables(lines, self._overleaf.rest_of_row(lines)):
            yield from self._prose(lines[done : table.start], measure, before_table=True)
            yield from table_drafts(lines, table, self._rules, self._uprights, self._overleaf)
            done = table.end
        yield from self._prose(lines[done:], measure, before_table=False)

    def _prose(self, lines: list[Line], measure: Measure, before_table: bool) -> list[Draft]:
        drafts = list(prose_drafts(lines, measure, self._numbering))
        words = sum(len(draft.cells[0]) for draft in drafts)
        if before_table and words > _ENOUGH_PROSE:
            self._overleaf.forget()
        self._overleaf.cut &= 2 * words < _ENOUGH_PROSE
        return drafts

    def _body_size(self, fragments: list[Fragment]) -> float:
        sizes: Counter[float] = Counter()
        for fragment in fragments:
            if (length := (fragment.x1 - fragment.x0) / fragment.size) > 12:
                sizes[round(fragment.size, 1)] += round(length / 3)
        self._sizes.update(sizes)
        usual = self._sizes.most_common(1)[0][0] if self._sizes else min(f.size for f in fragments)
        # Small print, as in a table or its notes, does not turn ordinary lines into headings.
        return max(usual, sizes.most_common(1)[0][0]) if sizes.total() > _ENOUGH_PROSE else usual


def _joined(rules: list[Rule]) -> list[Rule]:
    joined: list[Rule] = []
    for rule in sorted(rules):
        if joined and rule.y == joined[-1].y and rule.x0 - joined[-1].x1 < _RULE_JOIN:
            joined[-1] = Rule(rule.y, joined[-1].x0, max(rule.x1, joined[-1].x1))
        else:
            joined.append(rule)
    return joined


def _demote_stray_headings(drafts: list[Draft]) -> None:
    """A short line in plain type is a heading only when text or a table follows it."""
    for draft, following in zip(drafts, [*drafts[1:], None], strict=True):
        if draft.level == 5 and not (following and (following.kind in ("columns", "row") or _is_text(following))):
            draft.kind, draft.level = "paragraph", 0


def _is_text(draft: Draft) -> bool:
    return draft.kind == "paragraph" and sum(len(word[4]) for word in draft.cells[0]) > 40
