"""Reading while a question is typed."""

import threading

import pytest

from engine.records import Done
from engine.search.records import Request
from tests.engine.indexed import indexed
from tests.engine.scripted import script

TEXTS = {
    "mooring.txt": "Mooring terms\n\n1. Charges. The mooring charge is 9 crowns a night.\n\n"
    "2. Keys. A lost key of the mooring costs 5 crowns.\n\n3. Dogs. Dogs must stay on a lead on the quay.\n",
    "orchard.txt": "The orchard was planted with quinces in 1931.\n\nIts wall is made of brick.\n",
}
TYPED, SENT, CHARGE = "What is the mooring charge for", "What is the mooring charge for a night?", "9 crowns a night"


@pytest.fixture(scope="module")
def engine(tmp_path_factory, models_folder):
    with indexed(TEXTS, tmp_path_factory, models_folder, 600) as engine:
        yield engine


@pytest.fixture
def model(engine, monkeypatch):
    """What it has read ahead, and what it is given with a question."""
    ahead = []
    read = script(monkeypatch, engine.runtimes, (CHARGE, f"The mooring charge is {CHARGE}."))
    monkeypatch.setattr(engine.runtimes, "read_ahead", lambda messages, *_: not ahead.append(messages[-1]["content"]))
    return ahead, read


def type_in(engine, words):
    while engine.read_ahead(None, words, None, threading.Event()):
        pass


def send(engine, question, scope=None):
    *_, done = engine.converse(engine.library.conversations.create("A talk"), question, scope)
    assert isinstance(done, Done)
    return done.answer


def test_the_question_goes_on_from_what_was_read_and_is_answered_and_cited_as_ever(engine, model):
    ahead, read = model
    type_in(engine, "What does a lost key of the mooring")
    type_in(engine, TYPED)
    answer = send(engine, SENT)
    assert "lost key" in ahead[0] and CHARGE in ahead[-1] and "What" not in "".join(ahead)
    assert read[0].startswith(ahead[-1]) and read[0].endswith(SENT)
    assert answer.sentences[0].support == "supported" and CHARGE in answer.citations[0].quote


def test_a_typed_question_is_given_all_that_it_is_given_from_the_terminal(engine, model):
    _, read = model
    send(engine, SENT)
    usual = read[0].splitlines()
    type_in(engine, "What does a lost key of the mooring")
    read.clear()
    send(engine, SENT)
    assert set(usual) <= set(read[0].splitlines())


def test_what_was_read_of_a_document_that_is_no_longer_in_scope_is_dropped(engine, model):
    ahead, read = model
    type_in(engine, "When was the orchard planted")
    answer = send(engine, SENT, (engine.library.resolve("mooring.txt").id,))
    assert "quinces" in ahead[-1] and "quinces" not in read[0] and CHARGE in answer.text


@pytest.mark.parametrize("cleared", [True, False])
def test_a_reading_serves_one_question_and_none_once_the_box_is_cleared(engine, model, cleared):
    _, read = model
    send(engine, SENT)
    usual = read[0]
    type_in(engine, "What does a lost key of the mooring")
    type_in(engine, "") if cleared else send(engine, "What does a lost key cost?")
    read.clear()
    send(engine, SENT)
    assert read[0] == usual


def test_sending_stops_the_step_under_way_and_nothing_unsent_is_stored(engine, model, monkeypatch):
    stop, typed = threading.Event(), "What is the zanzibarish mooring charge"
    monkeypatch.setattr(engine.runtimes, "read_ahead", lambda *_: send(engine, SENT))
    assert not engine.read_ahead(None, typed, None, stop) and stop.is_set()
    files = [one for one in engine.library.folder.rglob("*") if one.is_file()]
    assert files and not any(b"zanzibarish" in one.read_bytes() for one in files)


def test_nothing_is_read_ahead_for_another_kind_of_request_or_beside_an_answer(engine, model):
    type_in(engine, "Give me a timeline of this matter")
    answering = engine.ask(Request(SENT))
    next(answering)
    type_in(engine, TYPED)
    answering.close()
    assert not model[0]
