"""Watched folders. They are compared with the catalogue again and again, which also finds what changed while
the app was closed and works on network drives, where change notices do not arrive."""

import os
import sqlite3
import threading
import time
from pathlib import Path

from engine.library.indexing import versions
from engine.library.indexing.intake import take_in
from engine.library.indexing.threads import Crew
from engine.library.indexing.walking import File, Skipped, shown, walk
from engine.library.library import Library
from engine.library.store.catalogue import AMONG, listed

QUIET_SECONDS = 2.0  # A file changed more recently may be half written. Also FAT's step between times.
_REST_PER_SECOND_WALKED = 30  # Keeps the watching of a large folder to about 3% of a core.
_UNDER = "path >= ?1 AND path < ?1 || char(1114111)"


def stored_name(folder: Path) -> bytes:
    return str(folder).encode("utf-8", "surrogatepass")


def watched_folders(library: Library) -> list[Path]:
    names = library.catalogue.column("SELECT folder FROM watched ORDER BY folder")
    return [Path(name.decode("utf-8", "surrogatepass")) for name in names]


class Watching:
    def __init__(self, library: Library, crew: Crew) -> None:
        self._library, self._crew = library, crew
        self._on, self._due = False, 0.0
        self._stamps: dict[Path, dict[str, tuple[str, float]]] = {}  # Unsettled files, and since when they look so.
        self.looked = threading.Event()  # Files deleted before the start have left search.
        self.unavailable: set[Path] = set()

    def begin(self) -> None:
        self._on = True

    def hurry(self) -> None:
        self._due = 0.0

    def step(self) -> bool:
        if not self._on or time.monotonic() < self._due:
            return False
        self._due, walked = float("inf"), 0.0
        try:
            scans = []
            for folder in watched_folders(self._library):
                began = time.monotonic()
                scans.append((folder, list(walk(folder))))
                walked += time.monotonic() - began
            self._reconcile(scans)
        finally:
            self.looked.set()
            self._due = min(self._due, time.monotonic() + max(QUIET_SECONDS, walked * _REST_PER_SECOND_WALKED))
        # A file that is still settling is work to come, so whoever waits for the indexer waits for it too.
        if any(self._stamps.values()):
            self._crew.closing.wait(max(QUIET_SECONDS / 4, walked * _REST_PER_SECOND_WALKED))
            self.hurry()
            return True
        return False

    def _reconcile(self, scans: list[tuple[Path, list[File | Skipped]]]) -> None:
        fresh: list[File] = []
        missing: list[sqlite3.Row] = []
        self._stamps = {folder: self._stamps.get(folder, {}) for folder, _ in scans}
        self.unavailable = set()
        for folder, found in scans:
            if not os.path.isdir(folder):
                self.unavailable.add(folder)
                self._stamps[folder] = {}
                continue
            prefix = os.path.join(shown(folder), "")
            rows = self._library.catalogue.rows(f"SELECT * FROM paths WHERE {_UNDER} AND NOT gone", prefix)
            known = {row["path"]: row for row in rows}
            files = {item.key: item for item in found if isinstance(item, File)}
            changed = [file for key, file in files.items() if key not in known or known[key]["stamp"] != file.stamp]
            fresh += self._settled(folder, self._not_dismissed(changed))
            missing += _deleted(known, files, [item for item in found if isinstance(item, Skipped)])
            self._note(prefix, found, [f for k, f in files.items() if k in known and known[k]["device"] != f.device])
        # A file that may only have been renamed keeps its place until the new name is in.
        sizes = {str(file.status.st_size) for file in fresh}
        self._vacate([row["path"] for row in missing if row["stamp"].split("/")[0] not in sizes])
        self.looked.set()
        if fresh:
            take_in(self._library, self._crew, fresh)
        self._vacate([row["path"] for row in missing if row["stamp"].split("/")[0] in sizes])

    def _not_dismissed(self, files: list[File]) -> list[File]:
        marks = {versions.dismissal(file.key, file.stamp): file for file in files}
        dismissed = set(self._library.catalogue.column(f"SELECT mark FROM dismissed WHERE mark {AMONG}", listed(marks)))
        return [file for mark, file in marks.items() if mark not in dismissed]

    def _settled(self, folder: Path, files: list[File]) -> list[File]:
        """Those that have stopped changing. Watching them stay the same covers a drive whose clock is ahead."""
        before, now, settled = self._stamps[folder], time.monotonic(), []
        self._stamps[folder] = {}
        for file in files:
            stamp, since = before.get(file.key, ("", now))
            since = since if stamp == file.stamp else now
            if max(time.time() - file.status.st_mtime, now - since) >= QUIET_SECONDS:
                settled.append(file)
            else:
                self._stamps[folder][file.key] = (file.stamp, since)
        return settled

    def _note(self, prefix: str, found: list[File | Skipped], moved: list[File]) -> None:
        """Keep the list of skipped files true, and the numbers of drives, which change when they are plugged in."""
        skipped = {(item.key, item.reason) for item in found if isinstance(item, Skipped)}
        files = {item.key for item in found if isinstance(item, File)}
        rows = self._library.catalogue.rows(f"SELECT path, reason FROM skipped WHERE {_UNDER}", prefix)
        noted = {(path, reason) for path, reason in rows if path not in files}  # The intake notes unreadable files.
        if moved or skipped != noted:
            with self._library.catalogue.writing() as db:
                db.executemany("DELETE FROM skipped WHERE path = ? AND reason = ?", noted - skipped)
                db.executemany("INSERT OR REPLACE INTO skipped VALUES (?, ?)", skipped - noted)
                db.executemany("UPDATE paths SET device = ? WHERE path = ?", [(f.device, f.key) for f in moved])

    def _vacate(self, paths: list[str]) -> None:
        if paths:
            with self._library.catalogue.writing() as db:
                for path in paths:
                    versions.vacate(db, path)
            self._crew.wake()


def _deleted(known: dict[str, sqlite3.Row], files: dict[str, File], skipped: list[Skipped]) -> list[sqlite3.Row]:
    """The known files that are gone although their drive is there. An unplugged drive leaves an empty folder."""
    present = {known[key]["device"] for key in files.keys() & known.keys()}
    unseen = tuple(os.path.join(item.key, "") for item in skipped if item.unreachable)
    return [
        row
        for key, row in known.items()
        if key not in files
        and not os.path.join(key, "").startswith(unseen)
        and not os.path.lexists(key)  # Added by name although hidden, say.
        and (row["device"] in present or row["device"] == _device_above(Path(key)))
    ]


def _device_above(path: Path) -> str | None:
    return next((str(os.stat(parent).st_dev) for parent in path.parents if os.path.isdir(parent)), None)
