"""Comparisons and questions about every document, with the real small models and no chat model."""

import threading

import pytest

from engine.engine import Engine
from engine.records import Done, Step
from engine.search.records import Request
from engine.tasks import cells
from tests.engine.table.test_whole_documents import store_without


def contract(kind, first, second, *clauses):
    opening = f'This agreement is made between {first} (the "Supplier") and {second} (the "Customer").'
    return "\n\n".join((f"{kind} Agreement", opening, *(f"{n}. {text}" for n, text in enumerate(clauses, 1))))


DOCUMENTS = {
    "cleaning.txt": contract(
        "Cleaning",
        "Brightside Ltd",
        "Morrow LLP",
        "Services. The Supplier shall clean the Customer's offices each weekday evening.",
        "Fee. The monthly fee is £1,450, payable in advance.",
        "Term. The term of this agreement is three years from 1 April 2025.",
        "Termination for breach. Either party may terminate this agreement if a breach is not cured within 20 days. "
        "The Supplier may also walk away from a flooded site.",
        "Termination on notice. The Customer may terminate this agreement on 90 days' notice. "
        "However, that notice cannot be given during the first year.",
        "Arbitration. Any dispute under this agreement shall be settled by arbitration in London.",
        "Governing law. This agreement is governed by the laws of Scotland.",
        "Counterparts. This agreement may be signed in 2 counterparts, each of which is an original.",
    ),
    "hosting.txt": contract(
        "Hosting",
        "Nimbus Inc.",
        "Pelham Trust",
        "Fee. The monthly fee is $640.",
        "Governing law. This agreement is governed by the laws of Oregon.",
    ),
    "secrecy.txt": contract(
        "Secrecy",
        "Veldt GmbH",
        "Okapi Partners",
        "Secrets. Each party shall keep the other's drawings secret.",
        "Disputes. Disputes shall be finally settled by arbitration in Zurich.",
    ),
}
WINDOWS = contract(
    "Window",
    "Clearview Ltd",
    "Dunlin LLP",
    "Fee. The monthly fee is £980.",
    "Term. The term of this agreement is 48 months.",
)


@pytest.fixture(scope="module")
def engine(models_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plans")
    (folder / "in").mkdir()
    for name, text in (DOCUMENTS | {"windows.txt": WINDOWS}).items():
        (folder / "in" / name).write_text(text, encoding="utf-8")
    (folder / "in" / "broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    with Engine(folder / "library", store_without(models_folder, folder / "models", "chat")) as running:
        running.indexer.start(watch=False)
        running.indexer.add([folder / "in"])
        assert running.indexer.wait("complete", 120)
        yield running


def events(engine, question, *files, **options):
    scope = tuple(engine.library.resolve(file).id for file in files or DOCUMENTS)
    return list(engine.ask(Request(question, scope), **options))


def answer(engine, question, *files, **options):
    return events(engine, question, *files, **options)[-1].answer


def line_of(answered, file):
    return next(sentence for sentence in answered.sentences if file in sentence.text)


def test_every_document_is_asked_and_named_with_what_it_said(engine):
    question = "Which of these contracts have an arbitration clause?"
    *steps, done = events(engine, question, *DOCUMENTS, "broken.pdf", steps=True)
    assert [step.text.split()[1] for step in steps if isinstance(step, Step)] == list(DOCUMENTS)
    found = done.answer
    assert found.text.startswith("At least 2 of the 4 contracts do.") and found.sentences[0].support == "unsupported"
    for file in ("cleaning.txt", "secrecy.txt"):
        cited = found.citations[line_of(found, file).citations[0] - 1]
        assert cited.file == file and "arbitration" in cited.quote
    assert line_of(found, "hosting.txt").text.startswith("No")
    assert line_of(found, "broken.pdf").text.startswith("Not fully read")
    assert len(found.documents) == 4  # Erasing any of them must take its name out of the conversation.


@pytest.mark.parametrize(
    "question, head",
    [
        ("Do any of the agreements have an arbitration clause?", "Yes. 2 of the 3 agreements do."),
        ("Do all the agreements have an arbitration clause?", "No. 2 of the 3 agreements do."),
        ("Which contracts don't have an arbitration clause?", "1 of the 3 contracts does not."),
        ("How many of these contracts are governed by the laws of Oregon?", "1 of the 3 contracts is."),
        ("Does any contract mention Lisbon?", "No. None of the 3 contracts do."),
        ("Which documents mention Zurich?", "1 of the 3 documents does."),
    ],
)
def test_the_head_answers_what_was_asked(engine, question, head):
    assert answer(engine, question).sentences[0].text == head


def test_many_documents_wait_for_a_go_ahead(engine, monkeypatch):
    monkeypatch.setattr(cells, "ASK_FIRST_ABOVE", 2)
    question = "Which of these contracts have an arbitration clause?"
    (waiting,) = events(engine, question, steps=True)
    assert waiting.answer.estimate_seconds > 0 and not waiting.answer.citations
    confirmed = answer(engine, question, confirmed=True)
    assert confirmed.estimate_seconds is None and confirmed.citations


def test_what_a_stop_left_unread_is_not_counted_as_no(engine):
    stop = threading.Event()
    scope = tuple(engine.library.resolve(file).id for file in (*DOCUMENTS, "broken.pdf"))
    for event in engine.ask(
        Request("Which of these contracts have an arbitration clause?", scope), stop=stop, steps=True
    ):
        if isinstance(event, Step) and "2 of" in event.text:
            stop.set()
    assert isinstance(event, Done) and event.answer.stopped
    assert event.answer.text.splitlines()[-1].count(".txt") == 2


@pytest.mark.parametrize(
    "question",
    [
        "Compare the monthly fee in cleaning.txt, hosting.txt and secrecy.txt.",
        "What is the monthly fee under the Brightside, Nimbus and Veldt agreements?",
        "How does the monthly fee differ between these contracts?",
    ],
)
def test_a_comparison_gives_each_value_under_its_own_name(engine, question):
    found = answer(engine, question)
    for file, value in (("cleaning.txt", "£1,450"), ("hosting.txt", "$640")):
        line = line_of(found, file)
        assert line.text.startswith(f"- {file}: {value}") and found.citations[line.citations[0] - 1].file == file
    assert "silent" in line_of(found, "secrecy.txt").text


@pytest.mark.parametrize(
    "question",
    ["Which documents must I sign?", "How many offices are cleaned?", "Are Nimbus and Veldt both suppliers?"],
)
def test_an_ordinary_question_is_left_alone(engine, question):
    assert not any(
        isinstance(event, Step) and "Reading" in event.text for event in events(engine, question, steps=True)
    )


def test_years_are_ranked_against_months(engine):
    found = answer(engine, "Which of these contracts has the longest term?", "cleaning.txt", "windows.txt")
    assert found.sentences[0].text == "windows.txt has the longest term: 48 months." and "three years" in found.text


def test_a_document_that_speaks_of_the_subject_is_never_ticked_as_silent(engine):
    found = answer(engine, "What law applies to cleaning.txt, and to secrecy.txt?")
    speaking, silent = line_of(found, "cleaning.txt"), line_of(found, "secrecy.txt")
    assert "Scotland" in speaking.text or speaking.support == "unsupported"
    assert "silent" in silent.text and "likeliest passages" in silent.problem


def test_documents_of_a_kind_are_counted(engine):
    assert answer(engine, "How many contracts are in the library?").text.startswith("3 documents of that kind")


@pytest.mark.parametrize(
    "question, files, head, ticked",
    [
        ("Which of these contracts has the highest monthly fee?", ("cleaning.txt", "windows.txt"), "cleaning", True),
        ("Which has the lower monthly fee, cleaning.txt or windows.txt?", (), "windows.txt has the lower", True),
        ("Which of these contracts has the highest monthly fee?", ("cleaning.txt", "hosting.txt"), "These val", False),
    ],
)
def test_values_of_one_kind_are_ranked_and_two_currencies_are_not(engine, question, files, head, ticked):
    first = answer(engine, question, *(files or ("cleaning.txt", "windows.txt"))).sentences[0]
    assert first.text.startswith(head) and (first.support == "supported") == ticked
