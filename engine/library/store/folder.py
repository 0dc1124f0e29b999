"""Where a library lives, what is in its folder, and what the disk under it must be able to do."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import platformdirs

from models.saving import sync
from models.trouble import Trouble

CATALOGUE = "catalogue.sqlite"
ORIGINALS = "originals"
INDEX = "index"
SCRATCH = "scratch"  # Unfinished copies, which must not go to the system's shared temporary folder.
LOCK = "writer.lock"
DAMAGED = "catalogue.damaged"  # What a repair set aside.
ENCRYPTED = "encrypted"  # If it is there, it holds the library: its keys, catalogue, originals and scratch.
KEYS = "keys"
LOCK_WAIT_SECONDS = 3.0  # Enough for another command to finish closing.
_LITTLE_ROOM_BYTES = 1 << 20  # With less than this free, SQLite's vaguer errors mean that the disk is full.

_SYNCED = {
    "dropbox": "Dropbox",
    "onedrive": "OneDrive",
    "google drive": "Google Drive",
    "googledrive": "Google Drive",
    "my drive": "Google Drive",
    "icloud drive": "iCloud Drive",
    "iclouddrive": "iCloud Drive",
    "mobile documents": "iCloud Drive",
    "cloudstorage": "a cloud service",
    "nextcloud": "Nextcloud",
    "owncloud": "ownCloud",
    "pclouddrive": "pCloud",
    "box sync": "Box",
}
_SYNC_MARKERS = {".dropbox.cache": "Dropbox", ".stfolder": "Syncthing"}


class Damaged(Trouble):
    """Part of the library cannot be read."""


def is_encrypted(folder: Path) -> bool:
    return any(os.path.isfile(folder / ENCRYPTED / name) for name in (KEYS, CATALOGUE))


def is_library(folder: Path) -> bool:
    return os.path.exists(folder / CATALOGUE) or is_encrypted(folder)


def home_of(folder: Path, encrypted: bool) -> Path:
    """Where the library's parts are."""
    return folder / ENCRYPTED if encrypted else folder


def damaged_catalogue(folder: Path) -> Damaged:
    return Damaged(
        f"The catalogue of the library in {folder} is missing or damaged. Restore a backup into a new folder, or run "
        "`stackroom check --repair` to rebuild it from the stored originals."
    )


def damaged_index(folder: Path) -> Damaged:
    return Damaged(
        f"The search index of the library in {folder} is damaged. Run `stackroom check --repair` to rebuild it; "
        "documents and conversations are kept."
    )


def shown(path: Path | str) -> str:
    """A path as text that can be stored and printed, even when its bytes are not UTF-8."""
    return str(path).encode("utf-8", "backslashreplace").decode()


def default_folder() -> Path:
    return platformdirs.user_data_path("stackroom", appauthor=False) / "library"


def library_holding(file: Path) -> Path | None:
    """The library of whose own files this is, or would be, one. Its folder may hold other things too."""
    real = Path(os.path.realpath(file))
    for part in (real, *real.parents):
        name = part.name.casefold()
        ours = name in (ORIGINALS, INDEX, SCRATCH, LOCK, DAMAGED, ENCRYPTED) or name.startswith(CATALOGUE)
        if ours and is_library(part.parent):
            return part.parent
    return None


def make_private(folder: Path) -> None:
    """Create the folder if need be, closed to other users."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.suppress(OSError):  # Some file systems have no permissions. The privacy report says so.
        folder.chmod(0o700)


def open_to_others(folder: Path) -> bool:
    return os.name == "posix" and bool(folder.stat().st_mode & 0o077)


def sync_folder(folder: Path) -> None:
    """Make renames in the folder, and files written before them, survive a power cut. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


@contextlib.contextmanager
def open_private(file: Path) -> Iterator[BinaryIO]:
    """For writing. Closed to other users, and on the disk after the next `sync_folder`."""
    with open(file, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as output:
        yield output
        output.flush()
        os.fsync(output.fileno())


def write_durably(file: Path, content: bytes) -> None:
    """Whatever interrupts it, the file has the old content or the new."""
    draft = file.with_name(f"{file.name}.new")
    try:
        with open_private(draft) as output:
            output.write(content)
            output.flush()
            sync(output.fileno())  # Or the rename could reach the disk first.
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(file.parent)


@contextlib.contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    """Held by one process at a time. The system lets go of it when that process dies."""
    import filelock

    lock = filelock.FileLock(folder / LOCK, mode=0o600, thread_local=False)
    with storing(folder):
        try:
            lock.acquire(LOCK_WAIT_SECONDS)
        except filelock.Timeout:
            raise Trouble(
                f"Another Stackroom window or command is writing to the library in {folder}. "
                "Make the change there, or close it and try again. Searching and asking work meanwhile."
            ) from None
    try:
        yield
    finally:
        lock.release()


def require_hard_links(folder: Path) -> None:
    """LanceDB commits by making a hard link."""
    probe, link = folder / SCRATCH / "probe", folder / SCRATCH / "probe-link"
    probe.touch()
    try:
        os.link(probe, link)
        link.unlink()
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EROFS):
            raise
        raise Trouble(
            f"The drive that holds {folder} cannot make hard links, which a library needs (FAT and exFAT drives "
            "cannot). Keep the library on the computer's own disk, and carry it on such a drive as a backup file."
        ) from None
    finally:
        probe.unlink()


def cloud_warning(folder: Path) -> str | None:
    """A warning when the folder looks as if a sync service uploads it."""
    resolved = folder.resolve()
    for place in (resolved, *resolved.parents):
        name = place.name.casefold()
        services = [title for key, title in _SYNCED.items() if name == key or name.startswith((f"{key} ", f"{key}-"))]
        services += [title for marker, title in _SYNC_MARKERS.items() if os.path.exists(place / marker)]
        if services:
            return (
                f"This library is in a folder that {services[0]} appears to copy to other computers. Your documents "
                "would leave this computer that way, and syncing can damage a library. Move it to another folder."
            )
    return None


def from_database(error: Exception) -> bool:
    """By name, so that a plain library never has to load SQLCipher."""
    return type(error).__module__.partition(".")[0] in ("sqlite3", "sqlcipher3")


def for_want_of_room(error: Exception) -> bool:
    """Whether it is one of the things that SQLite says on a full disk."""
    signs = ("disk is full", "disk i/o error", "unable to open database")
    cause = error.__context__ if isinstance(error, Trouble) else error  # `storing` may have put it into words.
    return isinstance(cause, Exception) and from_database(cause) and any(sign in str(cause).lower() for sign in signs)


def _is_full(folder: Path) -> bool:
    try:
        return shutil.disk_usage(folder).free < _LITTLE_ROOM_BYTES
    except OSError:
        return False


@contextlib.contextmanager
def storing(folder: Path) -> Iterator[None]:
    """Turns what the disk, SQLite and LanceDB say about a full, read-only or damaged store into Trouble."""
    try:
        yield
    except Exception as error:
        if not (isinstance(error, OSError | RuntimeError | ValueError) or from_database(error)):
            raise
        # LanceDB passes the system's error on as text only.
        said = str(error).lower()
        full = any(sign in said for sign in ("no space left", "disk is full", "quota exceeded", "not enough space"))
        if full or (for_want_of_room(error) and _is_full(folder)):
            raise Trouble(
                f"The disk that holds {folder} is full. Free some space and try again; nothing was lost."
            ) from None
        if any(sign in said for sign in ("read-only", "readonly", "permission denied", "access is denied")):
            raise Trouble(
                f"Stackroom may not write to {folder}. Make the folder writable, or copy the library to one that is."
            ) from None
        if any(sign in said for sign in ("disk image is malformed", "is not a database", "malformed database")):
            raise damaged_catalogue(folder) from None
        if "database is locked" in said:
            raise Trouble(f"The library in {folder} is busy in another program. Try again in a moment.") from None
        if isinstance(error, OSError) or "disk i/o error" in said or "unable to open database" in said:
            cause = getattr(error, "strerror", None) or "the disk reported an error"
            raise Trouble(
                f"The library in {folder} cannot be used ({cause}). Check that the drive is connected, that it has "
                "free space and that you may write there."
            ) from None
        raise
