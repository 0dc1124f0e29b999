"""What runs inside the indexer's worker processes: reading, OCR and cutting into passages."""

import gc
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.library.store.originals import Original
from engine.library.store.page_rows import Cutting, PageRow, PassageRow, pack, report_on, unpack
from engine.library.store.sealed import Opener
from engine.parsing.pages import Page, Unreadable


@dataclass(frozen=True)
class Chunker:
    name: str  # Differs whenever the passages would.
    tokenizer: Path | None
    max_tokens: int


class Jobs:
    def __init__(self) -> None:
        # A page makes thousands of short-lived objects. Collecting after every 700 took a tenth of the time.
        gc.set_threshold(50_000)
        self._opener = Opener()

    def read(
        self, original: Original, name: str, password: str | None, chunker: Chunker, recognised: Sequence[PageRow]
    ) -> Iterator[int | PageRow | Cutting]:
        """The number of pages expected, each page as it is read, and last the passages.

        `recognised` are the pages that OCR read last time. Each stays in search until OCR has read it again.
        """
        from engine.parsing.formats import count_pages, read_pages

        content = self._opener.content(original)
        yield count_pages(content, name, password)
        pages, bare, earlier = [], [], {row.number: row for row in recognised}
        for page in read_pages(content, name, password):
            if page.state == "pending" and page.number in earlier:
                before = unpack(earlier[page.number])
                if before.place == page.place:
                    bare.append(pack(page)[1])
                    page = replace(before, state="pending")
            stored, row = pack(page)
            pages.append(stored)
            yield row
        if not pages:
            raise Unreadable("The file has no pages. Check that it opens in the program that made it.")
        yield len(pages)
        yield replace(_cut(pages, chunker), bare=bare)

    def recut(self, rows: Sequence[PageRow], chunker: Chunker) -> Cutting:
        return _cut([unpack(row) for row in rows], chunker)

    def recognise(
        self, original: Original, name: str, row: PageRow, password: str | None, models: Sequence[Path]
    ) -> PageRow:
        from engine.parsing.ocr import recognise

        return pack(recognise(self._opener.content(original), name, unpack(row), password, models))[1]


def _cut(pages: Sequence[Page], chunker: Chunker) -> Cutting:
    from engine.parsing.card import make_card
    from engine.parsing.passages import split_passages

    card = make_card(pages)
    rows = [
        PassageRow(
            _digest(p.meaning), p.page, p.start, p.end, p.text, p.heading, p.context, p.table, p.terms, p.meaning
        )
        for p in split_passages(pages, card, chunker.tokenizer, chunker.max_tokens)
    ]
    return Cutting(len(pages), card, report_on(pages), rows)


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little", signed=True)
