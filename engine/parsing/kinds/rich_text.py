"""RTF files, also inside Word files and Outlook messages."""

import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from lxml import etree

from engine.parsing.characters import clean
from engine.parsing.flow import Flow
from engine.parsing.kinds.body import Paragraph, RowShape, Story, note_label
from engine.parsing.kinds.colours import WHITE, Colour, blends
from engine.parsing.kinds.embedded import add_object, add_packaged, add_picture
from engine.parsing.kinds.equations import office_equation
from engine.parsing.kinds.fields import UNSET, drawn_by, form_value
from engine.parsing.kinds.numbering import BULLET
from engine.parsing.kinds.rich_text_tables import Group, Tables, content, inside, name_of, parse, plain, words
from engine.parsing.kinds.runs import PLAIN, Look
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source

_CHARACTERS = {
    "tab": "\t", "line": "\n", "~": " ", "_": "-", "emdash": "—", "endash": "–", "bullet": "•", "nestcell": " ",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ", "enspace": " ", "qmspace": " ",
    "page": " ", "column": " ", "nestrow": "\n",
}  # fmt: skip
_SKIPPED = frozenset(
    "fonttbl colortbl stylesheet info listtable listoverridetable revtbl nonshppict nonesttables shprslt "  # noqa: SIM905
    "xe tc pn ftnsep ftnsepc aftnsep aftnsepc".split()
)
_OPENED = ("shppict", "shpinst", "do", "ud")  # Marked as optional, though they hold what is shown.
_MARGINS = {f"{kind}{side}": kind.title() for kind in ("header", "footer") for side in ("", "l", "r", "f")}
_NUMBERS = {
    "uc": "substitutes", "s": "style", "outlinelevel": "outline", "ls": "list_id", "ilvl": "list_level",
}  # fmt: skip
_TINY_HALF_POINTS = 6
_TYPE_SHADING, _PARAGRAPH_SHADING = {"highlight", "cb", "chcbpat", "chshdng"}, {"cbpat", "shading"}
_SHARES = ("chshdng", "shading", "clshdng", "trshdng")  # The other words of shading name a colour.
_NO_LIST = -1  # Some programs number their lists from 0.
_DOUBLE_BYTE = ("cp932", "gbk", "cp949", "cp950", "johab")


def read(source: Source) -> Iterator[Page | Source]:
    markup = source.read()
    if b"{\\rtf" not in markup[:16]:
        raise Unreadable("This file is named as RTF but is not. Open it and save it again as RTF or DOCX.")
    flow = Flow()
    add_rich_text(flow, markup)
    yield from flow.whole()


def add_rich_text(flow: Flow, markup: bytes) -> None:
    document, complete = parse(markup)
    _Reader(Tables(document), flow).read(document)
    if not complete:
        flow.unread("The end", "The file stops early, so the rest may be missing. Save or copy it again.")


@dataclass
class _State:
    """What a group inherits, and may change until it ends."""

    story: Story
    font: int
    look: Look = PLAIN
    bold: bool = False
    tiny: bool = False
    white: bool = False
    page: Colour = None  # What lies behind text that has no shading.
    shading: frozenset[str] = frozenset()  # The words that put a colour behind it.
    wide: bool = False  # The text is East Asian, which may be in a font beside the usual one.
    wide_font: int = -1
    substitutes: int = 1  # The characters that follow a Unicode character, for readers that do not know it.
    style: int = 0
    outline: int = 9
    list_id: int = _NO_LIST
    list_level: int = 0
    in_table: bool = False


class _Reader:
    def __init__(self, tables: Tables, flow: Flow) -> None:
        self._tables, self._flow = tables, flow
        self._counts: Counter[str] = Counter()
        self._footers: list[str] = []
        self._headers: set[str] = set()
        self._mark = self._author = self._half = ""
        self._skip = 0
        self._edges: list[int] = []
        self._merged: list[int] = []
        self._heads = self._in_row = self._shaded_row = False

    def read(self, document: Group) -> None:
        story = Story(self._flow)
        state = self._walk(document, _State(story, self._tables.default_font, page=self._tables.page))
        story.end_paragraph(replace(self._paragraph(state), in_table=False), PLAIN)
        for text in dict.fromkeys(self._footers):
            self._flow.paragraph(text, "Footer")

    def _walk(self, group: Group, inherited: _State) -> _State:
        state = replace(inherited)
        for token in group:
            if isinstance(token, bytes):
                text, self._skip = token[self._skip :], max(self._skip - len(token), 0)
                self._add(self._decoded(text, state), state)
            elif isinstance(token, tuple):
                self._word(token[0], token[1], state)
            else:
                self._skip = 0
                self._group(token, state)
        self._skip = 0
        return state

    def _decoded(self, text: bytes, state: _State) -> str:
        if state.wide and (encoding := self._tables.fonts.get(state.wide_font, ("", ""))[0]) in _DOUBLE_BYTE:
            with suppress(UnicodeDecodeError):
                return text.decode(encoding)
        return text.decode(self._font(state)[0], "replace")

    def _font(self, state: _State) -> tuple[str, str]:
        return self._tables.fonts.get(state.font, (self._tables.encoding, ""))

    def _add(self, text: str, state: _State) -> None:
        look, font = self._coloured(state), self._font(state)[1]
        if font or state.tiny:
            look = look._replace(font=font, hidden=look.hidden or state.tiny)
        state.story.add(text, look, state.bold)

    def _coloured(self, state: _State) -> Look:
        if not state.white or state.shading or (self._shaded_row and (state.in_table or self._in_row)):
            return state.look
        return state.look._replace(colour=WHITE, ground=state.page)

    def _word(self, word: str, number: int | None, state: _State) -> None:
        # Only a word that shows a character is taken to stand in for one: some programs write no stand-in at all.
        if self._skip and word in _CHARACTERS:
            self._skip -= 1
            return
        self._skip, count = 0, number or 0
        if word in _CHARACTERS:
            state.story.add(_CHARACTERS[word], self._coloured(state))
        elif word == "u":
            self._unicode(count % 65536, state)
        elif word == "sect" and not (self._mark or state.story.in_paragraph):  # It follows a paragraph's own end.
            state.story.end_paragraph(Paragraph(), state.look)
        elif word in ("par", "sect"):
            state.story.end_paragraph(self._paragraph(state), state.look)
        elif word == "v":
            state.look = state.look._replace(hidden=number != 0)
        elif word in ("strike", "striked"):
            state.look = state.look._replace(struck=number != 0)
        elif word in ("deleted", "mvf"):  # The latter was moved from here.
            state.look = state.look._replace(deleted=number != 0)
        elif word in ("super", "sub", "nosupersub"):
            state.look = state.look._replace(shift={"super": 1, "sub": -1}.get(word, 0))
        elif word in ("up", "dn"):
            state.look = state.look._replace(shift=0 if number is not None and count < 4 else 1 if word == "up" else -1)
        elif word == "plain":
            state.look, state.font, state.bold, state.tiny = PLAIN, self._tables.default_font, False, False
            state.wide, state.white, state.shading = False, False, state.shading - _TYPE_SHADING
        elif word == "cf":
            state.white = blends(self._tables.colours.get(count), WHITE)
        elif word in _TYPE_SHADING or word in _PARAGRAPH_SHADING:
            state.shading = state.shading | {word} if self._shades(word, count) else state.shading - {word}
        elif word == "f":
            state.font, state.wide = count, False
        elif word in ("loch", "hich", "dbch"):
            state.wide = word == "dbch"
        elif word == "af":
            state.wide_font = count if state.wide else state.wide_font
        elif word == "pard":
            state.style, state.outline, state.list_id, state.list_level, state.in_table = 0, 9, _NO_LIST, 0, False
            state.shading -= _PARAGRAPH_SHADING
        elif word == "b":
            state.bold = number != 0
        elif word == "fs":
            state.tiny = 0 < count < _TINY_HALF_POINTS
        elif word == "intbl":
            state.in_table = True
        elif field := _NUMBERS.get(word):
            setattr(state, field, count)
        else:
            self._table_word(word, count, state)

    def _shades(self, word: str, number: int) -> bool:
        colour = self._tables.colours.get(number)
        return bool(number) and (word in _SHARES or (colour is not None and not blends(colour, WHITE)))

    def _unicode(self, code: int, state: _State) -> None:
        """A character beyond the first 65,536 is written as two halves."""
        if 0xD800 <= code < 0xDC00:
            self._half = chr(code)
        else:
            text, self._half = (self._half + chr(code)).encode("utf-16", "surrogatepass").decode("utf-16", "ignore"), ""
            self._add(text, state if code >= 0xF000 else replace(state, font=-1))
        self._skip = state.substitutes

    def _table_word(self, word: str, number: int, state: _State) -> None:
        if word == "trowd":
            self._edges, self._merged, self._heads, self._in_row = [], [], False, True
            self._shaded_row = False
        elif word in ("clcbpat", "clcbpatraw", "clshdng", "trcbpat", "trshdng"):
            self._shaded_row |= self._shades(word, number)
        elif word == "cellx":
            self._edges.append(number)
        elif word == "clvmrg":
            self._merged.append(len(self._edges))
        elif word == "trhdr":
            self._heads = True
        elif word == "cell":
            state.story.end_cell(self._paragraph(state))
        elif word == "row":
            state.story.end_row(RowShape(tuple(self._edges), tuple(self._merged), self._heads))
            self._in_row = False

    def _paragraph(self, state: _State) -> Paragraph:
        level = self._tables.headings.get(state.style) or (state.outline + 2 if 0 <= state.outline < 9 else 0)
        mark, self._mark = self._mark, ""
        items = self._tables.lists.get(state.list_id)
        return Paragraph(level, items, state.list_level, mark, state.in_table or self._in_row)

    def _apart(self, group: Group, state: _State, look: Look = PLAIN) -> str:
        kept = self._mark, self._edges, self._merged, self._in_row
        self._mark, story = "", Story(self._flow, apart=True)
        self._walk(group, _State(story, state.font, look, substitutes=state.substitutes))
        self._mark, self._edges, self._merged, self._in_row = kept
        return story.finish()

    def _group(self, group: Group, state: _State) -> None:
        name = name_of(group)
        if name in _SKIPPED:
            return
        gone = state.look.deleted or state.look.struck
        if name in ("listtext", "pntext"):
            mark = clean(self._apart(group, state))
            self._mark = mark if any(map(str.isalnum, mark)) and mark != "o" else BULLET if mark else ""
        elif name in ("footnote", "annotation", "shptxt", "dptxbxtext") and gone:
            self._flow.strike(self._apart(group, state))
        elif name == "footnote":
            kind = "endnote" if "ftnalt" in words(group) else "footnote"
            self._counts[kind] += 1
            state.story.aside(note_label(kind, self._counts[kind]), self._apart(group, state))
        elif name == "atnauthor":
            self._author = plain(group, self._tables.encoding).strip()
        elif name in ("atrfstart", "atrfend"):
            state.story.edge(f"range {content(group).strip()!r}")
        elif name == "annotation":
            self._counts[name] += 1
            ranges = (f"range {content(reference).strip()!r}" for reference in inside(group, "atnref"))
            state.story.comment(next(ranges, str(self._counts[name])), self._author, self._apart(group, state))
        elif name in ("shptxt", "dptxbxtext"):
            state.story.aside("", self._apart(group, state))
        elif name in _MARGINS:
            self._margin(_MARGINS[name], clean(self._apart(group, state)))
        elif name == "field":
            self._field(group, state)
        elif name == "mmath":
            state.story.add(office_equation(self._equation(group, state)), state.look)
        elif name in ("pict", "object"):
            if not gone:
                (self._picture if name == "pict" else self._object)(group, state)
        elif name == "sp":  # A property of a shape, which may be its picture.
            for picture in inside(group, "pict"):
                self._group(picture, state)
        elif name == "upr":  # The same twice, the second time in Unicode.
            self._walk(next(inside(group, "ud"), []), state)
        elif group[:1] != [("*", None)] or name in _OPENED:
            self._walk(group, state)

    def _margin(self, place: str, text: str) -> None:
        if any(map(str.isalpha, text)) and place == "Footer":
            self._footers.append(text)
        elif any(map(str.isalpha, text)) and text not in self._headers:
            self._headers.add(text)
            self._flow.paragraph(text, place)

    def _field(self, group: Group, state: _State) -> None:
        instruction = next(inside(group, "fldinst"), [])
        form = next(inside(group, "formfield"), [])
        settings = words(form) | {k: v for inner in form if isinstance(inner, list) for k, v in words(inner).items()}
        entries = [plain(entry, self._tables.encoding) for entry in inside(form, "ffl")]
        shown = form_value(
            settings.get("fftype", 0), settings.get("ffres", UNSET), settings.get("ffdefres", 0), entries
        )
        shown = shown or drawn_by(self._stored(instruction))
        if shown:
            state.story.add(shown, state.look, state.bold)
        else:
            self._walk(group, state)

    def _stored(self, group: Group) -> str:
        inner = (token for token in group if isinstance(token, list) and token[:1] != [("*", None)])
        return plain(group, self._tables.encoding) + "".join(map(self._stored, inner))

    def _equation(self, group: Group, state: _State) -> etree._Element:
        """RTF spells the elements of Word's equations as groups, each with an "m" before its name."""
        name = name_of(group)[1:] if name_of(group).startswith("m") and name_of(group) != "m" else "group"
        element = etree.Element(name)
        text = clean(plain(group, self._tables.encoding))
        if name.endswith(("Chr", "chr")):
            element.set("val", text)
        elif text:
            etree.SubElement(element, "t").text = text
        element.extend(
            self._equation(inner, state) for inner in group if isinstance(inner, list) and name_of(inner) != "mmathPict"
        )
        return element

    def _picture(self, group: Group, state: _State) -> None:
        add_picture(self._flow, _unhexed(group))

    def _object(self, group: Group, state: _State) -> None:
        """Its data names its class and two more things, each after its length, and then holds the file (MS-OLEDS)."""
        data, position = _unhexed(next(inside(group, "objdata"), [])), 8
        names: list[bytes] = []
        while len(names) < 4 and position + 4 <= len(data):
            (size,) = struct.unpack_from("<I", data, position)
            names.append(data[position + 4 : (position := position + 4 + size)])
        kind, _, _, stored = (*names, b"", b"", b"", b"")[:4]
        (add_packaged if kind.startswith(b"Package") else add_object)(self._flow, stored)
        state.story.add(" […] " if kind.startswith(b"Equation") else "", state.look)


def _unhexed(group: Group) -> bytes:
    try:
        return bytes.fromhex(b"".join(content(group).split()).decode("latin-1"))
    except ValueError:
        return b""
