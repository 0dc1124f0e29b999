"""What the engine hears of a question that is still being typed."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QObject

from gui.chat.unsent import Unsent
from tests.gui.user import until


@pytest.fixture
def typing(qapp):
    calls, parent = [], QObject()

    def stream(_, conversation, words, scope, each, then, failed):
        calls.append(call := SimpleNamespace(words=words, each=each, then=then, cancelled=False))
        call.cancel = lambda: setattr(call, "cancelled", True)
        return call

    shelf = SimpleNamespace(bridge=SimpleNamespace(stream=stream), scope=lambda: None)
    yield Unsent(shelf, lambda: None, parent), calls


def keys(unsent, text, start=1):
    for end in range(start, len(text) + 1):
        unsent.typed(text[:end])


def test_whole_words_are_passed_on_one_step_at_a_time_and_the_last_after_a_pause(typing):
    unsent, calls = typing
    keys(unsent, "Who pays for the roof")
    assert [one.words for one in calls] == ["Who pays for"]
    calls[0].then(None)
    calls[1].each(True)
    calls[1].then(None)
    calls[2].then(None)
    assert [one.words for one in calls[1:]] == ["Who pays for the"] * 2 and not any(one.cancelled for one in calls)
    until(lambda: calls[-1].words == "Who pays for the roof")


def test_a_change_stops_the_step_at_once_and_an_empty_box_is_reported_unless_it_was_sent(typing):
    unsent, calls = typing
    keys(unsent, "Who pays for ")
    unsent.typed("Who paid for")
    assert calls[0].cancelled
    until(lambda: calls[-1].words == "Who paid for")
    unsent.typed("")
    until(lambda: calls[-1].words == "")
    calls[-1].then(None)
    keys(unsent, "Who owns the ")
    unsent.typed("")
    unsent.sent()
    assert calls[-1].words == "Who owns the" and calls[-1].cancelled
