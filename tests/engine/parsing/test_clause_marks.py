import pymupdf
import pytest

from tests.engine.parsing.samples import blocks, read_pdf, rows, write_lines


@pytest.fixture
def document():
    return pymupdf.open()


def write_clauses(page, clauses, text_x, drop=0):
    y = 100
    for mark, *lines in clauses:
        page.insert_text((72, y + drop), mark)
        write_lines(page, lines, x=text_x, y=y)
        y += 13 * len(lines)


@pytest.mark.parametrize(
    "marks",
    [("12.1", "12.2", "12.3"), ("(a)", "(b)", "(c)"), ("1.", "2.", "3."), ("IV.", "V.", "VI."), ("7", "8", "9")],
)
@pytest.mark.parametrize("text_x", [100, 160])
def test_a_mark_in_the_margin_opens_its_clause(tmp_path, document, marks, text_x):
    texts = [
        ("The hirer keeps the boat clean and returns it to the", "same berth before dusk."),
        ("The owner insures the hull against fire and theft.",),
        ("Either party may end the hire by telling the other of", "it in writing."),
    ]
    clauses = [(mark, *lines) for mark, lines in zip(marks, texts, strict=True)]
    write_clauses(document.new_page(), clauses, text_x)
    (read,) = read_pdf(tmp_path, document)
    assert blocks(read) == blocks(read, "paragraph") == [" ".join(clause) for clause in clauses]


@pytest.mark.parametrize("drop", [-8, 6])
def test_a_mark_off_the_line_of_its_text_is_joined_to_it(tmp_path, document, drop):
    write_clauses(document.new_page(), [("4.2", "The hirer keeps the boat clean.")], 110, drop)
    assert read_pdf(tmp_path, document)[0].text == "4.2 The hirer keeps the boat clean."


def test_clauses_with_no_space_or_indent_between_them_are_told_by_their_numbers(tmp_path, document):
    lines = [
        "4.1 Keys. The hirer collects the keys from the office",
        "on the quay and signs for them in the register there.",
        "4.2 Fuel. The tank is filled at a price that is at most",
        "2.5 Euros a litre, and the hirer pays as under clause",
        "4.3 below, within a number of days that is not over",
        "30. The owner may (a) keep the deposit in that time;",
        "(b) charge interest; or (c) refuse any further hiring.",
    ]
    write_lines(document.new_page(), lines)
    assert blocks(read_pdf(tmp_path, document)[0]) == [" ".join(lines[:2]), " ".join(lines[2:])]


def test_justified_typewriter_text_is_not_a_table(tmp_path, document):
    lines = [
        "1.1  The  hirer  shall   keep  the  boat  clean",
        "     and  shall  return   it  to  the  berth at",
        "     dusk.",
        "1.2  The  owner  shall   insure  the  hull  and",
        "     the engine.",
    ]
    write_lines(document.new_page(), lines, fontname="cour")
    (read,) = read_pdf(tmp_path, document)
    assert blocks(read) == [" ".join(" ".join(part).split()) for part in (lines[:3], lines[3:])]


@pytest.mark.parametrize("bullet", ["o", "-"])
def test_a_letter_or_a_dash_in_the_margin_is_a_bullet_and_the_text_after_a_list_is_no_item(tmp_path, document, bullet):
    page = document.new_page()
    write_clauses(page, [(bullet, "ropes"), (bullet, "fenders for both sides of the boat and", "for the stern,")], 100)
    page.insert_text((72, 139), "all of which stay on board.")
    assert blocks(read_pdf(tmp_path, document)[0]) == [
        "• ropes",
        "• fenders for both sides of the boat and for the stern,",
        "all of which stay on board.",
    ]


def test_a_mark_that_touches_its_text_is_set_apart(tmp_path, document):
    write_lines(document.new_page(), ["(a)Check the flares.", "(b)Sign the log."])
    assert blocks(read_pdf(tmp_path, document)[0]) == ["(a) Check the flares.", "(b) Sign the log."]


def test_a_table_whose_rows_are_numbered_stays_a_table(tmp_path, document):
    page = document.new_page()
    for x, column in [(72, ["No", "1.", "2."]), (110, ["Part", "Rope", "Flare"]), (250, ["Cost", "40", "12"])]:
        write_lines(page, column, x=x)
    assert rows(read_pdf(tmp_path, document)[0])[1] == [("No", "2."), ("Part", "Flare"), ("Cost", "12")]
