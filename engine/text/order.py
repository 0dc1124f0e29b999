"""Sorting values: dates as dates, amounts as amounts, and the rest as words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from engine.text.figures import Figure, figures_in
from engine.text.plain import plain

_DAYS = {"time": 1 / 86_400, "months": 365.25 / 12, "working days": 7 / 5}  # In one of each dimension's base unit.


def ascending(values: Mapping[str, tuple[str, str]]) -> tuple[list[str], list[str]]:
    """From each row's value and language: the rows in order, and those that do not fit the column, which go last.

    A column is of the kind of figure that most of its values hold. Currencies are not converted.
    """
    figures = _figures(values)
    by_words = sorted(values, key=lambda row: natural(values[row][0]))
    counts = Counter(kind for row in by_words for kind in dict.fromkeys(one.kind for one in figures[row]))
    kind, holding = next(iter(counts.most_common(1)), ("", 0))
    if 2 * holding <= len(values):
        return by_words, []
    # Among amounts, 2000 is an amount too.
    fitting = {row: [one for one in found if one.kind == kind] for row, found in figures.items()}
    if kind == "amount":
        fitting = {row: found or [one for one in figures[row] if one.number] for row, found in fitting.items()}
    chosen = {row: max(fitting[row], key=_completeness) for row in by_words if fitting[row]}
    if kind == "date":
        days = _days(chosen)
        ordered = sorted(chosen, key=lambda row: days[row])
    else:
        ordered = sorted(chosen, key=lambda row: _size(chosen[row], values[row][0]))
    return ordered, [row for row in by_words if row not in chosen]


def sizes(values: Mapping[str, tuple[str, str]]) -> dict[str, tuple[float, ...]]:
    """Each row's size, if each holds just one and all can be compared: one kind, one currency, whole dates."""
    figures = _figures(values)
    if all(any(not one.dates for one in found) for found in figures.values()):  # "Three years from 1 May 2025".
        figures = {row: [one for one in found if not one.dates] for row, found in figures.items()}
    if not figures or any(len({(one.value, one.dates) for one in found}) != 1 for found in figures.values()):
        return {}
    chosen = {row: max(found, key=_completeness) for row, found in figures.items()}
    if len({(one.kind, one.kind == "amount" and one.unit and one.unit.dimension) for one in chosen.values()}) > 1:
        return {}
    if any(one.dates for one in chosen.values()):
        return dict(_days(chosen)) if all(len(one.dates) == 1 and all(one.dates[0]) for one in chosen.values()) else {}
    return {row: (_size(one, values[row][0]),) for row, one in chosen.items()}


def natural(text: str) -> list[tuple[str, int, str]]:
    """Without regard to case or accents, and with "Lease 9" before "Lease 10"."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    parts = re.findall(r"(\D*)0*(\d*)", bare.casefold().lstrip("\"'“‘«( "))
    return [(words, len(digits), digits) for words, digits in parts]


def _figures(values: Mapping[str, tuple[str, str]]) -> dict[str, list[Figure]]:
    return {
        row: [figure for figure in figures_in(plain(value), language) if not figure.weak]
        for row, (value, language) in values.items()
    }


def _completeness(figure: Figure) -> int:
    """Of several in one value, the first that says most: the sum in "2 payments of $500"."""
    return sum(part is not None for part in figure.dates[0]) if figure.dates else figure.unit is not None


def _days(figures: Mapping[str, Figure]) -> dict[str, tuple[int, ...]]:
    """03/04/2024 is read day first, unless the column's other dates in figures can only be read month first."""
    sure = [one for one in figures.values() if len(one.dates) == 1 and re.match(r"\d\d?[-/]\d\d?[-/]", one.text)]
    month_first = sum(int(re.split("[-/]", one.text)[1]) > 12 for one in sure) > len(sure) / 2
    return {row: tuple(part or 0 for part in one.dates[-month_first]) for row, one in figures.items()}


def _size(figure: Figure, value: str) -> float:
    # Parentheses make a negative only when they hold the whole value: not in "thirty (30)".
    negative = figure.sign == "-" or (figure.sign == "(" and figure.text == plain(value).strip())
    unit = figure.unit.factor * _DAYS.get(figure.unit.dimension, 1) if figure.unit else 1
    return figure.value * unit * (-1 if negative else 1)
