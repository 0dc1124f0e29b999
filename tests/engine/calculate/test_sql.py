"""SQL as a small model writes it."""

from datetime import date, timedelta

import pytest

from engine.calculate.offer import Offer
from engine.calculate.question import Question
from engine.calculate.rows import Rows
from engine.calculate.value import Unworkable
from engine.parsing.tables.extents import tables_in
from tests.engine.calculate.test_rows import DELIVERIES, book, pages_of, worked

STOCK = 'Part,Bay,Held,Wanted,Checked\nOar,Aft,4,6,Yes\nPin,"""",9,2,Y\nCleat,Fore,1,5,No\nRope,Fore,7,3,Yes\n'
OBAN, LEITH = (f"CASE WHEN Depot = '{depot}' THEN Crates END" for depot in ("Oban", "Leith"))
YEARS = [f"SUM(CASE WHEN YEAR(Date) = {year} THEN Crates ELSE 0 END)" for year in (2031, 2032)]


@pytest.mark.parametrize(
    ("question", "sql", "result"),
    [
        ("Charge for Oban?", """ROUND(SUM("Charge"), 2) AS x FROM t WHERE LOWER(depot) = "oban";""", "£60.00"),
        ("Crates in May 2031?", "SUM(Crates) FROM t WHERE strftime('%Y-%m', Date) = '2031-05'", "17"),
        ("Crates in May 2031?", "SUM(Crates) FROM t WHERE Date LIKE '2031-05-%'", "17"),
        ("Crates in May 2031?", "SUM(Crates) FROM t WHERE MONTH(Date) = 5 AND YEAR(Date) = 2031", "17"),
        ("Crates in any May?", "SUM(Crates) FROM t WHERE strftime('%m', Date) = '05'", "24"),
        ("Crates from Dec to Jan?", "SUM(Crates) FROM t WHERE Date BETWEEN '2024-12-01' AND '2024-01-31'", "4"),
        ("How many have no charge?", "COUNT(*) FROM t WHERE Charge IS NULL", "1"),
        ("How many have a charge?", "COUNT(*) FROM t WHERE Charge IS NOT NULL", "4"),
        ("How many have a charge?", "COUNT(Charge) FROM t", "4"),
        ("Not to Leith or Oban?", "COUNT(*) FROM t WHERE Depot NOT IN ('Leith', 'Oban')", "1"),
        ("To Oban or not signed?", "COUNT(*) FROM t WHERE Depot = 'Oban' OR Signed = 'No'", "4"),
        ("Charges over 1k?", "COUNT(*) FROM t WHERE Charge > 1000", "1"),
        ("How many depots?", "COUNT(DISTINCT Depot) FROM t", "3"),
        ("Share signed?", "100.0 * SUM(CASE WHEN Signed = 'Yes' THEN 1 ELSE 0 END) / COUNT(*) FROM t", "60%"),
        ("Share signed?", "COUNT(*) FILTER (WHERE Signed = 'Yes') / (SELECT COUNT(*) FROM t) * 100 FROM t", "60%"),
        ("Change from 2031 to 2032?", f"PERCENT_CHANGE({YEARS[0]}, {YEARS[1]}) FROM t", "-61.9%"),
        ("Change from 2031 to 2032?", f"({YEARS[1]} - {YEARS[0]}) * 100 / {YEARS[0]} FROM t", "-61.9%"),
        ("Oban's most against Leith's?", f"ABS(MAX({OBAN}) - MAX({LEITH})) FROM t", "3"),
        ("Best depot?", "Depot, SUM(Charge) AS s FROM t GROUP BY Depot ORDER BY s DESC LIMIT 1", "Leith (£1,140.50)"),
        ("Largest delivery?", '"Delivery no" FROM t ORDER BY Crates DESC LIMIT 1', "D-2 (10)"),
        ("Largest delivery?", '"Delivery no", MAX(Crates) FROM t', "D-2 (10)"),
        ("Crates a year?", "YEAR(Date), SUM(Crates) FROM t GROUP BY 1 ORDER BY 1", "2031 (21); 2032 (8)"),
        ("Over £1,120?", "Depot FROM t GROUP BY Depot HAVING SUM(Charge) > 1120", "Leith (£1,140.50)"),
        ("Which were not signed?", "\"Delivery no\" FROM t WHERE Signed = 'No'", "D-2; D-5"),
        ("Oban's and Leith's?", f"SUM({OBAN}), COUNT({LEITH}) FROM t", "14; 2"),
        ("What is left over?", "SUM(Charge) - SUM(Crates) AS x, SUM(Charge), SUM(Crates) FROM t", "£1,171.50"),
        ("Largest delivery?", "Delivery no, Crates AS All told FROM t ORDER BY All told DESC LIMIT 1", "D-2 (10)"),
        ("Charge for Oban?", "SUM(Charge) FROM t WHERE Signed = 'Oban'", "£60.00"),
        (
            "Best depot, and its share?",
            "Depot, SUM(Charge), SUM(Charge) / SUM(SUM(Charge)) OVER () FROM t GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
            "Leith (£1,140.50)",
        ),
        ("How far short of £2,000?", "2000 - SUM(Charge) FROM t", "£799.50"),
    ],
)
def test_the_usual_ways_to_write_a_query_give_its_result(question, sql, result):
    assert worked(DELIVERIES, question, f"SELECT {sql}")[0] == result


@pytest.mark.parametrize(
    ("question", "sql", "result"),
    [
        ("How many parts are short?", "COUNT(*) FROM t WHERE Held < Wanted", "2"),
        ("How many come to over 9?", "COUNT(*) FROM t WHERE 9 < Held + Wanted", "3"),
        ("What is held aft?", "SUM(Held) FROM t WHERE Bay = 'Aft'", "13"),
        ("What is held and checked?", "SUM(Held) FROM t WHERE Checked = 'Yes'", "20"),
        ("What is held fore?", "SUM(Held) FROM t", "8"),
        ("What is 10% of all held?", "SUM(Held * 0.1) FROM t", "2.1"),
    ],
)
def test_columns_are_set_against_each_other_and_values_are_taken_as_people_write_them(question, sql, result):
    assert worked(STOCK, question, f"SELECT {sql}")[0] == result


def test_the_most_is_given_by_row_and_in_total_where_they_differ():
    sheet = "Crew,Hours\nAda,6\nIvo,5\nIvo,4\nAda,1\n"
    rows = Rows(Offer(tables_in(pages_of(sheet), "en", True)[0], Question("Who rowed most?", "en")), "log", int)
    found = rows.run(rows.from_sql("SELECT Crew, MAX(Hours) FROM t"))
    assert str(found) == "Ada (6)" and found.words.endswith(
        "in one row. Ivo (9): the Crew with the highest total Hours"
    )
    assert "a single row or a total" in " ".join(rows.doubts)


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("julianday(Paid) - julianday(Sent) > 30", "1"),
        ("Sent < DATE('now', '-30 days')", "2"),
        ("CURRENT_DATE - Sent <= 30", "1"),
    ],
)
def test_days_between_dates_and_since_them_are_counted(condition, count):
    days = [date.today() - timedelta(ago) for ago in (90, 50, 40, 20, 5)]
    sheet = book(("Bill", "Sent", "Paid"), ("A", *days[:2]), ("B", *days[2:4]), ("C", days[4]))
    assert worked(sheet, "How many took 30 days?", f"SELECT COUNT(*) FROM t WHERE {condition}")[0] == count


@pytest.mark.parametrize(
    "days", [("15-Jan-31", "20-Feb-31"), ("15.1.31", "20.02.2031"), ("15-01-31", "20-02-31"), ("01/2031", "2/2031")]
)
def test_a_sheet_s_dates_may_have_short_years(days):
    sheet = f"Day,Fee\n{days[0]},5\n{days[1]},7\n"
    assert worked(sheet, "Fee in January 2031?", "SELECT SUM(Fee) FROM t WHERE Day LIKE '2031-01%'") == ("5", "")


@pytest.mark.parametrize(
    "sql",
    [
        "load_extension('x') FROM t",
        "SUM(Fee) FROM t",
        "SUM(Charge) FROM t; DROP TABLE t",
        "SUM(a.Charge) FROM t a JOIN t b",
        "SUM(Charge) FROM (SELECT * FROM t LIMIT 1)",
        "SUM(Charge) FROM t WHERE Depot = 'Oban' AND Depot = 'Leith'",
        "SUM(Charge) FROM t WHERE Date > DATE(Date, '+1 month')",
        "SUM(Charge) FROM t WHERE NOT (Depot = 'Oban' OR Signed = 'No')",
        "SUM(CASE WHEN Signed = 'No' THEN Charge ELSE Crates END) FROM t",
        "SUM(DISTINCT Crates) FROM t",
        "SUM(COALESCE(Charge, Crates)) FROM t",
        "SUM(Charge) OVER () FROM t",
        "Depot, Signed, SUM(Charge) FROM t GROUP BY Depot, Signed",
        "SUM(Charge) FROM t WHERE YEAR(Crates) = 2031",
        "SUM(Charge) - SUM(Charge) FROM t WHERE YEAR(Date) = 2031",
        "SUM(",
    ],
)
def test_what_cannot_be_worked_out_as_it_is_written_is_refused(sql):
    with pytest.raises(Unworkable):
        worked(DELIVERIES, "What is the total charge?", f"SELECT {sql}")
