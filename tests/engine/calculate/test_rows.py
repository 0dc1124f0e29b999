"""Plans on tables that the real readers made. No model is needed where the words fix the plan."""

import pytest

from engine.calculate import values, wording
from engine.calculate.doubts import doubts, omissions
from engine.calculate.plans import Planner
from engine.calculate.question import Question
from engine.calculate.run import run
from engine.calculate.tables import tables_in
from engine.library.records import Document
from engine.parsing.formats import read_pages

DELIVERIES = """Delivery no,Date,Depot,Crates,Charge,Signed
D-1,2031-01-05,Leith,4,£40.00,Yes
D-2,2031-05-20,leith,10,"£1,100.50",No
D-3,2031-05-31,Oban,7,£70.00,Yes
D-4,2032-05-01,Oban,7,(£10.00),Yes
D-5,2032-06-02,'); DROP TABLE cells; --,1,,No
Total,,,29,"£1,200.50",
"""


def worked(text, question):
    """The head, the items, and all that stands against a tick."""
    document = Document("d", "deliveries.csv", "deliveries.csv", "complete")
    table, *others = tables_in(document, read_pages(text.encode(), document.file))
    planner = Planner(Question(question), table)
    result, *rivals = run(table, planner.best())
    against = [*planner.left_over(result.plan), *result.plan.guesses, *doubts(table, result, others)]
    against += [one for one in rivals if one.outcome != result.outcome]
    return " ".join([(said := wording.head(table, result))[0], *said[1]]), against, list(omissions(table, result))


@pytest.mark.parametrize(
    ("question", "start"),
    [
        ("How many deliveries are there?", "There are 5 rows."),
        ("What is the total charge?", "£1,200.50 is"),
        ("total charge for Leith", "£1,140.50 is"),
        ("How many crates in may 2031?", "17 is"),
        ("What is the average charge for Oban?", "£30.00 is"),
        ("What is the median number of crates?", "7 is"),
        ("How many deliveries had more than 7 crates?", "There is 1 row"),
        ("How many deliveries had 7 crates or more?", "There are 3 rows"),
        ("How many deliveries were after May 2031?", "There are 2 rows"),
        ("How many deliveries were not signed?", "There are 2 rows"),
        ("How many deliveries have no charge?", "There is 1 row"),
        ("How many deliveries except Leith or Oban?", "There is 1 row"),
        ("Which depot has the highest total charge?", "Leith has"),
        ("Which delivery has the second highest charge?", "D-3 has"),
        ("What is the difference in total charge between Oban and Leith?", "The difference is £1,080.50"),
        ("How did total crates change between 2032 and 2031?", "A fall of 13 (61.9%)"),
        ("What percentage of deliveries were signed?", "60%"),
        ("Which depots have a total charge over £1,120?", "There is 1 value of Depot"),
        ("Which depot has the most crates?", "These 2 share"),
        ("Break down the total charge by depot", "The total Charge, for each Depot: Leith: £1,140.50 Oban: £60.00"),
        ("Total crates per year", "The total Crates, for each year of Date: 2031: 21 2032: 8"),
    ],
)
def test_a_plan_that_covers_the_question_is_right_and_beyond_doubt(question, start):
    said, against, _ = worked(DELIVERIES, question)
    assert said.startswith(start) and not against


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (DELIVERIES, "How many deliveries were late?"),
        (DELIVERIES, "How many deliveries were for Oban or signed?"),
        (DELIVERIES, "What is the total charge last year?"),
        (DELIVERIES, "What is the total charge in May?"),
        (DELIVERIES, "Which depots have no signed deliveries?"),
        (DELIVERIES, "How many deliveries were over 5?"),
        (DELIVERIES, "And how many for Oban?"),
        ("Depot,Amount\nOban,4\nOban,6\nLeith,1\n", "How many deliveries per depot on average?"),
        (DELIVERIES.replace("£70.00", "€70.00"), "What is the total charge?"),
        (DELIVERIES.replace("£70.00", "ask Tom"), "What is the total charge?"),
        ("Item,Fee,Currency\nA,10,EUR\nB,20,USD\nC,5,EUR\n", "What is the total fee?"),
        ("Item,Sales tax\nBolt,10\nNut,20\nPin,5\n", "What are the total sales?"),
        ("Date,Fee\n03/04/2031,10\n05/04/2031,20\n04/06/2031,5\n", "Total fee in April 2031?"),
        ("Item,Fee\nBolt,10\nNut,20\n\nNext week\nItem,Fee\nPin,5\nCog,6\n", "What is the total fee?"),
        ("Depot,Year,Headcount\nOban,2030,9\nOban,2031,12\nLeith,2031,4\n", "How many deliveries in Oban?"),
    ],
)
def test_what_code_cannot_confirm_stands_against_a_tick(text, question):
    assert worked(text, question)[1]


def test_what_was_left_out_is_said():
    totals, blanks = worked(DELIVERIES, "What is the total charge?")[2]
    assert "1 row of totals" in totals and "Row 7" in totals and "1 empty cell of Charge" in blanks
    said, _, left_out = worked("Customer,Fee\nAcme,10\nBorel,20\nTotal Energies,7\n", "What is the total fee?")
    assert said.startswith("37 ") and not left_out


def test_rows_on_every_page_of_a_long_sheet_are_counted(monkeypatch):
    monkeypatch.setattr("engine.parsing.flow.PAGE_CHARACTERS", 500)
    rows = "".join(f"Box {number},{number}\n" for number in range(1, 401))
    assert worked(f"Item,Weight\n{rows}", "What is the total weight?")[:2] == ("80,200 is the total Weight.", [])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.200", "3,5"], [1200, 3.5]),
        (["1,200", "3.5"], [1200, 3.5]),
        (["$2.5m", "-$300", "($4)", "12 pcs", "1 200"], [2_500_000, -300, -4, 12, 1200]),
        (["SO-5", "5 or 6", "2031-01-05"], [None, None, None]),
    ],
)
def test_a_column_settles_how_its_numbers_are_read(cells, expected):
    read = values.numbers(cells, "en")
    assert [read[cell].value if cell in read else None for cell in cells] == expected


def test_one_date_settles_the_order_of_day_and_month_for_its_column():
    assert values.dates(["03/04/2031", "04/25/2031 10:30"], "en") == (
        {"03/04/2031": 20310304, "04/25/2031 10:30": 20310425},
        False,
    )
