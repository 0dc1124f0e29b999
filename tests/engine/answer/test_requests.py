"""Requests that are no plain question: about the files, about some very words, and about the last answer."""

from typing import get_args

import pytest

from engine.plan.operations import Guess
from engine.reader.prompts import requests
from engine.records import Operation, Quotes, Step
from engine.search.records import Request
from engine.tasks import route
from engine.tasks.task import Task
from tests.engine.answer.papers import TEXTS, answer_to

CHARGE = "Ostler charges 480 pounds for each day of hire."


def test_every_file_is_named_but_only_when_that_is_asked(yard, says):
    says()
    answer = answer_to(yard, "List my documents")
    assert answer.text.startswith("15 documents") and all(name in answer.text for name in TEXTS)
    assert answer.basis == "listed" and "meter.txt" not in answer_to(yard, "Which documents must a fitter keep?").text


def test_the_latest_document_is_the_one_of_latest_date_and_is_read_when_that_is_asked(yard, says):
    says(told=[(requests.ORDER, "New")])
    assert answer_to(yard, "Which is the newest document?").text.startswith("parking-b.md has the latest date")
    answer = answer_to(yard, "What does the latest document show?")
    assert {one.file for one in answer.citations} == {"parking-b.md"}


def test_a_word_is_counted_by_code_in_the_whole_document(yard, says):
    says(told=[(requests.PHRASE, "crane")])
    answer = answer_to(yard, "How many times does the word crane appear in hire.txt?")
    assert answer.text.startswith(f"“crane” occurs {TEXTS['hire.txt'].lower().count('crane')} times in hire.txt.")


def test_what_cannot_be_done_is_not_blamed_on_the_documents(yard, says):
    says()
    answer = answer_to(yard, "Write me a poem about the sea")
    assert answer.declined and answer.text.startswith("I can't do that yet")


@pytest.fixture
def reworded(yard, says):
    def after_an_answer(wish, wording):
        says(CHARGE, told=[(requests.AGAIN, wording)])
        talk = yard.library.conversations.create("Hire")
        first, second = (list(yard.converse(talk, one, None))[-1].answer for one in ("What does Ostler charge?", wish))
        assert second.plan.operation == "reword" and second.citations == first.citations != ()
        return second

    return after_an_answer


def test_a_shorter_answer_keeps_its_citations_and_its_tick(reworded):
    answer = reworded("Shorter", "Ostler charges 480 pounds for each day.")
    assert (answer.text, answer.basis) == ("Ostler charges 480 pounds for each day.", "checked")


def test_a_translation_has_its_figures_checked_and_no_tick(reworded):
    french = "Ostler facture {} livres pour chaque jour de location de la grue."
    answer = reworded("say that in French", french.format(480))
    assert (answer.text, answer.basis) == (french.format(480), "unchecked")
    answer = reworded("say that in French", french.format(840))
    assert answer.text == CHARGE and "did not match" in answer.notes[0]


def test_a_wish_after_the_question_is_not_searched_for(yard, says):
    spanish = "Ostler cobra 480 libras por cada día de alquiler de la grúa."
    read = says(CHARGE, told=[(requests.AGAIN, spanish)])
    assert answer_to(yard, "What does Ostler charge? Answer in Spanish.").text == spanish and "Spanish" not in read[0]


def test_quotes_come_before_the_chat_models_test_also_for_a_request_in_doubt(yard, says, monkeypatch):
    says(CHARGE)
    chances = dict.fromkeys(get_args(Operation), 0.0) | {"calculate": 0.55, "answer": 0.45}
    monkeypatch.setattr(route, "guessed", lambda *_: Guess("calculate", False, chances))
    monkeypatch.setattr(Task, "testing", lambda _: iter([Step("Testing")]))
    first, second, *_ = yard.ask(Request("What does Ostler charge?"), steps=True)
    assert isinstance(first, Quotes) and "480" in first.citations[0].quote and second == Step("Testing")
