"""compare."""

import os
import shlex
from argparse import Namespace

from rich.text import Text

from engine.cli import shapes
from engine.cli.opening import open_engine
from engine.cli.terminal import Terminal
from engine.export.changes import abridged, summary, verb
from engine.export.files import export_comparison
from engine.export.phrases import one_line, printable
from engine.library.library import Library
from engine.matter.versions.records import Comparison, Row
from models.trouble import Trouble


def compare(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        old, new = _id_of(engine.library, args.old), _id_of(engine.library, args.new)
        with terminal.busy("Comparing"):
            comparison = engine.compare(old, new)
        if args.out:
            export_comparison(comparison, args.out)
    if terminal.as_json:
        terminal.json(shapes.comparison_json(comparison))
    else:
        _show(terminal, comparison)
    if args.out:
        terminal.tell(f"Saved {args.out}")
    return 0


def _id_of(library: Library, name: str) -> str:
    if not library.named(name) and os.path.isfile(name):
        raise Trouble(f"{name} is not in this library. Add it first: stackroom add {shlex.quote(name)}")
    return library.resolve(name).id


def _show(terminal: Terminal, comparison: Comparison) -> None:
    terminal.say(one_line(f"From {comparison.old.name} to {comparison.new.name}"))
    terminal.say(summary(comparison), "bold")
    for note in comparison.notes:
        terminal.say(one_line(note), "yellow")
    for row in comparison.changes:
        terminal.say()
        terminal.say(one_line(_title(row)), "cyan")
        for line in _marked(row).split("\n"):
            terminal.say(line, indent=4)
    if renumbered := comparison.renumbered:
        terminal.say()
        terminal.say(one_line("Renumbered: " + ", ".join(f"{part.old} → {part.new}" for part in renumbered)), "dim")


def _title(row: Row) -> str:
    concerns = f" ({', '.join(row.concerns)})" if row.concerns else ""
    origin = f", from {row.old.place}" if row.kind == "moved" and row.old else ""
    sides = {"old": row.old, "new": row.new}
    pages = "; ".join(f"{name}: {side.page}" for name, side in sides.items() if side and side.page)
    return f"{verb(row)}{concerns}: {row.place}{origin}" + (f" [{pages}]" if pages else "")


def _marked(row: Row) -> Text:
    """As `git diff --word-diff` marks words, so that a pipe or a screen without colour loses nothing."""
    text = Text()
    for part in abridged(row.parts):
        if part.kind == "same":
            text.append(printable(part.new))
            continue
        for words, opening, closing, style in ((part.old, "[-", "-]", "red"), (part.new, "{+", "+}", "green")):
            if words:
                text.append(f"{opening}{printable(words)}{closing}", style)
    return text
