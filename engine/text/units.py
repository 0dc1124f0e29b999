"""Units, currencies and scale words, as people write them."""

from collections.abc import Iterable
from typing import NamedTuple

import regex


class Unit(NamedTuple):
    dimension: str
    factor: float  # Of the dimension's base unit.


# A spelling may end in "(s)". Months and days are separate dimensions: 30 days is not a month in a contract.
_UNITS = {
    Unit("percent", 1): "%|percent|per cent|pct|prozent|pour cent|por ciento|per cento|procent",
    Unit("points", 1): "percentage point(s)|prozentpunkte",
    Unit("points", 0.01): "basis point(s)|bps",
    Unit("pound", 0.01): "p|pence",  # Not among the currencies, whose short names may stand before an amount.
    Unit("mass", 1e-9): "ng|nanogram(s)",
    Unit("mass", 1e-6): "mcg|μg|ug|microgram(s)|mikrogramm|微克",
    Unit("mass", 1e-3): "mg|milligram(s)|milligramm|毫克",
    Unit("mass", 1): "g|gram(s)|gramme(s)|gramm|克",
    Unit("mass", 1e3): "kg|kilo(s)|kilogram(s)|kilogramm|公斤|千克",
    Unit("mass", 1e6): "tonne(s)|ton(s)|tonnen|吨",
    Unit("mass", 453.59237): "lb(s)",
    Unit("mass", 28.349523): "oz|ounce(s)",
    Unit("volume", 1e-3): "ml|millilitre(s)|milliliter(s)|cc|毫升",
    Unit("volume", 0.1): "dl",
    Unit("volume", 1): "l|litre(s)|liter(s)|升",
    Unit("volume", 1e3): "m3|cubic metre(s)|cubic meter(s)",
    Unit("volume", 3.785412): "gallon(s)",
    Unit("amount", 1e-6): "μmol|umol|micromol",
    Unit("amount", 1e-3): "mmol|millimole(s)",
    Unit("length", 1e-9): "nm|nanometre(s)|nanometer(s)",
    Unit("length", 1e-3): "mm|millimetre(s)|millimeter(s)|毫米",
    Unit("length", 1e-2): "cm|centimetre(s)|centimeter(s)|zentimeter|厘米",
    Unit("length", 1): "m|metre(s)|meter(s)|metern|米",
    Unit("length", 1e3): "km|kilometre(s)|kilometer(s)|kilometern|公里|千米",
    Unit("length", 0.0254): "inch|inches",
    Unit("length", 0.3048): "ft|foot|feet|英尺",
    Unit("length", 1609.344): "mi|mile(s)|meilen|英里",
    Unit("area", 1): "m2|sqm|sq m|square metre(s)|square meter(s)|quadratmeter|平方米",
    Unit("area", 0.09290304): "sq ft|square feet|square foot",
    Unit("area", 1e4): "ha|hectare(s)|hektar|公顷",
    Unit("area", 4046.856): "acre(s)",
    Unit("area", 1e6): "km2|sq km|square kilometre(s)|square kilometer(s)|quadratkilometer|平方公里",
    Unit("area", 2589988.11): "sq mi|square mile(s)",
    Unit("time", 1e-3): "ms|millisecond(s)",
    Unit("time", 1): "sec(s)|second(s)|sekunden|秒",
    Unit("time", 60): "min(s)|minute(s)|minuten|minuto(s)|分钟",
    Unit("time", 3600): "h|hr(s)|hour(s)|stunde|stunden|heure(s)|hora(s)|小时",
    Unit("time", 86400): "day(s)|calendar day(s)|tag|tage|tagen|jour(s)|día(s)|giorni|天",
    Unit("time", 604800): "week(s)|woche|wochen|semaine(s)|semana(s)|周",
    Unit("working days", 1): "business day(s)|working day(s)|werktage|werktagen|个工作日",
    Unit("months", 1): "month(s)|calendar month(s)|monat|monate|monaten|mois|mes|meses|mesi|个月",
    Unit("months", 12): "yr(s)|year(s)|jahr|jahre|jahren|ans|año(s)|anni|年",
    Unit("months", 120): "decade(s)",
    Unit("celsius", 1): "°c|° c|degrees celsius|degrees c|摄氏度",
    Unit("fahrenheit", 1): "°f|° f|degrees fahrenheit|degrees f",
    Unit("data", 1e3): "kb|kilobyte(s)",
    Unit("data", 1e6): "mb|megabyte(s)",
    Unit("data", 1e9): "gb|gigabyte(s)",
    Unit("data", 1e12): "tb|terabyte(s)",
    Unit("power", 1): "watt(s)",
    Unit("power", 1e3): "kw|kilowatt(s)",
    Unit("power", 1e6): "mw|megawatt(s)",
    Unit("power", 1e9): "gw|gigawatt(s)",
    Unit("energy", 1): "kwh",
    Unit("energy", 1e3): "mwh",
    Unit("energy", 1e6): "gwh",
    Unit("speed", 1): "km/h|kph",
    Unit("speed", 1.609344): "mph",
}
_CURRENCIES = {
    Unit("dollar", 1): "$|us$|usd|dollar(s)|us dollar(s)|美元",
    Unit("dollar", 0.01): "cent(s)",
    Unit("euro", 1): "€|eur|euro(s)|欧元",
    Unit("pound", 1): "£|gbp|pound(s)|pounds sterling|英镑",
    Unit("franc", 1): "chf|franc(s)|swiss franc(s)|franken",
    Unit("yen or yuan", 1): "¥|jpy|yen|cny|rmb|yuan|元",
    Unit("rupee", 1): "₹|inr|rs|rs.|rupee(s)",
    Unit("real", 1): "r$|brl|reais",
}
_SCALES = {
    1e2: "hundred",
    1e3: "thousand(s)|tausend|tsd|mille",
    1e4: "万|萬",
    1e5: "lakh(s)",
    1e6: "million(s)|mn|mio|millionen|millones|millón|milioni|milhões|miljoen|百万",
    1e7: "crore(s)|千万",
    1e8: "亿|億",
    1e9: "billion(s)|bn|mrd|milliarde|milliarden|milliard(s)|miliardi|miljard",
    1e12: "trillion(s)|万亿",
}


def _spellings(written: str) -> list[str]:
    return [form for word in written.split("|") for form in {word.replace("(s)", ""), word.replace("(s)", "s")}]


CURRENCIES = {form: unit for unit, written in _CURRENCIES.items() for form in _spellings(written)}
UNITS = {form: unit for unit, written in _UNITS.items() for form in _spellings(written)} | CURRENCIES
SCALES = {form: scale for scale, written in _SCALES.items() for form in _spellings(written)}
MONEY_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9}  # Only after a currency: "5 m" is a length.
MONEY = frozenset(unit.dimension for unit in _CURRENCIES)


def any_of(forms: Iterable[str]) -> str:
    """A pattern that takes the longest of them."""
    return "|".join(regex.escape(form, literal_spaces=True) for form in sorted(forms, key=len, reverse=True))


WORD_END = r"(?:(?<!\p{Latin})|(?![\p{Latin}\d]))"
# Signs and codes stand before an amount; words such as "euro" do not.
CURRENCY_PREFIX = any_of(form for form in CURRENCIES if not form.isalpha() or (form.isascii() and len(form) <= 3))
