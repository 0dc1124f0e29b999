"""A sum or a deadline from single figures: those of a provision, of a statement of accounts, and of the question."""

from collections.abc import Sequence

from engine.calculate import sources
from engine.calculate.figures import Figures, Operand, operands_in, statement
from engine.calculate.offer import Offer
from engine.calculate.question import Question, value_of
from engine.calculate.value import Value
from engine.calculate.working import Working
from engine.check.written import SURE
from engine.evidence.gather import Gathered
from engine.evidence.units import Evidence
from engine.reader.choosing import rounds
from engine.reader.extracts import laid_out
from engine.reader.parts import Part
from engine.reader.prompts import calculations as prompts
from engine.reader.prompts.opening import after
from engine.reader.tick import search_agrees
from engine.records import Step
from engine.tasks.calculating.job import ASKING, FEW, Calculating, Outcome

_EXTRACT_SHARE = 0.65  # Of an answer's room. Every further figure is one more for a small model to take by mistake.


def over_figures(job: Calculating, gathered: Gathered, offers: Sequence[Offer]) -> Outcome:
    question, best, (dated, counted, worded) = job.question, gathered.evidence[0], (0.0, 1.0, 0.0)
    yield from job.quotes(gathered.evidence[:FEW])
    if not (job.asked and best.row and offers):
        kind = after(prompts.WANTED, job.task.question[-ASKING:])
        dated, counted, worded = job.reader.chances(kind, prompts.WANTS, prompts.ANSWER_IS)
    deadline, text, cells = dated > counted, "", list[Operand]()
    if not job.asked and (worded > 0.5 or not (deadline or question.amounts or question.given[1:])):
        return None
    if offers and not deadline:
        quote = sources.quoting(job.tools, best.document, offers[0].table)
        text, cells = statement(offers[0].table, question, quote)
    lines = [] if best.row and cells else _lines(job, gathered, bool(text))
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
    if not (result := job.written(figures, after(start, asking), grammar, [best.document, *extracts.documents])):
        return None
    left = ", ".join(one.text for one in question.amounts if one not in question.used)
    if left and isinstance(figures, Working):
        again = Working(Question(question.text, job.language), operands)
        better = job.written(again, after(start, asking + prompts.ALSO.format(left)), "", [])
        if better and again.question.used >= question.used and len({*again.taken}) > len({*figures.taken}):
            figures, result = again, better
    # Unasked, a period that runs from an event must not be counted from today or from the contract's date.
    if not (job.asked or question.given) and (figures.notes or any("after" in one for one in figures.shifts)):
        return None
    if not (prose := [line for line in figures.cited if not line.row]):
        return figures, result
    if not search_agrees(job.tools, gathered, figures.cited):
        figures.doubts.append("The figures may come from a rule about something else.")
    return figures, _made_whole(job, figures, result, prose)


def _lines(job: Calculating, gathered: Gathered, tabled: bool) -> list[Evidence]:
    """The paragraphs that have figures. Beside a table, only their sentences that do."""
    tools, share = job.tools, _EXTRACT_SHARE / (1 + (tabled and not job.question.given))
    tokens = round(tools.settings.extract_tokens * job.task.trust.reach * share)
    found = next(rounds(tools, Part(gathered, job.ranked, "answer"), job.trace, tokens)).lines
    keys = [one.place if tabled else (one.place[:2], one.page.block_at(one.start)) for one in found]
    figured = [key for key, one in zip(keys, found, strict=True) if operands_in(one) and not (one.row and tabled)]
    lines = sources.starting_points(tools, gathered.evidence[0], job.question)
    lines += [one for key, one in zip(keys, found, strict=True) if key in figured]
    return list({one.place: one for one in lines}.values())


def _made_whole(job: Calculating, figures: Figures, result: Value, prose: list[Evidence]) -> Value:
    """With the provision's caps and minimums applied, and a doubt for whatever else in it might bear on it."""
    (lines, conditions), question = sources.provisions(job.tools, prose), figures.question
    asked, units = f"\nQuestion: {question.text}\n", [one.unit for one in question.amounts]
    for one in [one for one in figures.unapplied(lines, result) if one.figure.bound or one.line in prose][:FEW]:
        if one.line and result.unit and value_of(one.figure).measure == result.measure:
            asking = after(prompts.LIMIT, f"{one.line.text}{asked}Figure: {one.figure.text}")
            most, least, _ = job.reader.chances(asking, prompts.LIMITS)
            rival = not one.figure.bound and one.figure.unit in [own.figure.unit for own in figures.taken if own.line]
            if max(most, least) > (SURE if rival else 0.5):  # Beside a rate, an amount may be another tier's rate.
                before, result = result, figures.limited(result, one, most > least)
                if before.amount != result.amount or one.figure.unit in units:
                    figures.doubts.append(f"Check that the limit of {one.figure.text} applies to the whole.")
    for start, period, _ in figures.shifts[:1]:
        later, told = result.day > start.day, [day for day in figures.told if day != start.day][-1:]
        asking = after(prompts.WAY, f"{' '.join(line.text for line in prose)}{asked}Known: {start}")
        other = job.reader.chances(asking, prompts.WAYS)[not later]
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
        job.look(figures, prompts.COUNTING, rule, prompts.SIMPLE, "The rule may have its own way of counting.")
    else:  # Code cannot tell a harmless word from a fact that changes the sum.
        figures.doubts += question.unexplained(f"{rule} {prose[0].heading} {result.words}")
    figures.steps[:0] = [(f"“{line.words.strip()}”", [line]) for line in prose]
    return result
