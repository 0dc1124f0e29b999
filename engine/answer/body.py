"""What an answer quotes: the best provision, and whatever else the question needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.bench import Bench
from engine.calibration.decisions import Decision
from engine.evidence.claims import Claim
from engine.evidence.gather import Gathered
from engine.evidence.outcome import signals
from engine.evidence.provision import Provision, line_of, outline_of, provision
from engine.evidence.qualifiers import is_conditional, is_rule
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, leans, sentences_in
from engine.records import Role
from engine.search.rank import relevance
from engine.search.understand import Query
from engine.search.wording import opening_word, wants_explanation, yes_or_no
from engine.text.terms import content_terms

NEEDED = Decision("needed", ("reranker", "extractor"))
_NEEDED = 0.12  # Low, because a sentence too many costs a glance, and one too few misleads.
_CHARACTERS, _CHARACTERS_FOR_A_CASE = 650, 950  # No further sentence is added beyond this. A provision is never cut.
_NEIGHBOURS = 4  # Sentences on either side of the best that are considered.
_PARALLEL_WITHIN = 5.0  # Of the reranker's logit.


@dataclass(frozen=True)
class Body:
    provision: Provision
    head: tuple[Claim, ...]  # Quoted. A written head takes its place.
    rest: tuple[Claim, ...]
    cut: bool = False

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (*self.head, *self.rest)


def body_of(bench: Bench, gathered: Gathered) -> Body:
    query, best = gathered.query, gathered.evidence[0]
    first = provision(bench, best)
    head = quoted(first.core, "answer")
    rest = quoted(first.items, _role_of_items(query, first))
    if parallel := _parallel(bench, query, first):
        listed = sorted([first, *parallel], key=lambda one: one.matched.place)
        head, rest = [], quoted([item for one in listed for item in (*one.core, *one.items)], "item")
    rest += quoted([item for one in (first, *parallel) for item in one.conditions], "condition")
    claims = distinct([*head, *rest])
    room = _CHARACTERS_FOR_A_CASE if query.story else _CHARACTERS
    further: list[list[Claim]] = []
    for item in _needed(bench, gathered, {claim.evidence[0].place for claim in claims}):
        if sum(len(claim.text) for claim in distinct([*claims, *(c for more in further for c in more)])) >= room:
            break
        more = provision(bench, item, qualified=False)
        conditional = is_conditional(item.text) and (is_rule(best.text) or bool(query.story))
        role: Role = (
            "condition" if conditional or yes_or_no(query.asked) else "item" if rest or more.items else "answer"
        )
        further.append(quoted(more.quotes, role))
    prose = sorted((c for more in further for c in more if c.role == "answer"), key=lambda c: c.evidence[0].place)
    claims = distinct(
        [*head, *prose, *rest, *(c for more in further for c in more), *quoted(first.definitions, "definition")]
    )
    return Body(first, tuple(claims[: len(head)]), tuple(claims[len(head) :]), first.cut)


def whole_place(bench: Bench, gathered: Gathered) -> Body:
    """All that stands at the clause or page that was asked for."""
    first = provision(bench, gathered.located[0])
    claims = distinct([*quoted(gathered.located, "answer"), *quoted(first.conditions, "condition")])
    return Body(first, (), tuple(claims), gathered.located_cut)


def quoted(evidence: Sequence[Evidence], role: Role) -> list[Claim]:
    return [Claim(" ".join(item.text.split()), True, (item,), role=role) for item in evidence]


def distinct(claims: Sequence[Claim]) -> list[Claim]:
    """The first of those that say the same."""
    first: dict[str, Claim] = {}
    for claim in claims:
        first.setdefault(claim.text, claim)
    return list(first.values())


def _role_of_items(query: Query, found: Provision) -> Role:
    lead = found.core[-1].text if found.core else ""
    ordered = bool(found.items) and found.items[0].text.lower().startswith(("1", "step"))
    if ordered and opening_word(query.asked) in ("how", "") and not yes_or_no(query.asked):
        return "step"
    return "condition" if is_conditional(lead[-40:]) and is_rule(lead) else "item"


def _parallel(bench: Bench, query: Query, first: Provision) -> list[Provision]:
    """Clauses beside the best one that meet the question in the same words, and so are items of one answer."""
    best, line = first.matched, line_of(bench, first.matched)
    if (
        not (line and line.parent and line.mark)
        or line.lead_in
        or yes_or_no(query.asked)
        or first.matched in first.items
    ):
        return []
    language = best.document.card.language
    met = set(content_terms(query.focus, language)) & set(content_terms(best.text, language))
    parties = {term for name, _ in best.document.card.parties for term in content_terms(name, language)}
    siblings = [one for one in line.parent.children if one.style == line.style and one is not line]
    alike = [
        found[0]
        for one in siblings
        if (found := [s for s in sentences_in(best.document, one) if met <= set(content_terms(s.text, language))])
    ]
    if not (met - parties and alike):
        return []
    texts = [item.full_text for item in (best, *alike)]
    logits = relevance(bench, query, texts, [best.document] * len(texts), language != "en") or [0.0] * len(texts)
    near = [item for item, logit in zip(alike, logits[1:], strict=True) if logit >= logits[0] - _PARALLEL_WITHIN]
    return [provision(bench, item) for item in near]


def _needed(bench: Bench, gathered: Gathered, taken: set[tuple[str, int, int]]) -> list[Evidence]:
    """Further sentences of the same document, the likeliest first."""
    query, best = gathered.query, gathered.evidence[0]
    line = line_of(bench, best)
    if not line or best.relevance is None or gathered.multilingual:
        return []
    outline, language = outline_of(bench, best), best.document.card.language
    section = next((one for one in line.ancestors if one.is_heading), None)
    near = outline.lines[max(0, line.at - _NEIGHBOURS) : line.at + _NEIGHBOURS + 1]
    near = [
        one
        for one in near
        if one.block.kind == "paragraph" and not one.is_heading and (not section or section in one.ancestors)
    ]
    around = [item for one in near for item in sentences_in(best.document, one)]
    here = max((at for at, item in enumerate(around) if item.place <= best.place), default=0)
    steps = {item.place: at - here for at, item in enumerate(around)}
    known = {item.place: item for item in gathered.evidence if item.document == best.document and not item.row}
    new = [item for item in around if abs(steps[item.place]) <= _NEIGHBOURS and item.place not in known]
    new = screened([item for item in new if item.place not in taken], bench.runtimes)[0]
    logits = relevance(bench, query, [item.full_text for item in new], [best.document] * len(new), False) or []
    candidates = [
        *known.values(),
        *(
            replace(item, relevance=logit, passage_score=best.passage_score)
            for item, logit in zip(new, logits, strict=True)
        ),
    ]
    overall, asked = signals(gathered), set(content_terms(query.focus, language))
    said, told = (set(content_terms(text, language)) for text in (best.text, query.story))
    open_terms = asked - said
    chances = {}
    for item in (item for item in candidates if item.place not in taken and line_of(bench, item)):
        step, terms = steps.get(item.place), set(content_terms(item.text, language))
        block = item.page.block_at(item.start)
        found = {
            "relevance": item.relevance or 0.0,
            "behind the best": best.relevance - (item.relevance or 0.0),
            "nearness": 1 / abs(step) if step else 0.0,
            "follows": float(step is not None and step > 0),
            "same paragraph": float(item.page.number == best.page.number and block == line.block),
            "opens its paragraph": float(block is not None and block.start == item.start),
            "leans": float(step == 1 and leans(item.text)),
            "conditional": float(is_conditional(item.text) and is_rule(best.text)),
            "has a list": float(item.text.endswith(":")),
            "commas": math.log(1 + item.text.count(", ")),
            "same section": float(item.heading == best.heading),
            "same words": len(terms & said) / max(1, len(terms)),
            "adds to the story": len(terms & told) / max(1, len(told)),
            "passage": max(-10.0, item.passage_score - best.passage_score),
            "a case": float(bool(query.story)),
            "adds to the question": len(terms & open_terms) / max(1, len(asked)),
            "length": math.log(1 + len(terms)),
            "read as an answer": float(item.margin is not None),
            "best's margin": overall["margin"],
            "unread": overall["unread"],
            "why or how": float(wants_explanation(query.asked)),
        }
        chances[item.place] = NEEDED.chance(bench.runtimes.store, found, item.text)
    wanted = [item for item in candidates if chances.get(item.place, 0.0) >= _NEEDED]
    return sorted(wanted, key=lambda item: -chances[item.place])
