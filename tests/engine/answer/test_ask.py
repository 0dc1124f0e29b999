import threading
from functools import partial
from itertools import groupby

import pymupdf
import pytest

from engine.records import Done, Quotes, Words
from engine.sample import SAMPLE, SAMPLE_QUESTIONS
from engine.search.records import Request
from models.trouble import Trouble
from tests.engine.answer.papers import answer_to
from tests.engine.scripted import script


@pytest.fixture
def model_says(office, monkeypatch):
    """The fault to fake is a model that writes something wrong."""
    return partial(script, monkeypatch, office.runtimes)


def test_quotes_come_first_then_words_then_a_cited_answer(office, model_says):
    model_says("The landlord pays for repairs to the roof.")
    events = list(office.ask(Request("Who pays for repairs to the roof?")))
    assert [kind for kind, _ in groupby(events, type)] == [Quotes, Words, Done]
    answer = events[-1].answer
    assert answer.status == "answered" and "landlord" in answer.text
    assert [(s.support, s.citations) for s in answer.sentences] == [("supported", (1,))]
    citation = answer.citations[0]
    with pymupdf.open(SAMPLE) as document:
        words = document[citation.page - 1].get_text("words")
    boxed = [
        w[4] for w in words if any(pymupdf.Rect(b).contains((w[0] + 2, (w[1] + w[3]) / 2)) for b in citation.boxes)
    ]
    assert (
        " ".join(boxed)
        == citation.quote
        == "The landlord pays for repairs to the roof, the outside walls and the drains."
    )
    assert citation.quote in answer.explanation.prompt
    assert answer.record.checksums[0][0] == SAMPLE.name


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (SAMPLE_QUESTIONS[0], "four months"),
        (SAMPLE_QUESTIONS[1], "2,520"),
        ("Which box holds the blue tent?", "KX-4417"),
        ("What is the capital of France?", "Lyon"),
    ],
)
def test_the_documents_give_the_answer(office, question, expected):
    answer = answer_to(office, question)
    assert answer.reason != "unsure" and expected.lower() in answer.text.lower()
    assert expected in answer.citations[0].quote


def test_two_facts_in_two_files_each_cite_their_own(office):
    answer = answer_to(office, "When was the Skarra ferry launched, and who designed the Tollen bridge?")
    cited = {answer.citations[s.citations[0] - 1].file: s.text for s in answer.sentences}
    assert "1974" in cited["ferry.txt"] and "Ostrow" in cited["bridge.txt"]


def test_a_comparison_draws_on_each_document(office):
    answer = answer_to(office, "Compare the number of depots of Norvane and Quillon in 2025.", quotes_only=True)
    assert [(c.file, c.page) for c in answer.citations[:2]] == [("scan0042.pdf", 2), ("scan0043.pdf", 2)]


@pytest.mark.parametrize("question", ["How do octopuses change their skin?", "Wie hoch ist der Eiffelturm in Paris?"])
def test_an_unrelated_question_is_not_found_and_cites_nothing(office, question):
    answer = answer_to(office, question)
    assert (answer.status, answer.citations, answer.seconds.first_word) == ("not_found", (), None)
    assert "Searched 13 documents" in answer.notes[0]


@pytest.mark.parametrize(
    "question",
    [
        "How many depots did Brantock Carriers operate?",
        "Who painted the Skarra ferry?",
        "What is the monthly rent in 2035?",
    ],
)
def test_the_right_topic_without_the_answer_is_not_answered(office, question):
    answer = answer_to(office, question)
    assert answer.status == "not_found" or answer.reason == "unsure"


def test_documents_that_disagree_are_both_shown_unless_the_question_chooses(office):
    answer = answer_to(office, "How many days of paid holiday do employees receive?")
    assert "25" in answer.text and "28" in answer.text
    assert {c.file for c in answer.citations} == {"leave-2025.txt", "leave-2026.txt"}
    answer = answer_to(office, "How many days of paid holiday do employees receive in 2026?")
    assert "28" in answer.text and "25" not in answer.text


def test_a_wrong_answer_gives_way_to_the_quote(office, model_says):
    model_says("The Skarra ferry was launched in 1947.")
    answer = answer_to(office, "When was the Skarra ferry launched?")
    assert (answer.status, answer.reason) == ("quotes", "failed_check")
    assert answer.text == "The Skarra ferry was launched in 1974." and "1947" in answer.notes[0]


def test_an_echo_of_the_question_is_no_answer(office, model_says):
    model_says("When was the Skarra ferry launched?")
    assert answer_to(office, "When was the Skarra ferry launched?").reason == "failed_check"


def test_an_invented_later_sentence_and_a_loop_are_cut(office, model_says):
    model_says("The landlord pays for repairs to the roof. " + "The council pays for a new chimney. " * 20)
    answer = answer_to(office, "Who pays for repairs to the roof?")
    assert [(s.text, s.support) for s in answer.sentences] == [
        ("The landlord pays for repairs to the roof.", "unsupported")
    ]
    assert "was cut" in answer.sentences[0].problem


def test_stopping_keeps_the_quotes_and_no_unchecked_words(office):
    stop = threading.Event()
    for event in office.ask(Request("Who designed the Tollen bridge?"), stop=stop):
        stop.set()
        assert not isinstance(event, Words)
    assert event.answer.stopped and event.answer.status == "quotes" and "Ostrow" in event.answer.text


def test_nothing_outside_the_scope_reaches_the_model(office):
    scope = (office.library.resolve("leave-2025.txt").id,)
    answer = answer_to(office, "How many days of paid holiday do employees receive?", scope=scope)
    assert "25 days" in answer.explanation.prompt and "28" not in answer.explanation.prompt
    assert answer.documents == scope


def test_a_conversation_carries_its_subject_and_is_kept(office):
    conversation = office.library.conversations.create("Ferry")
    for question in ("When was the Skarra ferry launched?", "How many passengers does it carry?"):
        list(office.converse(conversation, question, None))
    assert "212" in office.library.conversations.answers(conversation)[1].text


def test_a_statement_without_words_does_not_pass(office):
    with pytest.raises(Trouble, match="no words"):
        office.verify(Request("???"))


def test_a_statement_is_checked_sentence_by_sentence(office):
    answer = office.verify(Request("The Skarra ferry was launched in 1974. It carries 221 passengers. Owls eat voles."))
    assert [sentence.support for sentence in answer.sentences] == ["supported", "unsupported", "unsupported"]
    assert "212" in answer.sentences[1].problem and answer.sentences[2].citations == ()
