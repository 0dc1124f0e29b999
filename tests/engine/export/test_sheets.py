import csv
from dataclasses import replace

import openpyxl
import pytest

from engine.export.files import export_matches, export_table
from engine.library.records import Document
from engine.records import Table, TableCell
from engine.search.records import Found, Results
from tests.engine.export import word_files
from tests.engine.export.examples import CHECKSUM, RECORD, RENT, SCANNED

DOCUMENTS = {
    "a": Document("a", "lease.pdf", "/home/lease.pdf", "complete", checksum=CHECKSUM),
    "b": Document("b", "合同.png", "/home/合同.png", "complete", checksum="ab" * 32),
}
TABLE = Table(
    1,
    "Leases",
    ("Rent?", "Deposit?"),
    ("a", "erased", "b"),
    (
        TableCell("a", "Rent?", "1,200 euros", (RENT,)),
        TableCell("a", "Deposit?", None),
        TableCell("b", "Deposit?", "三个月", (SCANNED,)),
    ),
)
VALUES = [["lease.pdf", "1,200 euros", "not stated"], ["合同.png", "not asked yet", "三个月"]]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@SUM(A1)", "\t=1+1", "{=1+1}", "<r><t>x</t></r>", "https://example.invalid"]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def everywhere(text):
    cell = TableCell("a", text, text, (replace(RENT, file=text, quote=text, context=text),))
    return Table(1, text, (text,), ("a",), (cell,)), {"a": replace(DOCUMENTS["a"], file=text)}


def test_csv_has_values_citations_and_the_record_on_each_row(tmp_path):
    export_table(TABLE, DOCUMENTS, RECORD, tmp_path / "t.csv")

    lease, scan = rows = read_csv(tmp_path / "t.csv")
    assert [list(row.values())[:3] for row in rows] == VALUES
    assert (lease["Page: Rent?"], lease["Quote: Rent?"], lease["SHA-256"]) == ("page 4", RENT.quote, CHECKSUM)
    assert "read by OCR" in scan["Page: Deposit?"]
    assert (scan["Time"], scan["Scope"], scan["Stackroom version"]) == (RECORD.time, RECORD.scope, RECORD.version)
    assert scan["Models"] == "chat: Tiny-Chat"
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_xlsx_has_a_sheet_each_for_values_citations_and_the_record(tmp_path):
    export_table(TABLE, DOCUMENTS, RECORD, tmp_path / "t.XLSX")

    book = openpyxl.load_workbook(tmp_path / "t.XLSX")
    assert [list(row) for row in book["Table"].values] == [["File", "Rent?", "Deposit?"], *VALUES]
    _, rent, deposit = book["Citations"].values
    assert rent[:6] == ("lease.pdf", "Rent?", "1,200 euros", 4, "page 4", RENT.quote)
    assert "read by OCR" in deposit[-1]
    record = {item: value for item, value, _ in book["Record"].values}
    assert (record["Time"], record["SHA-256 of lease.pdf"]) == (RECORD.time, CHECKSUM)


@pytest.mark.parametrize("text", FORMULAS)
def test_formulas_and_links_stay_text_in_xlsx(tmp_path, text):
    export_table(*everywhere(text), RECORD, tmp_path / "t.xlsx")

    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert book["Table"]["B2"].value.rstrip() == text


@pytest.mark.parametrize("text", FORMULAS[:5])
def test_formulas_stay_text_in_csv(tmp_path, text):
    export_table(*everywhere(text), RECORD, tmp_path / "t.csv")

    (row,) = read_csv(tmp_path / "t.csv")
    assert row[f"'{text}"] == row["File"] == f"'{text}"
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in (*row, *row.values()))


def test_a_negative_figure_stays_a_figure(tmp_path):
    export_table(*everywhere("-1,204.5"), RECORD, tmp_path / "t.csv")

    assert read_csv(tmp_path / "t.csv")[0]["-1,204.5"] == "-1,204.5"


def test_matches_own_up_to_unread_pages_even_when_there_are_none(tmp_path):
    found = Found("a", "lease.pdf", "/home/lease.pdf", 7, "", '=rent, "rent"\nrent', 3.0, count=3)
    export_matches(Results("rent", (found,), 0.1, unread_pages=2), tmp_path / "some.csv")
    export_matches(Results("rent", (), 0.1, unread_pages=2), tmp_path / "none.csv")

    (some,), (none,) = read_csv(tmp_path / "some.csv"), read_csv(tmp_path / "none.csv")
    assert (some["File"], some["Page"], some["Matches"], some["Text"]) == ("lease.pdf", "7", "3", f"'{found.text}")
    assert some["Unread pages in scope"] == none["Unread pages in scope"] == "2"
    assert none["Matches"] == "0"


REVIEWED = replace(
    TABLE,
    cells=(
        TableCell("a", "Rent?", "=1,250", (RENT,), corrected=True, checked=True, machine_value="1,200 euros"),
        TableCell("a", "Deposit?", None, checked=True),
        TableCell("b", "Deposit?", "三个月", (SCANNED,), doubtful=True),
    ),
)
CORRECTED = "corrected by a person; automatic value: 1,200 euros"
CHECKED, DOUBTFUL = "filled automatically, checked by a person", "filled automatically, doubtful, not checked"


def test_spreadsheets_tell_a_persons_values_from_the_machines(tmp_path):
    export_table(REVIEWED, DOCUMENTS, RECORD, tmp_path / "t.csv")
    export_table(REVIEWED, DOCUMENTS, RECORD, tmp_path / "t.xlsx")

    rows, book = read_csv(tmp_path / "t.csv"), openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert [[row["Review: Rent?"], row["Review: Deposit?"]] for row in rows] == [[CORRECTED, CHECKED], ["", DOUBTFUL]]
    assert [row[2:] for row in book["Review"].values][1:3] == [
        ("=1,250", "corrected by a person", "1,200 euros"),
        ("not stated", CHECKED, ""),
    ]
    assert len({book["Table"][place].fill.fgColor.rgb for place in ("B2", "C2", "B3", "C3")}) == 4


def test_a_word_table_has_footnotes_and_remarks_and_is_split_to_fit_the_page(tmp_path):
    more = tuple(f"Question {number}?" for number in range(4))
    export_table(replace(REVIEWED, columns=REVIEWED.columns + more), DOCUMENTS, RECORD, tmp_path / "t.docx")

    rows = word_files.rows(tmp_path / "t.docx")
    assert [row[:3] for row in rows[:4]] == [
        ["Document", "Rent?", "Deposit?"],
        ["lease.pdf", f"=1,250{{1}}\n{CORRECTED}", f"not stated\n{CHECKED}"],
        ["合同.png", "not asked yet", f"三个月{{2}}\n{DOUBTFUL}"],
        ["Document", "Question 3?"],
    ]
    assert "read by OCR" in word_files.footnotes(tmp_path / "t.docx")[2]
    assert word_files.paragraphs(tmp_path / "t.docx")[1].startswith("2 of 12 cells checked, 1 corrected, 1 doubtful.")


def test_a_yes_or_no_cell_says_so_and_owns_up_to_having_found_nothing(tmp_path):
    cells = TableCell("a", "Pets?", "Cats are welcome.", yes_no="yes"), TableCell("a", "Pool?", None, yes_no="no")

    export_table(Table(1, "Flats", ("Pets?", "Pool?"), ("a",), cells), DOCUMENTS, RECORD, tmp_path / "t.csv")

    (row,) = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert (row["Pets?"], row["Pool?"]) == ("Yes", "No")
    assert "nothing found" in row["Review: Pool?"] and "nothing found" not in row["Review: Pets?"]
