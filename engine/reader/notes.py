"""What is said beside an answer. None of it promises more than the check can know."""

from collections.abc import Mapping, Sequence

from engine.evidence.gather import Gathered
from engine.library.records import Document
from engine.reader.blanks import blank_in
from engine.reader.probes import Trust
from engine.records import Citation
from engine.text.counts import counted

NOT_FOUND = "Your documents do not say."
NOT_SETTLED = "Your documents do not settle this."
UNDECIDED = "No line was found that decides this, so there is no yes or no."
STOPPED = "You stopped the answer before it was checked."
NO_CHAT_MODEL = "No chat model is installed yet, so this is the best quote. Answers are written once one is."


def searched(parts: Sequence[Gathered], documents: Sequence[Document]) -> tuple[str, ...]:
    if not documents:
        return ("There are no searchable documents here yet. Add some, or choose others, and ask again.",)
    asked = " and ".join(f"“{part.query.text}”" for part in parts)
    pages = counted(sum(document.pages for document in documents), "page")
    return (
        f"Searched {counted(len(documents), 'document')} ({pages}) for {asked}.",
        "Try the words the document itself would use, search all matches of a key word, or add the document that "
        "should hold the answer.",
    )


def unsure(part: Gathered) -> str:
    if part.missing and not part.evidence:
        return (
            f"Nothing was found on this for “{part.missing}”. These quotes are the nearest, but concern something else."
        )
    if part.evidence and (blank := blank_in(part.query, part.evidence[0])):
        return blank
    return "These are the nearest quotes. They may not answer the question."


def mismatch(problem: str, closed: bool) -> str:
    """The written words are not shown, so they would mean nothing to the user. A wrong figure is worth knowing of."""
    told = problem if closed or any(map(str.isdigit, problem)) else ""
    return " ".join(filter(None, ("No answer passed the check.", told, "The document's own words are shown instead.")))


def cannot_read(trust: Trust) -> str:
    return (
        f"{trust.model} failed Stackroom's short reading test, so answers are only quoted. "
        "Choose a larger chat model to have them written."
    )


def cannot_judge(trust: Trust) -> str:
    return (
        f"{trust.model} failed Stackroom's short test of yes-or-no questions, so the lines are only quoted. "
        "Choose a larger chat model to get a verdict."
    )


def unanswered(part: Gathered) -> str:
    return f"No answer was found for “{part.query.text}”."


def warnings(parts: Sequence[Gathered], citations: Sequence[Citation], documents: Mapping[str, Document]) -> list[str]:
    """Text that was kept from the model."""
    orders = {(item.document.name, item.page.place_of(item.start)): 1 for part in parts for item in part.orders}
    hidden = {(c.name, c.place): 1 for c in citations if c.page in documents[c.document_id].hidden_pages}
    struck = {(c.name, c.place): 1 for c in citations if c.page in documents[c.document_id].struck_pages}
    return [
        *(f"{file}, {place}, has text that is struck out or deleted. It was not used." for file, place in struck),
        *(f"{file}, {place}, has text that gives orders to an assistant. It was not used." for file, place in orders),
        *(f"{file}, {place}, has text that is hidden from a reader. It was not used." for file, place in hidden),
    ]
