"""Files and answers for the library's tests."""

import pymupdf

from engine.records import Answer, Citation
from engine.search.records import Candidate, Explanation, Stage


def pdf(*pages: str, scanned: tuple[int, ...] = (), password: str | None = None) -> bytes:
    with pymupdf.open() as document:
        for number, text in enumerate(pages, 1):
            page = document.new_page(width=420, height=160)
            page.insert_text((30, 80), text, fontsize=14)
            if number in scanned:
                picture = page.get_pixmap(dpi=150)
                document.delete_page(-1)
                page = document.new_page(width=420, height=160)
                page.insert_image(page.rect, pixmap=picture)
        lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
        return document.tobytes(**lock)


def answer(question: str, document: str, quote: str, passed_over: tuple[tuple[str, str], ...] = ()) -> Answer:
    """An answer that quotes one document, and whose explanation names others by id and file."""
    lines = tuple(Candidate(other, file, 1, 0.5) for other, file in passed_over)
    return Answer(
        question,
        "quotes",
        "requested",
        quote,
        citations=(Citation(1, document, "source", "source", 1, quote, boxes=((1.0, 2.0, 3.0, 4.0),)),),
        documents=(document,),
        explanation=Explanation(preferred=lines, stages=(Stage("recall", 0.1, lines),)),
    )
