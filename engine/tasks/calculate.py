"""Calculate: find the table or the provisions, have the model say what to work out, run it, and check it."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from engine.calculate import sources
from engine.calculate.expression import Calculation
from engine.calculate.figures import Figures, operands_in, statement
from engine.calculate.offer import Offer
from engine.calculate.question import Question, value_of
from engine.calculate.rows import Rows
from engine.calculate.sources import Place, is_sheet
from engine.calculate.value import Needless, Unworkable, Value
from engine.calculate.working import Working
from engine.check.written import SURE
from engine.evidence.cite import Citations, cite
from engine.evidence.gather import Gathered, gather
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.parsing.tables.extents import tables_in
from engine.plan.scope import scoped
from engine.reader.choosing import rounds
from engine.reader.extracts import laid_out
from engine.reader.parts import Part
from engine.reader.prompts import calculations as prompts
from engine.reader.prompts.opening import Opening, after
from engine.reader.read import Reader
from engine.reader.tick import search_agrees
from engine.records import Done, Event, Quotes, Seconds, Step
from engine.search.rank import Ranked
from engine.search.search import begin, look_up
from engine.tasks.ask import ask
from engine.tasks.task import Attempt, Lines, Task

Outcome = Generator[Event, None, tuple[Calculation, Value] | None]

_TOKENS = 240
_NOT_WORKED_OUT = "The calculation could not be made from the sources. This is only what they say."
_TWO_TO_ONE = 2 / 3  # The second look comes after code has accounted for every word, so it need not be as sure.
_FEW = 3  # Quotes shown early, passages looked at for a table, limits asked about, and doubts given.
_ASKING = 300  # Characters at the end of a long question that tell what it wants.
_EXTRACT_SHARE = 0.65  # Of an answer's room. Every further figure is one more for a small model to take by mistake.


def suits(task: Task) -> bool:
    """Whether the question is about a sheet, a chart, a table of records or a rule to apply, by its keywords alone."""
    place = sources.by_keywords(task.tools, task.question, among := task.named or task.documents)
    if not place or is_sheet(place.document):
        return bool(place) or sources.has_rule(task.tools, task.question, among)
    tables = tables_in([task.tools.library.page(place.document.id, place.page)], place.document.card.language, False)
    listed = any((one.chart or one.lists_records) and place.holds(one) for one in tables)
    return listed or sources.has_rule(task.tools, task.question, among)


def calculate(task: Task, asked: bool = True) -> Attempt:
    """Unless a calculation was `asked` for, the question may well be an ordinary one."""
    if not task.documents or not (reader := task.reader):
        return False
    calculator = _Calculator(task, reader, asked)
    for way in calculator.ways():
        if outcome := (yield from way):
            yield calculator.done(*outcome)
            return True
    for event in ask(task) if calculator.failed else ():
        if isinstance(event, Done) and (sentences := event.answer.sentences) and not sentences[0].problem:
            head = replace(sentences[0], support="unsupported", problem=_NOT_WORKED_OUT)
            event = Done(replace(event.answer, sentences=(head, *sentences[1:])))
        yield event
    return calculator.failed


class _Calculator:
    def __init__(self, task: Task, reader: Reader, asked: bool) -> None:
        self._task, self._tools, self._reader, self._asked = task, task.tools, reader, asked
        self.failed = False  # The model wrote a calculation that the sources do not bear out.
        self._trace = begin(task.tools, task.request, task.prefer)
        self._language, self._first_quote = self._trace.queries[0].language, Seconds()
        self._ranked: list[Ranked] = []

    def ways(self) -> Iterator[Outcome]:
        """Over all of a table's rows, or from single figures: the likelier first."""
        task, trace = self._task, self._trace
        place = sources.by_keywords(self._tools, task.question, task.named or task.documents)
        if place and not place.stretch:
            yield self._over_rows(place.document, self._offers(place))
            return
        trace.queries = scoped(trace.queries[0], trace.documents)[:1]
        ((query, self._ranked),) = look_up(self._tools, trace)
        if not (gathered := gather(self._tools, query, self._ranked, trace, read=False)).evidence:
            return
        best = gathered.evidence[0]
        if in_table := bool(best.row) or is_sheet(best.document):
            place = Place(best.document, best.page.number, range(best.start, best.end))
        elif hit := next(
            (one.hit for one in self._ranked if one.hit.passage.table and one.hit.document_id == best.document.id), None
        ):
            place = Place(best.document, hit.passage.page, range(hit.passage.start, hit.passage.end))
        offers, document = self._offers(place) if place else [], place.document if place else best.document
        whole = bool(offers) and (is_sheet(document) or offers[0].table.chart or offers[0].table.lists_records)
        if whole and (in_table or offers[0].fit >= len(offers[0].question.shared(best.full_text))):
            yield self._over_rows(document, offers)
            offers = [] if is_sheet(document) or offers[0].table.chart else offers
        elif whole or document is not best.document:
            yield self._over_figures(gathered, [])
            yield self._over_rows(document, offers)
            return
        if offers or not in_table:  # A few rows of a sheet never stand for all.
            yield self._over_figures(gathered, offers)
        if not whole:
            yield self._over_rows(document, offers)

    def _offers(self, place: Place) -> list[Offer]:
        offers = sources.offers_at(self._tools, place, self._task.question, self._language, lambda: self._task.stopped)
        self._reader.go_on()
        self._trace.stage("Read the tables")
        return offers

    def _over_rows(self, document: Document, offers: Sequence[Offer]) -> Outcome:
        if not offers:
            return None
        offer, table = offers[0], offers[0].table
        quote, name = (
            sources.quoting(self._tools, document, table),
            ", ".join(filter(None, (document.name, table.sheet))),
        )
        yield from self._quotes([quote(table.items[0])])
        yield Step(f"Going through every row of {name}…")
        rows, (start, title) = (
            Rows(offer, name, quote),
            (prompts.CHART, "") if table.chart else (prompts.ROWS, document.file),
        )
        if not (result := self._written(rows, start, offer.described(title), offer.grammar(), [document])):
            return None
        if any(
            other.fit >= offer.fit and any(one.kind == "number" for one in other.table.columns) for other in offers[1:]
        ):
            rows.doubts.append(f"Another table of {document.name} fits the question too, and is not included.")
        for hit in (one.hit for one in self._ranked if one.hit.document_id != document.id and one.hit.passage.table):
            other = self._trace.documents[hit.document_id]
            own, its = (offer.question.shared(one.file.replace(".", " ")) for one in (document, other))
            if own <= its and all(one.divides or one.name in hit.passage.full_text for one in table.columns):
                self._trace.prompted.add(other.id)
                rows.doubts.append(f"{other.name} has the same columns, and is not included.")
        if document.unread_pages or document.pending_pages or (table.chart and quote(0).page.unread_figures):
            rows.doubts.append(f"Part of {document.name} was not read, so rows may be missing.")
        if is_sheet(document) and not table.chart and table.columns[0].index is None:
            rows.doubts.append("An earlier Stackroom read this file without its stored values. Have it read again.")
        # The model sees only the question and the restatement, and not what led it there.
        asking = after(prompts.SECOND_LOOK, f"Question: {offer.question.text}\nWorked out: {result.words}")
        if not rows.doubts and self._reader.chances(asking, prompts.FITS)[0] < _TWO_TO_ONE:
            rows.doubts.append("This may not be what you asked for.")
        remarks = "" if rows.doubts or table.chart else "; ".join(rows.remarks())[:_ASKING]
        if remarks and self._reader.chances(after(prompts.VOID, remarks), prompts.COUNTS)[0] < _TWO_TO_ONE:
            rows.doubts.append("Some of these rows may be marked as not counting, and were counted.")
        return rows, result

    def _over_figures(self, gathered: Gathered, offers: Sequence[Offer]) -> Outcome:
        tools, question, best = self._tools, Question(self._task.question, self._language), gathered.evidence[0]
        yield from self._quotes(gathered.evidence[:_FEW])
        kind, in_accounts = after(prompts.WANTED, self._task.question[-_ASKING:]), self._asked and best.row and offers
        dated, counted, worded = (
            (0, 1, 0) if in_accounts else self._reader.chances(kind, prompts.WANTS, prompts.ANSWER_IS)
        )
        deadline = dated > counted
        if not self._asked and (
            worded > 0.5 or not (deadline or question.given[1:] or any(not one.dates for one in question.given))
        ):
            return None
        text, operands, lines = "", [], list[Evidence]()
        if offers:
            text, operands = statement(
                offers[0].table, question, sources.quoting(tools, best.document, offers[0].table)
            )
        if not (best.row and operands):
            tokens = round(
                tools.settings.extract_tokens
                * self._task.trust.reach
                * _EXTRACT_SHARE
                / (1 + bool(text and not question.given))
            )
            found = next(rounds(tools, Part(gathered, self._ranked, "answer"), self._trace, tokens)).lines
            paragraphs = [(line.place[:2], line.page.block_at(line.start)) for line in found]
            figured = [one for one, line in zip(paragraphs, found, strict=True) if operands_in(line)] * (not text)
            lines = [line for one, line in zip(paragraphs, found, strict=True) if one in figured or operands_in(line)]
            lines = [line for line in lines if not (line.row and text)]
            lines = list(
                {line.place: line for line in (*sources.starting_points(tools, best, question), *lines)}.values()
            )
        own = any(not one.dates and not any(one.text in cell.label for cell in operands) for one in question.given)
        accounts, extracts = operands and not (own or deadline), laid_out(lines, range(len(lines), 0, -1))
        if not (operands := operands + [one for line in extracts.lines for one in operands_in(line)]):
            return None
        yield Step("Working it out…")
        asking, documents = (
            f"{extracts.text}\n{text}".strip() + f"\n\nQuestion: {question.text}",
            [best.document, *extracts.documents],
        )
        if deadline and not any(one.period for one in operands):
            return None
        if deadline or accounts:
            figures = Figures(question, operands)
            start, grammar = prompts.DEADLINES if deadline else prompts.ACCOUNTS, figures.grammar(deadline)
        else:
            figures = Working(question, operands)
            start, grammar, asking = prompts.AMOUNTS, "", asking + figures.spans()
        if not (result := self._written(figures, start, asking, grammar, documents)):
            return None
        # Unasked, a period that runs from an event must not be counted from today or from the contract's date.
        if (
            not self._asked
            and not question.given
            and (figures.notes or any(how == "after" for *_, how in figures.shifts))
        ):
            return None
        if not (prose := [line for line in figures.cited if not line.row]):
            return figures, result
        if not search_agrees(tools, gathered, figures.cited):
            figures.doubts.append("The figures may come from a rule about something else.")
        return figures, self._made_whole(figures, result, prose)

    def _made_whole(self, figures: Figures, result: Value, prose: list[Evidence]) -> Value:
        """With the provision's caps and minimums applied, and a doubt for whatever else in it might bear on it."""
        (lines, conditions), asked = sources.provisions(self._tools, prose), f"\nQuestion: {figures.question.text}\n"
        for one in [one for one in figures.unapplied(lines, result) if one.figure.bound in ("<", ">")][:_FEW]:
            if one.line and result.unit and value_of(one.figure).measure == result.measure:
                asking = after(prompts.LIMIT, f"{one.line.text}{asked}Figure: {one.figure.text}")
                if self._reader.chances(asking, prompts.LIMITS)[least := one.figure.bound == ">"] > 0.5:
                    before, result = result, figures.limited(result, one, not least)
                    if before.amount != result.amount or one.figure.unit in [
                        own.unit for own in figures.question.given
                    ]:
                        figures.doubts.append(f"Check that the limit of {one.figure.text} applies to the whole.")
        for start, period, _ in figures.shifts[:1]:
            asking = after(prompts.WAY, f"{' '.join(line.text for line in prose)}{asked}Known: {start}")
            same, other = self._reader.chances(asking, prompts.WAYS)[:: -1 if result.day > start.day else 1]
            if other >= SURE and figures.question.given:
                figures.steps.clear()
                result = figures.counted("before" if result.day > start.day else "after", start, [period])
            if same < SURE:
                figures.doubts.insert(0, f"The period may have to be counted the other way from {start}.")
        if left := figures.unapplied(lines, result):
            figures.doubts.append(f"The provision also says “{left[0].figure.text}”, which was not applied.")
        rule = after(prompts.COUNTING, " ".join(line.text for line in lines)[: 2 * _ASKING])
        if figures.shifts and not figures.doubts and self._reader.chances(rule, prompts.SIMPLE)[0] < _TWO_TO_ONE:
            figures.doubts.append("The rule may have its own way of counting, which was not applied.")
        further = {line.place: line for line in (*(one.line for one in left if one.line), *conditions)}
        figures.conditions = [
            line for line in further.values() if all(line.place != one.place for one in figures.cited)
        ]
        figures.doubts += ["The conditions below were not applied."] * bool(figures.conditions)
        figures.steps[:0] = [(f"“{line.words.strip()}”", [line]) for line in figures.cited if not line.row]
        return result

    def _written(
        self, calculation: Calculation, start: Opening, asking: str, grammar: str, documents: Sequence[Document]
    ) -> Value | None:
        written = "".join(self._tools.runtimes.generate(after(start, asking), _TOKENS, self._task.stop, "", grammar))
        self._reader.go_on()
        self._trace.prompted_with(f"{asking}\n{written}", (one.id for one in documents))
        self._trace.stage("Say what to calculate")
        try:
            return calculation.run(written)
        except Unworkable as error:
            self.failed |= self._asked and not isinstance(error, Needless)
            return None

    def _quotes(self, evidence: Sequence[Evidence]) -> Iterator[Quotes]:
        if self._first_quote.first_quote is None:
            self._first_quote = Seconds(self._trace.elapsed())
            yield Quotes(Citations(evidence).all())

    def done(self, calculation: Calculation, result: Value) -> Event:
        lines, trace, cited = Lines(), self._trace, [cite(one, 0) for one in calculation.cited]
        head = f"{result} is {result.words}." if result.amount is not None else f"{result}: {result.words}."
        calculation.doubts += ["Conditions of the earlier question were not applied."] * bool(
            self._task.request.history
        )
        lines.add(head, cited, " ".join(list(dict.fromkeys(calculation.doubts))[:_FEW]))
        for item in result.items:
            lines.add(item, cited[:1], role="item")
        for text, quotes in calculation.steps:
            lines.add(text, [cite(one, 0) for one in quotes] or cited[:1], role="step")
        for line in calculation.conditions:
            lines.add(line.text, [cite(line, 0)], role="condition")
        trace.stage("Calculate and check")
        answer = lines.answer(calculation.notes, [trace.documents[key] for key in trace.prompted])
        seconds = replace(self._first_quote, first_word=trace.elapsed())
        return self._task.done(replace(answer, calculated=True, seconds=seconds, explanation=trace.explanation()))
