"""Calculate: find the table or the provisions, have the model say what to work out, run it, and check it."""

from collections.abc import Iterator
from dataclasses import replace

from engine.calculate import sources
from engine.calculate.sources import Place, is_sheet
from engine.evidence.gather import gather
from engine.parsing.tables.extents import tables_in
from engine.plan.scope import scoped
from engine.records import Answer, Done
from engine.search.search import look_up
from engine.tasks.ask import ask
from engine.tasks.calculating.job import Calculating, Outcome
from engine.tasks.calculating.over_figures import over_figures
from engine.tasks.calculating.over_rows import offers_at, over_rows
from engine.tasks.task import Attempt, Task

_NOT_WORKED_OUT = "The calculation could not be made from the sources. This is only what they say."
_REFUSED = "I could not work that out from the sheet. Ask for one figure at a time, in the words of its headings."


def suits(task: Task) -> bool:
    """Whether the question is about a sheet, a chart, a table of records or a rule to apply, by its keywords alone."""
    place = sources.by_keywords(task.tools, task.question, among := task.named or task.documents)
    if place and is_sheet(place.document):
        return True
    pages = [task.tools.library.page(place.document.id, place.page)] if place else []
    tables = [one for one in tables_in(pages, place.document.card.language, False) if place.holds(one)] if place else []
    return any(one.chart or one.lists_records for one in tables) or sources.has_rule(task.tools, task.question, among)


def calculate(task: Task, asked: bool = True) -> Attempt:
    """Unless a calculation was `asked` for, the question may well be an ordinary one."""
    if not task.documents or not (reader := task.reader):
        return False
    job = Calculating(task, reader, asked)
    for way in _ways(job):
        if outcome := (yield from way):
            yield job.done(*outcome)
            return True
    if job.refused:
        yield task.done(Answer("", "not_found", text=_REFUSED, declined=True))
        return True
    for event in ask(task) if job.failed else ():
        if isinstance(event, Done) and (sentences := event.answer.sentences) and not sentences[0].problem:
            head = replace(sentences[0], support="unsupported", problem=_NOT_WORKED_OUT)
            event = Done(replace(event.answer, sentences=(head, *sentences[1:])))
        yield event
    return job.failed


def _ways(job: Calculating) -> Iterator[Outcome]:
    """Over all of a table's rows, or from single figures: the likelier first."""
    task, trace = job.task, job.trace
    place = sources.by_keywords(job.tools, task.question, task.named or task.documents)
    if place and not place.stretch:
        yield over_rows(job, place.document, offers_at(job, place))
        return
    trace.queries = scoped(trace.queries[0], trace.documents)[:1]
    if job.question.given:  # The date of someone's own case says nothing of the document's.
        trace.queries = [replace(trace.queries[0], years=())]
    ((query, job.ranked),) = look_up(job.tools, trace)
    if not (gathered := gather(job.tools, query, job.ranked, trace, read=False)).evidence:
        return
    best = gathered.evidence[0]
    own = (one.hit.passage for one in job.ranked if one.hit.document_id == best.document.id)
    if in_table := bool(best.row) or is_sheet(best.document):
        place = Place(best.document, best.page.number, range(best.start, best.end))
    elif passage := next((one for one in own if one.table), None):
        place = Place(best.document, passage.page, range(passage.start, passage.end))
    offers, document = offers_at(job, place) if place else [], place.document if place else best.document
    only_rows = bool(offers) and (is_sheet(document) or offers[0].table.chart)  # A few never stand for all.
    whole = only_rows or (bool(offers) and offers[0].table.lists_records)
    fits = bool(offers) and (in_table or offers[0].fit >= len(offers[0].question.shared(best.full_text)))
    if first := whole and fits:
        yield over_rows(job, document, offers)
    single = [] if only_rows or document is not best.document else offers
    if single or not in_table:
        yield over_figures(job, gathered, single)
    if not first and (job.asked or fits or only_rows):  # Otherwise the table only happens to be in the document.
        yield over_rows(job, document, offers)
