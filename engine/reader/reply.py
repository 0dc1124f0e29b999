"""The answer to one thing asked: the model reads the extracts, and code checks what it wrote and makes it whole."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from engine.check.sources import shortens
from engine.check.words import read
from engine.check.written import SURE, entailer_role, keeps
from engine.evidence.claims import Claim, distinct, quoted
from engine.evidence.gather import Gathered
from engine.evidence.provision import provision
from engine.evidence.units import Evidence
from engine.matter.amendments import Amendments
from engine.reader import notes
from engine.reader.attachments import absent_from
from engine.reader.blanks import blank_in
from engine.reader.checking import Checked
from engine.reader.choosing import rounds
from engine.reader.conditions import conditions, limits_of, rest_of_lists
from engine.reader.extracts import Extracts, laid_out
from engine.reader.likeness import most_alike
from engine.reader.parts import Part
from engine.reader.probes import Trust
from engine.reader.read import Closed, Reader, Reading, Stance
from engine.reader.rivals import Account, account_of, settled
from engine.reader.tick import GOES_ON, doubt, is_to_the_point, search_agrees
from engine.reader.verdict import limited
from engine.reader.weighing import weighed
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.text.names import names_in
from engine.text.terms import content_terms
from models.generators import silently


@dataclass(frozen=True)
class Reply:
    """`claims` are written only if it is "answered". Otherwise they are the quotes that stand in for an answer."""

    state: Literal["answered", "not_found", "requested", "failed_check", "unsure"]
    claims: tuple[Claim, ...] = ()
    notes: tuple[str, ...] = ()
    absence: str = ""  # Why the documents do not say, if that is known.
    closed: bool = False  # A yes or a no was asked for,
    verdict: Literal["yes", "no"] | None = None  # and this was given.


def in_quotes(tools: Tools, part: Part, *remarks: str) -> Reply:
    """Where no chat model reads, the small models choose the provision."""
    gathered = part.gathered
    if part.outcome != "answer":
        return _no_answer(part, "not_found" if part.outcome == "not_found" else "unsure", *remarks)
    lines = gathered.located if _wants_whole_place(gathered) else provision(tools, gathered.evidence[0]).quotes
    return Reply("requested", tuple(quoted(lines)), remarks)


def reply(tools: Tools, part: Part, trace: Trace, reader: Reader, trust: Trust) -> Generator[str, None, Reply]:
    gathered, query = part.gathered, part.gathered.query
    if not gathered.evidence:
        return in_quotes(tools, part)
    if _wants_whole_place(gathered):
        claims = distinct(
            quoted(gathered.located) + quoted(provision(tools, gathered.located[0]).conditions, "condition")
        )
        return Reply("answered", _doubted(claims, GOES_ON * gathered.located_cut))
    near = gathered.evidence[: 2 * tools.settings.evidence_sentences]
    if absent := absent_from(tools, query.asked, [near[0].document]):
        return Reply("not_found", tuple(quoted([absent.mention])), absence=absent.note)
    if part.outcome == "answer" and near[0].row and (blank := blank_in(query, near[0])):
        return Reply("failed_check", tuple(quoted(near[:1])), (blank,))

    closed = reader.is_closed(query.asked)
    if closed and not trust.judges:
        return in_quotes(tools, part, notes.cannot_judge(trust))
    if closed and (statement := _statement(tools, gathered, reader)):
        return replace((yield from _weighed(tools, part, trace, reader, trust, statement)), closed=True)
    return replace((yield from _read(tools, part, trace, reader, trust, closed)), closed=closed)


def is_weighed(tools: Tools, gathered: Gathered) -> bool:
    """Of a closed question. It is not if it brings facts of its own, which have to be reasoned about."""
    query = gathered.query
    figures = read(query.asked, query.language).figures
    own = query.story or query.personal or query.text != query.asked or any(not one.weak for one in figures)
    return not (own or gathered.located) and tools.runtimes.has(entailer_role(query.language))


def _statement(tools: Tools, gathered: Gathered, reader: Reader) -> str:
    """The question's yes."""
    query = gathered.query
    if not is_weighed(tools, gathered):
        return ""
    asked, said = read(query.asked, query.language), reader.affirmed(query.asked)
    same = keeps(said, query.asked, query.language) and read(said, query.language).negations == asked.negations
    return said if same and not said.endswith("?") else ""


def _weighed(
    tools: Tools, part: Part, trace: Trace, reader: Reader, trust: Trust, statement: str
) -> Generator[str, None, Reply]:
    query = part.gathered.query
    alike = most_alike(tools, part.gathered, reader.as_written(query.asked), trace)
    found = weighed(tools, reader, statement, Amendments(tools).in_force(alike, query.scope) or alike, query.language)
    lines = tuple(sorted(found.lines, key=lambda line: line.place))
    extracts = laid_out(lines)
    trace.prompted_with(f"{extracts.text}\n\nStatement: {statement}", (line.document.id for line in alike))
    trace.stage("Weigh the provisions")
    if found.stance == "not said" and found.close:  # Reasoning may settle it, though nothing then confirms that.
        reasoned = yield from _read(tools, part, trace, reader, trust, closed=True)
        if reasoned.state == "answered" and not (reasoned.verdict == "yes" and found.opposed):
            return replace(reasoned, claims=_doubted(reasoned.claims, found.why))
        return Reply("unsure", tuple(quoted(found.lines)), (notes.UNDECIDED,))
    if found.stance == "not said":
        return _not_said(tools, part, closed=True)
    problem = found.why if found.close else limited(query, lines)
    claims = (
        Claim(f"Yes, {statement}" if found.stance == "yes" else "No.", not problem, lines, problem),
        *quoted(lines),
    )
    account = Account(extracts, Reading(found.stance, found.sureness), Checked(claims, "", lines, 1.0))
    return _whole(tools, part, reader, _question_for(part, extracts), account, trust, trace)


def _read(
    tools: Tools, part: Part, trace: Trace, reader: Reader, trust: Trust, closed: bool
) -> Generator[str, None, Reply]:
    query, off_topic, wavered = part.gathered.query, part.outcome == "not_found", False
    tokens = round(tools.settings.first_tokens * trust.reach)
    for extracts in rounds(tools, part, trace, tokens, closed):
        question = _question_for(part, extracts)
        trace.prompted_with(f"{extracts.text}\n\nQuestion: {question}", (one.id for one in extracts.documents))
        asked = Closed(bool(query.story), partial(limits_of, tools, query, extracts)) if closed else None
        reads = reader.read(extracts.text, question, asked, query.language)
        reading = silently(reads) if off_topic else (yield from reads)
        trace.stage("Read the extracts")
        if reading.stance != "not said" or off_topic:
            break
        wavered = wavered or reading.sureness < SURE
    if reading.stance == "not said":
        doubtful = wavered and part.outcome == "answer"  # Search finds an answer, and the model is not sure of none.
        return _no_answer(part, "unsure") if doubtful else _not_said(tools, part, closed)
    account = account_of(tools, query, extracts, reading)
    trace.stage("Check")
    return _withheld(tools, part, account) or _whole(tools, part, reader, question, account, trust, trace)


def _withheld(tools: Tools, part: Part, account: Account) -> Reply | None:
    """What is given instead, if the model's answer cannot stand."""
    gathered, found, closed = part.gathered, account.checked, account.reading.stance != "answer"
    query, near = gathered.query, gathered.evidence
    doubted = not closed and account.reading.sureness < SURE  # That there is an answer at all.
    if doubted and found.entails < 1 - SURE:
        return _no_answer(part, "unsure") if part.outcome == "answer" else _not_said(tools, part, closed)
    confirmed = found.claims and found.entails >= SURE
    if part.outcome == "not_found" and not (confirmed and is_to_the_point(tools, query, found.claims)):
        return Reply("not_found")  # Nothing but the model thinks that the documents are about this.
    nearest = tuple(quoted([*found.lines[:1], *near[:2]]))
    # It takes two of three to put anything forward: search finds an answer, the model is sure, and the check passes.
    if found.refuted or (part.outcome == "answer") + (not doubted) + bool(found.claims) < 2:
        return Reply("unsure", nearest, (notes.unsure(gathered),))
    if found.claims:
        stands = not closed or found.entails >= 1 - SURE or _is_near(part, found.lines)
        stands = stands or search_agrees(tools, gathered, found.lines)
        return None if stands else Reply("unsure", nearest, (notes.UNDECIDED,))
    agreed = search_agrees(tools, gathered, found.lines[:1])
    # Where search and the model point to different lines, both are shown.
    lines = [line for one in (*near[: not agreed], *found.lines[:1]) for line in provision(tools, one).quotes]
    why = blank_in(query, near[0]) or notes.mismatch(found.problem, closed)
    return Reply("failed_check", tuple(distinct(quoted(lines))), (why,))


def _is_near(part: Part, lines: Sequence[Evidence]) -> bool:
    """Search seldom picks the very sentence that decides, so it is enough that the line has words of the question."""
    query = part.gathered.query
    asked = set(content_terms(query.with_story, query.language))
    return len(asked & {term for line in lines for term in content_terms(line.full_text, query.language)}) > 1


def _whole(
    tools: Tools, part: Part, reader: Reader, question: str, account: Account, trust: Trust, trace: Trace
) -> Reply:
    claims = list(account.checked.claims)
    items, cut = rest_of_lists(tools, [line for claim in claims for line in claim.evidence], account.reading.stance)
    below = [*items, *conditions(tools, reader, part.gathered.query.asked, account.extracts, [*claims, *items])]
    rivalry = settled(tools, reader, part.gathered, question, account, below)
    if rivalry.leader.reading is not account.reading:
        below = quoted(provision(tools, rivalry.leader.checked.lines[0]).conditions, "condition")
    trace.stage("Look for conditions and other answers")
    account = rivalry.leader
    absent = absent_from(tools, account.text, [account.document])
    problem = doubt(tools, part.gathered, account, trust, reader)
    if items and account.reading.stance == "yes":
        problem = "The line that decides this is one of a list. See whether the others apply too."
    problem = absent.note if absent else GOES_ON if cut else problem
    claims = distinct([*account.checked.claims, *rivalry.others, *below])
    given: dict[Stance, Literal["yes", "no"]] = {"yes": "yes", "no": "no"}
    said = given.get(account.reading.stance) if claims[0].text.lower().startswith(account.reading.stance) else None
    return Reply("answered", _doubted(claims, problem), (rivalry.note,) if rivalry.note else (), verdict=said)


def _question_for(part: Part, extracts: Extracts) -> str:
    """With the role of each party that it names, since the clauses know only the roles."""
    query = part.gathered.query
    asked = part.told + "?" * part.told[-1].isalnum()  # Without it, a small model takes the words for a title.
    parties = [party for document in extracts.documents for party in document.card.parties]
    told = []
    for name in names_in(f"- a {asked}", query.language):
        roles = {term for term, party in parties if shortens(name, party) and name.lower() not in term.lower()}
        told += [f"{name} is the {roles.pop()}."] if len(roles) == 1 else []
    return f"({' '.join(told)}) {asked}" if told else asked


def _not_said(tools: Tools, part: Part, closed: bool) -> Reply:
    best = part.gathered.evidence[0]
    absent = absent_from(tools, best.text, [best.document]) if part.outcome != "not_found" else None
    found = _no_answer(part, "not_found", *([absent.note] if absent else []))
    return replace(found, absence=notes.NOT_SETTLED if closed else "")


def _no_answer(part: Part, state: Literal["not_found", "unsure"], *remarks: str) -> Reply:
    """The nearest quotes are offered unless they are about something else altogether."""
    gathered = part.gathered
    nearest: Sequence[Evidence] = () if part.outcome == "not_found" else gathered.evidence or gathered.set_aside
    why = (notes.unsure(gathered),) if state == "unsure" else ()
    return Reply(state, tuple(quoted(nearest[:3])), (*why, *remarks))


def _doubted(claims: Sequence[Claim], problem: str) -> tuple[Claim, ...]:
    """One reason against the tick is enough."""
    head, *rest = claims
    return (replace(head, supported=False, problem=problem), *rest) if problem and head.supported else tuple(claims)


def _wants_whole_place(gathered: Gathered) -> bool:
    """ "What is the fee in clause 4?" has a word that the clause has too. "What does clause 4 say?" has none."""
    language = gathered.query.language
    asked = {term for term in content_terms(gathered.query.focus, language) if term.isalpha()}
    there = {term for item in gathered.located for term in content_terms(item.text, language)}
    named = set(content_terms("clause section article paragraph page slide", language))
    return bool(gathered.located) and not asked & there - named
