import datetime as dt

import docx
import odfdo
import openpyxl
import pptx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from ebooklib import epub
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.engine.parsing.samples import blocks, place_of, read, read_bytes, rows

GRID = [("Boat", "Berth"), ("Tern", "14")]
ROW = [("Boat", "Tern"), ("Berth", "14")]
W = nsdecls("w")


def fill(table):
    for row, cells in enumerate(GRID):
        for column, text in enumerate(cells):
            table.cell(row, column).text = text


def test_word_tables_notes_boxes_comments_and_numbers(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour office"
    document.add_heading("Mooring", 1)
    paragraph = document.add_paragraph("Pay in advance.", "List Number")
    document.add_comment(paragraph.runs, "Too strict?", "Ines")
    paragraph._p.append(parse_xml(f'<w:r {W}><w:footnoteReference w:id="7"/></w:r>'))
    notes = (
        f'<w:footnotes {W}><w:footnote w:id="7"><w:p><w:r><w:t>By card.</w:t></w:r></w:p></w:footnote></w:footnotes>'
    )
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), document.part.package)
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    paragraph = document.add_paragraph("Leave by ", "List Number")
    for markup in (
        "<w:del {}><w:r><w:delText>ten</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>noon.</w:t></w:r></w:ins>",
        "<w:r {}><w:pict><w:txbxContent><w:p><w:r><w:t>No fishing</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>",
    ):
        paragraph._p.append(parse_xml(markup.format(W)))
    paragraph.add_run("unseen").font.hidden = True
    paragraph.add_run(" white").font.color.rgb = RGBColor(255, 255, 255)
    fill(document.add_table(2, 2))
    document.save(tmp_path / "a.docx")
    (page,) = read(tmp_path / "a.docx")
    assert blocks(page)[:7] == [
        "Harbour office",
        "Mooring",
        "1. Pay in advance.",
        "Comment by Ines on “Pay in advance”: Too strict?",
        "Footnote 1: By card.",
        "2. Leave by noon.",
        "No fishing",
    ]
    assert (rows(page), place_of(page, "Tern"), page.hidden) == ([ROW], "Section “Mooring”", "unseen white")


def test_each_slide_is_a_page_with_its_notes_tables_and_charts(tmp_path):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Berths"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Inside a group"
    fill(slide.shapes.add_table(2, 2, 0, 10**6, 10**6, 10**6).table)
    figures = CategoryChartData()
    figures.categories = ["May"]
    figures.add_series("Visits", [31])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 3 * 10**6, 10**6, 10**6, figures)
    slide.notes_slide.notes_text_frame.text = "Mention the waiting list."
    deck.save(tmp_path / "a.pptx")
    empty, page = read(tmp_path / "a.pptx")
    assert (empty.text, page.number, page.place) == ("", 2, "Slide 2")
    assert blocks(page)[:2] == ["Berths", "Inside a group"]
    assert rows(page) == [ROW, [("", "May"), ("Visits", "31")]]
    assert place_of(page, "waiting list") == "Slide 2, notes"


def test_each_sheet_is_a_page_with_figures_as_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Fees")
    for row in (
        ["Fees for the season"],
        [],
        ["Port", "Due", "Fee", "Rise", "Code"],
        ["Hull", dt.date(2024, 3, 15), 1250.5, 0.075, 42],
        [None, None, "=C4*2", 0.1 + 0.2],
    ):
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    for cell, pattern in {"C4": '"£"#,##0.00', "D4": "0.0%", "E4": "00000"}.items():
        sheet[cell].number_format = pattern
    book.save(tmp_path / "a.xlsx")
    first, page = read(tmp_path / "a.xlsx")
    assert (first.text, page.number, place_of(page, "2024-03-15")) == ("Read me first", 2, "Sheet Fees, row 4")
    assert rows(page) == [
        [("Port", "Hull"), ("Due", "2024-03-15"), ("Fee", "£1,250.50"), ("Rise", "7.5%"), ("Code", "00042")],
        [("Port", "Hull"), ("Fee", "=C4*2"), ("Rise", "0.3")],
    ]


def test_a_long_sheet_does_not_shift_the_numbers_of_later_sheets(tmp_path):
    book = openpyxl.Workbook()
    for number in range(300):
        book.active.append([number, "word " * 200])
    book.create_sheet("Last").append(["end"])
    book.save(tmp_path / "a.xlsx")
    assert [page.place for page in read(tmp_path / "a.xlsx")] == ["Sheet Sheet", "Sheet Last", "Sheet Sheet, part 2"]


def test_a_second_table_beside_the_first_has_its_own_headings(tmp_path):
    (page,) = read_bytes(tmp_path, "a.csv", b"Boat,Crew\nTern,4\nSkua,2,,Port,Fee\nAuk,3,,Hull,9\n")
    assert rows(page)[-1] == [("Boat", "Auk"), ("Crew", "3"), ("Port", "Hull"), ("Fee", "9")]


def test_open_document_text(tmp_path):
    document = odfdo.Document("text")
    paragraph = odfdo.Paragraph("Pay in advance.")
    paragraph.insert_note(after="advance", note_id="n1", citation="1", body="By card.")
    table = odfdo.Table("Berths")
    table.set_values(GRID)
    document.body.clear()
    document.body.extend([odfdo.Header(1, "Mooring"), paragraph, table])
    document.save(tmp_path / "a.odt")
    (page,) = read(tmp_path / "a.odt")
    assert (blocks(page)[:3], rows(page)) == (["Mooring", "Pay in advance.", "Footnote 1: By card."], [ROW])


def test_rich_text(tmp_path):
    content = (
        rb"{\rtf1\ansi\ansicpg1252 Caf\'e9 | bar {\v unseen}\u-10179?\u-8704?\par "
        rb"\trowd\cellx1\cellx2 Boat\cell Berth\cell\row\trowd\cellx1\cellx2 Tern\cell 14\cell\row}"
    )
    (page,) = read_bytes(tmp_path, "a.rtf", content)
    assert (blocks(page)[0], rows(page), page.hidden) == ("Café | bar 😀", [ROW], "unseen")


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    book = epub.EpubBook()
    book.set_title("Tides")
    chapters = [
        epub.EpubHtml(file_name=f"{t}.xhtml", content=f"<h2>{t}</h2><p>About {t}.</p>") for t in ("Ebb", "Flood")
    ]
    for item in (*chapters, epub.EpubNcx()):
        book.add_item(item)
    book.spine = chapters[::-1]
    epub.write_epub(tmp_path / "a.epub", book)
    (page,) = read(tmp_path / "a.epub")
    assert blocks(page) == ["Tides", "Flood", "About Flood.", "Ebb", "About Ebb."]
    assert place_of(page, "About Ebb") == "Section “Ebb”"
