"""A progress bar on a terminal; elsewhere a line now and then, so that logs stay short."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn
from rich.table import Column

from engine.cli.terminal import Terminal
from engine.export.phrases import one_line

_BAR_WIDTH = 12
_LINE_SECONDS = 15.0  # Often enough to show life in a log, and a job shorter than this prints nothing.

Report = Callable[[str, float | None], None]  # What is happening, and the fraction done where it is known.


@contextlib.contextmanager
def progress(terminal: Terminal) -> Iterator[Report]:
    if not terminal.err.is_terminal:
        yield _lines(terminal)
        return
    # The line stops short of the edge, or the "^C" that a terminal echoes would wrap and leave the bar behind.
    room = Column(no_wrap=True, max_width=max(10, terminal.err.width - _BAR_WIDTH - 12))
    words = TextColumn("{task.description}", markup=False, table_column=room)
    with Progress(
        SpinnerColumn(),
        BarColumn(bar_width=_BAR_WIDTH),
        TaskProgressColumn(),
        words,
        console=terminal.err,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda message, fraction: bar.update(task, description=one_line(message), completed=fraction or 0)


def _lines(terminal: Terminal) -> Report:
    last = time.monotonic()

    def report(message: str, fraction: float | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _LINE_SECONDS:
            last = time.monotonic()
            terminal.tell(one_line(message if fraction is None else f"{fraction:.0%} {message}"))

    return report
