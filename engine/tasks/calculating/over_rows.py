"""A query over all the rows of a table, or all the values of a chart."""

from collections.abc import Sequence

from engine.calculate import sources
from engine.calculate.offer import Offer
from engine.calculate.rows import NO_ROW, Rows
from engine.calculate.sources import Place, is_sheet
from engine.calculate.value import Value
from engine.library.records import Document
from engine.reader.prompts import calculations as prompts
from engine.reader.prompts.opening import after
from engine.records import Step
from engine.tasks.calculating.job import Calculating, Outcome

_TABLES = 6  # Of a workbook, among which the model chooses.


def offers_at(job: Calculating, place: Place) -> list[Offer]:
    offers = sources.offers_at(job.tools, place, job.task.question, job.language, lambda: job.task.stopped)
    job.reader.go_on()
    job.trace.stage("Read the tables")
    figured = [one for one in offers if any(own.kind == "number" for own in one.table.columns)][:_TABLES]
    if len(figured) > 1 and is_sheet(place.document):
        figured.sort(key=lambda one: one.table.places[0])
        listed = "".join(f"{at}. {one.in_brief}\n" for at, one in enumerate(figured, 1))
        numbers = [str(at + 1) for at in range(len(figured))]
        chances = job.reader.chances(after(prompts.TABLE, f"{listed}Question: {job.task.question}"), numbers)
        best = max(zip(chances, figured, strict=True), key=lambda pair: pair[0] * (1 + pair[1].fit))[1]
        offers.sort(key=lambda one: one is not best)
    return offers


def over_rows(job: Calculating, document: Document, offers: Sequence[Offer]) -> Outcome:
    if not offers:
        return None
    offer, table = offers[0], offers[0].table
    quote, name = sources.quoting(job.tools, document, table), f"{document.name}, {table.sheet}".strip(", ")
    yield from job.quotes([quote(table.items[0])])
    yield Step(f"Going through every row of {name}…")
    rows = Rows(offer, name, quote)
    if table.chart:
        result = job.written(rows, after(prompts.CHART, offer.as_chart()), offer.grammar(), [document])
    else:
        rows, result = _queried(job, rows, document)
    if not result:
        return None
    if not (is_sheet(document) or table.chart) and (NO_ROW in rows.doubts or (rows.doubts and not job.asked)):
        job.failed |= job.asked
        return None  # The text around a printed table may well answer better.
    if any(one.kind == "number" for other in offers[1:] if other.fit >= offer.fit for one in other.table.columns):
        rows.doubts.append(f"Another table of {document.name} fits the question too, and is not included.")
    for hit in (one.hit for one in job.ranked if one.hit.document_id != document.id and one.hit.passage.table):
        other = job.trace.documents[hit.document_id]
        own, its = (offer.question.shared(one.file.replace(".", " ")) for one in (document, other))
        if own <= its and all(one.divides or one.name in hit.passage.full_text for one in table.columns):
            job.trace.prompted.add(other.id)
            rows.doubts.append(f"{other.name} has the same columns, and is not included.")
    if document.unread_pages or document.pending_pages or (table.chart and quote(0).page.unread_figures):
        rows.doubts.append(f"Part of {document.name} was not read, so rows may be missing.")
    if is_sheet(document) and not table.chart and table.columns[0].index is None:
        rows.doubts.append("An earlier Stackroom read this file without its stored values. Have it read again.")
    # The model sees only the question and the restatement, and not what led it there.
    restated = f"Question: {offer.question.text}\nWorked out: {result.words}"
    job.look(rows, prompts.SECOND_LOOK, restated, prompts.FITS, "This may not be what you asked for.")
    if not (rows.doubts or table.chart) and (remarks := rows.remarks()):
        job.look(rows, prompts.VOID, remarks, prompts.COUNTS, "Rows that are marked as void may have been counted.")
    return rows, result


def _queried(job: Calculating, rows: Rows, document: Document) -> tuple[Rows, Value | None]:
    """Shown its own query, a small model only repeats it. So it is asked afresh, and told what to mind."""
    earlier = "".join(turn.question for turn in job.task.request.history[-1:])
    failed, asking = job.failed, after(prompts.SQL, rows.offer.schema(earlier))
    result = job.written(rows, asking, "", [document], prompts.SELECT)
    if job.needless or (result and not rows.faults()):
        return rows, result
    again, mind = rows.afresh(), " ".join(rows.faults()) if result else prompts.UNWORKABLE
    asking = after(prompts.SQL, f"{again.offer.schema(earlier)}\n{mind}".strip())
    better = job.written(again, asking, "", [document], prompts.SELECT)
    job.failed = failed or (job.failed and not (result or better))
    job.refused = is_sheet(document) and job.adds_up and not (result or better)
    if better and (not result or len(again.faults()) < len(rows.faults())):
        again.doubts.append("The model's first query was wrong, and this is its second.")
        return again, better
    return rows, result
