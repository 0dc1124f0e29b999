"""search, ask, verify and summarize."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from engine.cli import shapes
from engine.cli.display import follow, show_answer, show_explanation, show_results
from engine.cli.opening import open_engine
from engine.cli.scope import scope_of
from engine.cli.terminal import Terminal
from engine.engine import Engine
from engine.evaluation.question_lines import QuestionLine, file_lines, numbered, parse_line
from engine.export.files import export_answers, export_matches
from engine.records import Answer
from engine.search.records import Request
from models.trouble import Trouble

_DEFAULT_TOP = 10


def search(args: Namespace, terminal: Terminal) -> int:
    def reply(request: Request) -> None:
        results = engine.all_matches(request) if args.all else engine.search(request, args.top or _DEFAULT_TOP)
        if terminal.as_json:
            shape = shapes.results_json(results)
            if args.explain:
                shape["explanation"] = shapes.explanation_json(results.explanation, engine.library)
            terminal.json(shape)
        else:
            show_results(terminal, results, every_match=args.all)
            if args.explain:
                show_explanation(terminal, results.explanation)
        if args.out:
            export_matches(results, args.out)
            terminal.tell(f"Saved {args.out}")

    with open_engine(args, terminal) as engine:
        return _each_request(args, terminal, engine, reply, None if args.all else lambda: engine.warm(chat=False))


def ask(args: Namespace, terminal: Terminal) -> int:
    kept: list[Answer] = []

    def answered(request: Request, confirmed: bool) -> Answer:
        return follow(
            terminal, engine.ask(request, args.quotes_only, steps=True, confirmed=confirmed, operation=args.operation)
        )

    def reply(request: Request) -> None:
        answer = answered(request, args.yes)
        waits = answer.estimate_seconds is not None
        if waits and terminal.can_prompt and not args.batch and terminal.agrees(f"{answer.text} Go ahead?"):
            answer = answered(request, True)
        _present(args, terminal, engine, answer, kept)

    with open_engine(args, terminal) as engine:
        engine.set_thorough(args.thorough)
        status = _each_request(args, terminal, engine, reply, lambda: engine.warm(chat=False))
        _save(terminal, kept, "Answers" if args.batch else "Answer", args.out)
    return status


def verify(args: Namespace, terminal: Terminal) -> int:
    kept: list[Answer] = []

    def reply(request: Request) -> None:
        _present(args, terminal, engine, engine.verify(request), kept)

    def warm() -> None:
        engine.warm(chat=False)
        engine.runtimes.warm(["entailer"])

    with open_engine(args, terminal) as engine:
        status = _each_request(args, terminal, engine, reply, warm)
        _save(terminal, kept, "Check against the documents", args.out)
    return status


def summarize(args: Namespace, terminal: Terminal) -> int:
    kept: list[Answer] = []
    with open_engine(args, terminal) as engine:
        document = engine.library.resolve(args.name)
        with terminal.busy("Loading the models"):
            engine.warm()
        events = engine.summarize(document.id, steps=True, confirmed=args.yes)
        _present(args, terminal, engine, follow(terminal, events), kept)
        _save(terminal, kept, f"Summary of {document.name}", args.out)
    return 0


def _each_request(
    args: Namespace,
    terminal: Terminal,
    engine: Engine,
    reply: Callable[[Request], None],
    warm: Callable[[], None] | None,
) -> int:
    """Replies to the question, or to each line of the batch. A bad line costs only itself."""
    scope = scope_of(engine.library, args, terminal)
    lines = None if args.batch is None else sys.stdin.buffer if args.batch == "-" else file_lines(Path(args.batch))
    if warm:
        with terminal.busy("Loading the models"):
            warm()
    status = 0
    if lines is None:
        reply(Request(args.question, scope))
    else:
        terminal.as_json = True
        for number, content in numbered(lines):
            try:
                line = parse_line(content, QuestionLine)
                own = scope_of(engine.library, args, terminal, line.names) if line.names else scope
                reply(Request(line.question, own, line.history or ()))
            except Trouble as trouble:
                terminal.complain(f"Line {number}: {trouble}")
                terminal.json({"error": str(trouble), "line": number})
                status = 1
    for notice in engine.runtimes.notices():
        terminal.tell(notice, "yellow")
    return status


def _present(args: Namespace, terminal: Terminal, engine: Engine, answer: Answer, kept: list[Answer]) -> None:
    explain = getattr(args, "explain", False)
    if terminal.as_json:
        shape = shapes.answer_json(answer)
        if explain:
            shape["explanation"] = shapes.explanation_json(answer.explanation, engine.library)
        terminal.json(shape)
    else:
        show_answer(terminal, answer)
        if explain:
            show_explanation(terminal, answer.explanation)
    if args.out:
        kept.append(answer)


def _save(terminal: Terminal, answers: list[Answer], title: str, out: Path | None) -> None:
    if out and answers:
        export_answers(answers, title, out)
        terminal.tell(f"Saved {out}")
