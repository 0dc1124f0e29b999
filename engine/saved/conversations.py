"""Conversations, with their answers as records."""

import msgspec

from engine.library.library import Library
from engine.library.store.conversations import StoredConversations
from engine.records import Answer
from engine.saved.citations import relocated


class Conversations(StoredConversations):
    def __init__(self, library: Library) -> None:
        super().__init__(library.catalogue)
        self._library = library

    def answers(self, conversation_id: int) -> list[Answer]:
        answers = [msgspec.json.decode(body, type=Answer) for body in self.bodies(conversation_id)]
        return relocated(answers, self._library)

    def append(self, conversation_id: int, answer: Answer) -> None:
        self.keep(conversation_id, answer, {*answer.documents, *(cited.document_id for cited in answer.citations)})
