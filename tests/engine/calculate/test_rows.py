"""Queries on tables that the real readers made."""

import io
from dataclasses import replace
from datetime import date

import openpyxl
import pytest

from engine.calculate.offer import Offer
from engine.calculate.question import Question
from engine.calculate.rows import Rows
from engine.calculate.value import Unworkable
from engine.parsing.formats import read_pages
from engine.parsing.tables import values
from engine.parsing.tables.extents import tables_in

DELIVERIES = """Delivery no,Date,Depot,Crates,Charge,Signed
D-1,2031-01-05,Leith,4,£40.00,Yes
D-2,2031-05-20,leith,10,"£1,100.50",No
D-3,2031-05-31,Oban,7,£70.00,Yes
D-4,2032-05-01,Oban,7,(£10.00),Yes
D-5,2032-06-02,"__import__(""os"")",1,,No
Total,,,29,"£1,200.50",
"""


def book(*rows, formats=(), merged="", **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, own in (sheets or {"Sheet1": rows}).items():
        sheet = workbook.create_sheet(name)
        for row in own:
            sheet.append(row)
    for column, pattern in dict(formats).items():
        for cell in sheet[column]:
            cell.number_format = pattern
    if merged:
        sheet.merge_cells(merged)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def pages_of(content):
    return read_pages(content, "a.xlsx") if isinstance(content, bytes) else read_pages(content.encode(), "a.csv")


def worked(content, question, written, language="en", which=0):
    """The result as it is shown, and all that stands against a tick."""
    table = tables_in(pages_of(content), language, True)[which]
    rows = Rows(Offer(table, Question(question, "en")), "deliveries", lambda row: row)
    return str(rows.run(rows.from_sql(written) if written.startswith("SELECT") else written)), " ".join(rows.doubts)


@pytest.mark.parametrize(
    ("question", "written", "result"),
    [
        ("How many deliveries are there?", "count()", "5"),
        ("What is the total charge?", 'sum("Charge")', "£1,200.50"),
        ("total charge for Leith", 'sum("Charge", "Depot" == "Leith")', "£1,140.50"),
        ("How many crates in May 2031?", 'sum("Crates", "Date" == "2031-05")', "17"),
        ("How many deliveries are from 2031?", 'count("Date" == "2031")', "3"),
        ("How many deliveries were after May 2031?", 'count("Date" > "2031-05")', "2"),
        ("What is the average charge for Oban?", 'average("Charge", "Depot" == "Oban")', "£30.00"),
        ("What is the median of crates?", 'median("Crates")', "7"),
        ("How many had more than 7 crates?", 'count("Crates" > 7)', "1"),
        ("How many had at least 7 crates?", 'count("Crates" >= 7)', "3"),
        ("How many were not signed?", 'count("Signed" == "No")', "2"),
        ("How many have no charge?", 'count("Charge" == "")', "1"),
        ("How many were not to Leith or Oban?", 'count("Depot" != "Leith", "Depot" != "Oban")', "1"),
        ("How many to Leith or Oban?", 'count("Depot" in ["Leith", "Oban"])', "4"),
        ("How many to Oban or not signed?", 'count("Depot" == "Oban" or "Signed" == "No")', "4"),
        ("How many depots are there?", 'distinct("Depot")', "3"),
        ("What is the highest date?", 'max("Date")', "2 June 2032"),
        ("Which depot has the highest total charge?", 'highest("Depot", sum("Charge"))', "Leith (£1,140.50)"),
        ("Which depot has the most crates?", 'highest("Depot", sum("Crates"))', "Leith (14); Oban (14)"),
        ("Which depots have a charge over £1,120?", 'each("Depot", sum("Charge") > 1120)', "Leith (£1,140.50)"),
        ("Total crates per year", 'each(year("Date"), sum("Crates"))', "2031 (21); 2032 (8)"),
        ("What percentage were signed?", 'share(count("Signed" == "Yes"), count())', "60%"),
        ("Crates × charge at Oban?", 'sum("Crates" * "Charge", "Depot" == "Oban")', "£420.00"),
        ("Charge for 3 of D-3?", 'get("Charge", "Delivery no" == "D-3") * 3', "£210.00"),
        (
            "How did crates change in 2032 from 2031?",
            'percent_change(sum("Crates", "Date" == "2032"), sum("Crates", "Date" == "2031"))',
            "-61.9%",
        ),
    ],
)
def test_a_query_that_covers_the_question_is_right_and_beyond_doubt(question, written, result):
    counts = "count(" in written or written.startswith(("distinct", 'max("Date'))
    unweighed = "Each row counts once, whatever its Crates." * (counts and "Crates" not in written)
    assert worked(DELIVERIES, question, written) == (result, unweighed)


@pytest.mark.parametrize(
    ("question", "written", "doubt"),
    [
        ("What is the total charge for Oban?", 'sum("Charge")', "“Oban” was taken to mean"),
        ("What is the total charge?", 'sum("Charge", "Depot" == "Oban")', "does not name “Oban”"),
        ("What is the total charge in 2031?", 'sum("Charge")', "does not use “2031”"),
        ("How many are from 2031?", 'count("Date" < "2031-06-01")', "does not spell out 1 June 2031"),
        ("What is the total charge in May?", 'sum("Charge", "Date" == "2031-05")', "does not spell out May 2031"),
        ("How many crates went to Oban?", 'count("Depot" == "Oban")', "stands for “crates”"),
        ("How many depots are there?", "count()", "stands for “depots”"),
        ("What is the total?", 'sum("Crates")', "could mean Charge"),
        ("How many had more than 7 crates?", 'count("Crates" < 7)', "other side of 7"),
        ("How many on 5/1/2031?", 'count("Date" == "2031-01-05")', "was taken as 5 January 2031"),
    ],
)
def test_a_query_that_strays_from_the_question_is_doubted(question, written, doubt):
    assert doubt in worked(DELIVERIES, question, written)[1]


@pytest.mark.parametrize(
    "written",
    [
        '__import__("os").getcwd()',
        'sum("Charge").real',
        'sum("Fee")',
        'count("Crates" > 99)',
        "count() / 0",
        "sum(",
        'sum("Charge" * "Date")',
        'sum("Charge") * 1 / 2',
        "0",
    ],
)
def test_nothing_but_a_query_on_real_operands_is_worked_out(written):
    with pytest.raises(Unworkable):
        worked(DELIVERIES, "What is the total charge?", written)


HEAD = ("Kind", "Item", "Amount")
BOATS, NETS = [("Boats", "Tern", 410), ("Boats", "Skua", 95)], [("Nets", "Seine", 120), ("Nets", "Drift", 60)]
PORTS = "Port,Amount\nAyr,410\nWick,95\nOban,120\n"
SHEETS = {
    "subtotals by formula": book(
        HEAD, *BOATS, ("", "", "=SUM(C2:C3)"), *NETS, ("", "", "=SUM(C5:C6)"), ("Both", "kinds", "=C4+C7")
    ),
    "bare subtotals": book(HEAD, *BOATS, ("", "", 505), *NETS, ("", "", 180), ("Total", "", 685)),
    "subtotals above their rows": book(HEAD, ("Boats", "", 505), *BOATS, ("Nets", "", 180), *NETS),
    "a total by another name": f"{PORTS}Elie,60\nEvery port,685\n",
    "a total on top": "Port,Amount\nEvery port,685\nAyr,410\nWick,95\nOban,120\nElie,60\n",
    "extremes below": f"{PORTS}Elie,60\n\nBest,410\nWorst,60\n",
    "extremes by formula": book(HEAD, *BOATS, *NETS, ("Best", "of all", "=MAX(C2:C5)")),
    "a customer called Total": "Customer,Town,Amount\nAcme,Ayr,410\nBorel,Wick,95\nTotal Marine,Oban,180\n",
    "rounded cells": book(("Day", "Amount"), *((day, 171.25) for day in "ABCD"), formats={"B": "0"}),
    "formulas never worked out": book(
        ("Item", "Number", "Price", "Amount"), ("Oar", 5, 101, "=B2*C2"), ("Pin", 3, 60, "=B3*C3")
    ),
    "a running balance": book(
        ("Item", "Amount", "Balance"), ("A", 505, "=B2"), ("B", 120, "=C2+B3"), ("C", 60, "=C3+B4")
    ),
    "a figure merged over two rows": book(HEAD, ("Boats", "Tern", 505), ("Boats", "Skua"), *NETS, merged="C2:C3"),
    "credits": "Item,Amount\nRope,700.00\nRefund,75.00 CR\nTar,60.00\n",
    "two tables side by side": "Port,Amount,,Boat,Amount\nAyr,505,,Tern,7\nWick,180,,Skua,9\n,,,Auk,4\n",
}


@pytest.mark.parametrize("kind", SHEETS)
def test_an_untidy_sheet_s_items_are_added_once(kind):
    result, doubts = worked(SHEETS[kind], "What is the total amount?", 'sum("Amount")')
    assert (float(result), doubts) == (685, "")


@pytest.mark.parametrize(
    ("content", "result", "doubt"),
    [
        (f"{PORTS}Total,600\n", "625", "own “Total” is 600"),
        (f"{PORTS}Subtotal,625\nVAT,125\nTotal,750\n", "625", "own “Total” is 750"),
        (f"{PORTS}Total,625\nVAT,125\n", "625", "“VAT” stands below the total"),
        ("Port,Amount\nAyr,1\nWick,2\nOban,3\n", "6", "may be their total"),
        (f"{PORTS}Ayr,410\n", "1,035", "Some rows are the same"),
        (f"{PORTS}\nWick was paid twice and is to be refunded.\n", "625", "remark “Wick was paid twice"),
        ("Item,Number,Amount\nOar,4,£10\nPin,9,£2\n", "£12", "whatever its Number"),
        (f"{PORTS}Elie,ask Tom\n", "625", "“ask Tom” under Amount is no number"),
        ("Item,Amount\nA,£10\nB,€20\nC,$5\nD,£1\n", "£11; €20; $5", "several currencies"),
        ("Item,Amount,Currency\nA,10,EUR\nB,20,SEK\nC,5,EUR\n", "15 EUR; 20 SEK", "several currencies"),
        ("Item,Side,Amount\nA,Debit,10\nB,Credit,20\nC,Debit,5\n", "35", "debits from credits"),
        (f"In\n{PORTS}\nOut\nPort,Amount\nElie,5\nMull,6\n", "636", "In and Out were taken together"),
        (book(May=[HEAD, *BOATS], June=[HEAD, *NETS]), "685", "May and June were taken together"),
    ],
    ids=range(13),
)
def test_a_sum_that_the_sheet_does_not_bear_out_is_doubted(content, result, doubt):
    shown, doubts = worked(content, "What is the total amount?", 'sum("Amount")')
    assert shown == result and doubt in doubts


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("Kind,Item,Amount\nBoats,Tern,410\n,Skua,95\nNets,Seine,120\n,Drift,60\n", "Kind"),
        ("Item,Amount\nBoats\nTern,410\nSkua,95\nNets\nSeine,120\nDrift,60\n", "Section"),
        ("Item,Amount\nBoats\nTern,410\nSkua,95\n\nNets\nSeine,120\nDrift,60\n", "Section"),
        (book(Boats=[HEAD[1:], ("Tern", 410), ("Skua", 95)], Nets=[HEAD[1:], ("Seine", 120), ("Drift", 60)]), "Sheet"),
    ],
    ids=range(4),
)
def test_a_category_that_is_written_once_covers_its_rows(content, column):
    assert worked(content, "What is the amount for nets?", f'sum("Amount", "{column}" == "Nets")') == ("180", "")


def test_what_one_total_leaves_of_another_is_no_item():
    sheet = "Item,Amount\nIn\nDues,900\nBar,300\nTotal in,1200\nOut\nTar,400\nRope,150\nTotal out,550\nLeft,650\n"
    assert worked(sheet, "Amount out?", 'sum("Amount", "Section" == "Out")')[0] == "550"
    assert "In and Out were taken together" in worked(sheet, "Total amount?", 'sum("Amount")')[1]


def test_amounts_that_look_like_years_do_not_open_a_new_table():
    boats = [("Boats",), ("Tern", 410, 400), ("Skua", 95, 90)]
    sheet = book(("Item", "Plan", "Cost"), *boats, (), ("Nets",), ("Seine", 2000, 1950), ("Drift", 60, 70))
    assert worked(sheet, "What is the total cost?", 'sum("Cost")')[0] == "2,510"


def test_a_word_may_stand_for_all_the_names_that_hold_it():
    sheet, question = "Firm,Amount\nBorel Ltd,10\nBorel Limited,20\nAcme,7\n", "What is the amount for Borel?"
    assert worked(sheet, question, 'sum("Amount", "Firm" == "Borel")') == ("30", "")
    assert worked(sheet, question, 'sum("Amount", "Firm" == "Borel Ltd")') == ("30", "")
    assert (
        "“Borel Limited” may be meant"
        in worked(sheet, "Amount for Borel Ltd?", 'sum("Amount", "Firm" == "Borel Ltd")')[1]
    )


def test_a_row_of_totals_can_be_asked_for_by_name():
    sheet = f"{PORTS}Subtotal,625\nVAT,125\nTotal,750\n"
    assert worked(sheet, "How much is the VAT?", 'get("Amount", "Port" == "VAT")')[0] == "125"


def test_a_stored_number_is_not_read_back_in_the_document_s_language():
    sheet = book(("Boot", "Pacht"), ("Möwe", 1300), ("Alk", 950), formats={"B": "#,##0"})
    assert worked(sheet, "What is the total Pacht?", 'sum("Pacht")', "de") == ("2,250", "")


def test_one_date_in_the_question_settles_the_order_of_day_and_month_for_the_others():
    sheet = "Date,Fee\n2/20/2031,£1\n3/2/2031,£1\n4/2/2031,£1\n"
    written = 'count("Date" >= "2031-02-15", "Date" <= "2031-04-01")'
    assert worked(sheet, "How many between 2/15/2031 and 4/1/2031?", written) == ("2", "")


def test_dates_that_could_be_read_either_way_are_doubted():
    sheet = "Date,Fee\n03/04/2031,10\n05/04/2031,20\n04/06/2031,5\n"
    assert "day or the month first" in worked(sheet, "Fee in April 2031?", 'sum("Fee", "Date" == "2031-04")')[1]


def test_today_is_a_date_to_compare_with():
    sheet = book(("Bill", "Due"), ("A", date(2001, 1, 1)), ("B", date(2002, 1, 1)), ("C", date(2099, 1, 1)))
    assert worked(sheet, "How many are due before today?", 'count("Due" < today)') == ("2", "")


def test_rows_on_every_page_of_a_long_sheet_are_counted_and_few_are_shown(monkeypatch):
    monkeypatch.setattr("engine.parsing.flow.PAGE_CHARACTERS", 500)
    sheet = "Item,Weight\n" + "".join(f"Box {number},{number}\n" for number in range(1, 401))
    assert worked(sheet, "What is the total weight?", 'sum("Weight")') == ("80,200", "")
    (table,) = tables_in(pages_of(sheet), "en", True)
    shown = Offer(table, Question("What does box 377 weigh?", "en")).schema()
    assert "Box 377" in shown and shown.count("Box") < 15


def test_pages_of_an_earlier_release_are_read_by_their_headings():
    def bare(block):
        return replace(block, cells=tuple(replace(cell, column=None) for cell in block.cells))

    pages = [replace(page, blocks=tuple(map(bare, page.blocks))) for page in pages_of(DELIVERIES)]
    rows = Rows(Offer(tables_in(pages, "en", True)[0], Question("Total charge?", "en")), "", lambda row: row)
    assert str(rows.run('sum("Charge")')) == "£1,200.50"


def test_a_workbook_s_cells_keep_their_values_and_formulas():
    (page,) = pages_of(book(("Day", "Hours"), ("Mon", 7.5), ("All", "=SUM(B2:B2)"), formats={"B": "0"}))
    hours, total = (block.cells[1] for block in page.blocks[1:])
    assert (page.text[hours.start : hours.end], hours.value, total.formula) == ("8", 7.5, "=SUM(B2:B2)")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.200", "3,5"], [1200, 3.5]),
        (["1,200", "3.5"], [1200, 3.5]),
        (["$2.5m", "-$300", "($4)", "12 pcs", "1 200", "7:30"], [2_500_000, -300, -4, 12, 1200, 7.5]),
        (["SO-5", "5 or 6", "2031-01-05"], [None, None, None]),
        (["9", "4 DR"], [9, -4]),
        (["9 Dr", "4Cr"], [9, -4]),
    ],
)
def test_a_column_settles_how_its_numbers_are_read(cells, expected):
    read = values.numbers(cells, "en")
    assert [read[cell].value if cell in read else None for cell in cells] == expected
