"""White type in a Word 97-2003 file, and what may put a colour behind it (MS-DOC, MS-ODRAW)."""

import re

from engine.parsing.kinds.colours import WHITE, blends, from_bytes
from engine.parsing.kinds.old_word_tables import Settings, Tables, number

_COLOUR, _OLD_COLOUR, _HIGHLIGHT = 0x6870, 0x2A42, 0x2A0C
# Of type, a paragraph, a row's cells or a table. The older kind picks from 16 colours.
_SHADES, _OLD_SHADES = (
    (0xCA71, 0xC64D, 0xD612, 0xD616, 0xD60C, 0xD670, 0xD671, 0xD672, 0xD660),
    (0x4866, 0x442D, 0xD609),
)
_AUTOMATIC, _OLD_WHITE = 0xFF, 8
_SHAPES, _DRAWINGS, _BEHIND_TEXT = (40, 41), 50, 0x4000
# The record of a shape that is flagged as the page's background, and the head of the list of its properties.
_BACKGROUND = re.compile(rb"(?s)\x0a\xf0\x08\x00\x00\x00.{4}.[\x04\x06\x0c\x0e]\x00\x00(..)\x0b\xf0....")
_FILL_KIND, _FILL_COLOUR = 0x180, 0x181


def is_white(settings: Settings) -> bool:
    if stored := settings.get(_COLOUR):
        return stored[-1] != _AUTOMATIC and blends(from_bytes(stored), WHITE)
    return number(settings.get(_OLD_COLOUR, b"")) == _OLD_WHITE


def is_shaded(settings: Settings) -> bool:
    """A shade is a pattern in one colour on a ground of another."""
    for stored in (settings.get(code, b"") for code in _SHADES):
        for shade in (stored[at : at + 10] for at in range(0, len(stored) - 9, 10)):
            if number(shade, 8) not in (0, 0xFFFF) or not (
                shade[7] == _AUTOMATIC or blends(from_bytes(shade[4:]), WHITE)
            ):
                return True
    for stored in (settings.get(code, b"") for code in _OLD_SHADES):
        for old in (number(stored, at) for at in range(0, len(stored), 2)):
            if old != 0xFFFF and old >> 5 not in (0, _OLD_WHITE):
                return True
    return number(settings.get(_HIGHLIGHT, b"")) not in (0, _OLD_WHITE)


def has_white_page(tables: Tables) -> bool:
    if any(number(shape, 20) & _BEHIND_TEXT for part in _SHAPES for shape in tables.placed(part, 26)[1]):
        return False
    drawings = tables.part(_DRAWINGS)
    for found in _BACKGROUND.finditer(drawings):
        starts = range(found.end(), found.end() + 6 * (number(found[1]) >> 4), 6)
        own = {number(drawings, at) & 0x3FFF: number(drawings, at + 2, 4) for at in starts}
        if own.get(_FILL_KIND) or own.get(_FILL_COLOUR, WHITE) != WHITE:
            return False
    return True
