"""Finding the numbers and dates in a text, whatever their format."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex
from text_to_num import find_numbers

from engine.text.dates import Date, dates_in, year_spans
from engine.text.plain import FRACTIONS, RAISED
from engine.text.units import CURRENCIES, CURRENCY_PREFIX, MONEY, MONEY_SCALES, SCALES, UNITS, WORD_END, Unit, any_of

CLOCK = Unit("clock", 1)
ORDINAL = Unit("ordinal", 1)
DECIMAL_POINT_LANGUAGES = frozenset({"en", "zh", "ja", "ko", "th", "he", "hi"})
SPELLED_LANGUAGES = frozenset({"en", "de", "fr", "es", "pt", "it", "nl"})  # What text2num reads.


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    number: float = 0.0  # As written: without its sign and its scale word.
    scale: float = 1.0
    decimals: int = 0
    unit: Unit | None = None
    sign: str = ""  # "-", or "(" for parentheses, which mean a negative only in accounts.
    bound: str = ""  # ">" for "at least", "<" for "up to", "~" for "about".
    dates: tuple[Date, ...] = ()  # A bare 1990 is both a number and a year.
    weak: bool = False  # "one" and "first" are often not counts at all.

    @property
    def value(self) -> float:
        return self.number * self.scale

    @property
    def kind(self) -> str:
        """Figures of one kind can be mistaken for each other."""
        if self.dates:
            return "date"
        if self.unit is None or self.unit.dimension in MONEY:
            return "amount"
        return "time" if self.unit.dimension in ("months", "working days") else self.unit.dimension


_GROUPED = (
    r"\d{1,3}(?:(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3})+,\d+|(?:\.\d{3}){2,}|(?:[%s]\d{3})+(?:[.,]\d+)?)(?!\d)"
)
_PLAIN = r"\d+(?:\.\d+|,\d\d?(?![\d,]))?(?!\.?\d)|(?<![\w.])\.\d+"
_DIGITS = {
    spaced: regex.compile(
        rf"(?<![\p{{Latin}}\d]|\d[.,]|(?-i:\p{{Lu}})-)(?:FY ?)?(?P<open>\()?(?P<minus>(?<![\w%)])-)?"
        rf"(?:(?P<currency>{CURRENCY_PREFIX}) ?)?(?P<open>\()?(?P<minus>(?<![\w%)])-)?"
        rf"(?:(?P<digits>{_GROUPED % marks}|{_PLAIN})(?: ?(?P<fraction>[{FRACTIONS}]))?|(?P<fraction>[{FRACTIONS}]))"
        # Only ten takes a power. On any other number, and on a price, raised digits mark a footnote.
        rf"(?:(?: ?[x×·] ?10|(?(currency)(?!)|(?<=(?<![\d.,])10)))(?P<power>⁻?[{RAISED[:10]}]{{1,2}}|\^-?\d\d?))?",
        regex.IGNORECASE,
    )
    for spaced, marks in ((False, "'"), (True, "' "))
}
_SCALE = regex.compile(rf"[ -]?({any_of(SCALES)}){WORD_END}(?:(?<=mio|mrd|tsd)\.)?", regex.IGNORECASE)
_MONEY_SCALE = regex.compile(rf" ?({any_of(MONEY_SCALES)}){WORD_END}", regex.IGNORECASE)
_UNIT = regex.compile(
    rf"(?: \([“\"]?\d+[”\"]?\))?(?:[”\"]?\))?[ -]?({any_of(UNITS)}){WORD_END}(?!(?<=[$€£¥]) ?\(?\d)", regex.IGNORECASE
)
_ORDINAL = regex.compile(r"(?:st|nd|rd|th)\b")
_CLOCK = regex.compile(
    r"(?<![\w:.,])(?P<hour>[01]?\d|2[0-4])(?:(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])(?:\.m\.|m\b)"
    r"|:(?P<minute>[0-5]\d)(?!\d))|\b(?P<noon>noon|midday)\b",
    regex.IGNORECASE,
)
_BOUNDS = {
    "<": r"(?:no|not|never) (?:\w+ ){0,2}(?:(?:more|greater|higher|longer|later) than|exceed\w*|above|over)"
    r"|(?:less|fewer|lower|shorter) than|up to|at most|under|below|maximum of|capped at|within|<|≤"
    r"|höchstens|bis zu|weniger als|moins de|menos de|不超过|最多|少于|低于",
    ">": r"(?:no|not|never) (?:\w+ ){0,2}(?:(?:less|fewer|lower|shorter|earlier) than|below|under)"
    r"|(?:more|greater|higher|longer) than|at least|over|above|exceed\w*|in excess of|minimum of|>|≥"
    r"|mindestens|mehr als|über|plus de|más de|不少于|不低于|至少|超过|高于",
    "~": r"about|around|approximately|approx\.|roughly|nearly|almost|some|circa|close to|~|etwa|rund|environ|约",
}
BOUND = regex.compile(
    "(?r)(?<!\\p{Latin})(?:" + "|".join(f"({words})" for words in _BOUNDS.values()) + ") ?",
    regex.IGNORECASE | regex.POSIX,
)
_RANGE = regex.compile(r" ?(?:-|to|and|or|bis|至|到) ?")
_MULTIPLES = {"once": 1, "twice": 2, "thrice": 3, "dozen": 12}
_HAN_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000}
_HAN_NUMBER = regex.compile(
    r"(?P<percent>百分之)?(?P<number>[一二两三四五六七八九十][零〇一二两三四五六七八九十百千]*)"
)


def figures_in(text: str, language: str) -> list[Figure]:
    """In order and without overlaps. `text` has been through `plain`."""
    found: list[Figure] = []
    taken = bytearray(len(text))
    dates = (Figure(text[start:end], start, end, dates=days) for start, end, days in dates_in(text, language))
    for finder in (dates, _clock_times(text), _spelled(text, language), _han(text), _in_digits(text, language)):
        for figure in finder:
            if not any(taken[figure.start : figure.end]):
                taken[figure.start : figure.end] = b"\1" * (figure.end - figure.start)
                found.append(figure)
    found.sort(key=lambda figure: figure.start)
    return [_bounded(text, figure) for figure in _ranges_completed(text, found)]


def _clock_times(text: str) -> Iterator[Figure]:
    for match in _CLOCK.finditer(text):
        hour = 12 if match["noon"] else int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
        yield Figure(match[0], match.start(), match.end(), hour * 60 + int(match["minute"] or 0), unit=CLOCK)


def _in_digits(text: str, language: str) -> Iterator[Figure]:
    comma = language not in DECIMAL_POINT_LANGUAGES
    years = {found.end: found.year for found in year_spans(text, earliest=1000)}
    for match in _DIGITS[comma].finditer(text):
        number, decimals = _number(match["digits"] or "0", comma)
        number += unicodedata.numeric(match["fraction"] or "0")
        if match["power"]:
            power = int(unicodedata.normalize("NFKC", match["power"]).replace("−", "-").lstrip("^"))
            number, decimals = (1 if match.end("digits") == match.start("power") else number) * 10.0**power, 0
        unit = CURRENCIES.get((match["currency"] or "").lower())
        figure = _with_unit(text, Figure("", match.start(), match.end(), number, decimals=decimals, unit=unit))
        if regex.match(r"\p{Latin}|-\p{Lu}\b", text, pos=figure.end) and figure.end == match.end():
            continue  # A code such as 12B or 10-K, which is compared as a name.
        if (year := years.get(match.end())) and figure.scale == 1 and not text.startswith("-", match.end(), figure.end):
            end = match.end() + figure.text.endswith("年")
            figure = Figure(text[match.start() : end], match.start(), end, year, dates=((year, None, None),))
        closed = figure.text.count("(") <= figure.text.count(")") or text.startswith(")", figure.end)
        sign = "-" if match["minus"] else "(" if match["open"] and closed and not figure.dates else ""
        if sign == "(" and ")" not in figure.text:
            figure = replace(figure, text=figure.text + ")", end=figure.end + 1)
        elif sign != "(" and figure.text.startswith("("):
            figure = replace(figure, text=figure.text[1:], start=figure.start + 1)
        yield replace(figure, sign=sign)


def _number(digits: str, comma: bool) -> tuple[float, int]:
    """The value and its count of decimals. Only 1.200 and 1,200 need the language to tell."""
    digits = digits.replace("'", "").replace(" ", "")
    marks = [mark for mark in digits if mark in ".,"]
    whole, fraction = digits, ""
    if marks and marks.count(marks[-1]) == 1:
        head, _, tail = digits.rpartition(marks[-1])
        groups = len(marks) == 1 and len(tail) == 3 and 0 < len(head) <= 3 and head != "0"
        if not (groups and marks[0] == ("." if comma else ",")):
            whole, fraction = head, tail
    return float(f"{whole.replace('.', '').replace(',', '') or 0}.{fraction or 0}"), len(fraction)


def _with_unit(text: str, figure: Figure) -> Figure:
    """Takes in the scale word and the unit that follow the number."""
    end, scale, unit = figure.end, 1.0, figure.unit
    if ordinal := _ORDINAL.match(text, end):
        end, unit = ordinal.end(), ORDINAL
    elif word := _SCALE.match(text, end):
        end, scale = word.end(), SCALES.get(word[1].lower(), 1.0)
    elif unit and (word := _MONEY_SCALE.match(text, end)):
        end, scale = word.end(), MONEY_SCALES.get(word[1].lower(), 1.0)
    if (word := _UNIT.match(text, end)) and (written := UNITS.get(word[1].lower())) and unit in (None, written):
        end, unit = word.end(), written
    return replace(figure, text=text[figure.start : end], end=end, scale=scale, unit=unit)


@dataclass
class _Word:
    """A token as text2num wants it."""

    match: regex.Match
    scale_of_digits: bool

    def text(self) -> str:
        return self.match[0].lower()

    def nt_separated(self, previous: "_Word") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return self.scale_of_digits or self.text() in ("o", "oh", "hundreds", "thousands", "millions", "billions")


def _spelled(text: str, language: str) -> Iterator[Figure]:
    if language not in SPELLED_LANGUAGES:
        return
    matches = list(regex.finditer(r"\p{L}+|\d+|[^\s-]", text))
    words = [
        _Word(match, match[0].lower() in SCALES and i > 0 and matches[i - 1][0][-1] in "0123456789)")
        for i, match in enumerate(matches)
    ]
    for found in find_numbers(words, language, 0):
        start, end = matches[found.start].start(), matches[found.end - 1].end()
        if found.is_ordinal:
            idiom = text[end + 1 : end + 6].lower() in ("party", "parti")  # A third party is anyone else.
            yield Figure(text[start:end], start, end, found.value, unit=ORDINAL, weak=found.value <= 2 or idiom)
        else:
            half = text.startswith(" and a half", end)
            figure = _with_unit(text, Figure("", start, end + 11 * half, found.value + half / 2))
            yield replace(figure, weak=figure.value == 1 and figure.unit is None)
    for match in matches:
        if count := _MULTIPLES.get(match[0].lower()):
            yield Figure(match[0], match.start(), match.end(), count, weak=count == 1)


def _han(text: str) -> Iterator[Figure]:
    for match in _HAN_NUMBER.finditer(text):
        total = digits = 0
        for character in match["number"][:20]:
            if character in _HAN_POWERS:
                total, digits = total + (digits or 1) * _HAN_POWERS[character], 0
            else:
                digits = digits * 10 + _HAN_DIGITS[character]
        figure = _with_unit(
            text, Figure("", match.start(), match.end(), total + digits, unit=UNITS["%"] if match["percent"] else None)
        )
        if figure.text.endswith("年") and not total and digits > 1000:
            figure = replace(figure, unit=None, dates=((digits, None, None),))
        yield replace(figure, weak=figure.text == "一")


def _ranges_completed(text: str, figures: list[Figure]) -> list[Figure]:
    """In "5 to 10 mg" the 5 is in mg too, and in "1914-18" the 18 is a year."""
    for i in range(len(figures) - 1):
        low, high = figures[i], figures[i + 1]
        if not _RANGE.fullmatch(text, low.end, high.start):
            continue
        if (
            low.dates
            and low.number
            and text[low.end : high.start] == "-"
            and len(high.text) == 2
            and high.text.isdecimal()
        ):
            year = int(low.number // 100 * 100 + high.number)
            figures[i + 1] = replace(high, number=year, dates=((year, None, None),))
        elif not low.dates and low.scale == 1 and low.unit in (None, high.unit) and low.number < high.number:
            figures[i] = replace(low, unit=high.unit, scale=high.scale)
    return figures


def _bounded(text: str, figure: Figure) -> Figure:
    match = BOUND.match(text, max(0, figure.start - 40), figure.start)
    if not match:
        return figure
    bound = next(sign for sign, words in zip(_BOUNDS, match.groups(), strict=True) if words)
    return replace(figure, bound=bound, start=match.start())
