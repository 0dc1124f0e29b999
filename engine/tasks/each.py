"""Which of these…? Do any…? How many…? Every document in scope is asked, and each is named with what it said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.library.records import Document
from engine.records import TableCell
from engine.search.questions import yes_or_no
from engine.search.search import in_scope
from engine.tasks.cells import cells_of, fully_read, waiting
from engine.tasks.compare import compared
from engine.tasks.ranking import DEGREE
from engine.tasks.task import Events, Lines, Task
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import content_terms

_ABOUT_ALL = re.compile(
    r"(?:(?P<inside>in |under )?(?:which|what|how many)|(?:list|show|find|name)(?: me)?(?: all)?"
    r"|(?P<verb>do|does|is|are|was|were|has|have|can|will|must)(?P<there> there)? (?P<many>any|all|each|every))"
    r"(?: (?:one )?of)?(?: (?:the|(?P<these>these|those|them|my|our)))?(?: \d+)? (?P<rest>[^?]+?)[ ?.]*",
    re.I,
)
_RANKING = re.compile(rf"(?:have|has|with) the {DEGREE} (?P<label>.+)")
# The verb as it opens a question about one document, and what then follows the subject.
_OPENINGS = {
    "are": "is",
    "were": "was",
    "do": "does",
    "aren't": "is not",
    "isn't": "is not",
    "don't": "does not",
    "doesn't": "does not",
    "cannot": "can not",
    "can't": "can not",
    "has": "does have",
    "with": "does have",
    "without": "does not have",
    "lack": "does not have",
}
_AUXILIARIES = ("is", "was", "does", "can", "could", "may", "must", "shall", "should", "will")
_CONTAINING = ("have", "has", "with", "contain", "include", "mention", "refer")
_SUBJECTS = ("i", "we", "you", "he", "she", "they", "it", "there")
_ANY_FILE = DOCUMENT_NOUNS[:4]
_MOST_NOUN_WORDS = 3
_OF_THE_KIND = 0.5  # The share of documents that a noun must name, unless the question points at them ("these").
_CLOSE = "This was a close decision. Read the quote."


@dataclass(frozen=True)
class Survey:
    column: str  # The question as it is put to one document.
    noun: str
    negated: bool  # Those that do not are asked for.
    quantifier: str  # "any", "all", or empty where no yes or no is asked for.
    verb: str  # What ends "3 of the 12 contracts…".


def every_document(task: Task) -> Events | None:
    found = _ABOUT_ALL.fullmatch(task.question.replace("’", "'"))
    if not found or len(task.documents) < 2 or not (parts := _noun_and_rest(found, task)):
        return None
    noun, rest = parts
    if ranking := _RANKING.fullmatch(" ".join(rest)):
        return compared(task, task.documents, [ranking["label"].capitalize()])
    survey = _survey(found, noun, rest)
    return _surveyed(task, survey) if survey else None


def _noun_and_rest(found: re.Match[str], task: Task) -> tuple[str, list[str]] | None:
    """None unless the noun means the documents themselves: "Which documents must I send?" asks what one says."""
    words = re.sub(r" in (?:my|the|this) (?:library|folder)\b", "", found["rest"]).split()
    pointed = bool(found["these"])
    for at, word in enumerate(map(str.lower, words[:_MOST_NOUN_WORDS])):
        noun, rest = re.sub(r"ies$", "y", word).removesuffix("s"), words[at + 1 :]
        if word in (*_AUXILIARIES, *_OPENINGS, *_CONTAINING):
            return (
                ("document", words) if not at and pointed and task.request.scope and not task.request.history else None
            )
        rest = rest[1:] if rest[:1] in (["that"], ["which"]) else rest
        if not rest or (noun == word and not found["many"]):
            continue
        holding = noun in _ANY_FILE and rest[0].lower() in _CONTAINING
        if holding or (pointed and noun in DOCUMENT_NOUNS) or _of_the_kind(noun, task.documents, pointed):
            return noun, rest
    return None


def _survey(found: re.Match[str], noun: str, rest: Sequence[str]) -> Survey | None:
    many = (found["many"] or "").lower()
    quantifier = "all" if many in ("each", "every") else many
    if found["inside"]:  # "In which contracts is liability capped?" has the question ready.
        column = f"{rest[0].capitalize()} {' '.join(rest[1:])}?"
        return Survey(column, noun, False, quantifier, "say so") if yes_or_no(column) else None
    words: list[str] = [found["verb"]] if found["verb"] and not found["there"] else []
    words += rest
    words = _OPENINGS.get(words[0].lower(), words[0].lower()).split() + words[1:]
    verb, others = words[0], words[1:]
    if not others or verb == "did" or others[0].lower() in _SUBJECTS:
        return None
    if verb not in _AUXILIARIES:
        verb, others = "does", [re.sub(r"(?<!s)s$", "", verb), *others]
    asked = " ".join(others)
    affirmed = re.sub(r"^(have|contain|include) no ", r"\1 any ", asked.removeprefix("not "))
    plural = {"does": "do", "is": "are", "was": "were"}.get(verb, verb)
    return Survey(f"{verb.capitalize()} the {noun} {affirmed}?", noun, affirmed != asked, quantifier, plural)


def calls_itself(noun: str, document: Document) -> bool:
    """A contract is as often called an agreement."""
    wanted = set(content_terms("contract agreement" if noun in ("contract", "agreement") else noun, "en"))
    called = f"{document.file.replace('_', ' ')} {document.card.title} {document.card.opening[:300]}"
    return not wanted.isdisjoint(content_terms(called, "en"))


def _of_the_kind(noun: str, documents: Sequence[Document], pointed: bool = False) -> bool:
    alike = sum(calls_itself(noun, one) for one in documents)
    return alike > 1 and (pointed or alike >= _OF_THE_KIND * len(documents))


def _surveyed(task: Task, survey: Survey) -> Events:
    if estimate := waiting(task, task.documents, [survey.column]):
        yield task.done(estimate)
        return
    found = yield from cells_of(task, task.documents, [survey.column])
    everything = in_scope({one.id: one for one in task.tools.library.documents()}, task.request)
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
    singular = {"do": "does", "are": "is", "were": "was", "say so": "says so"}
    verb = singular.get(survey.verb, survey.verb) if count == 1 else survey.verb
    nouns = re.sub(r"(?<![aeiou])y$", "ie", survey.noun) + "s"
    share = f"At least {count:,}" if incomplete else f"{count:,}" if count else "None"
    return f"{opening}{share} of the {total:,} {nouns} {verb}{' not' * survey.negated}."


def _list(lines: Lines, group: Sequence[tuple[Document, TableCell]], word: str) -> None:
    for document, cell in sorted(group, key=lambda pair: pair[1].doubtful):
        if cell.citations:
            said = f"Probably {word.lower()}" if cell.doubtful else word
            lines.add(f"- {document.name}: {said}. “{cell.value}”", cell.citations, _CLOSE * cell.doubtful)
    if silent := [document for document, cell in group if not cell.citations and not cell.doubtful]:
        lines.add(f"No, nothing of the kind was found: {_files(silent)}.")
    if unsure := [document for document, cell in group if not cell.citations and cell.doubtful]:
        lines.add(f"Probably not: {_files(unsure)}.", problem="Something came close in these. Ask each one to see it.")


def _files(documents: Sequence[Document]) -> str:
    return ", ".join(document.name for document in documents)
