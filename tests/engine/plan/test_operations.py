from types import SimpleNamespace
from typing import get_args

import pytest

from engine.plan.operations import FITTED, Guess, guessed, is_form, settled
from engine.reader.prompts import plans as prompts
from engine.reader.read import Reader, Stopped
from engine.records import Operation

REQUESTS = [
    ("How many weeks of leave do New York employees get?", "answer"),
    ("Is the rent paid monthly or quarterly?", "answer"),
    ("Can you explain the termination clause?", "answer"),
    ("Can you tell me which of these contracts have an arbitration clause?", "each"),
    ("Compare the Quill and Marsh leases on repairs", "compare"),
    ("What is the average amount in the ledger?", "calculate"),
    ("What did the second addendum change?", "changes"),
    ('How many times does the word "kiln" appear?', "mentions"),
    ("What does the latest document show?", "summary"),
    ("Draft a letter to the warden about the lost key", "write"),
    ("say that in French", "reword"),
    ("How many files have I uploaded?", "library"),
    ("Give me a timeline of the mill's sale", "chronology"),
    ("Review the mooring terms for risks", "review"),
    ("Thank you very much!", "other"),
    ("Fasse bitte das Gutachten zusammen.", "summary"),
    ("哪些合同有仲裁条款？", "each"),
]


def with_embedder(name):
    """It cannot embed, so a test fails if that is tried."""
    return SimpleNamespace(store=SimpleNamespace(chosen=lambda _: name and SimpleNamespace(name=name)))


def doubt(**chances):
    return Guess(max(chances, key=chances.get), False, dict.fromkeys(get_args(Operation), 0.0) | chances)


def reader_that(monkeypatch, runtimes, takes_for, english=""):
    def chances(messages, words, prefill="", stop=None):
        return [0.97 if word == prompts.KINDS[takes_for][0] else 0.002 for word in words]

    monkeypatch.setattr(runtimes, "chances", chances)
    monkeypatch.setattr(runtimes, "generate", lambda *_: (word for word in [english]))
    return Reader(runtimes)


@pytest.mark.parametrize(("asked", "operation"), REQUESTS)
def test_a_request_gets_its_operation(runtimes, asked, operation):
    assert guessed(asked, True, runtimes).operation == operation


@pytest.mark.parametrize("embedder", [None, "one-without-a-fit"])
def test_spelling_alone_serves_without_a_fitted_embedder(embedder):
    assert [(asked, guessed(asked, True, with_embedder(embedder)).operation) for asked, _ in REQUESTS] == REQUESTS


def test_a_plain_question_is_sure_even_after_a_long_story(runtimes):
    assert guessed("Who repairs the quay?", False, runtimes).sure
    guess = guessed("I have rowed here for years and my boat is old. " * 200 + "Can I keep it?", False, runtimes)
    assert (guess.operation, guess.sure) == ("answer", True)


def test_nothing_is_reworded_before_the_first_answer(monkeypatch, runtimes):
    assert guessed("Shorter", True, runtimes).operation == "reword"
    first = guessed("Shorter", False, runtimes)
    assert (first.chances["reword"], first.sure) == (0, False)
    assert sum(first.chances.values()) == pytest.approx(1)
    later = settled(first, "Shorter", False, reader_that(monkeypatch, runtimes, "reword"))
    assert later.operation != "reword"
    assert not later.sure


@pytest.mark.parametrize("asked", ["", " \n", "???", "\x00\u200b", "\ud83d", "🙂" * 5000])
def test_what_has_no_words_still_gets_chances(runtimes, asked):
    assert sum(guessed(asked, False, runtimes).chances.values()) == pytest.approx(1)


def test_agreement_makes_a_guess_sure(monkeypatch, runtimes):
    reader = reader_that(monkeypatch, runtimes, "each")
    guess = settled(doubt(each=0.8, answer=0.2), "Which of the books has one?", True, reader)
    assert (guess.operation, guess.sure) == ("each", True)


def test_the_chat_model_may_overturn_a_close_guess_but_that_is_not_sure(monkeypatch, runtimes):
    reader = reader_that(monkeypatch, runtimes, "each")
    guess = settled(doubt(answer=0.55, each=0.45), "Which of the books has one?", True, reader)
    assert (guess.operation, guess.sure) == ("each", False)


def test_the_chat_model_cannot_choose_an_unlikely_operation(monkeypatch, runtimes):
    reader = reader_that(monkeypatch, runtimes, "write")
    guess = settled(doubt(answer=0.7, each=0.2, library=0.099, write=0.001), "Which book has one?", True, reader)
    assert (guess.operation, guess.sure) == ("answer", False)


def test_an_unknown_language_is_judged_in_english(monkeypatch, runtimes):
    reader = reader_that(monkeypatch, runtimes, "summary", "Summarise this report.")
    guess = settled(doubt(answer=0.9, other=0.09, summary=0.01), "Tee tiivistelmä tästä raportista.", False, reader)
    assert guess.operation == "summary"


def test_a_stop_is_passed_on(monkeypatch, runtimes):
    monkeypatch.setattr(runtimes, "chances", lambda *_: None)
    with pytest.raises(Stopped):
        settled(doubt(answer=0.6, each=0.4), "Which of the books has one?", False, Reader(runtimes))


def test_the_form_wanted_is_told_from_the_matter(runtimes):
    forms = ["Answer in Spanish.", "in plain English please", "Keep it short", "Bitte antworte auf Englisch."]
    matter = ["I live in Portugal.", "Who keeps the key?", "My lease is short.", "in the second year", ""]
    assert [part for part in forms + matter if is_form(part, runtimes)] == forms


def test_every_operation_is_fitted_and_described_in_a_small_file(runtimes):
    assert set(guessed("Who rows?", True, runtimes).chances) == set(prompts.KINDS) == set(get_args(Operation))
    assert FITTED.stat().st_size < 600_000
