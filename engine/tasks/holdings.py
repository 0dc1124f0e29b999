"""Questions about the library itself: which files it holds, how many, and which are newest."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import PurePath

from engine.library.records import Document
from engine.parsing.formats import SUFFIXES
from engine.search.questions import words_of
from engine.search.search import in_scope
from engine.tasks.each import calls_itself
from engine.tasks.task import Events, Lines, Task
from engine.text.counts import counted
from engine.text.documents import DOCUMENT_NOUNS

_FILES = frozenset({"file", "files", "document", "documents", "doc", "docs", "filenames", "library"})
_NEWEST, _OLDEST = frozenset({"newest", "latest", "recent", "recently", "last"}), frozenset({"oldest", "earliest"})
_LONGEST, _SHORTEST = frozenset({"longest", "largest", "biggest"}), frozenset({"shortest", "smallest"})
_ADDING = frozenset({"add", "added", "give", "given", "gave", "upload", "uploaded", "loaded", "indexed", "imported"})
_ASKING = frozenset({"list", "name", "names", "show", "which", "what", "what's", "many", "count"})
# A question with any other word is about what the documents say.
_IDLE = frozenset(
    words_of(
        "a access all altogether and are at by called can could currently date did do does every folder for got has "
        "have here how i i've in is me most my now number of our page pages please read see so tell that the their "
        "there these this to total us was we were you your"
    )
)
_MOST_NAMED, _FEW = 200, 5


def holdings(task: Task) -> Events | None:
    words = set(words_of(task.question))
    kinds = {word for word in words - _FILES if word.removesuffix("s") in DOCUMENT_NOUNS}
    kinds = kinds if (words & (_NEWEST | _OLDEST) and "which" in words) or "library" in words else set()
    words = (words - kinds) | ({"document"} if kinds else set())
    endings = {word: ending for word in words if (ending := f".{word.removesuffix('s')}") in SUFFIXES}
    endings = {word: ending for word, ending in endings.items() if word not in _FILES}
    ordering = _NEWEST | _OLDEST | _LONGEST | _SHORTEST
    if words - _FILES - ordering - _ADDING - _ASKING - _IDLE - endings.keys() or words.isdisjoint(_ASKING):
        return None
    # "What is the name of this document?" asks for its title.
    several = any(word.endswith("s") or word == "library" for word in words & (_FILES | endings.keys()))
    if not (several or (words & (ordering | {"pages"}) and words & (_FILES | endings.keys()))):
        return None
    documents = in_scope({one.id: one for one in task.tools.library.documents()}, task.request)
    kept = [one for one in documents if not endings or PurePath(one.file).suffix.lower() in endings.values()]
    kept = [one for one in kept if all(calls_itself(kind.removesuffix("s"), one) for kind in kinds)]
    if kinds and not kept:
        return None
    where = "in your library" if task.request.scope is None else "chosen"
    return _listed(task, words, kept, f"of that kind {where}" if kinds else where)


def _listed(task: Task, words: set[str], documents: Sequence[Document], where: str) -> Events:
    lines = Lines()
    ordered, head, detail = _ordered(words, documents)
    pages = counted(sum(one.pages for one in documents), "page")
    lines.add(head or f"{counted(len(documents), 'document')} {where}, with {pages}.")
    shown = ordered[: _FEW if head else _MOST_NAMED]
    for one in shown:
        state = "" if one.state in ("searchable", "complete") else f"not read: {one.state}"
        about = "; ".join(filter(None, (detail(one), state)))
        lines.add(f"• {one.name}" + (f" ({about})" if about else ""))
    notes = ["This comes from the library's list of files, not from their text."]
    if not head and len(shown) < len(ordered):
        notes.append(f"Only the first {len(shown)} are named here. The list of documents has them all.")
    yield task.done(lines.answer(notes, shown))


def _ordered(words: set[str], documents: Sequence[Document]) -> tuple[list[Document], str, Callable[[Document], str]]:
    """In the order asked for, with the sentence that says which that is, and what to show beside each."""
    if documents and words & (_LONGEST | _SHORTEST):
        longest = bool(words & _LONGEST)
        ordered = sorted(documents, key=lambda one: (one.pages, one.size), reverse=longest)
        head = f"The {'longest' if longest else 'shortest'} is {ordered[0].file}."
        return ordered, head, lambda one: counted(one.pages, "page")
    if documents and words & (_NEWEST | _OLDEST):
        newest, dated = bool(words & _NEWEST), [one for one in documents if one.card.date]
        if dated and not words & _ADDING:
            ordered = sorted(dated, key=lambda one: one.card.date, reverse=newest)
            among = "" if len(dated) == len(documents) else f" of the {len(dated)} that state one"
            head = f"{ordered[0].file} has the {'latest' if newest else 'earliest'} date{among}."
            return ordered, head, lambda one: f"dated {one.card.date}"
        ordered = sorted(documents, key=lambda one: one.added, reverse=newest)
        head = f"{ordered[0].file} was added {'last' if newest else 'first'}."
        return ordered, head, lambda one: f"added {datetime.fromtimestamp(one.added).astimezone():%Y-%m-%d %H:%M}"
    return sorted(documents, key=lambda one: one.file.casefold()), "", lambda _: ""
