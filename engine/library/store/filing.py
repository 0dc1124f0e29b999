"""What a document's path says of it: its folders, a date, and what tells it from files of the same name."""

import contextlib
import datetime
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from engine.library.records import Document, folders_in
from engine.text.dates import dates_in, years_in
from engine.text.periods import iso

_NEAREST = 2  # Folders that describe a file, as in 2024/03/05.md. Those further up describe the computer.


def shared_folders(documents: Iterable[Document]) -> list[str]:
    """Those that hold every document, and so say nothing about any."""
    paths = [document.path for document in documents if not document.retired]
    return folders_in(os.path.commonprefix(paths))  # noqa: RUF071  What follows the last separator is dropped.


def placed(documents: Mapping[str, Document], files: Collection[str] | None, shared: list[str]) -> Iterator[Document]:
    """Those with one of these file names, or all, with their `shown_as` and `folders`."""
    namesakes = defaultdict(list)
    for document in documents.values():
        if files is None or document.file in files:
            namesakes[document.file].append(document)
    home = folders_in(os.path.expanduser("~/"))
    for group in namesakes.values():
        # A kept copy gives way: it does not make the name of a current file longer.
        ever, now = _apart({one.path for one in group}), _apart({one.path for one in group if not one.retired})
        for one in group:
            parts, needed = folders_in(one.path), (ever if one.retired else now)[one.path]
            idle = max(len(above) for above in (shared, home, []) if parts[: len(above)] == above)
            folders = tuple(parts[idle:][-max(_NEAREST, len(needed)) :])
            shown_as = "/".join((*needed, one.file)) if needed else ""
            if (shown_as, folders) != (one.shown_as, one.folders):
                yield replace(one, shown_as=shown_as, folders=folders)


def _apart(paths: Collection[str]) -> dict[str, tuple[str, ...]]:
    """As many of each one's folders as it takes to differ."""
    parts = {path: folders_in(path) for path in paths}
    found: dict[str, tuple[str, ...]] = dict.fromkeys(paths, ())
    for depth in range(1, max(map(len, parts.values()), default=0) + 1) if len(paths) > 1 else ():
        counts = Counter(found.values())
        found = {path: tuple(parts[path][-depth:]) if counts[own] > 1 else own for path, own in found.items()}
    return found


def date_in(path: str, file: str, language: str) -> str:
    """The day, month or year in the file's name, or else in the nearest folders."""
    names = [*folders_in(path)[-_NEAREST:], os.path.splitext(file)[0]]
    tails = ("/".join(names[at:]) for at in reversed(range(len(names))))
    return next((found for tail in tails if _may_be_dated(tail) and (found := _date(tail, language))), "")


def _may_be_dated(name: str) -> bool:
    """Every command that opens the library asks this of every name, and looking for a date is slow."""
    return "19" in name or "20" in name


@lru_cache(maxsize=4096)
def _date(name: str, language: str) -> str:
    for spelling in {name.replace("_", mark): 1 for mark in "- "}:
        for (year, month, day), *others in (span.readings for span in dates_in(spelling, language)):
            if year and not others:
                with contextlib.suppress(ValueError):
                    datetime.date(year, month or 1, day or 1)
                    return iso(year, month, day)
    words = "".join(letter if letter.isalnum() else " " for letter in name).split()
    for word, after in pairwise((*words, "")):
        if word.isascii() and word.isdigit() and years_in(word[:4]):
            if len(word) == len("2024"):  # In "2011-12" the second number is likelier a year.
                monthly = len(after) == 2 and "01" <= after <= "12" and after != str(int(word) + 1)[2:]
                return f"{word}-{after}" if monthly and after.isdigit() else word
            with contextlib.suppress(ValueError):
                return datetime.date.fromisoformat(word).isoformat()
    return ""
