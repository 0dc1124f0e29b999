"""Checks someone else's statement against the documents, with the check that answers get."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from engine.check.words import read
from engine.evidence.cite import Citations
from engine.evidence.units import leans
from engine.reader.prompts.opening import after
from engine.reader.prompts.requests import SUBJECT
from engine.reader.read import Stopped
from engine.records import Answer, Seconds, Sentence
from engine.search.records import Request, Turn
from engine.search.search import check_question, gaps
from engine.search.trace import Trace
from engine.tasks.task import Task
from engine.tasks.verify.finding import find
from engine.tasks.verify.records import Checked, Draft
from engine.tasks.verify.statements import Statement, statements_in
from engine.text.language import detect
from models.trouble import Trouble


def verify(task: Task) -> Answer:
    request = task.request
    check_question(request.question)
    statements = statements_in(Draft(request.question), detect(request.question, ["en"]), every=True)
    if not statements:  # With no sentence to fail, it would pass as matching the source.
        raise Trouble("The statement has no words to check. Type or paste a sentence.")
    verification = Verification(task)
    return verification.answer(len(statements) - len(list(verification.checked(statements))))


class Verification:
    """The sentences of one text, checked in turn."""

    def __init__(self, task: Task) -> None:
        self._task, self._request = task, task.request
        self._trace = Trace(task.tools.library.searchable())
        self._history = task.request.history
        self._citations = Citations()
        self._sentences: list[Sentence] = []
        self._notes: dict[str, None] = {}

    def checked(self, statements: Iterable[Statement]) -> Iterator[Checked]:
        """Until it is stopped."""
        with suppress(Stopped):
            for statement in statements:
                if self._task.stopped:
                    return
                yield self._check(statement)

    def _standing_alone(self, text: str) -> str:
        """With what its pronoun means in the sentence before. The model may put in words of that one, and no others."""
        if not (self._history and leans(text) and (reader := self._task.reader)):
            return text
        before, language = self._history[-1].question, detect(text, ["en"])
        alone = reader.says(after(SUBJECT, f"{before}\n{text}"), tokens=len(text))
        ours, theirs, known = (read(one, language) for one in (alone, text, f"{before} {text}"))
        whole = all(ours.matches(token) for token in theirs.tokens if token.content or token.kind == "negator")
        return alone if whole and all(known.matches(token) for token in ours.content) else text

    def _check(self, statement: Statement) -> Checked:
        text = self._standing_alone(statement.text)
        finding = find(self._task, Request(text, self._request.scope, self._history), self._trace)
        self._history = (Turn(text, ""),)
        self._notes |= dict.fromkeys(finding.notes)
        start, end = statement.span
        sentence = Sentence(
            self._request.question[start:end],
            "supported" if finding.verdict == "supported" else "unsupported",
            tuple(dict.fromkeys(map(self._citations.add, finding.evidence))),
            finding.problem,
            contradicted=finding.verdict == "contradicted",
            start=start,
            end=end,
        )
        self._sentences.append(sentence)
        cited = self._citations.all()
        return Checked(statement.span, sentence, tuple(cited[number - 1] for number in sentence.citations))

    def answer(self, unchecked: int) -> Answer:
        citations = self._citations.all()
        whole = all(sentence.support == "supported" for sentence in self._sentences)
        return Answer(
            self._request.question,
            "answered",
            text=self._request.question,
            sentences=tuple(self._sentences),
            citations=citations,
            notes=(*self._notes, *(() if whole else gaps(self._task.tools, self._request))),
            kind="verification",
            stopped=bool(unchecked),
            documents=tuple(dict.fromkeys(citation.document_id for citation in citations)),
            seconds=Seconds(total=self._trace.elapsed()),
            explanation=self._trace.explanation(),
        )
