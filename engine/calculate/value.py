"""A result, or a step towards one, with what it is in plain words."""

from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from engine.text.dates import spelled
from engine.text.units import MONEY, UNITS, Unit

PERCENT = "{}%"
CONSTANTS = (*map(str, (*range(13), 24, 30, 52, 60, 100, 360, 365)),)  # Small counts, the clock and the calendar.
_SCALES = {10**6: " million", 10**9: " billion"}


class Unworkable(Exception):
    """What the model wrote cannot be worked out from the sources."""


class Needless(Unworkable):
    """The model found nothing to calculate."""


@dataclass(frozen=True)
class Value:
    amount: Decimal | date | None  # None for a text or a list.
    words: str = ""  # "the total Fee where Depot is Oban"
    unit: str = ""  # With {} in the number's place.
    decimals: int = 0  # The fewest to show.
    text: str = ""  # Its own spelling, if it has one.
    items: tuple[str, ...] = ()
    scale: int = 1  # It is shown in millions or billions, as its sources are.
    years: tuple[int, ...] = ()  # Those that it is a figure for.
    asked: bool = False  # It comes from the question alone.

    @property
    def number(self) -> Decimal:
        if not isinstance(self.amount, Decimal):
            raise Unworkable
        return self.amount

    @property
    def day(self) -> date:
        if not isinstance(self.amount, date):
            raise Unworkable
        return self.amount

    @property
    def measure(self) -> Unit | str:
        return measure_of(self.unit)

    @property
    def is_money(self) -> bool:
        return self.measure.dimension in MONEY if isinstance(self.measure, Unit) else self.unit[:1] not in "{"

    @property
    def term(self) -> str:
        """As it stands in a sum."""
        return f"({self})" if str(self).startswith("-") else str(self)

    def __str__(self) -> str:
        if self.text or self.amount is None:
            return self.text
        if isinstance(self.amount, date):
            return spelled(self.amount.year, self.amount.month, self.amount.day)
        size = abs(self.amount) / (self.scale if self.scale in _SCALES else 1)
        most = max(self.decimals, 2, 2 - size.adjusted() if size else 0)
        size = size.quantize(Decimal(10) ** -most, ROUND_HALF_UP).normalize()
        decimals = max(min(self.decimals, 2), -int(size.as_tuple().exponent))
        digits = f"{size:,.{2 if decimals == 1 and self.is_money and self.scale == 1 else decimals}f}"
        unit = self.unit.removesuffix("s") if size == 1 and measure_of(self.unit[:-1]) == self.measure else self.unit
        return "-" * (self.amount < 0) + (unit or "{}").replace("{}", digits + _SCALES.get(self.scale, ""))


def measure_of(unit: str) -> Unit | str:
    """The same for "$" and "dollars"."""
    name = unit.replace("{}", "").strip().lower()
    return UNITS.get(name, name)


def exact(number: float) -> Decimal:
    return Decimal(f"{number:.15g}")
