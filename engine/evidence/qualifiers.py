"""What limits or explains a sentence from elsewhere: the next one, a clause that points to it, a note, a definition."""

import re
from collections.abc import Sequence

from engine.evidence.units import Evidence, leans, sentences_in
from engine.parsing.outline import Line, Outline, references_in
from engine.search.tools import Tools
from engine.text.terms import content_terms

# The conjunctions and adverbs by which English takes something back, and those by which it limits it.
_EXCEPTING = re.compile(
    r"\b(?:unless|except|however|notwithstanding|nevertheless|despite|provided,? (?:that|however)|subject to|save"
    r"|no longer|(?:does|do|shall|will) not apply)\b|^(?:\S+ )?but\b",
    re.I,
)
_LIMITING = re.compile(r"\b(?:if|only|not|no|cannot|never|until|must|where|when|as long as)\b|\bnon-|n['’]t\b", re.I)
_RULE = re.compile(r"\b(?:may|can|cannot|must|shall|will|should|need|entitled|required)\b", re.I)
_DEFINING = re.compile(r"[“\"‘']?([A-Z][\w -]{1,40}?)[”\"’']? (?:means|shall mean|has the meaning|is defined as)\b")
_NOTE_MARK = re.compile(r"(?<=\S)[⁰¹²³⁴⁵⁶⁷⁸⁹*†‡]+")
_NEAR = 3  # Sentences after it that are tried.
_MOST_POINTING, _MOST_DEFINITIONS = 2, 2
_CONTRADICTS = 0.9
_DEFINITION_CHARACTERS = 300


def is_conditional(text: str) -> bool:
    return has_exception(text) or bool(_LIMITING.search(text))


def has_exception(text: str) -> bool:
    return bool(_EXCEPTING.search(text))


def is_rule(text: str) -> bool:
    return bool(_RULE.search(text))


def qualifiers(
    tools: Tools, outline: Outline, line: Line, core: Sequence[Evidence], items: Sequence[Evidence]
) -> list[Evidence]:
    own = [*core, *items]
    document, text = own[0].document, " ".join(item.text for item in own)

    def quoted(lines: Sequence[Line]) -> list[Evidence]:
        return [item for one in lines if not one.is_heading for item in sentences_in(document, one)]

    found = _following(tools, outline, line, core or items, own[-1])
    for sentence in (item for item in own if _EXCEPTING.search(item.text)):
        targets = (outline.numbered(number, line) for number in references_in(sentence.text))
        found += [
            item
            for target in targets
            if target and target.number != line.clause
            for item in quoted(outline.under(target))[:_NEAR]
        ]
    pointing = [item for item in quoted(outline.pointing_to(line)) if _overrides(item.text, line)]
    marks = set(_NOTE_MARK.findall(text))
    notes = [one for one in outline.lines[line.at + 1 : line.at + 60] if one.page is line.page]
    notes = [
        one
        for one in notes
        if one.text.partition(" ")[0] in marks
        or (one.at == line.at + 1 and one.text.startswith(("Footnote ", "Endnote ")))
    ]
    return [*found, *pointing[:_MOST_POINTING], *quoted(notes)]


def definitions(outline: Outline, quotes: Sequence[Evidence]) -> list[Evidence]:
    """Short definitions of the terms that the quotes use."""
    text, found = " ".join(item.text for item in quotes), []
    for line in outline.lines:
        defined = ("mean" in line.text or "defined as" in line.text) and _DEFINING.match(line.words)
        if defined and f" {defined[1]}" in text and len(line.text) <= _DEFINITION_CHARACTERS:
            found += sentences_in(quotes[0].document, line)[:1]
    return found[:_MOST_DEFINITIONS]


def _overrides(sentence: str, line: Line) -> bool:
    """ "Despite clause 4, …" limits clause 4. "Subject to clause 4, …" is limited by it."""
    own = {one.number for one in (line, *line.ancestors)}
    named = own & set(references_in(sentence))
    cue = _EXCEPTING.search(sentence)
    if not named or (cue and cue[0].lower() == "subject to"):
        return False
    return bool(cue) or (line.clause in named and bool(_LIMITING.search(sentence)))


def _following(tools: Tools, outline: Outline, line: Line, core: Sequence[Evidence], last: Evidence) -> list[Evidence]:
    """The next sentences of its section, where they go on about the same thing and take some of it back."""
    document, language = last.document, last.document.card.language
    end = outline.line_at(last.page.number, last.start) or line
    after: list[Evidence] = []
    for one in outline.lines[end.at : end.at + _NEAR + 1]:
        if one is not end and (one.is_heading or one.title or one.block.kind != "paragraph"):
            break
        after += [item for item in sentences_in(document, one) if item.place > last.place]
    said = " ".join(item.text for item in core)
    parties = {term for name, _ in document.card.parties for term in content_terms(name, language)}
    subject = {term for term in content_terms(said, language) if term.isalpha()} - parties
    binding = is_rule(said) or bool(line.clause)
    found: list[Evidence] = []
    for at, item in enumerate(after[:_NEAR]):
        terms = content_terms(item.text, language)
        shared = len(subject.intersection(terms))
        attached = at == len(found) and (leans(item.text) or bool(_EXCEPTING.match(item.words)))
        if _EXCEPTING.search(item.text) and (attached or (binding and shared >= 2)):
            found.append(item)
        elif binding and _LIMITING.search(item.text) and not _other_party(said, item.text, parties, language):
            conditional = at == len(found) and shared >= 2 and item.words.lower().startswith("if ")
            if attached or conditional or (shared and _contradicts(tools, item, said)):
                found.append(item)
    return found


def _other_party(first: str, second: str, parties: set[str], language: str) -> bool:
    actors = [next((term for term in content_terms(text, language) if term in parties), "") for text in (first, second)]
    return all(actors) and actors[0] != actors[1]


def _contradicts(tools: Tools, item: Evidence, said: str) -> bool:
    readable = item.document.card.language == "en" and tools.runtimes.has("entailer")
    return readable and tools.runtimes.entail([(item.words, said)])[0][2] >= _CONTRADICTS
