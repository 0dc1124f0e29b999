"""Word files: lines, with their citations as footnotes."""

import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from engine.export.outline import BULLET, Kind, Line
from engine.export.phrases import one_line, source_name
from engine.records import Citation

AUTHOR = "Stackroom"
_GREY, _BROWN, _BLUE = "444444", "8A3B00", "134A7C"
_BUILT_IN: dict[Kind, str] = {"title": "Title", "question": "Heading 1", "heading": "Heading 3", "text": "Normal"}
# Points, colour, bold, italic, and the indent in centimetres.
_LOOKS: dict[Kind, tuple[float, str, bool, bool, float]] = {
    "label": (10, _GREY, True, False, 0),
    "warning": (11, _BROWN, True, False, 0),
    "note": (10, _GREY, False, True, 0),
    "source": (9.5, _BLUE, False, False, 0),
    "context": (9, _GREY, False, False, 0.6),
    "quote": (10, "000000", False, False, 0.6),
    "cell": (9.5, "000000", False, False, 0),
    "record": (8, _GREY, False, False, 0),
}
# Word takes the rule above the footnotes from the first two of them.
_FOOTNOTES = f"""<w:footnotes {nsdecls("w")}>
<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>
<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>
</w:footnotes>"""


class WordFile:
    """python-docx writes all but the footnotes, which it does not know."""

    def __init__(self, title: str) -> None:
        self.document = document = docx.Document()
        about, page = document.core_properties, document.sections[0]
        about.title, about.comments = one_line(title)[:255], ""  # The longest that the format allows.
        about.author = about.last_modified_by = AUTHOR
        about.created = about.modified = datetime.now(UTC)
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
        self._add_styles()
        self._footnotes, self._count = parse_xml(_FOOTNOTES), 0
        part = XmlPart(
            PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, self._footnotes, document.part.package
        )
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)

    def write(self, lines: Iterable[Line]) -> None:
        paragraph = None
        for line in lines:
            if paragraph is not None and line.runs_on:
                paragraph.add_run(" ")
            else:
                paragraph = self.paragraph(line.kind)
            if line.bullet is not None:
                paragraph.paragraph_format.left_indent = Cm(1.2)
                paragraph.paragraph_format.first_line_indent = Cm(-0.6)
            if line.bullet:
                paragraph.add_run(f"{'•' if line.bullet == BULLET else line.bullet}\t")
            paragraph.add_run(line.text)
            self.cite(paragraph, line.cited)

    def paragraph(self, kind: Kind) -> Paragraph:
        return self.dress(self.document.add_paragraph(), kind)

    def dress(self, paragraph: Paragraph, kind: Kind) -> Paragraph:
        paragraph._p.style = self._style_ids[kind]  # By name, python-docx would search every style each time.
        return paragraph

    def cite(self, paragraph: Paragraph, citations: Sequence[Citation]) -> None:
        for at, citation in enumerate(citations):
            self._count += 1
            number = {qn("w:id"): str(self._count)}
            if at:  # Or notes 1 and 2 would read as 12.
                paragraph.add_run(",")._r.style = "footnotereference"
            self._mark(paragraph, "w:footnoteReference", number)
            footnote, body = OxmlElement("w:footnote", number), OxmlElement("w:p")
            footnote.append(body)
            self._footnotes.append(footnote)
            note = Paragraph(body, self.document)
            note._p.style = "footnotetext"
            self._mark(note, "w:footnoteRef", {})
            note.add_run(f" {quoted(citation)}")

    def content(self) -> bytes:
        buffer = io.BytesIO()
        self.document.save(buffer)
        return buffer.getvalue()

    @staticmethod
    def _mark(paragraph: Paragraph, tag: str, attributes: dict[str, str]) -> None:
        run = paragraph.add_run()._r
        run.style = "footnotereference"
        run.append(OxmlElement(tag, attributes))

    def _add_styles(self) -> None:
        styles = self.document.styles
        styles["Normal"].font.name = "Calibri"
        styles["Normal"].paragraph_format.space_after = Pt(6)
        self._style_ids = {kind: styles[name].style_id for kind, name in _BUILT_IN.items()}
        for kind, (points, colour, bold, italic, indent) in _LOOKS.items():
            style = styles.add_style(f"{AUTHOR} {kind}", WD_STYLE_TYPE.PARAGRAPH)
            style.base_style = styles["Normal"]
            style.font.size, style.font.bold, style.font.italic = Pt(points), bold, italic
            style.font.color.rgb = RGBColor.from_string(colour)
            style.paragraph_format.left_indent = Cm(indent)
            style.paragraph_format.space_after = Pt(6 if kind in ("warning", "note", "quote") else 1)
            style.paragraph_format.keep_with_next = kind in ("label", "source", "context")
            self._style_ids[kind] = style.style_id
        text = styles.add_style("footnote text", WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        text.base_style, text.font.size, text.paragraph_format.space_after = styles["Normal"], Pt(8.5), Pt(2)
        styles.add_style("footnote reference", WD_STYLE_TYPE.CHARACTER, builtin=True).font.superscript = True


def shading(colour: str) -> BaseOxmlElement:
    return OxmlElement("w:shd", {qn("w:val"): "clear", qn("w:color"): "auto", qn("w:fill"): colour})


def quoted(citation: Citation) -> str:
    """A whole citation on one line."""
    context = "; ".join(part for part in citation.context.splitlines() if part)
    return one_line(f"{source_name(citation)}{f' ({context})' if context else ''}: “{citation.quote}”")


def word(lines: Iterable[Line], title: str) -> bytes:
    file = WordFile(title)
    file.write(lines)
    return file.content()
