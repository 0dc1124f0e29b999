"""Questions that a chart answers, and the notice of figures that were not read."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from engine.calculate.charts.points import Chart
from engine.calculate.charts.reckoning import Reckoning, Result
from engine.calculate.question import Places, Question
from engine.calculate.tables import tables_in
from engine.evidence.cite import cite
from engine.records import Answer, Done, Quotes, Seconds
from engine.search.trace import Trace
from engine.tasks.task import Events, Lines, Task

_HITS, _PAGES = 12, 6
_ROWS_CITED = 6
_MOSTLY_CHART = 0.5  # Of the text of a document of one page, which then has little else to be asked about.
_OF_CHARTS = ("chart", "graph", "plot", "bar", "bars", "pie")


@dataclass(frozen=True)
class _Fit:
    chart: Chart
    result: Result
    left_over: Places
    named: int  # Words that pick its rows or series.
    titled: int  # Words of its title.


class Charts:
    def __init__(self, task: Task) -> None:
        self._task, self._question = task, Question(task.question)
        self._trace = Trace(task.tools.library.searchable())
        self._fits = sorted(self._fitting(), key=lambda fit: (len(fit.left_over), -fit.named - fit.titled))

    @property
    def any_fit(self) -> bool:
        return bool(self._fits)

    @property
    def settled(self) -> bool:
        """Whether a chart has so much of the question, or so little competition, that no search need confirm it."""
        if not self._fits:
            return False
        fit, documents = self._fits[0], self._task.documents
        if len(documents) == 1 and documents[0].pages == 1 and fit.chart.share_of_page > _MOSTLY_CHART:
            return not fit.left_over & self._question.having(fit.chart.prose_terms)
        pointed = len(documents) == 1 and bool(self._question.spelled(*_OF_CHARTS))
        return (pointed and len(fit.left_over) <= 1 + fit.named + fit.titled) or (
            not fit.left_over and fit.titled > 0 and fit.named + fit.titled > 2
        )

    def answer(self) -> Events:
        fit, *others = self._fits
        chart, result, lines = fit.chart, fit.result, Lines()
        rows = list(dict.fromkeys(point.row for point in result.points or result.among))[:_ROWS_CITED]
        lines.add(result.text, [cite(chart.evidence(row), 0) for row in rows], " ".join(self._doubts(fit, others)))
        explanation = replace(self._trace.explanation(), understood=(self._task.question,))
        answer = replace(
            lines.answer((), [other.chart.table.document for other in others[:1]]),
            calculated=len(result.points) > 1 or bool(result.among),
            explanation=explanation,
            seconds=Seconds(self._trace.elapsed(), self._trace.elapsed()),
        )
        yield Quotes(answer.citations)
        yield self._task.done(answer)

    def beside(self, ordinary: Events) -> Events:
        """The ordinary answer, unless its best quote is from a chart that fits, or it finds nothing and one does."""
        with closing(ordinary):
            for event in ordinary:
                if isinstance(event, Quotes | Done) and self._fits:
                    self._fits = [fit for fit in self._fits if _confirms(event, fit)]
                    if self._fits:
                        yield from self.answer()
                        return
                yield event

    def _fitting(self) -> Iterator[_Fit]:
        library, question = self._task.tools.library, self._question
        documents = {document.id: document for document in self._task.documents if document.figure_pages}
        if not documents:
            return
        terms = [term for at in question.needed for term in question.words[at].terms]
        places = [(hit.document_id, hit.passage.page) for hit in library.index.keyword(terms, _HITS, documents)]
        if len(self._task.documents) == 1:
            places += [(key, number) for key, document in documents.items() for number in document.figure_pages]
        places = [(key, number) for key, number in dict.fromkeys(places) if number in documents[key].figure_pages]
        for key, number in places[:_PAGES]:
            for table in tables_in(documents[key], [page := library.page(key, number)]):
                if not table.figure or len((chart := Chart(table, page)).points) < 2:
                    continue
                if result := (reckoning := Reckoning(question, chart)).result():
                    titled = question.needed & question.having(chart.terms) - reckoning.named
                    yield _Fit(chart, result, reckoning.left_over(result), len(reckoning.named), len(titled))

    def _doubts(self, fit: _Fit, others: list[_Fit]) -> Iterator[str]:
        result, page = fit.result, fit.chart.page
        if any(point.estimate for point in (*result.points, *result.among)):
            yield "The chart does not print all these values. Those measured against its axis are estimates."
        if page.unread_figures:
            yield "A figure on this page was not read in full, so values may be missing."
        if fit.left_over:
            yield f"The chart does not mention {self._question.quoted(fit.left_over)}."
        if result.doubt:
            yield result.doubt
        if others and len(others[0].left_over) == len(fit.left_over) and others[0].result.text != result.text:
            yield f"Another chart fits the question too ({others[0].chart.table.name})."


def _confirms(event: Quotes | Done, fit: _Fit) -> bool:
    if isinstance(event, Done):
        linked = fit.named + fit.titled
        return event.answer.status == "not_found" and linked > 1 and linked > len(fit.left_over)
    best = event.citations[0]
    return best.figure and (best.document_id, best.page) == (fit.chart.table.document.id, fit.chart.page.number)


def noting_figures(task: Task, events: Events) -> Events:
    with closing(events):
        for event in events:
            if isinstance(event, Done):
                event = Done(replace(event.answer, notes=(*event.answer.notes, *_unread_near(task, event.answer))))
            yield event


def _unread_near(task: Task, answer: Answer) -> list[str]:
    """On a cited page or next to it, since a figure often floats away from the text about it."""
    library, notes = task.tools.library, {}
    for citation in answer.citations:
        document = library.searchable().get(citation.document_id)
        for number in {*document.pending_figure_pages, *document.unread_figure_pages} if document else ():
            if abs(number - citation.page) <= 1:
                for figure in (page := library.page(citation.document_id, number)).unread_figures[:2]:
                    what = f"The figure “{figure.caption}”" if figure.caption else "A figure"
                    state = "has yet to be read" if figure.pending else "could not be read in full"
                    notes[f"{what} in {citation.file}, {page.place_of(0)}, {state}. It may bear on this."] = 1
    return list(notes)[:3]
