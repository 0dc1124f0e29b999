"""Another value for the same thing, in the same document or another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.check.conflict import disagree
from engine.evidence.claims import Claim, source
from engine.evidence.gather import Gathered
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.search.tools import Tools
from engine.search.understand import Query

_RIVAL_WITHIN = 5.0  # A sentence that scores this near the best is compared with it.
_ANSWERS_TOO = 4.0  # So is one in which the reader finds an answer with this margin.
_MOST_RIVALS = 3


@dataclass(frozen=True)
class Rivalry:
    gathered: Gathered  # Without the rivals, and with the latest first.
    claims: tuple[Claim, ...] = ()
    notes: tuple[str, ...] = ()


def settled(tools: Tools, gathered: Gathered) -> Rivalry:
    """Of dated documents that disagree the latest leads. Otherwise nothing says which holds, and all are shown."""
    best = gathered.evidence[0]
    rivals = [] if gathered.query.story or gathered.located else _rivals(tools, gathered.query, gathered.evidence)
    if not rivals:
        return Rivalry(gathered)
    everyone = [best, *rivals]
    dates = [item.document.card.date for item in everyone]
    # A later contract with someone else replaces nothing.
    parties = {frozenset(name.casefold() for _, name in item.document.card.parties) for item in everyone}
    if dated := all(dates) and len(set(dates)) == len(dates) and len(parties) == 1:
        best, *rivals = sorted(everyone, key=lambda item: item.document.card.date, reverse=True)
    others = {item.document.id for item in rivals} - {best.document.id}
    kept = [item for item in gathered.evidence if item not in everyone and item.document.id not in others]
    files = list(dict.fromkeys(item.document.file for item in (best, *rivals)))
    if dated:
        note = f"{best.document.file}, dated {best.document.card.date}, is the latest of the documents that give this."
    elif len(files) > 1:
        note = f"{' and '.join(files)} disagree. {'Both' if len(files) == 2 else 'All'} are shown."
    else:
        note = f"{files[0]} gives different values for this. Each is shown."
    claims = tuple(Claim(f"{_introduced(item, best, dated)}: “{item.text}”", True, (item,)) for item in rivals)
    return Rivalry(replace(gathered, evidence=(replace(best, score=everyone[0].score), *kept)), claims, (note,))


def _rivals(tools: Tools, query: Query, evidence: Sequence[Evidence]) -> list[Evidence]:
    best, found = evidence[0], []
    near = [
        item for item in evidence[1:] if item.score >= best.score - _RIVAL_WITHIN or (item.margin or 0) > _ANSWERS_TOO
    ]
    for other in list({item.document.id: item for item in reversed(near)}.values())[::-1][:_MOST_RIVALS]:
        chosen = query.preferred.get(other.document.id, 0) < 0.8 * query.preferred.get(best.document.id, 0)
        # Rows of one table, and sentences of one paragraph, are about different things as a rule.
        beside = other.document == best.document and (
            other.row
            or best.row
            or (other.page, other.page.block_at(other.start)) == (best.page, best.page.block_at(best.start))
        )
        if not (chosen or beside) and disagree(query.text, source(best), source(other), tools.runtimes, query.language):
            found.append(other)
    return found


def _introduced(rival: Evidence, best: Evidence, dated: bool) -> str:
    if dated:
        return f"{_dated(rival.document)} said earlier"
    return "It also says" if rival.document == best.document else f"{rival.document.file} says otherwise"


def _dated(document: Document) -> str:
    return f"{document.file} ({document.card.date})" if document.card.date else document.file
