"""Works a question out on a chart. The result says what was done, and which of the question's words that covers."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import eq, ge, gt, le, lt

from engine.calculate.charts.points import Chart, Mention, Point, mentions, spanned
from engine.calculate.conditions import AFTER_A_LIMIT, BEFORE_A_LIMIT
from engine.calculate.question import Places, Question
from engine.calculate.wording import digits, short
from engine.text.figures import ORDINAL, Figure, figures_in

NONE: Places = frozenset()
_MOST_LISTED = 6
_OF_BARS = {"highest": ("tallest", "longest"), "lowest": ("shortest", "tiniest")}
_TESTS: dict[str, tuple[Callable[[float, float], bool], str]] = {
    ">": (gt, "above "),
    ">=": (ge, "at least "),
    "<": (lt, "below "),
    "<=": (le, "at most "),
    "": (eq, ""),
}
_AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "average": statistics.fmean,
    "median": statistics.median,
    "sum": math.fsum,
    "product": math.prod,
}


@dataclass(frozen=True)
class Result:
    text: str
    points: Sequence[Point]  # Those to cite.
    words: Places
    value: float | None = None
    name: str = ""  # Of the value, as part of a longer sentence.
    among: Sequence[Point] = ()  # All that were looked at, where that is more.
    doubt: str = ""


class Reckoning:
    def __init__(self, question: Question, chart: Chart) -> None:
        self.question, self.chart = question, chart
        self.mentions = mentions(question, chart)
        self.named = NONE.union(*(one.words for one in self.mentions))
        self._everything = frozenset(range(len(question.words)))
        text = list(question.text)
        for word in (question.words[at] for at in self.named):
            text[word.start : word.end] = "_" * len(word.text)
        self._figures = [figure for figure in figures_in("".join(text), "en") if not figure.dates and not figure.weak]

    def result(self) -> Result | None:
        result = self._compared() if self.question.is_yes_no else self._of_two() or self._single(self._everything)
        unnamed = all(one.side != "series" for one in self.mentions)
        if result and unnamed and _mixes_series(result) and self._cues().keys() & {"list", *_AGGREGATES}:
            result = replace(result, doubt="The question names no series, so the values of all were taken alike.")
        if result and (unsure := [one for one in self.mentions if not one.sure]):
            taken = f"{self.question.quoted(unsure[0].words)} was taken to mean {short(' or '.join(unsure[0].names))}."
            return replace(result, doubt=result.doubt or taken)
        return result

    def left_over(self, result: Result) -> Places:
        """The words that neither the chart nor the calculation accounts for."""
        question = self.question
        percent = "%" in self.chart.table.caption or any("%" in point.text for point in result.points)
        idle = self._cues().get("share", NONE) if percent else NONE
        idle |= NONE.union(*(self._cues().get(cue, NONE) for cue in ("list", "amount")))
        idle |= self._cues().get("count", NONE) if question.spelled("number") and not percent else NONE
        idle |= question.spelled("segment", "slice", "sector", "curve", "category", "point", "colour", "color", "both")
        dated = all(point.label[:4].isdigit() or point.series[:4].isdigit() for point in result.points)
        idle |= question.spelled("year", "years") if dated else NONE
        return question.needed - result.words - self.named - idle - question.having(self.chart.terms)

    def _cues(self, within: Places | None = None) -> dict[str, Places]:
        closed = self.named | (self._everything - within if within is not None else NONE)
        cues = self.question.cues(closed)
        for way, spellings in _OF_BARS.items():
            if words := self.question.spelled(*spellings) - closed:
                cues[way] = cues.get(way, NONE) | words
        return cues

    def _points(self, within: Places, spans: bool = True) -> list[Point]:
        """What one side of a comparison leaves unsaid, it shares with the other."""
        own: list[Mention] = [one for one in self.mentions if one.words <= within]
        own += [one for one in self.mentions if all(one.side != other.side for other in own)]
        return self.chart.picked(spanned(self.question, self.chart, own) if spans else own)

    def _single(self, within: Places) -> Result | None:
        cues, points = self._cues(within), self._points(within)
        if not points:
            return None
        limited = self._limited(within, points)
        if limited and ("count" in cues or not cues.keys() & _AGGREGATES.keys()):
            return self._counted(limited, cues) if "count" in cues else limited
        among, points = points, list(limited.points) if limited else points
        ends = self._extremes(points, cues)
        stated = next((name for name in _AGGREGATES if name in cues), "")
        stated = stated or "product" * bool(self.question.spelled("product") & within - self.named)
        operands = [point for end in ends for point in end.points] or points
        if stated and len(operands) > 1:
            words = NONE.union(cues.get(stated, self.question.spelled("product")), *(end.words for end in ends))
            words |= limited.words if limited else NONE
            return replace(_aggregated(stated, operands), words=words, among=among if ends or limited else ())
        if stated and ends and (totals := self._by_group(ends[0], points, stated)):
            return replace(totals, words=totals.words | cues.get(stated, NONE))
        if ends:
            both = Result(" ".join(end.text for end in ends), operands, NONE.union(*(end.words for end in ends)))
            result = ends[0] if len(ends) == 1 else both
            return replace(result, among=among)
        if "count" in cues and not self.mentions:
            return self._how_many(cues)
        return self._looked_up(points, cues) if self.mentions else None

    def _looked_up(self, points: list[Point], cues: dict[str, Places]) -> Result | None:
        words = NONE.union(*(cues.get(cue, NONE) for cue in ("count", "sum")))
        if len(points) == 1:
            return Result(f"{_stated(points[0])}.", points, words, points[0].value, _stated(points[0]))
        by_colour = [one for one in self.mentions if one.side == "series" and not self.question.having(one.names)]
        if len(by_colour) == len(self.mentions) == 1 and self.question.spelled("represent", "represents", "stand"):
            words = self.question.spelled("represent", "represents", "stand")
            return Result(f"It is {' or '.join(by_colour[0].names)}.", points[:1], words)
        return Result(_listed(points), points, words) if len(points) <= _MOST_LISTED else None

    def _how_many(self, cues: dict[str, Places]) -> Result:
        chart, question = self.chart, self.question
        series = question.spelled("lines", "curves", "colours", "colors", "series")
        marks = question.spelled("bars", "columns", "segments", "slices", "points", "values")
        count = len(chart.names("series") or [""]) if series else len(chart.points if marks else chart.names("label"))
        noun = "series" if series else "values" if marks else "labels"
        return Result(
            f"The chart has {count} {noun}.", chart.points[:1], cues["count"] | series | marks, among=chart.points
        )

    def _limited(self, within: Places, points: list[Point]) -> Result | None:
        """Those above or below a number in the question, or equal to it."""
        question = self.question
        for figure in self._figures:
            own = self._place(figure)
            after = question.phrase(AFTER_A_LIMIT, max(own) + 1)
            test, words = after if after[0] else question.phrase(BEFORE_A_LIMIT, min(own), ending=True)
            if test not in _TESTS or not own <= within or figure.unit == ORDINAL or self._is_rank(figure):
                continue
            passes, said = _TESTS[test]
            kept = [point for point in points if passes(point.value, figure.value)]
            if kept or test:
                name = said + question.text[question.words[min(own)].start : figure.end]
                text = _listed(kept) if 0 < len(kept) <= _MOST_LISTED else f"{len(kept)} values are {name}."
                return Result(text, kept, own | words, name=name, among=points)
        return None

    def _counted(self, limited: Result, cues: dict[str, Places]) -> Result:
        count = len(limited.points)
        text = f"{count} of the {len(limited.among)} values {'is' if count == 1 else 'are'} {limited.name}."
        return replace(limited, text=text, words=limited.words | cues["count"], value=count)

    def _place(self, figure: Figure) -> Places:
        """Without the words of its bound, such as "above"."""
        words = self.question.within(figure.start, figure.end)
        first = min((at for at in words if self.question.words[at].text[0].isdigit()), default=min(words))
        return frozenset(at for at in words if at >= first)

    def _is_rank(self, figure: Figure) -> bool:
        own, cues = self.question.within(figure.start, figure.end), self._cues()
        return bool({min(own) - 1, max(own) + 1} & (cues.get("highest", NONE) | cues.get("lowest", NONE)))

    def _extremes(self, points: list[Point], cues: dict[str, Places]) -> list[Result]:
        """One for each of "highest", "second lowest", "the top three" and the like."""
        cued = [(at, way) for way in ("highest", "lowest") for at in cues.get(way, NONE)]
        if not cued and self.question.spelled("or", "which") and not self.question.spelled("than"):
            cued = [(at, f"{way[:-2]}est") for way in ("higher", "lower") for at in cues.get(way, NONE)]
        ends = []
        for at, way in sorted(cued):
            levels = sorted({point.value for point in points}, reverse=way == "highest")
            ranked = sorted(points, key=lambda point: levels.index(point.value))
            chosen, words, name = [p for p in ranked if p.value == levels[0]], frozenset({at}), way
            for figure in self._figures:
                own, place = self.question.within(figure.start, figure.end), int(figure.value)
                if at in (min(own) - 1, max(own) + 1) and 0 < place <= len(levels):
                    nth = figure.unit == ORDINAL
                    chosen = [p for p in ranked if p.value == levels[place - 1]] if nth else ranked[:place]
                    words, name = words | own, f"{figure.text} {way}"
            if self.question.spelled("second") & {at - 1} and len(levels) > 1:  # It is also a unit of time.
                chosen, words, name = [p for p in ranked if p.value == levels[1]], words | {at - 1}, f"second {way}"
            if len({point.value for point in chosen}) > 1:
                ends.append(Result(_listed(chosen), chosen, words, among=points))
                continue
            names = " and ".join(short(point.name) for point in chosen[:_MOST_LISTED])
            text = f"{names} {'has' if len(chosen) == 1 else 'have'} the {name} value: {chosen[0].text}."
            ends.append(Result(text, chosen[:1], words, chosen[0].value, _stated(chosen[0]), points))
        return ends

    def _by_group(self, end: Result, points: list[Point], stated: str) -> Result | None:
        """ "Which has the highest total?" ranks the rows, each over its series."""
        rows = [[point for point in points if point.label == label] for label in self.chart.names("label")]
        if len(rows := [row for row in rows if row]) in (1, len(points)):
            return end
        highest = bool(end.words & self._cues().get("highest", NONE))
        best = (max if highest else min)(rows, key=lambda row: _AGGREGATES[stated]([point.value for point in row]))
        figure = _aggregated(stated, best)
        text = f"{short(best[0].label)} has the {'highest' if highest else 'lowest'} {stated}. {figure.text}"
        return replace(figure, text=text, words=end.words, among=points)

    def _sides(self, *joints: str) -> tuple[Result, Result] | None:
        """The two values that are to be compared."""
        for at in sorted(self.question.spelled(*joints) - self.named):
            halves = frozenset(range(at)), frozenset(range(at + 1, len(self.question.words)))
            left, right = (self._single(half) for half in halves)
            if left and right and None not in (left.value, right.value) and left.points != right.points:
                return replace(left, words=left.words | {at}), right
        points, cues = self._points(self._everything, spans=False), self._cues()
        if len(points) == 2 and not cues.keys() & {"highest", "lowest"}:
            first, second = (Result("", [point], NONE, point.value, _stated(point)) for point in points)
            return first, second
        return None

    def _of_two(self) -> Result | None:
        cues, question = self._cues(), self.question
        than = cues.get("higher", NONE) | cues.get("lower", NONE) if question.spelled("than") else NONE
        than = than if cues.keys() & {"count", "amount"} and not self._limited(self._everything, []) else NONE
        kinds = [cue for cue in ("ratio", "difference", "change", "range") if cue in cues]
        if not (kinds or than):
            return None
        words = than.union(question.spelled("between", "than"), *(cues.get(c, NONE) for c in (*kinds, "count")))
        kind = "ratio" if than and "times" in question.text else next(iter(kinds), "difference")
        if kind == "range" and (points := self._points(self._everything)):
            low, *_, high = sorted(points * 2, key=lambda point: point.value)
            return Result(_difference(high, low), [high, low], words, among=points)
        if not (sides := self._sides("than", "minus", "and", "to", "vs", "versus")):
            return self._gaps(words) if kind == "difference" else None
        first, second = sides
        assert first.value is not None
        assert second.value is not None
        points = [*first.points, *second.points]
        words |= first.words | second.words
        if kind == "ratio":
            text = f"The ratio is {digits(first.value / second.value, 0, 4)}" if second.value else ""
        elif kind == "change" and "share" in cues and "%" not in points[0].text:
            text = f"The change is {digits(100 * (second.value / first.value - 1))}%" if first.value else ""
            words |= cues["share"]
        else:
            text = f"The difference is {_amount(abs(first.value - second.value), points, apart=True)}"
        among = [*first.among, *second.among]
        return Result(f"{text} ({first.name}; {second.name}).", points, words, among=among) if text else None

    def _gaps(self, words: Places) -> Result | None:
        """Where two series are furthest apart, or closest."""
        cues, points = self._cues(), self._points(self._everything)
        ways = [way for way in ("highest", "lowest") if way in cues]
        for side in ("label", "series") if len(ways) == 1 else ():
            groups = [[p for p in points if getattr(p, side) == name] for name in {getattr(p, side) for p in points}]
            if len(pairs := [group for group in groups if len(group) == 2]) > max(1, len(groups) / 2):
                pairs.sort(key=lambda pair: abs(pair[0].value - pair[1].value), reverse=ways == ["highest"])
                gap = _amount(abs(pairs[0][0].value - pairs[0][1].value), points, apart=True)
                text = f"{short(getattr(pairs[0][0], side))} has the {ways[0]} difference: {gap}."
                tied = len({round(abs(a.value - b.value), 9) for a, b in pairs[:2]}) == 1
                doubt = "Another has the same difference." * tied
                return Result(text, pairs[0], words | cues[ways[0]], among=points, doubt=doubt)
        return None

    def _compared(self) -> Result | None:
        """Yes or no: whether one value is above another, or above a number."""
        cues = self._cues()
        ways = [way for way in ("higher", "lower") if way in cues]
        if len(ways) == 1 and (sides := self._sides("than")):
            first, second = sides
            assert first.value is not None
            assert second.value is not None
            holds = first.value > second.value if ways == ["higher"] else first.value < second.value
            words = first.words | second.words | cues[ways[0]] | self.question.spelled("than")
            text = f"{'Yes' if holds else 'No'} ({first.name}; {second.name})."
            return Result(text, [*first.points, *second.points], words, among=[*first.among, *second.among])
        for figure in self._figures:
            before = frozenset(range(min(self._place(figure))))
            test, words = self.question.phrase(BEFORE_A_LIMIT, len(before), ending=True)
            if test in _TESTS and (one := self._single(before - words)) and one.value is not None:
                words |= one.words | self.question.within(figure.start, figure.end)
                holds = _TESTS[test][0](round(one.value, 9), figure.value)
                return replace(one, text=f"{'Yes' if holds else 'No'} ({one.name}).", words=words)
        return None


def _mixes_series(result: Result) -> bool:
    points = result.among or result.points
    return len({point.series for point in points}) > 1 and len({point.label for point in points}) > 1


def _stated(point: Point) -> str:
    return f"{short(point.name)}: {point.text}"


def _listed(points: Sequence[Point]) -> str:
    return "; ".join(map(_stated, points)) + "."


def _amount(value: float, points: Sequence[Point], apart: bool = False) -> str:
    units = {point.number.unit for point in points if any(point.number.unit)}
    before, after = units.pop() if len(units) == 1 else ("", "")
    after = " percentage points" if apart and after == "%" else after
    shown = digits(abs(value), 0, max(2, *(point.number.decimals for point in points)))
    return f"{'about ' * any(point.estimate for point in points)}{'-' * (value < 0)}{before}{shown}{after}"


def _difference(high: Point, low: Point) -> str:
    return f"The difference is {_amount(high.value - low.value, [high, low], True)} ({_stated(high)}; {_stated(low)})."


def _aggregated(name: str, points: Sequence[Point]) -> Result:
    value = _AGGREGATES[name]([point.value for point in points])
    shown = digits(value) if name == "product" else _amount(value, points)
    of = ", ".join(point.text for point in points) if len(points) <= _MOST_LISTED else f"{len(points)} values"
    return Result(f"The {name} is {shown} ({of}).", points, NONE, value, f"{name} of {of}: {shown}")
