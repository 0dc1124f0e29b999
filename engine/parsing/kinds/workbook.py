"""Excel workbooks. openpyxl opens the book and parses cells; it streams nothing else, so the rest is read here."""

import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from typing import Any

from lxml import etree
from openpyxl.packaging.relationship import get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS
from openpyxl.xml.functions import iterparse

from engine.parsing.characters import symbol_font
from engine.parsing.flow import Flow
from engine.parsing.kinds.cell_colours import Palette
from engine.parsing.kinds.cell_formats import BUILT_IN, shown_as
from engine.parsing.kinds.charts import add_chart, points
from engine.parsing.kinds.colours import WHITE, blends
from engine.parsing.kinds.embedded import add_object, add_picture
from engine.parsing.kinds.fields import chosen
from engine.parsing.kinds.numbering import whole
from engine.parsing.kinds.package import office_package, parsed
from engine.parsing.kinds.runs import PLAIN, Look, tick, written
from engine.parsing.kinds.shape_text import add_paragraphs
from engine.parsing.kinds.sheets import CONTROLS, UNREAD_CONTROL, WHOLE_SHEET, Sheet, book_pages
from engine.parsing.pages import Page
from engine.parsing.source import Source
from engine.progress import advance

Element = Any
Text = str | list[tuple[str, Look | None]]  # A run without a look of its own has its cell's.

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)"')
_MARGIN = re.compile(rb"<(?:\w+:)?(?:odd|even|first)(Header|Footer)[^>/]*>([^<]+)<")
_RULED = re.compile(
    rb'conditionalFormatting [^>]*sqref="([^"]+)"|sqref>([^<]+)</[\w:]+></(?:\w+:)?conditionalFormatting>'
)
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_SHIFTS = {"superscript": 1, "subscript": -1}
_CHUNK, _OVERLAP = 1 << 22, 2048


def read(source: Source) -> Iterator[Page | Source]:
    # openpyxl warns of every feature that it would lose on saving; nothing is saved here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with office_package(source, streamed=True).open() as file, closing((book := _Book(file)).archive):
        yield from book_pages(list(book.sheets.values()))


class _Book(ExcelReader):
    def __init__(self, file: Any) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self.sheets: dict[str, _Sheet] = {}
        self.read_manifest()
        self.read_workbook()
        self.palette = Palette()
        self.styles = dict(enumerate(self._read_styles()))
        self._read_strings()
        self._find_sheets()

    def _read_styles(self) -> Iterator[tuple[str, Look]]:
        """Each one's number format and look. openpyxl refuses a whole book for any oddity in its fills or borders."""
        for _, part in self.linked(self.parser.workbook_part_name, "styles"):
            root = parsed(self.archive.read(part))
            patterns = {str(key): pattern for key, pattern in BUILT_IN.items()}
            patterns |= {one.get("numFmtId"): one.get("formatCode") for one in root.iterfind("{*}numFmts/*")}
            themes = [name for _, name in self.linked(self.parser.workbook_part_name, "theme")]
            self.palette = Palette(root, self.archive.read(themes[0]) if themes else b"")
            fonts = dict(enumerate(_look(font, self.palette) for font in _listed(root, "fonts", "font")))
            fills = dict(enumerate(map(self.palette.fill, _listed(root, "fills", "fill"))))
            for style in _listed(root, "cellXfs", "xf"):
                look = fonts.get(whole(style.get("fontId"), 0)) or PLAIN
                ground = fills.get(index) if (index := whole(style.get("fillId"), 0)) else WHITE
                yield patterns.get(style.get("numFmtId")) or "General", look._replace(shift=0, ground=ground)

    def _read_strings(self) -> None:
        self.shared_strings: list[Text] = []
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as markup:
                for _, item in etree.iterparse(markup, tag="{*}si", resolve_entities=False, huge_tree=True):
                    self.shared_strings.append(_text(item, self.palette))
                    item.clear()
                    advance()

    def _find_sheets(self) -> None:
        main = self.parser.workbook_part_name
        # Programs that cannot calculate save 0 for each formula, and ask for the book to be worked out on opening.
        self.stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"', self.archive.read(main)))
        people = [person for _, part in self.linked(main, "person") for person in parsed(self.archive.read(part))]
        self.people = {person.get("id"): person.get("displayName") for person in people}
        for sheet, link in self.parser.find_sheets():
            self.sheets[sheet.name] = _Sheet(self, sheet.name, sheet.state == "veryHidden", link.target)

    def linked(self, part: str, *kinds: str) -> Iterator[tuple[str, str]]:
        """The kind and the name of each part of these kinds that `part` links to."""
        if (links := get_rels_path(part)) in self.valid_files:
            for link in parsed(self.archive.read(links)):
                name = posixpath.normpath(posixpath.join(posixpath.dirname(part), link.get("Target"))).lstrip("/")
                if (kind := link.get("Type").rpartition("/")[2]) in kinds and name in self.valid_files:
                    yield kind, name

    def cells(self, reference: str) -> list[str]:
        name, _, area = reference.rpartition("!")
        sheet = self.sheets.get(name.strip("'").replace("''", "'"))
        if sheet is None or not re.fullmatch(r"[$A-Z]+\d+(:[$A-Z]+\d+)?", area):
            return []
        left, top, right, bottom = range_boundaries(area)
        rows = dict(takewhile(lambda row: row[0] <= bottom, sheet.values(Flow(), coloured=False)))
        lines = [rows.get(number, []) for number in range(top, min(bottom, max(rows, default=0)) + 1)]
        return points([["".join(line[column : column + 1]) for column in range(left - 1, right)] for line in lines])


class _Cells(WorkSheetParser):
    """Leaves dates as numbers, keeps runs of text, and reads a formula that was never worked out as written."""

    stale = False
    palette = Palette()

    def parse(self) -> Iterator[tuple[int, list[dict[str, Any]]]]:
        for _, element in iterparse(self.source):
            if element.tag == ROW_TAG:
                yield self.parse_row(element)
                element.clear()

    def parse_cell(self, element: Element) -> dict[str, Any]:
        if element.get("t") == "inlineStr" and (inline := element.find(INLINE_STRING)) is not None:
            element.remove(inline)
            return dict(super().parse_cell(element), value=_text(inline, self.palette))
        cell: dict[str, Any] = super().parse_cell(element)
        missing = cell["value"] is None and element.get("t") != "str"  # The result may be an empty text.
        if element.find(FORMULA_TAG) is not None:
            formula = self.parse_formula(element)
            cell["formula"] = formula if isinstance(formula, str) else getattr(formula, "text", None)
            if missing or (self.stale and cell["value"] == 0):
                cell["value"] = cell["formula"]
        return cell


class _Sheet(Sheet):
    def __init__(self, book: _Book, name: str, concealed: bool, part: str) -> None:
        super().__init__(name, concealed)
        self._book, self._part = book, part
        self._labels: list[str] = []  # Of controls.
        self._codes: dict[str, str] = {}  # Of each header and footer, and which it is.

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        self._survey()
        self._find_comments()
        self._find_controls()
        return self.values(self.flow)

    def values(self, flow: Flow, coloured: bool = True) -> Iterator[tuple[int, list[str]]]:
        """A chart or a list shows its cells whatever their colour."""
        with self._book.archive.open(self._part) as markup:
            parser = _Cells(markup, self._book.shared_strings, data_only=True)
            parser.stale, parser.palette = self._book.stale, self._book.palette
            for number, row in parser.parse():
                advance()
                cells: list[str] = []
                for cell in row:
                    if cell["value"] is not None:
                        cells += [""] * (cell["column"] - len(cells))
                        cells[cell["column"] - 1] = self._shown(cell, flow, coloured)
                if cells:
                    yield number, cells

    def _shown(self, cell: dict[str, Any], flow: Flow, coloured: bool) -> str:
        value, (pattern, look) = cell["value"], self._book.styles.get(cell["style_id"] or 0, ("General", PLAIN))
        if isinstance(value, list) or "[" in pattern or blends(look.colour, look.ground):
            look = look._replace(ground=self.ground(cell["row"], cell["column"] - 1, look.ground) if coloured else None)
        if isinstance(value, list):
            return written([(text, (own or look)._replace(ground=look.ground)) for text, own in value], flow)
        return shown_as(value, pattern, look, self._book.wb.epoch == MAC_EPOCH, flow, cell.get("formula") or "")

    def _survey(self) -> None:
        """What comes after the rows in the file, and is needed before them."""
        merged: set[bytes] = set()
        tail = b""
        with self._book.archive.open(self._part) as markup:
            while chunk := markup.read(_CHUNK):
                merged.update(_MERGED.findall(chunk := tail + chunk))
                for place, text in _MARGIN.findall(chunk) if b"Header" in chunk or b"Footer" in chunk else ():
                    self._codes[parsed(b"<a>%s</a>" % text).text] = place.decode().lower()
                for areas in _RULED.findall(chunk) if b"conditionalFormatting" in chunk else ():
                    for area in b" ".join(areas).decode().split():
                        self.add_rule(area)
                tail = chunk[-_OVERLAP:]
        for table in (*self._roots("table"), *self._roots("pivotTable")):
            if any(style.get("name") for style in table.iterchildren("{*}tableStyleInfo", "{*}pivotTableStyleInfo")):
                self.paint(table.get("ref") or WHOLE_SHEET)
        if any(self._book.linked(self._part, "image")):  # A background.
            self.paint(WHOLE_SHEET)
        for reference in merged:
            left, top, _, bottom = range_boundaries(reference.decode())
            if bottom > top:
                self.tall.setdefault(top, []).append((left - 1, bottom))

    def _roots(self, kind: str) -> list[Element]:
        return [parsed(self._book.archive.read(part)) for _, part in self._book.linked(self._part, kind)]

    def _find_comments(self) -> None:
        found = [
            (comment.get("ref"), self._book.people.get(comment.get("personId"), ""), comment.findtext("{*}text", ""))
            for root in self._roots("threadedComment")
            for comment in root.iter("{*}threadedComment")
        ]
        threads = {reference for reference, _, _ in found}  # Each has a copy as a note, for old readers.
        for root in self._roots("comments"):
            authors = {str(index): author.text or "" for index, author in enumerate(root.iter("{*}author"))}
            for comment in root.iter("{*}comment"):
                if comment.get("ref") not in threads:
                    text = _text(comment.find("{*}text"), self._book.palette)
                    runs = [(text, PLAIN)] if isinstance(text, str) else [(t, look or PLAIN) for t, look in text]
                    found.append(
                        (comment.get("ref"), authors.get(comment.get("authorId"), ""), written(runs, self.flow))
                    )
        for reference, author, text in found:
            row, column = coordinate_to_tuple(reference.partition(":")[0])
            self.comments.setdefault(row, []).append((column - 1, author, text))

    def _find_controls(self) -> None:
        for _, part in self._book.linked(self._part, "vmlDrawing"):
            lenient = etree.XMLParser(recover=True, resolve_entities=False)  # Excel leaves <br> open in these.
            root = etree.fromstring(self._book.archive.read(part).replace(b"<br>", b" "), lenient)
            for control in () if root is None else root.iter("{*}ClientData"):
                anchor = [whole(number.strip(), 0) for number in control.findtext("{*}Anchor", "").split(",")]
                kind, text = control.get("ObjectType"), ""
                label = "".join(text for box in control.getparent().iter("{*}textbox") for text in box.itertext())
                if kind in ("Checkbox", "Radio"):
                    text = tick(control.findtext("{*}Checked", "").strip() == "1") + label
                elif kind in ("Button", "Label", "GBox", "Edit"):
                    self._labels.append(label)
                elif kind in ("Spin", "Scroll"):
                    self.flow.left_out.add(CONTROLS)
                elif kind in ("Drop", "List") and (area := control.findtext("{*}FmlaRange", "").strip()):
                    entries = self._book.cells(area if "!" in area else f"{self.name}!{area}")
                    text = chosen(entries, whole(control.findtext("{*}Sel", "").strip(), 0) - 1) if entries else ""
                    if not entries:
                        self.flow.unread("List box", UNREAD_CONTROL)
                if text and len(anchor) == 8:
                    self.controls.setdefault((anchor[2] + anchor[6]) // 2 + 1, []).append((anchor[0] % 16384, text))

    def add_drawings(self) -> None:
        book = self._book
        for _, part in book.linked(self._part, "drawing"):
            drawing = parsed(book.archive.read(part))
            etree.strip_elements(drawing, "{*}Fallback")
            for shape in drawing.iter("{*}sp"):
                if shape.find("*/{*}cNvPr[@hidden='1']") is None:  # The stand-ins for form controls are hidden.
                    add_paragraphs(self.flow, shape, f"{self.flow.place}, text box")
            for kind, name in book.linked(part, "chart", "chartEx", "image", "diagramData"):
                content = book.archive.read(name)
                if kind == "image":
                    add_picture(self.flow, content)
                elif kind == "diagramData":
                    add_paragraphs(self.flow, parsed(content))
                else:
                    add_chart(self.flow, content, book.cells)
        for _, name in book.linked(self._part, "oleObject", "package"):
            add_object(self.flow, book.archive.read(name), name)
        if any(book.linked(self._part, "control")):
            self.flow.unread("ActiveX control", UNREAD_CONTROL)
        for label in self._labels:
            self.flow.paragraph(label, f"{self.flow.place}, text box")
        for codes, place in self._codes.items():
            self.add_margin(place, codes)


def _listed(styles: Element, holder: str, kind: str) -> list[Element]:
    """An entry may be given twice, for newer and for older programs."""
    etree.strip_elements(styles, "{*}Choice")
    return list(styles.iterfind(f"{{*}}{holder}//{{*}}{kind}"))


def _text(item: Element, palette: Palette) -> Text:
    def own(holder: Element) -> str:
        text = holder.findtext("{*}t") or ""
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text

    runs = item.findall("{*}r")
    return [(own(item), None), *((own(run), _look(run.find("{*}rPr"), palette)) for run in runs)] if runs else own(item)


def _look(style: Element | None, palette: Palette) -> Look | None:
    if style is None:
        return None
    settings = {setting.tag.rpartition("}")[2]: setting.get("val", "1") for setting in style}
    return Look(
        struck=settings.get("strike") in ("1", "true"),
        shift=_SHIFTS.get(settings.get("vertAlign", ""), 0),
        font=symbol_font(settings.get("rFont") or settings.get("name", "")),
        colour=palette.colour(style.find("{*}color")),
    )
