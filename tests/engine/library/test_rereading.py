"""A library of an earlier release: its documents are read again while search and old citations go on working."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from engine.library.store import documents
from engine.parsing import formats, ocr
from engine.parsing.pages import Block, Locked, Page
from engine.records import Answer, Citation, Sentence
from engine.saved.citations import MISREAD, relocated
from tests.engine.library.stand_ins import QuickRuntimes


def page(text, number=1, **more):
    blocks, start = [], 0
    for line in text.split("\n"):
        blocks.append(Block("paragraph", start, start + len(line)))
        start += len(line) + 1
    return Page(number, text, tuple(blocks), **more)


@pytest.fixture
def reads(monkeypatch):
    """Decides what the next reading of any file gives."""

    def choose(*pages):
        monkeypatch.setattr(formats, "read_pages", lambda *_: iter(pages))

    return choose


@pytest.fixture
def misread(shelf, reads, monkeypatch):
    def add(*pages):
        reads(*pages)
        with monkeypatch.context() as earlier:
            earlier.setattr(documents, "READING_VERSION", 1)
            return shelf.add("lease.txt", "anything")

    return add


def test_the_stored_library_of_format_1_offers_to_be_read_again(make_shelf, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path / "library")
    shelf = make_shelf(QuickRuntimes())
    library = shelf.library
    kept = library.conversations.answers(1), library.tables.get(1)
    assert "2 documents" in shelf.indexer.outdated() and shelf.indexer.stale() is None
    with shelf.indexer.yielding():
        shelf.indexer.reread()
        assert shelf.holding("ferry") == ["ferry.pdf"] and "again" in shelf.indexer.progress().message
    shelf.settle()
    assert shelf.indexer.outdated() is None and not any(document.outdated for document in library.documents())
    assert shelf.states() == {"ferry.pdf": "complete", "rent.txt": "complete"}
    assert library.conversations.answers(1) == kept[0] and library.tables.get(1).cells[0].value == "noon"


OLD = "Flat A\nThe rent is due monthly.\nFlat B\nThe rent is due monthly.\n"
OLD += "The fee is 900750 euros a year.\nNo pets.\nEnd."
NEW = "A heading that was dropped before\n1. Flat A\nThe rent is due monthly.\n2. Flat B\nThe rent is due monthly.\n"


@pytest.mark.parametrize(
    ("quote", "now", "opens"),
    [
        ("The rent is due monthly.", [NEW + "The fee is 750 euros a year.\nEnd."], "B\n[The rent is due monthly.]"),
        (
            "The fee is 900750 euros a year.",
            [NEW + "The fee is 750 euros a year.\nEnd."],
            "[The fee is 750 euros a year.]",
        ),
        ("900750 euros", [NEW + "The fee is 750 euros a year.\nEnd."], "is [750 euros] a"),
        ("No pets.", [NEW + "The fee is 750 euros a year.\nEnd."], "year.\n[]End."),
        ("No pets.", ["A cover.", NEW + "The fee is 750 euros a year.\nNo pets.\nEnd."], "[No pets.]"),
    ],
)
def test_an_old_citation_opens_at_its_words(shelf, misread, reads, quote, now, opens):
    document, talks, start = misread(page(OLD)), shelf.library.conversations, OLD.rindex(quote)
    cited = Citation(1, document, "lease.txt", "", 1, quote, start=start, end=start + len(quote))
    talk = talks.create("Lease")
    talks.append(talk, Answer("?", "answered", sentences=(Sentence(quote, "supported", (1,)),), citations=(cited,)))
    reads(*(page(text, number, struck="900") for number, text in enumerate(now, 1)))
    shelf.indexer.reread()
    shelf.settle()
    (answer,) = talks.answers(talk)
    (moved,), stands = answer.citations, f"[{quote}]" in opens
    assert (answer.sentences[0].support, answer.notes) == (("supported", ()) if stands else ("unsupported", (MISREAD,)))
    text = shelf.library.page(document, moved.page).text
    assert opens in f"{text[: moved.start]}[{text[moved.start : moved.end]}]{text[moved.end :]}"
    assert moved.quote == quote and shelf.library.document(document).struck_pages[0] == 1
    fresh = replace(cited, page=moved.page, quote="End.", start=len(text) - 4, end=len(text))
    assert relocated(fresh, shelf.library) is fresh


def test_a_scan_keeps_its_text_until_ocr_has_read_it_again(shelf, misread, reads, monkeypatch):
    found = []
    monkeypatch.setattr(ocr, "recognise", lambda *_: page("Typed.\nPorridge.", state="ocr"))
    misread(page("Typed.", state="pending"))

    def recognise(path, name, bare, password, models):
        found.append((bare.text, shelf.holding("porridge")))
        return page("Typed.\nMarmalade.", state="ocr")

    monkeypatch.setattr(ocr, "recognise", recognise)
    shelf.indexer.reread()
    shelf.settle()
    assert found == [("Typed.", ["lease.txt"])] and shelf.holding("porridge") == []
    assert shelf.holding("marmalade") == ["lease.txt"]


def test_a_document_that_cannot_be_read_again_keeps_its_text(shelf, misread, monkeypatch):
    def read_pages(path, name, password):
        if password != "s3same":
            raise Locked("Locked.")
        yield page("Terns hover.")

    document = misread(page("Puffins dive."))
    monkeypatch.setattr(formats, "read_pages", read_pages)
    shelf.indexer.reread()
    shelf.settle()
    assert shelf.holding("puffins") == ["lease.txt"] and "password" in shelf.library.document(document).error
    shelf.indexer.unlock(document, "s3same")
    shelf.settle()
    assert shelf.holding("terns") == ["lease.txt"] and shelf.library.document(document).error is None
