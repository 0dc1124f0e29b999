"""What did this amendment, or this new version, change? Every change is listed, since one left out would mislead."""

from collections.abc import Sequence
from dataclasses import replace
from textwrap import shorten

from engine.evidence.cite import cite
from engine.library.records import Document
from engine.matter.amendments import Amendments, amends, is_amendment, number_in
from engine.matter.versions.compare import UNRELATED, compare
from engine.records import Plan
from engine.tasks.task import Attempt, Lines, Task
from engine.text.counts import counted

_SHOWN, _CITED = 400, 4  # Characters and quotes, of each side of a change.
_BY_FORM = "The list is made from the form of its sentences, and may leave a provision out. Open it to be sure."
_PARTLY = "Long wording is cut short. Open its citation to read the rest."


def changes(task: Task) -> Attempt:
    meant, lines = task.named or task.documents, Lines()
    later = [one for one in meant if is_amendment(one)]
    later = later or [one for one in filter(is_amendment, task.documents) if any(amends(one, other) for other in meant)]
    later = [one for one in later if number_in(task.question) in (None, number_in(one.card.opening) or 1)]
    (_amendments if later else _versions)(task, later or meant, lines)
    if found := (answer := lines.answer([], later or meant)).sentences:
        yield task.done(replace(answer, plan=Plan("changes", task.question)))
    return bool(found)


def _amendments(task: Task, later: Sequence[Document], lines: Lines) -> None:
    amendments, chosen = Amendments(task.tools), {one.id for one in task.documents}
    for document in later:
        own = [one for one in amendments.around(document.id) if one.quotes[0].document.id == document.id]
        if own:
            lines.add(f"{document.name} makes {counted(len(own), 'change')}:", problem=_BY_FORM)
        for change in sorted(own, key=lambda one: not one.placed):
            old = [one for one in change.old if change.placed and one.document.id in chosen]
            new = change.quotes[len(change.said) if change.new and change.place.itself else 0 :]
            text, cut = _sides(" ".join(one.text for one in old), " ".join(one.text for one in new))
            again = "".join(f" Since then, {one.text}." for one in amendments.of(change.quotes[-1], chosen)[-1:])
            cited = [cite(one, 0) for one in (*change.quotes[:_CITED], *old[:_CITED])]
            problem = cut if change.placed else "Read it beside the contract to see what it changes."
            lines.add(f"- It {change.does}.{text}{again}", cited, problem, "item")


def _versions(task: Task, meant: Sequence[Document], lines: Lines) -> None:
    kept = [one for one in task.tools.library.retired() if len(meant) == 1 and one.path == meant[0].path]
    pair = [*sorted(kept, key=lambda one: one.added)[-1:], *sorted(meant, key=lambda one: (one.card.date, one.added))]
    if len(pair) != 2 or UNRELATED in (found := compare(task.tools.library, pair[0].id, pair[1].id)).notes:
        return
    head = f"From {pair[0].name} to {pair[1].name}: {counted(len(found.changes), 'change')}."
    lines.add(head, problem=" ".join(found.notes))
    for row in found.changes:
        text, cut = _sides(row.old_text, row.new_text)
        lines.add(f"- {row.place}: {row.kind}.{text}", row.citations, cut, "item")


def _sides(old: str, new: str) -> tuple[str, str]:
    sides = (
        f" {name}: “{shorten(text, _SHOWN, placeholder=' …')}”"
        for name, text in (("Before", old), ("Now", new))
        if text
    )
    return "".join(sides), _PARTLY * (max(len(old), len(new)) > _SHOWN)
