"""A contract as amended, in answers, notes and cells."""

import pytest

from engine.evidence.units import sentences_in
from engine.matter.amendments import Amendments
from engine.reader.prompts.requests import VALUE
from engine.records import Done, Table
from engine.search.records import Request
from engine.tasks.changes import changes
from engine.tasks.task import Task
from tests.engine.indexed import indexed
from tests.engine.scripted import Verdict, script
from tests.engine.tasks.test_each import DOCUMENTS


def amendment(title, day, *clauses):
    parties = 'Brightside Ltd (the "Supplier") and Morrow LLP (the "Customer")'
    rest = "All other provisions of the agreement remain unchanged."
    return "\n\n".join((title, f"This amendment is made on {day} between {parties}.", *clauses, rest))


PAPERS = {
    "cleaning.txt": DOCUMENTS["cleaning.txt"].replace("is made between", "is made on 3 March 2025 between"),
    "hosting.txt": DOCUMENTS["hosting.txt"],
    "hosting v2.txt": DOCUMENTS["hosting.txt"].replace("$640", "$700").replace("is made", "is made on 2 May 2026"),
    "one.txt": amendment(
        "Amendment No. 1",
        "9 January 2026",
        '1. In clause 7, "Scotland" is replaced by "Ireland".',
        "2. Clause 3 is amended to read as follows:",
        "The term of this agreement is five years.",
        "3. Clause 5 is deleted.",
    ),
    "two.txt": amendment(
        "Amendment No. 2",
        "4 May 2026",
        "1. Clause 3 is replaced with the following:",
        "The term of this agreement is eight years.",
        "2. From now on the monthly fee payable in advance shall be £1,720.",
    ),
}
TERM = "How long is the term of the Cleaning Agreement?"


@pytest.fixture(scope="module")
def engine(models_folder, tmp_path_factory):
    with indexed(PAPERS, tmp_path_factory, models_folder, 120) as running:
        yield running


def request(engine, question, *files):
    return Request(question, tuple(engine.library.resolve(file).id for file in files) or None)


def answer(engine, question, *files, **options):
    return list(engine.ask(request(engine, question, *files), **options))[-1].answer


def line(engine, file, words):
    document = engine.library.resolve(file)
    lines = engine.tools.open_documents.get(engine.library, document).outline.lines
    return next(one for own in lines for one in sentences_in(document, own) if words in one.text)


def test_the_reader_gets_the_text_in_force_and_the_answer_names_both_sources(engine, monkeypatch):
    read = script(monkeypatch, engine.runtimes, ("eight years", "The term of this agreement is eight years."))
    found = answer(engine, TERM)
    assert [text for text in read if "three years" in text or "five years" in text] == []
    assert found.basis == "checked" and found.text.startswith("The term of this agreement is eight years.")
    assert "two.txt (2026-05-04) replaces Clause 3" in found.text and "unchanged" not in found.text
    assert {"two.txt", "one.txt"} <= {one.file for one in found.citations}


def test_replaced_words_are_read_in_their_place(engine, monkeypatch):
    read = script(monkeypatch, engine.runtimes, "This agreement is governed by the laws of Ireland.")
    found = answer(engine, "Which laws govern the Cleaning Agreement?")
    assert "laws of Ireland" in read[0] and not any("laws of Scotland" in text for text in read)
    assert "laws of Ireland" in found.text and {"cleaning.txt", "one.txt"} <= {one.file for one in found.citations}


def test_no_verdict_is_given_from_a_deleted_clause(engine, monkeypatch):
    clause = "The Customer may terminate this agreement on 90 days' notice."
    read = script(monkeypatch, engine.runtimes, Verdict(clause, f"Yes, the{clause[3:]}"))
    found = answer(engine, "Can the Customer terminate the Cleaning Agreement on 90 days' notice?")
    assert "Deleted by an amendment" in read[0].partition(clause)[0].splitlines()[-1]
    assert found.text.startswith("one.txt (2026-01-09) deletes Clause 5") and "Yes" not in found.text
    assert found.text.count(clause) == 1 and f"which said: “{clause}" in found.text
    assert found.basis != "checked" and any("Clause 5 is deleted" in one.quote for one in found.citations)


def test_quotes_open_with_the_last_of_a_chain(engine):
    found = answer(engine, "Is the term of the Cleaning Agreement three years from 1 April 2025?", quotes_only=True)
    assert "eight years" in found.text.splitlines()[0] and "three years" not in found.text


def test_a_change_outside_the_scope_costs_the_tick_but_is_not_quoted(engine, monkeypatch):
    script(monkeypatch, engine.runtimes, "The term of this agreement is three years from 1 April 2025.")
    found = answer(engine, TERM, "cleaning.txt")
    assert "three years" in found.text and "not among those chosen" in found.sentences[0].problem
    assert found.basis == "unchecked" and len(found.documents) == 1


@pytest.mark.parametrize(
    "lines, why",
    [
        ([("cleaning.txt", "three years")], "two.txt (2026-05-04) replaces Clause 3"),
        ([("one.txt", "five years")], "two.txt (2026-05-04) replaces Clause 3"),
        ([("cleaning.txt", "three years"), ("one.txt", "five years")], "two.txt (2026-05-04) replaces Clause 3"),
        ([("cleaning.txt", "first year")], "one.txt (2026-01-09) deletes Clause 5"),
        ([("cleaning.txt", "£1,450")], "two.txt (2026-05-04) has a provision that could not be tied"),
        ([("cleaning.txt", "Scotland"), ("one.txt", "Ireland")], None),
        ([("two.txt", "eight years")], None),
        ([("cleaning.txt", "arbitration in London"), ("cleaning.txt", "counterparts"), ("hosting.txt", "$640")], None),
    ],
)
def test_lines_are_doubted_unless_they_are_in_force(engine, lines, why):
    doubt = Amendments(engine.tools).doubt([line(engine, *one) for one in lines], None)
    assert doubt.startswith(why) if why else not doubt


def test_a_family_is_worked_out_once(engine):
    old = line(engine, "cleaning.txt", "three years")
    assert Amendments(engine.tools).of(old)[0] is Amendments(engine.tools).of(old)[0]


def test_a_changed_cell_is_doubtful_and_another_contract_is_not_touched(engine, monkeypatch):
    fees = ("£1,450", "$640")
    shortened = (VALUE, lambda said: next(one for one in fees if one in said))
    script(monkeypatch, engine.runtimes, *((one, f"The monthly fee is {one}.") for one in fees), told=[shortened])
    keys = tuple(engine.library.resolve(file).id for file in ("cleaning.txt", "hosting.txt"))
    cells = list(engine.fill(Table(0, "", ("Monthly fee",), keys)))
    assert [(one.value, one.doubtful) for one in cells] == [("£1,450", True), ("$640", False)]


def changed(engine, question, *files):
    attempt, events = changes(Task(engine.tools, request(engine, question, *files))), []
    try:
        while True:
            events.append(next(attempt))
    except StopIteration as end:
        assert end.value == any(isinstance(one, Done) for one in events)
        return events[-1].answer if end.value else None


@pytest.mark.parametrize("question", ["What did the second amendment change?", "What was changed by two.txt?"])
def test_each_instruction_is_listed_with_what_stood_and_what_stands(engine, question):
    head, term, fee = changed(engine, question).sentences
    assert head.text == "two.txt makes 2 changes:" and (head.support, term.support) == ("unsupported", "supported")
    assert (
        "Clause 3. Before: “The term of this agreement is five years.” Now: “The term of this agreement is eight"
        in term.text
    )
    assert "could not be tied" in fee.text and "£1,720" in fee.text and fee.support == "unsupported"


def test_wording_that_was_changed_again_says_so(engine):
    found = changed(engine, "What did Amendment No. 1 change?")
    assert "five years.” Since then, two.txt (2026-05-04) replaces Clause 3." in found.text


def test_two_versions_are_compared_and_other_documents_are_left_to_the_ordinary_answer(engine):
    found = changed(engine, "What changed?", "hosting v2.txt", "hosting.txt")
    assert found.text.startswith("From hosting.txt to hosting v2.txt") and found.text.index("$640") < found.text.index(
        "$700"
    )
    assert changed(engine, "What changed?", "hosting.txt") is None
    assert changed(engine, "What did the ninth amendment change?") is None
