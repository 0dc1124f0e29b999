"""How changes are told apart, ordered, placed and cited."""

import io
from dataclasses import replace

import docx
import pytest

from engine.matter.versions.compare import compare_pages
from models.trouble import Trouble
from tests.engine.cli.papers import boxed_words
from tests.engine.matter.versions.versions import DRAFT, SIGNED, as_pdf, compared, edits, version


def test_a_word_draft_against_the_signed_pdf():
    comparison = compared(DRAFT, SIGNED, ("docx", "pdf"))
    assert [(row.kind, row.place, row.concerns, edits(row)) for row in comparison.changes] == [
        ("changed", "3 Fees", ("figure",), [("1,200", "1,450")]),
        ("changed", "4 Guests", ("negation",), [("", "not")]),
        ("added", "2 Insurance", (), [("", SIGNED[2])]),
        ("changed", "5 Repairs", (), [("promptly", "at its own cost")]),
        ("removed", "6 Parking", (), [(DRAFT[6], "")]),
        ("moved", "7 Notices", (), []),
    ]
    assert [(part.old, part.new) for part in comparison.renumbered] == [("7", "6"), ("2", "7")]
    assert not comparison.notes


@pytest.mark.parametrize(
    ("old", "new", "concerns"),
    [
        ("within thirty days", "within sixty days", ("figure",)),
        ("within 30 days", "within 30 months", ("figure",)),
        ("for $500", "for £500", ("figure",)),
        ("at berth 12B", "at berth 14B", ("figure",)),
        ("by 1 March 2031", "by 1 May 2031", ("date",)),
        ("under a revocable licence", "under an irrevocable licence", ("negation",)),
        ("if it can", "if it can't", ("negation",)),
        ("with 5 keys", "without 6 keys", ("figure", "negation")),
        ("in 30 days by post", "in 30 days by courier", ()),
    ],
)
def test_what_comes_first(old, new, concerns):
    (row,) = compared(*([f"The Owner shall hand the boat to the Marina {words}."] for words in (old, new))).changes
    assert (row.kind, row.concerns) == ("changed", concerns)


def test_a_reference_that_follows_its_clause_is_no_changed_figure():
    old = ["1. Fees. They are due monthly.", "2. Interest. It runs on sums due under clause 1 until they are paid."]
    new = ["1. Term. One year.", "2. Fees. They are due monthly.", old[1].replace("2.", "3.").replace(" 1 ", " 2 ")]
    assert [(row.concerns, edits(row)) for row in compared(old, new).changes][1:] == [((), [("1", "2")])]
    new[2] = new[2].replace(" 2 ", " 9 ")
    assert compared(old, new).changes[0].concerns == ("figure",)


def test_a_figure_that_opens_a_line_is_no_clause_number():
    comparison = compared(*(["Notice:", f"({days}) days before the season ends, in writing."] for days in (30, 90)))
    assert [(row.concerns, edits(row)) for row in comparison.changes] == [(("figure",), [("(30)", "(90)")])]


def test_typography_is_no_change():
    old = ['The "Owner\'s" fit-out - if any - is signed: ________']
    assert not compared(old, ["The “Owner’s”  ﬁt‑out — if any – is signed: ____"]).changes


def test_chinese_is_compared_by_characters():
    (row,) = compared(["承租人应当在三十日内支付租金。"], ["承租人应当在六十日内支付租金。"]).changes
    assert edits(row) == [("三", "六")] and row.concerns == ("figure",)


def test_a_section_moves_as_one_and_shows_its_edit():
    items = ["(a) keep the berth clear of ropes and fuel cans;", "(b) pay 40 euros for each key that is lost."]
    section = ["Duties of the Owner are to:", *items]
    old = [f"1. {section[0]}", *items, *(f"{at}. {text[3:]}" for at, text in enumerate(DRAFT[1:], 2))]
    new = [*DRAFT[1:], f"8. {section[0]}", items[0], items[1].replace("40", "75")]
    (row,) = compared(old, new).changes
    assert (row.kind, row.concerns, edits(row)) == ("moved", ("figure",), [("40", "75")])
    assert row.new_text == "\n".join(new[-3:]) and (row.old.place, row.place) == ("1", "8")


def test_a_value_that_changes_its_column_is_a_change():
    def table(cells):
        head = "<tr><th>Work</th><th>Owner pays</th><th>Marina pays</th></tr>"
        return f"<table>{head}<tr><td>Paint</td><td>10</td><td>20</td></tr><tr><td>Dredging</td>{cells}</tr>".encode()

    (row,) = compared(table("<td>900</td><td></td>"), table("<td></td><td>900</td>")).changes
    assert edits(row) == [("900", "900")] and row.concerns == ("figure",)
    assert ["Owner pays" in one.context for one in row.citations] == [True, False]


def test_a_footer_is_compared_once_whatever_the_format():
    clauses = [f"{at}. {SIGNED[5][3:]} This is rule {at}." for at in range(1, 70)]
    document, file = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Quill Marina form 2030"
    for text in clauses:
        document.add_paragraph(text)
    document.save(file)
    assert not compared(file.getvalue(), as_pdf(clauses, "Quill Marina form 2030"), ("docx", "pdf")).changes
    (row,) = compared(file.getvalue(), as_pdf(clauses, "Quill Marina form 2031"), ("docx", "pdf")).changes
    assert (row.place, edits(row)) == ("Header, footer or watermark", [("2030", "2031")])


def test_citations_box_the_sentences_that_differ(tmp_path):
    filler = "The Marina keeps a list of berths and shows it to any Owner who asks at the office. " * 9
    (tmp_path / "new.pdf").write_bytes(content := as_pdf([f"{filler}The gate shuts at ten. {filler}", filler * 2]))
    changed, added = compared([f"{filler}The gate shuts at nine. {filler}"], content, ("html", "pdf")).changes
    assert [(one.id, one.quote) for one in changed.citations] == [
        (1, "The gate shuts at nine."),
        (2, "The gate shuts at ten."),
    ]
    assert " ".join(one.quote for one in added.citations) == added.new_text
    for one in (changed.citations[1], *added.citations):
        assert len(one.quote) <= 600 and boxed_words(tmp_path / "new.pdf", vars(one)) == one.quote.split()


def test_it_says_what_it_could_not_compare():
    (old, old_pages), new = version("old.html", DRAFT), version("new.html", ["Minutes of the cricket club's dinner."])
    old = replace(old, unread_pages=((2, "Damaged."), (3, "Damaged.")), ocr_pages=(1,))
    assert compare_pages(old, old_pages, *new).notes == (
        "These documents have little text in common. They may not be versions of each other.",
        "old.html, pages 2–3: not read, so not compared.",
        "old.html, page 1: read by OCR, which can invent a change or hide one.",
    )
    with pytest.raises(Trouble, match=r"No text was read from old\.html.*Wait until"):
        compare_pages(replace(old, pending_pages=(1,)), [], *new)
