"""What a web page's styles do to its text: hide it, strike it out, raise it, or number it."""

import re

from lxml.html import HtmlElement

from engine.parsing.characters import symbol_font
from engine.parsing.kinds.runs import Look
from engine.parsing.kinds.style_sheets import Cascade, on_screen

_INVISIBLE = re.compile(
    r"display:none|visibility:hidden|opacity:0(?:\.0\d*)?|color:transparent"
    r"|font-size:(?:0[a-z%]*|[0-2](?:\.\d+)?p[xt])|(?:left|text-indent):-\d{4,}px"
)
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
_STYLED = ("s", "strike", "del", "sup", "sub")
_SHIFTS = {"sup": 1, "super": 1, "sub": -1, "baseline": 0}


class Styles:
    def __init__(self, root: HtmlElement, linked: str) -> None:
        own = (style.text or "" for style in root.iter("style") if on_screen(style.get("media", "")))
        self._cascade = Cascade(root, sheet := " ".join([linked, *own]))
        self.marks = self._cascade.marks
        # White text is hidden only where no style sheet could have put a colour behind it.
        self._plain_ground = "background" not in sheet and root.find(".//link[@rel='stylesheet']") is None

    def of(self, element: HtmlElement) -> dict[str, str]:
        own = _declared(inline) if (inline := element.get("style")) else {}
        return self._cascade.usual.get(element, {}) | own | self._cascade.important.get(element, {})

    def look(self, element: HtmlElement, outer: Look) -> Look:
        tag, style = element.tag, self.of(element)
        if not style and not element.attrib and tag not in _STYLED:
            return outer
        lined = "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", "")
        font = (style.get("font-family") or element.get("face", "")).split(",")[0].strip("\"' ")
        shift = _SHIFTS.get(tag, outer.shift)
        return Look(
            struck=outer.struck or lined or tag in ("s", "strike"),
            deleted=outer.deleted or tag == "del",
            shift=shift or _SHIFTS.get(style.get("vertical-align", ""), 0) * (tag in ("span", "a", "small")),
            font=symbol_font(font) if font else outer.font,
            note=outer.note or "noteref" in f"{element.get('role')} {element.get('epub:type')}",
        )

    def hides(self, element: HtmlElement) -> bool:
        style = self.of(element)
        if not style and not element.attrib:
            return False
        white = style.get("color", element.get("color", "").lower()) in _WHITE
        if element.get("hidden") is not None or (white and self._plain_ground and not _has_ground(element)):
            return True
        # Mail layouts set size 0 on a container and a real size on what it holds.
        if style.get("font-size", "").startswith("0") and any(
            "font-size" in self.of(one) for one in element.iterdescendants()
        ):
            style.pop("font-size")
        if any(name.startswith(("transition", "animation")) for name in style):  # It fades in.
            style.pop("opacity", None)
        return any(_INVISIBLE.fullmatch(f"{name}:{setting}") for name, setting in style.items())


def _declared(body: str) -> dict[str, str]:
    parts = "".join(body.lower().split()).replace("!important", "").split(";")
    return {name: setting for name, _, setting in (part.partition(":") for part in parts) if setting}


def _has_ground(element: HtmlElement) -> bool:
    grounds = [
        match
        for holder in (element, *element.iterancestors())
        for match in (holder.get("bgcolor"), *re.findall(r"background[\w-]*:\s*([^;]+)", holder.get("style", "")))
        if match
    ]
    return bool(grounds) and grounds[0].strip().lower() not in _WHITE
