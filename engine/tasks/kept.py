"""What a chronology and a review share: each entry is kept as it is made, so that a job resumes where it stopped."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from engine.reader.read import Stopped
from engine.records import Entries, Entry

ASK_FIRST_ABOVE = 180  # Seconds.


class Kept(Protocol):
    def of(self, documents: Collection[str]) -> dict[str, Entry]: ...

    def put(self, entry: Entry) -> None: ...


class Unkept(dict[str, Entry]):
    """For the length of one task."""

    def of(self, documents: Collection[str]) -> dict[str, Entry]:
        return dict(self)

    def put(self, entry: Entry) -> None:
        self[entry.key] = entry


@dataclass(frozen=True)
class Work:
    """One step for each key, and how the entries made so far are put together."""

    documents: Sequence[str]
    steps: Mapping[str, Callable[[], Entry]]
    seconds: Callable[[str], float]  # A guess, for the step of this key.
    gathered: Callable[[Mapping[str, Entry], int, float], Entries]  # From those made, and the steps and seconds left.

    def so_far(self, kept: Kept) -> Entries:
        known = kept.of(self.documents)
        left = [key for key in self.steps if key not in known]
        return self.gathered(known, len(left), sum(map(self.seconds, left)))

    def rest(self, kept: Kept, stopped: Callable[[], bool]) -> Iterator[Entry]:
        known = kept.of(self.documents)
        with suppress(Stopped):
            for step in (step for key, step in self.steps.items() if key not in known):
                if stopped():
                    return
                kept.put(entry := step())
                yield entry


def key_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]
