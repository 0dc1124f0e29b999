"""What becomes of the chat model's reply for a cell. The reply is scripted; search and the check are real."""

import threading

import pytest

from engine.reader.prompts import answers, requests
from engine.records import Table
from engine.search.records import Request
from engine.tasks import table
from tests.engine.indexed import indexed
from tests.engine.scripted import Verdict, script

ROUTINE = " ".join(f"In week {week} the yard was swept and the gutters were cleared." for week in range(1, 90))
SUBLET, CLEANING = "The hirer must not sublet the crane.", "A cleaning charge of £140 applies on return."
DOCUMENTS = {
    "hire.txt": "Crane hire\n\nAlder Plant Ltd hires a crane to Brook Homes from 3 February 2025. "
    f"The hire costs £2,950 a week. {CLEANING} {SUBLET}\n\nThe yard opens at seven.",
    "log.txt": f"Yard log\n\n{ROUTINE}\n\nThe boiler was replaced by Corran Heating.\n\n{ROUTINE}",
    "sale.txt": "Sale note\n\nThe price is £5 million. The deposit is not refundable.",
    "terms.txt": "This Agreement is made this 4th day of May, 2020.\n\n17. DELIVERY\n\nThe goods shall be delivered "
    "not later than 1 June 2020.\n\n18. GOVERNING LAW\n\nThis Agreement is construed under the statutes of Oregon.\n\n"
    "19. ENTIRE AGREEMENT\n\nThis Agreement replaces all earlier ones.",
    "dates.txt": "Booking\n\nThe start date is 10/24/96.\n\nThe review date is 03/04/2024.",
}


@pytest.fixture(scope="module")
def engine(models_folder, tmp_path_factory):
    with indexed(DOCUMENTS, tmp_path_factory, models_folder, 120) as running:
        yield running


@pytest.fixture
def cell(engine, monkeypatch):
    def filled(column, *replies, short="", statement="", file="hire.txt"):
        told = [(requests.VALUE, short), (answers.STATEMENT, statement), (answers.WORDING, statement)]
        filled.read = script(monkeypatch, engine.runtimes, *replies, told=told)
        (found,) = engine.fill(Table(0, "", (column,), (engine.library.resolve(file).id,)))
        return found

    return filled


def test_a_cell_is_a_checked_answer_put_shortly(cell):
    found = cell("What does the hire cost?", "The hire costs £2,950 a week.", short="£2,950 a week")
    assert (found.value, found.doubtful) == ("£2,950 a week", False)
    assert [one.quote for one in found.citations] == ["The hire costs £2,950 a week."]


def test_a_wrong_figure_gives_way_to_the_documents_own(cell):
    found = cell("What does the hire cost?", "The hire costs £2,590 a week.", short="£2,590")
    assert "£2,950" in found.value and "2,590" not in found.value and found.doubtful


@pytest.mark.parametrize(
    ("column", "said", "fragment"),
    [
        ("What is the price?", "The price is £5 million.", "£5"),
        ("What kind of deposit is it?", "The deposit is not refundable.", "refundable"),
        ("What is the price?", "The price is £5 million.", "£5 million, in cash"),
    ],
)
def test_it_is_not_shortened_to_another_meaning(cell, column, said, fragment):
    assert cell(column, said, short=fragment, file="sale.txt").value == said


def test_the_model_gets_the_clause_under_a_heading_and_the_line_in_a_long_document(cell):
    cell("Governing law", file="terms.txt")
    assert "statutes of Oregon" in cell.read[0]
    cell("Who replaced the boiler?", file="log.txt")
    assert "Corran Heating" in cell.read[0]


def test_an_empty_cell_is_in_doubt_and_opens_the_nearest_line_only_if_something_came_close(cell):
    near, far = cell("What is the cleaning charge?"), cell("Who is the architect of the cathedral?")
    assert (near.value, near.doubtful, [one.quote for one in near.citations]) == (None, True, [CLEANING])
    assert (far.value, far.doubtful, far.citations) == (None, False, ())


def test_a_date_in_figures_is_written_out_unless_it_can_be_read_in_two_ways(cell):
    cells = [
        cell(f"What is the {name} date?", f"The {name} date is {day}.", short=day, file="dates.txt")
        for name, day in (("start", "10/24/96"), ("review", "03/04/2024"))
    ]
    assert [(one.value, one.doubtful) for one in cells] == [("24 October 1996", False), ("03/04/2024", True)]


CAN_SUBLET = ("Can the hirer sublet the crane?", "The hirer can sublet the crane.")
CHARGED = ("Does a cleaning charge apply?", "A cleaning charge applies.")
INSURED = ("Does the hirer insure the crane?", "The hirer insures the crane.")


@pytest.mark.parametrize(
    ("asked", "reading", "answer", "in_cell", "in_draft"),
    [
        (CAN_SUBLET, Verdict(SUBLET, "No, the hirer cannot sublet the crane."), "No", ("no", SUBLET), "contradicted"),
        (CHARGED, Verdict(CLEANING, "Yes, a cleaning charge applies."), "Yes", ("yes", CLEANING), "supported"),
        # The model is wrong, and the check does not let its word stand.
        (CAN_SUBLET, Verdict(SUBLET, "Yes, the hirer can sublet the crane."), None, ("no", None), "not_stated"),
        (INSURED, Verdict(CLEANING, "Yes, the hirer insures the crane."), None, ("no", None), "not_stated"),
    ],
)
def test_ask_table_and_draft_give_one_verdict(engine, cell, asked, reading, answer, in_cell, in_draft):
    (question, statement), scope = asked, (engine.library.resolve("hire.txt").id,)
    found = cell(question, reading, statement=statement)
    assert (found.yes_no, found.value) == in_cell
    given = list(engine.ask(Request(question, scope), operation="answer"))[-1].answer
    assert (given.text.partition(",")[0] if given.status == "answered" else None) == answer
    assert [one.verdict for one in engine.verify(Request(statement, scope)).sentences] == [in_draft]


def test_a_document_removed_while_its_row_is_read_costs_only_that_row(engine, monkeypatch, tmp_path):
    (tmp_path / "gone.txt").write_text("Boat hire\n\nThe price is £80 a day.", encoding="utf-8")
    engine.indexer.add([tmp_path / "gone.txt"])
    assert engine.indexer.wait("complete", 120)
    gone, kept = (engine.library.resolve(file).id for file in ("gone.txt", "sale.txt"))
    parts_of = table.parts_of

    def remove_first(*given):
        if gone in engine.library.searchable():
            engine.indexer.remove([gone])
        return parts_of(*given)

    script(monkeypatch, engine.runtimes)
    monkeypatch.setattr(table, "parts_of", remove_first)
    assert [one.document_id for one in engine.fill(Table(0, "", ("What is the price?",), (gone, kept)))] == [kept]


def test_a_cell_stopped_while_the_model_reads_is_not_kept_as_not_stated(engine, monkeypatch):
    script(monkeypatch, engine.runtimes)
    stop, chances = threading.Event(), engine.runtimes.chances
    monkeypatch.setattr(engine.runtimes, "chances", lambda *given: stop.set() or chances(*given))
    asked = Table(0, "", ("What does the hire cost?",), (engine.library.resolve("hire.txt").id,))
    assert list(engine.fill(asked, stop)) == []
