"""What the viewer shows of a document."""

import itertools
import re

from engine.evidence.cite import Citations
from engine.library.records import Document
from engine.matter.amendments import Amendments
from engine.parsing.pages import WORD, Locked
from engine.parsing.views import Across, Layout
from gui.link.host import Service
from gui.link.records import MOST_MATCHES, Amended, Excerpt, Opened, Spot
from gui.link.services.excerpt import excerpt
from models.trouble import Trouble

_SAMPLED_PAGES = 12


class ViewerService(Service):
    def open(self, document_id: str) -> Opened:
        document = self._document(document_id)
        try:
            layout = self.engine.layout(document_id)
            return Opened(document, layout, written=self._written(document, layout) if layout else None)
        except Locked:
            return Opened(document, None, "The original pages need the password.", locked=True)
        except Trouble as trouble:
            return Opened(document, None, str(trouble))

    def amended(self, document_id: str) -> list[Amended]:
        """What later documents do to this one. Of an amendment, only what they do to its own wording."""
        found, changes = [], Amendments(self.engine.tools).around(document_id)
        amends = any(one.quotes[0].document.id == document_id for one in changes)
        for one in (one for one in changes if one.quotes[0].document.id != document_id):
            lines = [line for line in one.old if one.placed and line.document.id == document_id]
            if lines or not (amends or (one.placed and one.old)):
                spots = tuple(Spot(line.page.number, line.start, line.end) for line in lines)
                sources = Citations((*one.quotes[: len(one.said) + 1], *lines[:1])).all()
                found.append(Amended(one.text, one.does, spots, sources, one.placed, one.place.itself))
        return found

    def excerpt(self, document_id: str, spot: Spot) -> Excerpt:
        library = self.engine.library
        return excerpt(
            lambda number: library.page(document_id, number), self._document(document_id).pages, spot.page, spot.start
        )

    def find(self, document_id: str, phrase: str) -> list[Spot]:
        pattern = re.compile(r"\s+".join(map(re.escape, phrase.split())), re.IGNORECASE)
        texts = enumerate(self.engine.library.page_texts(document_id), 1)
        matches = (Spot(number, *match.span()) for number, text in texts for match in pattern.finditer(text))
        return list(itertools.islice(matches, MOST_MATCHES))

    def text_between(self, document_id: str, first: Spot, last: Spot) -> str:
        texts = [self.engine.library.page(document_id, number).text for number in range(first.page, last.page + 1)]
        texts[-1] = texts[-1][: last.end]
        texts[0] = texts[0][first.start :]
        return "\n".join(texts)

    def _written(self, document: Document, layout: Layout) -> Across | None:
        """Known before any page is drawn, so that the pages need not change their size as they arrive."""
        count, reach = min(document.pages, len(layout.sizes)), []
        for number in sorted({1 + step * count // _SAMPLED_PAGES for step in range(_SAMPLED_PAGES)} if count else ()):
            (a, _, c, _, e, _), (width, _) = layout.matrices[number - 1], layout.sizes[number - 1]
            for _, _, x0, y0, x1, y1 in WORD.iter_unpack(self.engine.library.page(document.id, number).words):
                reach += [(a * x + c * y + e) / max(1, width) for x, y in ((x0, y0), (x1, y1))]
        return (min(reach), max(reach)) if reach else None

    def _document(self, document_id: str) -> Document:
        if document := self.engine.library.document(document_id):
            return document
        raise Trouble("It has been removed from the library. Add it again to open it.")
