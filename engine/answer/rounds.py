"""An answer that takes two look-ups, with both steps cited."""

import threading
from collections.abc import Generator, Sequence
from dataclasses import replace

from engine.answer.body import distinct, quoted
from engine.answer.write import STOPPED, Reply, mismatch, written
from engine.evidence.chain import Chain, chain, links
from engine.evidence.claims import Claim
from engine.evidence.gather import Gathered
from engine.evidence.outcome import signals
from engine.records import Step, Words
from engine.search.rank import Ranked
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.search.understand import Query
from engine.search.wording import yes_or_no
from engine.text.terms import content_terms

# The chance from which a chain is the answer: always, if the reader prefers it, and where one step found nothing.
_TWO_STEPS, _TWO_STEPS_IF_BETTER, _TWO_STEPS_OR_NOTHING = 0.45, 0.25, 0.15
_STILL_NOTHING = -4.0  # The reader's margin for both passages together.
_SURE_MARGIN, _SURE_COVERAGE = 4.0, 0.6  # One sentence that does this well is the answer, and nothing more is tried.
_UNCONFIRMED = "This joins two passages, and it could not be confirmed that they belong together. Read both quotes."


def second_round(
    tools: Tools, gathered: Gathered, ranked: Sequence[Ranked], trace: Trace, answered: bool
) -> Generator[Step, None, Chain | None]:
    able = tools.runtimes.has("reranker") and tools.runtimes.has("extractor") and not yes_or_no(gathered.query.asked)
    told = signals(gathered) if answered else {}
    if answered and told["margin"] >= _SURE_MARGIN and told["coverage"] >= _SURE_COVERAGE:
        return None
    if not (able and (candidates := links(tools, gathered, ranked, trace))):
        return None
    yield Step(f"Looking up “{candidates[0].name}”…")
    found = chain(tools, gathered, candidates, trace)
    if not found or found.chance >= _TWO_STEPS:
        return found
    margin = found.evidence[0].margin or 0
    if answered:
        return found if found.chance >= _TWO_STEPS_IF_BETTER and margin > max(told["margin"], _STILL_NOTHING) else None
    return found if found.chance >= _TWO_STEPS_OR_NOTHING and margin >= _STILL_NOTHING else None


def chained_reply(
    tools: Tools, query: Query, found: Chain, trace: Trace, write: bool, stop: threading.Event | None
) -> Generator[Words, None, Reply]:
    steps = tuple(quoted(found.evidence, "answer"))
    if not write:
        return Reply(steps)
    head = yield from written(tools, query, found.evidence, trace, stop)
    if not head or head[0].text.endswith("?"):
        return Reply(steps, STOPPED if stop and stop.is_set() else "The model wrote no answer.")
    if not head[0].supported:
        return Reply(steps, mismatch(head[0]))
    first = head[0] if _agrees(head[0], found, query) else replace(head[0], supported=False, problem=_UNCONFIRMED)
    return Reply(tuple(distinct([first, *steps])))


def _agrees(head: Claim, found: Chain, query: Query) -> bool:
    """Each sentence can be true and the two still be wrongly joined, so the writer and the reader must agree."""
    answer = found.evidence[0]
    expected = set(content_terms(answer.span, "en"))
    new = expected - set(content_terms(query.text, "en"))
    return (
        found.firm and (answer.margin or 0) > 0 and 2 * len(new & set(content_terms(head.text, "en"))) >= len(new) > 0
    )
