"""A day, a month or a year in ISO 8601: "2024-03-05", "2024-03", "2024". The window imports this as it starts."""

_MONTHS = " January February March April May June July August September October November December"


def iso(year: int, month: int | None = None, day: int | None = None) -> str:
    return "-".join((f"{year:04}", *(f"{part:02}" for part in (month, day) if part)))


def within(period: str, first: str, last: str) -> bool:
    """Whether any of it lies from the start of `first` to the end of `last`. An empty bound is no bound."""
    return bool(period) and period[: len(first)] >= first[: len(period)] and period[: len(last)] <= last[: len(period)]


def in_words(period: str) -> str:
    """As "5 March 2024", "March 2024" or "2024". A month of any year is given as "-03"."""
    year, month, day = (*period.split("-"), "0", "0")[:3]
    return f"{day.lstrip('0')} {_MONTHS.split(' ')[int(month)]} {year}".strip()
