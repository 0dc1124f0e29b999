import pymupdf
import pytest

from tests.engine.parsing.samples import read_pdf, write_lines

LINES = ["The mooring is let by the year.", "The fee is 70 95 pounds a year.", "It is due on the first of May."]


@pytest.fixture
def document():
    return pymupdf.open()


def across(box, height=0.55):
    y = box.y0 + height * box.height
    return (box.x0, y), (box.x1, y)


STRIKING = {
    "line": lambda page, box: page.draw_line(*across(box), width=0.6),
    "thick red line": lambda page, box: page.draw_line(*across(box), width=2, color=(1, 0, 0)),
    "double line": lambda page, box: [page.draw_line(*across(box, at), width=0.4) for at in (0.5, 0.62)],
    "thin box": lambda page, box: page.draw_rect((*across(box)[0], *across(box, 0.6)[1]), color=None, fill=(0, 0, 0)),
    "annotation": lambda page, box: page.add_strikeout_annot(box).set_info(content="70"),
    "line annotation": lambda page, box: page.add_line_annot(across(box, 0.6)[0], across(box, 0.5)[1]),
    "pen": lambda page, box: page.add_ink_annot([[across(box, 0.6)[0], across(box, 0.5)[1]]]),
}


@pytest.mark.parametrize("how", STRIKING)
@pytest.mark.parametrize("rotation", [0, 90])
def test_struck_words_are_reported_and_not_read(tmp_path, document, how, rotation):
    page = document.new_page()
    write_lines(page, LINES)
    STRIKING[how](page, page.search_for("70")[0])
    page.set_rotation(rotation)
    (read,) = read_pdf(tmp_path, document)
    assert (" ".join(read.text.split()), read.struck) == (" ".join(LINES).replace("70 ", ""), "70")


def test_a_strike_takes_only_its_own_letters_from_a_word(tmp_path, document):
    page = document.new_page()
    page.insert_text((72, 100), "Give 3045 days' notice.")
    page.draw_line(*across(page.search_for("30")[0]))
    (read,) = read_pdf(tmp_path, document)
    assert (read.text, read.struck) == ("Give 45 days' notice.", "30")


@pytest.mark.parametrize(("turn", "x"), [(90, 197), (270, 203)])
def test_text_that_runs_up_or_down_can_be_struck(tmp_path, document, turn, x):
    page = document.new_page()
    page.insert_text((200, 300), LINES[1], rotate=turn)
    (box,) = page.search_for("70")
    page.draw_line((x, box.y0), (x, box.y1))
    assert read_pdf(tmp_path, document)[0].struck == "70"


def test_a_row_struck_from_edge_to_edge(tmp_path, document):
    page = document.new_page()
    for x, column in [(72, ["Rope", "Flare"]), (200, ["old stock", "new stock"]), (330, ["40", "12"])]:
        write_lines(page, column, x=x)
    page.draw_line((60, 96.5), (400, 96.5))
    (read,) = read_pdf(tmp_path, document)
    assert (read.text, read.struck) == ("Flare new stock 12", "Rope old stock 40")


HARMLESS = {
    "underline": lambda page, box: page.draw_line(*across(box, 0.88)),
    "underline annotation": lambda page, box: page.add_underline_annot(box),
    "rule above": lambda page, box: page.draw_line(*across(box, 0.15)),
    "highlight": lambda page, box: page.draw_rect(box, color=None, fill=(1, 1, 0), overlay=False),
    "grid line": lambda page, box: page.draw_line((20, across(box)[0][1]), (570, across(box)[0][1])),
    "white line": lambda page, box: page.draw_line(*across(box), color=(1, 1, 1), overlay=False),
}


@pytest.mark.parametrize("how", HARMLESS)
def test_other_lines_strike_nothing(tmp_path, document, how):
    page = document.new_page()
    write_lines(page, LINES)
    HARMLESS[how](page, page.search_for("70")[0])
    (read,) = read_pdf(tmp_path, document)
    assert (" ".join(read.text.split()), read.struck) == (" ".join(LINES), "")
