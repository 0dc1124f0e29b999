"""Questions for several documents. The chat model is scripted to read rightly; the plan, search and check are real."""

import threading

import pytest

from engine.reader.prompts import answers, plans, requests
from engine.records import Done, Step
from engine.search.records import Request
from engine.tasks import each
from tests.engine.indexed import indexed
from tests.engine.scripted import Verdict, script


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


ARBITRATION = "Which of these contracts have an arbitration clause?"
YES = "Yes, disputes are settled by arbitration."


@pytest.fixture(scope="module")
def engine(models_folder, tmp_path_factory):
    texts = DOCUMENTS | {"windows.txt": WINDOWS, "broken.pdf": "%PDF-1.7 cut short"}
    with indexed(texts, tmp_path_factory, models_folder, 120) as running:
        yield running


@pytest.fixture
def arbitrating(engine, monkeypatch):
    def wanting(word="List"):
        statement = "disputes are settled by arbitration."
        told = [(answers.STATEMENT, statement), (answers.WORDING, statement), (requests.WANTED, word)]
        script(
            monkeypatch,
            engine.runtimes,
            ("London", Verdict("Any dispute under this agreement shall be settled by arbitration in London.", YES)),
            ("Zurich", Verdict("Disputes shall be finally settled by arbitration in Zurich.", YES)),
            told=[*told, (requests.ONE_ALONE, "Are disputes settled by arbitration?")],
        )

    return wanting


@pytest.fixture
def stating(engine, monkeypatch):
    def values(subject, *values, wanted="List", kind="answer"):
        told = [(requests.ONE_ALONE, f"What is the {subject}?"), (requests.WANTED, wanted)]
        told.append((plans.SORTING, plans.KINDS[kind][0]))
        shortened = (requests.VALUE, lambda said: next(one for one in values if one in said))
        replies = ((one, f"The {subject} is {one}.") for one in values)
        script(monkeypatch, engine.runtimes, *replies, told=[*told, shortened])

    return values


def events(engine, question, *files, **options):
    scope = tuple(engine.library.resolve(file).id for file in files or DOCUMENTS)
    return list(engine.ask(Request(question, scope), **options))


def answer(engine, question, *files, **options):
    return events(engine, question, *files, **options)[-1].answer


def line_of(answered, file):
    return next(sentence for sentence in answered.sentences[1:] if file in sentence.text)


@pytest.mark.parametrize("question", [ARBITRATION, f"Can you tell me w{ARBITRATION[1:]}"])
def test_every_document_is_asked_and_named_with_what_it_said(engine, arbitrating, question):
    arbitrating()
    *steps, done = events(engine, question, *DOCUMENTS, "broken.pdf", steps=True)
    assert [step.text.split()[1] for step in steps if isinstance(step, Step)] == list(DOCUMENTS)
    found = done.answer
    assert "2 of the 4 documents say yes: cleaning.txt, secrecy.txt." in found.sentences[0].text
    assert found.sentences[0].support == "unsupported" and found.plan.operation == "each"
    for file in ("cleaning.txt", "secrecy.txt"):
        line = line_of(found, file)
        cited = found.citations[line.citations[0] - 1]
        assert line.text.startswith(f"- {file}: Yes.") and cited.file == file and "arbitration" in cited.quote
    assert line_of(found, "hosting.txt").text.startswith("Nothing on this was found")
    assert line_of(found, "broken.pdf").text.startswith("Not read")
    assert len(found.documents) == 4  # Erasing any of them must take its name out of the conversation.


@pytest.mark.parametrize(
    ("question", "wanted", "opening", "count"),
    [
        ("Do any of the agreements have an arbitration clause?", "Any", "Yes. ", "2 of the 3 documents say yes"),
        ("Do all the agreements have an arbitration clause?", "All", "No. ", "2 of the 3 documents say yes"),
        ("Which contracts don't have an arbitration clause?", "List", "To ", "says no or nothing: hosting.txt."),
    ],
)
def test_the_first_sentence_answers_what_was_asked(engine, arbitrating, question, wanted, opening, count):
    arbitrating(wanted)
    first = answer(engine, question).sentences[0].text
    assert first.startswith(opening) and count in first


def test_the_user_can_have_it_taken_another_way(engine, arbitrating):
    arbitrating()
    assert answer(engine, ARBITRATION).plan.instead == "answer"
    assert answer(engine, ARBITRATION, operation="answer").plan.operation == "answer"


def test_many_documents_wait_for_a_go_ahead(engine, arbitrating, monkeypatch):
    arbitrating()
    monkeypatch.setattr(each, "ASK_FIRST_ABOVE", 2)
    waiting = answer(engine, ARBITRATION)
    assert waiting.estimate_seconds > 0 and not waiting.citations
    confirmed = answer(engine, ARBITRATION, confirmed=True)
    assert confirmed.estimate_seconds is None and confirmed.citations


def test_what_a_stop_left_unread_is_not_counted_as_no(engine, arbitrating):
    arbitrating("All")
    stop, scope = threading.Event(), tuple(engine.library.resolve(file).id for file in DOCUMENTS)
    for event in engine.ask(Request("Do all the agreements have an arbitration clause?", scope), stop=stop, steps=True):
        if isinstance(event, Step) and "2 of" in event.text:
            stop.set()
    assert isinstance(event, Done) and event.answer.stopped and not event.answer.text.startswith("No")
    assert event.answer.text.splitlines()[-1] == "Not read: hosting.txt, secrecy.txt."


@pytest.mark.parametrize(
    "question",
    [
        "Compare the monthly fee in cleaning.txt, hosting.txt and secrecy.txt.",
        "How does the monthly fee differ between these contracts?",
    ],
)
def test_a_comparison_gives_each_value_under_its_own_name(engine, stating, question):
    stating("monthly fee", "£1,450", "$640", kind="compare")
    found = answer(engine, question)
    for file, value in (("cleaning.txt", "£1,450"), ("hosting.txt", "$640")):
        line = line_of(found, file)
        assert line.text.startswith(f"- {file}: {value}") and found.citations[line.citations[0] - 1].file == file
    silent = line_of(found, "secrecy.txt")
    assert silent.text.startswith("Nothing on this") and silent.support == "unsupported"


@pytest.mark.parametrize(
    "question", ["How many weeks of leave do New York employees get?", "Can you explain the termination clause?"]
)
def test_an_ordinary_question_is_left_alone(engine, stating, question):
    stating("fee")
    assert answer(engine, question).plan.operation == "answer"


@pytest.mark.parametrize(
    ("subject", "values", "other", "wanted", "first"),
    [
        ("term", ("three years", "48 months"), "windows.txt", "Most", "The greatest is 48 months, in windows.txt."),
        ("monthly fee", ("£1,450", "£980"), "windows.txt", "Most", "The greatest is £1,450, in cleaning.txt."),
        ("monthly fee", ("£1,450", "£980"), "windows.txt", "Least", "The least is £980, in windows.txt."),
        ("monthly fee", ("£1,450", "$640"), "hosting.txt", "Most", "These values cannot be put in order."),
    ],
)
def test_values_of_one_kind_are_ranked_and_two_currencies_are_not(
    engine, stating, subject, values, other, wanted, first
):
    stating(subject, *values, wanted=wanted)
    question = f"Which of these contracts has the {'highest' if wanted == 'Most' else 'lowest'} {subject}?"
    assert answer(engine, question, "cleaning.txt", other).sentences[0].text == first
