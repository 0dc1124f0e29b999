"""What did the second amendment change? All that it provides is quoted, since any part left out would mislead."""

import re

from engine.evidence.cite import Citations
from engine.evidence.screening import screened
from engine.evidence.units import sentences_in
from engine.library.records import Document
from engine.matter.amendments import is_amendment, is_preamble
from engine.plan.intent import documents_named
from engine.search.places import files_named
from engine.tasks.cells import fully_read
from engine.tasks.task import Events, Lines, Task
from engine.text.figures import figures_in
from engine.text.terms import content_terms

_ASKED = re.compile(
    r"(?:what|which \w+) (?:did|does|do|has|have) (?P<what>.+?) (?:change|amend|alter|do)\w*(?P<of> (?:in|to) .+)?"
    r"|what (?:(?:is|was|has been) )?(?:changed|amended) (?:by|in|with) (?P<by>.+)"
    r"|what (?:are|were) the changes (?:made )?(?:by|in) (?P<made>.+)",
    re.I,
)
_MOST_LINES, _FEWEST_WORDS = 30, 6


def changes(task: Task) -> Events | None:
    if not (asked := _ASKED.fullmatch(task.question.rstrip(" ?."))):
        return None
    named = _meant(task, f"{asked['what'] or asked['by'] or asked['made']}{asked['of'] or ''}")
    return _quoted(task, named[0]) if len(named) == 1 else None


def _meant(task: Task, words: str) -> list[Document]:
    """ "The second amendment" is also "Amendment No. 2"."""
    amendments = list(filter(is_amendment, task.documents))
    if files := files_named(words, amendments):
        return [one for one in amendments if one.id in files]
    figures = list(figures_in(words, "en"))
    for figure in figures:
        words = words.replace(figure.text, "")
    wanted = set(content_terms(words, "en"))
    titled = documents_named(words, amendments)
    named = titled or [one for one in amendments if wanted <= set(content_terms(one.card.opening, "en"))]
    numbers = {figure.value for figure in figures}
    return [one for one in named if wanted and numbers <= {n.value for n in figures_in(_heading(one), "en")}]


def _heading(document: Document) -> str:
    """Its title, or where that is only a filing's label, its first words."""
    card = document.card
    return card.title if "mend" in card.title.casefold() else " ".join(card.opening.split()[:12])


def _quoted(task: Task, document: Document) -> Events:
    outline = task.tools.open_documents.get(task.tools.library, document).outline
    paragraphs = [screened(sentences_in(document, line), task.tools.runtimes)[0] for line in outline.lines]
    provisions = [
        found
        for found in paragraphs
        if sum(len(item.text.split()) for item in found) >= _FEWEST_WORDS and not is_preamble(found[0])
    ]
    lines, quotes = Lines(), [Citations(found).all() for found in provisions[:_MOST_LINES]]
    cut = len(provisions) > _MOST_LINES or not fully_read(document)
    dated = f", dated {document.card.date}," if document.card.date else ""
    problem = "There is more than is shown. Open the document to read the rest." * cut
    lines.add(f"{document.file}{dated} provides:", quotes[0][:1] if quotes else (), problem)
    for cited in quotes:
        lines.add(" ".join(one.quote for one in cited), cited, role="item")
    yield task.done(lines.answer([], [document]))
