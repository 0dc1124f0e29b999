"""A whole library as one ZIP file, and back."""

import contextlib
import errno
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from engine.library.store import editions, inspection, keys, ownership, remains, sweeping
from engine.library.store.catalogue import Catalogue
from engine.library.store.copying import copied
from engine.library.store.folder import (
    CATALOGUE,
    ENCRYPTED,
    INDEX,
    KEYS,
    ORIGINALS,
    SCRATCH,
    home_of,
    make_private,
    require_hard_links,
    storing,
    sync_folder,
    write_lock,
)
from models.saving import part_of, saving
from models.trouble import Trouble

_PARTS = rf"{re.escape(CATALOGUE)}|{ORIGINALS}/[0-9a-f]{{64}}"
_MEMBER = re.compile(rf"{_PARTS}|{INDEX}(/\w[\w.-]*)+", re.ASCII)
_ENCRYPTED_MEMBER = re.compile(rf"{ENCRYPTED}/({_PARTS}|{KEYS})", re.ASCII)
# Changes before any passage is written and after any vector is, so if it holds still the copied index fits.
_MOMENT = "SELECT tick, erasing, (SELECT total(seq) FROM sqlite_sequence WHERE name = 'editions') FROM library"


def backup(catalogue: Catalogue, file: Path, last_look: Callable[[], object]) -> None:
    """Works beside a running indexer; if that is busy, the index is left out and is made again after a restore."""
    try:
        with saving(file, 0o600, last_look) as output, zipfile.ZipFile(output, "w", strict_timestamps=False) as archive:
            _pack(catalogue, archive, part_of(file.absolute(), ".catalogue"))
    except OSError as error:
        remedy = "Choose a folder that you may write to, with enough free space."
        if error.errno == errno.EFBIG:
            remedy = "A FAT32 drive holds no file over 4 GB; use an exFAT or NTFS one."
        raise Trouble(f"The backup could not be written to {file} ({error.strerror}). {remedy}") from None


def is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return _holds_a_library(archive.namelist())
    except Exception:  # zipfile has many ways to fail on a damaged file.
        return False


def _holds_a_library(names: list[str]) -> bool:
    return _encrypted(names) or (CATALOGUE in names and all(map(_MEMBER.fullmatch, names)))


def _encrypted(names: list[str]) -> bool:
    needed = {f"{ENCRYPTED}/{CATALOGUE}", f"{ENCRYPTED}/{KEYS}"}
    return needed <= set(names) and all(map(_ENCRYPTED_MEMBER.fullmatch, names))


def _pack(catalogue: Catalogue, archive: zipfile.ZipFile, workplace: Path) -> None:
    folder, before = catalogue.folder, tuple(catalogue.rows(_MOMENT)[0])
    with copied(catalogue, workplace) as (copy, content):
        if catalogue.key:  # Its index is in the catalogue, and so was copied at the same moment.
            whole = not copy.execute(_MOMENT).fetchone()[1]
            archive.write(catalogue.home / KEYS, f"{ENCRYPTED}/{KEYS}")
        else:  # An unfinished erasure has left text in the index.
            whole = not before[1] and _pack_index(catalogue, archive) and tuple(catalogue.rows(_MOMENT)[0]) == before
        if not whole:
            editions.forget_in(copy)
        for checksum, name in copy.execute("SELECT checksum, file FROM documents").fetchall():
            path = catalogue.originals.path(checksum)
            try:
                archive.write(path, path.relative_to(folder))
            except FileNotFoundError:
                raise Trouble(
                    f"The library's copy of {name} is missing. Run `stackroom check --repair`, then back up again."
                ) from None
        if not catalogue.key:
            archive.compression, archive.compresslevel = zipfile.ZIP_DEFLATED, 1
        with archive.open((catalogue.home / CATALOGUE).relative_to(folder).as_posix(), "w", force_zip64=True) as member:
            shutil.copyfileobj(content, member)


def _pack_index(catalogue: Catalogue, archive: zipfile.ZipFile) -> bool:
    try:
        for table in sweeping.tables(catalogue):
            root = catalogue.folder / INDEX / f"{table}.lance"
            # Versions are listed first, so that the files they name are already there to be listed.
            for path in dict.fromkeys([*root.glob("_versions/*"), *root.rglob("*")]):
                name = path.relative_to(catalogue.folder).as_posix()
                if not path.is_dir() and _MEMBER.fullmatch(name):
                    archive.write(path, name)
    except FileNotFoundError:
        return False
    return True


def restore(file: Path, folder: Path, passphrase: str | None = None) -> None:
    """Into a new or empty folder, or over a library that holds nothing.

    An encrypted backup stays encrypted, and needs no passphrase. If one is given, it is tried first.
    """
    folder = folder.absolute()
    try:
        archive = zipfile.ZipFile(file)
    except Exception:
        raise _not_a_backup(file) from None
    with archive, storing(folder):
        if not _holds_a_library(archive.namelist()):
            raise _not_a_backup(file)
        _require_vacant(folder)
        make_private(folder)
        if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(folder).free:
            raise Trouble(f"The disk that holds {folder} has too little room for this backup. Free some space.")
        with write_lock(folder):
            _require_vacant(folder)  # Another program may have written before the lock was had.
            make_private(folder / SCRATCH)
            encrypted = _encrypted(archive.namelist())
            if not encrypted:
                require_hard_links(folder)
            draft = folder / SCRATCH / "restore"
            ownership.clear_draft(draft)
            try:
                _unpack(archive, file, draft, passphrase)
                (_take_encrypted if encrypted else _take_plain)(draft, folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)


def _take_encrypted(draft: Path, folder: Path) -> None:
    for part in (draft / ENCRYPTED / ORIGINALS, draft / ENCRYPTED):
        sync_folder(part)
    (draft / ENCRYPTED).replace(folder / ENCRYPTED)
    sync_folder(folder)
    remains.clear(folder)


def _take_plain(draft: Path, folder: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        (folder / f"{CATALOGUE}{ending}").unlink(missing_ok=True)
    for part in (ORIGINALS, INDEX):
        make_private(folder / part)
        for path in ownership.own(folder, part):
            ownership.delete(path)
        for path in list((draft / part).iterdir()):
            path.rename(folder / part / path.name)
        sync_folder(folder / part)
    (draft / CATALOGUE).replace(folder / CATALOGUE)
    sync_folder(folder)


def _unpack(archive: zipfile.ZipFile, file: Path, draft: Path, passphrase: str | None) -> None:
    encrypted = _encrypted(archive.namelist())
    home = home_of(draft, encrypted)
    for part in (home, home / ORIGINALS, draft / INDEX):
        make_private(part)
    try:
        for name in archive.namelist():
            with open(archive.extract(name, draft), "r+b") as written:
                os.fsync(written.fileno())
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise _not_a_backup(file) from None
    (home / CATALOGUE).chmod(0o600)
    if encrypted and passphrase is None:
        return
    key = keys.unlock(draft, passphrase) if encrypted and passphrase is not None else None
    with contextlib.closing(Catalogue(draft, key)) as catalogue:  # Refuses a newer format.
        if not inspection.catalogue_sound(catalogue):
            raise _not_a_backup(file)


def _require_vacant(folder: Path) -> None:
    ownership.require_unoccupied(folder)
    if (folder / CATALOGUE).exists() and not (folder / ENCRYPTED).exists():
        with contextlib.closing(Catalogue(folder)) as catalogue:
            tables = ("documents", "conversations", "question_tables", "collections", "watched", "notes", "column_sets")
            used = any(catalogue.value(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)
    else:  # Without a catalogue, these may be all that is left of a library.
        used = (folder / ENCRYPTED).exists() or bool(ownership.own(folder, ORIGINALS))
    if used:
        raise Trouble(f"{folder} is not empty, and a restore overwrites nothing. Name a new folder with --library.")


def _not_a_backup(file: Path) -> Trouble:
    return Trouble(f"{file} is missing, is damaged or is not a Stackroom backup. Check the name, or use another copy.")
