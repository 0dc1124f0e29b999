import docx
import openpyxl
import pymupdf
import pytest

from engine.reader.prompts import first_pass as prompts
from engine.records import Job
from engine.search.records import Request
from models.trouble import Trouble
from tests.engine.first_pass.conftest import done, exported
from tests.engine.matter.versions.versions import as_word
from tests.engine.scripted import script

PAY, SECRET = "We have at least 30 days to pay.", "The Supplier keeps the Customer's information confidential."
INSURE, LAW = "The supplier is insured.", "This agreement is governed by the laws of France."
SAYS = {
    PAY: "The Customer shall pay each invoice within 14 days.",
    SECRET: "The Supplier shall keep the Customer's information confidential.",
    INSURE: f"{prompts.SILENT} about insurance.",
    LAW: "This agreement is governed by the laws of Scotland.",
}


@pytest.fixture
def reviewed(engine, monkeypatch):
    """By a model that finds the right clause, and calls every rule met."""
    script(monkeypatch, engine.runtimes, told=[(prompts.WANTED, "Yes"), (prompts.RULE, " Met")])
    other, read = engine.runtimes.generate, []

    def generate(messages, tokens, stop=None, prefill="", grammar=""):
        if messages[0] != prompts.RULE[0]:
            yield from other(messages, tokens, stop, prefill)
            return
        read.append(messages[-1]["content"])
        yield SAYS[read[-1].rpartition("Rule: ")[2]]

    def reviewed(*files):
        scope = tuple(engine.library.resolve(one).id for one in files)
        return done(engine, Job(scope, rules=tuple(SAYS), side="Morrow")), read

    monkeypatch.setattr(engine.runtimes, "generate", generate)
    return reviewed


def test_the_model_s_word_alone_meets_no_rule(reviewed):
    found, read = reviewed("cleaning.docx")
    pay, secret, insure, law = found.entries
    assert [one.kind for one in found.entries] == ["not_met", "met", "missing", "unclear"]
    assert (
        pay.text == f"{SAYS[PAY]} The figure of 14 days is less than the rule's 30 days."
        and "14 days" in pay.citations[0].quote
    )
    assert not (secret.doubtful or insure.citations) and law.doubtful and "Scotland" in law.citations[0].quote
    assert "We are Customer.\nRule:" in read[0]


def test_the_result_goes_into_a_copy_of_the_document_as_comments(engine, reviewed, tmp_path):
    copy = docx.Document(exported(engine, reviewed("cleaning.docx")[0], tmp_path / "a.docx"))
    top, *comments = (one.text for one in copy.comments)
    assert f"Missing: {INSURE}" in top and sorted(one.partition(":")[0] for one in comments) == [
        "Met",
        "Not met",
        "Unclear",
    ]
    (clause,) = (one for one in copy.paragraphs if "14 days" in one.text)
    assert "commentRangeStart" in clause._p.xml

    found = reviewed("cleaning.pdf")[0]
    with pymupdf.open(exported(engine, found, tmp_path / "a.pdf")) as pdf:
        page = pdf[0]
        notes = {one.info["content"].partition("\n")[0]: page.get_textbox(one.rect) for one in page.annots()}
    assert "within 14 days" in notes[f"Not met: {PAY}"] and "Review for Morrow" in notes
    assert len(list(docx.Document(exported(engine, found, tmp_path / "b.docx")).comments)) == 4


def test_several_documents_make_a_sheet_and_no_copy(engine, reviewed, tmp_path):
    found = reviewed("cleaning.docx", "cleaning.pdf")[0]
    rows = list(openpyxl.load_workbook(exported(engine, found, tmp_path / "a.xlsx"))["Review"].values)
    assert [row[:3] for row in rows[1::4]] == [(name, PAY, "Not met") for name in ("cleaning.docx", "cleaning.pdf")]
    with pytest.raises(Trouble, match="one PDF"):
        exported(engine, found, tmp_path / "a.pdf")


def test_a_playbook_is_read_from_any_file_kept_and_put_before_a_starter(engine, tmp_path):
    (tmp_path / "a.docx").write_bytes(as_word(["Money:", f"1. {PAY}", f"• {INSURE}", "# Ask Tom", INSURE]))
    playbooks, starter = engine.library.playbooks, engine.library.playbooks.get("buying")
    assert (
        playbooks.keep("buying", engine.read_playbook(tmp_path / "a.docx")) == (PAY, INSURE) == playbooks.get("buying")
    )
    playbooks.erase("buying")
    assert playbooks.get("buying") == starter
    for wrong, why in (
        ([], "no rules"),
        (["x" * 501], "own line"),
        ([f"Pay {n} crowns." for n in range(101)], "limit is 100"),
    ):
        with pytest.raises(Trouble, match=why):
            playbooks.keep("mine", wrong)
    with pytest.raises(Trouble, match="comes with Stackroom"):
        playbooks.erase("buying")


def test_a_question_about_risks_is_offered_a_playbook(engine, reviewed):
    answer = list(engine.ask(Request("What are the risks for my client?")))[-1].answer
    assert answer.declined and answer.plan.operation == "review" and "playbook" in answer.text
