"""A spreadsheet's value as its number format shows it."""

import datetime as dt
import re
from decimal import Decimal
from functools import lru_cache
from math import isfinite

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, to_excel
from xlfmt import format_value

from engine.parsing.flow import Flow, Stored
from engine.parsing.kinds.colours import WHITE, blends
from engine.parsing.kinds.runs import Look, written

# Files give these by number alone. Those added are the dates and times of East Asian editions.
BUILT_IN = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
}
_LITERAL = r'"[^"]*"|\[[^\]]*\]|[\\_*].'
_BARE_UNIT = re.compile(rf"{_LITERAL}|General|[Ee][-+]|([A-Za-z]+)")
_COLOURED = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_DAYS = 2_958_466  # To the year 10000.


@lru_cache(maxsize=1 << 14, typed=True)
def shown(value: object, pattern: str | None, from_1904: bool = False) -> str:
    """A whole date is written as 2024-03-15, since 3/4/24 is read differently from one country to the next."""
    epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, dt.date | dt.time | dt.timedelta):
        value, pattern = to_excel(value, epoch), pattern if is_date_format(pattern) else "yyyy-mm-dd"
    if not isinstance(value, int | float):
        worded = pattern and "@" in pattern and re.search(r'"|\\\w', pattern)
        return str(format_value(value, pattern)) if worded else str(value)
    pattern, kind = _understood(pattern or "General")
    if kind == "general" or not abs(value) < 1e20 or (kind != "number" and not 0 <= value < _DAYS):
        return f"{Decimal(f'{value:.15g}'):f}" if 1e-9 <= abs(value) < 1e-4 else f"{value:.15g}"
    if kind == "date" and value >= 1:
        moment = from_excel(value, epoch).isoformat(" ", "seconds")
        return str(moment.removesuffix(":00").removesuffix(" 00:00"))
    try:
        return signed(str(format_value(value, pattern, date1904=from_1904)).strip(), value)
    except ArithmeticError:  # More decimal places than xlfmt can count.
        return shown(value, None)


def shown_as(value: object, pattern: str, look: Look, from_1904: bool, flow: Flow, formula: str = "") -> str:
    """Nothing, and a report to `flow`, if the cell is struck out or cannot be seen."""
    if pattern and not pattern.strip(" ;"):
        pattern, look = "General", Look(hidden=True)
    text = shown(value, pattern, from_1904)
    if "[" in pattern and isinstance(value, int | float) and (named := _COLOURED.search(_section(pattern, value))):
        look = look._replace(
            colour=WHITE if named[1].lower() == "white" and not re.search(r"\[[<=>]", pattern) else None
        )
    plain = not (look.hidden or look.struck or look.shift or look.font or blends(look.colour, look.ground))
    text = text if plain else written([(text, look)], flow)
    if type(value) in (int, float) and _understood(pattern or "General")[1] in ("general", "number"):
        return Stored(text, number if isfinite(number := float(str(value))) else None, formula)
    return Stored(text, None, formula) if formula else text


def _section(pattern: str, value: float) -> str:
    """The part of a format for a figure above, below or at zero. All of it, if it sets conditions of its own."""
    sections = [pattern] if re.search(r"\[[<=>]", pattern) else pattern.split(";")
    index = 0 if value > 0 else 1 if value < 0 else 2
    return sections[index if index < len(sections) else 0]


def signed(text: str, value: float) -> str:
    """A format may show that a figure is negative by its colour alone."""
    unsigned = value < 0 and re.search("[1-9]", text) and not re.search(r"[-−–(<▼▲△↓]|\b[CD][Rr]\b", text)
    return f"-{text}" if unsigned else text


@lru_cache(maxsize=1024)
def _understood(pattern: str) -> tuple[str, str]:
    codes = re.sub(_LITERAL, "", pattern).lower().partition(";")[0]
    if pattern.lower() in ("general", "@"):
        return pattern, "general"
    if re.search(r"[#?]|(?<![s0.])0|(?<!s)\.0|general", codes) or not is_date_format(pattern):
        pattern = re.sub(r"\[\$-[^\]]*\]", "", pattern)  # It names only a language, but xlfmt would show a dollar.
        # Programs write 0 kg where Excel would write 0 "kg".
        return _BARE_UNIT.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], pattern), "number"
    return pattern, "date" if re.search("[ye]", codes) and re.search(r"(?<!d)dd?(?!d)", codes) else "time"
