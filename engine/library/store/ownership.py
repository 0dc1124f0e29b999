"""Which files in a library's folder Stackroom made. Nothing else is ever deleted.

Earlier releases made a library in any folder, and people put files into one, so a part's name proves nothing about
what is inside it.
"""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from engine.library.store.folder import CATALOGUE, DAMAGED, ENCRYPTED, INDEX, KEYS, LOCK, ORIGINALS, SCRATCH
from models.trouble import Trouble

_COPY = re.compile("[0-9a-f]{64}")
_TABLE = re.compile(r"(passages|vectors)-[0-9a-f]{8}\.lance")
_FILE = re.compile(rf"{CATALOGUE}(-wal|-shm|-journal|\.new)?|{DAMAGED}|{LOCK}")
_KEY_FILE = re.compile(rf"{KEYS}(\.new)?")
_SCRAP = re.compile("[0-9a-f]{16}|probe|probe-link")
_SPILL = re.compile(r"\.tmp\w{6}")  # LanceDB's.
_DRAFTS = ("salvage", "restore", "conversion")  # Each is laid out as a library.
# What a file manager leaves in any folder that it shows, and what a drive has at its top.
_LITTER = {".ds_store", ".directory", "thumbs.db", "desktop.ini"}
_OF_THE_DRIVE = {"lost+found", "$recycle.bin", "system volume information"}


def strangers(folder: Path, encrypted: bool = False) -> Iterator[Path]:
    """What Stackroom did not make, in a folder that is laid out as a library or as its `encrypted` part."""
    for path in _entries(folder):
        if path.name == ENCRYPTED and path.is_dir():
            yield from strangers(path, encrypted=True)
        elif path.name in (ORIGINALS, INDEX, SCRATCH) and path.is_dir():
            yield from (one for one in _entries(path) if not _belongs(one))
        elif not (_is_file(path, _FILE) or (encrypted and _is_file(path, _KEY_FILE))):
            yield path


def own(home: Path, part: str) -> list[Path]:
    """What Stackroom made in `originals`, `index` or `scratch`."""
    return list(filter(_belongs, _entries(home / part)))


def require_unoccupied(folder: Path) -> None:
    """Before a library is made. Hidden files are those of the system or of a sync service, and are left alone."""
    for path in strangers(folder):
        if not (path.parent == folder and (path.name.startswith(".") or path.name.casefold() in _OF_THE_DRIVE)):
            raise Trouble(
                f"{folder} is not empty: it holds {path.relative_to(folder)}, and a library needs a folder of its own. "
                "Choose a new or empty folder for the library."
            )


def clear_draft(draft: Path) -> None:
    """Makes way for a draft in `scratch`."""
    if os.path.lexists(draft):
        if not _belongs(draft):
            raise Trouble(f"{draft.name} in {draft.parent} is in the way. Move it elsewhere, and try again.")
        delete(draft)


def delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _belongs(path: Path) -> bool:
    if path.parent.name == ORIGINALS:
        return _is_file(path, _COPY)
    if path.parent.name == INDEX:
        return bool(_TABLE.fullmatch(path.name))
    if path.name in _DRAFTS:
        return path.is_dir() and not path.is_symlink() and not any(strangers(path))
    return _is_file(path, _SCRAP) or bool(_SPILL.fullmatch(path.name))


def _is_file(path: Path, name: re.Pattern[str]) -> bool:
    return bool(name.fullmatch(path.name)) and not path.is_dir()


def _entries(folder: Path) -> list[Path]:
    try:
        return [folder / name for name in sorted(os.listdir(folder)) if name.casefold() not in _LITTER]
    except (FileNotFoundError, NotADirectoryError):
        return []
