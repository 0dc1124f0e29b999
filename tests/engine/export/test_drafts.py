from dataclasses import replace

import docx
import pytest

from engine.export.files import export_draft
from engine.records import Answer, Sentence
from engine.tasks.verify.files import read_draft
from models.trouble import Trouble
from tests.engine.export import word_files
from tests.engine.export.examples import RECORD, RENT
from tests.engine.export.test_answers import text_of
from tests.engine.parsing.office_files import paragraph, run, word_file

TEXT = (
    "Dear Ada 🙂,\r\n\r\nThe rent is\n1,200 euros. I like it. The rent is <b>900</b> euros.\nPets are allowed.\nYours"
)


def at(words, *verdict, **more):
    start = TEXT.index(words)
    return Sentence(" ".join(words.split()), *verdict, start=start, end=start + len(words), **more)


CHECKED = Answer(
    "memo.docx",
    "answered",
    text=TEXT,
    sentences=(
        at("The rent is\n1,200 euros.", "supported", (1,)),
        at("The rent is <b>900</b> euros.", "unsupported", (1,), "The source says 1,200, not 900.", contradicted=True),
        at("Pets are allowed.", "unsupported"),
    ),
    citations=(RENT,),
    kind="verification",
    record=RECORD,
)
COUNTS = "3 sentences checked: 1 supported, 1 contradicted, 1 not stated."


def test_word_keeps_the_whole_draft_and_comments_on_each_checked_sentence(tmp_path):
    export_draft(CHECKED, tmp_path / "a.docx")

    lines, source = word_files.paragraphs(tmp_path / "a.docx"), f"lease.pdf, page 4 (Clause 3: Rent): “{RENT.quote}”"
    assert COUNTS in lines
    assert lines[lines.index("Draft") + 1 : lines.index("Record")] == [
        "Dear Ada 🙂,",
        "The rent is 1,200 euros. I like it. The rent is <b>900</b> euros.",
        "Pets are allowed.",
        "Yours",
    ]
    assert word_files.comments(tmp_path / "a.docx") == [
        ("The rent is 1,200 euros.", ["Supported.", source]),
        ("The rent is <b>900</b> euros.", ["Contradicted. The source says 1,200, not 900.", source]),
        ("Pets are allowed.", ["Not stated."]),
    ]


@pytest.mark.parametrize("name", ["a.pdf", "a.md"])
def test_without_comments_each_sentence_is_tagged_and_its_finding_follows(tmp_path, name):
    export_draft(replace(CHECKED, stopped=True), tmp_path / name)

    text = text_of(tmp_path / name)
    for expected in (
        COUNTS,
        "Stopped before the end.",
        "1,200 euros. [1: supported] I like it. The rent is <b>900</b> euros. [2: contradicted]",
        "Pets are allowed. [3: not stated] Yours",
        "2. Contradicted. The source says 1,200, not 900. The rent is <b>900</b> euros. lease.pdf, page 4",
        RENT.quote,
    ):
        assert expected in text


def test_a_word_draft_gets_the_comments_in_a_copy_of_itself_while_it_says_what_was_checked(tmp_path):
    memo, source, out = docx.Document(), tmp_path / "memo.docx", tmp_path / "checked.docx"
    memo.add_heading("Pets are allowed.")
    paragraph = memo.add_paragraph("I like it. The rent is ")
    paragraph.add_run("90").bold = True
    paragraph.add_run("0 euros.\tIt is due monthly. Pets are allowed.")
    memo.add_paragraph("The flat has a sauna.", "List Number")
    memo.save(source)
    text = read_draft(source).text
    checked = ["The rent is 900 euros.", "It is due monthly.", "Pets are allowed.", text.splitlines()[-1]]
    spans = [{"start": (start := text.rindex(words)), "end": start + len(words)} for words in checked]
    sentences = [
        Sentence(words, "unsupported", problem=words, **span) for words, span in zip(checked, spans, strict=True)
    ]
    answer = replace(CHECKED, text=text, sentences=tuple(sentences))

    export_draft(answer, out, source)

    (_, about), *comments = word_files.comments(out)
    assert "4 sentences checked: 0 supported, 0 contradicted, 4 not stated." in about
    on = [*checked[:3], "The flat has a sauna."]  # Word draws the list's number itself.
    assert comments == [(words, [f"Not stated. {said}"]) for words, said in zip(on, checked, strict=True)]
    assert word_files.paragraphs(out) == word_files.paragraphs(source)
    assert [run.text for run in docx.Document(out).paragraphs[1].runs if run.bold] == ["90"]

    with pytest.raises(Trouble, match="overwritten"):
        export_draft(answer, source, source)
    paragraph.runs[1].text = "120"
    memo.save(source)
    export_draft(answer, out, source)
    assert "900" in word_files.comments(out)[0][0] and "1200" not in "".join(word_files.paragraphs(out))


@pytest.mark.parametrize("wraps", ["run", "paragraph", "cell"])
def test_comments_stand_outside_a_fill_in_field_which_keeps_its_one_run(tmp_path, wraps):
    def field(content):
        return f"<w:sdt><w:sdtPr><w:text/></w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    filled = "The rent is 900 euros. Pets are allowed."
    body = {
        "run": paragraph("I like it. The rent is ", field(run("900 euros. Pets")), " are allowed."),
        "paragraph": field(paragraph(filled)),
        "cell": f"<w:tbl><w:tr>{field(f'<w:tc>{paragraph(filled)}</w:tc>')}</w:tr></w:tbl>",
    }
    source, out = tmp_path / "memo.docx", tmp_path / "checked.docx"
    source.write_bytes(word_file(paragraph("Dear Ada,"), body[wraps]))
    text = read_draft(source).text
    sentences = [
        Sentence(words, "unsupported", start=(start := text.index(words)), end=start + len(words))
        for words in ("The rent is 900 euros.", "Pets are allowed.")
    ]

    export_draft(replace(CHECKED, text=text, sentences=tuple(sentences)), out, source)

    (content,) = word_files.part(out, "word/document.xml").iter(f"{word_files.W}sdtContent")
    assert [element.tag for element in content] == [f"{word_files.W}r"]
    expected = ["The rent is 900 euros. Pets", "900 euros. Pets are allowed."] if wraps == "run" else [filled] * 2
    assert [words for words, _ in word_files.comments(out)[1:]] == expected
    assert word_files.paragraphs(out) == word_files.paragraphs(source)


def test_a_finding_lands_on_a_sentence_that_has_a_comment_already(tmp_path):
    memo, source, out = docx.Document(), tmp_path / "memo.docx", tmp_path / "checked.docx"
    checked = ["The rent is 900 euros.", "Pets are allowed."]
    memo.add_heading("Memo")
    for words in checked:
        memo.add_comment(memo.add_paragraph(words).runs, f"Is it so? {words}", "Ines")
    memo.add_paragraph("Yours")
    memo.save(source)
    text = read_draft(source).text
    sentences = [
        Sentence(words, "unsupported", start=(start := text.index(words)), end=start + len(words)) for words in checked
    ]

    export_draft(replace(CHECKED, text=text, sentences=tuple(sentences)), out, source)

    assert [words for words, said in word_files.comments(out) if said == ["Not stated."]] == checked
