"""How every command opens its library."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from engine.cli.passphrases import key_of
from engine.cli.replacing import with_leave
from engine.cli.terminal import Terminal
from engine.engine import Engine
from engine.export.guard import exporting
from engine.library.destinations import check_destination
from engine.library.library import Library
from engine.library.store.folder import default_folder, is_encrypted, is_library
from engine.library.store.keys import Key

_UNFINISHED = (
    "An erasure has not finished, so removed text may still be on the disk. The next command that writes finishes "
    'it, as does "stackroom check --repair".'
)
_PLAIN_REMAINS = (
    'An interrupted conversion has left unencrypted files in this library. "stackroom encrypt" deletes them, as does '
    "the next command that writes."
)


def folder_of(args: Namespace) -> Path:
    return (args.library or default_folder()).expanduser().absolute()


class Opened:
    """A command's hold on its library."""

    def __init__(self, folder: Path, key: Key | None) -> None:
        self.folder, self.key = folder, key
        self.engine = Engine(folder, key=key)

    @contextlib.contextmanager
    def closed(self) -> Iterator[None]:
        """For work on the library's files. Afterwards `engine` is a new one, opened with `key`."""
        self.engine.close()
        try:
            yield
        finally:
            self.engine = Engine(self.folder, key=self.key)

    def close(self) -> None:
        self.engine.close()


@contextlib.contextmanager
def open_library(args: Namespace, terminal: Terminal) -> Iterator[Opened]:
    """Afterwards reports what the library still needs."""
    folder = folder_of(args)
    with contextlib.closing(Opened(folder, key_of(folder, args, terminal))) as opened:
        try:
            yield opened
        finally:
            warn_of_remains(opened.engine.library, terminal)
        if offer := opened.engine.indexer.outdated():
            terminal.tell(f'{offer} "stackroom reread" does it.', "yellow")


@contextlib.contextmanager
def open_engine(args: Namespace, terminal: Terminal) -> Iterator[Engine]:
    """Guards `--out` before any work is done."""
    with open_library(args, terminal) as opened, contextlib.ExitStack() as guarded:
        guard = partial(exporting, getattr(args, "out", None), opened.engine.library, _inputs(args))
        with_leave(args, terminal, lambda replace: guarded.enter_context(guard(replace)))
        yield opened.engine


def check_file(args: Namespace) -> None:
    """Guards `args.file` for a command that needs no library, and so asks for no passphrase."""
    folder = folder_of(args)
    plain = args.file.exists() and is_library(folder) and not is_encrypted(folder)
    with Library(folder) if plain else contextlib.nullcontext() as library:
        check_destination(args.file, library, _inputs(args))


def warn_of_remains(library: Library, terminal: Terminal) -> None:
    if library.erasing:
        terminal.tell(_UNFINISHED, "yellow")
    if library.plain_remains:
        terminal.tell(_PLAIN_REMAINS, "yellow")


def _inputs(args: Namespace) -> list[Path]:
    return [
        Path(file) for name in ("batch", "draft", "playbook", "passphrase_file") if (file := getattr(args, name, None))
    ]
