"""Watched folders. They are compared with the catalogue again and again, which also finds what changed while
the app was closed and works on network drives, where change notices do not arrive."""

import os
import threading
import time
from pathlib import Path

from engine.library.indexing.intake import take_in
from engine.library.indexing.stages import Stages
from engine.library.indexing.walking import File, Skipped, walk
from engine.library.library import Library
from engine.library.store import marks, versions, watched
from engine.library.store.folder import shown
from engine.library.store.versions import Place

QUIET_SECONDS = 2.0  # A file changed more recently may be half written. Also FAT's step between times.
_REST_PER_SECOND_WALKED = 30  # Keeps the watching of a large folder to about 3% of a core.


class Watching:
    def __init__(self, library: Library, stages: Stages) -> None:
        self._library, self._stages = library, stages
        self._on, self._due = False, 0.0
        self._stamps: dict[Path, dict[str, tuple[str, float]]] = {}  # Unsettled files, and since when they look so.
        self._unpacked: dict[str, str] = {}  # Archives and their stamps. One that gave nothing leaves no other sign.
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
            for folder in watched.folders(self._library.catalogue):
                began = time.monotonic()
                scans.append((folder, list(walk(folder))))
                walked += time.monotonic() - began
            self._reconcile(scans)
        finally:
            self.looked.set()
            self._due = min(self._due, time.monotonic() + max(QUIET_SECONDS, walked * _REST_PER_SECOND_WALKED))
        # A file that is still settling is work to come, so whoever waits for the indexer waits for it too.
        if any(self._stamps.values()):
            self._stages.closing.wait(max(QUIET_SECONDS / 4, walked * _REST_PER_SECOND_WALKED))
            self.hurry()
            return True
        return False

    def _reconcile(self, scans: list[tuple[Path, list[File | Skipped]]]) -> None:
        fresh: list[File] = []
        missing: list[Place] = []
        self._stamps = {folder: self._stamps.get(folder, {}) for folder, _ in scans}
        self.unavailable = set()
        for folder, found in scans:
            if not os.path.isdir(folder):
                self.unavailable.add(folder)
                self._stamps[folder] = {}
                continue
            prefix = os.path.join(shown(folder), "")
            places = watched.places(self._library.catalogue, prefix)
            # An archive is known by its members, and as unfinished (with an empty stamp) if any of them is.
            known = {p.archive or p.path: p for p in sorted(places, key=lambda place: place.stamp, reverse=True)}
            files = {item.key: item for item in found if isinstance(item, File)}
            changed = [file for key, file in files.items() if key not in known or known[key].stamp != file.stamp]
            changed = [file for file in changed if self._unpacked.get(file.key) != file.stamp]
            fresh += self._settled(folder, self._not_dismissed(changed))
            deleted = _deleted(known, files, [item for item in found if isinstance(item, Skipped)])
            missing += [place for place in places if (place.archive or place.path) in deleted]
            self._unpacked = {key: stamp for key, stamp in self._unpacked.items() if key not in deleted}
            self._note(prefix, found, [f for k, f in files.items() if k in known and known[k].device != f.device])
        # A file that may only have been renamed keeps its place until the new name is in.
        sizes = {str(file.status.st_size) for file in fresh}
        self._vacate([row.path for row in missing if row.stamp.split("/")[0] not in sizes])
        self.looked.set()
        if fresh:
            take_in(self._library, self._stages, fresh, unasked=True)
            self._unpacked.update((file.key, file.stamp) for file in fresh if file.is_archive)
        self._vacate([row.path for row in missing if row.stamp.split("/")[0] in sizes])

    def _not_dismissed(self, files: list[File]) -> list[File]:
        marked = {marks.of_place(file.place): file for file in files}
        dismissed = marks.kept(self._library.catalogue, marked)
        return [file for mark, file in marked.items() if mark not in dismissed]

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
        rows = watched.skipped(self._library.catalogue, prefix)
        # The intake notes unreadable files, and the members of archives.
        noted = {(path, why) for path, why in rows if files.isdisjoint([path, *map(str, Path(path).parents)])}
        if moved or skipped != noted:
            with self._library.catalogue.writing() as db:
                watched.unskip(db, noted - skipped)
                watched.skip(db, skipped - noted)
                watched.note_devices(db, [file.place for file in moved])

    def _vacate(self, paths: list[str]) -> None:
        if paths:
            with self._library.catalogue.writing() as db:
                for path in paths:
                    versions.vacate(db, path)
            self._stages.wake()


def _deleted(known: dict[str, Place], files: dict[str, File], skipped: list[Skipped]) -> set[str]:
    """The known files that are gone although their drive is there. An unplugged drive leaves an empty folder."""
    present = {known[key].device for key in files.keys() & known.keys()}
    unseen = tuple(os.path.join(item.key, "") for item in skipped if item.unreachable)
    return {
        key
        for key, row in known.items()
        if key not in files
        and not os.path.join(key, "").startswith(unseen)
        and not os.path.lexists(key)  # Added by name although hidden, say.
        and (row.device in present or row.device == _device_above(Path(key)))
    }


def _device_above(path: Path) -> str | None:
    return next((str(os.stat(parent).st_dev) for parent in path.parents if os.path.isdir(parent)), None)
