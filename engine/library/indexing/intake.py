"""Taking files in: a copy of each first, then its entry in the catalogue, a batch at a time."""

import os
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.library.indexing.members import KnownMembers
from engine.library.indexing.stages import Stages
from engine.library.indexing.walking import NO_SUCH_FILE, File, Skipped, titled, unreachable
from engine.library.library import Library
from engine.library.records import Added
from engine.library.store import marks, versions, watched
from engine.library.store.archive import is_backup
from engine.library.store.folder import shown
from engine.library.store.originals import SourceError, checksum_of
from engine.library.store.versions import Place
from engine.parsing.pages import Locked, Unreadable

_BATCH_SECONDS = 0.25  # Reading starts this soon, and a folder of small files does not cost a commit each.


@dataclass(frozen=True)
class _Copy:
    place: Place
    checksum: str
    size: int
    marks: list[str]  # What erasing it would have left.
    earlier: frozenset[str] | None = None  # Its earlier versions, where the path does not tell.


@dataclass(frozen=True)
class _Unpacked:
    """Follows an archive's last member."""

    archive: Place
    members: set[str]


_Item = _Copy | _Unpacked | Skipped


def take_in(library: Library, stages: Stages, found: Iterable[File | Skipped], unasked: bool = False) -> Added:
    """`unasked` is for a watched folder: what was removed from the library stays out."""
    ids: dict[str, bool] = {}
    skipped: list[Skipped] = []
    remaining = (item for one in found for item in _copied(library, one, unasked))
    while not stages.closing.is_set():
        # Held from the copy to the entry, or a sweep in between would take the copy for a stray.
        with stages.intake:
            batch = list(_for_a_moment(remaining))
            if not batch:
                break
            library.catalogue.originals.sync()
            with library.catalogue.writing() as db:
                for item in batch:
                    if isinstance(item, _Copy):
                        had = versions.place(db, item.place, item.checksum, item.size, item.earlier)
                        marks.lift(db, item.marks)
                        ids.setdefault(versions.id_for(item.checksum), had)
                    elif isinstance(item, _Unpacked):
                        versions.close_archive(db, item.archive, item.members)
                        marks.lift(db, [marks.of_place(item.archive)])
                    else:
                        skipped.append(item)
                        if item.reason != NO_SUCH_FILE:  # A mistyped name is told once, and not listed for ever.
                            watched.skip(db, [(item.key, item.reason)])
        stages.wake()
    known = tuple(document for document, had in ids.items() if had)
    return Added(tuple(ids), known, tuple((item.key, item.reason) for item in skipped))


def _for_a_moment(items: Iterator[_Item]) -> Iterator[_Item]:
    began = time.monotonic()
    for item in items:
        yield item
        if time.monotonic() - began > _BATCH_SECONDS:
            return


def _copied(library: Library, file: File | Skipped, unasked: bool) -> Iterator[_Item]:
    if isinstance(file, Skipped):
        yield file
        return
    try:
        if not file.is_archive:
            yield from _whole(library, file, unasked)
        elif is_backup(file.path):
            yield Skipped(file.key, "This is a Stackroom backup. Restore it instead of adding it.")
        else:
            yield from _members(library, file, unasked)
    except SourceError as failure:
        yield unreachable(file.path, failure.error)
    except Locked:
        yield Skipped(file.key, "This archive needs a password. Unpack it, and add the files.")
    except Unreadable as unreadable:
        yield Skipped(file.key, str(unreadable))


def _whole(library: Library, file: File, unasked: bool) -> Iterator[_Item]:
    catalogue, place = library.catalogue, file.place
    if unasked and marks.kept(catalogue, [marks.of_stamp(place)]):  # It may be an erased file under another name.
        try:
            erased = marks.kept(catalogue, [marks.of_stamp(place, checksum_of(file.path))])
        except OSError as error:
            raise SourceError(error) from None
        if erased:
            marks.keep(catalogue, [marks.of_place(place)])
            return
    checksum = catalogue.originals.keep(file.path)
    yield _Copy(place, checksum, file.status.st_size, [marks.of_place(place), marks.of_stamp(place, checksum)])


def _members(library: Library, archive: File, unasked: bool) -> Iterator[_Item]:
    from engine.parsing.formats import unpack

    seen, known = set(), KnownMembers(library, archive.key)
    for member in unpack(archive.path, titled(archive.path).name):
        path = shown(os.path.join(archive.path, *member.name.split("/")[1:]))
        seen.add(path)
        if member.content is None:
            yield Skipped(path, member.problem)
            continue
        checksum = checksum_of(member.content)
        signs = marks.of_member(path, checksum, member.content)
        if unasked and known.erased(path, checksum, signs):
            seen.discard(path)  # Or the message that had its number would seem to be still there.
            continue
        library.catalogue.originals.keep(member.content)
        signs.append(marks.of_path(path, versions.id_for(checksum)))
        earlier = known.earlier_versions(path, checksum, member.content)
        yield _Copy(Place(path, "", archive.device, archive.key), checksum, len(member.content), signs, earlier)
    yield _Unpacked(archive.place, seen)
