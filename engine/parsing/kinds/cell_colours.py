"""The colours of an XLSX workbook, which are given outright, by an old palette or by its theme."""

from contextlib import suppress
from typing import Any

from lxml import etree
from openpyxl.styles.colors import COLOR_INDEX

from engine.parsing.kinds.colours import BLACK, WHITE, Colour, from_hex, lightened
from engine.parsing.kinds.equations import name_of
from engine.parsing.kinds.numbering import whole
from engine.parsing.kinds.package import parsed

Element = Any

_ROLES = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")


class Palette:
    def __init__(self, styles: Element | None = None, theme: bytes = b"") -> None:
        own = [] if styles is None else [one.get("rgb") for one in styles.iterfind("{*}colors/{*}indexedColors/*")]
        self._indexed = dict(enumerate(map(from_hex, (own or COLOR_INDEX)[:64])))
        named: dict[str, Colour] = {"lt1": WHITE, "dk1": BLACK}
        with suppress(etree.XMLSyntaxError):  # Nothing else depends on the theme.
            for colour in parsed(theme).iterfind("{*}themeElements/{*}clrScheme/*/*"):
                named[name_of(colour.getparent())] = from_hex(colour.get("lastClr") or colour.get("val"))
        self._themed = dict(enumerate(map(named.get, _ROLES)))

    def colour(self, given: Element | None) -> Colour:
        if given is None:
            return None
        if given.get("theme") is not None:
            colour = self._themed.get(whole(given.get("theme"), -1))
        else:
            colour = (
                from_hex(given.get("rgb")) if given.get("rgb") else self._indexed.get(whole(given.get("indexed"), -1))
            )
        try:
            tint = float(given.get("tint", 0))
            return lightened(colour, 1 - abs(tint), max(tint, 0))
        except ValueError:
            return None

    def fill(self, given: Element) -> Colour:
        if (pattern := given.find("{*}patternFill")) is None:
            return None if len(given) else WHITE
        return {"none": WHITE, "solid": self.colour(pattern.find("{*}fgColor"))}.get(pattern.get("patternType", "none"))
