"""Invented contracts, written in several formats and compared as they are read."""

import html
import io
import textwrap

import docx
import pymupdf

from engine.library.records import Document
from engine.matter.versions.compare import compare_pages
from engine.parsing.formats import read_pages

# Few words, so that clauses resemble each other more than real ones do.
WORDS = """the the the of of to and any shall Supplier Customer Agreement deliver pay notice goods services written
invoice within days fees party other such under provide terms period reasonable costs claim records site consent
insurance premises equipment report maintain request material breach remedy schedule price order inspect""".split()  # noqa: SIM905

DRAFT = [
    "Mooring agreement",
    "1. Berth. The Marina lets berth 14 on the east pontoon to the Owner for one boat.",
    "2. Notices. A notice is given in writing, by hand or by post, to the address on the first page.",
    "3. Fees. The Owner pays 1,200 euros for each season, before the boat is brought in.",
    "4. Guests. The Owner may lend the berth to a guest while the boat is at sea.",
    "5. Repairs. The Marina shall mend the pontoon promptly and keep its lights working.",
    "6. Parking. One car may stand in the yard behind the chandlery during daylight.",
    "7. Law. The courts of the place where the Marina lies decide any dispute.",
]
SIGNED = [
    *DRAFT[:2],
    "2. Insurance. Every vessel must be covered against fire, sinking and harm to others.",
    DRAFT[3].replace("1,200", "1,450"),
    DRAFT[4].replace("may", "may not"),
    DRAFT[5].replace("promptly", "at its own cost"),
    DRAFT[7].replace("7.", "6."),
    DRAFT[2].replace("2.", "7."),
]


def sentence(rng):
    words = rng.choices(WORDS, k=rng.randint(8, 22))
    if rng.random() < 0.3:
        words.insert(rng.randrange(1, len(words)), f"{rng.randint(2, 900)} days")
    return f"The {' '.join(words)}."


def clause(rng):
    return " ".join(sentence(rng) for _ in range(rng.randint(1, 4)))


def numbered(clauses):
    return [f"{at // 9 + 1}.{at % 9 + 1} {text}" for at, text in enumerate(clauses)]


def as_html(paragraphs):
    return ('<meta charset="utf-8">' + "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)).encode()


def as_word(paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


def as_pdf(paragraphs, footer=""):
    """Paragraphs run over the foot of a page, and every page but the first has its number."""
    with pymupdf.open() as document:
        y, shape = 800, None
        for text in paragraphs:
            for line in textwrap.wrap(text, 92, break_on_hyphens=False):
                if y > 750:
                    if shape:
                        shape.commit()
                    y, shape = 80, document.new_page().new_shape()
                    shape.insert_text((290, 805), str(len(document)) * (len(document) > 1), fontsize=9)
                    shape.insert_text((72, 790), footer, fontsize=8)
                shape.insert_text((72, y), line, fontsize=10)
                y += 13
            y += 9
        shape.commit()
        return document.tobytes()


FORMATS = {"html": as_html, "docx": as_word, "pdf": as_pdf}


def version(name, content):
    """`content` is a file's bytes, or its paragraphs."""
    if not isinstance(content, bytes):
        content = FORMATS[name.rpartition(".")[2]](content)
    return Document(name, name, name, "complete"), list(read_pages(content, name))


def compared(old, new, formats=("html", "html")):
    return compare_pages(*version(f"old.{formats[0]}", old), *version(f"new.{formats[1]}", new))


def edits(row):
    return [(part.old.strip(), part.new.strip()) for part in row.parts if part.kind == "changed"]
