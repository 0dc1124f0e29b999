"""A chronology as the answer to a request."""

from dataclasses import replace

from engine.reader import prose
from engine.reader.prompts import first_pass as prompts
from engine.records import Answer, Entry, Job, Step, Words
from engine.tasks.chronology.events import chronology
from engine.tasks.kept import ASK_FIRST_ABOVE
from engine.tasks.task import Events, Lines, Task
from engine.text.counts import counted, duration
from engine.text.periods import in_words

_FIRST_PASS = "It holds only what the documents give a date or a time limit to. Open each source before you rely on it."


def timeline(task: Task) -> Events:
    documents, request = task.named_outright or task.documents, task.question
    for document in task.named_outright:
        request = request.replace(document.file, "the document")
    subject = next(iter(prose.kept_to(task.reader, prompts.WHOSE, request)), "") if task.reader else ""
    work, about = chronology(task, documents, Job(subject=subject)), f" on {subject}" * bool(subject)
    found, blank = work.so_far(task.kept), Answer("", "not_found", subject=subject)
    if found.seconds > ASK_FIRST_ABOVE and not task.confirmed:
        text = f"This means reading {counted(found.left, 'dated statement')}, which takes {duration(found.seconds)}."
        yield task.done(replace(blank, text=text, estimate_seconds=found.seconds))
        return
    for number, entry in enumerate(work.rest(task.kept, lambda: task.stopped), 1):
        yield Step(f"Reading dated statement {number:,} of {found.left:,}…")
        yield from [Words(f"{_line(entry)}\n")] * (entry.kind != "left_out")
    found, lines = work.so_far(task.kept), Lines()
    notes = [*found.notes, *[f"It lacks {counted(found.left, 'statement')}. Ask again to go on."] * bool(found.left)]
    if out := sum(one.kind == "left_out" for one in found.entries):
        notes.append(f"It leaves out {counted(out, 'statement')} that the model took for no event{about}.")
    if not (entries := [one for one in found.entries if one.kind != "left_out"]):
        yield task.done(replace(blank, text=f"No dated event{about} was found.", notes=tuple(notes)))
        return
    lines.add(f"{counted(len(entries), 'dated entry', 'dated entries')}{about}:", problem=_FIRST_PASS)
    for entry in entries:
        # What one side writes is only its account.
        whose = f" ({'; '.join(dict.fromkeys(one.file for one in entry.citations))})" * (len(documents) > 1)
        lines.add(_line(entry) + whose, entry.citations, entry.note * entry.doubtful, "item")
    yield task.done(replace(lines.answer(notes, documents), subject=subject))


def _line(entry: Entry) -> str:
    marks = ", ".join(["due"] * (entry.kind == "due") + ["inferred"] * entry.inferred)
    return f"- {in_words(entry.date) or 'No fixed date'}" + f" ({marks})" * bool(marks) + f": {entry.text}"
