"""Answers and search results, for people."""

import contextlib
from collections.abc import Iterable, Iterator

from rich.console import Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from engine.cli.terminal import Terminal, indented
from engine.export.outline import Kind, Line, answer_lines, source_lines
from engine.export.phrases import how_taken, one_line, printable, where
from engine.export.plain import INDENTS, explanation_text
from engine.records import Answer, Citation, Done, Event, Quotes, Step, Words
from engine.search.records import Explanation, Found, Results
from engine.text.counts import counted, duration, step_kind
from models.trouble import Trouble

_STYLES: dict[Kind, str] = {
    "heading": "bold",
    "label": "bold",
    "source": "cyan",
    "warning": "yellow",
    "note": "dim",
    "context": "dim",
}
_EARLY_QUOTES = 2  # With the draft under them they fit a 24-line terminal, beyond which Live cannot redraw.


def follow(terminal: Terminal, events: Iterator[Event]) -> Answer:
    """The finished answer. Until then a terminal shows the quotes and the draft, which the answer replaces.

    Steps go to standard error. One that only counts on from the last is shown in the spinner alone.
    """
    shown = terminal.out.is_terminal and not terminal.as_json
    live = Live(Spinner("dots", "Searching"), console=terminal.out, transient=True, refresh_per_second=12)
    answer: Answer | None = None
    citations: tuple[Citation, ...] = ()
    draft = step = ""
    with live if shown else contextlib.nullcontext():
        for event in events:
            match event:
                case Step():
                    if step_kind(event.text) != step_kind(step):
                        live.update("", refresh=shown)
                        terminal.tell(one_line(event.text), "dim")
                    step = one_line(event.text)
                    if shown:
                        live.update(Spinner("dots", Text(step, "dim")), refresh=True)
                    continue
                case Quotes():
                    citations = event.citations
                case Words():
                    draft += event.text
                case Done():
                    answer = event.answer
            if shown and not answer:
                live.update(_draft(citations, draft), refresh=True)
    if answer is None:
        raise Trouble("The answer was cut off before it was finished. Ask again.")
    return answer


def _draft(citations: tuple[Citation, ...], draft: str) -> Group:
    quotes = [indented(_styled(line), INDENTS.get(line.kind, 0)) for line in source_lines(citations[:_EARLY_QUOTES])]
    doing = Spinner("dots", Text("Writing; not checked yet" if draft else "Reading these quotes", "dim"))
    return Group(*quotes, Text(), doing, Text(printable(draft.strip())))


def _styled(line: Line) -> Text:
    return Text(line.shown, _STYLES.get(line.kind, ""))


def show_lines(terminal: Terminal, lines: Iterable[Line]) -> None:
    for line in lines:
        if line.kind == "heading":
            terminal.say()
        terminal.say(_styled(line), indent=INDENTS.get(line.kind, 0))


def show_answer(terminal: Terminal, answer: Answer) -> None:
    show_lines(terminal, answer_lines(answer))
    if answer.plan and (answer.plan.instead or answer.plan.question not in answer.question):
        other = f" For another way, add --as {answer.plan.instead}." * bool(answer.plan.instead)
        terminal.tell(f"{how_taken(answer.plan, answer.question)}.{other}", "dim")
    if answer.estimate_seconds is not None:
        terminal.tell("To go ahead, ask again with --yes.")
    if answer.whole_seconds is not None:
        terminal.tell(f"To have all of it read, which takes {duration(answer.whole_seconds)}, ask again with --yes.")
    if answer.declined and answer.plan and answer.plan.operation == "review":
        name = answer.plan.documents[0].name if answer.plan.documents else "NAME"
        terminal.suggest(
            '\n"stackroom playbooks" lists some to start from. Then:', "review", name, "--playbook", "NAME"
        )
    if answer.table_column:
        terminal.suggest("\nTo ask each document:", "table", "--column", answer.table_column)


def show_explanation(terminal: Terminal, explanation: Explanation | None) -> None:
    terminal.say("\nHow this was found", "bold")
    terminal.verbatim(explanation_text(explanation))


def show_results(terminal: Terminal, results: Results, every_match: bool) -> None:
    for rank, found in enumerate(results.passages, 1):
        place = f"{one_line(found.name)}, {where(found.place, found.page)}"
        times = counted(found.count, "match", "matches")
        terminal.say(f"{place}: {times}" if every_match else f"[{rank}] {place}", "cyan")
        for part in found.context.splitlines():
            terminal.say(part, "dim", indent=4)
        for line in _marked(found).split("\n"):
            terminal.say(line, indent=4)
        terminal.say()
    if every_match:
        total = counted(sum(found.count for found in results.passages), "match", "matches")
        documents = counted(len({found.document_id for found in results.passages}), "document")
        terminal.say(f"{total} on {counted(len(results.passages), 'page')} of {documents}.", "bold")
    elif not results.passages:
        terminal.say("No passage matches.")
    if results.unread_pages:
        terminal.say(f'Unread, so not searched: {counted(results.unread_pages, "page")}. "stackroom list" says why.')
    for note in results.notes:
        terminal.say(note, "dim")


def _marked(found: Found) -> Text:
    text, done = Text(), 0
    for start, end in sorted(found.marks):
        text.append(printable(found.text[done:start]))
        text.append(printable(found.text[max(start, done) : end]), "bold underline")
        done = max(done, end)
    return text.append(printable(found.text[done:]))
