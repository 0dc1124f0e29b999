"""Word's fields and form controls, which DOCX, DOC and RTF share."""

import re
import struct
from dataclasses import dataclass

import olefile

from engine.parsing.characters import in_font, lowered, raised
from engine.parsing.kinds.package import COMPOUND_FILE
from engine.parsing.kinds.runs import tick

BLANK = "___"  # A field that nobody filled in.
UNSET = 25  # The result of a field that is as its default.
_SYMBOL = re.compile(r'\s*SYMBOL\s+(0x[0-9a-f]{1,4}|\d{1,5})(?:.*\\f\s*"([^"]+)")?', re.IGNORECASE)
_FORM_CONTROL = bytes.fromhex("d28b42ecce119e0d00aa006002f3")  # How the class ids of Microsoft Forms' fields end.
# The bytes that each property takes, in the order of its bit (MS-OFORMS, MorphDataControl).
_CONTROL_WIDTHS = (4, 4, 4, 4, 1, 1, 1, 1, 0, 2, 4, 2, 2, 2, 2, 2, 1, 1, 1, 0, 1, 1, 4, 4, 4, 4, 4, 2, 2, 2, 0, 0, 4)
_STYLE, _SIZE, _VALUE, _CAPTION = 6, 8, 22, 23


@dataclass
class Field:
    """One that has begun: an instruction, and after it a stored result."""

    shown: str = ""  # In place of that result.
    instruction: str = ""
    in_result: bool = False

    @property
    def hides_text(self) -> bool:
        return bool(self.shown) or not self.in_result

    def begin_result(self) -> None:
        self.in_result, self.shown = True, self.shown or drawn_by(self.instruction)

    def end(self, outer: list["Field"]) -> str:
        return "" if any(field.hides_text for field in outer) else self.shown or drawn_by(self.instruction)


def form_value(kind: int, result: int, default: int, entries: list[str]) -> str:
    """A tick box or a list, as RTF and DOC store them."""
    result = default if result == UNSET else result
    return tick(result == 1) if kind == 1 else chosen(entries, result) if kind == 2 else ""


def drawn_by(instruction: str) -> str:
    """What a field shows that stores no result, and is drawn from its instruction. "" for any other field."""
    if symbol := _SYMBOL.match(instruction):
        return in_font(chr(int(symbol[1], 16 if "x" in symbol[1].lower() else 10)), symbol[2] or "")
    words = instruction.split(None, 2)
    if words == ["FORMCHECKBOX"] or "".join(words[:1]).upper().startswith(("AUTONUM", "LISTNUM")):
        return " [?] "  # The file does not say whether the box is ticked, or what the number is.
    if len(words) == 3 and words[0].upper() == "MACROBUTTON":
        return words[2].strip()
    if len(words) > 1 and words[0].upper() == "EQ":
        text = re.sub(r"\\[fF]\s*\(([^(),;]*)[,;]([^()]*)\)", r" \1/\2", " ".join(words[1:]))
        text = re.sub(r"\\s\s*\\(up|do)\s*\d*\(([^()]*)\)", lambda m: (raised if m[1] == "up" else lowered)(m[2]), text)
        return re.sub(r"\\[rR]\s*\([,;]?", "√(", text)
    return ""


def chosen(entries: list[str], index: int) -> str:
    return (entries[index].strip() if 0 <= index < len(entries) else "") or BLANK


def control_text(content: bytes) -> str | None:
    """What an ActiveX tick box, radio button, list or text field holds. None for any other control."""
    if content.startswith(COMPOUND_FILE):
        with olefile.OleFileIO(content) as storage:
            if not storage.root.clsid.endswith("-00AA006002F3") or not storage.exists("contents"):
                return None
            return stored_control(storage.openstream("contents").read())
    return stored_control(content[16:]) if content[2:16] == _FORM_CONTROL else None


def stored_control(data: bytes) -> str:
    mask, position, found = struct.unpack_from("<Q", data, 4)[0], 12, {}
    for bit, width in enumerate(_CONTROL_WIDTHS):
        if width and mask >> bit & 1:
            position += -position % width
            found[bit] = int.from_bytes(data[position : position + width], "little")
            position += width
    position += -position % 4 + 8 * (mask >> _SIZE & 1)
    texts = []
    for bit in (_VALUE, _CAPTION):
        narrow, size = divmod(found.get(bit, 0), 1 << 31)
        texts.append(data[position : position + size].decode("latin-1" if narrow else "utf-16-le", "replace"))
        position += size + -size % 4
    value, caption = texts
    return f"{tick(value == '1')}{caption} " if found.get(_STYLE) in (4, 5, 6) else f" {value or BLANK} "
