import pymupdf
import pytest

from engine.parsing.ocr import recognise
from tests.engine.parsing import drawn_charts as charts
from tests.engine.parsing.samples import blocks, boxes_of, read_bytes, read_pdf, rows

PORTS = ["North quay", "Old town", "Island"]
SEASONS = {"Summer": [82, 47, 63], "Winter": [31, 58, 12]}
CAPTION = "Figure 3. Ferry passengers, in thousands"
TABLE = [
    [("", port), *((season, str(values[at])) for season, values in SEASONS.items())] for at, port in enumerate(PORTS)
]


def read_through(folder, document):
    (page,) = read_pdf(folder, document)
    assert [(figure.caption, figure.pending) for figure in page.unread_figures] == [(CAPTION, True)]
    return recognise(folder / "made.pdf", "made.pdf", page)


def measured(page):
    cells = [cell for block in page.blocks if block.kind == "row" for cell in block.cells[1:]]
    assert all(cell.estimate for cell in cells)
    return {
        name: [float(page.text[c.start : c.end].removeprefix("about ")) for c in cells if c.heading == name]
        for name in {cell.heading for cell in cells}
    }


@pytest.mark.parametrize("pictured", [False, True])
def test_grouped_bars_become_a_table_after_their_caption(tmp_path, pictured):
    page = read_through(tmp_path, charts.report(charts.columns, PORTS, SEASONS, pictured=pictured))
    assert (rows(page), page.unread_figures) == (TABLE, ())
    assert blocks(page)[1:3] == [CAPTION, "Summer Winter"]
    assert [block.figure for block in page.blocks] == [False, False, True, True, True, True, False]
    assert [(cell.colour, cell.estimate) for cell in page.blocks[3].cells[1:]] == [("blue", False), ("orange", False)]
    assert boxes_of(page, "58")[0].contains((274, 200))
    assert boxes_of(page, "timetable")[0].y0 > 450


@pytest.mark.parametrize("pictured", [False, True])
@pytest.mark.parametrize("draw", [charts.lying, charts.pie])
def test_lying_bars_and_slices_keep_their_labels(tmp_path, draw, pictured):
    shares = {"Cars": 55, "Bicycles": 15, "Walkers": 30}
    page = read_through(tmp_path, charts.report(draw, shares, pictured=pictured))
    assert {label: value for (_, label), (_, value) in rows(page)} == {k: f"{v}%" for k, v in shares.items()}


def test_values_that_are_not_printed_are_estimates(tmp_path):
    bars = read_through(tmp_path, charts.report(charts.columns, PORTS, SEASONS, printed=False))
    assert measured(bars) == {name: pytest.approx(values, abs=1) for name, values in SEASONS.items()}
    series = {"Summer": [20, 45, 90, 70], "Winter": [60, 35, 30, 10]}
    lines = read_through(tmp_path, charts.report(charts.curves, range(2019, 2023), series))
    assert measured(lines) == {name: pytest.approx(values, abs=1) for name, values in series.items()}
    assert [row[0][1] for row in rows(lines)] == ["2019", "2020", "2021", "2022"]


def test_a_chart_that_cannot_be_read_is_listed_and_gives_no_rows(tmp_path):
    page = read_through(tmp_path, charts.report(charts.columns, ["", "", ""], SEASONS, pictured=True))
    assert [(figure.caption, figure.pending) for figure in page.unread_figures] == [(CAPTION, False)]
    assert not rows(page)
    assert "82" not in page.text


def test_a_picture_file_can_be_a_chart(tmp_path):
    picture = charts.report(charts.columns, PORTS, SEASONS)[0].get_pixmap(clip=charts.AREA, dpi=130)
    (page,) = read_bytes(tmp_path, "chart.jpg", picture.tobytes("jpeg"))
    assert rows(recognise(tmp_path / "chart.jpg", "chart.jpg", page)) == TABLE


def test_the_shaded_cells_of_a_table_are_no_chart(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    for row, (label, edge) in enumerate([("Fares", 200), ("Berths", 230), ("Fuel", 260)]):
        y = 100 + 28 * row
        for x0, x1 in ((72, edge), (edge, 330), (330, 420)):
            page.draw_rect((x0, y, x1, y + 14), color=None, fill=(0.8, 0.9, 1))
        for x, text in ((75, label), (290, f"{120 + row}"), (380, f"{310 + row}")):
            page.insert_text((x, y + 11), text, fontsize=9)
    assert read_pdf(tmp_path, document)[0].unread_figures == ()
