"""Comparing documents: each is asked alone, and its value is given under its own name."""

import re
from collections.abc import Sequence

from engine.library.records import Document
from engine.records import TableCell
from engine.search.places import files_named
from engine.search.questions import opening_word
from engine.tasks.cells import cells_of, fully_read, waiting
from engine.tasks.ranking import DEGREE, add_leader
from engine.tasks.summary import summary
from engine.tasks.task import Events, Lines, Task
from engine.text.dates import MONTHS
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.names import names_in
from engine.text.terms import content_terms

_MOST_IN_SCOPE, _MOST_VALUES = 8, 4
_NOUN = rf"(?:{'|'.join(DOCUMENT_NOUNS)}|lease|licen[cs]e|polic(?:y|ie)|deed|version)s?"
_SEVERAL = re.compile(r"\b(?:and|or|vs|versus|compar\w+|differ\w*|both|each|two|three|longe\w+|same)\b", re.I)
_COMPARING = re.compile(
    r"\b(?:compar\w+|contrast|differ(?:s|ent|ences?)?|versus|vs|the same|side by side"
    rf"|(?:the |an? ){DEGREE})\b\.?",
    re.I,
)
_POINTING = re.compile(
    rf"\b(?:(?:each|both|either)(?: of)?(?: the| these)?(?: two| three)?|these(?: two| three)?"
    rf"|the (?:two|three)) {_NOUN}\b"
    rf"|(?<=\bwhich ){_NOUN}\b|\b(?:each of them|them)\b|(?<=\bin )(?:each|both)\W*$",
    re.I,
)
_UNSEEN = "Only its likeliest passages were read, so it may say this elsewhere."
_MARK = "\ue000"  # Stands where a document was named.
_NAMING = re.compile(
    rf"(?:(?:\b(?:in|of|for|under|between|across|from|to) )?(?:both )?(?:the )?{_MARK}(?:['’]s)?(?: {_NOUN}\b)?"
    rf"(?:,? (?:and|or|with|to|vs\.?|versus)\b|,)? ?)+(?:both |each )?",
    re.I,
)
_SAYING = re.compile(r"^what do(?:es)? (?:the document )?(?:say|provide) (?:about|on) ", re.I)


def comparison(task: Task) -> Events | None:
    if not _SEVERAL.search(task.question):
        return None
    documents, marked = _named(task)
    return compared(task, documents, columns_of(marked)) if len(documents) > 1 else None


def _named(task: Task) -> tuple[list[Document], str]:
    """The documents that are set side by side, and the question with a mark for each mention of them."""
    question, by_id = task.question, {one.id: one for one in task.documents}
    names = files_named(question, task.documents)
    comparing = _COMPARING.search(question)
    # "Are Acme and Brill both Irish?" is about two firms. It takes "the Acme and Brill contracts" to mean documents.
    if len(names) < 2 and re.search(rf"\b{_NOUN}\b", question, re.I):
        names = _by_party(task, names)
    if len(names) > 1:
        keys = sorted(names, key=lambda key: question.find(names[key]))
        for name in sorted(names.values(), key=len, reverse=True):
            question = question.replace(name, _MARK)
        return [by_id[key] for key in keys], question
    pointing = _POINTING.search(question)
    # Without a scope, or with many documents, "each document" is a question for a table.
    few = len(by_id) <= (_MOST_IN_SCOPE if comparing or task.request.scope else 3)
    bare = (
        task.request.scope
        and question.lower().startswith("compare")
        and not re.search(r"\b(?:and|with|to)\b", question)
    )
    if few and not names and (bare or (pointing and (comparing or pointing[0].lower().startswith(("each", "both"))))):
        return task.documents, _POINTING.sub(_MARK, question)
    return [], question


def _by_party(task: Task, files: dict[str, str]) -> dict[str, str]:
    """Names that each stand in the parties, title or file name of just one document."""
    found = dict(files)
    names = [re.sub(rf" {_NOUN}$", "", name, flags=re.I) for name in names_in(task.question, "en")]
    task.tools.directory.follow(task.tools.library.searchable())
    for name in names if len(names) + len(files) > 1 else ():
        wanted, known = set(content_terms(name, "en")), task.tools.directory.about(name, "en")
        holders = [one.id for one in task.documents if one.id in known and wanted and wanted <= _called(one)]
        if len(holders) == 1:
            found.setdefault(holders[0], name)
    return found


def _called(document: Document) -> set[str]:
    card = document.card
    parties = (word for term, name in card.parties for word in (name, term * (term.isupper() or term in name)))
    words = " ".join((re.sub(r"[_.-]", " ", document.file), card.title, *parties, *card.names[:1]))
    return set(content_terms(words, "en")) - set(content_terms(" ".join(MONTHS), "en"))


def columns_of(marked: str) -> list[str]:
    """What is asked of each document. Empty if nothing in particular is."""
    comparing = _COMPARING.search(marked)
    subject = re.search(rf"\b(?:(do|does)|(is|are)) (?:both |each of )?(?:the )?{_MARK}", marked, re.I)
    plain = " ".join(_NAMING.sub("the document " if subject and not comparing else "", marked).split()).strip(" ,:.?")
    plain = re.sub(
        r"\b([Dd])o the document", r"\1oes the document", plain.replace("Are the document", "Is the document")
    )
    plain = plain.removesuffix(" respectively").rstrip(" ,")
    comparing = _COMPARING.search(plain)
    stating = re.match(r"what (?:is|are|was|were) ", plain, re.I)
    if not comparing and not stating and not _SAYING.match(plain) and opening_word(f"{plain}?"):
        return [f"{plain[0].upper()}{plain[1:]}?"]
    labels = (_trimmed(part) for part in re.split(r",| and ", _COMPARING.sub("", _SAYING.sub("", plain))))
    return [label for label in dict.fromkeys(labels) if label][:_MOST_VALUES]


def _trimmed(words: str) -> str:
    """Without the function words at its ends."""
    parts = words.split()
    own = [at for at, word in enumerate(parts) if content_terms(word, "en") and not re.fullmatch(_NOUN, word, re.I)]
    last = len(parts) - 1 if own and re.fullmatch(_NOUN, parts[-1], re.I) else own[-1] if own else 0
    label = " ".join(parts[own[0] : last + 1]) if own else ""
    return label[:1].upper() + label[1:]


def compared(task: Task, documents: Sequence[Document], columns: Sequence[str]) -> Events:
    if not columns:
        yield from summary(task, documents)
        return
    if estimate := waiting(task, documents, columns):
        yield task.done(estimate)
        return
    cells = yield from cells_of(task, documents, columns)
    lines = Lines()
    if len(columns) == 1 and not columns[0].endswith("?"):
        add_leader(lines, task.question, columns[0], [(one, cells.get((one.id, columns[0]))) for one in documents])
    for column in columns:
        for document in documents:
            name = f"{column}, {document.file}" if len(columns) > 1 else document.file
            _value(task, lines, document, name, cells.get((document.id, column)))
    yield task.done(lines.answer(["Each document was asked alone."], documents))


def _value(task: Task, lines: Lines, document: Document, name: str, cell: TableCell | None) -> None:
    doubt = "This was a close decision. Read the document." if cell and cell.doubtful else ""
    if cell and cell.value:
        lines.add(f"- {name}: {_said(cell, cell.value)}", cell.citations, doubt)
    elif not cell or not fully_read(document):
        lines.add(f"- {name}: not fully read.", problem="What was not read may say.")
    else:
        lines.add(f"- {name}: silent; nothing on this was found.", problem=doubt or _UNSEEN)


def _said(cell: TableCell, value: str) -> str:
    """A value comes with its sentence, which may hold a condition."""
    if cell.yes_no:
        return f"{cell.yes_no.title()}. “{value}”"
    quote = " ".join(one.quote for one in cell.citations)
    return f"“{value}”" if quote == value else f"{value}, from “{quote}”"
