"""Conversations: their turns, and reading them back."""

import threading
from collections.abc import Iterator

from engine.export import plain
from engine.records import Answer, Done, Event, Operation
from engine.search.records import Request
from gui.link.host import Service


class ChatService(Service):
    answer_text = staticmethod(plain.answer_text)

    def conversation(self, conversation_id: int) -> tuple[list[Answer], dict[str, str]]:
        return self.engine.library.conversations.answers(conversation_id), self.retired()

    def retired(self) -> dict[str, str]:
        """For each document that has left the library's list, how it did so."""
        return {one.id: str(one.retired) for one in self.engine.library.retired()}

    def ask(
        self,
        conversation_id: int,
        question: str,
        scope: tuple[str, ...] | None,
        confirmed: bool,
        operation: Operation | None,
        stop: threading.Event,
    ) -> Iterator[Event]:
        return self.engine.converse(
            conversation_id, question, scope, stop, steps=True, confirmed=confirmed, operation=operation
        )

    def read_ahead(
        self, conversation_id: int | None, typed: str, scope: tuple[str, ...] | None, stop: threading.Event
    ) -> Iterator[bool]:
        yield self.engine.read_ahead(conversation_id, typed, scope, stop)

    def check(
        self, conversation_id: int, statement: str, scope: tuple[str, ...] | None, stop: threading.Event
    ) -> Iterator[Event]:
        answer = self.engine.verify(Request(statement, scope), stop)
        if not stop.is_set():
            self.engine.library.conversations.append(conversation_id, answer)
            yield Done(answer)

    def summarise(
        self, conversation_id: int, document_id: str, confirmed: bool, stop: threading.Event
    ) -> Iterator[Event]:
        return self.engine.summarize(document_id, stop, conversation_id, steps=True, confirmed=confirmed)
