"""What stands at the edges of a document is read, and what is not text is reported."""

import pymupdf
import pytest
from PIL import Image

from engine.cli.documents import remarks
from engine.library.records import Document
from engine.library.store.page_rows import pack, report_on, unpack
from tests.engine.parsing.marked_files import marked_as
from tests.engine.parsing.samples import PROSE, blocks, encoded, place_of, read_bytes, read_pdf


@pytest.mark.parametrize("ending", ["pptx", "ppt", "odp"])
def test_the_text_of_a_master_is_read_once_without_its_prompts(tmp_path, ending):
    pages = read_bytes(tmp_path, f"a.{ending}", marked_as(ending))
    mastered = [page.text[b.start : b.end] for page in pages for b in page.blocks if b.place.endswith("master")]
    assert (mastered, place_of(pages[0], "exclude tax")) == (["Prices exclude tax"], "Slide 1, master")
    assert report_on(pages).left_out == ("photographs and logos",)


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_a_sheet_s_buttons_header_and_footer_are_read_and_its_rules_reported(tmp_path, ending):
    (page,) = read_bytes(tmp_path, f"a.{ending}", marked_as(ending))
    assert blocks(page)[-3:] == ["Print the bill", "Harbour & dock office", "Not audited"]
    assert place_of(page, "Not audited") == "Sheet Fees, footer"
    assert page.left_out == ("conditional formats", "photographs and logos")


def test_frames_and_logos_reach_the_reading_report(tmp_path):
    (page,) = read_bytes(tmp_path, "a.html", b'<p>Fees</p><iframe src="b.html"></iframe><img src="a.png" width="20">')
    report = report_on([unpack(pack(page)[1])])
    document = Document("1", "a.html", "a.html", "complete", left_out=report.left_out)
    assert list(remarks(document)) == ["Left out: other web pages shown in frames; photographs and logos."]


def test_logos_and_diagrams_of_a_pdf(tmp_path):
    document = pymupdf.open()
    for _ in range(3):
        document.new_page().insert_textbox((72, 72, 500, 200), PROSE)
    document[0].draw_rect((72, 300, 400, 340))
    document[0].draw_line((72, 400), (400, 400))
    document[1].insert_image((72, 20, 102, 50), stream=encoded(Image.new("RGB", (40, 40), "red")))
    document[2].draw_polyline([(72, 300), (150, 400), (200, 300)])
    found = [page.left_out for page in read_pdf(tmp_path, document)]
    assert found == [(), ("photographs and logos",), ("drawings, apart from their words",)]
