"""Evidence about someone else, or about another period, is no evidence."""

import re
from collections.abc import Iterator

from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.parsing.pages import Passage
from engine.search.directory import SUBJECT, year_of
from engine.search.filed import dates_asked, periods
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.dates import MONTHS, years_in
from engine.text.language import ALL_NOUNS_CAPITALISED
from engine.text.names import names_in
from engine.text.periods import within
from engine.text.terms import content_terms, terms

_FIELD_CHARACTERS = 120  # A line this short that holds the name can open a record: "Patient: Ada Quill".
_LABEL = re.compile(r"(?:\S+\s){0,3}\S*[\w:–—-]\s")  # A few words before the name.
_SAME_TEMPLATE = 0.5  # Share of terms in common between two records' paragraphs.
_IN_PASSING = 0.02  # A name in a smaller share of a document's passages is not what the rest of it is about.


def other_subject(tools: Tools, query: Query, evidence: Evidence) -> str | None:
    """The name or year in the question that this evidence is not about, if there is one."""
    document = evidence.document
    for name in query.names:
        if _holds(evidence.text, name, document) or name.casefold() in MONTHS or _is_party(name, document):
            continue
        about = tools.directory.about(name, query.language)
        about = {key: strength for key, strength in about.items() if query.scope is None or key in query.scope}
        a_noun = query.language in ALL_NOUNS_CAPITALISED and max(about.values(), default=0) < SUBJECT
        opened = tools.open_documents.get(tools.library, document)
        wanted = [f" {term} " for term in content_terms(name, document.card.language)]
        holders = [p for p, text in zip(opened.passages, opened.padded, strict=True) if all(t in text for t in wanted)]
        # Once the question has chosen its document, an abbreviation is a term of art, not another subject.
        jargon = name.isupper() and document.id in query.preferred and max(about.values(), default=0) < SUBJECT
        exempt = a_noun or jargon or about.get(document.id, 0) >= SUBJECT
        if holders and _in_another_record(tools, evidence, name, holders):
            return name
        passing = document.id not in query.preferred and len(holders) < _IN_PASSING * len(opened.passages)
        near = any(not passing or abs(passage.page - evidence.page.number) <= 1 for passage in holders)
        # In someone's own case a name is a circumstance, unless it is what another document is about.
        circumstance = query.personal and max(about.values(), default=0) < SUBJECT
        if not (exempt or near or circumstance or _described(name, evidence)):
            return name
    if query.personal and query.story:
        return None
    return _other_day(tools, query, evidence) or _other_period(tools, query, evidence)


def _is_party(name: str, document: Document) -> bool:
    return any(_holds(f"{term} {party}", name, document) for term, party in document.card.parties)


def _holds(text: str, name: str, document: Document) -> bool:
    language = document.card.language
    return set(content_terms(name, language)) <= set(terms(text, language))


def _described(name: str, evidence: Evidence) -> bool:
    """Words with capitals may be a description, which the page has in another order: "the Harbour Report"."""
    language = evidence.document.card.language
    parts = content_terms(name, language)
    return set(parts) <= set(terms(evidence.page.text, language)) and not _has_rival(evidence, name)


def _has_rival(evidence: Evidence, name: str) -> bool:
    """Whether the page has a name as long as this one that shares a word with it."""
    words = name.casefold().split()
    others = (found.casefold().split() for found in names_in(evidence.page.text, evidence.document.card.language))
    return any(len(other) == len(words) and len(set(other) & set(words)) == len(words) - 1 for other in others)


def _in_another_record(tools: Tools, evidence: Evidence, name: str, holders: list[Passage]) -> bool:
    """In a document of many records, whether the evidence stands in one that is not this name's."""
    document, page = evidence.document, evidence.page
    block = page.block_at(evidence.start)
    paragraph = page.text[block.start : block.end] if block else evidence.text
    if (block and block.speaker) or _holds(f"{evidence.heading}\n{paragraph}", name, document):
        return False  # A speaker's name is no label of a record.
    lines = [line for passage in holders[:20] for line in passage.text.split("\n") if name in line]
    fields = (line.partition(name)[0] for line in lines if len(line) <= _FIELD_CHARACTERS)
    for label in {_label(before) for before in fields if _LABEL.fullmatch(before)}:
        owner = next((line for line in _lines_before(tools, evidence) if _label(line).startswith(label)), None)
        if owner is not None:
            return not _holds(owner, name, document)
    if evidence.row:
        label = page.text[evidence.row.cells[0].start : evidence.row.cells[0].end]
        return " " in name and label.istitle() and any(line.startswith(name) for line in page.text.split("\n"))
    for passage in holders[:20]:
        if name in passage.heading and " " in name and _same_shape(passage.heading, evidence.heading, name):
            return True
    own = set(content_terms(paragraph, document.card.language))
    theirs = (set(content_terms(line, document.card.language)) for line in lines)
    return any(len(own & other) >= _SAME_TEMPLATE * (len(own) + len(other)) / 2 > 1 for other in theirs)


def _same_shape(heading: str, other: str, name: str) -> bool:
    """Whether two headings are alike but for the name: "Employee Ada Quill" and "Employee Ben Stroud"."""
    before, _, after = (_label(part) for part in heading.partition(name))
    a_name = r"[^\W\d][\w'’.-]*(?: [^\W\d][\w'’.-]*){1,2}"
    found = re.match(f"{re.escape(before)}({a_name})", _label(other))
    return found is not None and found[1].istitle() and _label(other).endswith(after.partition(" › ")[0])


def _label(text: str) -> str:
    return re.sub(r"\d+", "#", text)


def _lines_before(tools: Tools, evidence: Evidence) -> Iterator[str]:
    """From the evidence's own line backwards, through the page before."""
    yield from reversed(evidence.page.text[: evidence.end].split("\n"))
    if evidence.page.number > 1:
        yield from reversed(tools.library.page(evidence.document.id, evidence.page.number - 1).text.split("\n"))


def _other_day(tools: Tools, query: Query, evidence: Evidence) -> str | None:
    """Of files named by their dates, another day's or month's answers only where it gives the date asked about."""
    document = evidence.document
    if document.id not in tools.directory.series or not (dates := dates_asked(query.dating, query.language)):
        return None
    first, *_, last = sorted(2 * periods(dates, document.filed))
    said = periods(dates_asked(evidence.page.text, document.card.language), document.filed)
    fitting = any(within(own, first, last) for own in (document.filed, document.card.date, *said))
    return None if fitting or "-" not in document.filed else first


def _other_period(tools: Tools, query: Query, evidence: Evidence) -> str | None:
    asked = set(query.years)
    stated = set(years_in(evidence.text))
    if not asked or asked & (stated | set(years_in(f"{evidence.heading} {evidence.context}"))):
        return None
    if stated and not min(stated) < max(asked) < max(stated) and year_of(evidence.document) != max(asked):
        return str(max(asked))
    card = evidence.document.card
    if not (card.date or years_in(f"{evidence.document.name.replace('_', ' ')} {card.title}") or evidence.row):
        return None  # Nothing says that the document is of one period.
    padded = tools.open_documents.get(tools.library, evidence.document).padded
    mentioned = any(f" {year} " in text for year in asked for text in padded)
    return None if mentioned or year_of(evidence.document) in (None, *asked) else str(max(asked))
