"""ZIP archives and mailboxes, whose members are documents of their own. Nothing is unpacked to disk."""

import itertools
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import BinaryIO

from engine.parsing import mailbox
from engine.parsing.flow import unread_page
from engine.parsing.limits import MAX_ARCHIVE_BYTES, MAX_MEMBERS, MAX_NESTING, MAX_WHOLE_BYTES, check_size
from engine.parsing.pages import Locked, Page, Unreadable
from engine.parsing.source import Source
from engine.parsing.zip_names import names_of
from engine.progress import advance

ARCHIVE_SUFFIXES = frozenset({".zip", ".mbox"})
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_HEAD_BYTES = 1 << 16  # Of a message, among which is its subject.

Refusal = Callable[[str, int], str]  # Why a file of this name and size is not worth unpacking, or "".


@dataclass(frozen=True)
class Member:
    name: str  # With the archive's: "leases.zip/2024/flat.pdf".
    content: bytes | None
    problem: str = ""  # Why it has no content.


@dataclass
class _Allowance:
    """Shared by an archive and all that it holds, so that nesting does not multiply the limits."""

    count: int = 0
    size: int = 0

    def take(self, count: int, size: int) -> None:
        if self.count + count > MAX_MEMBERS:
            raise Unreadable(f"This holds more than the limit of {MAX_MEMBERS:,} files or messages. Split it up.")
        check_size(self.size + size, MAX_ARCHIVE_BYTES, "Unpacked, this archive is")
        self.count, self.size = self.count + count, self.size + size


def members(source: Source, refusal: Refusal) -> Iterator[Member]:
    """Archives within it are opened too. Raises only Unreadable or Locked."""
    return _members(source, refusal, _Allowance(), 0)


def read(source: Source) -> Iterator[Page | Source]:
    """As an attachment, an archive has no documents of its own: its members are further pages."""
    from engine.parsing.formats import refusal  # Late, because that module imports this one.

    for member in members(source, refusal):
        name = member.name.removeprefix(f"{source.name}/")
        place = f"File {name}"
        yield (
            unread_page(place, member.problem) if member.content is None else Source(member.content, name, None, place)
        )


def _members(source: Source, refusal: Refusal, allowance: _Allowance, depth: int) -> Iterator[Member]:
    for member in _own_members(source, refusal, allowance):
        advance()
        inner = Source(member.content or b"", member.name)
        if not member.content or inner.suffix not in ARCHIVE_SUFFIXES:
            yield member
        elif depth >= MAX_NESTING:
            yield Member(member.name, None, f"It lies more than {MAX_NESTING} archives deep. Unpack it and add that.")
        else:
            try:
                yield from _members(inner, refusal, allowance, depth + 1)
            except Locked:
                yield Member(member.name, None, "It needs a password. Unpack it and add it by itself.")
            except Unreadable as trouble:
                yield Member(member.name, None, str(trouble))


def _own_members(source: Source, refusal: Refusal, allowance: _Allowance) -> Iterator[Member]:
    """This runs in the indexer and not in a worker, so an error that got out would stop every other file."""
    is_mailbox = source.suffix == ".mbox"
    try:
        file = source.open()
    except OSError as error:
        raise Unreadable(f"It cannot be opened ({error.strerror}). Check that you may read it.") from None
    try:
        with file:
            found = _messages(file, allowance) if is_mailbox else _files(zipfile.ZipFile(file), refusal, allowance)
            yield from (replace(member, name=f"{source.name}/{member.name}") for member in found)
    except (Unreadable, Locked):
        raise
    except Exception as error:
        remedy = "mailbox is damaged. Export" if is_mailbox else "archive is damaged or incomplete. Download or make"
        raise Unreadable(f"This {remedy} it again.") from error


def _files(archive: zipfile.ZipFile, refusal: Refusal, allowance: _Allowance) -> Iterator[Member]:
    entries = [
        (path.parent if mailbox.is_apple_mailbox(path) else path, entry)
        for name, entry in zip(names_of(archive.infolist()), archive.infolist(), strict=True)
        if not (name.endswith("/") or _CLUTTER.search(name) or mailbox.is_apple_extra(path := PurePosixPath(name)))
    ]
    if not entries:
        raise Unreadable("This archive holds no files. Make it again.")
    allowance.take(len(entries), sum(entry.file_size for _, entry in entries))
    if any(entry.flag_bits & 1 for _, entry in entries):
        raise Locked("This archive needs a password. Unpack it, and add the files.")
    taken: set[str] = set()
    for path, entry in entries:
        name, copy = str(path), 1
        while name in taken:
            name = str(path.with_stem(f"{path.stem} ({(copy := copy + 1)})"))
        taken.add(name)
        try:
            if problem := refusal(name, entry.file_size):
                raise Unreadable(problem)
            check_size(entry.file_size, MAX_WHOLE_BYTES, "Unpacked, it is")
            content = _content(archive, entry)
        except Unreadable as trouble:
            yield Member(name, None, str(trouble))
        else:
            yield Member(name, content)


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # zipfile puts no bound on what one step of bzip2 or LZMA unpacks, whatever size is declared.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("It is compressed in a way that Stackroom does not read. Unpack it and add that.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except Exception:  # zipfile has many ways to fail on a damaged file.
        raise Unreadable("It is damaged in the archive. Download or make the archive again.") from None


def _messages(file: BinaryIO, allowance: _Allowance) -> Iterator[Member]:
    """Python's `mailbox` needs a file on disk, and cuts a message at any line that opens with "From"."""
    spans = list(itertools.islice(mailbox.spans(file), MAX_MEMBERS + 1))
    if not spans:
        raise Unreadable("This file is named as a mailbox but is not one. Export it again.")
    allowance.take(len(spans), 0)
    for number, (start, end) in enumerate(spans, 1):
        file.seek(start)
        name = mailbox.name_of(number, file.read(min(end - start, _HEAD_BYTES)))
        try:
            check_size(end - start, MAX_WHOLE_BYTES, "This message is")
        except Unreadable as trouble:
            yield Member(name, None, str(trouble))
        else:
            file.seek(start)
            yield Member(name, mailbox.unescaped(file.read(end - start)))
