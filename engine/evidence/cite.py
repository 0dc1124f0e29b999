"""Citations are attached by code, never written by the model."""

from collections.abc import Iterable
from dataclasses import replace

from engine.evidence.units import Evidence
from engine.records import Citation


def cite(evidence: Evidence, id: int) -> Citation:
    document, page, start, end = evidence.document, evidence.page, evidence.start, evidence.end
    block = page.block_at(start)
    columns = " | ".join(cell.heading for cell in evidence.row.cells if cell.heading) if evidence.row else ""
    return Citation(
        id,
        document.id,
        document.file,
        document.path,
        page.number,
        " ".join(page.text[start:end].split()),
        "\n".join(part for part in (evidence.heading, evidence.context, columns) if part),
        page.boxes(start, end),
        start,
        end,
        page.place_of(start, end),
        ocr=bool(block and block.ocr),
        figure=bool(block and block.figure),
        shown_as=document.shown_as,
    )


class Numbered:
    """Numbers citations that were made apart, each once, in the order of first use."""

    def __init__(self) -> None:
        self._numbered: dict[Citation, Citation] = {}

    def add(self, citation: Citation) -> int:
        return self._numbered.setdefault(replace(citation, id=0), replace(citation, id=len(self._numbered) + 1)).id

    def all(self) -> tuple[Citation, ...]:
        return tuple(self._numbered.values())


class Citations:
    """Numbers each quote once, in the order of first use."""

    def __init__(self, evidence: Iterable[Evidence] = ()) -> None:
        self._by_place: dict[tuple[str, int, int], Citation] = {}
        for item in evidence:
            self.add(item)

    def add(self, evidence: Evidence) -> int:
        place = evidence.place
        if place not in self._by_place:
            self._by_place[place] = cite(evidence, len(self._by_place) + 1)
        return self._by_place[place].id

    def all(self) -> tuple[Citation, ...]:
        return tuple(self._by_place.values())
