"""From the fragments of one page to its blocks, in reading order."""

from collections import Counter
from collections.abc import Sequence

from engine.reading.layout.columns import regions
from engine.reading.layout.lines import Draft, Fragment, Rule, Upright, make_line, split_at_gaps
from engine.reading.layout.marks import Numbering
from engine.reading.layout.prose import Measure, prose_drafts, usual_pitch
from engine.reading.layout.table_headings import Column
from engine.reading.layout.tables import find_tables, table_drafts

_ENOUGH_PROSE = 60  # Words in long lines that show a page's body size; with fewer, earlier pages decide.
_RULE_JOIN = 1.5  # Points. A rule is often drawn cell by cell, in pieces that touch.


class Arranger:
    """Remembers, from page to page, the size of body text, the numbering, and the columns of an unfinished table."""

    def __init__(self) -> None:
        self._sizes: Counter[float] = Counter()
        self._columns: list[Column] = []
        self._numbering = Numbering()

    def arrange(
        self, runs: list[Fragment], rules: list[Rule], width: float, uprights: Sequence[Upright] = ()
    ) -> list[Draft]:
        fragments = [fragment for run in runs for fragment in split_at_gaps(run)]
        if not fragments:
            return []
        size, rules = self._body_size(fragments), _joined(rules)
        found = list(regions(fragments, rules))
        drafts: list[Draft] = []
        tabled = False
        for region in found:
            lines = [make_line(band) for band in region]
            left, right = min(line.x0 for line in lines), max(line.x1 for line in lines)
            if len(found) == 1 and right < 0.75 * (width - left):  # No line reaches the margin.
                right = width - left
            measure = Measure(left, right, size, usual_pitch(lines))
            done = 0
            for table in find_tables(lines):
                between = list(prose_drafts(lines[done : table.start], measure, self._numbering))
                if sum(len(draft.cells[0]) for draft in between) > _ENOUGH_PROSE:
                    self._columns.clear()
                drafts += between + table_drafts(lines, table, rules, uprights, self._columns)
                done, tabled = table.end, True
            drafts += prose_drafts(lines[done:], measure, self._numbering)
        if not tabled:
            self._columns.clear()
        _demote_stray_headings(drafts)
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
