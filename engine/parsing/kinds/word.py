"""Word documents. python-docx opens the package; its paragraphs leave out too much, so the XML is walked here."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from docx.opc.package import OpcPackage
from docx.oxml.ns import qn

from engine.parsing.characters import in_font
from engine.parsing.flow import Flow
from engine.parsing.grid import GridRow, add_grid
from engine.parsing.kinds.body import add_paragraph, note_label
from engine.parsing.kinds.charts import add_chart
from engine.parsing.kinds.comments import Anchors, byline, comment, edge
from engine.parsing.kinds.embedded import SAVE_AS_PDF, add_object, add_picture
from engine.parsing.kinds.equations import name_of, office_equation
from engine.parsing.kinds.fields import BLANK, Field, chosen, control_text, drawn_by
from engine.parsing.kinds.html import add_html
from engine.parsing.kinds.numbering import Numbering, marked, whole
from engine.parsing.kinds.package import office_package, parsed
from engine.parsing.kinds.rich_text import add_rich_text
from engine.parsing.kinds.runs import PLAIN, Look, Run, tick
from engine.parsing.kinds.text import add_text, decode
from engine.parsing.kinds.word_numbering import OFF, Definitions, is_on, value
from engine.parsing.kinds.word_styles import Styles
from engine.parsing.pages import Page
from engine.parsing.source import Source

Element = Any

_P, _TABLE, _ROW, _CELL, _IMPORT, _ID = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:altChunk", "r:id"))
_SKIPPED = {"pPr", "rPr", "sdtPr", "rt", "Fallback"}  # A fallback is a second copy for old readers.
_DELETED = ("del", "moveFrom")
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = ("footnote", "endnote", "comment")
_RANGE_START, _RANGE_END = qn("w:commentRangeStart"), qn("w:commentRangeEnd")
_MAX_SPAN = 64


def read(source: Source) -> Iterator[Page | Source]:
    with office_package(source).open() as file:
        package = OpcPackage.open(file)
    flow = Flow()
    _Reader(package.main_document_part, flow).read()
    yield from flow.whole()


class _Reader:
    def __init__(self, part: Any, flow: Flow) -> None:
        self._flow, self._main = flow, part
        self._document = parsed(part.blob)
        self._holders = {self._document: part}  # The part that each tree is from, since each has its own links.
        self._styles = Styles(next(self._parts("styles"), None), self._document)
        self._lists, self._numbering = (
            Definitions(next(self._parts("numbering"), None), self._styles.by_id),
            Numbering(),
        )
        self._notes = {
            (kind, note.get(qn("w:id"))): note
            for kind in _NOTES
            for part in self._parts(f"{kind}s")
            for note in part.iter(qn(f"w:{kind}"))
        }
        self._counts: Counter[str] = Counter()
        self._asides: list[tuple[str, Element]] = []  # Notes, text boxes and charts met in the block being read.
        self._fields: list[Field] = []
        self._carried: list[Run] = []  # From a paragraph whose end was deleted.
        self._anchors = Anchors()
        if any(kind == "comment" for kind, _ in self._notes):
            _move_edges_into_paragraphs(self._document)

    def read(self) -> None:
        self._margins("header")
        self._blocks(self._document.find(qn("w:body")))
        self._flow.lines(self._anchors.written(self._carried, self._flow))
        for diagram in self._parts("diagramData"):
            for paragraph in diagram.iter(qn("a:p")):
                self._flow.paragraph("".join(text.text or "" for text in paragraph.iter(qn("a:t"))), "Diagram")
        self._margins("footer")

    def _parts(self, kind: str) -> Iterator[Element]:
        for link in self._main.rels.values():
            if not link.is_external and link.reltype.endswith(f"/{kind}"):
                root = parsed(link.target_part.blob)
                self._holders[root] = link.target_part
                yield root

    def _linked(self, element: Element, attribute: str = _ID) -> Any:
        link = self._holders[element.getroottree().getroot()].rels.get(element.get(attribute))
        return None if link is None or link.is_external else link.target_part

    def _margins(self, kind: str) -> None:
        for text in dict.fromkeys(self._all_text(part) for part in self._parts(kind)):
            if any(map(str.isalpha, text)):
                self._flow.paragraph(text, kind.capitalize())
        self._add_asides()

    def _blocks(self, parent: Element) -> None:
        for element in _children(parent, (_P, _TABLE, _IMPORT)):
            if element.tag == _TABLE:
                self._table(element)
            elif element.tag == _IMPORT:
                self._import(self._linked(element))
            else:
                text, depth = self._paragraph(element)
                add_paragraph(self._flow, text, self._styles.level(element), depth)
            self._add_asides()

    def _add_asides(self) -> None:
        while self._asides:
            asides, self._asides = self._asides, []
            for label, aside in asides:
                with self._anchors.apart():
                    self._add_aside(label, aside)

    def _add_aside(self, label: str, aside: Element) -> None:
        if name_of(aside) == "comment":
            on = self._anchors.on(f"#{aside.get(qn('w:id'))}")
            self._flow.paragraph(comment(aside.get(qn("w:author")), on, self._all_text(aside)), label)
        elif label:
            text = self._all_text(aside)
            self._flow.paragraph(f"{label}: {text}" if text.strip() else "", label)
        elif name_of(aside) != "chart":
            self._blocks(aside)
        elif part := self._linked(aside):
            add_chart(self._flow, part.blob)

    def _import(self, part: Any) -> None:
        """Text that a program handed to Word in another format, to be merged when the file is opened."""
        if part is None:
            self._flow.unread("Imported text", f"It is not stored in this file. {SAVE_AS_PDF}")
        elif part.blob.startswith(b"{\\rtf"):
            add_rich_text(self._flow, part.blob)
        elif part.blob.startswith(b"PK\x03\x04"):
            self._flow.attach(part.blob, "part.docx", "Imported text")
        elif part.content_type in ("message/rfc822", "multipart/related"):
            self._flow.attach(part.blob, "part.eml", "Imported text")
        elif "html" in part.content_type or part.partname.ext.startswith("htm"):
            add_html(self._flow, decode(part.blob), titled=False)
        elif part.content_type == "text/plain":
            add_text(self._flow, decode(part.blob))
        else:
            self._flow.attach(part.blob, part.partname.filename, "Imported text")

    def _table(self, table: Element) -> None:
        rows = []
        for row in _children(table, (_ROW,)):
            if value(row, "trPr/del") is not None:
                self._flow.strike(" ".join(map(_stored_text, row.iter(_P))))
            elif cells := list(_children(row, (_CELL,))):
                rows.append((row, cells))
        # Of a table and those within it, the one with more rows keeps its columns.
        holds_more = sum(1 for _ in table.iter(_ROW)) >= 2 * len(rows) and table.find(f".//{_TABLE}") is not None
        if all(len(cells) < 2 for _, cells in rows) or holds_more or table.find(f".//{_IMPORT}") is not None:
            for cell in (cell for _, cells in rows for cell in cells):  # A frame, or a page layout.
                self._blocks(cell)
            return
        grid: list[GridRow] = []
        for row, cells in rows:
            texts = [""] * min(whole(value(row, "trPr/gridBefore"), 0), _MAX_SPAN)
            for cell in cells:
                above = grid[-1].cells[len(texts) :] if grid else ()
                merged = value(cell, "tcPr/vMerge") in ("", "continue")
                texts.append(above[0] if merged and above else self._all_text(cell))
                texts += [""] * (min(whole(value(cell, "tcPr/gridSpan"), 1), _MAX_SPAN) - 1)
            grid.append(GridRow(texts, heads=is_on(row, "trPr/tblHeader")))
        add_grid(self._flow, grid)

    def _all_text(self, parent: Element) -> str:
        texts = [self._paragraph(paragraph)[0] for paragraph in _children(parent, (_P,))]
        carried, self._carried = self._carried, []
        return " ".join([*texts, self._anchors.written(carried, self._flow)])

    def _paragraph(self, paragraph: Element) -> tuple[str, int]:
        """Its text, which opens with its mark, and its depth."""
        style_id = value(paragraph, "pPr/pStyle")
        look = Look(deleted=any(name_of(holder) in _DELETED for holder in paragraph.iterancestors()))
        runs, self._carried = [*self._carried, *self._inline(paragraph, paragraph, style_id, look)], []
        if look.deleted or any(value(paragraph, f"pPr/rPr/{name}") is not None for name in _DELETED):
            self._carried = [*runs, (" ", Look(deleted=True))]
            return "", 0
        text = self._anchors.written(runs, self._flow)
        if _is_prompt(paragraph.getparent().getparent()):
            return BLANK, 0
        if not text.strip() and is_on(paragraph, "pPr/rPr/vanish"):
            return "", 0
        list_id = self._styles.inherited(paragraph, "pPr/numPr/numId")
        mark, depth = self._numbering.advance(self._lists.lists.get(list_id), self._list_level(paragraph, list_id))
        if text.strip() and not mark:
            self._numbering.interrupt()
        return marked(mark, text), depth

    def _list_level(self, paragraph: Element, list_id: str | None) -> int:
        """A level of a list may name the style that it numbers."""
        if list_id and value(paragraph, "pPr/numPr/ilvl") is None:
            for style in self._styles.lineage(value(paragraph, "pPr/pStyle")):
                if (index := self._lists.style_levels.get((list_id, style.get(qn("w:styleId"))))) is not None:
                    return index
        return whole(self._styles.inherited(paragraph, "pPr/numPr/ilvl"), 0) if list_id else 0

    def _inline(self, parent: Element, paragraph: Element, style_id: str | None, look: Look) -> Iterator[Run]:
        for element in parent:
            name = name_of(element)
            if name in _SKIPPED:
                continue
            if name == "r":
                own = self._styles.look(element, paragraph, style_id)._replace(deleted=look.deleted)
                yield from self._inline(element, paragraph, style_id, own)
            elif element.tag in (_RANGE_START, _RANGE_END):
                yield edge(f"#{element.get(qn('w:id'))}")
            elif name == "commentReference" and not (look.deleted or look.struck or look.hidden):
                yield from [edge(f"#{element.get(qn('w:id'))}")] * 2  # It may have no range.
                self._refer(element, "comment")
            elif name in ("instrText", "delInstrText", "fldChar"):
                yield self._field(element, name), look._replace(font="")
            elif self._fields and any(field.hides_text for field in self._fields):
                if name not in ("t", "delText", "sym"):
                    yield from self._inline(element, paragraph, style_id, look)
            elif name in ("t", "delText"):
                yield element.text or "", look
            elif name in _DELETED:
                yield from self._inline(element, paragraph, style_id, look._replace(deleted=True))
            elif (text := self._drawn(element, name)) is not None:
                yield text, look._replace(font="")
            elif look.deleted or look.struck or look.hidden:
                yield from self._inline(element, paragraph, style_id, look) if name != "txbxContent" else ()
                yield _stored_text(self._note(element) if name != "txbxContent" else element), look
            elif name.endswith("Reference"):
                self._refer(element, name.removesuffix("Reference"))
            elif name in ("txbxContent", "chart"):
                self._asides.append(("", element))
            else:
                yield self._placed(element, name), PLAIN
                yield from self._inline(element, paragraph, style_id, look)

    def _drawn(self, element: Element, name: str) -> str | None:
        """The text of an element that does not store it as text."""
        if name == "sym":
            return in_font(chr(int(element.get(qn("w:char"), "20"), 16)), element.get(qn("w:font"), ""))
        if name in ("oMath", "oMathPara"):
            for deleted in element.iter(qn("w:del")):
                self._flow.strike(_stored_text(deleted))
            previous = element.getprevious()
            apart = previous is not None and _stored_text(previous)[-1:].isdigit()
            return " " * apart + office_equation(element)
        if name == "fldSimple":
            return drawn_by(element.get(qn("w:instr"), "")) or None
        if name == "sdt":
            if (box := element.find("{*}sdtPr/{*}checkbox/{*}checked")) is not None:
                return tick(next(iter(box.attrib.values()), "1") not in OFF)
            return BLANK if _is_prompt(element) else None
        if name == "textpath":
            return f" {element.get('string', '')} "
        return _MARKS.get(name)

    def _placed(self, element: Element, name: str) -> str:
        """Takes up a picture, a file or a control, and gives what it adds to the text."""
        if name == "blip" and (part := self._linked(element, qn("r:embed"))):
            add_picture(self._flow, part.blob)
        elif name == "imagedata" and (part := self._linked(element)):
            if next(element.iterancestors(qn("w:object")), None) is None:  # Not the preview of an embedded file.
                add_picture(self._flow, part.blob)
        elif name in ("OLEObject", "objectEmbed"):
            part = self._linked(element)
            add_object(self._flow, part.blob if part else b"", part.partname.filename if part else "")
            return " […] " if element.get("ProgID", "").startswith("Equation") else ""
        elif name == "control" and (part := self._linked(element)):
            stored = [link.target_part.blob for link in part.rels.values() if not link.is_external]
            if stored and (text := control_text(stored[0])) is not None:
                return text
            self._flow.unread("Form control", f"What it shows is stored in a program's own way. {SAVE_AS_PDF}")
        return ""

    def _field(self, element: Element, name: str) -> str:
        step = element.get(qn("w:fldCharType"))
        if step == "begin":
            self._fields.append(Field(_form_value(element.find(qn("w:ffData")))))
        elif not self._fields:
            pass
        elif name != "fldChar":
            self._fields[-1].instruction += element.text or ""
        elif step == "separate":
            self._fields[-1].begin_result()
        else:
            return self._fields.pop().end(self._fields)
        return ""

    def _note(self, reference: Element) -> Element | None:
        return self._notes.pop((name_of(reference).removesuffix("Reference"), reference.get(qn("w:id"))), None)

    def _refer(self, reference: Element, kind: str) -> None:
        if (note := self._note(reference)) is None:
            return
        if kind == "comment":
            self._asides.append((byline(note.get(qn("w:author"))), note))
        elif reference.get(qn("w:customMarkFollows"), "0") not in OFF:
            self._asides.append((kind.title(), note))
        else:
            self._counts[kind] += 1
            self._asides.append((note_label(kind, self._counts[kind]), note))


def _move_edges_into_paragraphs(document: Element) -> None:
    """A comment's range may begin and end between paragraphs, rows or cells."""
    starts: list[Element] = []
    last = None
    for element in list(document.iter(_P, _RANGE_START, _RANGE_END)):
        if next(element.iterancestors(_P), None) is not None:
            continue
        if element.tag == _P:
            element[:0], starts, last = starts, [], element
        elif element.tag == _RANGE_START:
            starts.append(element)
        elif last is not None:
            last.append(element)


def _form_value(form: Element | None) -> str:
    if form is not None and (box := form.find(qn("w:checkBox"))) is not None:
        return tick(is_on(box, "default" if value(box, "checked") is None else "checked"))
    if form is not None and (choices := form.find(qn("w:ddList"))) is not None:
        entries = [entry.get(qn("w:val"), "") for entry in choices.iter(qn("w:listEntry"))]
        return chosen(entries, whole(value(choices, "result") or value(choices, "default"), 0))
    return ""


def _is_prompt(control: Element | None) -> bool:
    """A content control that still says "Choose an item" or the like."""
    return control is not None and control.tag == qn("w:sdt") and is_on(control, "sdtPr/showingPlcHdr")


def _stored_text(element: Element | None) -> str:
    return "" if element is None else "".join(text.text or "" for text in element.iter("{*}t", "{*}delText"))


def _children(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants of these kinds, through content controls and tracked changes."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif name_of(element) not in _SKIPPED:
            yield from _children(element, tags)
