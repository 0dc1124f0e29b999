"""Which passages the model reads: search's best, what they lead to, and then further ones if those were not enough."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from engine.evidence.gather import sifted
from engine.evidence.links import links
from engine.evidence.units import Evidence
from engine.reader.extracts import Extracts, extracts_for
from engine.reader.parts import Part
from engine.search.directory import subjects_of
from engine.search.rank import Ranked
from engine.search.search import retrieve
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.text.terms import content_terms

_TOKENS_A_PASSAGE = 85  # By which the room decides how many are considered.


def rounds(tools: Tools, part: Part, trace: Trace, tokens: int, closed: bool = False) -> Iterator[Extracts]:
    """At most two, and the second has nothing of the first. There is no second where search finds little."""
    gathered, ranked = part.gathered, part.ranked
    query, most = gathered.query, tokens // _TOKENS_A_PASSAGE

    def usable(found: Sequence[Ranked]) -> Iterator[list[Evidence]]:
        return (one.usable for one in sifted(tools, query, found, trace, gathered.located) if one.usable)

    bare = _without_subject(query, gathered.evidence[0])
    plainer = retrieve(tools, bare, trace) if bare else []
    # A question may take two steps, of which the second is found by a name in the first.
    steps = [Ranked(hit, None, False) for hit in links(tools, gathered, ranked, trace)]
    linked = [line for passage in usable([*plainer[:1], *steps[:1]]) for line in passage]
    passages = list(islice(usable(ranked), most)) or [list(gathered.evidence[:1])]
    first = extracts_for(tools, query, passages, tokens, gathered.located, linked)
    first = part.ahead.completed(first, closed)
    trace.stage("Choose the extracts")
    yield first
    if part.outcome == "not_found":
        return

    read = {line.place for line in first.lines}
    in_turn = {
        (one.hit.document_id, one.hit.ordinal): one for pair in zip_longest(plainer, ranked) for one in pair if one
    }
    unread = (one for one in usable(list(in_turn.values())) if read.isdisjoint(line.place for line in one))
    if passages := list(islice(unread, most)):
        second = extracts_for(tools, bare or query, passages, tokens * 2 // 3)
        trace.stage("Choose further extracts")
        yield second


def _without_subject(query: Query, best: Evidence) -> Query | None:
    """The question inside the best document, whose title and parties only draw search to its opening and signatures."""
    document, language = best.document, query.language
    subject = set(content_terms(" ".join((*subjects_of(document), *sum(document.card.parties, ()))), language))
    words = [(word, set(content_terms(word, language))) for word in query.text.split()]
    text = " ".join(word for word, own in words if not own or not own <= subject)
    if text == query.text or not content_terms(text, language):
        return None
    return replace(query, text=text, focus=text, story="", scope=frozenset({document.id}), preferred={document.id: 1.0})
