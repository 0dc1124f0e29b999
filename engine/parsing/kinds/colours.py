"""Colours, as far as they decide whether text can be seen."""

import colorsys
import re

Colour = int | None  # 0xRRGGBB. None where it is not known or not one colour: then the text counts as visible.

WHITE, BLACK = 0xFFFFFF, 0x000000
CLEAR = -1  # No fill: what lies behind shows.
_ALIKE = 16  # In each channel. Office's palest grey, F2F2F2, cannot be read on white, and its next, D9D9D9, can.


def blends(colour: Colour, ground: Colour) -> bool:
    if colour is None or ground is None or ground == CLEAR:
        return False
    return colour == CLEAR or all(abs(a - b) < _ALIKE for a, b in zip(_parts(colour), _parts(ground), strict=True))


def from_hex(text: str | None) -> Colour:
    """ "#ffffff", or "FFFFFFFF" as Excel writes it."""
    return int(text[-6:], 16) if text and re.fullmatch(r"#?(?:[0-9a-fA-F]{2}){3,4}", text) else None


def from_bytes(stored: bytes) -> Colour:
    """Red, green and blue, in that order."""
    return int.from_bytes(stored[:3], "big") if len(stored) >= 3 else None


def lightened(colour: Colour, times: float, plus: float) -> Colour:
    if colour is None or (times, plus) == (1, 0):
        return colour
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in _parts(colour)))
    parts = colorsys.hls_to_rgb(hue, min(max(light * times + plus, 0), 1), saturation)
    return from_bytes(bytes(round(255 * part) for part in parts))


def _parts(colour: int) -> bytes:
    return colour.to_bytes(3, "big")
