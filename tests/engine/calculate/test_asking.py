"""Calculated answers through the engine, with real models."""

import re
import threading
from datetime import date

import pytest

from engine.calculate.choose import choose
from engine.calculate.deadlines import shifted
from engine.calculate.tables import tables_in
from engine.engine import Engine
from engine.evidence.claims import checked
from engine.records import Step
from engine.search.records import Request
from engine.search.search import begin
from engine.search.trace import Trace
from engine.text.figures import figures_in
from models.store.installed import ModelStore
from tests.engine.calculate.test_rows import DELIVERIES

MOORING = """Mooring licence

1. The licence begins on 1 June 2031 and ends on 31 May 2033.

2. The holder may renew the licence by written notice at least three months before the end of the licence.

3. Electricity is charged at £2.50 per day.

4. A bill must be paid within 14 days after it is received.
"""
STORAGE = """Storage agreement

This agreement is made on 10 March 2030.

1. This agreement shall commence on the date hereof and shall remain in force for four years.

2. Payment of invoices for storage is due within twenty (“20”) days of the respective invoice date.

3. Pallets are shredded for a fee of $3.00 per pallet.

4. The monthly rent for the shed is Two Hundred and 00/100 Dollars ($200).
"""
QUAYS = ("Anstey", "Brora", "Crail", "Dysart", "Elie", "Fowey", "Girvan", "Hayle", "Irvine", "Keiss", "Looe", "Mull")


@pytest.fixture(scope="module")
def engine(tmp_path_factory, models_folder):
    papers = tmp_path_factory.mktemp("papers")
    (papers / "deliveries.csv").write_text(DELIVERIES, encoding="utf-8")
    for season, litres in (("spring", 30), ("autumn", 50)):
        (papers / f"fuel-{season}.csv").write_text(f"Boat,Litres\nTern,{litres}\nSkua,12\nAuk,8\n")
    (papers / "depots.csv").write_text("Depot,Store doors,Cold store doors\nAyr,4,2\nWick,3,\nOban,5,1\n")
    (papers / "mooring.txt").write_text(MOORING, encoding="utf-8")
    (papers / "storage.txt").write_text(STORAGE, encoding="utf-8")
    rows = "".join(f"| {quay} | {10 * at} | {at} |\n" for at, quay in enumerate(QUAYS, 1))
    rows += "| Total | 780 | 78 |\n| Water area (square metres) | 41,000 | 900 |\n"
    (papers / "quays.md").write_text(f"# Harbour report\n\n| | Berths | Cranes |\n|---|---|---|\n{rows}")
    fleet = "| Vessel | Tonnage |\n|---|---|\n| Dunlin | 310 |\n| Skerry | 1,240 |\n| Petrel | 95 |\n"
    (papers / "fleet.md").write_text(f"# Fleet\n\n{fleet}")
    with Engine(tmp_path_factory.mktemp("library"), ModelStore(models_folder)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add([papers])
        assert engine.indexer.wait("complete", 600)
        yield engine


def asked(engine, question, stop=None):
    return list(engine.ask(Request(question), stop=stop))[-1].answer


def test_a_total_shows_its_working_and_cites_its_rows(engine):
    step, *_, done = engine.ask(Request("What is the total charge for Oban?"), steps=True)
    head, rows, working = done.answer.sentences
    assert step == Step("Going through every row of deliveries.csv…") and done.answer.calculated
    assert head.text.startswith("£60.00 is") and head.verdict == "supported"
    assert [done.answer.citations[number - 1].place for number in rows.citations] == ["Row 4", "Row 5"]
    assert working.text == "£70.00 + (£10.00) = £60.00"


def test_a_word_that_the_plan_does_not_cover_costs_the_tick(engine):
    head = asked(engine, "What is the total charge for fragile deliveries?").sentences[0]
    assert head.verdict == "not_stated" and "“fragile”" in head.problem


def test_one_of_several_like_files_is_ticked_only_when_it_is_named(engine):
    named, unnamed = (asked(engine, f"Total litres of fuel{when}?").sentences[0] for when in (" in autumn", ""))
    assert named.text.startswith("70 ") and named.verdict == "supported"
    assert "fits the question too" in unnamed.problem


def test_stop_ends_a_calculation(engine):
    (stop := threading.Event()).set()
    answer = asked(engine, "What is the total charge for Oban?", stop)
    assert answer.stopped and not answer.sentences


@pytest.mark.parametrize(
    ("question", "start", "ticked"),
    [
        ("What is the last day to renew the licence?", "By 28 February 2033", True),
        ("I received a bill on 20 December 2031. When must it be paid?", "By 3 January 2032", True),
        ("A bill is dated 20 December 2031. When must it be paid?", "By 3 January 2032", False),
        ("How much is electricity for 30 days?", "£75.00", True),
    ],
)
def test_dates_and_sums_come_from_cited_values(engine, question, start, ticked):
    answer = asked(engine, question)
    assert answer.text.startswith(start) and (answer.sentences[0].verdict == "supported") is ticked
    assert all(one.quote in MOORING for one in answer.citations)


@pytest.mark.parametrize(
    ("question", "file", "expected"),
    [
        ("On what date does the agreement end?", "storage.txt", "9 March 2034"),
        ("An invoice is dated 1 July 2031. By what date must it be paid?", "storage.txt", "21 July 2031"),
        ("What is the fee for 40 pallets?", "storage.txt", "$120.00"),
        ("How much is the rent for the shed for 6 months?", "storage.txt", "$1,200"),
        ("Which vessel has the highest tonnage?", "fleet.md", "Skerry"),
        ("How many harbours have more than 95 berths?", "quays.md", "3"),
        ("Which two harbours have the most berths?", "quays.md", "These 2"),
        ("How many depots have no cold store doors?", "depots.csv", "1"),
        ("How many cranes are there in Brora and Elie together?", "quays.md", "7"),
    ],
)
def test_wordings_and_tables_as_documents_print_them(engine, question, file, expected):
    answer = list(engine.ask(Request(question, (engine.library.resolve(file).id,))))[-1].answer
    assert answer.calculated and re.search(rf"(?<!\w){re.escape(expected)}\b", answer.sentences[0].text)


@pytest.mark.parametrize(
    "question", ["How many days does the holder have to pay a bill?", "When does the licence end?"]
)
def test_an_ordinary_question_is_not_calculated(engine, question):
    assert not asked(engine, question).calculated


@pytest.mark.parametrize(("said", "ticked"), [("a tonnage of 310", True), ("the highest tonnage, 310", False)])
def test_a_written_sentence_cannot_rank_the_rows_that_it_was_shown(engine, said, ticked):
    document = engine.library.resolve("fleet.md")
    page = engine.library.page(document.id, 1)
    (table,) = tables_in(document, [page])
    query = begin(engine.tools, Request("Which vessel has the highest tonnage?")).queries[0]
    assert checked(engine.tools, f"Dunlin has {said}.", [table.evidence(0, lambda _: page)], query).supported is ticked


def test_the_model_can_write_only_a_plan_whatever_its_text_holds(engine):
    plans = ['total "Fee" | x\nroot ::= "', "average \\ Gebühr 🍊"]
    trace = Trace({})
    assert choose(engine.tools, "Columns: Fee", "What is it?", plans, trace, None) in (0, 1) and trace.prompts


@pytest.mark.parametrize(
    ("period", "way", "expected"),
    [("one month", 1, date(2032, 2, 29)), ("2 weeks", -1, date(2032, 1, 16)), ("3 working days", 1, date(2032, 2, 4))],
)
def test_periods_follow_the_calendar(period, way, expected):
    assert shifted(date(2032, 1, 30), figures_in(period, "en")[0], way) == expected
