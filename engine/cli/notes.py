"""notes: the highlights, notes and pinned answers that were made in the window."""

from argparse import Namespace

from engine.cli.display import show_lines
from engine.cli.opening import open_engine
from engine.cli.scope import scope_of
from engine.cli.shapes import Json, answer_json, citation_json
from engine.cli.terminal import Terminal
from engine.export.files import export_notes
from engine.export.notebook import note_lines
from engine.review.notes import Notes
from engine.review.records import Note


def notes(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        kept = Notes(engine.library).all(scope_of(engine.library, args, terminal))
        if args.out:
            export_notes(kept, args.out)
    if terminal.as_json:
        terminal.json({"notes": list(map(_note_json, kept))})
    elif not kept:
        terminal.say("There are no notes. Highlight a passage or pin an answer in the window.")
    else:
        for note in kept:
            heading, *rest = note_lines(note)
            terminal.say(heading.text, "bold")
            show_lines(terminal, rest)
            terminal.say()
    if args.out:
        terminal.tell(f"Saved {args.out}")
    return 0


def _note_json(note: Note) -> Json:
    return {
        "id": note.id,
        "time": note.time,
        "note": note.text,
        "citations": list(map(citation_json, note.citations)),
        "answer": answer_json(note.answer) if note.answer else None,
    }
