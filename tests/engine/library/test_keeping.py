"""Conversations, collections, tables and pages come back as they were stored."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.library.store.page_rows import pack, unpack
from engine.parsing.pages import WORD, Block, Cell, Page
from engine.records import TableCell
from models.trouble import Trouble
from tests.engine.library.samples import answer

_TEXT = st.text('ab \n"\\é合😀\x7f')


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(_TEXT, _TEXT, st.lists(st.binary(min_size=WORD.size, max_size=WORD.size), max_size=9))
def test_a_page_reads_back_unchanged(text, heading, words):
    page = Page(3, text, (Block("row", 0, len(text), (Cell(0, 1, heading),)),), b"".join(words), "ocr", hidden=heading)
    assert unpack(pack(page)[1]) == page


def test_conversations(shelf):
    document = shelf.add("a.txt", "Puffins dive.")
    talks = shelf.library.conversations
    first, second = talks.create("Birds"), talks.create("100% other")
    said = [answer(question, document, "Puffins dive.") for question in ("Wer taucht ÜBERALL?", "And then?")]
    for one in (*said, answer("Half an emoji \ud83d", document, "")):
        talks.append(first, one)
    talks.truncate(first, 2)
    talks.rename(first, "Seabirds")
    shelf.restart()
    talks = shelf.library.conversations
    assert talks.answers(first) == said
    assert [talk.title for talk in talks.all()] == ["Seabirds", "100% other"]
    assert [[talk.id for talk in talks.all(word)] for word in ("überall", "%", "citations")] == [[first], [second], []]


def test_collections(shelf):
    a, b = shelf.add("a.txt", "Puffins dive."), shelf.add("b.txt", "Terns hover.")
    groups = shelf.library.collections
    groups.create("O'Brien")
    groups.add("birds", [b, a, b])
    groups.rename("birds", "Coast")
    assert groups.all() == {"Coast": (b, a), "O'Brien": ()}
    with pytest.raises(Trouble, match="already"):
        groups.rename("Coast", "O'Brien")
    groups.discard("Coast", [b])
    groups.delete("O'Brien")
    assert groups.all() == {"Coast": (a,)} and len(shelf.library.documents()) == 2


def test_a_table_keeps_the_cells_that_still_apply(shelf):
    a, b = shelf.add("a.txt", "Puffins dive."), shelf.add("b.txt", "Terns hover.")
    tables = shelf.library.tables
    table = tables.create("Birds", ["Who?", "Does what?"], [a, b])
    for document in (a, b):
        for column in ("Who?", "Does what?"):
            tables.put(table, TableCell(document, column, None))
    tables.update(table, "Divers", ["Who?", "Where?"], [a])
    assert tables.get(table).cells == (TableCell(a, "Who?", None),)
    assert [(t.title, t.columns, t.cells) for t in tables.all()] == [("Divers", ("Who?", "Where?"), ())]
    tables.erase(table)
    with pytest.raises(Trouble):
        tables.get(table)
