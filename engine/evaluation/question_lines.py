"""Questions as JSON Lines, the format of --batch and of eval's questions.jsonl."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from engine.parsing.pages import Unreadable
from engine.search.records import Turn
from models.trouble import Trouble

_EXAMPLE = '{"question": "...", "in": ["a.pdf"], "history": [{"question": "...", "answer": "..."}]}'


class QuestionLine(msgspec.Struct, frozen=True):
    question: str
    names: tuple[str, ...] | None = msgspec.field(default=None, name="in")
    history: tuple[Turn, ...] | None = None


Line = TypeVar("Line", bound=QuestionLine)


def file_lines(path: Path) -> list[bytes]:
    """The lines in UTF-8, however the file was saved."""
    from engine.parsing.kinds.text import decode

    try:
        return decode(path.read_bytes()).encode().splitlines()
    except OSError as error:
        raise Trouble(f"{path} cannot be read: {error.strerror}. Check the name and its permissions.") from None
    except Unreadable:
        raise Trouble(f"{path} is not text. Save it with one question on each line, like {_EXAMPLE}") from None


def numbered(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers as an editor shows them."""
    for number, line in enumerate(lines, 1):
        if content := line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, content


def parse_line(line: bytes, shape: type[Line]) -> Line:
    try:
        parsed = msgspec.json.decode(line, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Trouble(f"{error}. A line must be UTF-8 and look like {_EXAMPLE}") from None
    if not parsed.question.strip():
        raise Trouble("The question is empty. Type one, or delete the line.")
    return parsed
