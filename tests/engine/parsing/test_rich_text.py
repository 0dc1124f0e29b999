"""RTF's encodings and lists, as other programs than the usual ones write them."""

import pytest

from tests.engine.parsing.samples import blocks, read_bytes

WESTERN = rb"Tenant\'92s \'a3500, 1\'bd, \'805"
FONTS = rb"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset128 Mincho;}{\f2\fcharset1 Any;}{\f3\cpg1253\fcharset0 Hellas;}}"


def read_markup(folder, markup):
    (page,) = read_bytes(folder, "a.rtf", rb"{\rtf1" + markup + b"}")
    return blocks(page)


@pytest.mark.parametrize("code_page", [932, 1250, 1251])
def test_a_western_font_is_western_on_any_windows(tmp_path, code_page):
    markup = rb"\ansi\ansicpg%d" % code_page + FONTS + rb"\f0 " + WESTERN
    assert read_markup(tmp_path, markup) == ["Tenant’s £500, 1½, €5"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (rb"\pc \'9c5", "£5"),
        (rb"\pca \'9c5 \'9b", "£5 ø"),
        (rb"\ansi\ansicpg1251" + FONTS + rb"\f2 \'c4\'e0", "Да"),
        (rb"\ansi" + FONTS + rb"\f3 \'e1", "α"),
        (rb"\ansi\ansicpg932" + FONTS + rb"\f0\loch\af0\hich\af0\dbch\af1 {\dbch \'89\'7e}{\hich \'a35}", "円£5"),
        (rb"\ansi 1\u8212\emdash 2 \u8220\ldblquote a\u8221\'94", "1—2 “a”"),
        (rb"\ansi \u1044\u1072\par", "Да"),
    ],
)
def test_encodings(tmp_path, markup, text):
    assert read_markup(tmp_path, markup) == [text]


def test_list_zero_numbers_only_its_own_paragraphs(tmp_path):
    lists = (
        rb"{\*\listtable{\list{\listlevel\levelnfc0{\leveltext\'02\'00.;}}\listid7}}"
        rb"{\*\listoverridetable{\listoverride\listid7\ls0}}"
    )
    markup = lists + rb"Terms.\par\pard\ls0 Rent.\par\pard Between.\par\pard\ls0 Term.\par"
    assert read_markup(tmp_path, markup) == ["Terms.", "1. Rent.", "Between.", "2. Term."]
