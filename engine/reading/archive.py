"""ZIP archives and mailboxes, whose members are documents of their own. Nothing is unpacked to disk."""

import email.parser
import email.policy
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.progress import advance
from engine.reading.characters import clean
from engine.reading.flow import unread_page
from engine.reading.limits import MAX_ARCHIVE_BYTES, MAX_MEMBERS, MAX_NESTING, MAX_WHOLE_BYTES, check_size
from engine.reading.pages import Locked, Page, Unreadable
from engine.reading.source import Source

ARCHIVE_SUFFIXES = frozenset({".zip", ".mbox"})
_FROM_LINE = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S*|\".*\"\S*) +\w{3},? .*\d\d:\d\d|From - *\r?\n|From \r?\n")
_QUOTED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)
_SUBJECT_CHARACTERS = 80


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


def members(source: Source, problem_with: Callable[[str], str] = lambda _: "") -> Iterator[Member]:
    """`problem_with` says why a file of this name is not worth unpacking. Archives within it are opened too."""
    return _members(source, problem_with, _Allowance(), 0)


def read(source: Source) -> Iterator[Page | Source]:
    """As an attachment, an archive has no documents of its own: its members are further pages."""
    for member in members(source):
        name = member.name.removeprefix(f"{source.name}/")
        place = f"File {name}"
        yield (
            unread_page(place, member.problem) if member.content is None else Source(member.content, name, None, place)
        )


def _members(source: Source, problem_with: Callable[[str], str], allowance: _Allowance, depth: int) -> Iterator[Member]:
    found = _messages(source, allowance) if source.suffix == ".mbox" else _files(source, problem_with, allowance)
    for member in found:
        advance()
        inner = Source(member.content or b"", member.name)
        if not member.content or inner.suffix not in ARCHIVE_SUFFIXES:
            yield member
        elif depth >= MAX_NESTING:
            yield Member(member.name, None, f"It lies more than {MAX_NESTING} archives deep. Unpack it and add that.")
        else:
            try:
                yield from _members(inner, problem_with, allowance, depth + 1)
            except Locked:
                yield Member(member.name, None, "It needs a password. Unpack it and add it by itself.")
            except Unreadable as trouble:
                yield Member(member.name, None, str(trouble))


def _files(source: Source, problem_with: Callable[[str], str], allowance: _Allowance) -> Iterator[Member]:
    with source.open() as file:
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_ERRORS:
            raise Unreadable("This archive is damaged or incomplete. Download or make it again.") from None
        named = ((_name(entry), entry) for entry in archive.infolist() if not entry.filename.endswith(("/", "\\")))
        entries = [(name, entry) for name, entry in named if not _CLUTTER.search(name)]
        if not entries:
            raise Unreadable("This archive holds no files. Make it again.")
        allowance.take(len(entries), sum(entry.file_size for _, entry in entries))
        if any(entry.flag_bits & 1 for _, entry in entries):
            raise Locked("This archive needs a password. Unpack it, and add the files.")
        taken: set[str] = set()
        for name, entry in entries:
            path, copy = PurePosixPath(name), 1
            while name in taken:
                name = str(path.with_stem(f"{path.stem} ({(copy := copy + 1)})"))
            taken.add(name)
            try:
                if problem := problem_with(name):
                    raise Unreadable(problem)
                check_size(entry.file_size, MAX_WHOLE_BYTES, "Unpacked, it is")
                content = _content(archive, entry)
            except Unreadable as trouble:
                yield Member(f"{source.name}/{name}", None, str(trouble))
            else:
                yield Member(f"{source.name}/{name}", content)


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without saying so.
        guessed = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in guessed else guessed
    steps = (clean(step) for step in re.split(r"[/\\]", name))
    return "/".join(step for step in steps if step.strip(".")) or "unnamed"


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # zipfile puts no bound on what one step of bzip2 or LZMA unpacks, whatever size is declared.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("It is compressed in a way that Stackroom does not read. Unpack it and add that.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _ZIP_ERRORS:
        raise Unreadable("It is damaged in the archive. Download or make the archive again.") from None


def _messages(source: Source, allowance: _Allowance) -> Iterator[Member]:
    """`mailbox` needs a file on disk, and cuts a message at any line that opens with "From"."""
    with source.open() as file:
        bounds: list[tuple[int, int]] = []  # Of each line that announces a message.
        position = 0
        while len(bounds) <= MAX_MEMBERS and (line := file.readline(1 << 16)):
            if _FROM_LINE.match(line):
                bounds.append((position, position + len(line)))
                advance()
            elif not bounds and line.strip():
                break
            position += len(line)
        if not bounds:
            raise Unreadable("This file is named as a mailbox but is not one. Export it again.")
        allowance.take(len(bounds), 0)
        ends = [start for start, _ in bounds[1:]] + [position]
        for number, ((_, start), end) in enumerate(zip(bounds, ends, strict=True), 1):
            file.seek(start)
            content = _QUOTED_FROM.sub(rb"\1", file.read(min(end - start, MAX_WHOLE_BYTES)))
            name = f"{source.name}/{f'{number:04} {_subject(content)}'.strip()}.eml"
            try:
                check_size(end - start, MAX_WHOLE_BYTES, "This message is")
            except Unreadable as trouble:
                yield Member(name, None, str(trouble))
            else:
                yield Member(name, content)


def _subject(message: bytes) -> str:
    headers = email.parser.BytesHeaderParser(policy=email.policy.default).parsebytes(message[: 1 << 16])
    return clean(re.sub(r"[/\\]", " ", str(headers.get("Subject", ""))))[:_SUBJECT_CHARACTERS]
