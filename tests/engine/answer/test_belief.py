"""What becomes of the chat model's reply for a cell. The reply is scripted; the reader and the entailer are real."""

import threading
from dataclasses import replace

import pytest

from engine.engine import Engine
from engine.records import Table
from engine.table.row import MOST_COLUMNS, Row, tokens_a_cell
from models.store.installed import ModelStore

ROUTINE = " ".join(f"In week {week} the yard was swept and the gutters were cleared." for week in range(1, 90))
DOCUMENTS = {
    "hire.txt": "Crane hire\n\nAlder Plant Ltd hires a crane to Brook Homes from 3 February 2025. "
    "The hire costs £2,950 a week. A cleaning charge of £140 applies on return. The hirer must not sublet the crane."
    "\n\nThe yard opens at seven.\n\nFuel is not included.\n\nSigned: Una Platt\n\nSigned: Rory Dunn",
    "deed.txt": 'This deed is between Wren Optics, Inc., a Delaware corporation (the "Licensor"), and Tobias Quill of '
    '4 Mill Lane, Leeds (the "Licensee"). It concerns the Harbour Lens (the "Product").',
    "log.txt": f"Yard log\n\n{ROUTINE}\n\nThe boiler was replaced by Corran Heating.\n\n{ROUTINE}\n\n"
    "The gate code is 4471.",
    "sale.txt": "Sale note\n\nThis sale is between John Smith and Mary Brown. The price is £5 million. "
    "The warranty lasts twenty five years. The deposit is not refundable.",
    "lessons.txt": "Dear Mrs. Okafor,\n\nThese are the terms between you and me, Piers Lund. "
    "The lessons will end on 29 May 2026.",
    "block.txt": f"Yard rules\n\n{ROUTINE[:1758]} The deposit is £900.\n\nSigned by both.",
    "preamble.txt": f"{' and '.join(['The yard was swept by the men of the second shift'] * 6)}. " * 2
    + f"\n\n{ROUTINE}\n\nThe gate code, which the night porter changes on the first of every month, is now 4471.",
}


@pytest.fixture(scope="module")
def engine(models_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("belief")
    for name, text in DOCUMENTS.items():
        (folder / name).write_text(text, encoding="utf-8")
    with Engine(tmp_path_factory.mktemp("library"), ModelStore(models_folder)) as running:
        running.indexer.start(watch=False)
        running.indexer.add([folder])
        assert running.indexer.wait("complete", 120)
        yield running


@pytest.fixture
def cell(engine, monkeypatch):
    def fill(column, *replies, doubt=0.002, file="hire.txt"):
        left = list(replies)
        monkeypatch.setattr(engine.runtimes, "chance", lambda *_: doubt)
        monkeypatch.setattr(engine.runtimes, "generate", lambda *_: iter([left.pop(0)]))
        (filled,) = engine.fill(Table(0, "", (column,), (engine.library.resolve(file).id,)))
        return filled

    return fill


@pytest.fixture
def excerpt(engine):
    def shown(file, *columns):
        return [item.text for item in Row(engine.bench, engine.library.resolve(file), columns).excerpt(columns)]

    return shown


@pytest.mark.parametrize(
    "reply, value",
    [
        ("£2,950 a week", "£2,950 a week"),
        ("The weekly cost is £2,950 a week.", "£2,950 a week"),
        ("£2,950 (payable by cheque)", "£2,950"),
        ("£2,590 a week", None),
        ("£950", None),
        ("Not stated", None),
    ],
)
def test_only_the_documents_own_value_is_kept(cell, reply, value):
    filled = cell("Weekly cost", reply)
    assert filled.value == value
    assert [citation.quote for citation in filled.citations] == (["The hire costs £2,950 a week."] if value else [])


def test_a_nearby_figure_for_something_else_is_not_believed(cell):
    assert cell("Cleaning charge", "£140", doubt=0.03).value == "£140"
    assert cell("Deposit", "£140", doubt=0.03).value is None


@pytest.mark.parametrize(
    "column, whole, fragment",
    [
        ("Price", "£5 million", "£5"),
        ("How long does the warranty last?", "twenty five years", "five years"),
        ("What kind of deposit is it?", "not refundable", "refundable"),
        ("Who are the parties?", "John Smith and Mary Brown", "John Brown and Mary Smith"),
        ("Who are the parties?", "John Smith and Mary Brown", "John Smith and his 3 bankrupt partners"),
    ],
)
def test_the_documents_words_are_not_kept_with_another_meaning(cell, column, whole, fragment):
    assert cell(column, whole, whole, doubt=0.001, file="sale.txt").value == whole
    assert cell(column, fragment, fragment, doubt=0.001, file="sale.txt").value is None


def test_nothing_is_written_when_the_model_is_inclined_to_refuse(cell):
    assert cell("Weekly cost", doubt=0.4).value is None


def test_a_yes_or_no_column_shows_the_sentence_that_settles_it(cell):
    assert cell("Can the crane be sublet?").value == "The hirer must not sublet the crane."
    assert cell("Is there a fee for cleaning?").value == "A cleaning charge of £140 applies on return."
    assert cell("Is there an arbitration clause?").value is None
    assert cell("Is the crane insured?", doubt=0.2).value is None


def test_parties_are_named_in_the_document_and_are_not_those_who_sign_for_them(cell):
    parties = "Alder Plant Ltd and Brook Homes"
    assert cell("Who are the parties?", "Alder Plant Ltd (owner) and Brook Homes (hirer).").value == parties
    assert cell("Who are the parties?", "Una Platt and Rory Dunn", parties).value == parties
    assert cell("Who are the parties?", "Alder Plant Ltd and Birch Homes").value is None


def test_a_party_may_go_by_a_title_and_surname(cell):
    parties = "Piers Lund and Mrs. Okafor"
    assert cell("Who are the parties?", parties, file="lessons.txt").value == parties
    assert cell("Who are the parties?", "Piers Lund and Mrs. Obi", file="lessons.txt").value is None


def test_a_bare_year_becomes_the_documents_whole_date(cell):
    assert cell("When do the lessons end?", "2026", file="lessons.txt").value == "29 May 2026"


def test_two_defined_parties_need_no_chat_model(cell):
    assert cell("Parties", file="deed.txt").value == "Wren Optics, Inc. and Tobias Quill"


def test_a_short_document_is_read_whole_and_of_a_long_one_each_column_gets_its_sentence(engine, excerpt):
    assert " ".join(excerpt("hire.txt", "Cost", "Hirer")).split() == DOCUMENTS["hire.txt"].split()
    lines = excerpt("log.txt", "Who replaced the boiler?", "Gate code")
    assert {"The boiler was replaced by Corran Heating.", "The gate code is 4471."} <= set(lines)
    assert sum(engine.runtimes.count_tokens(lines)) <= 2 * tokens_a_cell(engine.bench)


def test_neither_a_long_paragraph_nor_a_long_opening_hides_the_answer(excerpt):
    assert "The deposit is £900." in " ".join(excerpt("block.txt", "Deposit", "Rent", "Owner"))
    assert "4471" in " ".join(excerpt("preamble.txt", "Gate code"))


def test_a_row_fits_a_chat_model_with_a_small_context(engine, monkeypatch):
    chosen = engine.store.chosen
    monkeypatch.setattr(engine.store, "chosen", lambda role: replace(chosen(role), max_tokens=2048))
    monkeypatch.setattr(engine, "thorough", True)
    assert MOST_COLUMNS * tokens_a_cell(engine.bench) <= 1100


def test_a_document_removed_while_its_row_is_read_costs_only_that_row(engine, monkeypatch, tmp_path):
    (tmp_path / "gone.txt").write_text("Boat hire\n\nThe boat is hired for £80 a day.", encoding="utf-8")
    engine.indexer.add([tmp_path / "gone.txt"])
    assert engine.indexer.wait("complete", 120)
    gone, kept = (engine.library.resolve(file).id for file in ("gone.txt", "deed.txt"))
    search = Row.search

    def remove_first(row, heading):
        if gone in engine.library.searchable():
            engine.indexer.remove([gone])
        return search(row, heading)

    monkeypatch.setattr(Row, "search", remove_first)
    assert [cell.document_id for cell in engine.fill(Table(0, "", ("Parties",), (gone, kept)))] == [kept]


def test_a_cell_stopped_while_the_model_reads_is_not_kept_as_not_stated(engine, monkeypatch):
    stop, chance = threading.Event(), engine.runtimes.chance
    monkeypatch.setattr(engine.runtimes, "chance", lambda *given: stop.set() or chance(*given))
    assert list(engine.fill(Table(0, "", ("Weekly cost",), (engine.library.resolve("hire.txt").id,)), stop)) == []
