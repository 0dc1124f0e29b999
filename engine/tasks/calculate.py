"""Calculate: find the table or the provisions, have the model say what to work out, run it, and check it."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from engine.calculate import sources
from engine.calculate.expression import Calculation
from engine.calculate.figures import Figures, Operand, operands_in, statement
from engine.calculate.offer import Offer
from engine.calculate.question import Question, value_of
from engine.calculate.rows import NO_ROW, Rows
from engine.calculate.sources import Place, is_sheet
from engine.calculate.sql import adds_up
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
from engine.reader.prompts.opening import Message, Opening, after
from engine.reader.read import Reader
from engine.reader.tick import search_agrees
from engine.records import Answer, Done, Event, Quotes, Seconds, Step
from engine.search.rank import Ranked
from engine.search.search import begin, look_up
from engine.tasks.ask import ask
from engine.tasks.task import Attempt, Lines, Task

Outcome = Generator[Event, None, tuple[Calculation, Value] | None]

_TOKENS = 240
_NOT_WORKED_OUT = "The calculation could not be made from the sources. This is only what they say."
_REFUSED = "I could not work that out from the sheet. Ask for one figure at a time, in the words of its headings."
_TWO_TO_ONE = 2 / 3  # The second look comes after code has accounted for every word, so it need not be as sure.
_FEW = 3  # Quotes shown early, limits asked about, and doubts given.
_TABLES = 6  # Of a workbook, among which the model chooses.
_ASKING = 300  # Characters at the end of a long question that tell what it wants.
_EXTRACT_SHARE = 0.65  # Of an answer's room. Every further figure is one more for a small model to take by mistake.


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
    calculator = _Calculator(task, reader, asked)
    for way in calculator.ways():
        if outcome := (yield from way):
            yield calculator.done(*outcome)
            return True
    if calculator.refused:
        yield task.done(Answer("", "not_found", text=_REFUSED, declined=True))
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
        self.refused = self._adds_up = False  # It was a sum over a sheet, for which a few rows must not stand in.
        self._trace = begin(task.tools, task.request, task.prefer)
        self._language, self._first_quote = self._trace.queries[0].language, Seconds()
        self._ranked, self._question = list[Ranked](), Question(task.question, self._language)

    def ways(self) -> Iterator[Outcome]:
        """Over all of a table's rows, or from single figures: the likelier first."""
        task, trace = self._task, self._trace
        place = sources.by_keywords(self._tools, task.question, task.named or task.documents)
        if place and not place.stretch:
            yield self._over_rows(place.document, self._offers(place))
            return
        trace.queries = scoped(trace.queries[0], trace.documents)[:1]
        if self._question.given:  # The date of someone's own case says nothing of the document's.
            trace.queries = [replace(trace.queries[0], years=())]
        ((query, self._ranked),) = look_up(self._tools, trace)
        if not (gathered := gather(self._tools, query, self._ranked, trace, read=False)).evidence:
            return
        best = gathered.evidence[0]
        own = (one.hit.passage for one in self._ranked if one.hit.document_id == best.document.id)
        if in_table := bool(best.row) or is_sheet(best.document):
            place = Place(best.document, best.page.number, range(best.start, best.end))
        elif passage := next((one for one in own if one.table), None):
            place = Place(best.document, passage.page, range(passage.start, passage.end))
        offers, document = self._offers(place) if place else [], place.document if place else best.document
        only_rows = bool(offers) and (is_sheet(document) or offers[0].table.chart)  # A few never stand for all.
        whole = only_rows or (bool(offers) and offers[0].table.lists_records)
        if first := whole and (in_table or offers[0].fit >= len(offers[0].question.shared(best.full_text))):
            yield self._over_rows(document, offers)
        single = [] if only_rows or document is not best.document else offers
        if single or not in_table:
            yield self._over_figures(gathered, single)
        if not first:
            yield self._over_rows(document, offers)

    def _offers(self, place: Place) -> list[Offer]:
        offers = sources.offers_at(self._tools, place, self._task.question, self._language, lambda: self._task.stopped)
        self._reader.go_on()
        self._trace.stage("Read the tables")
        figured = [one for one in offers if any(own.kind == "number" for own in one.table.columns)][:_TABLES]
        if len(figured) > 1 and is_sheet(place.document):
            figured.sort(key=lambda one: one.table.places[0])
            listed = "".join(f"{at}. {one.in_brief}\n" for at, one in enumerate(figured, 1))
            numbers = [str(at + 1) for at in range(len(figured))]
            chances = self._reader.chances(after(prompts.TABLE, f"{listed}Question: {self._task.question}"), numbers)
            best = max(zip(chances, figured, strict=True), key=lambda pair: pair[0] * (1 + pair[1].fit))[1]
            offers.sort(key=lambda one: one is not best)
        return offers

    def _over_rows(self, document: Document, offers: Sequence[Offer]) -> Outcome:
        if not offers:
            return None
        offer, table = offers[0], offers[0].table
        quote, name = sources.quoting(self._tools, document, table), f"{document.name}, {table.sheet}".strip(", ")
        yield from self._quotes([quote(table.items[0])])
        yield Step(f"Going through every row of {name}…")
        rows = Rows(offer, name, quote)
        if table.chart:
            result = self._written(rows, after(prompts.CHART, offer.as_chart()), offer.grammar(), [document])
        else:
            rows, result = self._queried(rows, document)
        if not result:
            return None
        if not (is_sheet(document) or table.chart) and (NO_ROW in rows.doubts or (rows.doubts and not self._asked)):
            self.failed |= self._asked
            return None  # The text around a printed table may well answer better.
        if any(one.kind == "number" for other in offers[1:] if other.fit >= offer.fit for one in other.table.columns):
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
        restated = f"Question: {offer.question.text}\nWorked out: {result.words}"
        self._look(rows, prompts.SECOND_LOOK, restated, prompts.FITS, "This may not be what you asked for.")
        if not (rows.doubts or table.chart) and (remarks := rows.remarks()):
            self._look(
                rows, prompts.VOID, remarks, prompts.COUNTS, "Rows that are marked as void may have been counted."
            )
        return rows, result

    def _queried(self, rows: Rows, document: Document) -> tuple[Rows, Value | None]:
        """Shown its own query, a small model only repeats it. So it is asked afresh, and told what to mind."""
        earlier = "".join(turn.question for turn in self._task.request.history[-1:])
        failed, asking = self.failed, after(prompts.SQL, rows.offer.schema(earlier))
        result = self._written(rows, asking, "", [document], prompts.SELECT)
        if result and not rows.faults():
            return rows, result
        again, mind = rows.afresh(), " ".join(rows.faults()) if result else prompts.UNWORKABLE
        asking = after(prompts.SQL, f"{again.offer.schema(earlier)}\n{mind}".strip())
        better = self._written(again, asking, "", [document], prompts.SELECT)
        self.failed = failed or (self.failed and not (result or better))
        self.refused = is_sheet(document) and self._adds_up and not (result or better)
        if better and (not result or len(again.faults()) < len(rows.faults())):
            again.doubts.append("The model's first query was wrong, and this is its second.")
            return again, better
        return rows, result

    def _look(self, calculation: Calculation, start: Opening, text: str, words: Sequence[str], doubt: str) -> None:
        """A second look, at what code has no doubt about. The first of the `words` finds no fault."""
        if not calculation.doubts and self._reader.chances(after(start, text[: 2 * _ASKING]), words)[0] < _TWO_TO_ONE:
            calculation.doubts.append(doubt)

    def _over_figures(self, gathered: Gathered, offers: Sequence[Offer]) -> Outcome:
        question, best, (dated, counted, worded) = self._question, gathered.evidence[0], (0.0, 1.0, 0.0)
        yield from self._quotes(gathered.evidence[:_FEW])
        if not (self._asked and best.row and offers):
            kind = after(prompts.WANTED, self._task.question[-_ASKING:])
            dated, counted, worded = self._reader.chances(kind, prompts.WANTS, prompts.ANSWER_IS)
        deadline, text, cells = dated > counted, "", list[Operand]()
        if not self._asked and (worded > 0.5 or not (deadline or question.amounts or question.given[1:])):
            return None
        if offers and not deadline:
            quote = sources.quoting(self._tools, best.document, offers[0].table)
            text, cells = statement(offers[0].table, question, quote)
        lines = [] if best.row and cells else self._lines(gathered, bool(text))
        extracts = laid_out(lines, range(len(lines), 0, -1))
        operands = cells + [one for line in extracts.lines for one in operands_in(line)]
        if not any(one.period or not deadline for one in operands):
            return None
        yield Step("Working it out…")
        asking = f"{extracts.text}\n{text}".strip() + f"\n\nQuestion: {question.text}"
        if deadline or (cells and all(any(one.text in cell.label for cell in cells) for one in question.amounts)):
            figures = Figures(question, operands)
            start, grammar = prompts.DEADLINES if deadline else prompts.ACCOUNTS, figures.grammar(deadline)
        else:
            figures = Working(question, operands)
            start, grammar, asking = prompts.AMOUNTS, "", asking + figures.hint
        if not (result := self._written(figures, after(start, asking), grammar, [best.document, *extracts.documents])):
            return None
        if isinstance(figures, Working) and (
            left := [one.text for one in question.amounts if one not in question.used]
        ):
            again, asking = (
                Working(Question(question.text, self._language), operands),
                asking + prompts.ALSO.format(", ".join(left)),
            )
            better = self._written(again, after(start, asking), "", [])
            if better and again.question.used >= question.used and len({*again.taken}) > len({*figures.taken}):
                figures, result = again, better
        # Unasked, a period that runs from an event must not be counted from today or from the contract's date.
        if not (self._asked or question.given) and (figures.notes or any("after" in one for one in figures.shifts)):
            return None
        if not (prose := [line for line in figures.cited if not line.row]):
            return figures, result
        if not search_agrees(self._tools, gathered, figures.cited):
            figures.doubts.append("The figures may come from a rule about something else.")
        return figures, self._made_whole(figures, result, prose)

    def _lines(self, gathered: Gathered, tabled: bool) -> list[Evidence]:
        """The paragraphs that have figures. Beside a table, only their sentences that do."""
        tools, share = self._tools, _EXTRACT_SHARE / (1 + (tabled and not self._question.given))
        tokens = round(tools.settings.extract_tokens * self._task.trust.reach * share)
        found = next(rounds(tools, Part(gathered, self._ranked, "answer"), self._trace, tokens)).lines
        keys = [one.place if tabled else (one.place[:2], one.page.block_at(one.start)) for one in found]
        figured = [key for key, one in zip(keys, found, strict=True) if operands_in(one) and not (one.row and tabled)]
        lines = sources.starting_points(tools, gathered.evidence[0], self._question)
        lines += [one for key, one in zip(keys, found, strict=True) if key in figured]
        return list({one.place: one for one in lines}.values())

    def _made_whole(self, figures: Figures, result: Value, prose: list[Evidence]) -> Value:
        """With the provision's caps and minimums applied, and a doubt for whatever else in it might bear on it."""
        (lines, conditions), question = sources.provisions(self._tools, prose), figures.question
        asked, units = f"\nQuestion: {question.text}\n", [one.unit for one in question.amounts]
        for one in [one for one in figures.unapplied(lines, result) if one.figure.bound or one.line in prose][:_FEW]:
            if one.line and result.unit and value_of(one.figure).measure == result.measure:
                asking = after(prompts.LIMIT, f"{one.line.text}{asked}Figure: {one.figure.text}")
                most, least, _ = self._reader.chances(asking, prompts.LIMITS)
                rival = not one.figure.bound and one.figure.unit in [
                    own.figure.unit for own in figures.taken if own.line
                ]
                if max(most, least) > (SURE if rival else 0.5):  # Beside a rate, an amount may be another tier's rate.
                    before, result = result, figures.limited(result, one, most > least)
                    if before.amount != result.amount or one.figure.unit in units:
                        figures.doubts.append(f"Check that the limit of {one.figure.text} applies to the whole.")
        for start, period, _ in figures.shifts[:1]:
            later, told = result.day > start.day, [day for day in figures.told if day != start.day][-1:]
            asking = after(prompts.WAY, f"{' '.join(line.text for line in prose)}{asked}Known: {start}")
            other = self._reader.chances(asking, prompts.WAYS)[not later]
            if turned := bool(question.given) and ((told[0] > start.day) != later if told else other >= SURE):
                figures.steps, figures.doubts = [], []
                result = figures.counted("before" if later else "after", start, [period])
            if turned or other >= (SURE if told else 1 - SURE):
                figures.doubts.insert(0, f"The period may have to be counted the other way from {start}.")
        left, cited = figures.unapplied(lines, result), {line.place for line in figures.cited}
        further = {line.place: line for line in (*(one.line for one in left if one.line), *conditions)}
        figures.conditions = [line for place, line in further.items() if place not in cited]
        figures.doubts += [f"The provision also says “{one.figure.text}”, which was not applied." for one in left[:1]]
        figures.doubts += ["The conditions below were not applied."] * bool(figures.conditions and not left)
        rule = " ".join(line.text for line in lines)
        if figures.shifts:
            loose = question.terms - question.terms_of(f"{rule} {prose[0].heading} {prose[0].document.file}")
            others = (one.line for one in figures.offered if one.period and one.line and one.line not in lines)
            for line in [line for line in others if loose & question.terms_of(line.text)][:1]:
                figures.conditions.append(line)
                figures.doubts.append("Another provision, quoted below, has a period that may count too.")
            self._look(figures, prompts.COUNTING, rule, prompts.SIMPLE, "The rule may have its own way of counting.")
        else:  # Code cannot tell a harmless word from a fact that changes the sum.
            figures.doubts += question.unexplained(f"{rule} {prose[0].heading} {result.words}")
        figures.steps[:0] = [(f"“{line.words.strip()}”", [line]) for line in prose]
        return result

    def _written(
        self,
        calculation: Calculation,
        asking: list[Message],
        grammar: str,
        documents: Sequence[Document],
        lead: str = "",
    ) -> Value | None:
        """With a `lead`, it is one statement of SQL."""
        written = lead
        with closing(self._tools.runtimes.generate(asking, _TOKENS, self._task.stop, lead, grammar)) as pieces:
            for piece in pieces:
                written += piece
                if lead and ";" in piece and not written.count("'") % 2:
                    written = written.rpartition(";")[0]
                    break
        self._reader.go_on()
        self._adds_up = bool(lead) and adds_up(written)
        self._trace.prompted_with(f"{asking[-1]['content']}\n{written}", (one.id for one in documents))
        self._trace.stage("Say what to calculate")
        try:
            return calculation.run(calculation.from_sql(written) if lead and isinstance(calculation, Rows) else written)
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
        calculation.doubts += ["Check that the earlier question's conditions were kept."] * bool(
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
