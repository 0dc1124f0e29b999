"""The values, limits and periods that a question names, as tests on a table's columns."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from engine.calculate.question import Places, Question, phrases
from engine.calculate.tables import Column, Table
from engine.calculate.values import day_number
from engine.text.figures import ORDINAL, Figure, figures_in
from engine.text.terms import terms
from engine.text.units import UNITS

Test = Literal["in", "between", "month", ">", ">=", "<", "<=", "empty"]

_STEMMED = 5000  # Among more values than this, only the exact spelling is looked for.
_LONGEST_VALUE = 12  # Words.
BEFORE_A_LIMIT = phrases(
    {
        ">": "more than|greater than|higher than|larger than|bigger than|longer than|later than|over|above|after"
        "|exceed|exceeds|exceeded|exceeding|in excess of",
        ">=": "at least|no less than|not less than|no fewer than|since|from|on or after",
        "<": "less than|fewer than|lower than|smaller than|shorter than|earlier than|under|below|before",
        "<=": "at most|no more than|not more than|up to|until|on or before",
        "?": "older than|younger than|cheaper than|than|by",
        "between": "between",
    }
)
AFTER_A_LIMIT = phrases(
    {">=": "or more|or above|or higher|or over|or later|onwards", "<=": "or less|or fewer|or below|or lower"}
)
_SIGNS = {">": ">", "<": "<", ">=": ">=", "<=": "<=", "≥": ">=", "≤": "<="}
_NOT = phrases({"not": "not|no|non|except|excluding|without|outside|other than|apart from|isn't|aren't|wasn't|weren't"})
_MISSING = ("no", "without", "missing", "blank", "empty")
_YES_NO = {"yes": True, "y": True, "true": True, "☒": True, "no": False, "n": False, "false": False, "☐": False}
_MONTH = re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:]).lower()})\b(?<!may)|\bmay(?= \d)|(?<=\bin )may\b")
_QUARTER = re.compile(r"(?i)\b(?:Q([1-4])|(first|second|third|fourth) quarter)(?: of| in)? ((?:19|20)\d\d)\b")


@dataclass(frozen=True)
class Condition:
    column: Column
    test: Test
    values: tuple[str | float, ...]
    shown: str  # The value, as the question or the table writes it.
    words: Places
    negated: bool = False
    guess: str = ""  # Why it may not be what was meant.
    ends: tuple["Condition", ...] = ()  # Of a span, which may also be two things to compare.

    @property
    def picks(self) -> bool:
        """Whether another such test on its column adds rows: "in May and June"."""
        return self.test in ("in", "between", "month") and not self.negated


Slot = list[Condition | None]  # The ways to read some words.


def slots(question: Question, table: Table) -> tuple[list[Slot], list[Figure]]:
    """And the figures that set no condition."""
    headed = question.having(term for column in table.columns for term in column.terms)
    cued = frozenset().union(*question.cues().values())
    found = _values(question, table, headed, cued)
    taken = _words(found)
    limits, spare = _figures(question, table, taken, headed)
    found += limits
    found += _flags(question, table, _words(found))
    known = _words(found) | headed | cued | question.having(table.terms)
    known |= frozenset().union(*(question.within(figure.start, figure.end) for figure in spare))
    found += _parts_of_values(question, table, question.needed - known)
    return _negated(question, sorted(found, key=lambda slot: min(_words([slot]))), headed), spare


def _words(found: list[Slot]) -> Places:
    return frozenset(at for slot in found for one in slot if one for at in one.words)


def _values(question: Question, table: Table, headed: Places, cued: Places) -> list[Slot]:
    """The longest stretches that are a whole cell."""
    indexes = {column: _index(column, question.text.casefold()) for column in table.of_kind("text")}
    found: list[Slot] = []
    taken: Places = frozenset()
    for length in range(min(_LONGEST_VALUE, len(question.words)), 0, -1):
        for first in range(len(question.words) - length + 1):
            places, words = frozenset(range(first, first + length)), question.words[first : first + length]
            text = question.text[words[0].start : words[-1].end]
            if places & taken or (text.isdigit() and len(text) < 4 and question.next_needed(first, -1) not in headed):
                continue
            slot: Slot = []
            for column, index in indexes.items():
                cells = index.get(text.casefold()) or index.get(tuple(term for word in words for term in word.terms))
                small = not any(word.matters and word.lower not in ("no", "or", "not") for word in words)
                if cells and not (small and (text not in cells or not first or text.islower())):
                    spellings = tuple(sorted({column.read[cell] for cell in cells}, key=str))
                    slot.append(Condition(column, "in", spellings, " or ".join(map(str, spellings)), places))
            if slot:
                found.append(slot + [None] * (places & question.needed <= headed | cued))
                taken |= places
    return found


def _index(column: Column, asked: str) -> dict[str | tuple[str, ...], list[str]]:
    index: dict[str | tuple[str, ...], list[str]] = {}
    for cell in (cell for cell in column.distinct if cell.casefold() in asked):
        index.setdefault(cell.casefold(), []).append(cell)
    for cell in column.distinct if len(column.distinct) <= _STEMMED else ():
        index.setdefault(tuple(terms(cell, "en")), []).append(cell)
    return index


def _parts_of_values(question: Question, table: Table, unknown: Places) -> list[Slot]:
    """A name that one value holds is that value: "Acme" for "Acme Ltd". Any other part of a value is a guess."""
    found = []
    for _, run in groupby(enumerate(sorted(unknown)), lambda pair: pair[1] - pair[0]):
        places = [at for _, at in run]
        for part in ([places] if len(places) > 1 else []) + [[at] for at in places]:
            if slot := _holding(question, table, part):
                found.append(slot)
                if part == places:
                    break
    return found


def _holding(question: Question, table: Table, places: list[int]) -> Slot:
    text = question.text[question.words[places[0]].start : question.words[places[-1]].end]
    text = text.removesuffix("'s")
    if len(text) < 3 or question.phrase(_NOT, places[0])[1] or text.casefold() in ("than", "between", "each", "per"):
        return []
    root = text.casefold().removesuffix("s")
    pattern = re.compile(rf"(?<!\w){re.escape(root)}(?:e?s)?(?!\w)")
    slot: Slot = []
    for column in table.of_kind("text"):
        cells = (cell for cell in column.distinct if root in cell.casefold() and pattern.search(cell.casefold()))
        if held := tuple(sorted({column.read[cell] for cell in cells}, key=str)):
            sure = len(held) == 1 and text[0].isupper() and places[0] > 0
            guess = "" if sure else f"“{text}” was taken to mean every {column.name} that holds the word."
            shown = str(held[0]) if len(held) == 1 else f"anything with “{text}”"
            slot.append(Condition(column, "in", held, shown, frozenset(places), guess=guess))
    return slot


def _flags(question: Question, table: Table, taken: Places) -> list[Slot]:
    """A column of yes and no that is named, and one that is said to be empty."""
    found: list[Slot] = []
    words = {column: question.having(column.own_terms) - taken for column in table.columns}
    for column, named in words.items():
        if not named or any(named < other for other in words.values()):  # Part of another's name is not its own.
            continue
        if len(column.distinct) <= 6 and all(cell.casefold() in _YES_NO for cell in column.distinct):
            ticked = tuple(sorted({column.read[cell] for cell in column.distinct if _YES_NO[cell.casefold()]}, key=str))
            found.append([Condition(column, "in", ticked, str(ticked[0]) if ticked else "yes", named)])
        elif missing := question.spelled(*_MISSING) & {question.next_needed(min(named), -1), max(named) + 1}:
            found.append([Condition(column, "empty", (), "empty", named | missing)])
    return found


def _negated(question: Question, found: list[Slot], headed: Places) -> list[Slot]:
    """A "not" governs the next value, and the rest of that value's list. An "or" may join values of one column."""
    result: list[Slot] = []
    previous: Condition | None = None
    for slot in found:
        one = next(filter(None, slot))
        first = at = min(one.words)
        while (before := question.next_needed(at, -1)) in headed and before not in _words(result):
            at = before
        negation = question.phrase(_NOT, before + 1, ending=True)[1] - _words([*result, slot])
        negated = bool(negation)
        if previous and previous.column is one.column:
            gap = frozenset(range(max(previous.words) + 1, first))
            if gap & question.needed <= (joins := gap & question.spelled("or", "nor")) and not negation:
                negated, negation = previous.negated, joins
        result.append([item and replace(item, negated=negated, words=item.words | negation) for item in slot])
        previous = next(filter(None, result[-1]))
    return result


def _figures(question: Question, table: Table, taken: Places, headed: Places) -> tuple[list[Slot], list[Figure]]:
    dated = table.of_kind("date", "year")
    text = list(_MONTH.sub(lambda name: name[0].title(), question.text))
    for at in taken | (frozenset() if dated else headed):
        word = question.words[at]
        if at in taken or word.text.isdigit():
            text[word.start : word.end] = "_" * len(word.text)
    figures = list(_figures_and_quarters("".join(text)))
    found: list[Slot] = []
    spare = []
    while figures:
        figure = figures.pop(0)
        own = question.within(figure.start, figure.end)
        test, words = _test(question, figure, own)
        upper = None
        if figures and (test == "between" or words & question.spelled("from")):
            gap = question.text[figure.end : figures[0].start].strip().casefold()
            upper = figures.pop(0) if gap in ("and", "to", "-", "until", "through") else None
        if upper:
            words |= question.within(figure.end, upper.end)
        slot = list(_limits(question, table, figure, upper, "" if upper else test, own | words))
        if slot and (upper or (figure.unit != ORDINAL and test != "between")):
            found.append(list(slot))
        else:
            spare.append(figure)
    return found, spare


def _figures_and_quarters(text: str) -> Iterator[Figure]:
    """A quarter has its first and its last month as `dates`. Each figure starts after words such as "at least"."""
    found = []
    for match in _QUARTER.finditer(text):
        number = int(match[1] or 1 + ("first", "second", "third", "fourth").index(match[2].lower()))
        months = tuple((int(match[3]), month, None) for month in (3 * number - 2, 3 * number))
        found.append(Figure(match[0], *match.span(), dates=months, bound="quarter"))
    rest = figures_in(_QUARTER.sub(lambda match: "_" * len(match[0]), text), "en")
    found += [replace(one, start=one.end - len(one.text), bound="") for one in rest]
    return iter(sorted(found, key=lambda figure: figure.start))


def _test(question: Question, figure: Figure, own: Places) -> tuple[str, Places]:
    if sign := re.search(r"([<>]=?|[≥≤]) ?$", question.text[: figure.start]):
        return _SIGNS[sign[1]], frozenset()
    after = max((question.phrase(AFTER_A_LIMIT, max(own) + gap) for gap in (1, 2)), key=lambda found: len(found[1]))
    return after if after[0] else question.phrase(BEFORE_A_LIMIT, min(own), ending=True)


def _limits(
    question: Question, table: Table, figure: Figure, upper: Figure | None, test: str, words: Places
) -> Iterator[Condition]:
    """The test on the column that is named beside the figure, or else on each that could be meant."""
    beside = {question.next_needed(min(words), -1), question.next_needed(max(words))}
    beside |= set(range(min(words), max(words) + 1))  # As in "5 days", which is one figure, or "7 crates or more".

    def named(columns: list[Column]) -> list[Column]:
        return [column for column in columns if question.having(column.terms) & beside]

    dated = [one for one in table.of_kind("date", "year") if figure.dates and _span(one, figure)]
    counted = table.of_kind("number") if not figure.dates or (figure.number and not dated) else []
    if figure.dates and not (test or upper) and question.having(t for one in counted for t in one.terms) & words:
        return
    if not dated and not (test or upper):
        counted = named(counted) if not figure.weak else []
    in_unit = [column for column in counted if figure.unit and _unit(column) == figure.unit]
    in_reach = [one for one in counted if min(one.numbers.values())[0] <= figure.value <= max(one.numbers.values())[0]]
    columns = dated or named(counted) or in_unit or in_reach or counted
    for column in columns:
        guess = ""
        if not dated and not named(counted) and not in_unit and not (len(counted) == 1 and table.figure):
            guess = f"{figure.text} was taken to be about {column.name}."
        elif not dated and figure.unit and _unit(column) != figure.unit and not question.having(column.terms) & words:
            guess = f"{column.name} was taken to be in the same unit as {figure.text}." * bool(_unit(column))
        elif not dated and figure.scale != 1 and column.terms != column.own_terms:
            guess = f"{column.name} was taken as written, whatever the scale in its heading."
        elif len(figure.dates) > 1 and figure.bound != "quarter":
            guess = f"{figure.text} was taken with the day first."
        heading = frozenset(at for at in question.having(column.terms) if at in beside)
        for way in ("<", ">") if test == "?" else (test,):
            unsure = guess or f"The direction of the limit {figure.text} is a guess." * (test == "?")
            if condition := _limit(column, figure, upper, way):
                yield replace(condition, words=words | heading, guess=unsure)


def _limit(column: Column, figure: Figure, upper: Figure | None, test: str) -> Condition | None:
    def exactly(one: Figure) -> Condition | None:
        span = _span(column, one)
        by_month = column.kind == "date" and not one.dates[0][0] if one.dates else False
        return (span and Condition(column, "month" if by_month else "between", span, one.text, frozenset())) or None

    first, last = exactly(figure), exactly(upper or figure)
    if upper and first and last and (first.test, last.test) == ("month", "between") and upper.dates:
        first = exactly(replace(figure, dates=((upper.dates[0][0], *figure.dates[0][1:]),)))  # "May to June 2024"
    if not first or not last or first.test != last.test:
        return None
    if upper:
        span = sorted((*first.values, *last.values), key=float)
        shown = f"from {figure.text} to {upper.text}"
        return replace(first, values=(span[0], span[-1]), shown=shown, ends=(first, last))
    if not test:
        return first
    tests: dict[str, tuple[Test, int]] = {">": (">", 1), ">=": (">=", 0), "<": ("<", 0), "<=": ("<=", 1)}
    if test not in tests or first.test == "month":
        return None
    return replace(first, test=tests[test][0], values=(first.values[tests[test][1]],))


def _span(column: Column, figure: Figure) -> tuple[float, float] | None:
    """The least and the greatest of the column's values that the figure names."""
    if column.kind == "number":
        value = -figure.value if figure.sign == "-" else figure.value
        return value, value
    if not figure.dates:
        return None
    (year, month, day), last = figure.dates[0], figure.dates[-1 if figure.bound == "quarter" else 0]
    if column.kind == "year":
        return (year, year) if year and not month else None
    return day_number(year, month, day), day_number(year, last[1] or 99, day or 99)


def _unit(column: Column) -> object:
    written = next((one.unit for one in column.numbers.values() if any(one.unit)), ())
    forms = ["".join(written).strip(), *re.findall(r"[^\s()\[\]]+", column.heading)]
    return next((UNITS[form.lower()] for form in forms if form.lower() in UNITS), None)
