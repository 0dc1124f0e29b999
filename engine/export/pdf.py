"""Typesets lines as a PDF. It lives in a worker, like everything that uses PyMuPDF."""

import html
import io
from collections.abc import Sequence

from engine.export.outline import Line
from engine.export.phrases import TINTS

_MARGIN = 56  # Points; 2 cm.
_CSS = """
* { font-family: sans-serif; font-size: 10.5pt; line-height: 1.35; }
p { margin: 0 0 5pt 0; overflow-wrap: break-word; }
.title { font-size: 18pt; font-weight: bold; margin-bottom: 4pt; }
.question { font-size: 13pt; font-weight: bold; margin-top: 16pt; }
.heading { font-size: 10pt; font-weight: bold; margin-top: 10pt; }
.label { font-size: 9.5pt; font-weight: bold; color: #444444; margin: 8pt 0 2pt 0; }
.item { margin: 0 0 3pt 20pt; text-indent: -10pt; }
.warning { font-weight: bold; color: #8a3b00; }
.note { font-style: italic; color: #444444; }
.source { font-size: 9.5pt; color: #134a7c; margin-bottom: 1pt; }
.context { font-size: 9pt; color: #444444; margin: 0 0 1pt 16pt; }
.quote { font-size: 9.5pt; margin-left: 16pt; }
.record { font-size: 8pt; color: #444444; margin-bottom: 1pt; }
"""


class Typesetter:
    def pdf(self, lines: Sequence[Line], title: str) -> bytes:
        import pymupdf

        body = "".join(map(_paragraph, lines))
        story = pymupdf.Story(body, user_css=_CSS)  # MuPDF falls back on its own fonts for CJK and other scripts.
        paper = pymupdf.paper_rect("a4")
        area = pymupdf.Rect(_MARGIN, _MARGIN, paper.width - _MARGIN, paper.height - _MARGIN)
        buffer = io.BytesIO()
        writer = pymupdf.DocumentWriter(buffer)
        story.write(writer, lambda *_: (paper, area, None))
        writer.close()
        with pymupdf.open("pdf", buffer.getvalue()) as document:
            for number, page in enumerate(document.pages(), 1):
                page.insert_text((area.x1 - 30, area.y1 + 28), f"{number} / {document.page_count}", fontsize=8)
            document.set_metadata({"title": title, "creator": "Stackroom"})
            document.subset_fonts()
            return document.tobytes(garbage=3, deflate=True)


def _paragraph(line: Line) -> str:
    classes = line.kind if line.bullet is None else f"{line.kind} item"
    tinted = (
        f'<span style="background-color: #{TINTS[verdict]}">{_escaped(text)}</span>' if verdict else _escaped(text)
        for text, verdict in line.parts or [(line.shown.strip(), None)]
    )
    return f'<p class="{classes}" dir="auto">{"".join(tinted)}</p>'


def _escaped(text: str) -> str:
    # MuPDF decodes entities twice, so an ampersand is kept apart from what follows it.
    return html.escape(text).replace("&amp;", "<span>&amp;</span>")
