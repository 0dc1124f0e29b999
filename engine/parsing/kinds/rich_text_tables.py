"""RTF's syntax, and the tables of fonts, styles and lists with which a file opens."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.parsing.characters import symbol_font
from engine.parsing.kinds.body import heading_level
from engine.parsing.kinds.code_pages import code_page
from engine.parsing.kinds.colours import WHITE, Colour
from engine.parsing.kinds.numbering import STYLE_CODES, Level, List, counted_template
from engine.progress import advance

Word = tuple[str, int | None]  # A control word and its number.
Group = list["Word | bytes | Group"]

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)|\\",
    re.DOTALL,
)
_CHARACTER_SETS = {
    0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255,
    178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}  # fmt: skip
_SYSTEMS = {"mac": 10000, "pc": 437, "pca": 850}


def parse(markup: bytes) -> tuple[Group, bool]:
    """The outermost group, and whether the file goes on to its end."""
    groups: list[Group] = [[]]
    position = markup.index(b"{") + 1
    while token := _TOKEN.match(markup, position):
        position = token.end()
        word, number, code, symbol, brace, text = token.groups()
        group = groups[-1]
        if word == b"bin":
            group.append(markup[position : (position := position + max(int(number or 0), 0))].hex().encode())
        elif word:
            group.append((word.decode(), None if number is None else int(number)))
        elif brace == b"{":
            inner: Group = []
            group.append(inner)
            groups.append(inner)
            advance()
        elif brace and len(groups) > 1:
            groups.pop()
        elif brace:
            if b"\\" not in markup[position : position + 200]:  # Else it is a stray brace, and more follows.
                return groups[0], True
        elif symbol and symbol not in b"\\{}":
            group.append(("par" if symbol in b"\r\n" else symbol.decode("latin-1"), None))
        elif piece := bytes.fromhex(code.decode()) if code else symbol or (text or b"").translate(None, b"\r\n"):
            if group and isinstance(group[-1], bytes) and len(group[-1]) < 4096:  # One character may take two bytes.
                group[-1] += piece
            else:
                group.append(piece)
    return groups[0], False


def name_of(group: Group) -> str:
    """The word that says what a group is."""
    for token in group[:2]:
        if not isinstance(token, tuple):
            break
        if token[0] != "*":
            return token[0]
    return ""


def inside(group: Group, name: str) -> Iterator[Group]:
    """The nearest groups of this kind, at any depth."""
    for token in group:
        if isinstance(token, list):
            yield from [token] if name_of(token) == name else inside(token, name)


def words(group: Group) -> dict[str, int]:
    return {token[0]: 1 if token[1] is None else token[1] for token in group if isinstance(token, tuple)}


def content(group: Group) -> bytes:
    return b"".join(token for token in group if isinstance(token, bytes))


def plain(group: Group, encoding: str) -> str:
    """The text of a group that has no formatting."""
    text, skip, substitutes = "", 0, 1
    for token in group:
        if isinstance(token, bytes):
            text, skip = text + token[skip:].decode(encoding, "replace"), 0
        elif isinstance(token, list):
            skip = 0
        elif token[0] == "u":
            text, skip = text + chr((token[1] or 0) % 65536), substitutes
        elif token[0] == "uc":
            substitutes = token[1] or 0
        else:
            skip = max(skip - 1, 0)
    return text


def _colours(table: Group) -> Iterator[Colour]:
    parts: dict[str, int] = {}
    for token in table:
        if isinstance(token, tuple):
            parts[token[0]] = (token[1] or 0) % 256
        for _ in range(token.count(b";") if isinstance(token, bytes) else 0):
            yield parts["red"] << 16 | parts.get("green", 0) << 8 | parts.get("blue", 0) if "red" in parts else None
            parts = {}


def _lies_behind(shape: Group) -> bool:
    """Whether text may stand on it. A page's background is a shape too, and most often a white one."""
    settings = {
        content(next(inside(one, "sn"), [])).strip(): content(next(inside(one, "sv"), [])).strip()
        for one in inside(shape, "sp")
    }
    if settings.get(b"fBackground") == b"1":
        return settings.get(b"fillColor", b"16777215") != b"16777215" or settings.get(b"fillType", b"0") != b"0"
    return settings.get(b"fBehindDocument") == b"1" or any(
        words(one).get("shpfblwtxt") for one in inside(shape, "shpinst")
    )


class Tables:
    def __init__(self, document: Group) -> None:
        own = words(document)
        system = next((page for name, page in _SYSTEMS.items() if name in own), 1252)
        self.encoding = code_page(own.get("ansicpg", system)) or "cp1252"
        self.default_font = own.get("deff", 0)
        self.fonts: dict[int, tuple[str, str]] = {}  # Its encoding, and its kind if it is a symbol font.
        for table in inside(document, "fonttbl"):
            self._add_fonts(table)
        self.colours = dict(enumerate(colour for table in inside(document, "colortbl") for colour in _colours(table)))
        self.page = None if any(map(_lies_behind, inside(document, "shp"))) else WHITE
        self.headings = {
            words(style).get("s", 0): heading_level(plain(style, self.encoding).strip("; "))
            for sheet in inside(document, "stylesheet")
            for style in sheet
            if isinstance(style, list) and "cs" not in words(style)
        }
        schemes = {
            words(scheme).get("listid"): dict(enumerate(map(self._level, inside(scheme, "listlevel"))))
            for table in inside(document, "listtable")
            for scheme in inside(table, "list")
        }
        self.lists: dict[int, List] = {}
        for override in inside(document, "listoverride"):
            if levels := schemes.get(scheme := words(override).get("listid")):
                self.lists[words(override).get("ls", 0)] = self._list(List(scheme, dict(levels)), override)

    def _add_fonts(self, table: Group) -> None:
        number, named = 0, dict[str, str | None]()
        for token in table:
            if isinstance(token, list):
                if token[:1] != [("*", None)]:
                    self._add_fonts(token)
            elif isinstance(token, bytes):
                if name := token.decode("latin-1").strip("; "):
                    kind, encoding = symbol_font(name), named.get("cpg") or named.get("fcharset") or self.encoding
                    self.fonts.setdefault(number, ("latin-1" if kind else encoding, kind))
            elif token[0] == "f":
                number, named = token[1] or 0, {}
            elif token[0] == "fcharset":
                named["fcharset"] = code_page(_CHARACTER_SETS.get(token[1] or 0, 0))
            elif token[0] == "cpg":
                named["cpg"] = code_page(token[1] or 0)

    def _level(self, level: Group) -> Level:
        own = words(level)
        text = plain(next(inside(level, "leveltext"), []), self.encoding)
        template = counted_template(text[1 : 1 + ord(text[:1] or "\0")])
        return Level(
            STYLE_CODES.get(own.get("levelnfcn", own.get("levelnfc", 0)), "decimal"),
            template,
            own.get("levelstartat", 1),
            bool(own.get("levellegal")),
            0 if own.get("levelnorestart") else None,
            own.get("li", 0) + own.get("fi", 0),
        )

    def _list(self, items: List, override: Group) -> List:
        for index, change in enumerate(inside(override, "lfolevel")):
            for level in inside(change, "listlevel"):
                items.levels[index] = self._level(level)
            if "listoverridestartat" in words(change) and index in items.levels:
                items.starts[index] = words(change).get("levelstartat", items.levels[index].start)
                items.levels[index] = replace(items.levels[index], start=items.starts[index])
        return items
