"""Has the chat model read what a question will probably need, while it is still being typed."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace

from engine.plan.operations import guessed
from engine.reader import probes
from engine.reader.ahead import Ahead
from engine.reader.choosing import rounds
from engine.reader.extracts import Extracts
from engine.reader.prompts import answers as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Stopped
from engine.reader.reply import is_weighed
from engine.search.records import Request
from engine.search.search import MAX_QUESTION_CHARACTERS, begin
from engine.tasks.ask import scoped_parts
from engine.tasks.task import Task

_STEP_TOKENS = 128  # Read before the question is looked at again.
_TELLING_WORDS = 3  # Of its last sentence, which mostly show whether it asks for a yes or a no.


@dataclass(frozen=True)
class _State:
    request: Request | None = None
    wanted: Extracts | None = None  # If the words so far were the whole question.
    opening: tuple[str, ...] = ()  # The words by which it was found to be closed, or not.
    closed: bool = False
    ahead: Ahead = field(default_factory=Ahead)
    behind: bool = False  # Its last stretch has been read only in part.


class Unsent:
    """All of it is in memory alone, and is given up when the question is sent or dropped."""

    def __init__(self) -> None:
        self._state, self._stop, self._lock = _State(), threading.Event(), threading.Lock()

    def taken(self) -> Ahead:
        """Ends the reading at once, and hands over what has been read."""
        with self._lock:
            self._stop.set()
            state, self._state = self._state, _State()
        return state.ahead

    def step(self, task: Task) -> bool:
        """Reads a little more. Returns whether there is more to read for the same words."""
        assert task.stop
        with self._lock:
            self._stop.set()
            self._stop, state = task.stop, self._state
        with suppress(Stopped):
            state = state if state.request == task.request else _looked_at(task, state)
            if not state.wanted:
                self._keep(task, state)
                return False
            kept = state.ahead.kept_for(state.wanted, state.closed)
            waits = state.behind and kept == state.ahead
            ahead = kept if waits else kept.going_on(state.wanted)
            self._keep(task, state := replace(state, ahead=ahead, behind=True))
            prompt = after(prompts.CLOSED if state.closed else prompts.OPEN, state.ahead.extracts.text)
            behind = not task.tools.runtimes.read_ahead(prompt, _STEP_TOKENS, task.stop)
            self._keep(task, replace(state, behind=behind))
            return not task.stopped and (behind or waits or ahead != kept)
        return False

    def _keep(self, task: Task, state: _State) -> None:
        with self._lock:
            self._state = self._state if task.stopped else state


def _looked_at(task: Task, earlier: _State) -> _State:
    tools, request, state = task.tools, task.request, replace(earlier, request=task.request, wanted=None)
    if not (task.question and len(request.question) <= MAX_QUESTION_CHARACTERS and tools.runtimes.has("chat")):
        return state
    guess = guessed(task.question, bool(request.history), tools.runtimes)
    if (guess.sure and guess.operation != "answer") or not (probes.on_record(tools.runtimes) and task.reader):
        return state
    trace = begin(tools, request)
    part = scoped_parts(tools, trace)[0]
    if task.stopped or not part.gathered.evidence:
        return state
    if (opening := tuple((asked := part.gathered.query.asked).split()[:_TELLING_WORDS])) != state.opening:
        state = replace(state, opening=opening, closed=task.reader.is_closed(asked))
    if state.closed and is_weighed(tools, part.gathered):
        return state
    tokens = round(tools.settings.first_tokens * task.trust.reach)
    return replace(state, wanted=next(rounds(tools, part, trace, tokens)))
