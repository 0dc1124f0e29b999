"""An exhibit or schedule that a document refers to and that nobody has added."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in
from engine.library.records import Document
from engine.search.tools import Tools

_LABEL = re.compile(r"\b(?i:exhibit|schedule|annex|appendix|attachment) [\"“]?(?:[IVX]+|[A-Z]|\d{1,2})(?:[-.]\d+)?\b")


@dataclass(frozen=True)
class Absent:
    label: str
    mention: Evidence

    @property
    def note(self) -> str:
        return f"{self.label} is referred to in {self.mention.document.name}, but is not in the file."


def absent_from(tools: Tools, text: str, documents: Sequence[Document]) -> Absent | None:
    """The first attachment that the text names, that one of the documents refers to, and that none of them holds."""
    for label in dict.fromkeys(_plain(found[0]) for found in _LABEL.finditer(text)):
        if any(_opens(one.card.title, label) or _opens(one.file, label) for one in tools.library.searchable().values()):
            continue
        outlines = [(one, tools.open_documents.get(tools.library, one).outline.lines) for one in documents]
        # A list of the attachments names each with nothing under it.
        if any(
            _opens(line.text, label) and after and not any(_LABEL.match(one.text) for one in after)
            for _, lines in outlines
            for line in lines
            for after in [lines[line.at + 1 : line.at + 3]]
        ):
            continue
        naming = ((one, line) for one, lines in outlines for line in lines if label in _labels(line.text))
        for document, line in naming:
            for mention in screened(sentences_in(document, line), tools.runtimes)[0]:
                if label in _labels(mention.text):
                    return Absent(label, mention)
    return None


def _labels(text: str) -> list[str]:
    return [_plain(found) for found in _LABEL.findall(text)]


def _opens(text: str, label: str) -> bool:
    found = _LABEL.match(text.replace("_", " "))
    return found is not None and _plain(found[0]) == label


def _plain(label: str) -> str:
    kind, number = label.split(" ")
    return f"{kind.capitalize()} {number.lstrip('“').lstrip(chr(34))}"
