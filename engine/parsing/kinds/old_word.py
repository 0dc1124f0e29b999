"""Word 97-2003 documents. olefile opens the file; the libraries that read its text lose symbols, ticks and numbers."""

import re
import struct
from collections.abc import Iterator
from itertools import accumulate, pairwise

import olefile

from engine.parsing.characters import clean, in_font
from engine.parsing.flow import Flow
from engine.parsing.kinds.body import Paragraph, RowShape, Story, note_label
from engine.parsing.kinds.colours import WHITE
from engine.parsing.kinds.embedded import add_stored_object, add_stored_pictures
from engine.parsing.kinds.fields import Field, form_value, stored_control
from engine.parsing.kinds.old_word_paint import has_white_page, is_shaded, is_white
from engine.parsing.kinds.old_word_tables import CELLS, STYLE, Settings, Tables, counted_text, number
from engine.parsing.kinds.runs import Look
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source

# The codes of properties, from MS-DOC.
_DELETED, _BOLD, _STRUCK, _STRUCK_TWICE, _HIDDEN, _FORM = 0x800, 0x835, 0x837, 0x2A53, 0x83C, 0x806
_SHIFT, _SIZE, _FONT, _SYMBOL, _LOCATION, _RUN_STYLE = 0x2A48, 0x4A43, 0x4A4F, 0x6A09, 0x6A03, 0x4A30
_IN_TABLE, _ROW_END, _HEADS, _LIST, _LIST_LEVEL, _OUTLINE = 0x2416, 0x2417, 0x3404, 0x460B, 0x260A, 0x2640
# The text is one stream: the body, footnotes, headers and footers, nothing, comments, endnotes and text boxes.
# For each kind of note: its part of that stream, the table of references, their width, and the table of texts.
_NOTES = {"footnote": (1, 2, 2, 3), "comment": (4, 4, 30, 5), "endnote": (5, 46, 2, 47)}
_SECTIONS, _MARGINS, _AUTHORS, _BOXES = 6, 11, 36, ((6, 56), (7, 58))
_RANGE_TAGS, _RANGE_STARTS, _RANGE_ENDS = 37, 42, 43  # Of the words that comments mark.
_CONTROL = re.compile("([\x01\x07\x0c\r\x13\x14\x15])")
_PLAIN = str.maketrans({"\x0b": "\n", "\x0c": "\n", "\x0e": " ", "\x1e": "-", "\x1f": None})
_WORD_97 = 0xC0
_TINY_HALF_POINTS = 6


def read(source: Source) -> Iterator[Page | Source]:
    flow = Flow()
    with source.open() as stream, olefile.OleFileIO(stream) as file:
        main = file.openstream("WordDocument").read()
        if number(main, 2) < _WORD_97:
            raise Unreadable("This document is from Word 95 or earlier. Open it and save it as DOCX.")
        data = file.openstream("Data").read() if file.exists("Data") else b""
        tables = Tables(main, file.openstream(f"{main[11] >> 1 & 1}Table").read(), data)
        reader = _Reader(file, tables, flow, struct.unpack_from("<8I", main, 0x4C))
        reader.read()
    add_stored_pictures(flow, data + main, drawings=not reader.has_objects)
    yield from flow.whole()


class _Reader:
    def __init__(self, file: olefile.OleFileIO, tables: Tables, flow: Flow, lengths: tuple[int, ...]) -> None:
        self._file, self._tables, self._flow = file, tables, flow
        self._starts = list(accumulate(lengths, initial=0))
        self._notes = dict(self._find_notes())
        self._edges: dict[int, list[str]] = {}  # By position: the comments whose ranges begin or end there.
        for position, key in self._find_edges():
            self._edges.setdefault(position, []).append(key)
        self._cuts = sorted({*self._edges, *self._notes})
        self._white_page = has_white_page(tables)
        self._row = range(0), False  # The last row of a table that was looked at, and whether it has shading.
        self._section_ends = set(tables.placed(_SECTIONS, 12)[0])
        self._counts = dict.fromkeys(_NOTES, 0)
        self.has_objects = False

    def read(self) -> None:
        margins = self._spans(2, _MARGINS, 0)[6:]  # Six for each section, after the lines that set notes apart.
        self._margins("Header", [span for index, span in enumerate(margins) if index % 6 in (0, 1, 4)])
        self._story(0, self._starts[1], Story(self._flow))
        for part, table in _BOXES:
            for span in self._spans(part, table, 22)[:-1]:
                for line in self._apart(span).split("\n"):
                    self._flow.paragraph(line, "Text box")
        self._margins("Footer", [span for index, span in enumerate(margins) if index % 6 in (2, 3, 5)])

    def _spans(self, part: int, table: int, width: int) -> list[tuple[int, int]]:
        start, end = self._starts[part : part + 2]
        return list(pairwise(min(start + at, end) for at in self._tables.placed(table, width)[0]))

    def _find_notes(self) -> Iterator[tuple[int, tuple[str, str, str, tuple[int, int]]]]:
        """By the position of its reference: its kind, its author, the key of its range and where its text is."""
        names, position = self._tables.part(_AUTHORS), 0
        authors: dict[int, str] = {}
        while position < len(names):
            authors[len(authors)], position = counted_text(names, position)
        for kind, (part, references, width, texts) in _NOTES.items():
            for at, record, span in zip(
                *self._tables.placed(references, width), self._spans(part, texts, 0), strict=False
            ):
                tag = number(record, 26, 4, signed=True)
                yield at, (kind, authors.get(number(record, 20), ""), f"at {at}" if tag == -1 else str(tag), span)

    def _find_edges(self) -> Iterator[tuple[int, str]]:
        tags, ends = self._tables.part(_RANGE_TAGS), self._tables.placed(_RANGE_ENDS, 0)[0]
        for index, (start, record) in enumerate(zip(*self._tables.placed(_RANGE_STARTS, 4), strict=False)):
            key = str(number(tags, 10 + 12 * index, 4, signed=True))
            for end in ends[number(record) :][:1]:
                yield from ((start, key), (end, key))

    def _margins(self, place: str, spans: list[tuple[int, int]]) -> None:
        for text in dict.fromkeys(clean(self._apart(span)) for span in spans):
            if any(map(str.isalpha, text)):
                self._flow.paragraph(text, place)

    def _apart(self, span: tuple[int, int]) -> str:
        return self._story(*span, Story(self._flow, apart=True))

    def _story(self, start: int, end: int, story: Story) -> str:
        fields: list[Field] = []
        for position, text, own, block in self._tables.runs(start, end, self._cuts):
            style = number(block.get(STYLE, b""))
            inherited = self._tables.style(style)
            if _RUN_STYLE in own:
                inherited = inherited | self._tables.style(number(own[_RUN_STYLE]))
            look, bold = self._look(own, inherited), _is_on(_BOLD, own, {})
            if is_white(both := inherited | block | own) and not is_shaded(both) and self._on_white(position, block):
                look = look._replace(colour=WHITE, ground=WHITE)
            if _SYMBOL in own:
                text, look = self._symbol(own[_SYMBOL]) * len(text), look._replace(font="")
            for key in self._edges.pop(position, ()):
                story.edge(key)
            if position in self._notes:
                self._note(*self._notes.pop(position), story, look)
            for piece in filter(None, _CONTROL.split(text)):
                position += len(piece.encode("utf-16-le")) // 2
                if piece == "\r" or (piece == "\x0c" and position in self._section_ends):  # Else it breaks a page.
                    story.end_paragraph(self._paragraph(style, block), look)
                elif piece == "\x07" and _is_on(_ROW_END, block, {}):
                    story.end_row(_row_shape(block))
                elif piece == "\x07":
                    story.end_cell(self._paragraph(style, block))
                elif piece in "\x01\x13\x14\x15":
                    story.add(self._field(piece, fields, own, look), look._replace(font=""))
                elif fields and not fields[-1].in_result:
                    fields[-1].instruction += piece
                elif not any(field.hides_text for field in fields):
                    story.add(piece.translate(_PLAIN), look, bold)
        return story.finish()

    def _on_white(self, position: int, block: Settings) -> bool:
        """The colours of a row's cells are stored at its end. Those of a text box are not looked into."""
        if not self._white_page or position >= self._starts[1]:
            return False
        if not _is_on(_IN_TABLE, block, {}):
            return True
        if position not in self._row[0]:
            self._row = range(0), False
            for end, _, _, row in self._tables.runs(position, self._starts[1]):
                self._row = range(position, end), self._row[1] or is_shaded(row)
                if _is_on(_ROW_END, row, {}):
                    break
        return not self._row[1]

    def _look(self, own: Settings, inherited: Settings) -> Look:
        both = inherited | own
        return Look(
            hidden=_is_on(_HIDDEN, own, inherited) or 0 < number(both.get(_SIZE, b"")) < _TINY_HALF_POINTS,
            struck=_is_on(_STRUCK, own, inherited) or _is_on(_STRUCK_TWICE, own, inherited),
            deleted=_is_on(_DELETED, own, {}),
            shift={b"\x01": 1, b"\x02": -1}.get(both.get(_SHIFT, b""), 0),
            font=self._font(number(both[_FONT])) if _FONT in both else "",
        )

    def _font(self, index: int) -> str:
        return "".join(self._tables.fonts[index : index + 1])

    def _symbol(self, stored: bytes) -> str:
        return in_font(chr(number(stored, 2)), self._font(number(stored)))

    def _paragraph(self, style: int, block: Settings) -> Paragraph:
        both = self._tables.style(style) | block
        outline = number(both.get(_OUTLINE, b"\x09"))
        return Paragraph(
            self._tables.heading_level(style) or (outline + 2 if outline < 9 else 0),
            self._tables.lists.get(abs(number(both.get(_LIST, b""), signed=True))),
            number(both.get(_LIST_LEVEL, b"")),
            in_table=_is_on(_IN_TABLE, block, {}),
        )

    def _note(self, kind: str, author: str, key: str, span: tuple[int, int], story: Story, look: Look) -> None:
        if look.deleted or look.struck:
            self._flow.strike(self._apart(span))
        elif kind == "comment":
            story.comment(key, author, self._apart(span))
        else:
            self._counts[kind] += 1
            story.aside(note_label(kind, self._counts[kind]), self._apart(span))

    def _field(self, mark: str, fields: list[Field], own: Settings, look: Look) -> str:
        location = number(own.get(_LOCATION, b""), 0, 4, signed=True)
        if mark == "\x13":
            fields.append(Field())
        elif not fields:
            pass
        elif mark == "\x01":
            if _is_on(_FORM, own, {}) and "FORM" in fields[-1].instruction.upper():
                fields[-1].shown = _form(self._tables.data[location + 68 :][: number(self._tables.data, location, 4)])
        elif mark == "\x14":
            fields[-1].begin_result()
            if self._file.exists(folder := f"ObjectPool/_{location}") and not (look.deleted or look.struck):
                fields[-1].shown = self._object(f"{folder}/", fields[-1].instruction)
        else:
            return fields.pop().end(fields)
        return ""

    def _object(self, folder: str, instruction: str) -> str:
        self.has_objects = True
        if re.search(r"CONTROL Forms\.(CheckBox|OptionButton|ToggleButton|TextBox|ComboBox|ListBox)", instruction):
            return stored_control(self._file.openstream(f"{folder}contents").read())
        add_stored_object(self._flow, self._file, folder)
        return " […] " if "Equation" in instruction else ""


def _is_on(code: int, own: Settings, inherited: Settings) -> bool:
    """A switch may say to be as the style is, or the opposite."""
    setting, by_style = own.get(code, b"\x80"), inherited.get(code) in (b"\x01", b"\x81")
    return {b"\x80": by_style, b"\x81": not by_style}.get(setting, setting == b"\x01")


def _row_shape(block: Settings) -> RowShape:
    cells = block.get(CELLS, b"")
    count = number(cells, 0, 1)
    edges = [number(cells, 3 + 2 * index, signed=True) for index in range(count)]
    merged = [index for index in range(count) if number(cells, 3 + 2 * count + 20 * index) >> 5 & 3 == 1]
    return RowShape(edges, merged, _is_on(_HEADS, block, {}))


def _form(data: bytes) -> str:
    """Its kind and result, its name, its default, five texts of no interest, and the entries of a list."""
    result, kind = divmod(number(data, 4) & 0x7F, 4)
    position = counted_text(data, 10)[1] + 2
    default, position = number(data, position), position + 2
    for _ in range(5):
        position = counted_text(data, position)[1] + 2
    entries, count, position = [], number(data, position + 2) if kind == 2 else 0, position + 6
    for _ in range(count):
        entry, position = counted_text(data, position)
        entries.append(entry)
    return form_value(kind, result, default, entries)
