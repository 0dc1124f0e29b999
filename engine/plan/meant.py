"""Files that a request means by their date or size: "the latest", "the one I just added"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.check.written import SURE
from engine.library.records import Document
from engine.reader.prompts import requests as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader


@dataclass(frozen=True)
class Order:
    first: str  # What is said of the first.
    key: Callable[[Document], str | float]  # Empty for a file that has no place in it.
    falling: bool

    def of(self, documents: Sequence[Document]) -> list[Document]:
        return sorted(filter(self.key, documents), key=self.key, reverse=self.falling)


ADDED = Order("was added last", lambda one: one.added, True)
_ORDERS = {
    "New": Order("has the latest date", lambda one: one.card.date, True),
    "Old": Order("has the earliest date", lambda one: one.card.date, False),
    "Long": Order("has the most pages", lambda one: one.pages, True),
    "Short": Order("has the fewest pages", lambda one: one.pages, False),
    "Added": ADDED,
}


def meant_by(reader: Reader | None, request: str) -> Order | bool:
    """The order whose first file is meant, or else whether all the files are."""
    if not reader:
        return False
    chance, word = max(zip(reader.chances(after(prompts.ORDER, request), prompts.ORDERS), prompts.ORDERS, strict=True))
    if word == "Added" or (word in _ORDERS and chance >= SURE):  # A date or a size is otherwise a stray guess.
        return _ORDERS[word]
    return word == "All"
