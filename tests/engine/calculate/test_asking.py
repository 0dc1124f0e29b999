"""Calculated answers through search and the checks, with a chat model that writes what each test needs."""

import threading
from dataclasses import replace
from datetime import date, timedelta

import pytest

from engine.calculate.dates import shifted, term_end
from engine.reader.prompts.calculations import accounts_grammar, chart_grammar, deadline_grammar, quoted
from engine.reader.read import Stopped
from engine.records import Answer, Done, Sentence
from engine.search.records import Turn
from engine.tasks.calculate import calculate, suits
from engine.text.dates import spelled
from engine.text.figures import figures_in

OBAN = "What is the total charge for Oban?", "SUM(Charge) FROM t WHERE Depot = 'Oban';"
LEAVING = "I want the shed's tenancy to end on 30 April 2032. When must notice be given?"
NOTICE = "Notice on the shed was given on 6 January 2032. When does the tenancy end?"
GERMAN = "Ich gebe am 5. März 2032 notice für die shed tenancy. Wann endet sie?"
POSTED = "A letter was posted on 2 January 2032. When does it count as served?"
BILL = "I received a bill on 2 January 2032. When must it be paid?"
ARREARS = "What interest is due on arrears of £1,000 from 1 March 2031 to 13 May 2031?"
DAYS, CRANE = "How much is electricity for {} days?", "What does the crane cost for 6 hours?"
TERM = 'term_end("31 August 2031", "18 months")'


def test_a_total_is_restated_shows_its_working_and_cites_its_rows(calculated):
    answer = calculated(*OBAN)
    head, rows, working = answer.sentences
    assert (head.text, answer.basis) == ("£60.00 is the total Charge where Depot is Oban.", "calculated")
    assert [answer.citations[number - 1].place for number in rows.citations] == ["Row 4", "Row 5"]
    assert working.text == "£70.00 + (-£10.00) = £60.00"


def test_a_second_look_that_disagrees_costs_the_tick(calculated):
    answer = calculated(
        "How many were not signed?", "COUNT(*) FROM t WHERE Signed = 'Yes'", "deliveries.csv", says=["Different"]
    )
    assert answer.text.startswith("3 is") and answer.basis == "unchecked"


def test_one_of_several_like_files_is_ticked_only_when_it_is_named(calculated):
    named, unnamed = (calculated(f"Total litres of fuel{when}?", "SUM(Litres) FROM t") for when in (" in autumn", ""))
    assert named.text.startswith("70 ") and named.basis == "calculated"
    assert "has the same columns" in unnamed.sentences[0].problem


def test_one_owner_s_rows_in_a_printed_table_are_added(calculated):
    answer = calculated("How many berths does Borel have?", "SUM(Berths) FROM t WHERE Owner = 'Borel'")
    assert answer.text.startswith("420 ") and answer.basis == "calculated"


def test_a_query_that_makes_a_condition_up_is_asked_for_again_and_has_no_tick(calculated):
    made_up, sound = (f"SUM(Charge) FROM t{where}" for where in (" WHERE YEAR(Date) = 2031", ""))
    answer = calculated("What is the total charge?", [made_up, sound], "deliveries.csv")
    assert answer.text.startswith("£1,200.50 is") and "its second" in answer.sentences[0].problem


def test_a_sum_that_forgets_a_figure_of_the_question_is_asked_for_again(calculated):
    first, second = "20 * 0.45 = 9\nAnswer: 9", "3 * 20 * 0.45 = 27\nAnswer: 27"
    assert calculated("What does towing 3 boats cost for 20 miles?", [first, second], "mooring.txt").text[:3] == "£27"


def test_a_formula_stands_where_the_model_s_arithmetic_goes_astray(calculated):
    written = "Interest = 1,000 * 10% * 31 / 365\nInterest = 3,000 / 365\nAnswer: 8.20"
    head = calculated("What interest is due on arrears of £1,000 for July 2031?", written, "mooring.txt").sentences[0]
    assert head.text.startswith("£8.49 is") and "only its formula" in head.problem


def test_where_a_sum_over_a_sheet_cannot_be_made_no_few_rows_stand_in_for_it(calculated):
    answer = calculated("What is the total charge?", "SUM(Fee) FROM t", "deliveries.csv", asked=False)
    assert answer.declined and not answer.citations and "could not work that out" in answer.text


@pytest.mark.parametrize("asked", [False, True])
def test_a_table_that_only_happens_to_be_there_is_not_queried_unasked(task, monkeypatch, asked):
    job, queried = task("Who pays for painting the shutters?", "loft.md"), []
    monkeypatch.setattr("engine.tasks.calculate.over_figures", lambda *_: iter(()))
    monkeypatch.setattr("engine.tasks.calculate.over_rows", lambda _, __, offers: iter(queried.extend(offers) or ()))
    assert not list(calculate(job, asked)) and bool(queried) == asked


def test_a_follow_up_that_could_not_be_made_to_stand_alone_is_shown_with_the_question_before(
    task, calculated, monkeypatch
):
    calculated(*OBAN)
    shown, own = [], task("And Leith?", "deliveries.csv")
    monkeypatch.setattr(
        own.tools.runtimes,
        "generate",
        lambda asking, *_: shown.append(asking) or (x for x in [" SUM(Charge) FROM t WHERE Depot = 'Leith'"]),
    )
    *_, done = calculate(replace(own, request=replace(own.request, history=(Turn(OBAN[0], "£60.00"),))))
    assert shown[0][-1]["content"].endswith(f"{OBAN[0]} And Leith?")
    assert done.answer.text.startswith("£1,140.50") and done.answer.basis == "unchecked"


def test_a_question_that_a_sheet_cannot_answer_is_left_to_the_ordinary_answer(calculated):
    assert calculated("Why do crates go to Oban?", "NULL;", "deliveries.csv") is None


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
        ("What was the change in mooring fees after tax?", "change(700, 840)", "$140 is", "stands for “tax”"),
    ],
)
def test_a_statement_s_figures_are_tied_to_their_rows_and_years(calculated, question, written, start, doubt):
    head = calculated(question, written, "report.md").sentences[0]
    assert head.text.startswith(start) and doubt in head.problem and bool(head.problem) == bool(doubt)


@pytest.mark.parametrize(
    ("question", "written", "says", "start", "doubt"),
    [
        (DAYS.format(30), "30 * 2.50 = 75, which is over the cap.|60", "", "£60.00", ""),
        (DAYS.format(10), "10 days x £2.50 = £25.|25", "Most", "£25.00", ""),
        (DAYS.format(30), "30 * 2.50 = 75.|75", "Most", "£60.00", "limit of £60"),
        (DAYS.format(30), "30 * 2.50 = 75.|75", "Other", "£75.00", "also says “£60”"),
        (DAYS.format(11), "11 * 2.50 = 26.|26", "Most", "£27.50", "The model made £27.50 into 26"),
        ("How much is electricity for 3 weeks?", "3 * 2.50 = 7.50.|7.50", "Most", "£7.50", "same unit as “3 weeks”"),
        (CRANE, "4 * 80 = 320.\nThe other 6 - 4 = 2 cost 2 * 50 = 100.\n320 + 100 = 420.|420", "", "£420", "parts"),
        (CRANE, "4 * 80 + (6 - 4) * 50 = 320 + 100 = 420.|420", "", "£420", "parts"),
        (CRANE, "6 * 80 = 480.|480", "", "£480", "also says “4 hours”"),
        ("What does the crane cost for 19 hours?", "4 * 80 + 15 * 50 = 1,070.|1,070", "", "£1,070", "19 hours − 4"),
        ("What redundancy pay after 15 years?", "2 weeks * 15 = 30.|30", "Most", "26 weeks", "limit of 26 weeks"),
        ("What is the fee for cancelling a £400 booking?", "400 * 0.08 = 32.|32", "Least", "£50", "limit of £50"),
        ("What does towing cost for 20 miles?", "20 * 0.45 = 9.|£9", "", "£9", ""),
        (ARREARS, "1,000 * 10% = 100.\n100 * 73 / 365 = 20.|20", "", "£20", "days from 1 March 2031 to 13 May 2031"),
    ],
)
def test_a_sum_that_the_model_talks_through_is_worked_out_again(calculated, question, written, says, start, doubt):
    answer = calculated(question, written.replace("|", "\nAnswer: "), "mooring.txt", says=[says])
    head = answer.sentences[0]
    assert head.text.startswith(f"{start} is") and doubt in head.problem and bool(head.problem) == bool(doubt)
    assert answer.calculated and answer.citations


@pytest.mark.parametrize(
    ("question", "written", "says", "start", "doubt"),
    [
        (LEAVING, 'Notice comes first.\nbefore("30 April 2032", "2 months")', ["Earlier"], "29 February 2032", ""),
        (LEAVING, 'after("30 April 2032", "2 months")', ["Earlier"], "29 February 2032", "the other way"),
        (
            LEAVING,
            'By 28 February 2032.\nafter("30 April 2032", "2 months")',
            ["Later"],
            "29 February 2032",
            "other way",
        ),
        (POSTED, 'after("2 January 2032", "5 working days")', ["Later"], "9 January 2032", "public holidays"),
        (NOTICE, 'On 7 March 2032.\nmonth_end(after("6 January 2032", "2 months"))', ["Later"], "6 March 2032", ""),
        (LEAVING, 'before("30 April 2032", "2 months")', ["Earlier", "Special"], "29 February 2032", "own way"),
        (GERMAN, 'month_end(after("5 March 2032", "2 months"))', ["Later"], "31 May 2032", "end of the month"),
        ("When does the licence end?", TERM, ["Later"], "28 February 2033", "the term's first day"),
        (
            "What is the last day for notice to renew?",
            f'before({TERM}, "3 months")',
            ["Later"],
            "28 November 2032",
            ".",
        ),
        (BILL, 'after("2 January 2032", "10 working days")', ["Later"], "16 January 2032", "public holidays"),
        (NOTICE, 'next_working_day(after("6 January 2032", "2 months"))', ["Later"], "8 March 2032", "working day"),
    ],
)
def test_a_deadline_is_counted_by_the_calendar(calculated, question, written, says, start, doubt):
    head = calculated(question, written, "mooring.txt", says=[*says, " date"]).sentences[0]
    assert head.text.startswith(f"{start} is") and doubt in head.problem and bool(head.problem) == bool(doubt)


def test_a_deadline_says_which_way_it_was_counted_and_shows_today(calculated):
    question = "I give notice on the shed today. When does the tenancy end?"
    answer = calculated(question, 'after(today, "2 months")', "mooring.txt", says=["Later", " date"])
    today = spelled(*date.today().timetuple()[:3])
    assert f"2 months counted forward from {today}" in answer.text and f"Today is taken to be {today}." in answer.notes


def test_an_ordinary_question_about_a_period_is_not_counted_from_today(calculated):
    written = 'after(today, "10 working days")'
    assert calculated("When must bills be paid?", written, "mooring.txt", says=[" date"], asked=False) is None


@pytest.mark.parametrize(
    "written", ["none", "1.20", "54", "40 * 1.35 = 54|54", "40 * 1.20 + €15 = 63|63", "40 * = 9|9"]
)
def test_there_is_no_calculation_without_sound_operands(calculated, written):
    written = f"So {written}".replace("|", "\nAnswer: ") if "|" in written else f"So\nAnswer: {written}"
    assert calculated("What do 40 litres of diesel cost with customs?", written, "mooring.txt", asked=False) is None


def test_what_the_model_writes_is_never_run(calculated, tmp_path):
    written = f"open({str(tmp_path / 'made')!r}, 'w').write('1') * 1.20 = 48\nAnswer: 48"
    calculated("What do 40 litres of diesel cost?", written, "mooring.txt", asked=False)
    assert not list(tmp_path.iterdir())


def test_after_a_calculation_that_fails_the_ordinary_answer_has_no_tick(calculated, task, monkeypatch):
    said = Answer("", "answered", sentences=(Sentence("Diesel costs £1.20 per litre.", "supported", (1,)),))
    monkeypatch.setattr("engine.tasks.calculate.ask", lambda _: [Done(said)])
    answer = calculated("What do 40 litres of diesel cost?", "40 * 1.35 = 54\nAnswer: 54", "mooring.txt")
    assert "could not be made" in answer.sentences[0].problem


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many crates went to Oban?", True),
        ("Which quay has the most berths?", True),
        ("How much is electricity for 9 days?", True),
        ("What does towing cost?", False),
        ("What was the cost of mooring fees?", False),
    ],
)
def test_sheets_and_tables_of_records_and_someone_s_own_figures_suit_a_calculation(task, question, expected):
    assert suits(task(question, *["report.md"] * (not expected))) is expected


def test_no_heading_or_value_can_break_out_of_the_grammar(engine):
    name = 'Fee" | x\nroot ::= "\\ Gebühr 🍊'
    for grammar in (
        chart_grammar({name: [name], "Value": []}, [], [quoted(name)]),
        accounts_grammar(["5", "-1200.50"]),
        deadline_grammar([name], ["2 days", name]),
    ):
        written = "".join(engine.tools.runtimes.generate([{"role": "user", "content": "Hi"}], 2, grammar=grammar))
        assert written


@pytest.mark.parametrize(
    ("period", "way", "expected"),
    [("one month", 1, date(2032, 2, 29)), ("2 weeks", -1, date(2032, 1, 16)), ("3 working days", 1, date(2032, 2, 4))],
)
def test_periods_follow_the_calendar(period, way, expected):
    assert shifted(date(2032, 1, 30), figures_in(period, "en")[0], way) == expected


def test_a_term_counts_its_first_day():
    assert term_end(date(2030, 3, 10), figures_in("four years", "en")[0]) == date(2034, 3, 10) - timedelta(1)
