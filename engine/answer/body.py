"""What an answer quotes: the best provision, and whatever else the question needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.answer.needed import is_one_fact, likeliest
from engine.evidence.claims import Claim
from engine.evidence.gather import Gathered
from engine.evidence.provision import Provision, line_of, outline_of, provision
from engine.evidence.qualifiers import is_conditional, is_rule
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in
from engine.records import Role
from engine.search.rank import relevance
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.search.wording import opening_word, yes_or_no
from engine.text.terms import content_terms

_CHARACTERS, _CHARACTERS_FOR_A_CASE = 680, 900  # No further sentence is added beyond this. A provision is never cut.
_NEIGHBOURS = 10  # Lines on either side of the best whose rules are quoted, if no heading comes first.
# Of the reranker's logit, which spans about -11 to 11.
_PARALLEL_WITHIN = 5.0
# The chance from which a further sentence is quoted. It is low, because one too many costs a glance and one too few
# misleads, and rises with the reader's margin for a single fact.
_NEEDED, _NEEDED_BESIDE_A_FACT, _SURE_MARGIN = 0.05, 0.21, 9.0
_NEEDED_BESIDE_A_CLAUSE = 0.28  # A numbered clause is written to stand by itself.


@dataclass(frozen=True)
class Body:
    provision: Provision
    head: tuple[Claim, ...]  # Quoted. A written head takes its place.
    rest: tuple[Claim, ...]
    cut: bool = False
    one_fact: bool = False
    kept: float = 0.0  # How many needed sentences it can be expected to have,
    left_out: float = 0.0  # and to lack.

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (*self.head, *self.rest)


def body_of(tools: Tools, gathered: Gathered) -> Body:
    query, best = gathered.query, gathered.evidence[0]
    first = provision(tools, best)
    head = quoted(first.core, "answer")
    rest = quoted(first.items, _role_of_items(query, first))
    if parallel := _parallel(tools, query, first):
        listed = sorted([first, *parallel], key=lambda one: one.matched.place)
        head, rest = [], quoted([item for one in listed for item in (*one.core, *one.items)], "item")
    rest += quoted([item for one in (first, *parallel) for item in one.conditions], "condition")
    claims = distinct([*head, *rest])
    one_fact = bool(head) and not first.items and is_one_fact(query, best)
    room = _CHARACTERS_FOR_A_CASE if query.story else _CHARACTERS
    further: list[Claim] = []
    sureness = min(1.0, (best.margin or 0.0) / _SURE_MARGIN) if one_fact else 0.0
    chances, bar = likeliest(tools, gathered), _NEEDED + sureness * (_NEEDED_BESIDE_A_FACT - _NEEDED)
    if (line := line_of(tools, best)) and line.clause:
        bar = _NEEDED_BESIDE_A_CLAUSE
    near = [item for item, chance in chances if chance >= bar and item is not best]
    for more in () if parallel else _further(tools, gathered, near):
        if sum(len(claim.text) for claim in distinct([*claims, *further])) >= room:
            break
        further += more
    prose = [claim for claim in further if claim.role == "answer" and not rest]
    # Sentences of one passage keep their order, as each may lean on the last.
    passages = {item.place: item.passage_score for item in gathered.evidence}
    prose.sort(key=lambda claim: (-passages.get(claim.evidence[0].place, best.passage_score), claim.evidence[0].place))
    further = [replace(claim, role="item") if claim.role == "answer" else claim for claim in further]
    further.sort(key=lambda claim: claim.role == "condition")
    claims = distinct([*head, *prose, *rest, *further, *quoted(first.definitions, "definition")])
    used = {claim.evidence[0].place for claim in claims}
    kept, left = (sum(chance for item, chance in chances if (item.place in used) == side) for side in (True, False))
    return Body(first, tuple(claims[: len(head)]), tuple(claims[len(head) :]), first.cut, one_fact, kept, left)


def whole_place(tools: Tools, gathered: Gathered) -> Body:
    """All that stands at the clause or page that was asked for."""
    first = provision(tools, gathered.located[0])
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


def _parallel(tools: Tools, query: Query, first: Provision) -> list[Provision]:
    """Clauses beside the best one that meet the question in the same words, and so are items of one answer."""
    best, line = first.matched, line_of(tools, first.matched)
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
    logits = relevance(tools, query, texts, [best.document] * len(texts), language != "en") or [0.0] * len(texts)
    near = [item for item, logit in zip(alike, logits[1:], strict=True) if logit >= logits[0] - _PARALLEL_WITHIN]
    return [provision(tools, item) for item in near]


def _further(tools: Tools, gathered: Gathered, near: list[Evidence]) -> Iterator[list[Claim]]:
    """Other sentences, each with what its grammar needs, the most telling first."""
    query, best = gathered.query, gathered.evidence[0]
    ruling = bool(query.story) or (yes_or_no(query.asked) and is_rule(best.text))
    if ruling and not (best.row or gathered.multilingual):
        near = [*near[: 1 if yes_or_no(query.asked) else 2], *_rules_beside(tools, best), *near]
    elif yes_or_no(query.asked):
        near = near[:1]
    for item in near:
        more = provision(tools, item, qualified=False)
        conditional = ruling and (is_conditional(item.text) or is_rule(item.text) or yes_or_no(query.asked))
        yield quoted(more.quotes, "condition" if conditional else "item" if more.items else "answer")


def _rules_beside(tools: Tools, best: Evidence) -> list[Evidence]:
    """Who qualifies, and who does not, is seldom one sentence. It is the rules under one heading or clause number."""
    if not (line := line_of(tools, best)):
        return []
    outline = outline_of(tools, best)
    section = next((one for one in (line, *line.ancestors) if one.is_heading or one.style == "clause"), None)
    lines = [
        one for one in (outline.under(section) if section else outline.lines) if abs(one.at - line.at) <= _NEIGHBOURS
    ]
    lines = [one for one in lines if one.block.kind == "paragraph" and not (one.is_heading or one.lead_in)]
    sentences = [item for one in lines for item in sentences_in(best.document, one)]
    rules = [item for item in sentences if is_rule(item.text) or is_conditional(item.text)]
    return screened(rules, tools.runtimes)[0]
