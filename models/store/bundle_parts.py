"""The files of a bundle of models: what each says of itself, how they are filled, and how they are found again.

Each part is a zip file. A model's file that does not fit into one goes on, under the same name, in the next.
"""

import contextlib
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import msgspec

from models.model import is_plain_name
from models.trouble import Trouble

SUFFIX = ".stackroom-models"
FORMAT = 2
CONTENTS = "bundle.json"  # The first entry of every part.
MAX_LISTING_BYTES = 1 << 20
PART_BYTES = 3_900_000_000  # Of models' files. FAT32 takes 4 GiB, and some transfer services 4 GB.
DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError, msgspec.MsgspecError)
_MOST_PARTS = 99


class Contents(msgspec.Struct, frozen=True):
    format: int
    version: str = ""
    models: tuple[str, ...] = ()
    bundle: str = ""  # The same in all parts that belong together.
    part: int = 1
    parts: int = 1


class Piece(NamedTuple):
    name: str
    start: int
    size: int


class Part(NamedTuple):
    file: Path
    contents: Contents
    archive: zipfile.ZipFile

    def listing(self, name: str) -> bytes:
        with self.archive.open(name) as entry:
            return entry.read(MAX_LISTING_BYTES)


def is_bundle(path: Path) -> bool:
    """By its name or by how it begins, so that one that was renamed or cut off is still known."""
    try:
        with path.open("rb") as file:
            head = file.read(64)
    except OSError:
        return False
    return path.suffix.lower() == SUFFIX or (head.startswith(b"PK") and head[30:].startswith(CONTENTS.encode()))


def divide(sizes: Mapping[str, int]) -> list[list[Piece]]:
    """Only a file that is larger than a part is cut, so that the others can be unpacked and checked by hand."""
    parts: list[list[Piece]] = [[]]
    room = PART_BYTES
    for name, size in sizes.items():
        for start in range(0, max(size, 1), PART_BYTES):
            piece = Piece(name, start, min(size - start, PART_BYTES))
            if piece.size > room:
                parts.append([])
                room = PART_BYTES
            parts[-1].append(piece)
            room -= piece.size
    return parts


def part_file(first: Path, number: int) -> Path:
    return first if number == 1 else first.with_name(f"{first.stem}.part{number}{first.suffix}")


@contextlib.contextmanager
def blaming(file: Path) -> Iterator[None]:
    """For reading from one part, so that only that one need be fetched again."""
    try:
        yield
    except DAMAGE:
        problem = "is damaged or cut off" if is_bundle(file) else "is not a bundle of models"
        raise Trouble(f"{file.name} {problem}, so nothing was installed. Copy or export it again.") from None
    except OSError as error:
        raise Trouble(f"{file} cannot be read ({error.strerror}). Check the path and the drive.") from None


def open_part(file: Path, held: contextlib.ExitStack) -> Part:
    with blaming(file):
        part = Part(file, Contents(0), held.enter_context(zipfile.ZipFile(file)))
        contents = msgspec.json.decode(part.listing(CONTENTS), type=Contents)
        if contents.format > FORMAT:
            raise Trouble(f"{file.name} was made by a newer version of Stackroom. Upgrade this one first.")
        if not contents.models or not all(map(is_plain_name, contents.models)):
            raise ValueError("no plain list of models")
        if not 1 <= contents.part <= contents.parts <= _MOST_PARTS:
            raise ValueError("no such part")
        return part._replace(contents=contents)


@contextlib.contextmanager
def all_parts(file: Path) -> Iterator[list[Part]]:
    """In order, given any one of them. The others lie beside it, and are known by their content."""
    if file.is_dir():
        raise Trouble(f"{file} is a folder. Give a file of the bundle: its name usually ends in {SUFFIX}.")
    with contextlib.ExitStack() as held:
        given = open_part(file, held)
        number, count = given.contents.part, given.contents.parts
        first = file.with_name("".join(file.name.rsplit(f".part{number}", 1)) or file.name) if number > 1 else file
        expected = {other: part_file(first, other) for other in range(1, count + 1)}
        found, faults = {number: given}, {}
        for beside in dict.fromkeys([*expected.values(), *sorted(file.parent.glob(f"*{SUFFIX}"))]):
            if len(found) == count or not beside.is_file():
                continue
            try:
                part = open_part(beside, held)
            except Trouble as trouble:
                faults[beside] = str(trouble)
                continue
            if (part.contents.bundle, part.contents.parts) == (given.contents.bundle, count):
                found.setdefault(part.contents.part, part)
            else:
                faults[beside] = (
                    f"{beside.name} belongs to another bundle than {file.name}, so nothing was installed. "
                    f"Copy all {count} parts of one export into the same folder."
                )
        for other, name in expected.items():
            if other not in found:
                called = "" if name.exists() else f" ({name.name})"
                raise Trouble(
                    faults.get(name)
                    or f"Part {other} of {count} of the bundle{called} is missing, so nothing was installed. "
                    f"Put it in the same folder as {file.name}, and import again."
                )
        yield [found[other] for other in expected]


def one_of_each(files: list[Path]) -> list[Path]:
    """Without the further parts of a bundle that is among them already."""
    kept: dict[str | Path, Path] = {}
    for file in files:
        key: str | Path = file
        with contextlib.suppress(Trouble), contextlib.ExitStack() as held:  # Installing it will report that.
            key = (is_bundle(file) and open_part(file, held).contents.bundle) or file
        kept.setdefault(key, file)
    return list(kept.values())
