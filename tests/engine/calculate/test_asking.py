"""Calculated answers through search and the checks, with a chat model that writes what each test needs."""

import threading
from datetime import date, timedelta

import pytest

from engine.calculate.dates import shifted, term_end
from engine.reader.prompts.calculations import figures_grammar, rows_grammar
from engine.reader.read import Stopped
from engine.tasks.calculate import suits
from engine.text.dates import spelled
from engine.text.figures import figures_in

OBAN = "What is the total charge for Oban?", 'sum("Charge", "Depot" == "Oban")'
LEAVING = "I want the shed's tenancy to end on 30 April 2032. When must notice be given?"


def test_a_total_is_restated_shows_its_working_and_cites_its_rows(calculated):
    answer = calculated(*OBAN)
    head, rows, working = answer.sentences
    assert (head.text, answer.basis) == ("£60.00 is the total Charge where Depot is Oban.", "calculated")
    assert [answer.citations[number - 1].place for number in rows.citations] == ["Row 4", "Row 5"]
    assert working.text == "£70.00 + (-£10.00) = £60.00"


def test_a_second_look_that_disagrees_costs_the_tick(calculated):
    answer = calculated("How many were not signed?", 'count("Signed" == "Yes")', "deliveries.csv", says=["Different"])
    assert answer.text.startswith("3 is") and answer.basis == "unchecked"


def test_one_of_several_like_files_is_ticked_only_when_it_is_named(calculated):
    named, unnamed = (calculated(f"Total litres of fuel{when}?", 'sum("Litres")') for when in (" in autumn", ""))
    assert named.text.startswith("70 ") and named.basis == "calculated"
    assert "has the same columns" in unnamed.sentences[0].problem


def test_one_owner_s_rows_in_a_printed_table_are_added(calculated):
    answer = calculated("How many berths does Borel own?", 'sum("Berths", "Owner" == "Borel")')
    assert answer.text.startswith("420 ") and answer.basis == "calculated"


def test_stop_ends_a_calculation(calculated):
    (stop := threading.Event()).set()
    with pytest.raises(Stopped):
        calculated(*OBAN, stop=stop)


@pytest.mark.parametrize(
    ("question", "written", "start", "doubt"),
    [
        ("What was the change in mooring fees in 2031 from 2030?", "change(700, 840)", "$140 is the change from", ""),
        ("What was the change in mooring fees in 2031 from 2030?", "change(840, 700)", "$140 is the change from", ""),
        ("By what percentage did crane hire change?", "percent_change(200, 150)", "-25% is", ""),
        ("What is the average cost of mooring fees?", "average(90, 60)", "-75 is", ""),
        ("What was the change in mooring fees?", "change(60, 90)", "-30 is", "fits the question as well"),
        ("What was the change in mooring fees since 2029?", "change(700, 840)", "$140 is", "does not use “2029”"),
    ],
)
def test_a_statement_s_figures_are_tied_to_their_rows_and_years(calculated, question, written, start, doubt):
    head = calculated(question, written, "report.md").sentences[0]
    assert head.text.startswith(start) and doubt in head.problem and bool(head.problem) == bool(doubt)


@pytest.mark.parametrize(
    ("question", "written", "says", "start", "doubt"),
    [
        ("How much is electricity for 30 days?", "min(30 * 2.50, 60)", "", "£60.00", ""),
        ("How much is electricity for 10 days?", "10 * 2.50", "Most", "£25.00", ""),
        ("How much is electricity for 30 days?", "30 * 2.50", "Most", "£60.00", "limit of £60"),
        ("How much is electricity for 30 days?", "30 * 2.50", "Other", "£75.00", "also says “£60”"),
        ("How much is electricity for 3 weeks?", "min(3 * 2.50, 60)", "", "£7.50", "same unit as “3 weeks”"),
        ("What does the crane cost for 6 hours?", "4 * 80 + (6 - 4) * 50", "", "£420", "several parts"),
        ("What does the crane cost for 6 hours?", "6 * 80", "Other", "£480", "also says “4 hours”"),
        ("When does the licence end?", 'term_end("31 August 2031", "18 months")', "", "28 February 2033", ""),
        (LEAVING, 'Notice comes first.\nbefore("30 April 2032", "2 months")', "Earlier", "29 February 2032", ""),
        (LEAVING, 'after("30 April 2032", "2 months")', "Earlier", "30 June 2032", "the other way"),
        (
            "What is the last day to give notice to renew?",
            'before(term_end("31 August 2031", "18 months"), "3 months")',
            "Earlier",
            "28 November 2032",
            "",
        ),
        (
            "I received a bill on 2 January 2032. When must it be paid?",
            'after("2 January 2032", "10 working days")',
            "Later",
            "16 January 2032",
            "public holidays",
        ),
    ],
)
def test_sums_and_deadlines_come_from_whole_provisions(calculated, question, written, says, start, doubt):
    answer = calculated(question, written, "mooring.txt", says=[says, "Same"])
    head = answer.sentences[0]
    assert head.text.startswith(f"{start} is") and doubt in head.problem and bool(head.problem) == bool(doubt)
    assert answer.calculated and answer.citations


def test_a_deadline_says_which_way_it_was_counted_and_shows_today(calculated):
    question = "I give notice on the shed today. When does the tenancy end?"
    answer = calculated(question, 'after(today, "2 months")', "mooring.txt", says=["Later"])
    today = spelled(*date.today().timetuple()[:3])
    assert f"2 months counted forward from {today}" in answer.text and f"Today is taken to be {today}." in answer.notes


@pytest.mark.parametrize("written", ["none", "1.20", "40 * 1.35", "40 * 1.20 + 15", "40 * 40", "1 + 1 + 1.20", "40 *"])
def test_there_is_no_calculation_without_sound_operands(calculated, written):
    assert calculated("What do 40 litres of diesel cost with customs?", written, "mooring.txt") is None


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many crates went to Oban?", True),
        ("Which quay has the most berths?", True),
        ("How much is electricity?", False),
        ("What was the cost of mooring fees?", False),
    ],
)
def test_sheets_and_tables_of_records_suit_a_query(task, question, expected):
    assert suits(task(question)) is expected


def test_no_heading_or_value_can_break_out_of_the_grammar(engine):
    name = 'Fee" | x\nroot ::= "\\ Gebühr 🍊'
    for grammar in (
        rows_grammar({name: "text", "Day": "date"}, {name: [name], "Day": []}, []),
        figures_grammar(["5"], [name], ["2 days"], False),
    ):
        written = "".join(engine.tools.runtimes.generate([{"role": "user", "content": "Hi"}], 2, grammar=grammar))
        assert written and not written.startswith("x")


@pytest.mark.parametrize(
    ("period", "way", "expected"),
    [("one month", 1, date(2032, 2, 29)), ("2 weeks", -1, date(2032, 1, 16)), ("3 working days", 1, date(2032, 2, 4))],
)
def test_periods_follow_the_calendar(period, way, expected):
    assert shifted(date(2032, 1, 30), figures_in(period, "en")[0], way) == expected


def test_a_term_counts_its_first_day():
    assert term_end(date(2030, 3, 10), figures_in("four years", "en")[0]) == date(2034, 3, 10) - timedelta(1)
