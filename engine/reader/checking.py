"""A reading becomes claims: each sentence tied to its lines, and what fails the check cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.check.comparison import WELL_ALIGNED
from engine.check.sources import Source, witnesses
from engine.check.words import Text, read
from engine.check.written import SURE, Tie, claim_in, entailment, nearest, pair_for, tie
from engine.evidence.claims import FEW_ROWS, Claim, quoted, ranks_rows, source
from engine.evidence.qualifiers import has_exception, is_conditional, is_rule
from engine.evidence.units import Evidence
from engine.parsing.outline import mark_of
from engine.processes.runtimes import Runtimes
from engine.reader.extracts import Extracts
from engine.reader.read import Reading
from engine.search.understand import Query

_UNCONFIRMED = "This is how the model reads the cited lines. The check could not confirm it, so read them yourself."
_AT_ODDS = "The model's yes or no and the check of it disagree, so neither is given."
_BY_THE_CHECK = "The model wavered, and the check finds that the cited lines speak against a yes. Read them yourself."
_LIMITED = "The cited rule has a limit or an exception that a plain yes or no leaves out. Read it."
_OPENS = (":", "：")
_DEPENDS = "It depends on this:"
_WAVERS = "The model is not sure of a yes or a no, so neither is given."


@dataclass(frozen=True)
class Checked:
    claims: tuple[Claim, ...] = ()  # Empty if the direct answer itself failed.
    problem: str = ""  # Why it did, or why something was cut from it.
    lines: tuple[Evidence, ...] = ()  # Those that it was written from, even if it failed.
    entails: float = 0.0  # The entailer's chance that the direct answer follows from them.
    refuted: bool = False


def checked(runtimes: Runtimes, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    return (_answer if reading.stance == "answer" else _verdict)(runtimes, query, extracts, reading)


def _answer(runtimes: Runtimes, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    sentences = [one for one in reading.sentences if not one.endswith(("?", "？"))]
    claims, ties, lead = list[Claim](), list[Tie](), ""
    for sentence in sentences:
        if sentence.endswith(_OPENS):  # It is checked with each of its items.
            lead = sentence
            continue
        item = sentence.startswith("- ")
        found = _tie(runtimes, query, extracts, sentence.removeprefix("- "), lead if item else "")
        if ties and not item and found.standing == "unconfirmed" and found.entails < 1 - SURE:
            found = replace(found, standing="faulty")  # Having answered, a small model goes on to surmise.
        ties.append(found)
        if found.standing != "faulty":
            claim = _claim(sentence, found, extracts)
            claims += [replace(claim, text=lead)] if item and lead and not claims else []
            claims.append(claim)
    if not ties:
        return Checked(problem="The model wrote no answer.")
    lines = tuple(extracts.lines[at] for at in ties[0].sources)
    faults = [one.problem for one in ties if one.standing == "faulty"]
    if not claims or (ties[0].standing == "faulty" and not sentences[0].endswith(":") and sentences[0][:2] != "- "):
        return Checked((), faults[0], lines, ties[0].entails, ties[0].refuted)
    return Checked(tuple(claims), next(iter(faults), ""), lines, max(one.entails for one in ties))


def _verdict(runtimes: Runtimes, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    """A verdict needs a line that decides it, and two of three signs. With all three it is confirmed."""
    lines = deciding(query, extracts, reading.grounds)
    if not lines:
        return Checked((), "No line was found that decides this.")
    (conclusion,), reason = reading.sentences, quoted(lines)
    known = read(f"{extracts.text} {query.with_story}", query.language).keys

    def worded(sentence: str, bare: str) -> Claim:
        """It stands without its wording if that has a figure or a name from nowhere."""
        sound = all(one.key in known for one in claim_in(sentence, query.language).content if one.kind != "word")
        return Claim(sentence if sound else bare, False, lines, _UNCONFIRMED)

    if reading.stance == "depends":
        return Checked((worded(conclusion, _DEPENDS), *reason), "", lines)
    verdict = worded(conclusion, f"{reading.stance.title()}.")
    ours, asked = claim_in(conclusion, query.language), read(query.asked, query.language)
    premise = pair_for(ours, witnesses(_sources(query, lines, told=False), query.language, conclusion), context=True)[0]
    pair = (f"{premise} {query.story}".strip(), ours.text)
    [(follows, refuted)] = entailment([pair], runtimes, query.language) or [(0.0, 0.0)]
    # The entailer sees only the conclusion, and not the yes or no before it.
    in_step = (_negators(ours) + _negators(asked)) % 2 == (reading.stance == "no")
    # It takes a rule's exception for a denial of the rule, so only a plain line refutes.
    plainly_refuted = refuted >= SURE and not any(is_conditional(line.text) for line in lines)
    signs = (reading.at_a_glance == reading.stance) + (reading.sureness >= SURE) + (follows >= SURE)
    if signs < 2 and refuted >= SURE and reading.stance == "yes" and in_step:
        return Checked((Claim("No.", False, lines, _BY_THE_CHECK), *reason), "", lines, refuted)
    if plainly_refuted or (not in_step and not _negators(asked) and all(map(asked.matches, ours.content))):
        return Checked((), _AT_ODDS, lines)
    if signs < 2:
        depends = (worded(reading.depends, _DEPENDS), *reason) if reading.depends else ()
        return Checked(depends, "" if depends else _WAVERS, lines)
    # "Yes, if it is signed" follows from the line whatever the case may be, and so confirms nothing.
    told = read(query.with_story, query.language)
    plain = sum(bool(told.matches(word)) for word in ours.content) >= WELL_ALIGNED * len(ours.content)
    if signs == 3 and in_step and plain and verdict.text == conclusion:
        limited = any(_is_limited(line, told) for line in lines)
        verdict = replace(verdict, supported=not limited, problem=_LIMITED * limited)
    return Checked((verdict, *reason), "", lines, follows)


def _is_limited(line: Evidence, told: Text) -> bool:
    """A bare yes or no misleads where the rule has an exception, or a bound that the question gives no figure for."""
    bounded = any(figure.bound for figure in read(line.text, told.language).figures) and not told.figures
    return is_rule(line.text) and (has_exception(line.text) or bounded)


def deciding(query: Query, extracts: Extracts, grounds: str) -> tuple[Evidence, ...]:
    """The model's words only point to the lines, which are then shown as the document has them."""
    if not (lines := _copied(extracts, grounds)):
        lines = [extracts.lines[at] for at in nearest(grounds, _sources(query, extracts.lines), query.language)]
        lines[1:] = [line for line in lines[1:] if line.row or mark_of(line.text) or line.text.endswith(_OPENS)]
    leads = [lead for line in lines if (lead := _lead_in(extracts, line))]
    return tuple(sorted({line.place: line for line in (*leads, *lines)}.values(), key=lambda line: line.place))


def _lead_in(extracts: Extracts, line: Evidence) -> Evidence | None:
    before = reversed(extracts.lines[: extracts.lines.index(line)]) if mark_of(line.text) else ()
    lead = next((one for one in before if not mark_of(one.text) or one.text.endswith(_OPENS)), None)
    return lead if lead and lead.text.endswith(_OPENS) and lead.document == line.document else None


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


def _negators(text: Text) -> int:
    return sum(token.kind == "negator" for token in text.tokens)


def _sources(query: Query, lines: Sequence[Evidence], told: bool = True) -> list[Source]:
    """What the user has told is known to the check, though it is no source."""
    sources = [source(line) for line in lines]
    known = [(*(word for party in one.parties for word in party), one.context, query.story * told) for one in sources]
    return [replace(one, context="\n".join(filter(None, parts))) for one, parts in zip(sources, known, strict=True)]


def _tie(runtimes: Runtimes, query: Query, extracts: Extracts, sentence: str, lead: str = "") -> Tie:
    sources = _sources(query, extracts.lines)
    found = tie(f"{lead} {sentence}".lstrip(), sources, runtimes, query.with_story, query.language)
    if lead and found.standing != "confirmed":  # A lead-in is often in the question's words, and not the source's.
        return tie(sentence, sources, runtimes, query.with_story, query.language)
    return found


def _claim(sentence: str, found: Tie, extracts: Extracts) -> Claim:
    lines = tuple(extracts.lines[at] for at in found.sources)
    if ranks_rows(sentence, lines):
        return Claim(sentence, False, lines, FEW_ROWS)
    return Claim(sentence, found.standing == "confirmed", lines, found.problem)
