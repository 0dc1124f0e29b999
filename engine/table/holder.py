"""Who holds a role in a document: whoever it defines by that word, whoever signs in that capacity, or its subject."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from engine.bench import Bench
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.search.understand import Query
from engine.table.column import Column, column_of
from engine.table.extraction import COVER_PAGES, Value, first_believed, readings, usable, without_stop
from engine.text.terms import WORD, content_terms, terms

_DEFINITIONS_READ = 3
_PASSAGES_READ = 5
_SIGNATURE_LINES = 6  # How far from "I act as..." the signature may stand: a closing, a place and a date come between.
_NAME_CHARACTERS = 80
_SUBJECTS_TRIED = 4
# (the "Tenant"), (Acme or the Seller), (hereinafter "Borrower,” "you")
_DEFINING = (
    r"\((?:[^()]{{0,60}}(?:\bor|\bas|,[”\"]?|\bhereinafter) )?"
    r"[“\"]?(?:(?i:the) )?[“\"]? ?(?=[A-Z])(?i:{})(?:[,”\"][^()]{{0,60}})?\)"
)
_ANY_DEFINITION = re.compile(_DEFINING.format(r"(?P<term>[a-z]+(?: [a-z]+)?)"))
# ", a company of Cork", " of 4 Mill Lane, Leeds", as long as nobody else is brought in.
_DESCRIPTION = re.compile(
    r"(?:, (?:an?|of|whose|having|trading as|\w+ed (?:in|at)) | of \d+[a-z]? )"
    r"(?:(?! (?:and|to|with) (?:the )?[A-Z]|, [a-z]+ [A-Z]| (?:by|between|is(?! at)|are) )[^()])*$"
    r"|, (?:as )?(?:successor|formerly) [^()]*$"
)
# "I am the guarantor" and "We have acted as Acme's agent", but not "We are the landlord's solicitors".
_AS_ROLE = (
    r"(?:(?:the|an?|your|his|her|their|its) (?:(?!of |to |for )[\w'’-]+ ){{0,2}}|(?-i:[A-Z])[\w-]*['’]s? )?"
    r"{0}s?(?= (?:since|of|for|to|in|under|and|from|at|on)\b|[.,;]|$)"
)
_SPEAKING_AS = (
    rf"\b(?:I|we) (?:am|are|(?:have |had )?(?:served?|act(?:ed)?|been \w+ed) as) {_AS_ROLE}|^as {_AS_ROLE}, (?:I|we)\b"
)
# As on a court paper: "ACME LTD, Defendant.", or the role on a line of its own below the name.
_CAPTIONED = r"^(?:[^\na-z]{{4,80}}, )?(?=[A-Z])(?i:{}s?)[.,]?$"
_LEGAL_FORM = r"(?i:,? (?:Ltd|Limited|Inc|Incorporated|plc|LL[CP]|Corp|Corporation|Co|Company|GmbH|AG|S\.?A)\b\.?)*"
_PARTY_LINE = re.compile(r"(?im)^\W*(?:v|vs|and)\W*$")  # Without one, the line above a role is likelier a title.
_SIGNATURE = re.compile(r"(?i)(?:/s/|signed:|signature:|signed by:?) +(.+?)(?:,? (?:in the presence|on|for) .*)?")
_CLOSING = re.compile(r"(?i)(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?,?|(?:\w+ )?regards,?")
_ANY_ORGANISATION = re.compile(r"(?i)company|organi[sz]ation|business|firm|entity|institution")
# The entailer knows which nouns stand for people and organisations. It must agree in both wordings.
_KINDS = (("a person", "a person"), ("an organisation", "a person or an organisation"))
_AGREED = 0.6  # The mean of the two. Chosen on 56 model-written headings; it mistakes a few, such as "Opinion".


def declared(bench: Bench, document: Document, query: Query, column: Column) -> Value | None:
    """Where the document says outright who holds the role."""
    if not column.role:
        return None
    role = re.escape(column.role)
    defining = re.compile(_DEFINING.format(role))
    for item in islice(_sentences(bench, document, query, column, defining), _DEFINITIONS_READ):
        if value := _defined(bench, column, item, defining):
            return value
    for item in _sentences(bench, document, query, column, re.compile(_CAPTIONED.format(role), re.M)):
        if value := _captioned(item, column):
            return value
    speaking = _sentences(bench, document, query, column, re.compile(_SPEAKING_AS.format(role), re.I | re.M))
    if value := next(filter(None, map(_signer, speaking)), None):
        return value
    subject = _ANY_ORGANISATION.fullmatch(column.role) and bench.runtimes.has("entailer")
    return _subject(bench, document) if subject else None


def defined_parties(bench: Bench, opening: Sequence[Sequence[Evidence]]) -> Value | None:
    """The two people or organisations to which the opening gives short names, if there are just two."""
    parties: dict[str, Value] = {}
    for item in (item for group in opening for item in group if not _SIGNATURE.match(item.text)):
        for bracket in _ANY_DEFINITION.finditer(item.text):
            term = bracket["term"]
            column = column_of(term)
            value = column.role and _defined(bench, column, item, re.compile(re.escape(bracket[0])))
            if value and (value.text.startswith(term) or calls_for_name(bench, column)):
                parties.setdefault(value.text, value)
    if len(parties) != 2 or any(" " not in name for name in parties):  # One word may be the end of an address.
        return None
    return Value(" and ".join(parties), tuple({v.evidence[0].start: v.evidence[0] for v in parties.values()}.values()))


def read_name(
    bench: Bench,
    query: Query,
    column: Column,
    opening: Sequence[Sequence[Evidence]],
    found: Sequence[Sequence[Evidence]],
) -> Value | None:
    """`found` are the passages that a search for the column gave, best first."""
    # The wrong person is worse than "not stated", so the reader has to prefer the name to "no answer".
    read = readings(bench, replace(column, questions=_questions(column)), [*found[:_PASSAGES_READ], *opening])
    return first_believed(bench, query, column, [r for r in read if r.margin >= 0 and _is_name(r.words, column)])


def calls_for_name(bench: Bench, column: Column) -> bool:
    """Whether the column asks for a person or an organisation."""
    if not column.role or column.questions[0].lower().startswith("who") or _ANY_ORGANISATION.fullmatch(column.role):
        return bool(column.role)
    if not bench.runtimes.has("entailer"):
        return False
    spoken = [(f"I spoke of the {column.role}.", f"I spoke of {kind}.") for kind, _ in _KINDS]
    shown = [(f"This is the {column.role}.", f"This is {kind}.") for _, kind in _KINDS]
    chances = [entailed for entailed, _, _ in bench.runtimes.entail([*spoken, *shown])]
    return any(first + second >= 2 * _AGREED for first, second in zip(chances, chances[len(_KINDS) :], strict=False))


def _sentences(
    bench: Bench, document: Document, query: Query, column: Column, pattern: re.Pattern[str]
) -> Iterator[Evidence]:
    """Those that match, from anywhere in the document, in reading order."""
    opened, needle = bench.open_documents.get(bench.library, document), f" {' '.join(terms(column.role, 'en'))} "
    for passage, padded in zip(opened.passages, opened.padded, strict=True):
        if needle in padded and pattern.search(passage.text):
            for group in usable(bench, document, query, [passage]):
                yield from (item for item in group if pattern.search(item.text))


def _questions(column: Column) -> tuple[str, ...]:
    return f"Who is the {column.role}?", f"What is the name of the {column.role}?"


def _defined(bench: Bench, column: Column, item: Evidence, defining: re.Pattern[str]) -> Value | None:
    """The reader is shown the sentence only as far as the bracket, without what merely describes the holder."""
    bracket = defining.search(item.text)
    assert bracket
    before = _DESCRIPTION.sub("", item.text[: bracket.start()].rstrip(", "))
    clause = replace(item, text=f"{before} {bracket[0]}", heading="", context="")
    read = readings(bench, replace(column, questions=_questions(column)), [[clause]])
    names = (
        re.split(r" (?:to|by|with|from) |^(?i:between) ", reading.words.partition(" (")[0])[-1] for reading in read
    )
    return next((Value(_whole_name(name, before), (item,)) for name in names if _is_name(name, column)), None)


def _whole_name(part: str, text: str) -> str:
    """The reader may miss a name's first words, or its legal form."""
    first_words = r"(?:(?<= )(?!The )[A-Z][a-z'’-]+ )*"
    wholes = re.findall(rf"{first_words}{re.escape(part.rstrip('.'))}(?:(?<=Inc|.Co)\.)?{_LEGAL_FORM}", text)
    return without_stop(wholes[-1]) if wholes else part


def _captioned(item: Evidence, column: Column) -> Value | None:
    page = item.page
    end = item.start + item.text.rfind(", ") if ", " in item.text else item.start - 1
    start = page.text.rfind("\n", 0, max(0, end)) + 1
    name = page.text[start : max(0, end)].strip()
    if not (name.isupper() and _is_name(name, column)) or not _PARTY_LINE.search(page.text):
        return None
    return Value(name, (replace(item, start=start, text=page.text[start : item.end], context=""),))


def _signer(item: Evidence) -> Value | None:
    page = item.page
    lines = [page.text[block.start : block.end] for block in page.blocks]
    here = next(at for at, block in enumerate(page.blocks) if block.end > item.start)
    near = range(max(0, here - _SIGNATURE_LINES), min(len(lines), here + _SIGNATURE_LINES + 1))
    for at in sorted(near, key=lambda at: (at < here, abs(at - here))):
        marked = _SIGNATURE.fullmatch(lines[at])
        name = marked[1] if marked else lines[at] if at > here and _CLOSING.fullmatch(lines[at - 1]) else ""
        if name[:1].isupper() and len(name) <= _NAME_CHARACTERS:
            block = page.blocks[at]
            return Value(name, (replace(item, start=block.start, end=block.end, text=lines[at], context=""), item))
    return None


def _subject(bench: Bench, document: Document) -> Value | None:
    """The organisation that a report names most, as its cover gives it."""
    names = document.card.names[:_SUBJECTS_TRIED]
    verdicts = bench.runtimes.entail([(f"I spoke of {name}.", "I spoke of a company.") for name in names])
    pages = [bench.library.page(document.id, number) for number in range(1, COVER_PAGES + 1)]
    for name in (name for name, verdict in zip(names, verdicts, strict=True) if verdict[0] >= _AGREED):
        for page in pages:
            mentions = re.finditer(rf"(?i:\b{re.escape(name)}\b){_LEGAL_FORM}", page.text)
            if found := max(mentions, key=lambda mention: len(mention[0]), default=None):
                return Value(found[0], (Evidence(document, page, found.start(), found.end(), found[0], "", ""),))
    return None


def _is_name(text: str, column: Column) -> bool:
    """Mostly capitalised words, and more than the role itself."""
    words = [word for word in WORD.findall(text) if content_terms(word, "en")]
    capitalised = [word for word in words if not word.islower() and not word.isdigit()]
    more = set(content_terms(" ".join(capitalised), "en")) - set(content_terms(column.role, "en"))
    return bool(more) and 2 * len(capitalised) > len(words) and len(text) <= _NAME_CHARACTERS and ":" not in text
