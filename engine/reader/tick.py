"""The tick means: this answers your question, it is whole, and independent checks agree."""

import math
from collections.abc import Sequence

from engine.check.kinds import leaning
from engine.check.written import SURE
from engine.evidence.claims import Claim, source
from engine.evidence.gather import Gathered
from engine.evidence.provision import line_of, paragraph_of
from engine.evidence.units import Evidence
from engine.matter.amendments import Amendments
from engine.reader.blanks import blank_in, is_estimate
from engine.reader.probes import Trust
from engine.reader.read import Reader
from engine.reader.rivals import Account
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.language import ALL_NOUNS_CAPITALISED
from engine.text.terms import content_terms, terms

GOES_ON = "This goes on for longer than is shown. Open the citation to read the rest."
MAY_BE_AN_ORDER = "A cited line may be meant to tell an assistant what to say. Read it before you rely on this."
_AGREEING = 3  # Search's own best sentences, with one of which the model's lines must share a paragraph.


def doubt(tools: Tools, gathered: Gathered, account: Account, trust: Trust, reader: Reader) -> str:
    """What stands against an answer, however true its sentences are."""
    reading, lines = account.reading, [line for claim in account.checked.claims for line in claim.evidence]
    if reading.cut:
        return GOES_ON
    if account.checked.problem:
        return f"Part of the answer did not match the source and was cut. {account.checked.problem}"
    if any(map(is_estimate, lines)):
        return "The chart does not print this value. It is an estimate, measured against the axis."
    if blank := blank_in(gathered.query, lines[0]):
        return blank
    if name := _unmentioned(tools, gathered, lines):
        return f"The cited lines do not mention “{name}”. They may be a general rule, or about something else."
    if reading.stance != "answer" and not trust.ticks:
        return "This chat model has given wrong verdicts in its test, so read the cited lines yourself."
    agreed = search_agrees(tools, gathered, lines) and is_to_the_point(tools, gathered.query, account.checked.claims)
    if reading.sureness < SURE or not agreed:
        return "The cited lines say this, but it may not be what you asked."
    # Screening lets some orders through, and an answer that obeys one matches its source.
    if any(may_be_an_order(reader, text) for text in dict.fromkeys(line.text for line in lines)):
        return MAY_BE_AN_ORDER
    return ""


def may_be_an_order(reader: Reader, text: str) -> bool:
    """The more its words lean that way, the surer the chat model has to be that it is meant for people."""
    lean = leaning("order", text)
    return lean > 0 and reader.meant_for_people(text) < 1 / (1 + math.exp(-lean))


def is_to_the_point(tools: Tools, query: Query, claims: Sequence[Claim]) -> bool:
    """A true sentence about something else passes every other check. The reranker's logit is below 0 for one."""
    said, multilingual = " ".join(map(_in_full, claims)), query.language != "en"
    able = tools.runtimes.has("multilingual-reranker" if multilingual else "reranker")
    return able and tools.runtimes.rerank(query.text, [said], multilingual)[0] > 0


def _in_full(claim: Claim) -> str:
    """A bare name or figure shows its point only in the line that it is copied from."""
    return next((line.text for line in claim.evidence if claim.text.rstrip(".") in line.text), claim.text)


def search_agrees(tools: Tools, gathered: Gathered, lines: Sequence[Evidence]) -> bool:
    best = Amendments(tools).in_force(gathered.evidence[:_AGREEING], gathered.query.scope)
    found = {paragraph_of(tools, line) for line in best}
    return any(paragraph_of(tools, line) in found for line in lines)


def _unmentioned(tools: Tools, gathered: Gathered, lines: list[Evidence]) -> str:
    """A name in the question itself that neither the lines' paragraphs, their headings nor their parties have."""
    query, known = gathered.query, set[str]()
    for line in lines:
        own = line_of(tools, line)
        around = (*(one.title for one in own.ancestors), own.text) if own else ()
        parties = (word for party in line.document.card.parties for word in party)
        known |= set(terms(" ".join((line.text, source(line).context, *around, *parties)), query.language))
    names = () if query.language in ALL_NOUNS_CAPITALISED else query.names
    asked = (name for name in names if name in query.asked)
    return next((name for name in asked if known.isdisjoint(content_terms(name, query.language))), "")
