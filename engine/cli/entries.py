"""timeline, review and playbooks."""

from argparse import Namespace
from pathlib import Path

from engine.cli import shapes
from engine.cli.display import show_lines
from engine.cli.opening import open_engine
from engine.cli.progress import progress
from engine.cli.scope import scope_of
from engine.cli.terminal import Terminal
from engine.engine import Engine
from engine.evidence.cite import Numbered
from engine.export.entries import remarks_on, shown, title_of
from engine.export.files import check_entries, export_entries
from engine.export.outline import Line, source_lines
from engine.export.phrases import one_line
from engine.records import Entries, Entry, Job
from engine.review.entries import label_of, steps_left
from engine.review.pace import Pace
from engine.tasks.kept import ASK_FIRST_ABOVE
from engine.text.counts import duration

_STYLES = {"met": "green", "not_met": "red", "missing": "yellow", "unclear": "yellow"}


def timeline(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        return _run(args, terminal, engine, Job(scope_of(engine.library, args, terminal), args.subject or ""))


def review(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        file, args.names = Path(args.playbook), [*args.documents, *args.names]
        rules = engine.read_playbook(file) if file.is_file() else engine.library.playbooks.get(args.playbook)
        return _run(args, terminal, engine, Job(scope_of(engine.library, args, terminal), rules=rules, side=args.side))


def playbooks(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        kept = engine.library.playbooks
        if args.forget:
            kept.erase(args.name)
        elif args.keep:
            kept.keep(args.name, engine.read_playbook(args.keep))
        one = args.name and not args.forget
        found, own = {args.name: kept.get(" ".join(args.name.split()))} if one else kept.all(), kept.kept()
    if terminal.as_json:
        listed = [{"name": name, "rules": rules, "starter": name not in own} for name, rules in found.items()]
        terminal.json({"playbooks": listed})
    elif one:
        terminal.verbatim("\n".join(map(one_line, found[args.name])))
    else:
        rows = ([name, str(len(rules)), "yours" if name in own else "starter"] for name, rules in found.items())
        terminal.columns(["Playbook", "Rules", "Kind"], rows)
    return 0


def _run(args: Namespace, terminal: Terminal, engine: Engine, job: Job) -> int:
    with terminal.busy("Looking through the documents"):
        found = engine.entries(job, args.fresh)
    if args.out:
        check_entries(found, args.out)
    steps = steps_left(found)
    estimate, waits = (
        f"Reading {steps} takes {duration(found.seconds)}, at a first guess.",
        len(found.names) > 1 or not job.rules,
    )
    if waits and found.seconds > ASK_FIRST_ABOVE and not args.yes:
        if not (terminal.can_prompt and terminal.agrees(f"{estimate} Go ahead?")):
            terminal.tell(f"{estimate} Add --yes to go ahead.", "yellow")
            return _present(terminal, found)
    elif found.left:
        terminal.tell(estimate)
    pace = Pace(found.seconds / max(1, found.left))
    with progress(terminal) as report:
        for entry in engine.work_on(job):
            pace.note_step()
            left = f", {duration(pace.seconds_left(found.left - pace.done))} left" * (pace.done < found.left)
            report(
                f"{pace.done:,} of {steps}{left}. {label_of(entry)}: {entry.rule or entry.text}", pace.done / found.left
            )
    found = engine.entries(job)
    for notice in engine.runtimes.notices():
        terminal.tell(notice, "yellow")
    _present(terminal, found)
    if args.out:
        record = engine.record(job.scope, [one for entry in found.entries for one in entry.citations])
        export_entries(engine.library, engine.viewer, found, record, args.out)
        terminal.tell(f"Saved {args.out}")
    return 0


def _present(terminal: Terminal, found: Entries) -> int:
    if terminal.as_json:
        terminal.json(shapes.entries_json(found))
        return 0
    terminal.say(one_line(title_of(found)), "bold")
    sources, last = Numbered(), ""
    for entry in shown(found):
        if entry.rule and last != (last := entry.document_id):
            terminal.say(f"\n{one_line(found.names[last])}", "bold")
        cited = " ".join(f"[{sources.add(one)}]" for one in entry.citations)
        terminal.say(one_line(_head(entry)), _STYLES.get(entry.kind, "cyan"))
        terminal.say(one_line(f"{entry.text} {cited}"), indent=4)
        if entry.note:
            terminal.say(one_line(entry.note), "yellow" if entry.doubtful else "dim", indent=4)
    terminal.say("\n" + "\n".join(map(one_line, remarks_on(found))))
    if sources.all():
        show_lines(terminal, [Line("heading", "Sources"), *source_lines(sources.all())])
    return 0


def _head(entry: Entry) -> str:
    marks = {
        "due": entry.kind == "due",
        "inferred": entry.inferred,
        "corrected": entry.corrected,
        "checked": entry.checked,
    }
    words = ", ".join(word for word, holds in marks.items() if holds)
    return label_of(entry) + f" ({words})" * bool(words) + f": {entry.rule}" * bool(entry.rule)
