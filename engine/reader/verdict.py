"""A yes or a no for someone's own case, which takes reasoning that no single provision holds."""

from collections.abc import Sequence
from dataclasses import replace

from engine.check.comparison import WELL_ALIGNED
from engine.check.sources import witnesses
from engine.check.words import read
from engine.check.written import SURE, claim_in, entailment, nearest, pair_for
from engine.evidence.claims import Claim, quoted
from engine.evidence.qualifiers import has_exception, is_conditional, is_rule
from engine.evidence.units import Evidence
from engine.parsing.outline import mark_of
from engine.reader.checking import OPENS, Checked, sources_of
from engine.reader.extracts import Extracts
from engine.reader.read import Reading
from engine.search.tools import Tools
from engine.search.understand import Query

_UNCONFIRMED = "This is how the model reads the cited lines. The check could not confirm it, so read them yourself."
_AT_ODDS = "The model's yes or no and the check of it disagree, so neither is given."
_LIMITED = "The cited rule has a limit or an exception that a plain yes or no leaves out. Read it."
_DEPENDS = "It depends on this:"
_WAVERS = "The model is not sure of a yes or a no, so neither is given."
_BY_THE_CHECK = "The model wavered, and the check finds that the cited lines speak against a yes. Read them yourself."


def verdict(tools: Tools, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    if not (lines := deciding(query, extracts, reading.grounds)):
        return Checked((), "No line was found that decides this.")
    known = read(f"{extracts.text} {query.with_story}", query.language)

    def worded(sentence: str, bare: str) -> tuple[Claim, ...]:
        """It stands without its wording if that has a figure or a name from nowhere."""
        sound = all(one.key in known.keys for one in claim_in(sentence, query.language).content if one.kind != "word")
        return Claim(sentence if sound else bare, False, lines, _UNCONFIRMED), *quoted(lines)

    (conclusion,), bare = reading.sentences, f"{reading.stance.title()}."
    if reading.stance == "depends":
        return Checked(worded(conclusion, _DEPENDS), "", lines)
    # Someone's own case is no statement of the documents, so the entailer gets the case and the model's conclusion.
    ours, asked = claim_in(conclusion, query.language), read(query.asked, query.language)
    rule = pair_for(ours, witnesses(sources_of(query, lines, told=False), query.language, conclusion), context=True)[0]
    [(follows, refuted)] = entailment(
        [(f"{rule} {query.story}".strip(), ours.text)], tools.runtimes, query.language
    ) or [(0.0, 0.0)]
    # It takes a rule's exception for a denial of the rule, so only a plain line refutes.
    plainly_refuted = refuted >= SURE and not any(is_conditional(line.text) for line in lines)
    signs = (reading.at_a_glance == reading.stance) + (reading.sureness >= SURE) + (follows >= SURE)
    # The entailer sees only the conclusion, and not the yes or no before it.
    in_step = (ours.negations + asked.negations) % 2 == (reading.stance == "no")
    if signs < 2 and refuted >= SURE and reading.stance == "yes" and in_step:
        return Checked((Claim("No.", False, lines, _BY_THE_CHECK), *quoted(lines)), "", lines, refuted)
    if plainly_refuted or (not in_step and not asked.negations and all(map(asked.matches, ours.content))):
        return Checked((), _AT_ODDS, lines)
    if signs < 2:
        depends = worded(reading.depends, _DEPENDS) if reading.depends else ()
        return Checked(depends, "" if depends else _WAVERS, lines)
    claims = worded(conclusion, bare)
    return Checked(
        _ticked(query, claims) if signs == 3 and in_step and claims[0].text == conclusion else claims,
        "",
        lines,
        follows,
    )


def _ticked(query: Query, claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
    """ "Yes, if it is signed" follows from the line whatever the case may be, and so confirms nothing."""
    head, told = claims[0], read(query.with_story, query.language)
    ours = claim_in(head.text, query.language).content
    if sum(bool(told.matches(word)) for word in ours) < WELL_ALIGNED * len(ours):
        return claims
    return replace(head, supported=not (problem := limited(query, head.evidence)), problem=problem), *claims[1:]


def limited(query: Query, lines: Sequence[Evidence]) -> str:
    """A bare yes or no misleads where the rule has an exception, or a bound that the question gives no figure for."""
    rule = read(" ".join(line.text for line in lines), query.language)
    bounded = any(figure.bound for figure in rule.figures) and not read(query.with_story, query.language).figures
    return _LIMITED * (is_rule(rule.text) and (bounded or any(has_exception(line.text) for line in lines)))


def deciding(query: Query, extracts: Extracts, grounds: str) -> tuple[Evidence, ...]:
    """The model's words only point to the lines, which are then shown as the document has them."""
    if not (lines := _copied(extracts, grounds)):
        lines = [extracts.lines[at] for at in nearest(grounds, sources_of(query, extracts.lines), query.language)]
        lines[1:] = [line for line in lines[1:] if line.row or mark_of(line.text) or line.text.endswith(OPENS)]
    leads = [lead for line in lines if (lead := _lead_in(extracts, line))]
    return tuple(sorted({line.place: line for line in (*leads, *lines)}.values(), key=lambda line: line.place))


def _lead_in(extracts: Extracts, line: Evidence) -> Evidence | None:
    before = reversed(extracts.lines[: extracts.lines.index(line)]) if mark_of(line.text) else ()
    lead = next((one for one in before if not mark_of(one.text) or one.text.endswith(OPENS)), None)
    return lead if lead and lead.text.endswith(OPENS) and lead.document == line.document else None


def _copied(extracts: Extracts, text: str) -> list[Evidence]:
    """The lines that the text is made of, word for word. Sets of words cannot tell two like clauses apart."""
    ours = _letters(text)
    whole = {own: line for line in extracts.lines if (own := _letters(line.words)) and own in ours}
    if whole and sum(map(len, whole)) >= WELL_ALIGNED * len(ours):
        return list(whole.values())
    holding = [line for line in extracts.lines if ours and ours in _letters(line.text)]
    return holding if len(holding) == 1 else []


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
