"""Rows that a page break cuts, merged cells, and headings of several rows."""

import pymupdf
import pytest

from tests.engine.parsing.samples import PROSE, blocks, boxes_of, read_bytes, read_pdf, rows, write_right

HEADINGS = ("Event", "Terms")
FIRE = ("Fire", "Covered in full, including smoke.")
CUT = ("Flood", "Covered for the cellar, provided that the")
REST = ("", "drains are cleared. The excess is 650.")
STORM = ("Storm", "Covered except for fences and gates.")


def write_table(page, table, ruled, y=100):
    for at, row in enumerate(table):
        for x0, x1, text in zip((72, 170), (170, 450), row, strict=True):
            page.insert_text((x0 + 4, y + 22 * at + 15), text, fontname="hebo" if row == HEADINGS else "helv")
            if ruled:
                page.draw_rect((x0, y + 22 * at, x1, y + 22 * at + 22))


@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("repeated", [[], [HEADINGS]])
@pytest.mark.parametrize("more", [[], [STORM], [STORM, FIRE]])
def test_a_row_that_a_page_break_cuts_keeps_its_label(tmp_path, ruled, repeated, more):
    document = pymupdf.open()
    for number, (table, y) in enumerate([([HEADINGS, FIRE, CUT], 700), ([*repeated, REST, *more], 80)], 1):
        write_table(page := document.new_page(), table, ruled, y)
        page.insert_text((72, 40), "Schedule of cover")
        page.insert_text((290, 815), str(number))
    page = read_pdf(tmp_path, document)[1]
    assert rows(page) == [list(zip(HEADINGS, row, strict=True)) for row in [("Flood", REST[1]), *more]]
    assert len(boxes_of(page, f"Flood {REST[1]}")) == 1


@pytest.mark.parametrize("ruled", [False, True])
def test_a_label_that_is_cut_too_is_made_whole(tmp_path, ruled):
    document = pymupdf.open()
    write_table(document.new_page(), [HEADINGS, FIRE, ("Flood and", CUT[1])], ruled, 700)
    write_table(document.new_page(), [HEADINGS, ("damp", REST[1]), STORM], ruled)
    assert rows(read_pdf(tmp_path, document)[1])[0][0] == ("Event", "Flood and damp")


@pytest.mark.parametrize(
    ("last", "first", "label"),
    [
        (("Losses on boats that were", "", ""), ("broken up", "5", "6"), "Losses on boats that were broken up"),
        (("Grants", "", ""), ("", "5", "6"), "Grants"),
        (("Grants", "7", "8"), ("", "5", "6"), "5"),  # A total.
    ],
)
def test_figures_overleaf_get_only_a_label_that_has_none(tmp_path, last, first, label):
    document = pymupdf.open()
    for table in ([("", "In", "Out"), ("Fees", "1", "2"), ("Dues", "3", "4"), last], [first, ("Tolls", "9", "9")]):
        page = document.new_page()
        for at, (name, *values) in enumerate(table):
            page.insert_text((72, 100 + 13 * at), name, fontsize=10)
            for column, value in enumerate(values):
                write_right(page, 380 + 70 * column, 100 + 13 * at, value)
    row = rows(read_pdf(tmp_path, document)[1])[0]
    assert (row[0][1], row[-1]) == (label, ("Out", "6"))


def test_a_new_entry_overleaf_keeps_its_own_label(tmp_path):
    document = pymupdf.open()
    write_table(document.new_page(), [HEADINGS, FIRE, ("JAK", "Janus kinase")], False, 700)
    write_table(document.new_page(), [HEADINGS, ("JV", "joint venture"), STORM], False)
    assert rows(read_pdf(tmp_path, document)[1])[0][0] == ("Event", "JV")


def test_text_after_a_table_that_ended_its_page_is_no_row(tmp_path):
    document = pymupdf.open()
    write_table(document.new_page(), [HEADINGS, FIRE, STORM], False, 700)
    document.new_page().insert_textbox((174, 80, 450, 300), PROSE)
    assert blocks(read_pdf(tmp_path, document)[1], "paragraph") == [PROSE]


@pytest.mark.parametrize("font", ["helv", "hebo"])
def test_merged_cells_of_a_ruled_table_keep_their_grid(tmp_path, font):
    cells = [  # Row, column, height, width.
        (0, 0, 2, 1, "Route"), (0, 1, 2, 1, "Season"), (0, 2, 1, 2, "Fare"),
        (1, 2, 1, 1, "Adult"), (1, 3, 1, 1, "Child"),
        (2, 0, 3, 1, "North quay"), (2, 1, 1, 1, "Summer"), (2, 2, 1, 1, "12"), (2, 3, 1, 1, "6"),
        (3, 1, 1, 1, "Autumn"), (3, 2, 1, 1, "10"), (3, 3, 2, 1, "5"), (4, 1, 1, 1, "Winter"), (4, 2, 1, 1, "9"),
        (5, 0, 1, 1, "Island"), (5, 1, 1, 1, "All year"), (5, 2, 1, 2, "Free"),
    ]  # fmt: skip
    document = pymupdf.open()
    page = document.new_page()
    for row, column, height, width, text in cells:
        box = pymupdf.Rect(72 + 100 * column, 100 + 20 * row, 72 + 100 * (column + width), 100 + 20 * (row + height))
        page.draw_rect(box)
        x, y = (box.tl + box.br) / 2
        page.insert_text((x - pymupdf.get_text_length(text) / 2, y + 4), text, fontname=font if row < 2 else "helv")
    page.insert_textbox((72, 240, 520, 400), PROSE)
    (read,) = read_pdf(tmp_path, document)
    table = [
        ("North quay", "Summer", "12", "6"),
        ("North quay", "Autumn", "10", "5"),
        ("North quay", "Winter", "9", "5"),
        ("Island", "All year", "Free", "Free"),
    ]
    assert rows(read) == [list(zip(("Route", "Season", "Fare Adult", "Fare Child"), row, strict=True)) for row in table]
    assert blocks(read, "paragraph") == [PROSE]


def test_rows_between_two_rules_stay_rows(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    for x in (72, 200):
        page.draw_rect((x, 100, x + 128, 120))
        page.draw_rect((x, 120, x + 128, 170))
    for y, row in ((114, ("Boat", "Fee")), (134, ("Tern", "40")), (148, ("Skua", "55")), (162, ("Auk", "20"))):
        for x, text in zip((76, 204), row, strict=True):
            page.insert_text((x, y), text)
    assert rows(read_pdf(tmp_path, document)[0])[1] == [("Boat", "Skua"), ("Fee", "55")]


def html_rows(tmp_path, *lines):
    table = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in line.split("|")) + "</tr>" for line in lines)
    table = table.replace("<td>>", "<td colspan=3>")
    return rows(read_bytes(tmp_path, "table.html", f"<meta charset=utf-8><table>{table}</table>".encode())[0])


@pytest.mark.parametrize(
    ("above", "heading"),
    [
        (["|Year Ended|Year Ended", "|June 30, 2019|June 30, 2018"], "Year Ended June 30, {}"),
        (["|Year Ended|Year Ended", "(In thousands)|2019|2018"], "Year Ended {}"),
        (["|Year Ended|", "|June 30,|", "|2019|2018"], "Year Ended June 30, {}"),
        (["|Year Ended|", "|June 30,|June 30,", "|2019|2018"], "Year Ended June 30, {}"),
        (["||Year Ended", "|2019|2018", "||(in millions)"], "Year Ended {} (in millions)"),
        (["|2019|2018", "|£000|£000"], "{} £000"),
        (["For the year ended:|2019|2018"], "{}"),
    ],
)
def test_headings_of_several_rows_stay_over_their_own_columns(tmp_path, above, heading):
    read = html_rows(tmp_path, *above, "Fees|$2,756|$2,926", "Dues|14|15")
    assert [row[1:] for row in read] == [
        [(heading.format(2019), first), (heading.format(2018), second)]
        for first, second in (("$2,756", "$2,926"), ("14", "15"))
    ]


def test_headings_over_the_middle_of_their_columns_and_figures_in_three_cells(tmp_path):
    read = html_rows(tmp_path, "||North|||South|", "|In|Out|Net|In|Out|Net", "May|1|2|3|4|5|6", "June|1|2|3|4|5|6")
    assert [heading for heading, _ in read[0][1:]] == [
        f"{a} {b}" for a in ("North", "South") for b in ("In", "Out", "Net")
    ]
    read = html_rows(tmp_path, "|>2019|>2018", "Fees|$|2,756||$|(45|)", "Dues||14|||15|")
    assert [row[1:] for row in read] == [[("2019", "$2,756"), ("2018", "$(45)")], [("2019", "14"), ("2018", "15")]]


@pytest.mark.parametrize("first", ["Founded|1998|2004", "Support|Email|Phone"])
def test_a_first_row_of_years_or_words_is_data(tmp_path, first):
    read = html_rows(tmp_path, "|Tern|Skua", first, "Fee|40|55", "Crew|2|3")
    assert read[0] == list(zip(("", "Tern", "Skua"), first.split("|"), strict=True))
