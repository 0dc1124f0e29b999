"""Results to standard output and messages to standard error. No text that passes here can steer the terminal."""

import contextlib
import io
import json
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.prompt import Confirm
from rich.table import Table
from rich.text import Text

from engine.export.phrases import UNPRINTABLE, one_line, printable


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit from here, with the status of an error.


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        self.out = _Console(markup=False, emoji=False, highlight=False)
        self.err = _Console(markup=False, emoji=False, highlight=False, stderr=True)

    @property
    def can_prompt(self) -> bool:
        return self.err.is_terminal and sys.stdin is not None and sys.stdin.isatty()

    def json(self, value: object) -> None:
        """One line, flushed. JSON allows some control characters as they are; terminals and line readers do not."""
        line = UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
        print(line, flush=True)

    def say(self, text: str | Text = "", style: str = "", indent: int = 0) -> None:
        """Part of the result. A `Text` must have been made from `printable` text."""
        _print(self.out, text if isinstance(text, Text) else Text(printable(text), style), indent)

    def verbatim(self, text: str) -> None:
        """Long text, neither wrapped nor styled."""
        print(printable(text), flush=True)

    def tell(self, message: str, style: str = "") -> None:
        _print(self.err, Text(printable(message), style), 0)

    def agrees(self, question: str) -> bool:
        try:
            return Confirm.ask(Text(one_line(question)), console=self.err, default=False)
        except EOFError:
            return False

    def suggest(self, purpose: str, *argv: str) -> None:
        """A command on a line of its own, unwrapped so that it can be copied."""
        self.tell(purpose)
        self.err.print(Text(f"  stackroom {one_line(shlex.join(argv))}"), soft_wrap=True)

    def complain(self, message: str) -> None:
        self.tell(f"Error: {message}", "red")

    def finish(self, value: object, message: str) -> None:
        """The result of a command that has one thing to say."""
        if self.as_json:
            self.json(value)
        else:
            self.say(message)

    def columns(self, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """A table: fitted to a terminal, and elsewhere one line for each row, however long."""
        lines = [[one_line(cell) for cell in row] for row in (headings, *rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        if self.out.is_terminal:
            table = Table(box=None, pad_edge=False)
            for at, heading in enumerate(lines[0]):
                # The first column holds names that people copy, so it stays whole while it leaves the others room.
                whole = at == 0 and widths[0] <= self.out.width // 2
                table.add_column(Text(heading), overflow="fold", no_wrap=whole)
            for line in lines[1:]:
                table.add_row(*map(Text, line))
            self.out.print(table)
            return
        for line in lines:
            padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
            self.verbatim("  ".join(padded).rstrip())

    @contextlib.contextmanager
    def busy(self, message: str) -> Iterator[None]:
        """A spinner on a terminal, and nothing elsewhere."""
        with self.err.status(Text(one_line(message))) if self.err.is_terminal else contextlib.nullcontext():
            yield


def indented(text: Text, indent: int) -> RenderableType:
    return Padding(text, (0, 0, 0, indent), expand=False) if indent else text


def _print(console: Console, text: Text, indent: int) -> None:
    if console.is_terminal:
        console.print(indented(text, indent))
    else:
        console.print(Text(" " * indent) + text, soft_wrap=True)
