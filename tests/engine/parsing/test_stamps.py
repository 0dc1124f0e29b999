"""Watermarks, Bates numbers and running lines are on the page, and in no sentence."""

import textwrap

import pymupdf
import pytest

from engine.parsing.ocr import recognise
from engine.parsing.outline import Outline
from engine.text.terms import terms
from tests.engine.parsing.samples import PROSE, cited, passages_of, read_pdf, scanned, write_lines

LINES = textwrap.wrap(PROSE, 75)
PALE = (0.75, 0.75, 0.75)


def slanted(page, text, x=130, y=260, **style):
    page.insert_text((x, y), text, morph=(pymupdf.Point(x, y), pymupdf.Matrix(40)), **style)


def tiles(write):
    return lambda page: [write(page, 30 + 190 * x, 102 + 70 * y) for x in range(3) for y in range(6)]


MARKS = {
    "Licensed to user 77": tiles(lambda page, x, y: page.insert_text((x, y), "Licensed to user 77", color=PALE)),
    "ada@quay.example": tiles(lambda page, x, y: slanted(page, "ada@quay.example", x, y, fill_opacity=0.3)),
    "Property of Tern Ltd": tiles(lambda page, x, y: page.insert_text((x, y), "Property of Tern Ltd", color=(1, 0, 0))),
    "Harbour Trust": lambda page: page.insert_text((150, 135), "Harbour Trust", fontsize=48, color=PALE, overlay=False),
    "Printed for Ada": lambda page: page.insert_text((200, 114), "Printed for Ada", fill_opacity=0.25),
    "Prepared for Ada": lambda page: page.insert_text((200, 106.5), "Prepared for Ada", fontsize=4, color=PALE),
    "SUPERSEDED": lambda page: page.insert_text((120, 135), "SUPERSEDED", fontsize=50, color=(1, 0, 0)),
    "DRAFT": lambda page: page.insert_text((150, 500), "DRAFT", fontsize=80, color=PALE),
    "Not for filing": lambda page: slanted(page, "Not for filing", fontsize=50, color=PALE),
}


def asides(page):
    return [(block.aside, page.text[block.start : block.end]) for block in page.blocks if block.aside]


@pytest.mark.parametrize("mark", MARKS)
def test_a_watermark_is_kept_once_and_is_in_no_passage(tmp_path, mark):
    document = pymupdf.open()
    write_lines(page := document.new_page(), LINES)
    MARKS[mark](page)
    (read,) = read_pdf(tmp_path, document)
    assert (read.text, asides(read)) == (f"{PROSE}\n{mark}", [("stamp", mark)])
    (passage,) = passages_of([read])
    assert passage.full_text == PROSE
    assert passage.terms.endswith(" ".join(terms(mark, "en")))


def test_pale_titles_grey_cells_and_slanted_labels_are_content(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 85), "Harbour report", fontsize=36, color=PALE)
    write_lines(page, LINES)
    write_lines(page, ["Not applicable"] * 8, y=300, color=PALE)
    for at, month in enumerate(["January", "February", "March"]):
        slanted(page, month, 100 + 50 * at, 600)
    (read,) = read_pdf(tmp_path, document)
    assert (asides(read), read.text.count("Not applicable")) == ([], 8)


@pytest.mark.parametrize("typed", [True, False])
def test_a_watermark_over_a_scan_neither_hides_nor_joins_its_words(tmp_path, typed):
    document = pymupdf.open()
    write_lines(document.new_page(width=500, height=330), LINES)
    document = scanned(document) if typed else document
    if typed:
        document[0].insert_text((90, 140), "CONFIDENTIAL", fontsize=44, fill_opacity=0.4)
    else:
        slanted(document[0], "DRAFT COPY", 150, 320, fontsize=34, color=(0.6, 0.6, 0.6))
    (waiting,) = read_pdf(tmp_path, document if typed else scanned(document))
    read = recognise(tmp_path / "made.pdf", "made.pdf", waiting)
    assert [passage.text for passage in passages_of([read])] == [PROSE]
    assert asides(read) == [("stamp", "CONFIDENTIAL" if typed else "DRAFT COPY")]


def broken_sentence(head, foot, **style):
    """Two pages whose margins stand as close to the text as its lines do to each other."""
    document = pymupdf.open()
    for number, (lines, y) in enumerate([(LINES[:2], 785), (LINES[2:], 53)], 1):
        write_lines(page := document.new_page(height=842), lines, y=y)
        page.insert_text((72, 40), head(number), **style)
        page.insert_text((400, 811), foot(number))
    return document


@pytest.mark.parametrize("stamp", ["OVO-00011{}", "QUILLON_PROD_0004{}", "ABC 00000{}", "00003{}"])
def test_a_bates_number_is_a_place_and_finds_its_page(tmp_path, stamp):
    head = "Case 1:24-cv-0412 Document 5 Filed 03/04/24 Page {} of 2 PageID #: 4{}"
    pages = read_pdf(tmp_path, broken_sentence(lambda n: head.format(n, n), stamp.format))
    assert cited(pages[1], "summer") == f"page 2, {stamp.format(2)}"
    assert " ".join(line.text for line in Outline(pages).lines) == PROSE
    (found,) = [p for p in passages_of(pages) if " ".join(terms(stamp.format(2), "en")) in p.terms]
    assert (found.page, found.text) == (2, " ".join(LINES[2:]))
    assert sum("Document 5" in passage.text for passage in passages_of(pages)) == 1


def test_a_legend_beside_a_bates_number_is_not_part_of_it(tmp_path):
    pages = read_pdf(tmp_path, broken_sentence(lambda n: "", "CONFIDENTIAL OVO-00011{}".format))
    assert [page.bates for page in pages] == ["OVO-000111", "OVO-000112"]


@pytest.mark.parametrize("foot", [lambda n: "POL-000417", "Invoice no. INV-00041{}".format, "Tamber, TX 0210{}".format])
def test_a_documents_own_number_is_no_bates_number(tmp_path, foot):
    pages = read_pdf(tmp_path, broken_sentence(lambda n: "", foot))
    assert [page.bates for page in pages] == ["", ""]
    assert any(foot(1) in passage.text for passage in passages_of(pages))


@pytest.mark.parametrize("font", ["helv", "hebo"])
def test_running_lines_of_two_pages_do_not_part_a_sentence(tmp_path, font):
    document = broken_sentence(lambda n: "Harbour board minutes", "Sheet {} of 2".format, fontname=font)
    pages = read_pdf(tmp_path, document)
    outline = Outline(pages)
    assert " ".join(line.text for line in outline.paragraph(outline.lines[-1])) == PROSE
    assert sorted(line.text for line in outline.running) == ["Harbour board minutes", "Sheet 1 of 2"]


def test_a_title_on_two_pages_in_a_row_stays_a_heading(tmp_path):
    document = pymupdf.open()
    for _ in range(2):
        write_lines(page := document.new_page(), LINES)
        page.insert_text((72, 40), "Statement of earnings", fontname="hebo")
    assert [line.path() for line in Outline(read_pdf(tmp_path, document)).lines] == ["Statement of earnings"] * 4
