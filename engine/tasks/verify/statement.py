"""Checks someone else's statement against the documents, with the check that answers get."""

from engine.evidence.cite import Citations
from engine.records import Answer, Seconds, Sentence
from engine.search.records import Request, Turn
from engine.search.search import check_question, gaps
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.tasks.verify.finding import find
from engine.tasks.verify.records import Checked, Draft
from engine.tasks.verify.statements import Statement, statements_in
from engine.text.language import detect
from models.trouble import Trouble


def verify(tools: Tools, request: Request) -> Answer:
    check_question(request.question)
    statements = statements_in(Draft(request.question), detect(request.question, ["en"]), every=True)
    if not statements:  # With no sentence to fail, it would pass as matching the source.
        raise Trouble("The statement has no words to check. Type or paste a sentence.")
    verification = Verification(tools, request)
    for statement in statements:
        verification.check(statement)
    return verification.answer()


class Verification:
    """The sentences of one text, checked in turn."""

    def __init__(self, tools: Tools, request: Request) -> None:
        self._tools, self._request = tools, request
        self._trace = Trace(tools.library.searchable())
        self._history = request.history
        self._citations = Citations()
        self._sentences: list[Sentence] = []
        self._notes: dict[str, None] = {}

    def check(self, statement: Statement) -> Checked:
        finding = find(self._tools, Request(statement.text, self._request.scope, self._history), self._trace)
        self._history = (Turn(statement.text, ""),)
        self._notes |= dict.fromkeys(finding.notes)
        start, end = statement.span
        sentence = Sentence(
            self._request.question[start:end],
            "supported" if finding.verdict.supported else "unsupported",
            tuple(dict.fromkeys(map(self._citations.add, finding.evidence))),
            finding.verdict.problem,
            contradicted=finding.verdict.contradicted,
            start=start,
            end=end,
        )
        self._sentences.append(sentence)
        cited = self._citations.all()
        return Checked(statement.span, sentence, tuple(cited[number - 1] for number in sentence.citations))

    def answer(self) -> Answer:
        citations = self._citations.all()
        whole = all(sentence.support == "supported" for sentence in self._sentences)
        return Answer(
            self._request.question,
            "answered",
            text=self._request.question,
            sentences=tuple(self._sentences),
            citations=citations,
            notes=(*self._notes, *(() if whole else gaps(self._tools, self._request))),
            kind="verification",
            documents=tuple(dict.fromkeys(citation.document_id for citation in citations)),
            seconds=Seconds(total=self._trace.elapsed()),
            explanation=self._trace.explanation(),
        )
