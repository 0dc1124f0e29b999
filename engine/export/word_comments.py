"""A Word file of the user's own, with findings added as comments. Its text and formatting stay as they are."""

import copy
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import docx
from docx.document import Document
from docx.opc.exceptions import PackageNotFoundError
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.text.run import Run
from rapidfuzz.distance import Indel

from engine.export.marked import opening_lines
from engine.export.outline import record_lines
from engine.export.phrases import one_line
from engine.export.word import AUTHOR
from engine.export.word_draft import comment_text
from engine.parsing.kinds.comments import COMMENT_LINE
from engine.records import Answer
from engine.tasks.verify.files import read_draft
from models.trouble import Trouble

Letter = tuple[BaseOxmlElement, int]  # A text element, and an offset in it.
_TOKEN = re.compile(r"(\w+)[^\w\s]*")  # A word, with the punctuation that closes it.
_TEXT = ".//w:r[not(ancestor::w:txbxContent | ancestor::w:moveFrom)]/*[self::w:t or self::w:tab or self::w:br]"
# Content controls that hold one run and nothing else, or whose content Word replaces with stored data.
_FIELDS = {qn(f"w:{kind}") for kind in ("text", "comboBox", "dropDownList", "date", "dataBinding", "showingPlcHdr")}


class Remark(NamedTuple):
    start: int
    end: int
    words: str


def commented_original(source: Path, answer: Answer) -> bytes | None:
    """None unless it is a Word file that still says what was checked: a verdict must not land on other words."""
    try:
        if source.suffix.lower() != ".docx" or read_draft(source).text != answer.text:
            return None
        document = docx.Document(str(source))
    except (Trouble, PackageNotFoundError, KeyError, ValueError):  # Gone since, or of a kind that python-docx refuses.
        return None
    about = [line.text for line in (*opening_lines(answer), *record_lines(answer.record)) if line.kind != "heading"]
    remarks = [Remark(one.start, one.end, comment_text(answer, one)) for one in answer.sentences]
    add_comments(document, answer.text, about, remarks)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def add_comments(document: Document, read: str, about: Sequence[str], remarks: Sequence[Remark]) -> None:
    """`read` is its text as it was read. The first comment has `about`, and remarks on text outside the body."""
    pieces = [
        (element, element.text if element.tag == qn("w:t") and element.text else "")
        for element in document.element.body.xpath(_TEXT)
    ]
    found, placed, elsewhere = dict(_aligned(read, pieces)), dict[tuple[int, int], list[str]](), list[str]()
    ends = {}
    for first, last, words in remarks:
        starts = [token.start() for token in _TOKEN.finditer(read, first, last)]
        if 2 * len(tokens := [found[start] for start in starts if start in found]) > len(starts):
            placed.setdefault((first, last), []).append(words)
            ends[first, last] = tokens[0][0], tokens[-1][1]
        else:
            elsewhere += ["", f"On “{one_line(read[first:last])}”", words]
    opening = document.paragraphs[0] if document.paragraphs else document.add_paragraph()
    anchor = opening.add_run()
    opening._p.insert(int(opening._p.pPr is not None), anchor._r)
    document.add_comment(anchor, "\n".join([*about, *elsewhere]), AUTHOR, AUTHOR[0])
    # From the end, because a split leaves true only the offsets before it.
    for span, (head, (text, offset)) in sorted(ends.items(), key=lambda one: -one[0][0]):
        # python-docx marks runs, so an empty one stands at each end for the while.
        start, end = text.makeelement(qn("w:r")), text.makeelement(qn("w:r"))
        if (field := _field_around(text)) is None:
            _split(text, offset + 1).addprevious(end)
        else:
            field.addnext(end)
        (_split(*head) if (field := _field_around(head[0])) is None else field).addprevious(start)
        for words in placed[span]:
            document.add_comment([Run(start, document), Run(end, document)], words, AUTHOR, AUTHOR[0])
        for run in (start, end):
            run.getparent().remove(run)


def _field_around(text: BaseOxmlElement) -> BaseOxmlElement | None:
    """The fill-in field that holds this text, outside which a comment's marks must stand.

    One that wraps a paragraph or a cell is moved inside it, since a comment's own run has to be in a paragraph.
    """
    controls = text.iterancestors(qn("w:sdt"))
    fields = [one for one in controls if any(setting.tag in _FIELDS for setting in one.iterfind(f"{qn('w:sdtPr')}/*"))]
    if not fields:
        return None
    field, paragraph = fields[-1], next(text.iterancestors(qn("w:p")))
    if paragraph in field.iterancestors():
        return field
    content = field.find(qn("w:sdtContent"))
    if len(content.findall(f".//{qn('w:p')}")) > 1:  # Not one run in any case.
        return None
    for block in list(content):
        field.addprevious(block)
    content.extend([part for part in paragraph if part.tag != qn("w:pPr")])
    paragraph.append(field)
    return field


def _aligned(draft: str, pieces: list[tuple[BaseOxmlElement, str]]) -> Iterator[tuple[int, tuple[Letter, Letter]]]:
    """Where each word of the draft starts, with its first and last letter in the file.

    The two differ a little: the draft has list numbers and the marks of footnotes, and lacks hidden text.
    """
    text, letters, paragraph = "", list[Letter](), None
    for element, words in pieces:
        before, paragraph = paragraph, next(element.iterancestors(qn("w:p")), None)
        gap = " " * (paragraph is not before or element.tag != qn("w:t"))
        text += gap + words
        letters += [(element, offset) for offset in range(-len(gap), len(words))]
    draft = COMMENT_LINE.sub(lambda line: " " * len(line[0]), draft)  # It repeats words of the body.
    ours, theirs = list(_TOKEN.finditer(draft)), list(_TOKEN.finditer(text))
    for a, b, size in Indel.editops([one[1] for one in ours], [one[1] for one in theirs]).as_matching_blocks():
        for one, other in zip(ours[a : a + size], theirs[b : b + size], strict=True):
            yield one.start(), (letters[other.start()], letters[other.end() - 1])


def _split(text: BaseOxmlElement, offset: int) -> BaseOxmlElement:
    """Moves all from this offset on into a new run of the same look, and returns that."""
    run = text.getparent()
    rest, twin = run.makeelement(run.tag), copy.deepcopy(text)
    twin.text, text.text = text.text[offset:], text.text[:offset]
    for half in (text, twin):
        half.set(qn("xml:space"), "preserve")
    rest.extend([*map(copy.deepcopy, run.findall(qn("w:rPr"))), twin, *text.itersiblings()])
    run.addnext(rest)
    return rest
