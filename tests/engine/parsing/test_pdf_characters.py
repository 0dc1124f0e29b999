from string import ascii_uppercase

import pymupdf
import pytest

from tests.engine.parsing.samples import blocks, boxes_of, read_pdf, write_lines
from tests.engine.parsing.test_pdf import remap


@pytest.fixture
def document():
    return pymupdf.open()


def write_pieces(page, pieces, y=100):
    """Each piece is text, or text with its size, its rise and its font."""
    x = 72
    for piece in pieces:
        text, size, rise, font = (piece, 11, 0, "helv") if isinstance(piece, str) else (*piece, "helv")[:4]
        page.insert_text((x, y - rise), text, fontsize=size, fontname=font)
        x += pymupdf.get_text_length(text, font, size)


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["It lasts 10", ("6", 7, 4), " cycles."], "It lasts 10⁶ cycles."),
        (["It lasts 10", ("6", 11, 4), " cycles."], "It lasts 10⁶ cycles."),
        (["Below 10", ("-12", 7, 4)], "Below 10⁻¹²"),
        (["It costs $450", ("2", 7, 4), " in all."], "It costs $450 ² in all."),
        (["It costs $450", ("(2)", 7, 4), " in all."], "It costs $450(2) in all."),
        (["Use H", ("2", 7, -2), "O on 12 m", ("2", 7, 4), "."], "Use H₂O on 12 m²."),
        (["On the 1", ("st", 7, 4), " of May"], "On the 1st of May"),
        ([("2", 7, 4), " Until the end of June."], "² Until the end of June."),
        (["Give 50 ", ("m", 11, 0, "symb"), "g at most."], "Give 50 µg at most."),
        (["Age ", ("³", 11, 0, "symb"), " 18 at 20", ("°", 11, 0, "symb")], "Age ≥ 18 at 20°"),
        ([("4", 11, 0, "zadb"), " Insured"], "✓ Insured"),
        ([("l", 11, 0, "zadb"), " Ropes"], "• Ropes"),
    ],
)
def test_fonts_and_baselines_are_read_as_shown(tmp_path, document, pieces, text):
    write_pieces(document.new_page(), pieces)
    assert read_pdf(tmp_path, document)[0].text == text


def test_a_symbol_font_s_private_codes_are_read(tmp_path, document):
    page = document.new_page()
    write_pieces(page, [("m", 11, 0, "symb"), "g is the unit."])
    remap(document, page, {"m": "f06d"})
    assert read_pdf(tmp_path, document)[0].text == "µg is the unit."


def test_a_superscript_drawn_after_the_rest_of_the_page_joins_its_figure(tmp_path, document):
    page = document.new_page()
    write_lines(page, ["The count was 10", "Another line."])
    page.insert_text((72 + pymupdf.get_text_length("The count was 10"), 96), "5", fontsize=7)
    assert read_pdf(tmp_path, document)[0].text.startswith("The count was 10⁵")


@pytest.mark.parametrize("accent_first", [True, False])
def test_accents_drawn_apart_go_on_the_letters_under_them(tmp_path, document, accent_first):
    page, x = document.new_page(), 72
    for letter, *accent in ["E´", *"cole d", "e´", "j", "a`", *" re", "c¸", "u", "e", *" it´s"]:
        width = pymupdf.get_text_length(letter)
        over = [(x + (width - pymupdf.get_text_length(a)) / 2, 100 - 2.5 * letter.isupper(), a) for a in accent]
        for left, base, shape in [*over, (x, 100, letter)][:: 1 if accent_first else -1]:
            page.insert_text((left, base), shape)
        x += width
    assert read_pdf(tmp_path, document)[0].text == "École déjà reçue it´s"


@pytest.mark.parametrize("offset", [0, 0.3, 1])
@pytest.mark.parametrize("again", ["The fee is 1100 euros.", "The fee"])
def test_text_printed_twice_is_read_once(tmp_path, document, offset, again):
    page = document.new_page()
    page.insert_text((72, 100), "The fee is 1100 euros.")
    page.insert_text((72 + offset, 100 + offset), again)
    (read,) = read_pdf(tmp_path, document)
    assert (read.text, read.hidden) == ("The fee is 1100 euros.", "")


def test_a_correction_pasted_over_a_figure_replaces_it(tmp_path, document):
    page = document.new_page()
    page.insert_text((72, 100), "The rent is 900 euros.")
    (old,) = page.search_for("900")
    page.draw_rect(old, color=None, fill=(1, 1, 1))
    page.insert_text((old.x0, 100), "750")
    (read,) = read_pdf(tmp_path, document)
    assert (read.text, read.hidden) == ("The rent is 750 euros.", "900")


@pytest.mark.parametrize(
    ("from_the_left", "text"),
    [
        ("\ufeae\ufeb8\ufecb 1,250 \ufee5\ufeb0\ufea8\ufee4\ufedf\u0627", "المخزن 1,250 عشر"),
        ("لاير ٤٧٥٠ رعسلا", "السعر ٤٧٥٠ ريال"),
        ("םילקש 4750 רכשה", "השכר 4750 שקלים"),
    ],
)
def test_right_to_left_words_are_whole_and_in_order(tmp_path, document, from_the_left, text):
    foreign = sorted(letter for letter in set(from_the_left) if not letter.isascii())
    stand_ins = dict(zip(foreign, ascii_uppercase, strict=False))
    page = document.new_page()
    page.insert_text((72, 100), "".join(stand_ins.get(letter, letter) for letter in from_the_left))
    remap(document, page, {code: f"{ord(letter):04x}" for letter, code in stand_ins.items()})
    assert read_pdf(tmp_path, document)[0].text == text


@pytest.mark.parametrize("style", [{"fill": (0, 0, 0), "color": None}, {"width": 0.7}])
@pytest.mark.parametrize("square", [False, True])
def test_drawn_bullets_open_items(tmp_path, document, style, square):
    page = document.new_page()
    write_lines(page, ["ropes", "fenders"], x=90)
    for y in (96.5, 109.5):
        (page.draw_rect if square else page.draw_oval)((78, y - 2, 82, y + 2), **style)
    (read,) = read_pdf(tmp_path, document)
    assert blocks(read) == ["• ropes", "• fenders"]
    assert boxes_of(read, "• ropes")[0].x0 == pytest.approx(78, abs=1)
