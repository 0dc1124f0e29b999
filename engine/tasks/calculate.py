"""Questions that code calculates: over a table's rows, or from the dates and prices that an ordinary answer quotes."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace

from engine.calculate import rows
from engine.calculate.deadlines import asks_for_date, deadline
from engine.calculate.prices import asks_for_amount, total_price
from engine.calculate.question import Question
from engine.calculate.worked import Line, Worked, quoted
from engine.evidence.cite import cite
from engine.evidence.provision import provision
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.records import Answer, Citation, Done, Event, Quotes, Role, Seconds
from engine.search.trace import Trace
from engine.tasks.task import Events, Lines, Task


class Calculator:
    def __init__(self, task: Task) -> None:
        self._task, self._question = task, Question(task.question)
        self._trace = Trace(task.tools.library.searchable())
        self._fits = rows.fitting(task.tools, self._question, task.documents)

    @property
    def has_table(self) -> bool:
        """Whether a table has so much of the question that no search is needed to confirm it."""
        if not self._fits:
            return False
        return len(self._task.documents) == 1 or (not self._fits[0].left_over and self._fits[0].linked > 1)

    @property
    def has_chart(self) -> bool:
        return self.has_table and self._fits[0].table.figure

    def from_table(self, otherwise: Callable[[], Events]) -> Events:
        if not (yield from self._from_rows(self._fits)):
            self._fits = []
            yield from otherwise()

    def beside(self, ordinary: Events) -> Events:
        """The ordinary answer, unless its search leads to a table that fits, or its quotes leave a sum to be done."""
        quotes: tuple[Citation, ...] = ()
        with closing(ordinary):
            for event in ordinary:
                if isinstance(event, Quotes | Done) and self._fits:
                    fits, self._fits = self._confirmed(event), []
                    if fits and (yield from self._from_rows(fits)):
                        return
                if isinstance(event, Quotes):
                    quotes = event.citations
                yield Done(self._completed(event.answer, quotes)) if isinstance(event, Done) else event

    def _confirmed(self, event: Quotes | Done) -> list[rows.Fit]:
        if isinstance(event, Done):
            nothing = event.answer.status == "not_found"
            return [fit for fit in self._fits if nothing and fit.linked and fit.linked >= fit.left_over]
        best = event.citations[0].document_id
        return [fit for fit in self._fits if fit.table.document.id == best]

    def _from_rows(self, fits: Sequence[rows.Fit]) -> Generator[Event, None, bool]:
        task, trace = self._task, self._trace
        worked = yield from rows.work_out(task.tools, self._question, fits, task.documents, trace, task.stop)
        if worked:
            explanation = replace(trace.explanation(), understood=(task.question,))
            seconds = Seconds(trace.elapsed(), trace.elapsed())
            answer = replace(_answer(worked), explanation=explanation, seconds=seconds)
            yield Quotes(answer.citations)
            yield task.done(answer)
        elif task.stopped:
            yield task.done(Answer("", "not_found", text="You stopped the calculation."))
        return bool(worked) or task.stopped

    def _completed(self, answer: Answer, found: Sequence[Citation]) -> Answer:
        task = self._task
        documents = [self._trace.documents.get(key) for key in dict.fromkeys(one.document_id for one in found)]
        document, *others = documents or [None]
        if not document or task.stopped or answer.kind != "answer" or not (worked := self._worked(document, found)):
            return answer
        doubts = list(worked.doubts)
        kept = self._qualifications(document, worked.citations)
        if any(any(map(str.isdigit, quoted(line.citations[0]).text)) for line in kept if line.role == "condition"):
            doubts.append("The conditions have figures of their own, which were not applied.")
        for other in filter(None, others):
            if (rival := self._worked(other, found)) and rival.head != worked.head and not rival.doubts:
                doubts.append(f"{other.file} gives another result: {rival.head}")
                answer = replace(answer, documents=(*answer.documents, other.id))
        notes = answer.notes if answer.status == "answered" else ()
        new = _answer(replace(worked, body=[*worked.body, *kept], doubts=doubts, notes=notes))
        new = replace(new, documents=answer.documents, seconds=answer.seconds, explanation=answer.explanation)
        return task.done(new).answer

    def _worked(self, document: Document, found: Sequence[Citation]) -> Worked | None:
        task, question = self._task, self._question
        quotes = [one for one in found if one.document_id == document.id]
        if asks_for_date(question):
            return deadline(task.tools, question, document, quotes, self._trace, task.stop)
        return total_price(question, document, quotes) if asks_for_amount(question) else None

    def _qualifications(self, document: Document, citations: Sequence[Citation]) -> list[Line]:
        """A calculated date is no more whole without its rule's exceptions than a written one."""
        tools = self._task.tools
        lines: dict[str, Line] = {}
        for one in citations:
            page = tools.library.page(document.id, one.page)
            whole = provision(tools, Evidence(document, page, one.start, one.end, one.quote, "", ""))
            parts: dict[Role, Sequence[Evidence]] = {"condition": whole.conditions, "definition": whole.definitions}
            for role, evidence in parts.items():
                lines |= {item.text: Line(item.text, (cite(item, 0),), role) for item in evidence}
        used = {one.quote for one in citations}
        return [line for line in lines.values() if line.citations[0].quote not in used]


def _answer(worked: Worked) -> Answer:
    lines = Lines()
    lines.add(worked.head, worked.citations, " ".join(dict.fromkeys(worked.doubts)))
    for line in worked.body:
        lines.add(line.text, line.citations, role=line.role)
    return replace(lines.answer(worked.notes, worked.documents), calculated=True)
