"""What a reader is given, and what it gives back besides pages."""

import io
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import BinaryIO


@dataclass(frozen=True)
class Source:
    """A stored file, or one that another holds: an attachment, or a picture on a slide."""

    content: Path | bytes
    name: str
    password: str | None = None
    place: str = ""  # Where it is in the file that holds it: "Attachment plan.pdf".
    folder: str = ""  # Of an Outlook message within another, which has no bytes of its own: where it is in `content`.

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> BinaryIO:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    def read(self, count: int = -1) -> bytes:
        with self.open() as file:
            return file.read(count)
