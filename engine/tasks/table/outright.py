"""What a document gives by its layout, which needs no judgement: a field, its parties and date, a signature."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.evidence.units import Evidence
from engine.parsing.preamble import dated_line
from engine.tasks.table.column import AGREED
from engine.tasks.table.lookup import Lookup, Value
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import WORD, content_terms, terms

_SIGNATURE_LINES = 6  # How far from "I act as..." the signature may stand: a closing, a place and a date come between.
_NAME_CHARACTERS = 80
_SUBJECTS_TRIED = 4
_COVER_PAGES = 2  # The first may hold only a picture.
_FIELD = re.compile(r"(?P<label>[^:：]{1,60})[:：]\s*(?P<value>.{1,120})")
_BLANK = re.compile(
    r"(?i)[\W_]*(?:n/?a|tb[acd]|not (?:stated|applicable|given|recorded|specified|provided)|unknown)?[\W_]*"
)
# "I am the guarantor" and "We have acted as Acme's agent", but not "We are the landlord's solicitors".
_AS_ROLE = (
    r"(?:(?:the|an?|your|his|her|their|its) (?:(?!of |to |for )[\w'’-]+ ){{0,2}}|(?-i:[A-Z])[\w-]*['’]s? )?"
    r"{0}s?(?= (?:since|of|for|to|in|under|and|from|at|on)\b|[.,;]|$)"
)
_SPEAKING_AS = (
    rf"(?i)\b(?:I|we) (?:am|are|(?:have |had )?(?:served?|act(?:ed)?|been \w+ed) as) {_AS_ROLE}"
    rf"|^as {_AS_ROLE}, (?:I|we)\b"
)
# As on a court paper: "ACME LTD, Defendant.", or the role on a line of its own below the name.
_CAPTIONED = r"^(?:[^\na-z]{{4,80}}, )?(?=[A-Z])(?i:{}s?)[.,]?$"
_LEGAL_FORM = r"(?i:,? (?:Ltd|Limited|Inc|Incorporated|plc|LL[CP]|Corp|Corporation|Co|Company|GmbH|AG|S\.?A)\b\.?)*"
_PARTY_LINE = re.compile(r"(?im)^\W*(?:v|vs|and)\W*$")  # Without one, the line above a role is likelier a title.
_SIGNATURE = re.compile(r"(?i)(?:/s/|signed:|signature:|signed by:?) +(.+?)(?:,? (?:in the presence|on|for) .*)?")
_CLOSING = re.compile(r"(?i)(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?,?|(?:\w+ )?regards,?")
_ANY_ORGANISATION = re.compile(r"(?i)company|organi[sz]ation|business|firm|entity|institution")


def outright(lookup: Lookup) -> Value | None:
    column = lookup.column
    if field := _field(lookup):
        return field
    if column.sort == "date":
        return _own_date(lookup)
    if column.sort == "parties":
        return _parties(lookup, [name for _, name in lookup.document.card.parties], fewest=2)
    if not column.role or not lookup.in_english:
        return None
    defined = [name for term, name in lookup.document.card.parties if term.casefold() == column.role.casefold()]
    captions = (_captioned(item) for item in _matching(lookup, _CAPTIONED))
    signers = (_signer(item) for item in _matching(lookup, _SPEAKING_AS))
    found = (
        _parties(lookup, defined, fewest=1) or next(filter(None, captions), None) or next(filter(None, signers), None)
    )
    return found or (_subject(lookup) if _ANY_ORGANISATION.fullmatch(column.role) else None)


def _field(lookup: Lookup) -> Value | None:
    """A line such as "Policy number: 4471" whose label has just the column's words."""
    language = lookup.document.card.language
    wanted = _words(lookup.asked, language)
    for item in (*lookup.nearby, *lookup.opening):
        field = _FIELD.fullmatch(item.text)
        if (
            wanted
            and field
            and not (item.row and len(item.row.cells) > 2)
            and _words(field["label"], language) == wanted
        ):
            return Value(None) if _BLANK.fullmatch(field["value"]) else Value(field["value"].rstrip(".。"), (item,))
    return None


def _words(label: str, language: str) -> set[str]:
    """Stems, except in English, where the insurer and the insured would be one."""
    if language != "en":
        return set(content_terms(label, language))
    return {word.casefold().removesuffix("s") for word in WORD.findall(label) if content_terms(word, language)}


def _own_date(lookup: Lookup) -> Value | None:
    """Where the column names nothing but the document: "Date", "Date of the lease", "When was it made?"."""
    card = lookup.document.card
    itself = content_terms(" ".join(("date made", *DOCUMENT_NOUNS)), "en")
    others = set(content_terms(lookup.asked, "en")) - set(itself)
    title = content_terms(card.title, "en")[-1:]  # Its kind: a "delivery note" has a date besides that of delivery.
    if not card.date or not others <= set(title) or not content_terms(lookup.asked, "en"):
        return None
    dated = dated_line([page for page in lookup.tools.library.pages(lookup.document.id) if page.text], card)
    item = dated and lookup.sentence_at(dated.page, dated.start)
    return Value(dated.page.text[dated.start : dated.end], (item,)) if dated and item else None


def _parties(lookup: Lookup, names: list[str], fewest: int) -> Value | None:
    places = {
        name: next((item for item in lookup.opening if name in " ".join(item.text.split())), None) for name in names
    }
    if len(places) < fewest or not all(places.values()):
        return None
    *first, last = places
    cited = {item.place: item for item in places.values() if item}
    return Value(f"{'; '.join(first)} and {last}" if first else last, tuple(cited.values()))


def _matching(lookup: Lookup, pattern: str) -> Iterator[Evidence]:
    """Sentences from anywhere in the document that have the column's role in this pattern."""
    role, tools = lookup.column.role, lookup.tools
    wanted = re.compile(pattern.format(re.escape(role)), re.M)
    opened, needle = tools.open_documents.get(tools.library, lookup.document), f" {' '.join(terms(role, 'en'))} "
    for passage, padded in zip(opened.passages, opened.padded, strict=True):
        if needle in padded and wanted.search(passage.text):
            yield from (item for item in lookup.sentences_of(passage) if wanted.search(item.text))


def _captioned(item: Evidence) -> Value | None:
    page = item.page
    end = item.start + item.text.rfind(", ") if ", " in item.text else item.start - 1
    start = page.text.rfind("\n", 0, max(0, end)) + 1
    name = page.text[start : max(0, end)].strip()
    if not name.isupper() or len(name) > _NAME_CHARACTERS or not _PARTY_LINE.search(page.text):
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


def _subject(lookup: Lookup) -> Value | None:
    """The organisation that the document names most, as its cover gives it."""
    tools, document = lookup.tools, lookup.document
    names = document.card.names[:_SUBJECTS_TRIED]
    verdicts = tools.runtimes.entail([(f"I spoke of {name}.", "I spoke of a company.") for name in names])
    pages = [tools.library.page(document.id, number) for number in range(1, min(_COVER_PAGES, document.pages) + 1)]
    for name in (name for name, verdict in zip(names, verdicts, strict=True) if verdict[0] >= AGREED):
        for page in pages:
            mentions = re.finditer(rf"(?i:\b{re.escape(name)}\b){_LEGAL_FORM}", page.text)
            if found := max(mentions, key=lambda mention: len(mention[0]), default=None):
                return Value(found[0], (Evidence(document, page, found.start(), found.end(), found[0], "", ""),))
    return None
