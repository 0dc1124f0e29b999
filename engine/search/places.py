"""A question that names a file, a page or a clause goes there."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from engine.library.records import Document
from engine.parsing.outline import Line, Outline, references_in
from engine.text.figures import ORDINAL, Figure, figures_in

_PAGE = re.compile(r"\b(?:page|slide|p\.) ?(\d{1,5})\b", re.I)


@dataclass(frozen=True)
class Place:
    clause: str = ""
    page: int = 0

    def __bool__(self) -> bool:
        return bool(self.clause or self.page)

    def lines(self, outline: Outline) -> list[Line]:
        if self.clause:
            line = outline.numbered(self.clause)
            return outline.under(line) if line else []
        return [line for line in outline.lines if line.page.number == self.page]


def place_in(question: str) -> Place:
    """ "The third page" is page 3."""
    turned = (f"{question[one.end :].split()[0]} {one.number:.0f}" for one in _ordinals(question))
    page = _PAGE.search(" ".join((question, *turned)))
    return Place(next(iter(references_in(question)), ""), int(page[1]) if page else 0)


def _ordinals(text: str) -> list[Figure]:
    return [one for one in figures_in(text, "en") if one.unit == ORDINAL and text[one.end :].strip()]


def files_named(question: str, documents: Iterable[Document]) -> dict[str, str]:
    """The words that name each file, by document id. Without its ending, a name counts if it is no ordinary word."""
    folded = question.casefold()
    found: dict[str, str] = {}
    for document in documents:
        stem = PurePath(document.file).stem
        odd = "_" in stem or (not stem.isdigit() and " " not in stem and any(map(str.isdigit, stem)))
        for name in (document.name, document.file, *[stem] * odd):
            at = folded.find(name.casefold())
            around = folded[at - 1 : at] + folded[at + len(name) : at + len(name) + 1]
            if at >= 0 and not any(letter.isalnum() or letter in "_-" for letter in around):
                found.setdefault(document.id, question[at : at + len(name)])
    return {
        key: name for key, name in found.items() if not any(name != other and name in other for other in found.values())
    }
