"""Documents chosen by what people know of them. The window filters its list with this, so it imports little."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.library.records import Document, folders_in
from engine.search.records import Request
from engine.text.periods import within
from models.trouble import Trouble


@dataclass(frozen=True)
class Filter:
    """A document must meet every part that is set, and one value of each."""

    tags: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()  # A path from the root, or some folders of one: "Acme/2023".
    kinds: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()  # Words of a name or a role.
    first: str = ""  # ISO 8601, to the day, the month or the year.
    last: str = ""

    def __bool__(self) -> bool:
        return self != Filter()

    def holds(self, one: Document) -> bool:
        return (
            (not self.tags or any(_folded(tag) in map(_folded, one.tags) for tag in self.tags))
            and (not self.folders or any(_is_in(one, folder) for folder in self.folders))
            and (not self.kinds or any(_is_a(one, kind) for kind in self.kinds))
            and (not self.parties or any(_has(" ".join(own), name) for name in self.parties for own in one.parties))
            and (not (self.first or self.last) or within(one.date, self.first, self.last))
        )

    def undated(self, documents: Iterable[Document]) -> int:
        """How many it leaves out only because no date is known for them."""
        rest = replace(self, first="", last="")
        return sum(not one.date and rest.holds(one) for one in documents) if rest != self else 0


def picked(request: Request, documents: Iterable[Document], keep_names: bool = True) -> Request:
    """Confined to the documents whose names follow an @, if any do."""
    question, ids = request.question, list[str]()
    for one in sorted(documents, key=lambda one: -len(one.name)) if "@" in question else ():
        before, mention, after = question.partition(f"@{one.name}")
        if mention and not before[-1:].isalnum() and not after[:1].isalnum():
            if request.scope is not None and one.id not in request.scope:
                raise Trouble(f"{one.name} is not among the documents chosen. Choose it too, or leave its name out.")
            question, ids = question.replace(mention, one.name * keep_names).strip(), [*ids, one.id]
    return replace(request, question=question, scope=tuple(ids)) if ids else request


def _is_in(document: Document, folder: str) -> bool:
    wanted, rooted = "/".join(folders_in(f"{folder}/")), folder.startswith(("/", "\\"))
    paths = (f"/{'/'.join(folders_in(path))}/" for path in document.paths or (document.path,))
    return any(
        f"{path}/".startswith(f"/{wanted}/") if rooted else _folded(f"/{wanted}/") in _folded(path) for path in paths
    )


def _is_a(document: Document, kind: str) -> bool:
    """By its kind or its format. Of one that does not say what it is, a word of its title will do."""
    names = (document.kind, document.format, document.file.rpartition(".")[2])
    unsaid = not (document.card.kind or document.card.mail or "kind" in document.corrected)
    return _folded(kind) in map(_folded, names) or (unsaid and _has(document.card.title, kind))


def _has(text: str, words: str) -> bool:
    own, wanted = ("".join(c if c.isalnum() else " " for c in _folded(one)).split() for one in (text, words))
    return bool(wanted) and all(word in own or (not word.isascii() and word in _folded(text)) for word in wanted)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
