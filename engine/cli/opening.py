"""How every command opens its library."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from engine.cli.terminal import Terminal
from engine.engine import Engine
from engine.library.destinations import check_archive_destination, check_destination
from engine.library.library import Library
from engine.library.store.folder import CATALOGUE, default_folder

_UNFINISHED = (
    "An erasure has not finished, so removed text may still be on the disk. The next command that writes finishes "
    'it, as does "stackroom check --repair".'
)


def folder_of(args: Namespace) -> Path:
    return (args.library or default_folder()).expanduser().absolute()


@contextlib.contextmanager
def open_engine(args: Namespace, terminal: Terminal) -> Iterator[Engine]:
    """Guards `--out` before any work is done, and afterwards reports what the library still needs."""
    with Engine(folder_of(args)) as engine:
        check_destination(getattr(args, "out", None), engine.library, _inputs(args))
        try:
            yield engine
        finally:
            warn_of_erasure(engine.library, terminal)
        if offer := engine.indexer.outdated():
            terminal.tell(f'{offer} "stackroom reread" does it.', "yellow")


def check_archive(args: Namespace, terminal: Terminal) -> None:
    """Guards `args.file` for a command that writes it without needing a library."""
    folder = folder_of(args)
    with (
        Library(folder) if args.file.exists() and (folder / CATALOGUE).exists() else contextlib.nullcontext() as library
    ):
        check_archive_destination(args.file, library, _inputs(args))


def warn_of_erasure(library: Library, terminal: Terminal) -> None:
    if library.erasing:
        terminal.tell(_UNFINISHED, "yellow")


def _inputs(args: Namespace) -> list[Path]:
    return [Path(file) for name in ("batch", "draft") if (file := getattr(args, name, None))]
