"""One thing asked, and what search found for it."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.evidence.gather import Gathered, gather
from engine.evidence.outcome import Outcome, decide
from engine.reader.ahead import Ahead
from engine.search.rank import Ranked
from engine.search.search import look_up
from engine.search.tools import Tools
from engine.search.trace import Trace


@dataclass(frozen=True)
class Part:
    gathered: Gathered
    ranked: Sequence[Ranked]
    outcome: Outcome  # As the small models see it.
    told: str = ""  # The question as the model gets it.
    ahead: Ahead = Ahead()  # noqa: RUF009


def parts_of(tools: Tools, trace: Trace) -> list[Part]:
    gathered = [(gather(tools, query, ranked, trace), ranked) for query, ranked in look_up(tools, trace)]
    return [Part(one, ranked, decide(tools, one), one.query.with_story) for one, ranked in gathered]
