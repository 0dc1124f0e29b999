"""Type in the colour of what lies behind it is hidden text. On any other colour it is read."""

import io

import openpyxl
import pptx
import pytest
import xlsxwriter
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.colors import Color
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Pt

from tests.engine.parsing.marked_files import NAVY, WHITE, marked_as, painted, saved, text_box
from tests.engine.parsing.samples import blocks, read_bytes


@pytest.mark.parametrize("ending", ["docx", "doc", "rtf", "odt"])
def test_in_a_document(tmp_path, ending):
    (page,) = read_bytes(tmp_path, f"a.{ending}", marked_as(ending))
    assert blocks(page)[7:11] == ["Plain words.", "On a band", "Room Fee", "Hall 90"]
    assert page.hidden == "unseen unshaded"


@pytest.mark.parametrize("ending", ["docx", "doc", "rtf", "odt"])
def test_on_a_dark_page(tmp_path, ending):
    (page,) = read_bytes(tmp_path, f"a.{ending}", marked_as(f"dark.{ending}"))
    assert (blocks(page), page.hidden) == (["1. Doors open.", "2. Music starts."], "")


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_in_a_cell(tmp_path, ending):
    (page,) = read_bytes(tmp_path, f"a.{ending}", marked_as(ending))
    assert blocks(page, "columns") == ["Port Fee Terms"]
    assert blocks(page, "row")[1:] == ["Leith 80 Paid early", "Cork", "Oban 55"]  # A rule colours the last.
    assert page.hidden == "unseen 777 blacked"


@pytest.mark.parametrize("ending", ["pptx", "ppt", "odp"])
def test_on_a_slide(tmp_path, ending):
    first, dark = read_bytes(tmp_path, f"a.{ending}", marked_as(ending))
    assert blocks(first)[:4] == ["Berths cost 90", "On its own fill", "On a band", "On a picture"]
    assert blocks(dark) == ["On a dark slide", "Boat Fee", "Tern"]
    assert (first.hidden, dark.hidden) == ("unseen themed", "whitened celled")


def test_a_slide_takes_its_colours_from_its_master_and_theme(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Berths"
    text_box(slide, 200, "White", WHITE)
    text_box(slide, 300, "Ground", MSO_THEME_COLOR.BACKGROUND_1)
    for top, text in ((400, "Filled"), (450, "Unfilled")):  # A shape's type is white unless it says otherwise.
        (shape := slide.shapes.add_shape(MSO_SHAPE.OVAL, Pt(100), Pt(top), Pt(200), Pt(30))).text = text
    shape.fill.background()

    def hidden():
        return read_bytes(tmp_path, "a.pptx", saved(deck))[0].hidden

    assert hidden() == "White Ground Unfilled"
    painted(deck.slide_master.background, NAVY)
    assert hidden() == ""
    deck.slide_master.element.find("{*}clrMap").set("bg1", "dk1")
    deck.slide_master.background.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_1
    assert hidden() == "Berths Ground"


def test_a_cell_s_colour_by_theme_palette_or_number_format(tmp_path):
    book = openpyxl.Workbook()
    for row, (text, colour, fill) in enumerate(
        [
            ("themed", Color(theme=0), None),
            ("indexed", Color(indexed=9), None),
            ("Grey", Color(theme=0, tint=-0.5), None),
            ("On accent", Color(theme=0), PatternFill("solid", Color(theme=4))),
            ("Hatched", Color(theme=0), PatternFill("darkGrid")),
        ],
        1,
    ):
        cell = book.active.cell(row, 1, text)
        cell.font, cell.fill = Font(color=colour), fill or PatternFill()
    for row, value in ((6, 41), (7, -42)):
        book.active.cell(row, 1, value).number_format = "0;[White]0"
    book.save(file := io.BytesIO())
    (page,) = read_bytes(tmp_path, "a.xlsx", file.getvalue())
    assert (blocks(page), page.hidden) == (["Grey", "On accent", "Hatched", "41"], "themed indexed -42")


def test_white_cells_show_in_a_styled_table_and_in_a_chart(tmp_path):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, white = book.add_worksheet("Fees"), book.add_format({"font_color": "white"})
        columns = [{"header": name, "header_format": white} for name in ("Port", "Fee")]
        sheet.add_table("A1:B2", {"columns": columns, "data": [["Hull", 12]]})
        sheet.write_row("A5", ["May", 31], white)
        chart = book.add_chart({"type": "column"})
        chart.add_series({"categories": "=Fees!$A$5:$A$5", "values": "=Fees!$B$5:$B$5"})
        sheet.insert_chart("D1", chart)
    (page,) = read_bytes(tmp_path, "a.xlsx", file.getvalue())
    assert (blocks(page), page.hidden) == (["Fees", "Port Fee", "Hull 12", "May 31"], "May 31")
