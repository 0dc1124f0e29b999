"""What a document says of itself at its start: whom it brings together, its own date, and what it is."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from engine.parsing.pages import Card, Page
from engine.text.dates import DateSpan, dates_in
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import WORD, is_stop_word

_PAGES, _CHARACTERS = 6, 5000  # A cover and a table of contents may come first.
_REACH = 450  # Characters from a name to the bracket that defines it.
_DATED_WITHIN = 60  # Characters of a line, besides its date, that can only be a label or a place.
_UNJOINED_WITHIN = 1500  # Further on, only "between" shows that a defined name is a party.
_HEAD_LINES = 12
# (the "Tenant"), ("Acme" or the "Seller"), (hereinafter called the Buyer), hereinafter referred to as Acme
_DEFINING = re.compile(r"\(([^()]{2,120})\)|(?<!\()\b(hereinafter [a-z ]*?(?:as|called) [^\n,;()]{2,40})")
_TERM = re.compile(
    r"[“\"‘] ?([A-Z][^“”\"‘’]{0,40}?|[a-z][A-Z]\w+)[,. ]?(?:[”\"’]|$)"
    r"|(?:^the| as(?: the)?| called(?: the)?) ([A-Z][a-z]+(?: [A-Z][a-z]*)?)\b"
)
_WORD = r"(?:[A-ZÀ-Þ]|[a-z][A-Z])[\w.&'’/-]*"
_LEGAL_FORM = (
    r"(?i:Ltd|Limited|Inc|Incorporated|plc|L\.?L?\.?[CP]|Corp|Corporation|Company|Co|GmbH|AG|[SN]\.?A|[BN]\.?V)\b\.?"
)
# A run of capitalised words, and then perhaps what describes its bearer: ", a company of Cork", " of 4 Mill Lane".
_PARTY = re.compile(
    rf"(?P<name>{_WORD}(?:,?\s{_LEGAL_FORM}|(?: | & | of | \([A-Z][a-z]+\) )(?!An? ){_WORD})*+)"
    r"(?:,? \(?(?:(?i:an?)|of|whose|with|having|\w+(?:ed|ing) (?:in|at|under|as)) .*|[,\n][^:]*| ?\(.*|\W*)$",
    re.S,
)
_LABELLED = re.compile(r"^(Party [A-D1-4]): ([^\n:]+)", re.M)
_JOINING = re.compile(r"\b(?:between|among)\b", re.I)
_WAY_IN = re.compile(
    r"^[\s,;.]*|(?i:\b(?:between|among|and)):?\s+|(?<=[a-z\d] )(?:by|to|with) |\(\w\) |\bits \w+, |: |\n"
)
_SENTENCE_END = re.compile(r"(?:^|(?<=[)\d])|(?<=[a-z]{4})|(?<=\b[a-z]{3}))\.(?:\s+(?=[A-Z\d(])|$)|\n(?=(?i:whereas))")
_ITSELF = re.compile(
    rf"^(?:\d+\.? )?this |(?:\bthis (?:[\w-]+ ){{0,4}}|\((?:the )?[“\"])(?:{'|'.join(DOCUMENT_NOUNS)})\b", re.I
)
_DATING = re.compile(r"\b(?:made|dated?|enter\w*|executed|signed|effective|as of|issued)\b", re.I)
_SIGNATURE = re.compile(r"/s/|^(?:signed|signature|by):", re.I | re.M)
_THIS = re.compile(r"\bthis\s+(?=((?:[\w-]+ ?){1,7}))", re.I)
_NAME_WORDS = 4  # A heading of more, unless they have capitals, tells something and names nothing.
_LABEL_CHARACTERS = 25


class Called(NamedTuple):
    word: str
    page: Page
    start: int  # Of the heading that has it.
    end: int


class Dated(NamedTuple):
    iso: str  # To the day or the month.
    page: Page
    start: int
    end: int


def parties_in(pages: Sequence[Page]) -> tuple[tuple[str, str], ...]:
    """Each short name with the full one. A party that is given no short name has its full one twice."""
    opening = "\n".join(page.text[:_CHARACTERS] for page in pages[:_PAGES])[: 2 * _CHARACTERS]
    found: dict[str, str] = {}
    start = first = last = 0
    for bracket in _DEFINING.finditer(opening):
        if not (terms := [quoted or bare for quoted, bare in _TERM.findall(bracket[1] or bracket[2])]):
            continue
        before, start = opening[max(start, bracket.start() - _REACH) : bracket.start()], bracket.end()
        if found and _SENTENCE_END.search(opening[last : bracket.start() + 1]) and not _listed(before):
            break
        early = found or bracket.start() < _UNJOINED_WITHIN or "between" in before.casefold()
        if early and (name := _party(_SENTENCE_END.split(f"{before}(")[-1][:-1], terms)):
            found, first, last = dict.fromkeys(terms, name) | found, first or start, start
    if len(set(found.values())) == 1 and _JOINING.search(opening, max(0, first - _REACH), first):
        rest = _SENTENCE_END.split(opening[last : last + _REACH])[0].partition(" and ")[2]
        found |= {name: name} if (name := _party(rest, [])) else {}
    found = found or {term: name for term, rest in _LABELLED.findall(opening) if (name := _party(rest, [term]))}
    return tuple(sorted(found.items(), key=lambda party: opening.find(party[1])))


def _listed(before: str) -> bool:
    """Whether the next party follows at once, under its own number or after "and"."""
    return bool(re.match(r"\W*\n(?:\(\d\)|(?i:and)\b)", before))


def _party(before: str, terms: Sequence[str]) -> str:
    """The name that the text ends with or describes. Places and parents stand in descriptions, so it is a choice."""
    if joining := list(_JOINING.finditer(before)):
        before = before[joining[-1].start() :]
    ways = (_PARTY.match(before[way.end() :].removeprefix("the ")) for way in _WAY_IN.finditer(before))
    names = [name for found in ways if found and _is_someone(name := found["name"], terms)]
    short = {word for term in terms for word in term.casefold().split()}

    def likeliness(name: str) -> int:
        words = name.casefold().replace(",", "").split()
        return 2 * bool(re.search(rf"\s{_LEGAL_FORM}$", name)) + 2 * (words[0] in short) + (len(words) > 1)

    name = " ".join(max(names, key=likeliness, default="").split())
    return name if re.search(rf" {_LEGAL_FORM}$", name) else name.rstrip(".")


def _is_someone(name: str, terms: Sequence[str]) -> bool:
    """Not the document itself, its date or an address."""
    words = name.casefold().split()
    itself = words[0] in ("this", "whereas") or words[-1] in DOCUMENT_NOUNS or words[-1][-1].isdigit()
    dated = any(term.casefold().endswith(("date", *DOCUMENT_NOUNS)) for term in terms)
    return not (itself or dated)


def own_date(pages: Sequence[Page], language: str) -> Dated | None:
    """From a sentence about the document ("This…"), or a line of its own at the top, or else beside the signatures."""
    if stated := list(_stated(pages, language)):
        return max(stated, key=lambda found: len(found.iso))
    signed = [
        dated
        for page in pages[1:]
        if _SIGNATURE.search(page.text)
        for block in page.blocks
        for date in dates_in(page.text[block.start : block.end], language)
        if _stands_alone(page.text[block.start : block.end], date) and (dated := _dated(page, block.start, date))
    ]
    return signed[0] if len({one.iso for one in signed}) == 1 else None


def dated_line(pages: Sequence[Page], card: Card) -> Dated | None:
    """Where the card's date stands. One that a person corrected may stand anywhere, or nowhere."""
    if (found := own_date(pages, card.language)) and found.iso == card.date:
        return found
    dates = (_dated(page, 0, date) for page in pages[:_PAGES] for date in dates_in(page.text, card.language))
    return next((one for one in dates if one and one.iso == card.date), None) if card.date else None


def own_kind(pages: Sequence[Page], language: str) -> Called | None:
    """A word of its headings by which it speaks of itself: "This Lease…", or "Invoice number: 41" under "Invoice"."""
    lines, left, headings = [], _UNJOINED_WITHIN, dict[str, Called]()
    for page, block in ((one, block) for one in pages for block in one.blocks if not block.aside):
        lines.append(line := page.text[block.start : block.end])
        for word in _words(_heading_in(line, block.kind == "heading" or len(lines) == 1, language)):
            headings.setdefault(word, Called(word, page, block.start, block.end))
        if (left := left - len(line)) < 0:
            break
    text = "\n".join(page.text for page in pages[:_PAGES])[: 4 * _CHARACTERS]
    phrases = []
    for this in sorted(_THIS.finditer(text), key=lambda this: this[0].islower()):
        phrase = takewhile(lambda word: word == "and" or not is_stop_word(word, language), _words(this[1]))
        if known := [word for word in phrase if word in headings and not is_stop_word(word, language)]:
            phrases.append(known)
    if phrases:  # The first says what it is, and the others show which of those words is the noun.
        return headings[max(reversed(phrases[0]), key=[phrase[-1] for phrase in phrases].count)]
    last = _words(lines[0])[-1:] if lines else []
    for label, _, value in (line.partition(": ") for line in lines[1:]):
        if last and last[0] in headings and _words(label)[:1] == last and any(map(str.isdigit, value)):
            return headings[last[0]]
    return None


def _heading_in(line: str, prominent: bool, language: str) -> str:
    """All of a line that names something, unlike a headline, or the capitals with which a paragraph opens."""
    words = [word for word in WORD.findall(line) if word.isalpha() and not is_stop_word(word.lower(), language)]
    if (prominent and len(words) <= _NAME_WORDS) or (
        len(words) <= 3 * _NAME_WORDS and not any(map(str.islower, words))
    ):
        return "" if line.endswith((".", ":", "?")) or ": " in line[:_LABEL_CHARACTERS] else line
    return " ".join(takewhile(str.isupper, line.split()))


def _words(text: str) -> list[str]:
    return [word.casefold() for word in WORD.findall(text) if word.isalpha()]


def _stated(pages: Sequence[Page], language: str) -> Iterator[Dated]:
    left, number = _CHARACTERS, 0
    for page in pages[:_PAGES]:
        for block in page.blocks:
            line, number = page.text[block.start : block.end][:left], number + 1
            left -= len(line)
            dates = list(dates_in(line, language))
            alone = [date for date in dates if number <= _HEAD_LINES and _stands_alone(line, date)]
            yield from filter(None, (_dated(page, block.start, date) for date in alone or _of_itself(line, dates)))


def _stands_alone(line: str, date: DateSpan) -> bool:
    """With at most a place, or a label that says no more than that it is the date."""
    label = line[: date.start].rpartition(":")[0]
    words = set(label.casefold().split()) - {"date", "dated", "of", "the", "issue", "issued", "sent", *DOCUMENT_NOUNS}
    return len(line) - (date.end - date.start) < _DATED_WITHIN and not line.endswith(".") and not words


def _of_itself(line: str, dates: Sequence[DateSpan]) -> list[DateSpan]:
    """In "This amendment to the lease dated 1 May 2020 is made on 3 June 2021" the verb divides the two dates."""
    if not (dates and (itself := _ITSELF.search(line[:_REACH]))):
        return []
    end = _SENTENCE_END.search(line, itself.end())
    own = [date for date in dates if itself.start() < date.start and (not end or date.start <= end.start())]
    verb = line.find(" is ", itself.end(), own[-1].start) if own else -1
    return [date for date in own if date.start > verb and _DATING.search(line, 0, date.start)]


def _dated(page: Page, offset: int, date: DateSpan) -> Dated | None:
    (year, month, day), *others = date.readings
    iso = f"{year}-{month or 0:02}" + (f"-{day:02}" if day else "")
    return Dated(iso, page, offset + date.start, offset + date.end) if year and month and not others else None
