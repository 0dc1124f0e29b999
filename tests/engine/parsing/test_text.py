import pytest

from engine.parsing.flow import PAGE_CHARACTERS
from tests.engine.parsing.samples import PROSE, blocks, place_of, read_bytes, rows

CAFE = "Renée opens the café at seven. Don’t forget that the deposit is €250.\n\nGuests pay £4 for a crème brûlée."
TABLE = [[("Name", "José, Jr"), ("Fee", "12,5")], [("Name", "Anna"), ("Fee", "8")]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(CAFE, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")]
    + [("合同金额为五万元，付款期限是三十天。", "gb18030"), ("Договор действует до конца года.", "cp1251")],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (page,) = read_bytes(tmp_path, "NOTES.TXT", text.replace("\n", "\r\n").encode(encoding))
    assert blocks(page) == text.split("\n\n")


def test_nul_and_terminal_colours_are_dropped(tmp_path):
    (page,) = read_bytes(tmp_path, "a.txt", f"{CAFE}\0 \x1b[32mDone\x1b[0m. {PROSE}".encode())
    assert page.text.endswith(f"crème brûlée. Done. {PROSE}")


def test_wrapped_lines_join_and_a_list_of_records_does_not(tmp_path):
    wrapped = "The board met in March to settle the dredging of the\nbasin, which had silted up."
    records = ["Box K-17 holds the passports and the birth certificates", "Box M-02 holds the winter coats and boots"]
    (page,) = read_bytes(tmp_path, "a.txt", "\n".join([wrapped, "", *records]).encode())
    assert blocks(page) == [wrapped.replace("\n", " "), *records]


@pytest.mark.parametrize(
    "content",
    [
        'Name,Fee\n"José, Jr","12,5"\nAnna,8\n',
        "Name;Fee\r\nJosé, Jr;12,5\r\nAnna;8",
        "Name\tFee\rJosé, Jr\t12,5\rAnna\t8\r",
        "sep=;\nName;Fee\nJosé, Jr;12,5\nAnna;8\n",
        "Fees for 2024;\n;\nName;Fee\nJosé, Jr;12,5\n;\n\nAnna;8\n\n",
        ";Name;Fee;;\n;José, Jr;12,5;;\n;Name;Fee;;\n;Anna;8;;\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_laid_out(tmp_path, content):
    (page,) = read_bytes(tmp_path, "fees.csv", content.encode())
    assert rows(page) == TABLE


def test_units_under_the_headings_join_them(tmp_path):
    (page,) = read_bytes(tmp_path, "a.csv", b"Boat,Length,Port\n,(m),\nTern,12,Hull\nSkua,9,Wick\n")
    assert rows(page)[0] == [("Boat", "Tern"), ("Length (m)", "12"), ("Port", "Hull")]
    assert place_of(page, "Skua") == "Row 4"


def test_a_long_table_goes_on_to_further_pages_with_its_headings(tmp_path):
    content = "Code,Item\n" + "".join(f"K{n},spare part number {n}\n" for n in range(20_000))
    pages = read_bytes(tmp_path, "a.csv", content.encode())
    assert max(len(page.text) for page in pages) < PAGE_CHARACTERS + 100
    assert sum(len(rows(page)) for page in pages) == 20_000
    assert (blocks(pages[-1])[0], place_of(pages[-1], "K19999")) == ("Code Item", "Row 20001")


def test_one_endless_line_is_split_between_sentences(tmp_path):
    text = " ".join([PROSE] * 1500)
    pages = read_bytes(tmp_path, "a.txt", text.encode())
    assert len(pages) > 1
    assert " ".join(line for page in pages for line in blocks(page)) == text


def test_markdown_loses_its_marks_and_keeps_its_structure(tmp_path):
    content = "# Fees\n\nPay **by [card](x.html)**\nonly.\n\n| Name | Fee |\n|--|--|\n| José, Jr | 12,5 |\n| Anna | 8 |"
    (page,) = read_bytes(tmp_path, "a.md", content.encode())
    assert blocks(page)[:2] == ["Fees", "Pay by card only."]
    assert (rows(page), place_of(page, "Anna")) == (TABLE, "Section “Fees”")


def test_html_tables_follow_their_spans(tmp_path):
    content = """<table><thead><tr><th rowspan=2>Port<th colspan=2>Boats<tr><th>In<th>Out</thead>
        <tr><td rowspan=2>Hull<td>1<td>2<tr><td>3<td>4</table>"""
    (page,) = read_bytes(tmp_path, "a.html", content.encode())
    assert rows(page)[1] == [("Port", "Hull"), ("Boats In", "3"), ("Boats Out", "4")]


@pytest.mark.parametrize(
    "attribute", ["hidden", 'style="display: none"', 'style="color:#FFF"', 'style="font-size:1px"', 'class="gone"']
)
def test_hidden_html_is_reported_and_not_read(tmp_path, attribute):
    content = f"""<style>.gone {{ visibility: hidden }}</style><script>run()</script><!-- remark -->
        <p>Open <span {attribute}>never <b>ever</b></span>daily.<p style="color:white;background:navy">Welcome"""
    (page,) = read_bytes(tmp_path, "a.htm", content.encode())
    assert (blocks(page), page.hidden) == (["Open daily.", "Welcome"], "never ever")


def test_nothing_that_a_page_links_to_is_read(tmp_path):
    (tmp_path / "other.txt").write_text("private words")
    link = (tmp_path / "other.txt").as_uri()
    content = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{link}">]><p>Open &x;<iframe src="{link}"></iframe>'
    (page,) = read_bytes(tmp_path, "a.xhtml", content.encode())
    assert "Open" in page.text
    assert "private" not in page.text


@pytest.mark.parametrize(
    "content",
    [
        "Boat\tBerth\tFee\nTern\t\t120\nSkua\t14\t95\n",
        "Boat   Berth   Fee\nTern           120\nSkua      14    95\n",
        "+------+-------+-----+\n| Boat | Berth | Fee |\n|---|---|---|\n| Tern |       | 120 |\n| Skua | 14 | 95 |\n",
    ],
)
def test_an_empty_cell_of_a_typed_table_shifts_no_other(tmp_path, content):
    (page,) = read_bytes(tmp_path, "a.txt", content.encode())
    assert rows(page) == [[("Boat", "Tern"), ("Fee", "120")], [("Boat", "Skua"), ("Berth", "14"), ("Fee", "95")]]


def test_an_unclosed_quote_is_reported_and_swallows_no_row(tmp_path):
    page, report = read_bytes(tmp_path, "a.csv", b'Item,Size,Fee\nPipe,"5 inch,12\nRope,3,40\n')
    assert [row[-1] for row in rows(page)] == [("Fee", "12"), ("Fee", "40")]
    assert (report.state, report.place, "not closed" in report.reason) == ("unread", "Row 2", True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Rent ~~900~~750"),
        ("a.html", "Rent <del>900</del><ins>750</ins>"),
        ("a.html", "<style>@media screen{p > b{text-decoration: line-through red}}</style><p>Rent <b>900</b>750"),
        ("a.html", "<style>@media print{p{display:none}} p{opacity:0; transition:1s}</style><p>Rent <s>900</s>750"),
        ("a.log", "\x1b[1;38;5;9mRent\x1b[0m \x1b[9m900\x1b[0m7\x1b[32m50\x1b[m\x1b[K"),
    ],
)
def test_struck_text_is_reported_and_not_read(tmp_path, name, content):
    (page,) = read_bytes(tmp_path, name, content.encode())
    assert (page.text, page.struck) == ("Rent 750", "900")


def test_a_symbol_that_lost_its_font(tmp_path):
    (page,) = read_bytes(tmp_path, "a.html", b"<p>50 &#xf06d;g &#xf0b1; 5")
    assert page.text == "50 µg ± 5"


def test_clauses_that_a_style_sheet_numbers(tmp_path):
    content = """<style>body{counter-reset:part} ol{counter-reset:n} li{counter-increment:n; display:block}
        h2::before{counter-increment:part; content:"Part " counter(part, upper-roman)}
        li::before{content:counters(n, ".") " "}</style>
        <h2>Fees</h2><h2>Term</h2><ol><li>Start<li>End<ol><li>By post<li>By hand</ol><li>Renewal</ol>"""
    (page,) = read_bytes(tmp_path, "a.html", content.encode())
    assert blocks(page) == [
        "Part I Fees",
        "Part II Term",
        "1 Start",
        "2 End",
        "2.1 By post",
        "2.2 By hand",
        "3 Renewal",
    ]


def test_a_web_form_says_what_was_chosen_and_a_frame_is_reported(tmp_path):
    content = """<input type=radio>Yes <input type=radio checked>No <span role=checkbox aria-checked=true></span>Paid
        <select><option>Gold<option selected>Silver</select><iframe srcdoc="Terms"></iframe>"""
    page, frames = read_bytes(tmp_path, "a.html", content.encode())
    assert (page.text, frames.state) == ("☐ Yes ☒ No ☒ Paid Silver", "unread")
