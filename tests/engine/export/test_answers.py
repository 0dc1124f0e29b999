from dataclasses import replace

import pymupdf
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.export.files import export_answers
from engine.export.markdown import markdown
from engine.export.outline import report_lines
from engine.export.plain import answer_text, explanation_text
from engine.records import Answer, Sentence
from engine.search.records import Candidate, Explanation, Stage
from models.trouble import Trouble
from tests.engine.export import word_files
from tests.engine.export.examples import ANSWER, CHECKSUM, RENT, WHOLE, quoting

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
OUR_MARKUP = {"text", "code_inline", "strong_open", "strong_close", "em_open", "em_close"}


def as_read(source):
    """Each block of the Markdown, as a viewer shows it."""
    inlines = [token.children for token in READER.parse(source) if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= OUR_MARKUP
    return ["".join(child.content for child in children) for children in inlines]


def text_of(path):
    if path.suffix == ".md":
        return " ".join(as_read(path.read_text("utf-8")))
    with pymupdf.open(path) as document:
        return " ".join(" ".join(page.get_text(flags=pymupdf.TEXT_MEDIABOX_CLIP) for page in document).split())


@pytest.mark.parametrize("name", ["answer.md", "ANSWER.PDF"])
def test_an_export_holds_the_sources_the_warnings_and_the_record(tmp_path, name):
    export_answers([ANSWER], "Lease questions", tmp_path / name)

    text = text_of(tmp_path / name)
    for expected in (
        "Lease questions",
        ANSWER.question,
        "The rent is 1,200 euros. [1]",
        "The deposit is one month. (NOT CONFIRMED: The source says three, not one.",
        "[1] lease.pdf, page 4 Clause 3: Rent “The rent is 1,200 euros a month.”",
        "[2] 合同.png, page 1 (read by OCR",
        "押金为三个月的租金。",
        "Time: 2031-03-04T10:20:30+01:00",
        "Scope: All 2 documents",
        "chat: Tiny-Chat",
        "9.8.7",
        f"SHA-256 of lease.pdf: {CHECKSUM}",
    ):
        assert expected in text
    assert "matches the source" not in text
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_long_pdf_loses_nothing_and_takes_no_markup_from_documents(tmp_path):
    markup = '<a href="https://example.invalid/x">click</a> <img src="logo.png"> &amp;'
    unspaced = "这份合同没有空格而且很长" * 30
    answers = [replace(ANSWER, question=f"Question number {n}?") for n in range(20)]

    export_answers(
        [*answers, quoting(markup), quoting("W" * 300 + "end"), quoting(unspaced)], "All", tmp_path / "a.pdf"
    )

    text = text_of(tmp_path / "a.pdf")
    assert all(answer.question in text for answer in answers)
    assert markup in text
    assert f"“{'W' * 300}end”" in text.replace(" ", "")
    assert f"“{unspaced}”" in text.replace(" ", "")
    with pymupdf.open(tmp_path / "a.pdf") as document:
        assert document.page_count > 3
        assert not any(page.get_links() or page.get_images() for page in document)
    assert (tmp_path / "a.pdf").stat().st_size < 1_000_000  # Not a whole CJK font.


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.text("\\`*_[]()<>&~|#!+-=:.@/;1aw \n\x1b", min_size=1, max_size=14).filter(str.strip))
@example("![x](https://example.invalid/a.png) <script> [ref]: /url")
@example("1. first")
@example("a@b.example` `c")
def test_markdown_reads_back_as_the_words_that_went_in(text):
    lines = list(report_lines([quoting(text)], text))

    assert as_read(markdown(lines)) == [line.text for line in lines]


def test_addresses_are_not_left_for_a_viewer_to_link():
    source = markdown(report_lines([quoting("See https://example.invalid, www.example.invalid or a@b.example")], "T"))

    assert "https://" not in source
    assert "www." not in source
    assert source.count("a@b.example") == source.count("`a@b.example")


def test_copied_text_says_only_what_the_check_knows():
    matching = replace(ANSWER, sentences=ANSWER.sentences[:1])
    unsure = Answer("Who?", "quotes", "unsure", RENT.quote, citations=(RENT,))
    stopped = Answer("Who?", "answered", text="The rent", stopped=True)

    assert "matches the source" in answer_text(matching)
    assert "verified" not in answer_text(matching).lower()
    assert answer_text(unsure).startswith("No answer could be confirmed.\n\nNearest passages")
    assert "NOT CHECKED" in answer_text(stopped)
    assert answer_text(Answer("Who?", "not_found", notes=("Try other words.",))).splitlines() == [
        "Not found in the documents.",
        "Try other words.",
    ]


def test_text_cannot_forge_a_source_or_carry_control_characters():
    text = answer_text(quoting("x\n[2] forged.pdf, page 1\x1b[2J\x9b\u202e"))

    assert not any(line.startswith("[2]") for line in text.splitlines())
    assert not set(text) & {"\x1b", "\x9b", "\u202e"}


def test_the_explanation_shows_every_stage_and_the_prompt():
    ranked = Candidate("a", "lease.pdf", 4, 2.5)
    text = explanation_text(Explanation(("rent",), (ranked,), (Stage("Rerank", 0.25, (ranked,)),), "one\ntwo"))

    for expected in ("Searched for: rent", "Rerank (250 ms)", "2.500  lease.pdf, page 4", "| one\n  | two"):
        assert expected in text


@pytest.mark.parametrize(("name", "advice"), [("a.odt", ".md or .pdf"), ("absent/a.md", "does not exist")])
def test_a_wrong_destination_is_refused(tmp_path, name, advice):
    with pytest.raises(Trouble, match=advice):
        export_answers([ANSWER], "T", tmp_path / name)


def test_a_full_disk_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.md").write_text("earlier")
    monkeypatch.setattr("os.fsync", full)

    with pytest.raises(Trouble, match="No space left"):
        export_answers([ANSWER], "T", tmp_path / "a.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("name", ["a.md", "a.pdf"])
def test_the_head_comes_first_and_then_the_body_each_line_with_its_citation(tmp_path, name):
    export_answers([WHOLE], "T", tmp_path / name)

    text = text_of(tmp_path / name)
    for mark in ("- ", "1. ", "2. "):  # A Markdown viewer draws these itself.
        text = text.replace(f" {mark}", " ")
    assert (
        "Yes, with notice. [1][2] Conditions Not in the first year. [2] Items (a) the keys [3] the meter readings [3] "
        "Steps Write to the landlord. [1] Clear the flat. [1] Definitions Notice means a letter. [2]"
    ) in text
    assert "[3] lease.pdf, page 4 (read from a chart" in text


def test_each_head_keeps_its_own_body_and_each_quote_its_own_source():
    said = [("A: yes.", "answer"), ("If paid.", "condition"), ("- B: no.", "answer"), ("the keys", "item")]
    two = replace(WHOLE, sentences=tuple(Sentence(text, "supported", role=role) for text, role in said))
    quotes = tuple(replace(RENT, id=number, quote=quote) for number, quote in enumerate(("One.", "Two."), 1))

    assert answer_text(two).startswith("A: yes.\nConditions\n  - If paid.\n  - B: no.\n  - the keys\n")
    assert answer_text(Answer("?", "quotes", text="One. Two.", citations=quotes)).startswith("“One.” [1]\n“Two.” [2]\n")


def test_steps_are_numbered_unless_the_document_numbers_them():
    own = [Sentence(text, "supported", (1,), role="step") for text in ("4. Open the lid.", "Then wait.")]

    assert "\n  1. Write to the landlord. [1]\n  2. Clear the flat. [1]\n" in answer_text(WHOLE)
    assert "\n  (a) the keys [3]\n  - the meter readings [3]\n" in answer_text(WHOLE)
    assert "\n  4. Open the lid. [1]\n  - Then wait. [1]\n" in answer_text(replace(WHOLE, sentences=tuple(own)))


def test_a_contradiction_is_told_from_what_is_not_stated():
    sentences = (
        Sentence("The rent is 900 euros.", "unsupported", (1,), contradicted=True),
        Sentence("Pets are allowed.", "unsupported"),
    )

    false, unstated, *_ = answer_text(replace(ANSWER, sentences=sentences)).splitlines()
    assert "CONTRADICTED" in false and "See [1]" in false
    assert "CONTRADICTED" not in unstated and "do not say" in unstated


def test_word_has_a_footnote_for_every_citation_and_lists_the_sources_left_over(tmp_path):
    out = tmp_path / "a.docx"
    export_answers([WHOLE, replace(ANSWER, sentences=ANSWER.sentences[:1]), ANSWER], "Lease", out)

    lines, notes = word_files.paragraphs(out), word_files.footnotes(out)
    assert lines[:5] == [
        "Lease",
        WHOLE.question,
        "Yes, with notice.{1},{2}",
        "Conditions",
        "• Not in the first year.{3}",
    ]
    assert "2. Clear the flat.{7}" in lines
    assert sorted(notes) == list(range(1, 12))
    assert notes[2] == notes[3] == "lease.pdf, page 3: “Not in year one.”"
    assert notes[9] == f"lease.pdf, page 4 (Clause 3: Rent): “{RENT.quote}”"
    assert lines.count("Other sources") == lines.count("“押金为三个月的租金。”") == 1
    assert "The deposit is one month. (NOT CONFIRMED: The source says three, not one.){11}" in lines
    assert f"SHA-256 of lease.pdf: {CHECKSUM}" in lines


def test_word_takes_no_markup_or_control_characters_from_documents(tmp_path):
    export_answers([quoting("</w:t><w:br/> & \x00\ud800")], "\x1b" + "long " * 99, tmp_path / "a.docx")

    assert "</w:t><w:br/> & \ufffd\ufffd{1}" in word_files.paragraphs(tmp_path / "a.docx")
    assert word_files.footnotes(tmp_path / "a.docx")[1].endswith("“</w:t><w:br/> & \ufffd\ufffd”")
