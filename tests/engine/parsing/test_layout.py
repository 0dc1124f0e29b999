from collections import Counter

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.parsing.layout.arrange import Arranger
from engine.parsing.layout.lines import Fragment, Rule, Upright, reading_order
from tests.engine.parsing.samples import PROSE, blocks, boxes_of, read_pdf, rows, write_lines, write_right


@pytest.fixture
def document():
    return pymupdf.open()


def write_row(page, y, label, *values):
    page.insert_text((72, y), label, fontsize=10)
    for index, value in enumerate(values):
        write_right(page, 380 + 70 * index, y, value)


def test_lines_join_into_paragraphs_under_ranked_headings(tmp_path, document):
    page = document.new_page()
    page.insert_text((72, 60), "Harbour report", fontsize=20)
    page.insert_text((72, 95), "Dredging", fontname="hebo")
    page.insert_textbox((72, 100, 520, 300), f"{PROSE}\n\n{PROSE}")
    (read,) = read_pdf(tmp_path, document)
    assert read.text.split("\n") == blocks(read) == ["Harbour report", "Dredging", PROSE, PROSE]
    assert [block.kind for block in read.blocks] == ["heading", "heading", "paragraph", "paragraph"]
    assert read.blocks[0].level < read.blocks[1].level


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("drawn_across", [False, True])
def test_columns_are_read_one_after_another(tmp_path, document, count, drawn_across):
    page = document.new_page()
    page.insert_text((50, 60), "A title that runs across every column of the page", fontsize=20)
    places = [(column, line) for column in range(count) for line in range(6)]
    for column, line in sorted(places, key=lambda place: place[::-1]) if drawn_across else places:
        page.insert_text((50 + 170 * column, 100 + 13 * line), f"words of column {column} on its line {line}")
    (read,) = read_pdf(tmp_path, document)
    assert " ".join(blocks(read)[1:]) == " ".join(f"words of column {c} on its line {n}" for c, n in places)


def test_a_list_of_fields_is_not_taken_for_the_headings_of_the_table_in_the_next_section(tmp_path, document):
    page = document.new_page()
    fields = [("Vessel", "Petrel of Kelby"), ("Owner", "Ada Quill"), ("Yard", "North slip")]
    for at, (label, value) in enumerate(fields):
        page.insert_text((72, 100 + 18 * at), label, fontsize=10)
        page.insert_text((200, 100 + 18 * at), value, fontsize=10)
    page.insert_text((72, 166), "Work", fontname="hebo", fontsize=15)
    for at, row in enumerate([("Job", "Hours", "Cost"), ("Caulking", "12", "480"), ("Painting", "9", "360")]):
        write_row(page, 190 + 18 * at, *row)
    (read,) = read_pdf(tmp_path, document)
    assert read.text.split("\n")[:5] == [*map(" ".join, fields), "Work", "Job Hours Cost"]


def test_a_table_without_rules_keeps_labels_figures_and_stacked_headings(tmp_path, document):
    page = document.new_page()
    page.insert_text((350, 88), "Seasons ended June 30,", fontsize=10)
    write_row(page, 100, "", "2023", "2024")
    write_row(page, 113, "Income:")
    write_row(page, 126, "Mooring fees . . . . . . . . . . . . . . . .", "1,200", "1,350")
    for x in (330, 400):
        page.insert_text((x, 126), "$", fontsize=10)
    write_row(page, 139, "Losses on boats that were sold or")
    write_row(page, 152, "broken up", "(45", "12")
    page.insert_text((383, 152), ")", fontsize=10)
    write_row(page, 165, "Grants", "", "300")
    page.insert_textbox((72, 180, 520, 300), PROSE)
    (read,) = read_pdf(tmp_path, document)
    earlier, later = "Seasons ended June 30, 2023", "Seasons ended June 30, 2024"
    assert rows(read) == [
        [("", "Income:")],
        [("", "Mooring fees"), (earlier, "$ 1,200"), (later, "$ 1,350")],
        [("", "Losses on boats that were sold or broken up"), (earlier, "(45)"), (later, "12")],
        [("", "Grants"), (later, "300")],
    ]
    assert blocks(read, "columns") == ["Seasons ended June 30,", "2023 2024"]
    assert blocks(read, "paragraph") == [PROSE]


def test_each_spanning_heading_covers_its_own_columns(tmp_path, document):
    page = document.new_page(width=700)
    page.insert_text((390, 87), "North", fontsize=10)
    page.insert_text((530, 87), "South", fontsize=10)
    write_row(page, 100, "", "Boats", "Crew", "Boats", "Crew")
    write_row(page, 113, "Spring", "1", "2", "3", "4")
    write_row(page, 126, "Autumn", "5", "6", "7", "8")
    (read,) = read_pdf(tmp_path, document)
    assert rows(read)[1][1:] == [("North Boats", "5"), ("North Crew", "6"), ("South Boats", "7"), ("South Crew", "8")]


def test_a_table_that_goes_on_overleaf_keeps_its_headings(tmp_path, document):
    for lines in (
        [("", "In", "Out"), ("May", "1", "2"), ("June", "3", "4")],
        [("July", "5", "6"), ("August", "7", "8")],
    ):
        page = document.new_page()
        for index, line in enumerate(lines):
            write_row(page, 100 + 13 * index, *line)
    assert rows(read_pdf(tmp_path, document)[1])[0] == [("", "July"), ("In", "5"), ("Out", "6")]


def test_a_ruled_table_of_words_joins_its_wrapped_cells(tmp_path, document):
    page = document.new_page()
    table = [
        ("Hazard", "Precaution"),
        ("Ice on the slipway in the early morning", "Spread grit before the first launch and close the lower gate"),
        ("Fuel spilt at the pump", "Use the boom that is kept in the red locker and tell the office"),
    ]
    for index, cells in enumerate(table):
        for column, text in enumerate(cells):
            box = pymupdf.Rect(72, 100, 232, 140) + (160 * column, 40 * index) * 2
            page.draw_rect(box)
            page.insert_textbox(box + (4, 2, -14, 0), text, fontsize=10, fontname="helv" if index else "hebo")  # noqa: RUF005
    (read,) = read_pdf(tmp_path, document)
    assert rows(read) == [list(zip(table[0], cells, strict=True)) for cells in table[1:]]


def test_a_list_is_not_a_table(tmp_path, document):
    page = document.new_page()
    write_lines(page, ["·", "·", "(a)", "(b)"])
    write_lines(page, ["Ropes", "Fenders", "Check the flares", "Sign the log"], x=110)
    (read,) = read_pdf(tmp_path, document)
    assert blocks(read, "paragraph") == ["· Ropes", "· Fenders", "(a) Check the flares", "(b) Sign the log"]


def test_a_hyphen_at_a_line_end_goes_only_when_it_splits_a_word(tmp_path, document):
    lines = [
        "The board asked about the manage-",
        "ment of the quay, and a well-",
        "known surveyor of the Anglo-",
        "Irish",
    ]
    write_lines(document.new_page(), lines)
    (read,) = read_pdf(tmp_path, document)
    assert read.text == "The board asked about the management of the quay, and a well-known surveyor of the Anglo-Irish"
    assert len(boxes_of(read, "management")) == 2


def test_a_right_to_left_line_keeps_its_latin_words_in_order():
    from_the_left = [(x, 0, x + 5, 9, text) for x, text in enumerate(["שלוש", "New", "York", "שתיים", "אחת"])]
    assert [word[4] for word in reading_order(from_the_left)] == ["אחת", "שתיים", "New", "York", "שלוש"]


TOKENS = ["$", "12", "(3", ")", "%", "2024", "•", "1.", "Total", "and", "a rather long stretch of words", "—"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 9), st.sampled_from(TOKENS), st.booleans()), max_size=45))
def test_no_arrangement_of_words_loses_or_repeats_one(placed):
    fragments = []
    for column, line, text, bold in placed:
        x, y = 60.0 * column, 12.0 * line
        fragments.append(Fragment([(x, y - 8, x + 4 * len(text), y + 2, text)], x, x + 4 * len(text), y, 10, bold))
    drafts = Arranger().arrange(fragments, [], 600)
    arranged = Counter(word[4] for draft in drafts for cell in draft.cells for word in cell)
    assert arranged == Counter(text for _, _, text, _ in placed)


STROKES = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2), st.integers(2, 4)), max_size=8)
PLACED = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 7), st.sampled_from([*TOKENS, "Q.", "A.", "why?"])))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(PLACED, STROKES, STROKES), min_size=2, max_size=2))
def test_no_rules_or_page_breaks_lose_a_word(pages):
    arranger = Arranger()
    for placed, across, down in pages:
        fragments = []
        for column, line, text in placed:
            x, y = 130.0 * column + 3, 12.0 * line + 9
            fragments.append(Fragment([(x, y - 8, x + 4 * len(text), y + 2, text)], x, x + 4 * len(text), y, 10))
        rules = [Rule(24 * at, 130 * start, 130 * end) for at, start, end in across]
        uprights = [Upright(130 * at, 24 * start, 24 * end) for at, start, end in down]
        drafts = arranger.arrange(fragments, rules, 600, uprights)
        arranged = Counter(word[4] for draft in drafts for cell in draft.cells for word in cell)
        assert arranged >= Counter(text for _, _, text in placed)
