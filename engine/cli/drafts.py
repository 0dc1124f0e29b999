"""verify --file."""

from argparse import Namespace
from collections import Counter
from dataclasses import replace

from engine.cli import shapes
from engine.cli.display import show_answer
from engine.cli.opening import open_engine
from engine.cli.progress import progress
from engine.cli.scope import scope_of
from engine.cli.terminal import Terminal
from engine.export.files import export_draft
from engine.records import Done
from engine.tasks.verify.records import Checked, Planned
from engine.text.counts import counted


def verify(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        scope = scope_of(engine.library, args, terminal)
        with terminal.busy("Reading the draft"):
            draft = engine.read_draft(args.draft)
        with progress(terminal) as report:
            for done, event in enumerate(engine.verify_draft(draft, scope)):
                match event:
                    case Planned():
                        total = len(event.spans)
                    case Checked():
                        report(f"Checked {done:,} of {counted(total, 'sentence')}", done / total)
                    case Done():
                        answer = event.answer
        for notice in engine.runtimes.notices():
            terminal.tell(notice, "yellow")
        if args.out:
            export_draft(answer, args.out, args.draft)
    if terminal.as_json:
        terminal.json(shapes.answer_json(answer))
    else:
        counts = Counter(sentence.verdict for sentence in answer.sentences)
        terminal.say(
            f"{counted(total, 'sentence')} checked: {counts['supported']:,} supported, "
            f"{counts['contradicted']:,} contradicted, {counts['not_stated']:,} not stated.\n",
            "bold",
        )
        show_answer(terminal, answer if answer.sentences else replace(answer, text=""))
    if args.out:
        terminal.tell(f"Saved {args.out}")
    return 0
