"""eval: the scores, and what went wrong with each miss."""

import contextlib
from argparse import Namespace
from collections.abc import Sequence

from engine.cli import shapes
from engine.cli.indexing import wait
from engine.cli.progress import progress
from engine.cli.scope import named
from engine.cli.terminal import Terminal
from engine.engine import Engine
from engine.evaluation.scoring import MEASURES, Outcome, read_questions, score, totals
from engine.export.phrases import one_line, where
from engine.library.upkeep.temporary import temporary_library
from engine.text.counts import counted
from models.trouble import Trouble

_EXCERPT = 200  # Characters: enough to recognise a passage.
_PASSAGES_SHOWN = 3


def evaluate(args: Namespace, terminal: Terminal) -> int:
    questions = read_questions(args.folder)[: args.limit]
    outcomes: list[Outcome] = []
    with contextlib.nullcontext(args.keep) if args.keep else temporary_library() as folder, Engine(folder) as engine:
        engine.indexer.start(watch=False)
        added = engine.indexer.add([args.folder / "docs"])
        wait(terminal, engine, "complete")
        problems = [f"{path}: {reason}" for path, reason in added.skipped]
        problems += [f"{d.name}: {d.error or d.state}" for d in engine.library.documents() if d.state != "complete"]
        with progress(terminal) as report:
            engine.warm(chat=args.mode == "ask")
            for line, labelled in questions:
                report(f"Question {len(outcomes) + 1} of {len(questions)}", len(outcomes) / len(questions))
                try:
                    scope = named(engine.library, labelled.names or ())
                    outcomes.append(score(engine, line, labelled, scope, args.mode))
                except Trouble as trouble:
                    raise Trouble(f"questions.jsonl, line {line}: {trouble}") from None

    for problem in problems:
        terminal.tell(one_line(f"Not read: {problem}"), "yellow")
    if terminal.as_json:
        terminal.json(_json(args.mode, outcomes, problems))
    else:
        _show(terminal, outcomes)
    return 0


def _json(mode: str, outcomes: Sequence[Outcome], problems: Sequence[str]) -> shapes.Json:
    return {
        "mode": mode,
        "questions": len(outcomes),
        "scores": {
            name: {"passed": passed, "of": of, "share": round(passed / of, 3)}
            for name, (passed, of) in totals(outcomes).items()
        },
        "misses": [
            {
                "line": outcome.line,
                "question": outcome.labelled.question,
                "missed": outcome.missed,
                "expected": _expected(outcome),
                "passages": [shapes.found_json(found) for found in outcome.passages],
                "reply": shapes.answer_json(outcome.answer) if outcome.answer else None,
            }
            for outcome in outcomes
            if outcome.missed
        ],
        "not_read": problems,
    }


def _show(terminal: Terminal, outcomes: Sequence[Outcome]) -> None:
    misses = [outcome for outcome in outcomes if outcome.missed]
    for outcome in misses:
        terminal.say(one_line(f"Line {outcome.line}: {outcome.labelled.question}"), "bold")
        terminal.say(f"Missed: {', '.join(outcome.missed)}", "yellow", indent=2)
        terminal.say(one_line(f"Expected: {_expected(outcome)}"), indent=2)
        if answer := outcome.answer:
            status = "unsure" if answer.reason == "unsure" else answer.status.replace("_", " ")
            terminal.say(f"Got ({status}): {_excerpt(answer.text)}", indent=2)
        if "found" in outcome.missed:
            for rank, found in enumerate(outcome.passages[:_PASSAGES_SHOWN], 1):
                place = f"{one_line(found.name)}, {where(found.place, found.page)}"
                terminal.say(f"Passage {rank}, {place}: {_excerpt(found.text)}", "dim", indent=2)
        terminal.say()
    terminal.say(f"{counted(len(outcomes), 'question')}, {counted(len(misses), 'miss', 'misses')}.", "bold")
    rows = [(name, f"{ok / of:.0%}", f"{ok} of {of}", MEASURES[name]) for name, (ok, of) in totals(outcomes).items()]
    terminal.columns(("Measure", "Share", "Count", "Meaning"), rows)


def _expected(outcome: Outcome) -> str:
    labelled = outcome.labelled
    if labelled.unanswerable:
        return "no answer"
    answers = " or ".join(f"“{answer}”" for answer in dict.fromkeys(labelled.answers))
    places = " or ".join(f"{place.file}{f', page {place.page}' if place.page else ''}" for place in labelled.evidence)
    return " in ".join(filter(None, (answers, places)))


def _excerpt(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _EXCERPT else f"{line[:_EXCERPT]}…"
