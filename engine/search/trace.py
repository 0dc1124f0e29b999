"""Collects "How this was found" while the stages run."""

import time
from collections.abc import Iterable, Mapping, Sequence

from engine.library.records import Document, Hit
from engine.search.records import Candidate, Explanation, Stage
from engine.search.understand import Query

_SHOWN = 8


class Trace:
    def __init__(self, documents: Mapping[str, Document]) -> None:
        self.documents = documents
        self.queries: Sequence[Query] = ()
        self.prompts: list[str] = []
        self.prompted: set[str] = set()  # The documents whose text is in them.
        self._stages: list[Stage] = []
        self._began = self._lap = time.perf_counter()

    def elapsed(self) -> float:
        return round(time.perf_counter() - self._began, 3)

    def stage(self, name: str, hits: Sequence[Hit] = ()) -> None:
        """A stage has just ended, with these results."""
        self.scored(name, ((hit.document_id, hit.passage.page, hit.score) for hit in hits[:_SHOWN]))

    def scored(self, name: str, places: Iterable[tuple[str, int, float]]) -> None:
        now = time.perf_counter()
        self._stages.append(Stage(name, round(now - self._lap, 4), tuple(self._candidate(*place) for place in places)))
        self._lap = now

    def prompted_with(self, prompt: str, document_ids: Iterable[str]) -> None:
        self.prompts.append(prompt)
        self.prompted.update(document_ids)

    def explanation(self) -> Explanation:
        preferred = {key: weight for query in self.queries for key, weight in query.preferred.items()}
        return Explanation(
            tuple(query.text for query in self.queries),
            tuple(self._candidate(key, 0, weight) for key, weight in preferred.items()),
            tuple(self._stages),
            "\n\n".join(self.prompts),
        )

    def _candidate(self, document_id: str, page: int, score: float) -> Candidate:
        document = self.documents[document_id]
        return Candidate(document_id, document.file, page, round(score, 3), document.shown_as)
