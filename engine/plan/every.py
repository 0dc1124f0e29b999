"""Which of these…? Do any…? How many…? Every document in scope is asked, and each is named with what it said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.library.records import Document
from engine.plan.cells import cells_of, fully_read, waiting
from engine.plan.task import Events, Lines, Task
from engine.records import TableCell
from engine.search.search import in_scope
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import content_terms

_ABOUT_ALL = re.compile(
    r"(?:(?:which|what|(?P<count>how many))|(?:list|show|find|name)(?: me)?(?: all)?"
    r"|(?P<verb>do|does|is|are|was|were|has|have|can|will|must)(?P<there> there)? (?P<many>any|all|each|every))"
    r"(?P<of> (?:one )?of)?(?: (?:the|(?P<these>these|those|them|my|our)))?(?: \d+)? (?P<rest>.+?)[ ?.]*",
    re.I,
)
_SINGULAR = {"are": "is", "were": "was", "do": "does", "don't": "does not", "doesn't": "does not", "aren't": "is not"}
_AUXILIARIES = ("is", "was", "does", "did", "can", "cannot", "could", "may", "must", "shall", "should", "will")
_SUBJECTS = ("i", "we", "you", "he", "she", "they", "it", "the", "a", "an", "my", "our", "there")
_MOST_NOUN_WORDS = 3
_OF_THE_KIND = 0.5  # The share of documents that a noun must name, unless the question points at them ("these").
_CLOSE = "This was a close decision. Read the quote."


@dataclass(frozen=True)
class Survey:
    column: str  # The question as it is put to one document.
    noun: str
    negated: bool  # Those that do not are asked for.
    quantifier: str  # "any", "all", or empty where no yes or no is asked for.


def every_document(task: Task) -> Events | None:
    found = _ABOUT_ALL.fullmatch(task.question.replace("’", "'"))
    survey = found and len(task.documents) > 1 and _survey(found, task)
    return _surveyed(task, survey) if survey else None


def _survey(found: re.Match[str], task: Task) -> Survey | None:
    words = re.sub(r" in (?:my|the|this) (?:library|folder)\b", "", found["rest"]).split()
    pointed = bool(found["these"])
    length = next((at + 1 for at, word in enumerate(words[:_MOST_NOUN_WORDS]) if _names_them(word, task, pointed)), 0)
    if any(_is_verb(word) for word in words[:length]) or "?" in found["rest"]:
        return None
    noun, rest = words[length - 1].lower().removesuffix("s") if length else "document", words[length:]
    if not length and not (pointed and found["of"] and rest and _is_verb(rest[0]) and task.request.scope):
        return None
    relative = rest[:1] in (["that"], ["which"])
    rest = ["have", *rest[1:]] if rest[:1] == ["with"] else ["lack", *rest[1:]] if rest[:1] == ["without"] else rest
    inverted = [found["verb"]] if found["verb"] and not found["there"] else []
    first, *others = [*inverted, *rest[relative:]] or [""]
    verb, *others = [*_SINGULAR.get(first.lower(), first.lower()).split(), *others] or [""]
    # "Which documents must I send?" and "Which documents are needed?" ask what one document says.
    if not others or (verb in _AUXILIARIES and not pointed and not _of_the_kind(noun, task.documents)):
        return None
    if verb in _AUXILIARIES and others[0].lower() in _SUBJECTS[: 7 if inverted or verb in ("is", "was") else None]:
        return None
    if verb not in _AUXILIARIES:
        verb, others = "does", ["have" if verb == "has" else re.sub(r"(?<!s)s$", "", verb), *others]
    asked = " ".join(others)
    affirmed = re.sub(r"^not |(?<=^have )no |(?<=^contain )no ", "", re.sub(r"^lack ", "have ", asked))
    quantifier = {"each": "all", "every": "all"}.get(many := (found["many"] or "").lower(), many)
    column = f"{verb.removesuffix('not').capitalize()} the {noun} {affirmed}?"
    return Survey(column, noun, affirmed != asked or verb == "cannot", quantifier)


def _is_verb(word: str) -> bool:
    return word.lower() in (*_AUXILIARIES, *_SINGULAR, "has", "have", "contain", "include", "mention")


def _names_them(word: str, task: Task, pointed: bool) -> bool:
    """Whether the noun means the documents themselves, rather than things that they speak of."""
    noun = word.lower().removesuffix("s")
    singly = noun == word.lower() and not re.search(r"\b(?:any|each|every)\b", task.question, re.I)
    anything = noun in DOCUMENT_NOUNS and (pointed or noun in DOCUMENT_NOUNS[:4])
    return not singly and (anything or _of_the_kind(noun, task.documents, pointed))


def _of_the_kind(noun: str, documents: Sequence[Document], pointed: bool = False) -> bool:
    """Whether the documents call themselves so. A contract is as often called an agreement."""
    wanted = set(content_terms("contract agreement" if noun in ("contract", "agreement") else noun, "en"))
    called = (f"{one.file.replace('_', ' ')} {one.card.title} {one.card.opening[:300]}" for one in documents)
    alike = sum(not wanted.isdisjoint(content_terms(words, "en")) for words in called)
    return alike > 1 and (pointed or alike >= _OF_THE_KIND * len(documents))


def _surveyed(task: Task, survey: Survey) -> Events:
    if estimate := waiting(task, task.documents, [survey.column]):
        yield task.done(estimate)
        return
    found = yield from cells_of(task, task.documents, [survey.column])
    everything = in_scope({one.id: one for one in task.bench.library.documents()}, task.request)
    cells = {one.id: found[one.id, survey.column] for one in everything if (one.id, survey.column) in found}
    # Unread pages cannot take back a clause that was found.
    settled = [(one, cells[one.id]) for one in everything if one.id in cells]
    settled = [(one, cell) for one, cell in settled if cell.citations or fully_read(one)]
    unread = [one for one in everything if all(one is not other for other, _ in settled)]
    yes = [(one, cell) for one, cell in settled if cell.yes_no == "yes"]
    no = [(one, cell) for one, cell in settled if cell.yes_no != "yes"]
    wanted = no if survey.negated else yes

    lines = Lines()
    close = sum(cell.doubtful for _, cell in settled)
    problem = "Some documents were not fully read." if unread else "Some decisions were close." if close else ""
    grounds = [citation for _, cell in wanted for citation in cell.citations[:1]]
    lines.add(_head(survey, len(wanted), len(everything), bool(unread)), grounds, problem)
    for group, word in ((no, "No"), (yes, "Yes")) if survey.negated else ((yes, "Yes"), (no, "No")):
        _list(lines, group, word)
    if unread:
        lines.add(f"Not fully read: {_files(unread)}.", problem="What was not read may change the answer.")
    note = f"Each document was asked: “{survey.column}” Finding nothing in a long one is weaker than a clear no."
    yield task.done(replace(lines.answer([note], everything), table_column=survey.column))


def _head(survey: Survey, count: int, total: int, incomplete: bool) -> str:
    holds = count > 0 if survey.quantifier == "any" else count == total
    opening = "" if not survey.quantifier or (incomplete and not holds) else "Yes. " if holds else "No. "
    least = "At least " if incomplete else ""
    verb = {"Does": "do", "Is": "are", "Was": "were"}.get(first := survey.column.split()[0], first.lower())
    verb = first.lower() if count == 1 else verb
    return f"{opening}{least}{count:,} of the {total:,} {survey.noun}s {verb}{' not' * survey.negated}."


def _list(lines: Lines, group: Sequence[tuple[Document, TableCell]], word: str) -> None:
    for document, cell in sorted(group, key=lambda pair: pair[1].doubtful):
        if cell.citations:
            said = f"Probably {word.lower()}" if cell.doubtful else word
            lines.add(f"- {document.file}: {said}. “{cell.value}”", cell.citations, _CLOSE * cell.doubtful)
    if silent := [document for document, cell in group if not cell.citations and not cell.doubtful]:
        lines.add(f"No, nothing of the kind was found: {_files(silent)}.")
    if unsure := [document for document, cell in group if not cell.citations and cell.doubtful]:
        lines.add(f"Probably not: {_files(unsure)}.", problem="Something came close in these. Ask each one to see it.")


def _files(documents: Sequence[Document]) -> str:
    return ", ".join(document.file for document in documents)
