"""One question that is being calculated: having the model write, looking again, and wording the result."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from engine.calculate.expression import Calculation
from engine.calculate.question import Question
from engine.calculate.rows import Rows
from engine.calculate.sql import adds_up
from engine.calculate.value import Needless, Unworkable, Value
from engine.evidence.cite import Citations, cite
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.reader.prompts.opening import Message, Opening, after
from engine.reader.read import Reader
from engine.records import Event, Quotes, Seconds
from engine.search.rank import Ranked
from engine.search.search import begin
from engine.tasks.task import Lines, Task

Outcome = Generator[Event, None, tuple[Calculation, Value] | None]

_TOKENS = 240
_TWO_TO_ONE = 2 / 3  # The second look comes after code has accounted for every word, so it need not be as sure.
FEW = 3  # Quotes shown early, limits asked about, and doubts given.
ASKING = 300  # Characters at the end of a long question that tell what it wants.


class Calculating:
    def __init__(self, task: Task, reader: Reader, asked: bool) -> None:
        self.task, self.tools, self.reader, self.asked = task, task.tools, reader, asked
        self.failed = False  # The model wrote a calculation that the sources do not bear out.
        self.refused = False  # It was a sum over a sheet, for which a few rows must not stand in.
        self.adds_up = self.needless = False  # Of what the model last wrote.
        self.trace = begin(task.tools, task.request, task.prefer)
        self.language, self._first_quote = self.trace.queries[0].language, Seconds()
        self.ranked, self.question = list[Ranked](), Question(task.question, self.language)

    def look(self, calculation: Calculation, start: Opening, text: str, words: Sequence[str], doubt: str) -> None:
        """A second look, at what code has no doubt about. The first of the `words` finds no fault."""
        if not calculation.doubts and self.reader.chances(after(start, text[: 2 * ASKING]), words)[0] < _TWO_TO_ONE:
            calculation.doubts.append(doubt)

    def written(
        self,
        calculation: Calculation,
        asking: list[Message],
        grammar: str,
        documents: Sequence[Document],
        lead: str = "",
    ) -> Value | None:
        """With a `lead`, it is one statement of SQL."""
        written = lead
        with closing(self.tools.runtimes.generate(asking, _TOKENS, self.task.stop, lead, grammar)) as pieces:
            for piece in pieces:
                written += piece
                if lead and ";" in piece and not written.count("'") % 2:
                    written = written.rpartition(";")[0]
                    break
        self.reader.go_on()
        self.adds_up = bool(lead) and adds_up(written)
        self.trace.prompted_with(f"{asking[-1]['content']}\n{written}", (one.id for one in documents))
        self.trace.stage("Say what to calculate")
        try:
            return calculation.run(calculation.from_sql(written) if lead and isinstance(calculation, Rows) else written)
        except Unworkable as error:
            self.needless = isinstance(error, Needless)
            self.failed |= self.asked and not self.needless
            return None

    def quotes(self, evidence: Sequence[Evidence]) -> Iterator[Quotes]:
        if self._first_quote.first_quote is None:
            self._first_quote = Seconds(self.trace.elapsed())
            yield Quotes(Citations(evidence).all())

    def done(self, calculation: Calculation, result: Value) -> Event:
        lines, trace, cited = Lines(), self.trace, [cite(one, 0) for one in calculation.cited]
        head = f"{result} is {result.words}." if result.amount is not None else f"{result}: {result.words}."
        calculation.doubts += ["Check that the earlier question's conditions were kept."] * bool(
            self.task.request.history
        )
        lines.add(head, cited, " ".join(list(dict.fromkeys(calculation.doubts))[:FEW]))
        for item in result.items:
            lines.add(item, cited[:1], role="item")
        for text, quotes in calculation.steps:
            lines.add(text, [cite(one, 0) for one in quotes] or cited[:1], role="step")
        for line in calculation.conditions:
            lines.add(line.text, [cite(line, 0)], role="condition")
        trace.stage("Calculate and check")
        answer = lines.answer(calculation.notes, [trace.documents[key] for key in trace.prompted])
        seconds = replace(self._first_quote, first_word=trace.elapsed())
        return self.task.done(replace(answer, calculated=True, seconds=seconds, explanation=trace.explanation()))
