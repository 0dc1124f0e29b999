"""Another answer to the same question, in the same document or another. It is found by reading that place alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.check.words import read
from engine.check.written import SURE, entailment
from engine.evidence.claims import Claim
from engine.evidence.gather import Gathered
from engine.evidence.provision import line_of, provision
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.matter.amendments import Amendments, amends
from engine.reader.checking import Checked, checked
from engine.reader.extracts import Extracts, laid_out, with_openings
from engine.reader.read import Closed, Reader, Reading
from engine.reader.verdict import verdict
from engine.search.rank import relevance
from engine.search.tools import Tools
from engine.search.understand import Query
from models.generators import silently

_RIVAL_WITHIN, _BESIDE_WITHIN = 5.0, 1.5  # Of the reranker's logit, which is above 0 for a relevant text.
_MOST_READ = 2


@dataclass(frozen=True)
class Account:
    """What the model made of some extracts, checked."""

    extracts: Extracts
    reading: Reading
    checked: Checked

    @property
    def document(self) -> Document:
        return self.checked.lines[0].document

    @property
    def text(self) -> str:
        return " ".join(claim.text for claim in self.checked.claims)


@dataclass(frozen=True)
class Rivalry:
    leader: Account
    others: tuple[Claim, ...] = ()
    note: str = ""


def account_of(tools: Tools, query: Query, extracts: Extracts, reading: Reading) -> Account:
    if reading.stance != "answer":
        return Account(extracts, reading, verdict(tools, query, extracts, reading))
    if not (found := checked(tools.runtimes, query, extracts, reading)).claims:
        introduced = checked(tools.runtimes, query, with_openings(tools, extracts), reading)
        found = introduced if introduced.claims else found
    return Account(extracts, reading, found)


def settled(
    tools: Tools, reader: Reader, gathered: Gathered, question: str, first: Account, shown: Sequence[Claim]
) -> Rivalry:
    """Of documents that disagree, one that replaces the others leads. Otherwise nothing says which holds."""
    query, accounts = gathered.query, [first]
    closed = Closed() if first.reading.stance != "answer" else None
    for line in _candidates(tools, gathered, first, shown):
        extracts = laid_out(provision(tools, line, qualified=False).quotes)
        reading = silently(reader.read(extracts.text, question, closed, query.language))
        if reading.stance not in ("not said", "depends"):
            other = account_of(tools, query, extracts, reading)
            sound = other.checked.claims and other.checked.claims[0].supported
            accounts += [other] if sound and _differ(tools, query, first, other) else []
    if len(accounts) == 1:
        return Rivalry(first)
    latest = next((a for a in accounts if all(a is b or _replaces(a.document, b.document) for b in accounts)), None)
    leader = latest or first
    others = tuple(_introduced(one, leader, bool(latest)) for one in accounts if one is not leader)
    files = list(dict.fromkeys(one.document.name for one in accounts))
    if latest:
        return Rivalry(leader, others, f"{_dated(leader.document)} is the latest of the documents that give this.")
    if len(files) == 1:
        leader = _doubted(leader, "The document gives different answers to this.")
        return Rivalry(leader, others)
    return Rivalry(leader, others, f"{' and '.join(files)} disagree. {'Both' if len(files) == 2 else 'All'} are shown.")


def _candidates(tools: Tools, gathered: Gathered, first: Account, shown: Sequence[Claim]) -> list[Evidence]:
    """For each document, the line nearest to the question, if it is near enough and may be at odds with the answer."""
    query, best, amendments = gathered.query, first.checked.lines[0], Amendments(tools)
    cited = {line.place for claim in (*first.checked.claims, *shown) for line in claim.evidence}
    # Rows of one table, and items of one list, are about different things.
    lines = [
        line
        for line in {one.place: one for one in (*gathered.evidence, *first.extracts.lines)}.values()
        if line.place not in cited and not line.is_heading and not amendments.gone(line, query.scope)
        if line.document != best.document or not (line.row or best.row or _is_item(tools, line))
    ]
    texts = [line.full_text for line in (best, *lines)]
    logits = relevance(tools, query, texts, [line.document for line in (best, *lines)], query.language != "en")
    own, *theirs = logits or [0.0] * len(texts)
    # Within a document most neighbours are near the question, and few are rivals.
    near = [
        line
        for logit, line in sorted(zip(theirs, lines, strict=True), key=lambda pair: pair[0])
        if logit >= (own - _BESIDE_WITHIN if line.document == best.document else min(0, own - _RIVAL_WITHIN))
    ]
    nearest = list({line.document.id: line for line in near}.values())[::-1]
    said = first.checked.claims[0].text if first.reading.stance == "answer" else best.text

    def at_odds(line: Evidence) -> bool:
        if line.document != best.document and _other_figure(first.text, line.text, query):
            return True
        return any(no >= SURE for _, no in entailment([(line.text, said)], tools.runtimes, query.language))

    return list(filter(at_odds, nearest[:_MOST_READ]))


def _is_item(tools: Tools, line: Evidence) -> bool:
    found = line_of(tools, line)
    return bool(found and found.is_item)


def _differ(tools: Tools, query: Query, first: Account, other: Account) -> bool:
    if first.reading.stance != "answer":
        return {first.reading.stance, other.reading.stance} == {"yes", "no"}
    ours, theirs = (one.checked.claims[0].text for one in (first, other))
    if other.document != first.document and _other_figure(first.text, other.text, query):
        return True
    chances = entailment([(ours, theirs), (theirs, ours)], tools.runtimes, query.language)
    return bool(chances) and all(contradicts >= SURE for _, contradicts in chances)


def _other_figure(ours: str, theirs: str, query: Query) -> bool:
    """Whether both give a figure of one kind that the question does not, and none of that kind in common."""
    asked = read(query.with_story, query.language).keys
    a, b = (
        [(t.figure.kind, t.key) for t in read(text, query.language).tokens if t.figure and not t.figure.weak]
        for text in (ours, theirs)
    )
    a, b = ([(kind, key) for kind, key in figures if key not in asked] for figures in (a, b))
    return bool({kind for kind, _ in a} & {kind for kind, _ in b} - {kind for kind, _ in set(a) & set(b)})


def _replaces(later: Document, earlier: Document) -> bool:
    """A later contract with someone else replaces nothing."""
    parties = {frozenset(name.casefold() for _, name in one.card.parties) for one in (later, earlier)}
    return amends(later, earlier) or (later.card.date > earlier.card.date != "" and len(parties) == 1)


def _introduced(rival: Account, leader: Account, replaced: bool) -> Claim:
    if replaced:
        opening = f"{_dated(rival.document)} said earlier"
    else:
        opening = "It also says" if rival.document == leader.document else f"{rival.document.name} says otherwise"
    lines: Sequence[Evidence] = sorted(rival.checked.lines, key=lambda line: line.place)
    return Claim(f"{opening}: “{' '.join(' '.join(line.text for line in lines).split())}”", True, tuple(lines))


def _doubted(account: Account, problem: str) -> Account:
    head, *rest = account.checked.claims
    claims = (replace(head, supported=False, problem=problem), *rest)
    return replace(account, checked=replace(account.checked, claims=claims))


def _dated(document: Document) -> str:
    return f"{document.name} ({document.card.date})" if document.card.date else document.name
