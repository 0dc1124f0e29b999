"""Counting days, weeks, months and working days by the calendar."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
from dateutil.relativedelta import relativedelta

from engine.calculate.value import Value
from engine.text.counts import counted
from engine.text.figures import ORDINAL, Figure, figures_in
from engine.text.units import UNITS

WORKING_DAY = "working day"
_UNIT = 20  # Characters.
_NAMES = {UNITS[name]: name for name in ("day", "week", "month", "year")} | {UNITS[WORKING_DAY]: WORKING_DAY}


def period_name(figure: Figure) -> str:
    """As "3 months", in whatever language it is written. Empty if the figure is no whole period."""
    whole = figure.unit in _NAMES and figure.value == int(figure.value)
    return counted(int(figure.value), _NAMES[figure.unit]) if whole and figure.unit else ""


def counting(text: str, figure: Figure) -> Figure:
    """The fifth working day after something is five working days after it."""
    if figure.unit != ORDINAL or figure.weak:
        return figure
    own, *_ = figures_in(f"{figure.value:.0f} {text[figure.end :].lstrip(') ')[:_UNIT]}", "en")
    return (
        replace(figure, unit=own.unit, text=f"{figure.text} {own.text.partition(' ')[2]}")
        if period_name(own)
        else figure
    )


def shifted(start: date, period: Figure, way: int) -> date:
    """The day of `start` is not counted. Three months before 31 May is the end of February."""
    count, name = way * int(period.value), _NAMES[period.unit or UNITS["day"]]
    if name == WORKING_DAY:
        return working_day(start, count)
    if name in ("month", "year"):
        return start + relativedelta(months=count * (12 if name == "year" else 1))
    return start + timedelta(count * (7 if name == "week" else 1))


def working_day(start: date, count: int = 0) -> date:
    return date.fromisoformat(str(np.busday_offset(start, count, roll="backward" if count > 0 else "forward")))


def term_end(start: date, period: Figure) -> date:
    """The first day counts. A month that lacks the starting day's number ends the term with its last."""
    end = shifted(start, period, 1)
    if period.unit == UNITS[WORKING_DAY]:
        return shifted(start - timedelta(1), period, 1)
    return end if period.unit and period.unit.dimension == "months" and end.day < start.day else end - timedelta(1)


def spans(first: Value, last: Value) -> list[Value]:
    """In days, in whole months and in whole years."""
    first, last = sorted((first, last), key=lambda one: one.day)
    apart, between = relativedelta(last.day, first.day), f"from {first.words} to {last.words}"
    counts = {"days": (last.day - first.day).days, "months": 12 * apart.years + apart.months, "years": apart.years}
    return [Value(Decimal(counts[name]), f"the {name} {between}", f"{{}} {name}", asked=True) for name in counts]
