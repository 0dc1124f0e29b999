"""Watches the library from the engine process, and tells the window only what changed."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.engine import Engine
from engine.library.records import Document
from engine.parsing.pages import Card
from gui.link.records import Changes, Status
from models.trouble import Trouble

_LOOK_SECONDS = 0.2
_ADVICE_SECONDS = 2.0  # Advice reads the models folder and every document, so it is refreshed less often.
_BATCH = 500  # Documents in one message. Unpickling holds the window's interpreter for about 5 ms a batch.


def news(engine: Engine, known: Sequence[str], stop: threading.Event) -> Iterator[Changes | Status | str]:
    """`known` are the ids that the window already lists. Strings are notices."""
    writer = _Writer(engine, stop)
    told: dict[str, Document | None] = dict.fromkeys(known)
    status, changes, advised = None, None, -_ADVICE_SECONDS
    while not stop.is_set():
        progress = engine.indexer.progress()
        if progress.changes != changes:
            changes, now = progress.changes, {one.id: one for one in engine.library.documents()}
            yield from _differences(told, now)
            told, deleted = dict(now), sum(one.retired == "deleted" for one in engine.library.retired())
        if time.monotonic() - advised > _ADVICE_SECONDS:
            advised, stale, suggestion = time.monotonic(), engine.indexer.stale(), engine.suggestion()
            skipped, outdated = len(engine.library.skipped()), engine.indexer.outdated()
        watched = tuple(map(str, engine.indexer.watched()))
        collections, erasing = engine.library.collections.all(), engine.library.erasing
        fresh = Status(
            progress, collections, watched, skipped, stale, suggestion, writer.refusal, erasing, outdated, deleted
        )
        if fresh != status:
            yield (status := fresh)
        yield from engine.runtimes.notices()
        stop.wait(_LOOK_SECONDS)


def _differences(told: dict[str, Document | None], now: dict[str, Document]) -> Iterator[Changes]:
    changed = [one for id, one in now.items() if told.get(id) is not one and told.get(id) != one]
    for start in range(0, len(changed), _BATCH):
        yield Changes(tuple(replace(one, card=_listed(one.card)) for one in changed[start : start + _BATCH]))
    if gone := tuple(told.keys() - now.keys()):
        yield Changes((), gone)


def _listed(card: Card) -> Card:
    """What the list shows and filters by."""
    return Card(card.title, parties=card.parties, date=card.date, kind=card.kind, mail=card.mail)


class _Writer:
    """Keeps trying to become the library's writer, while the window can already read."""

    def __init__(self, engine: Engine, stop: threading.Event) -> None:
        self.refusal = ""
        threading.Thread(target=self._insist, args=(engine, stop), daemon=True).start()

    def _insist(self, engine: Engine, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                engine.indexer.start()
            except Trouble as trouble:
                self.refusal = str(trouble)
                stop.wait(_ADVICE_SECONDS)
            else:
                self.refusal = ""
                return
