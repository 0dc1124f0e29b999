"""A provision: the smallest stretch around a sentence that can be read alone without misleading."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.evidence.qualifiers import definitions, is_rule, qualifiers
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, leans, sentences_in, whole_sentence
from engine.parsing.outline import Line, Outline
from engine.search.tools import Tools

MOST_QUOTES = 40  # In one list or clause. Beyond that it is no answer but a chapter, and is marked as cut.
_TITLE_WORDS = 5
_LONGEST_LIST = 4000  # Characters. Numbered paragraphs that run to more are the clauses after "agree as follows:".


@dataclass(frozen=True)
class Provision:
    matched: Evidence
    core: tuple[Evidence, ...]  # The matched sentence and what it leans on; if it is an item, its list's lead-in.
    items: tuple[Evidence, ...] = ()  # The whole list that it opens or belongs to.
    conditions: tuple[Evidence, ...] = ()  # What qualifies it, wherever that stands.
    definitions: tuple[Evidence, ...] = ()
    cut: bool = False
    limits: tuple[Evidence, ...] = ()  # Those of the conditions that qualify it themselves, without their lists.

    @property
    def quotes(self) -> tuple[Evidence, ...]:
        return (*self.core, *self.items, *self.conditions, *self.definitions)


def provision(tools: Tools, matched: Evidence, qualified: bool = True) -> Provision:
    """Without `qualified`, only what the sentence's own grammar needs, which takes no model."""
    outline = None if matched.row else outline_of(tools, matched)
    line = outline and outline.line_at(matched.page.number, matched.start)
    if not (outline and line):
        return Provision(matched, (matched,))
    core, items = _with_list(outline, line, matched)
    limits = qualifiers(tools, outline, line, core, items) if qualified else []
    conditions = [quote for one in limits for quote in provision(tools, one, qualified=False).quotes]
    defined = definitions(outline, [*core, *items]) if qualified else []
    seen: set[tuple[str, int, int]] = set()
    parts = []
    for part in (core, items[:MOST_QUOTES], conditions[:MOST_QUOTES], defined):
        new = {item.place: item for item in screened(part, tools.runtimes)[0] if item.place not in seen}
        seen |= new.keys()
        parts.append(tuple(new.values()))
    cut = max(len(items), len(conditions)) > MOST_QUOTES
    own = tuple(item for item in parts[2] if any(item.place == one.place for one in limits))
    return Provision(matched, parts[0] or (() if parts[1] else (matched,)), parts[1], parts[2], parts[3], cut, own)


def outline_of(tools: Tools, evidence: Evidence) -> Outline:
    return tools.open_documents.get(tools.library, evidence.document).outline


def line_of(tools: Tools, evidence: Evidence) -> Line | None:
    return None if evidence.row else outline_of(tools, evidence).line_at(evidence.page.number, evidence.start)


def _with_list(outline: Outline, line: Line, matched: Evidence) -> tuple[list[Evidence], list[Evidence]]:
    def quoted(lines: Sequence[Line]) -> list[Evidence]:
        return [item for one in lines[: MOST_QUOTES + 1] for item in sentences_in(matched.document, one)]

    paragraph = outline.paragraph(line)
    first = paragraph[0]
    if first.is_heading:
        return [matched], quoted([one for one in outline.under(first)[len(paragraph) :] if not one.is_heading][:8])
    if first.is_item and first.parent and _completes(outline, first):
        leads = [one for one in first.ancestors if one is first.lead_in or (one.items and _introduces(outline, one))]
        core = [item for lead in reversed(leads) for item in _last_sentence(outline, lead, matched)]
        return core, quoted(_run_of(outline, first))
    sentences = quoted(paragraph)
    own = whole_sentence(sentences, matched)
    before = sentences[: sentences.index(own[0])] if own[0] in sentences else []
    core = [*(whole_sentence(before, before[-1]) if before and leans(own[0].text) else ()), *own]
    if own[-1].place != sentences[-1].place or not _introduces(outline, first):
        return core, []
    listed = [child for child in first.children if not child.continued]
    following = outline.lines[paragraph[-1].at + 1 :][:1]
    opening = next(iter(listed or [one for one in following if one.mark]), None)
    run = _run_of(outline, opening) if opening else following
    return core, [] if _are_clauses(run) else quoted(run)


def _introduces(outline: Outline, line: Line) -> bool:
    """Whether the paragraph's last sentence is left for what follows to finish."""
    return not line.is_heading and (bool(line.items) or outline.paragraph(line)[-1].text.endswith((":", "：")))


def _completes(outline: Outline, item: Line) -> bool:
    """An item is read with its list, unless it is a clause of some length that nothing introduces."""
    lead, run = item.lead_in, _run_of(outline, item)
    if lead and _is_lead_in(outline.paragraph(lead)[-1].text):
        return not _are_clauses(run)
    clauses = item.style in ("1.", "I.") and not (lead and lead.text.endswith(".")) and not _are_steps(run)
    return max(len(one.text) for one in run) < 250 and not (item.title or clauses)


def _is_lead_in(text: str) -> bool:
    """A few words with no mark at their end are a title."""
    title = text[-1].isalnum() and len(text.split()) <= _TITLE_WORDS and not is_rule(text)
    return not (title or text.endswith("."))


def _are_clauses(run: Sequence[Line]) -> bool:
    return bool(run) and run[0].style in ("1.", "I.") and sum(len(one.text) for one in run) > _LONGEST_LIST


def _are_steps(lines: Sequence[Line]) -> bool:
    """Steps open with a verb. Clauses open with their subject, and so with an article or a verb such as "may"."""
    openings = [line.words.split()[:4] for line in lines if line.mark and line.words]
    clauses = sum(words[0].lower() in ("the", "a", "an", "this") or is_rule(" ".join(words)) for words in openings)
    return 3 * clauses < len(openings)


def _run_of(outline: Outline, item: Line) -> list[Line]:
    """The item's list, with all that stands under its items."""
    siblings = item.parent.children if item.parent else [item]
    first = last = siblings.index(item)
    while first and (siblings[first - 1].style == item.style and not siblings[first - 1].continued):
        first -= 1
    while last + 1 < len(siblings) and siblings[last + 1].style == item.style:
        last += 1
    return outline.lines[siblings[first].at : outline.under(siblings[last])[-1].at + 1]


def _last_sentence(outline: Outline, line: Line, matched: Evidence) -> list[Evidence]:
    sentences = [item for one in outline.paragraph(line) for item in sentences_in(matched.document, one)]
    return whole_sentence(sentences, sentences[-1])


def paragraph_of(tools: Tools, line: Evidence) -> tuple[str, int, int]:
    """Items count as one with their lead-in."""
    if not (own := line_of(tools, line)):
        return line.place
    first = outline_of(tools, line).paragraph(own.lead_in or own)[0]
    return line.document.id, first.page.number, first.block.start
