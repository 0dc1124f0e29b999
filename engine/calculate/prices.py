"""A quoted price times a quantity, which the question or another of the quotes gives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.calculate.question import Question
from engine.calculate.wording import digits
from engine.calculate.worked import Line, Worked, quoted, roots, surroundings, unaccounted
from engine.library.records import Document
from engine.records import Citation
from engine.search.questions import words_of
from engine.text.figures import Figure, figures_in
from engine.text.plain import plain
from engine.text.units import MONEY, UNITS

_FOR_AMOUNT = re.compile(
    r"(?i)\b(?:how much|costs?|total|altogether|come to|owe|pay|charged?|price|(?:fees?|amount|bill) for \d+)\b"
)
_FOR_TOTAL = re.compile(r"(?i)\b(?:total|altogether|in all|whole|entire)\b")
_PER = re.compile(
    r"(?i),?(?: (?:per|an?|for each|for every|each) |/)(?P<thing>(?!and\b)[a-z][\w-]*(?: (?!per\b)[a-z]+)?)"
)
_PERIODS = {"daily": "day", "annual": "year"} | {
    f"{one}ly": one for one in ("hour", "week", "month", "quarter", "year")
}
_ASKING = "cost total altogether come owe pay paid charge price fee amount due buy order need want use take get"


@dataclass(frozen=True)
class Rate:
    price: Figure
    per: tuple[str, ...]  # "user", "month".
    citation: Citation
    alone: bool  # Its sentence has no other amount, as a tier or a tax would be.


@dataclass(frozen=True)
class Quantity:
    value: float  # In the rate's unit.
    shown: str
    figure: Figure
    citation: Citation | None


def asks_for_amount(question: Question) -> bool:
    return bool(_FOR_AMOUNT.search(question.text))


def total_price(question: Question, document: Document, quotes: Sequence[Citation]) -> Worked | None:
    language = document.card.language
    sources: list[tuple[str, Citation | None]] = [(question.text, None)]
    sources += [(plain(one.quote), one) for one in quotes] if _FOR_TOTAL.search(question.text) else []
    fitting = []
    for rate in (rate for one in quotes for rate in _rates(one, language)):
        counts = {thing: list(_quantities(thing, sources, language)) for thing in rate.per}
        if any(counts.values()):
            fitting.append((rate, counts))
    if not fitting:
        return None
    asked = roots(question.text)
    rate, counts = max(fitting, key=lambda one: len(asked & roots(one[0].citation.quote)))
    used = [found[0] for found in counts.values() if found]
    total = rate.price.value
    for quantity in used:
        total *= quantity.value
    result = _money(rate.price, total) + "".join(f" per {_noun(thing)}" for thing in rate.per if not counts[thing])
    formula = " × ".join([*(one.shown for one in used), rate.price.text])
    cited = tuple(dict.fromkeys([rate.citation, *(one.citation for one in used if one.citation)]))
    doubts = []
    rivals = [one for one, _ in fitting if one.price.value != rate.price.value]
    if not rate.alone or any(
        len(asked & roots(one.citation.quote)) == len(asked & roots(rate.citation.quote)) for one in rivals
    ):
        doubts.append("The quoted terms give other figures too, which may change the price.")
    if any(
        len({one.value for one in found if one.citation == found[0].citation or found[0].citation}) > 1
        for found in counts.values()
    ):
        doubts.append("There is more than one quantity that could be meant.")
    taken = frozenset().union(*(question.within(q.figure.start, q.figure.end) for q in used if not q.citation))
    doubts += unaccounted(
        question, [*surroundings(document, cited), _ASKING, "whole entire"], taken | question.spelled("if", "over")
    )
    lines = [*map(quoted, cited), Line(f"{formula} = {result}", cited)]
    return Worked(f"{result}, which is {formula}.", cited, lines, doubts)


def _rates(citation: Citation, language: str) -> Iterator[Rate]:
    text = plain(citation.quote)
    figures = [one for one in figures_in(text, language) if not one.weak and not one.dates]
    figures = [one for one in figures if not text[: one.start].endswith("/")]  # "Ten and 00/100 Dollars ($10)".
    for figure in figures:
        things, at = [], figure.end
        while figure.unit and figure.unit.dimension in MONEY and (per := _PER.match(text, at)):
            things.append(per["thing"])
            at = per.end()
        if not things and figure.unit and figure.unit.dimension in MONEY:
            if each := re.search(r"(?i)\b(?:each|every|per) ([a-z]+(?: [a-z]+)?)", text[: figure.start]):
                things = [each[1]]
            elif re.match(r" (?:each|apiece)\b", text[figure.end :]):
                things = [" ".join(re.findall(r"[A-Za-z]+s\b", text[: figure.start]))]
            elif periods := [_PERIODS[word] for word in words_of(text[: figure.start]) if word in _PERIODS]:
                things = periods[-1:]
        others = [one for one in figures if one is not figure and (one.bound or (one.unit and one.kind != "time"))]
        if things:
            yield Rate(figure, tuple(things), citation, not others and not figure.bound)


def _noun(thing: str) -> str:
    return next((word for word in thing.split() if word in UNITS), thing.split()[0])


def _quantities(thing: str, sources: Sequence[tuple[str, Citation | None]], language: str) -> Iterator[Quantity]:
    unit = UNITS.get("year" if thing.startswith("annum") else _noun(thing).lower()) if thing else None
    for text, citation in sources:
        for figure in figures_in(text, language if citation else "en"):
            if (figure.dates and not figure.number) or (citation and (figure.bound or figure.weak)):
                continue
            if unit and figure.unit and figure.unit.dimension == unit.dimension:
                value = figure.value * figure.unit.factor / unit.factor
                if figure.unit == unit:
                    yield Quantity(value, figure.text, figure, citation)
                elif unit.dimension != "time":  # A day's work is not 24 hours'.
                    yield Quantity(value, f"{digits(value)} ({figure.text})", figure, citation)
            elif not figure.unit and (
                noun := re.match(r"(?: (?!of\b|at\b|for\b|in\b)[A-Za-z-]+){1,3}", text[figure.end :])
            ):
                words = noun[0].split()
                if ends := [at for at, word in enumerate(words, 1) if roots(word) & roots(thing)]:
                    yield Quantity(figure.value, " ".join([figure.text, *words[: ends[-1]]]), figure, citation)


def _money(price: Figure, value: float) -> str:
    """Written as the price is."""
    parts = re.fullmatch(r"(\D*)\d(?:[\d,.' ]*\d)?(.*)", price.text)
    before, after = parts.groups() if parts else ("", f" {price.text.rpartition(' ')[2]}")
    value /= price.scale
    return f"{before}{digits(value, 2 if price.decimals or round(value, 2) % 1 else 0, max(2, price.decimals))}{after}"
