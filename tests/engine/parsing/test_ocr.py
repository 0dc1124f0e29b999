import io
from email.message import EmailMessage
from pathlib import Path

import docx
import numpy as np
import pymupdf
import pytest
from PIL import Image

from engine.parsing.ocr import recognise
from engine.parsing.pages import Unreadable
from engine.parsing.render import Renderer
from tests.engine.parsing.samples import PROSE, blocks, boxes_of, encoded, read_bytes, read_pdf, scan

LINES = ["The lighthouse keeper paid 480 crowns for", "the lamp oil that arrived on Thursday."]
TEXT = " ".join(LINES)


def photograph():
    noise = np.random.default_rng(1).integers(0, 255, (12, 16, 3), np.uint8)
    return Image.fromarray(noise).resize((640, 480), Image.Resampling.BICUBIC)


def test_a_scanned_paragraph_under_a_typed_header_is_read_and_boxed(tmp_path):
    document = pymupdf.open()
    document.new_page().insert_textbox((72, 100, 520, 300), PROSE)
    page = document.new_page()
    page.insert_text((72, 60), "Harbour office, typed header")
    page.insert_image((100, 200, 400, 300), stream=encoded(scan(LINES)))
    page.set_rotation(90)
    typed, mixed = read_pdf(tmp_path, document)
    assert (typed.state, mixed.state, mixed.text) == ("text", "pending", "Harbour office, typed header")
    read = recognise(tmp_path / "made.pdf", "made.pdf", mixed)
    assert (read.state, blocks(read)) == ("ocr", ["Harbour office, typed header", TEXT])
    assert [block.ocr for block in read.blocks] == [False, True]
    (box,) = boxes_of(read, "keeper")
    left = 115 + pymupdf.get_text_length("The lighthouse ", fontsize=12)
    assert tuple(box) == pytest.approx((left, 219, left + 37, 233), abs=4)


@pytest.mark.parametrize("turn", [4, 90, 183])
def test_a_picture_is_read_whichever_way_it_lies(tmp_path, turn):
    (page,) = read_bytes(tmp_path, "slip.JPG", encoded(scan(LINES, turn), "JPEG"))
    read = recognise(tmp_path / "slip.JPG", "slip.JPG", page)
    assert read.text == TEXT
    image = Renderer().image(tmp_path / "slip.JPG", "slip.JPG", 1, 1.0)
    dark = np.frombuffer(image.rgb, np.uint8).reshape(image.height, image.width, 3)[..., 0] < 100
    printed = dark.sum()
    for box in boxes_of(read, TEXT):
        dark[int(box.y0) : int(box.y1), max(0, int(box.x0)) : int(box.x1)] = False
    assert dark.sum() < 0.05 * printed


def test_each_sheet_of_a_tiff_is_a_page_and_each_is_accounted_for(tmp_path):
    sheets = encoded(scan([]), "TIFF", save_all=True, append_images=[scan(LINES[:1]).convert("1"), photograph()])
    pages = [recognise(tmp_path / "fax.tif", "fax.tif", page) for page in read_bytes(tmp_path, "fax.tif", sheets)]
    assert [page.state for page in pages] == ["text", "ocr", "unread"]
    assert "480 crowns" in pages[1].text
    assert "No text was recognised" in pages[2].reason


def test_a_camera_s_orientation_is_followed(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    for name, kind in [("a.jpg", "JPEG"), ("a.tif", "TIFF")]:
        read_bytes(tmp_path, name, encoded(scan(LINES, 90), kind, exif=exif))
        ((width, height),) = Renderer().layout(tmp_path / name, name).sizes
        image = Renderer().image(tmp_path / name, name, 1, 1.0)
        assert width > height
        assert (image.width, image.height) == (round(width), round(height))


def test_logos_photographs_and_a_repeated_letterhead_do_not_fill_the_queue(tmp_path):
    document = pymupdf.open()
    for picture, box in [(photograph(), (72, 300, 520, 640)), (scan(LINES), (72, 20, 162, 50))] + 2 * [
        (scan(LINES), (72, 700, 372, 800))
    ]:
        page = document.new_page()
        page.insert_textbox((72, 100, 520, 300), PROSE)
        page.insert_image(box, stream=encoded(picture))
    assert [page.state for page in read_pdf(tmp_path, document)] == ["text", "text", "pending", "text"]


def test_a_scan_pasted_into_an_attached_document_is_found(tmp_path):
    document, file = docx.Document(), io.BytesIO()
    for picture in (photograph(), scan(LINES)):
        document.add_picture(io.BytesIO(encoded(picture)))
    document.save(file)
    message = EmailMessage()
    message["Subject"] = "Receipt"
    message.add_attachment(file.getvalue(), "application", "octet-stream", filename="oil.docx")
    (waiting,) = [page for page in read_bytes(tmp_path, "a.eml", bytes(message)) if page.state == "pending"]
    read = recognise(tmp_path / "a.eml", "a.eml", waiting)
    assert (read.text, read.place) == (TEXT, "Attachment oil.docx, picture 2")


@pytest.mark.parametrize("name", ["slip.heic", "slip.webp"])
def test_a_phone_s_photograph_is_read_and_a_damaged_one_refused(tmp_path, name):
    # The HEIC file is `scan(LINES, 90)` with a camera's orientation. The library that reads them writes none.
    content = Path(__file__).with_name(name).read_bytes() if name == "slip.heic" else encoded(scan(LINES), "WEBP")
    (page,) = read_bytes(tmp_path, name, content)
    assert recognise(tmp_path / name, name, page).text == TEXT
    ((width, height),) = Renderer().layout(tmp_path / name, name).sizes
    assert width > height
    with pytest.raises(Unreadable, match="damaged"):
        read_bytes(tmp_path, name, content[:60])
    assert "damaged" in recognise(content[:-500], name, page).reason
