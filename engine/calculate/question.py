"""The figures and dates that a question gives, and which of them a calculation has used."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.calculate.value import PERCENT, Value, exact
from engine.parsing.tables.values import dates, numbers
from engine.text.dates import spelled
from engine.text.figures import CLOCK, ORDINAL, Figure, figures_in
from engine.text.plain import plain
from engine.text.terms import WORD, content_terms
from engine.text.units import MONEY, UNITS

_THOUSANDS = re.compile(r"(?<=\d)k\b")  # In a document, 120k may be a code.


class Question:
    def __init__(self, text: str, language: str, month_first: bool | None = None) -> None:
        """`month_first` is how the source writes its dates, which counts unless the question shows its own way."""
        self.text, self.language, self.used = _THOUSANDS.sub(" thousand", plain(text)), language, set[Figure]()
        self.figures = figures_in(self.text, language)
        days = [one for one in self.figures if one.dates and all(one.dates[0])]
        own = dates([one.text for one in days], language)[1]
        month_first, self.guessed = month_first if own is None else own, list[str]()
        for one in reversed(days):
            year, month, day = reading = one.dates[-bool(month_first)]
            written = spelled(year or 0, month or 0, day or 0)
            self.guessed += [f"{one.text} was taken as {written}."] * (month_first is None and len({*one.dates}) > 1)
            self.figures[self.figures.index(one)] = replace(one, dates=(reading,))
            self.text = self.text[: one.end - len(one.text)] + written + self.text[one.end :]
        self.terms = self.terms_of(self.text)
        self.names = self.terms_of(" ".join(word for word in self.text.split()[1:] if word[0].isupper()))
        self.dated = [one for one in self.figures if one.dates]
        self.amounts = [one for one in self.figures if is_number(one) and not (one.weak or one.dates)]
        self.given = self.amounts + [one for one in self.dated if one.dates[0][2] or all(one.dates[0][:2])]

    def terms_of(self, text: str) -> set[str]:
        return set(content_terms(text.replace("_", " "), self.language))

    def shared(self, text: str) -> set[str]:
        return self.terms & self.terms_of(text)

    def unused(self, known: str) -> Iterator[str]:
        """`known` is text that accounts for a figure by holding it, such as a title with its year."""
        terms = self.terms_of(known)
        yield from self.guessed
        for one in self.figures:
            if one not in self.used and not one.weak and not self.terms_of(one.text) <= terms:
                yield f"The calculation does not use “{one.text}” from the question."

    def unexplained(self, known: str) -> Iterator[str]:
        """Code cannot tell a harmless word from a condition that was dropped, and a small model often cannot either."""
        terms = self.terms_of(" ".join((known, *(one.text for one in self.figures))))
        if words := [
            word for word in WORD.findall(self.text) if not self.terms_of(word) <= terms and not word.isdecimal()
        ]:
            yield f"Nothing in the calculation stands for “{'”, “'.join(words[:4])}”."


def is_number(figure: Figure) -> bool:
    return figure.unit not in (CLOCK, ORDINAL) and not (figure.dates and figure.dates[0][1])


def value_of(figure: Figure, negative: bool = False, asked: bool = False) -> Value:
    written = numbers([figure.text], "en").get(figure.text)
    names = [name for name, unit in UNITS.items() if unit == figure.unit and name in figure.text.lower()]
    unit = f"{{}} {max(names, key=len)}" if names else ""
    unit = PERCENT if figure.unit == UNITS["%"] else f"{written.unit[0]}{{}}" if written and written.unit[0] else unit
    if figure.value == 1 and UNITS.get(f"{unit[3:]}s") == figure.unit is not None:
        unit += "s"  # What is worked out from "one week" is in weeks.
    if cents := figure.unit and figure.unit.dimension in MONEY and figure.unit.factor < 1:
        unit = next(name for name, one in UNITS.items() if one == (figure.unit.dimension, 1) and len(name) == 1) + "{}"
    amount = exact(figure.value) / (100 if cents else 1) * (-1 if negative or figure.sign == "-" else 1)
    value = Value(amount, "", unit.replace(" {", "{") if len(unit) == 4 else unit, figure.decimals, asked=asked)
    value = replace(value, scale=int(figure.scale), text=figure.text if figure.dates or figure.value == 1 else "")
    return replace(value, words=str(value))


def spellings(figure: Figure) -> list[str]:
    """How the model may write it."""
    number = f"{exact(figure.number):f}"
    written = [number, f"{figure.number:.{figure.decimals}f}"] if figure.decimals else [number]
    if figure.unit == UNITS["%"]:
        return [*(f"{one}%" for one in written), *written, f"{exact(figure.number / 100):f}"]
    return [*written, f"{exact(figure.value):f}", f"{abs(value_of(figure).number):f}"]
