"""A question on its way to an answer, with all that a plan may use."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.evidence.cite import Numbered
from engine.library.records import Document
from engine.plan.scope import named_in
from engine.reader import probes
from engine.reader.ahead import Ahead
from engine.reader.read import Reader
from engine.records import Answer, Citation, Done, Event, Meant, Role, Sentence, Step
from engine.search.records import Request
from engine.search.search import in_scope
from engine.search.tools import Tools
from engine.tasks.kept import Kept, Unkept

Events = Generator[Event, None, None]
Attempt = Generator[Event, None, bool]  # False if it gives no `Done`, and leaves that to the ordinary answer.


@dataclass(frozen=True)
class Task:
    tools: Tools
    request: Request
    quotes_only: bool = False
    stop: threading.Event | None = None
    confirmed: bool = False  # The user has seen the estimate.
    prefer: Callable[[list[str]], None] | None = None
    kept: Kept = field(default_factory=Unkept)
    ahead: Ahead = field(default_factory=Ahead)
    began: float = field(default_factory=time.perf_counter)

    @cached_property
    def question(self) -> str:
        return " ".join(self.request.question.split())

    @cached_property
    def documents(self) -> list[Document]:
        """Those in scope that can be searched."""
        return in_scope(self.tools.library.searchable(), self.request)

    @cached_property
    def named(self) -> list[Document]:
        """Those of them that the request names, in its order."""
        return named_in(self.tools, self.question, self.documents)

    @cached_property
    def named_outright(self) -> list[Document]:
        """For work across a matter, where a party's name is its subject or addressee, and means no one document."""
        return named_in(self.tools, self.question, self.documents, loosely=False)

    @cached_property
    def trust(self) -> probes.Trust:
        """The first use of a chat model tests it. Raises `Stopped`."""
        runtimes = self.tools.runtimes
        return probes.trust(runtimes, self.stop) if runtimes.has("chat") and not self.quotes_only else probes.Trust("")

    @cached_property
    def reader(self) -> Reader | None:
        """None without a chat model that has shown that it reads."""
        tokens = round(self.tools.settings.answer_tokens * self.trust.reach)
        return Reader(self.tools.runtimes, tokens, self.stop) if self.trust.reads else None

    @property
    def stopped(self) -> bool:
        return bool(self.stop and self.stop.is_set())

    def elapsed(self) -> float:
        return round(time.perf_counter() - self.began, 3)

    def testing(self) -> Events:
        """Says so, if the chat model's one test is about to keep the user waiting."""
        if self.tools.runtimes.has("chat") and not self.quotes_only and not probes.on_record(self.tools.runtimes):
            yield Step("Testing how well the chat model reads. This is done once…")

    @staticmethod
    def meant(documents: Sequence[Document]) -> tuple[Meant, ...]:
        return tuple(Meant(one.id, one.file, one.path, one.name) for one in documents)

    def done(self, answer: Answer) -> Done:
        return Done(
            replace(
                answer,
                question=self.request.question,
                notes=tuple(dict.fromkeys((*answer.notes, *self.tools.runtimes.notices()))),
                stopped=self.stopped,
                documents=tuple(sorted({*answer.documents, *(one.document_id for one in answer.citations)})),
                seconds=replace(answer.seconds, total=self.elapsed()),
            )
        )


class Lines:
    """An answer that code writes, one sentence a line. Quotes are numbered in the order of first use."""

    def __init__(self) -> None:
        self._sentences: list[Sentence] = []
        self._citations = Numbered()

    def add(self, text: str, citations: Sequence[Citation] = (), problem: str = "", role: Role = "answer") -> None:
        ids = tuple(dict.fromkeys(map(self._citations.add, citations)))
        self._sentences.append(Sentence(text, "unsupported" if problem else "supported", ids, problem, role))

    def answer(self, notes: Sequence[str], named: Sequence[Document]) -> Answer:
        text, citations = "\n".join(one.text for one in self._sentences), self._citations.all()
        keys = tuple(document.id for document in named)
        return Answer("", "answered", None, text, tuple(self._sentences), citations, tuple(notes), documents=keys)
