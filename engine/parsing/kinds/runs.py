"""Turns runs of styled text into what a person reads. Every format with character styles goes through here."""

from itertools import groupby
from typing import NamedTuple

from engine.parsing.characters import in_font, lowered, note_mark, raised
from engine.parsing.flow import Flow
from engine.parsing.kinds.colours import Colour, blends


class Look(NamedTuple):
    hidden: bool = False
    struck: bool = False
    deleted: bool = False  # With tracking. Unlike struck text, it leaves no gap.
    shift: int = 0  # 1 for raised, -1 for lowered.
    font: str = ""
    note: bool = False  # The mark of a footnote.
    colour: Colour = None
    ground: Colour = None  # The colour behind it.
    edge: str = ""  # Of a run without text: the comment whose range begins or ends here.


PLAIN = Look()
Run = tuple[str, Look]


def tick(chosen: bool) -> str:
    return " ☒ " if chosen else " ☐ "


def written(runs: list[Run], flow: Flow) -> str:
    """The text that is visible and in force. The rest is reported to `flow`."""
    text = ""
    shown = ((in_font(part, look.font) if look.font else part, look) for part, look in runs if part)
    for (hidden, blended, struck, deleted, shift, note), group in groupby(shown, _effect):
        part = "".join(piece for piece, _ in group)
        if struck or deleted:
            flow.strike(part)
            text += " " if not deleted and part != part.strip() else ""
        elif hidden:
            flow.hide(part)
        elif blended:  # Unlike hidden text, it takes up room.
            flow.hide(part)
            text += " " if part != part.strip() else ""
        elif note:
            text += note_mark(part, text[-8:])
        elif shift:
            text += (raised if shift > 0 else lowered)(part, text[-8:])
        else:
            text += part
    return text


def _effect(run: Run) -> tuple[bool, bool, bool, bool, int, bool]:
    look = run[1]
    blended = blends(look.colour, look.ground)
    gone = look.hidden or blended or look.struck or look.deleted
    return look.hidden, blended, look.struck, look.deleted, 0 if gone else look.shift, look.note and not gone
