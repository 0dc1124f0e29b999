import pytest

from engine.parsing.characters import accented, clean, in_font, lowered, note_mark, raised


@pytest.mark.parametrize(
    ("stored", "font", "shown"),
    [
        ("m", "Symbol", "µ"),
        ("\uf06d\uf02d\uf0b0\uf0b1\uf0a3\uf0b3\uf0b4\uf0d6\uf0e5\uf0f2", "ABCDEF+SymbolMT", "µ−°±≤≥×√∑∫"),
        ("\uf0fc\uf0fb\uf0a8\uf0fe", "Wingdings-Regular", "✓✗☐☒"),
        ("R£", "Wingdings 2", "☒☐"),
        ("m", "Segoe UI Symbol", "m"),
    ],
)
def test_a_symbol_font_gives_what_it_shows(stored, font, shown):
    assert in_font(stored, font) == shown


def test_text_that_is_decoded_already_keeps_its_ordinary_characters():
    assert in_font("°m\uf06d", "Symbol", private_only=True) == "°mµ"


@pytest.mark.parametrize(
    ("before", "text", "written"),
    [
        ("3 × 10", "6", "⁶"),
        ("10", "-3", "⁻³"),
        ("12 m", "2", "²"),
        ("costs 450", "2", " ²"),
        ("costs $10", "2", " ²"),
        ("the 1", "st", "st"),
        ("10", "2.5", "^(2.5)"),
    ],
)
def test_raised_text_never_joins_the_figure_before_it(before, text, written):
    assert raised(text, before) == written


def test_lowered_figures_and_note_marks():
    assert "H" + lowered("2", "H") + "O" == "H₂O"
    assert (note_mark("2", "of 10"), note_mark("2", "rent"), note_mark("iv", "rent")) == (" ²", "²", " iv")


def test_loose_accents_join_their_letters():
    assert accented("ı", "ˆ") == "î"
    assert clean("M¨uller, fran¸cais, it´s") == "Müller, français, it´s"
