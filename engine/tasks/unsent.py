"""Has the chat model read what a question will probably need, while it is still being typed."""

import threading
from contextlib import suppress
from dataclasses import dataclass

from engine.plan.operations import guessed
from engine.reader import probes
from engine.reader.ahead import Ahead
from engine.reader.choosing import rounds
from engine.reader.extracts import WIDTH_OF_A_TOKEN, Extracts, size
from engine.reader.prompts import answers as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Stopped
from engine.reader.reply import is_weighed
from engine.search.records import Request
from engine.search.search import MAX_QUESTION_CHARACTERS, begin
from engine.tasks.ask import scoped_parts
from engine.tasks.task import Task

_STEP_TOKENS = 100  # Read before the question is looked at again. A step that is stopped is lost.


@dataclass(frozen=True)
class _Wanted:
    request: Request
    extracts: Extracts | None = None
    closed: bool = False


class Unsent:
    """All of it is in memory alone, and is given up when the question is sent or dropped."""

    def __init__(self) -> None:
        self._ahead, self._wanted = Ahead(), _Wanted(Request(""))
        self._stop, self._lock = threading.Event(), threading.Lock()

    def taken(self) -> Ahead:
        """Ends the reading at once, and hands over what has been read."""
        with self._lock:
            self._stop.set()
            ahead, self._ahead, self._wanted = self._ahead, Ahead(), _Wanted(Request(""))
        return ahead

    def step(self, task: Task) -> bool:
        """Reads a little more. Returns whether there is more to read for the same words."""
        assert task.stop
        with self._lock:
            self._stop.set()
            self._stop, wanted, ahead = task.stop, self._wanted, self._ahead
        with suppress(Stopped):
            if wanted.request != task.request:
                wanted = _wanted(task)
            lacking, now = [], 0
            if wanted.extracts and not task.stopped:
                ahead = ahead.kept_for(wanted.extracts, wanted.closed)
                lacking = ahead.lacks(task.tools, wanted.extracts)
                while now < len(lacking) and sum(map(size, lacking[:now])) < _STEP_TOKENS * WIDTH_OF_A_TOKEN:
                    now += 1
                ahead = ahead.then(lacking[:now])
                prompt = after(prompts.CLOSED if wanted.closed else prompts.OPEN, ahead.extracts.text)
                task.tools.runtimes.read_ahead(prompt, task.stop)
            with self._lock:
                if not task.stopped:
                    self._ahead, self._wanted = ahead, wanted
                    return now < len(lacking)
        return False


def _wanted(task: Task) -> _Wanted:
    """The extracts, if the words so far were the whole question and the model would be given any."""
    tools, request, nothing = task.tools, task.request, _Wanted(task.request)
    if not (0 < len(task.question) <= len(request.question) <= MAX_QUESTION_CHARACTERS and tools.runtimes.has("chat")):
        return nothing
    guess = guessed(task.question, bool(request.history), tools.runtimes)
    if (guess.sure and guess.operation != "answer") or not (probes.on_record(tools.runtimes) and task.reader):
        return nothing
    trace = begin(tools, request)
    part = scoped_parts(tools, trace)[0]
    if task.stopped or not part.gathered.evidence:
        return nothing
    closed = task.reader.is_closed(part.gathered.query.asked)
    if closed and is_weighed(tools, part.gathered):
        return nothing
    tokens = round(tools.settings.extract_tokens * task.trust.reach)
    return _Wanted(request, next(rounds(tools, part, trace, tokens)), closed)
