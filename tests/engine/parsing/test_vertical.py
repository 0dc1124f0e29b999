"""Japanese and Chinese in columns that are read downwards, from right to left."""

import pymupdf
import pytest

from engine.parsing.ocr import recognise
from tests.engine.parsing.samples import blocks, boxes_of, read_pdf, rows, scanned

JAPANESE = "船の運賃は大人が五百円とし、子供は半額とする。自転車は一度に二十台まで積むことができる。"
CHINESE = "渡轮每天早上七点从北码头出发，下午五点返回。成人票价为五百元，儿童半价。"


def columns(text, length=12):
    return [text[at : at + length] for at in range(0, len(text), length)]


def write_glyphs(page, text, font="japan", x=300, y=60, across=False):
    places = [(row, column, glyph) for column, line in enumerate(columns(text)) for row, glyph in enumerate(line)]
    for row, column, glyph in sorted(places) if across else places:
        page.insert_text((x - 24 * column, y + 14.5 * row), glyph, fontname=font, fontsize=14)


@pytest.mark.parametrize(("text", "font"), [(JAPANESE, "japan"), (CHINESE, "china-s")])
@pytest.mark.parametrize("across", [False, True])
def test_characters_placed_one_by_one_are_read_down_their_columns(tmp_path, text, font, across):
    document = pymupdf.open()
    write_glyphs(page := document.new_page(), text, font, across=across)
    page.insert_text((200, 800), "12")
    (read,) = read_pdf(tmp_path, document)
    assert blocks(read) == [text, "12"]


def test_a_font_that_writes_downwards(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    for at, line in enumerate(columns(JAPANESE)):
        page.insert_text((300 - 24 * at, 60), line, fontname="japan", fontsize=14)
    document.xref_set_key(page.get_fonts()[0][0], "Encoding", "/UniJIS-UTF16-V")
    (read,) = read_pdf(tmp_path, document)
    assert read.text == JAPANESE


def test_a_quote_is_boxed_in_its_own_columns(tmp_path):
    document = pymupdf.open()
    write_glyphs(document.new_page(), JAPANESE)
    (read,) = read_pdf(tmp_path, document)
    (box,) = boxes_of(read, "子供は半額とする。")
    assert tuple(box) == pytest.approx((276, 76, 290, 207), abs=5)
    assert all(box.width < 16 for box in boxes_of(read, JAPANESE))


def test_ruby_and_digits_in_one_square(tmp_path):
    document = pymupdf.open()
    write_glyphs(page := document.new_page(), JAPANESE.replace("二十", " 余"))
    at = JAPANESE.index("二十")
    page.insert_text((300 - 24 * (at // 12), 60 + 14.5 * (at % 12)), "20", fontsize=12)
    for row, kana in enumerate("うんちん"):
        page.insert_text((314.5, 83 + 7 * row), kana, fontname="japan", fontsize=7)
    (read,) = read_pdf(tmp_path, document)
    assert blocks(read) == [JAPANESE.replace("二十", "20余"), "うんちん"]
    assert read.blocks[1].aside == "ruby"


def test_two_tiers_are_read_one_after_the_other(tmp_path):
    document = pymupdf.open()
    write_glyphs(page := document.new_page(), JAPANESE)
    write_glyphs(page, JAPANESE.replace("五百", "八百"), y=290)
    (read,) = read_pdf(tmp_path, document)
    assert "".join(blocks(read)) == JAPANESE + JAPANESE.replace("五百", "八百")


def test_a_table_of_single_characters_and_spaced_lines_are_read_across(tmp_path):
    document = pymupdf.open()
    page = document.new_page()
    for at, day in enumerate("月火水木金土日"):
        for x, cell in ((72, day), (150, "午前九時から"), (300, "午後五時まで")):
            page.insert_text((x, 100 + 14 * at), cell, fontname="japan", fontsize=11)
    page = document.new_page()
    for at, glyph in enumerate(JAPANESE):
        page.insert_text((72 + 14 * (at % 7), 100 + 15.5 * (at // 7)), glyph, fontname="japan", fontsize=11)
    table, spaced = read_pdf(tmp_path, document)
    assert [text for _, text in rows(table)[-1]] == ["日", "午前九時から", "午後五時まで"]
    assert "".join(spaced.text.split()) == JAPANESE


def test_a_scan_is_read_down_its_columns(tmp_path):
    document = pymupdf.open()
    write_glyphs(document.new_page(width=400, height=300), JAPANESE)
    (waiting,) = read_pdf(tmp_path, scanned(document))
    read = recognise(tmp_path / "made.pdf", "made.pdf", waiting)
    assert [c for c in read.text if c.isalpha()] == [c for c in JAPANESE if c.isalpha()]
