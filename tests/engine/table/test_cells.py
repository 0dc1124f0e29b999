"""What becomes of the chat model's reply for a cell. The reply is scripted; the reader and the entailer are real."""

import threading

import pytest
from engine.tasks.table.column import column_of

from engine.records import Table
from engine.tasks.table import fill, value
from tests.engine.indexed import indexed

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
    "terms.txt": "This Agreement is made this 4th day of May, 2020.\n\n17. DELIVERY\n\nThe goods shall be delivered "
    "not later than 1 June 2020.\n\n18. GOVERNING LAW\n\nThis Agreement is governed by the laws of Oregon.\n\n"
    "19. ENTIRE AGREEMENT\n\nThis Agreement replaces all earlier ones.",
    "plot.txt": "Allotment\n\nThe tenant shall not sublet the plot without the written consent of the council.",
    "dates.txt": "Booking\n\nStart date: 10/24/96\n\nEnd date: Oct. 11, 2031\n\nReview date: 03/04/2024",
    "block.txt": f"Yard rules\n\n{ROUTINE[:1758]} The deposit is £900.\n\nSigned by both.",
    "preamble.txt": f"{' and '.join(['The yard was swept by the men of the second shift'] * 6)}. " * 2
    + f"\n\n{ROUTINE}\n\nThe gate code, which the night porter changes on the first of every month, is now 4471.",
}


@pytest.fixture(scope="module")
def engine(models_folder, tmp_path_factory):
    with indexed(DOCUMENTS, tmp_path_factory, models_folder, 120) as running:
        yield running


@pytest.fixture
def cell(engine, monkeypatch):
    monkeypatch.setattr(value, "READER_SUFFICES", 2.0)

    def filled_with(column, *replies, doubt=0.002, file="hire.txt"):
        left = list(replies)
        monkeypatch.setattr(fill, "example_for", lambda *_: "")
        monkeypatch.setattr(engine.runtimes, "chance", lambda *_: doubt)
        monkeypatch.setattr(engine.runtimes, "generate", lambda *_: iter([left.pop(0)]))
        (filled,) = engine.fill(Table(0, "", (column,), (engine.library.resolve(file).id,)))
        return filled

    return filled_with


@pytest.fixture
def excerpt(engine, monkeypatch):
    """What the chat model is shown for a column."""

    def shown(file, column):
        seen = []
        monkeypatch.setattr(value, "READER_SUFFICES", 2.0)
        monkeypatch.setattr(value, "value_from", lambda _, lines, *rest: seen.extend(lines) or (1.0, ""))
        list(engine.fill(Table(0, "", (column,), (engine.library.resolve(file).id,))))
        return [item.text for item in seen]

    return shown


@pytest.mark.parametrize(
    "reply, kept",
    [
        ("£2,950 a week", "£2,950 a week"),
        ("The weekly cost is £2,950 a week.", "£2,950 a week"),
        ("£2,950 (payable by cheque)", "£2,950"),
        ("£2,590 a week", None),
        ("£950", None),
        ("Not stated", None),
    ],
)
def test_only_the_documents_own_value_is_kept(cell, reply, kept):
    filled = cell("Weekly cost", reply)
    assert filled.value == kept
    assert [citation.quote for citation in filled.citations] == (["The hire costs £2,950 a week."] if kept else [])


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
    assert cell("Weekly cost", doubt=0.6).value is None


def test_a_yes_or_no_column_shows_the_sentence_that_settles_it(cell):
    assert cell("Can the crane be sublet?").value == "The hirer must not sublet the crane."
    assert cell("Is there a fee for cleaning?").value == "A cleaning charge of £140 applies on return."
    assert cell("Is there an arbitration clause?").value is None
    assert cell("Is the crane insured?", doubt=0.2).value is None
    columns = ("Can the crane be sublet?", "Is there a fee for cleaning?", "Is there an arbitration clause?")
    assert [cell(column).yes_no for column in columns] == ["no", "yes", "no"]


def test_not_without_consent_does_not_deny_that_consent_is_needed(cell):
    assert cell("Does the tenant need consent to sublet?", file="plot.txt").yes_no == "yes"
    assert cell("Can the tenant sublet without consent?", file="plot.txt").yes_no == "no"


def test_parties_are_named_in_the_document_and_are_not_those_who_sign_for_them(cell):
    parties = "Alder Plant Ltd and Brook Homes"
    assert cell("Who are the parties?", "Alder Plant Ltd (owner) and Brook Homes (hirer).").value == parties
    assert cell("Who are the parties?", "Una Platt and Rory Dunn").value is None
    assert cell("Who are the parties?", "Alder Plant Ltd and Birch Homes").value is None


def test_a_party_may_go_by_a_title_and_surname(cell):
    parties = "Piers Lund and Mrs. Okafor"
    assert cell("Who are the parties?", parties, file="lessons.txt").value == parties
    assert cell("Who are the parties?", "Piers Lund and Mrs. Obi", file="lessons.txt").value is None


def test_a_bare_year_becomes_the_documents_whole_date(cell):
    assert cell("When do the lessons end?", "2026", file="lessons.txt").value == "29 May 2026"


def test_two_defined_parties_need_no_chat_model(cell):
    assert cell("Parties", file="deed.txt").value == "Wren Optics, Inc. and Tobias Quill"


def test_of_a_long_document_each_column_gets_its_sentence_within_an_answers_budget(engine, excerpt):
    sentences = {
        "Who replaced the boiler?": "The boiler was replaced by Corran Heating.",
        "Gate code": "The gate code is 4471.",
    }
    for column, sentence in sentences.items():
        lines = excerpt("log.txt", column)
        assert sentence in lines
        assert sum(engine.runtimes.count_tokens(lines)) <= engine.tools.settings.evidence_tokens


def test_neither_a_long_paragraph_nor_a_long_opening_hides_the_answer(excerpt):
    assert "The deposit is £900." in " ".join(excerpt("block.txt", "Deposit"))
    assert "4471" in " ".join(excerpt("preamble.txt", "Gate code"))


def test_a_value_is_never_a_heading(cell):
    assert cell("Governing law", "19. ENTIRE AGREEMENT", file="terms.txt").value is None
    assert cell("Governing law", "Oregon", file="terms.txt").value == "Oregon"


def test_the_documents_own_date_is_not_mistaken_for_another(cell):
    assert cell("Date of the agreement", file="terms.txt").value == "4th day of May, 2020"
    assert cell("Delivery date", "Not later than 1 June 2020", file="terms.txt").value == "Not later than 1 June 2020"


def test_a_date_in_figures_is_written_out_unless_it_can_be_read_in_two_ways(cell):
    cells = [cell(column, file="dates.txt") for column in ("Start date", "End date", "Review date")]
    assert [one.value for one in cells] == ["24 October 1996", "11 October 2031", "03/04/2024"]
    assert [one.doubtful for one in cells] == [False, False, True]


def test_a_label_that_opens_like_a_question_is_a_label():
    assert [column_of(one).sort == "yes or no" for one in ("May revenue", "May the tenant sublet?")] == [False, True]


def test_a_close_decision_is_doubtful_either_way(cell, monkeypatch):
    for chance, expected in (
        (0.95, ("£140", False)),
        (0.6, ("£140", True)),
        (0.3, (None, True)),
        (0.05, (None, True)),  # A sentence has all the column's words.
    ):
        monkeypatch.setattr(type(value.WRITTEN), "chance", lambda *_, chance=chance: chance)
        filled = cell("Cleaning charge", "£140")
        assert (filled.value, filled.doubtful) == expected
    assert not cell("Insurance excess", "£140").doubtful


def test_a_document_removed_while_its_row_is_read_costs_only_that_row(engine, monkeypatch, tmp_path):
    (tmp_path / "gone.txt").write_text("Boat hire\n\nThe boat is hired for £80 a day.", encoding="utf-8")
    engine.indexer.add([tmp_path / "gone.txt"])
    assert engine.indexer.wait("complete", 120)
    gone, kept = (engine.library.resolve(file).id for file in ("gone.txt", "deed.txt"))
    lookup = fill.Lookup

    def remove_first(*given):
        if gone in engine.library.searchable():
            engine.indexer.remove([gone])
        return lookup(*given)

    monkeypatch.setattr(fill, "Lookup", remove_first)
    assert [cell.document_id for cell in engine.fill(Table(0, "", ("Parties",), (gone, kept)))] == [kept]


def test_a_cell_stopped_while_the_model_reads_is_not_kept_as_not_stated(engine, monkeypatch):
    monkeypatch.setattr(value, "READER_SUFFICES", 2.0)
    stop, chance = threading.Event(), engine.runtimes.chance
    monkeypatch.setattr(engine.runtimes, "chance", lambda *given: stop.set() or chance(*given))
    assert list(engine.fill(Table(0, "", ("Weekly cost",), (engine.library.resolve("hire.txt").id,)), stop)) == []
