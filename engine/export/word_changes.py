"""A comparison as tracked changes in Word: rejecting them all gives the old text, and accepting them the new."""

import itertools
from datetime import UTC, datetime

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.text.paragraph import Paragraph

from engine.export.changes import summary
from engine.export.phrases import one_line, printable
from engine.export.word import AUTHOR, WordFile
from engine.matter.versions.records import Comparison, Row
from models.version import VERSION

_PARAGRAPH_MARKS = {"added": "ins", "removed": "del", "moved": "moveTo", "left": "moveFrom"}


def changes_word(comparison: Comparison) -> bytes:
    file = WordFile(f"Changes from {comparison.old.name} to {comparison.new.name}")
    writer = _Writer(file)
    for row in comparison.rows:
        writer.write(row)
    opening = file.document.paragraphs[0]
    anchor = opening.add_run()
    opening._p.insert(1, anchor._r)
    file.document.add_comment(anchor, "\n".join(map(one_line, _about(comparison))), AUTHOR, AUTHOR[0])
    return file.content()


def _about(comparison: Comparison) -> list[str]:
    """For a comment, since any text of ours in the body would stay when the changes are accepted."""
    versions = {"Old": comparison.old, "New": comparison.new}
    named = [f"{name} version: {one.name} (SHA-256 {one.checksum})" for name, one in versions.items()]
    return [summary(comparison), *comparison.notes, *named, f"Stackroom version: {VERSION}"]


class _Writer:
    def __init__(self, file: WordFile) -> None:
        self._file, self._body = file, file.document.element.body
        self._end = self._body.sectPr  # python-docx would look for it anew for every paragraph.
        self._ids = itertools.count(1)  # The comment has 0, and Word wants all its annotations numbered apart.
        self._time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def write(self, row: Row) -> None:
        self._heading = any(side.heading for side in (row.old, row.new) if side)
        self._begin()
        whole = _PARAGRAPH_MARKS.get(row.kind, "")
        opening = self._revision(f"{whole}RangeStart") if row.move else None
        if opening is not None:
            opening.set(qn("w:name"), f"move{row.move}")
            self._paragraph.append(opening)
        for part in row.parts:
            if part.kind == "same":
                self._add(part.new, whole)
                continue
            if row.kind != "moved":
                self._add(part.old, "del")
            if row.kind != "left":
                self._add(part.new, "ins")
        self._mark(whole)
        if opening is not None:  # After the paragraph, so that its mark moves too.
            self._end.addprevious(OxmlElement(f"w:{whole}RangeEnd", {qn("w:id"): opening.get(qn("w:id"))}))

    def _begin(self) -> None:
        self._paragraph = OxmlElement("w:p")
        self._end.addprevious(self._paragraph)
        self._file.dress(Paragraph(self._paragraph, self._file.document), "heading" if self._heading else "text")

    def _add(self, text: str, revision: str) -> None:
        for at, line in enumerate(printable(text).split("\n")):
            if at:
                self._mark(revision)
                self._begin()
            if not line:
                continue
            run, words = OxmlElement("w:r"), OxmlElement("w:delText" if revision == "del" else "w:t")
            words.text = line.replace("\t", " ")
            words.set(qn("xml:space"), "preserve")
            run.append(words)
            if revision:
                self._paragraph.append(self._revision(revision))
            (self._paragraph[-1] if revision else self._paragraph).append(run)

    def _mark(self, revision: str) -> None:
        """Tracks the paragraph's end. Otherwise an empty paragraph would stay behind."""
        if revision:
            properties = OxmlElement("w:rPr")
            properties.append(self._revision(revision))
            self._paragraph.get_or_add_pPr().append(properties)

    def _revision(self, tag: str) -> BaseOxmlElement:
        values = {"id": str(next(self._ids)), "author": AUTHOR, "date": self._time}
        return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in values.items()})
