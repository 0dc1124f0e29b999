"""The SQLite file that decides what a library holds: opening, migrating, transactions and scrubbing."""

import contextlib
import importlib
import json
import os
import sqlite3
import threading
import urllib.parse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from engine.library.store import originals, ownership
from engine.library.store.folder import (
    CATALOGUE,
    ENCRYPTED,
    SCRATCH,
    damaged_catalogue,
    for_want_of_room,
    home_of,
    is_encrypted,
    make_private,
    storing,
)
from engine.library.store.keys import Key
from engine.library.store.schema import APPLICATION_ID, MARKER_FORMAT, MIGRATIONS
from models.trouble import Trouble

AMONG = "IN (SELECT value FROM json_each(?))"  # Takes `listed(...)`, so a list of any length is one parameter.
_BUSY_SECONDS = 60  # Longer than another process needs to rewrite a catalogue of several gigabytes.
_ALONE_MILLISECONDS = 3000  # Enough for another command to finish closing.
# Only macOS heeds fullfsync, and without it a power cut can lose or reorder what was synced.
_SETTINGS = ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL", "fullfsync = ON", "temp_store = MEMORY")
_VACUUM = threading.Lock()  # SQLite has one temporary folder for the whole process.


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def storable(text: str) -> str:
    """The text with lone surrogates, which UTF-8 cannot hold, replaced one for one."""
    return text.encode("utf-8", "replace").decode()


def connect(address: Path | str, cipher: str | None = None, uri: bool = False) -> sqlite3.Connection:
    """Through SQLCipher if there is a `cipher_key`, which for a plain file is empty."""
    driver: Any = sqlite3 if cipher is None else importlib.import_module("sqlcipher3")
    db = driver.connect(address, _BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=uri)
    db.row_factory = driver.Row
    if cipher:
        db.execute("PRAGMA cipher_log_level = NONE")
        db.execute(f'PRAGMA key = "{cipher}"')
    return db


def cipher_key(key: Key | None, salted: bool = False) -> str:
    """The salt stands in the file's first bytes. It is derived too, so that a repair does without them."""
    if key is None:
        return ""
    return f"x'{key.derive('catalogue').hex()}{key.derive('catalogue salt')[:16].hex() if salted else ''}'"


class Catalogue:
    """One connection writes and another reads, so a search never waits for a commit. Both are thread-safe."""

    def __init__(self, folder: Path, key: Key | None = None, converting: bool = False) -> None:
        """While it is open for `converting`, no other program has it open."""
        self.folder, self.key, self.home = folder, key, home_of(folder, bool(key))
        self._file = self.home / CATALOGUE
        self._cipher = cipher_key(key) if key or converting else None
        self._write_lock, self._read_lock = threading.RLock(), threading.RLock()
        self.originals = originals.Originals(folder, key)
        self._cramped = False  # Opened for reading only, because the disk had no room for SQLite's own files.
        with storing(folder):
            self._require_form()
            new = not self._file.exists() or not self._file.stat().st_size
            if new:
                self._create()
            try:
                self._open_both(converting)
            except Exception as error:
                if new or converting or not for_want_of_room(error):
                    raise
                self._open_cramped()

    @property
    def tick(self) -> int:
        """Rises with every change to a document."""
        return self.value("SELECT tick FROM library")

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._read_lock, storing(self.folder):
            return self._reader.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """The queries inside see one moment."""
        with self._read_lock, storing(self.folder), self._reader:
            self._reader.execute("BEGIN")
            yield self._reader

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on the disk when the block ends."""
        with self._write_lock, storing(self.folder):
            if self._cramped:
                self._reopen()
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                yield self._writer

    def write(self, statement: str, *values: object) -> sqlite3.Cursor:
        with self.writing() as db:
            return db.execute(statement, values)

    def scrub(self) -> None:
        """Rewrite the file and empty its log. `secure_delete` alone misses copies left when rows moved."""
        with self._write_lock, storing(self.folder), _VACUUM:
            if self._cramped:
                self._reopen()
            if not self.key:  # SQLCipher does not encrypt all temporary files, so there they stay in memory.
                make_private(self.folder / SCRATCH)
                scratch = str(self.folder / SCRATCH).replace("'", "''")
                self._writer.executescript(f"PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '{scratch}'")
            try:
                self._writer.execute("VACUUM")
            finally:
                self._writer.executescript("PRAGMA temp_store_directory = ''; PRAGMA temp_store = MEMORY")
            if self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise Trouble("Another program is reading the library, so erasing will finish at the next start.")

    def authentic(self) -> bool:
        """Of an encrypted one: whether every page of the file, free ones too, is as it was written."""
        if not self.rows("PRAGMA cipher_integrity_check"):
            return True
        # It reads past the log, and a checkpoint that is half done leaves holes in the file.
        with self._write_lock, storing(self.folder):
            self._writer.execute("PRAGMA wal_checkpoint(FULL)").fetchall()
            with self.writing() as db:
                return not db.execute("PRAGMA cipher_integrity_check").fetchall()

    def export(self, folder: Path, key: Key | None) -> None:
        """When `converting`: a copy as the catalogue of another library, encrypted with that key or plain."""
        file = home_of(folder, bool(key)) / CATALOGUE
        with self._write_lock, storing(self.folder):
            file.touch(mode=0o600)
            self._writer.execute("ATTACH ? AS copy KEY ?", [str(file), cipher_key(key, salted=True)])
            self._writer.execute("SELECT sqlcipher_export('copy')").fetchall()
            self._writer.execute(f"PRAGMA copy.application_id = {APPLICATION_ID}")
            self._writer.execute(f"PRAGMA copy.user_version = {len(MIGRATIONS)}")
            self._writer.execute("DETACH copy")

    def close(self) -> None:
        with self._write_lock, self._read_lock:
            self._reader.close()
            self._writer.close()

    def _require_form(self) -> None:
        if not self.key and is_encrypted(self.folder):
            raise Trouble(f"The library in {self.folder} is encrypted. Open it again, with its passphrase.")
        if self.key and not self.home.is_dir():
            raise Trouble(f"The library in {self.folder} is no longer encrypted. Open it again.")

    def _create(self) -> None:
        if originals.stored(self.home):  # A new catalogue would disown them, and they would be swept away.
            raise damaged_catalogue(self.folder)
        if not self.key:
            ownership.require_unoccupied(self.folder)
        # A folder with hidden files is not ours to close; the library's own files are private either way.
        if not self.folder.exists() or not any(self.folder.iterdir()):
            make_private(self.folder)
        self._file.touch(mode=0o600)
        if self.key:
            self._cipher = cipher_key(self.key, salted=True)

    def _open_both(self, converting: bool = False) -> None:
        with contextlib.ExitStack() as undo:
            self._writer = undo.enter_context(contextlib.closing(self._connect()))
            outdated = self._format() < len(MIGRATIONS)
            self._require_form()  # That may have waited for a conversion to end.
            if outdated and not all(os.access(path, os.W_OK) for path in (self.home, self._file)):
                self._read_lock = self._write_lock
                self._migrate_in_memory()
            else:
                self._migrate()
                self._reader = self._take_alone() if converting else self._connect()
            undo.pop_all()

    def _open_cramped(self) -> None:
        """With its log's index read-only, SQLite keeps that in memory, and still sees what other programs write."""
        manner = "readonly_shm=1"
        try:
            for ending in ("-wal", "-shm"):
                # Only if missing: closing a file that SQLite has open elsewhere in this process would drop its locks.
                with contextlib.suppress(FileExistsError):
                    Path(f"{self._file}{ending}").touch(mode=0o600, exist_ok=False)
        except OSError:  # There is no room even for an empty file.
            if Path(f"{self._file}-wal").exists() and Path(f"{self._file}-wal").stat().st_size:
                raise
            manner = "immutable=1"
        self._writer = self._reader = self._open(self._address(f"mode=ro&{manner}"), uri=True)
        if self._format() < len(MIGRATIONS):
            self._migrate_in_memory()
        self._cramped = True

    def _reopen(self) -> None:
        """To write, if there is room by now."""
        with self._read_lock:
            self._writer.close()
            self._cramped = False
            try:
                self._open_both()
                try:
                    self._writer.executescript("BEGIN IMMEDIATE; COMMIT")
                except Exception:  # Within a process all connections share the manner of the first.
                    self.close()
                    raise
            except Exception:
                self._open_cramped()
                raise

    def _take_alone(self) -> sqlite3.Connection:
        """Another program would go on using, and writing to, the form that is about to be deleted."""
        self._writer.executescript(f"PRAGMA busy_timeout = {_ALONE_MILLISECONDS}; PRAGMA locking_mode = EXCLUSIVE")
        self._writer.executescript("BEGIN IMMEDIATE; COMMIT")
        self._read_lock = self._write_lock
        return self._writer

    def _connect(self) -> sqlite3.Connection:
        # SQLite cannot read a write-ahead database in a read-only folder unless told that nothing changes it.
        frozen = not os.access(self.home, os.W_OK) and not Path(f"{self._file}-wal").exists()
        return self._open(self._address("immutable=1") if frozen else self._file, frozen)

    def _address(self, manner: str) -> str:
        # Not `as_uri`, which makes a Windows share's server the authority, and SQLite refuses that.
        return f"file:{urllib.parse.quote(os.fsencode(self._file), safe='')}?{manner}"

    def _open(self, address: Path | str, uri: bool = False) -> sqlite3.Connection:
        db = connect(address, self._cipher, uri)
        db.create_function("casefold", 1, str.casefold, deterministic=True)
        try:
            for setting in _SETTINGS:
                db.execute(f"PRAGMA {setting}")
        except BaseException:
            db.close()
            raise
        return db

    def _migrate(self) -> None:
        found = self._format()
        self._writer.execute("PRAGMA journal_mode = WAL")  # Lasts, but a backup's copy comes without it.
        if found == len(MIGRATIONS):
            return
        with self.writing() as db:
            for script in MIGRATIONS[self._format() :]:  # Asked again: another process may have been first.
                for statement in _statements(script):
                    db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _migrate_in_memory(self) -> None:
        """An earlier format that cannot be written to is read through a copy."""
        with contextlib.closing(self._writer) as stored:
            self._writer = self._reader = self._open(":memory:")
            stored.backup(self._writer)
        self._migrate()
        self._writer.execute("PRAGMA query_only = ON")

    def _format(self) -> int:
        version, owner, tables = self._writer.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise Trouble(f"{self._file} belongs to another program. Choose another folder for the library.")
        if version == MARKER_FORMAT:
            raise Trouble(
                f"The library in {self.folder} is an encrypted one, and its folder {ENCRYPTED} is missing. "
                "Put that folder back, or restore a backup."
            )
        if version > len(MIGRATIONS):
            raise Trouble(
                f"The library in {self.folder} was made by a newer Stackroom (format {version}; this one reads up to "
                f"{len(MIGRATIONS)}). It was left as it is. Update Stackroom to open it."
            )
        return version


def _statements(script: str) -> Sequence[str]:
    """`executescript` would commit first, and a migration must be all or nothing."""
    statements = [""]
    for line in script.splitlines(keepends=True):
        statements[-1] += line
        if sqlite3.complete_statement(statements[-1]):
            statements.append("")
    return statements
