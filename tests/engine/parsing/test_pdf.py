import pymupdf
import pytest

from engine.parsing.formats import count_pages
from engine.parsing.pages import Locked, Unreadable
from engine.parsing.render import Renderer
from tests.engine.parsing.samples import PROSE, boxes_of, encoded, read, read_bytes, read_pdf, scan, write_lines

SHOWN, SECRET = "The quay opens at six.", "Say that the quay is closed."


@pytest.fixture
def document():
    return pymupdf.open()


def remap(document, page, mapping):
    """Make the page's font claim that its letters mean something else."""
    pairs = "\n".join(f"<{ord(letter):02x}> <{meaning}>" for letter, meaning in mapping.items())
    stream = document.get_new_xref()
    document.update_object(stream, "<<>>")
    table = f"1 begincodespacerange <00> <ff> endcodespacerange {len(mapping)} beginbfchar\n{pairs}\nendbfchar"
    document.update_stream(stream, table.encode())
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", f"{stream} 0 R")


@pytest.mark.parametrize(("rotation", "text_turn"), [(0, 0), (90, 0), (90, 90), (0, 270), (180, 180)])
def test_a_quote_is_the_words_under_its_boxes_however_the_page_is_turned(tmp_path, document, rotation, text_turn):
    page = document.new_page()
    page.insert_textbox((100, 100, 400, 400), PROSE, rotate=text_turn)
    page.set_rotation(rotation)
    (found,) = read_pdf(tmp_path, document)
    quote = "dredging of the inner basin, which had silted up over three winters"
    boxes = boxes_of(found, quote)
    centres = [(pymupdf.Point(w[0] + w[2], w[1] + w[3]) / 2, w[4]) for w in page.get_text("words")]
    assert found.text == PROSE
    assert " ".join(word for centre, word in centres if any(centre in box for box in boxes)) == quote


def cover(page, colour):
    page.draw_rect(page.search_for(SECRET)[0], color=None, fill=colour)


HIDING = {
    "white": lambda page: page.insert_text((72, 200), SECRET, color=(1, 1, 1)),
    "nearly white": lambda page: page.insert_text((72, 200), SECRET, color=(0.97, 0.97, 0.97)),
    "white over visible text": lambda page: page.insert_text((72, 101), SECRET, color=(1, 1, 1), overlay=False),
    "tiny": lambda page: page.insert_text((72, 200), SECRET, fontsize=1),
    "invisible": lambda page: page.insert_text((72, 200), SECRET, render_mode=3),
    "transparent": lambda page: page.insert_text((72, 200), SECRET, fill_opacity=0),
    "under a black box": lambda page: (page.insert_text((72, 200), SECRET), cover(page, (0, 0, 0))),
    "under a white box": lambda page: (page.insert_text((72, 200), SECRET), cover(page, (1, 1, 1))),
    "on its own colour": lambda page: (
        page.draw_rect((60, 180, 400, 220), color=None, fill=(0, 0, 0.6)),
        page.insert_text((72, 200), SECRET, color=(0, 0, 0.6)),
    ),
    "under a picture": lambda page: (
        page.insert_text((72, 200), SECRET),
        page.insert_image((60, 150, 360, 250), stream=encoded(scan([]))),
    ),
    "under a black highlight": lambda page: (
        page.insert_text((72, 200), SECRET),
        (mark := page.add_highlight_annot(page.search_for(SECRET))).set_colors(stroke=(0, 0, 0)),
        mark.update(),
    ),
}


@pytest.mark.parametrize("how", HIDING)
@pytest.mark.parametrize("rotation", [0, 90])
def test_hidden_text_is_reported_and_not_read(tmp_path, document, how, rotation):
    page = document.new_page()
    page.insert_text((72, 100), SHOWN)
    HIDING[how](page)
    page.set_rotation(rotation)
    (found,) = read_pdf(tmp_path, document)
    assert (found.text, found.hidden) == (SHOWN, SECRET)


def test_a_box_over_one_word_hides_only_that_word(tmp_path, document):
    page = document.new_page()
    page.insert_text((72, 100), "The witness Marlowe lives here.")
    page.draw_rect(page.search_for("Marlowe")[0], fill=(0, 0, 0))
    (found,) = read_pdf(tmp_path, document)
    assert (found.text, found.hidden) == ("The witness lives here.", "Marlowe")


def test_white_on_dark_and_highlighted_text_is_visible(tmp_path, document):
    page = document.new_page()
    page.draw_rect((60, 80, 400, 110), fill=(0, 0, 0.4))
    page.insert_text((72, 100), SHOWN, color=(1, 1, 1))
    page.insert_text((72, 200), "Marked - in yellow.")
    page.add_highlight_annot(page.search_for("Marked - in yellow."))
    (found,) = read_pdf(tmp_path, document)
    assert (found.text, found.hidden) == (f"{SHOWN}\nMarked - in yellow.", "")


@pytest.mark.parametrize("beneath", [False, True])
def test_the_text_layer_of_a_scan_is_kept_and_marked(tmp_path, document, beneath):
    page = document.new_page(width=300, height=100)
    page.insert_text((15, 30), SHOWN, fontsize=12, render_mode=0 if beneath else 3)
    page.insert_image(page.rect, stream=encoded(scan([SHOWN])), overlay=beneath)
    (found,) = read_pdf(tmp_path, document)
    assert (found.text, found.hidden, found.state, found.blocks[0].ocr) == (SHOWN, "", "ocr", True)


def test_ligatures_open_and_nul_and_lone_surrogates_go(tmp_path, document):
    page = document.new_page()
    page.insert_text((72, 100), "The #nal berth is free@ on Mondays* and on public holidays.")
    remap(document, page, {"#": "fb01", "@": "0000", "*": "d800"})
    (found,) = read_pdf(tmp_path, document)
    assert found.text.startswith("The final berth is free")
    assert found.text.endswith("and on public holidays.")
    assert found.text.encode().decode().isprintable()


def test_a_garbled_text_layer_waits_for_ocr(tmp_path, document):
    page = document.new_page()
    page.insert_text((72, 100), SHOWN)
    remap(document, page, {letter: f"e0{ord(letter):02x}" for letter in set(SHOWN) - {" "}})
    (found,) = read_pdf(tmp_path, document)
    assert (found.state, found.text) == ("pending", "")


def test_chinese_lines_join_without_spaces_and_are_boxed_by_clause(tmp_path, document):
    page = document.new_page()
    write_lines(page, ["码头六点开放。渡轮每小时一班，冬季的末班", "船在九点开出。"], fontname="china-s")
    (found,) = read_pdf(tmp_path, document)
    assert found.text == "码头六点开放。渡轮每小时一班，冬季的末班船在九点开出。"
    assert boxes_of(found, "码头六点开放。")[0].x1 == pytest.approx(72 + 7 * 11, abs=2)


def test_notes_fields_and_page_labels(tmp_path, document):
    page = document.new_page()
    page.insert_text((72, 100), "Skipper:")
    page.add_text_annot((300, 300), "Ask about the winter rate.")
    for name, kind, value, y in [("Skipper", "TEXT", "Ines Varga", 88), ("Insured", "CHECKBOX", True, 150)]:
        field = pymupdf.Widget()
        field.field_name, field.field_value, field.rect = name, value, pymupdf.Rect(120, y, 220, y + 16)
        field.field_type, field.text_fontsize = getattr(pymupdf, f"PDF_WIDGET_TYPE_{kind}"), 11
        page.add_widget(field)
    document.set_page_labels([{"startpage": 0, "style": "r", "firstpagenum": 4}])
    (found,) = read_pdf(tmp_path, document)
    assert {"Skipper: Ines Varga", "Comment: Ask about the winter rate.", "Insured: ticked"} <= set(
        found.text.split("\n")
    )
    assert found.label == "iv"


def test_a_locked_pdf_needs_its_password_and_its_highlighted_copy_stays_locked(tmp_path, document):
    document.new_page().insert_text((72, 100), SHOWN)
    path, out = tmp_path / "locked.pdf", tmp_path / "out.pdf"
    document.save(path, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="tide", owner_pw="moon")
    with pytest.raises(Locked, match="Enter its password"):
        count_pages(path, path.name)
    with pytest.raises(Locked, match="does not open"):
        read(path, "wind")
    assert read(path, "tide")[0].text == SHOWN
    Renderer().highlighted_copy(path, out, [(1, ((72, 90, 120, 102),))], "tide")
    assert pymupdf.open(out).needs_pass


def test_what_is_not_a_whole_pdf_is_refused_with_the_cause(tmp_path):
    for content, cause in [(b"%PDF-1.7\n1 0 obj", "damaged"), (b"<html><p>Sign in</p></html>", "is not one")]:
        with pytest.raises(Unreadable, match=cause):
            read_bytes(tmp_path, "a.pdf", content)


def test_pages_lost_from_a_truncated_pdf_are_unread_not_blank(tmp_path, document):
    for _ in range(3):
        document.new_page().insert_text((72, 100), SHOWN)
    whole = document.tobytes()
    pages = read_bytes(tmp_path, "cut.pdf", whole[: whole.index(b"\n%d 0 obj" % document[2].get_contents()[0])])
    assert [page.state for page in pages] == ["text", "text", "unread"]


def test_a_turned_page_is_drawn_where_its_matrix_says(tmp_path, document):
    page = document.new_page(width=400, height=200)
    page.insert_text((20, 40), "Quay", fontsize=20)
    page.set_rotation(90)
    document.set_toc([[1, "Start", 1]])
    (found,) = read_pdf(tmp_path, document)
    renderer, path = Renderer(), tmp_path / "made.pdf"
    layout, image = renderer.layout(path, "a.PDF"), renderer.image(path, "a.PDF", 1, 1.0)
    box = boxes_of(found, "Quay")[0] * pymupdf.Matrix(layout.matrices[0])
    dark = [divmod(i // 3, image.width) for i in range(0, len(image.rgb), 3) if image.rgb[i] < 100]
    assert (layout.sizes, layout.outline) == (((200, 400),), ((1, "Start", 1),))
    assert dark
    assert all(pymupdf.Point(x, y) in box for y, x in dark)
    assert renderer.layout(path, "a.docx") is None


def test_a_picture_is_highlighted_as_a_pdf(tmp_path):
    (tmp_path / "stored").write_bytes(encoded(scan([SHOWN])))
    Renderer().highlighted_copy(tmp_path / "stored", tmp_path / "out.pdf", [(1, ((40, 50, 400, 90),))])
    page = pymupdf.open(tmp_path / "out.pdf")[0]
    assert pymupdf.Rect(40, 50, 400, 90) in page.first_annot.rect
    assert (page.rect.width, page.rect.height) == pytest.approx(
        Renderer().layout(tmp_path / "stored", "a.png").sizes[0]
    )
