"""How every command opens its library."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from engine.cli.passphrases import key_of
from engine.cli.terminal import Terminal
from engine.engine import Engine
from engine.export.guard import exporting
from engine.library.destinations import check_archive_destination
from engine.library.library import Library
from engine.library.store.folder import default_folder, is_encrypted, is_library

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


@contextlib.contextmanager
def open_engine(args: Namespace, terminal: Terminal) -> Iterator[Engine]:
    """Guards `--out` before any work is done, and afterwards reports what the library still needs."""
    folder, out = folder_of(args), getattr(args, "out", None)
    with Engine(folder, key=key_of(folder, args, terminal)) as engine, exporting(out, engine.library, _inputs(args)):
        try:
            yield engine
        finally:
            warn_of_remains(engine.library, terminal)
        if offer := engine.indexer.outdated():
            terminal.tell(f'{offer} "stackroom reread" does it.', "yellow")


def check_archive(args: Namespace) -> None:
    """Guards `args.file` for a command that needs no library, and so asks for no passphrase."""
    folder = folder_of(args)
    plain = args.file.exists() and is_library(folder) and not is_encrypted(folder)
    with Library(folder) if plain else contextlib.nullcontext() as library:
        check_archive_destination(args.file, library, _inputs(args))


def warn_of_remains(library: Library, terminal: Terminal) -> None:
    if library.erasing:
        terminal.tell(_UNFINISHED, "yellow")
    if library.plain_remains:
        terminal.tell(_PLAIN_REMAINS, "yellow")


def _inputs(args: Namespace) -> list[Path]:
    return [Path(file) for name in ("batch", "draft", "passphrase_file") if (file := getattr(args, name, None))]
