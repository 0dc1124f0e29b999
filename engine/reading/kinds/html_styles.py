"""What a web page's styles do to its text: hide it, strike it out, raise it, or number it."""

import re
from collections import defaultdict

from lxml.html import HtmlElement

from engine.reading.characters import symbol_font
from engine.reading.kinds.runs import Look

_INVISIBLE = re.compile(
    r"display:none|visibility:hidden|opacity:0(?:\.0\d*)?|color:transparent"
    r"|font-size:(?:0[a-z%]*|[0-2](?:\.\d+)?p[xt])|(?:left|text-indent):-\d{4,}px"
)
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)")
_RULE = re.compile(r"(?:^|(?<=\}))([^{}]+)\{([^{}]*)\}")
_ASIDE = re.compile(r"/\*.*?\*/|<!--|-->|@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}|@[^{;]*;", re.DOTALL)
_SELECTOR = re.compile(r"([a-zA-Z0-9]*)([.#][\w-]+)?")
_SHIFTS = {"sup": 1, "super": 1, "sub": -1, "baseline": 0}


class Styles:
    """Knows inline styles, and rules whose selector is one tag, class or id, or a tag with one of those."""

    def __init__(self, root: HtmlElement, linked: str) -> None:
        sheet = _ASIDE.sub("", " ".join([linked, *(style.text or "" for style in root.iter("style"))]))
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        for selectors, body in _RULE.findall(sheet):
            for selector in selectors.split(","):
                if found := _SELECTOR.fullmatch(selector.strip()):
                    self._rules[found[1].lower() + (found[2] or "")].update(_declared(body))
        # White text is hidden only where no style sheet could have put a colour behind it.
        self._plain_ground = "background" not in sheet and root.find(".//link[@rel='stylesheet']") is None

    def of(self, element: HtmlElement) -> dict[str, str]:
        return self._rules.get(element.tag, {}) | self._own(element)

    def look(self, element: HtmlElement, outer: Look) -> Look:
        tag, style = element.tag, self.of(element)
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
        style = self._own(element)  # A rule for every element of a kind is undone by rules that are not known here.
        white = style.get("color", element.get("color", "").lower()) in _WHITE
        if element.get("hidden") is not None or (white and self._plain_ground and not _has_ground(element)):
            return True
        # Mail layouts set size 0 on a container and a real size on what it holds.
        if style.get("font-size", "").startswith("0") and element.xpath(".//*[contains(@style, 'font-size')]"):
            return False
        return any(_INVISIBLE.fullmatch(f"{name}:{setting}") for name, setting in style.items())

    def _own(self, element: HtmlElement) -> dict[str, str]:
        style: dict[str, str] = {}
        if element.attrib:
            for name in [*(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"]:
                style |= self._rules.get(name, {}) | self._rules.get(element.tag + name, {})
            style |= _declared(element.get("style", ""))
        return style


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
