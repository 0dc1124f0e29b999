"""Turning a plain library into an encrypted one, and back.

The other form is built whole beside the one in use. One rename of the folder `encrypted` then decides which of the two
is the library, so an interruption leaves a whole library and some remains, which the next writer clears away.
"""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from engine.library.store import editions, erasure, inspection, keys, ownership, remains, sweeping
from engine.library.store.catalogue import Catalogue
from engine.library.store.folder import (
    CATALOGUE,
    ENCRYPTED,
    INDEX,
    ORIGINALS,
    SCRATCH,
    Damaged,
    damaged_catalogue,
    make_private,
    require_hard_links,
    storing,
    sync_folder,
    write_lock,
)
from engine.library.store.index import Index
from engine.library.store.keys import Key
from engine.library.store.originals import SourceError
from engine.library.store.sealed import Tampered
from engine.library.store.snapshot import Snapshots
from models.trouble import Trouble

_DRAFT = "conversion"


def encrypt(folder: Path, passphrase: str, recovery_key: str | None = None) -> Key:
    keys.require_usable(passphrase)
    Catalogue(folder).close()  # Before the lock: makes a new library, and refuses a newer one untouched.
    draft = folder / SCRATCH / _DRAFT
    with _converting(folder):
        if (folder / ENCRYPTED).exists():
            raise Trouble(f"{folder / ENCRYPTED} is in the way. Move it out of the library's folder, and try again.")
        ownership.clear_draft(draft)
        try:
            with contextlib.closing(Catalogue(folder, converting=True)) as plain:
                _make_ready(plain)
                make_private(draft / ENCRYPTED)
                key = keys.create(draft, passphrase, recovery_key)
                _copy(plain, draft, key)
            (draft / ENCRYPTED).rename(folder / ENCRYPTED)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        with contextlib.suppress(OSError, Trouble):  # It is encrypted now. What remains is reported until it is gone.
            sync_folder(folder)
            remains.clear(folder)
    return key


def decrypt(folder: Path, key: Key) -> None:
    draft = folder / SCRATCH / _DRAFT
    with _converting(folder):
        if stranger := next(ownership.strangers(folder / ENCRYPTED, encrypted=True), None):
            raise Trouble(
                f"{stranger} is not the library's, and its folder is about to be deleted. Move it out, and try again."
            )
        ownership.clear_draft(draft)
        remains.clear(folder)
        try:
            for part in (ORIGINALS, INDEX, SCRATCH):
                make_private(folder / part)
            require_hard_links(folder)
            make_private(draft)
            with contextlib.closing(Catalogue(folder, key, converting=True)) as encrypted:
                _make_ready(encrypted)
                _copy(encrypted, draft, None)
            for part in (ORIGINALS, INDEX):
                for path in list((draft / part).iterdir()):
                    path.rename(folder / part / path.name)
                sync_folder(folder / part)
            (draft / CATALOGUE).replace(folder / CATALOGUE)
            sync_folder(folder)
            (folder / ENCRYPTED).rename(draft / ENCRYPTED)
        except BaseException:
            remains.clear(folder)
            raise
        sync_folder(folder)
        shutil.rmtree(draft, ignore_errors=True)


def finish(folder: Path) -> None:
    """Clear away what an interrupted conversion left."""
    draft = folder / SCRATCH / _DRAFT
    if remains.present(folder) or draft in ownership.own(folder, SCRATCH):
        with write_lock(folder), storing(folder):
            remains.clear(folder)
            if draft in ownership.own(folder, SCRATCH):
                ownership.delete(draft)


@contextlib.contextmanager
def _converting(folder: Path) -> Iterator[None]:
    try:
        with write_lock(folder), storing(folder):
            yield
    except Trouble as trouble:  # People know the library's folder, not the draft's.
        raise Trouble(str(trouble).replace(str(folder / SCRATCH / _DRAFT), str(folder))) from None


def _make_ready(source: Catalogue) -> None:
    if not inspection.catalogue_sound(source):
        raise damaged_catalogue(source.folder)
    sweeping.make_parts(source)
    sweeping.drop_unused_copies(source)
    erasure.finish(Index(source, Snapshots(source)))


def _copy(source: Catalogue, draft: Path, key: Key | None) -> None:
    source.export(draft, key)
    with contextlib.closing(Catalogue(draft, key)) as copy:
        sweeping.make_parts(copy)
        _copy_originals(source, copy)
        try:
            _copy_index(source, copy)
        except Damaged:
            editions.forget_all(copy)
        if not key:  # The index's rows came along in the catalogue.
            copy.write("DELETE FROM index_tables")
            copy.scrub()
        sync_folder(copy.home)


def _copy_originals(source: Catalogue, copy: Catalogue) -> None:
    for checksum, name in source.rows("SELECT checksum, file FROM documents"):
        try:
            whole = copy.originals.keep(source.originals.get(checksum)) == checksum
        except (SourceError, Tampered):
            whole = False
        if not whole:
            raise Trouble(
                f"The library's copy of {name} is missing or damaged, so the library was left as it is. "
                "Run `stackroom check --repair` or remove that document, then try again."
            )
    copy.originals.sync()


def _copy_index(source: Catalogue, copy: Catalogue) -> None:
    old, new = Index(source, Snapshots(source)), Index(copy, Snapshots(copy))
    for name, space in sweeping.tables(source).items():
        new.lance.create(name, space.dimensions if space else None)
        for rows in old.lance.pieces(name):
            new.lance.append(name, rows)
        new.lance.tidy(name, 0.0)
