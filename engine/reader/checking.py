"""A reading becomes claims: each sentence tied to its lines, and what fails the check cut."""

from dataclasses import dataclass, replace

from engine.check.comparison import WELL_ALIGNED
from engine.check.verdict import claim_in
from engine.check.words import Text, read
from engine.check.written import SURE, Tie, entailment, tie
from engine.evidence.claims import FEW_ROWS, Claim, quoted, ranks_rows, source
from engine.evidence.units import Evidence
from engine.processes.runtimes import Runtimes
from engine.reader.extracts import Extracts
from engine.reader.read import Reading
from engine.search.understand import Query

_UNCONFIRMED = "This is how the model reads the cited lines. The check could not confirm it, so read them yourself."
_AT_ODDS = "The model's yes or no and the check of it disagree, so neither is given."


@dataclass(frozen=True)
class Checked:
    claims: tuple[Claim, ...] = ()  # Empty if the direct answer itself failed.
    problem: str = ""  # Why it did, or why something was cut from it.
    lines: tuple[Evidence, ...] = ()  # Those that it was written from, even if it failed.
    entails: float = 0.0  # The entailer's chance that the direct answer follows from them.


def checked(runtimes: Runtimes, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    return (_answer if reading.stance == "answer" else _verdict)(runtimes, query, extracts, reading)


def _answer(runtimes: Runtimes, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    sentences = [one for one in reading.sentences if not one.endswith(("?", "？"))]
    claims, ties, lead = list[Claim](), list[Tie](), ""
    for sentence in sentences:
        if sentence.endswith((":", "：")):  # It is checked with each of its items.
            lead = sentence
            continue
        item = sentence.startswith("- ")
        found = _tie(runtimes, query, extracts, sentence.removeprefix("- "), lead if item else "")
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
        return Checked((), faults[0], lines, ties[0].entails)
    return Checked(tuple(claims), next(iter(faults), ""), lines, max(one.entails for one in ties))


def _verdict(runtimes: Runtimes, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    """A verdict needs a line that decides it. The entailer then holds the conclusion against that line."""
    grounds = _tie(runtimes, query, extracts, reading.grounds)
    lines = tuple(extracts.lines[at] for at in grounds.sources)
    if grounds.standing == "faulty":
        return Checked((), "No line was found that decides this.", lines)
    whole = grounds.standing == "confirmed" and reading.grounds.endswith((".", "。")) and reading.grounds[0].isupper()
    reason = [_claim(reading.grounds, grounds, extracts)] if whole else quoted(sorted(lines, key=lambda e: e.place))
    (conclusion,) = reading.sentences
    said = claim_in(conclusion, query.language).text
    known = read(f"{extracts.text} {query.with_story}", query.language).keys
    invented = any(token.key not in known for token in read(said, query.language).content if token.kind != "word")
    if invented:  # The verdict stands without its wording, which has a figure or a name from nowhere.
        conclusion = "It depends on this:" if reading.stance == "depends" else f"{reading.stance.title()}."
    verdict = Claim(conclusion, False, lines, _UNCONFIRMED)
    if reading.stance == "depends" or invented:
        return Checked((verdict, *reason), "", lines)
    ours, asked = read(said, query.language), read(query.asked, query.language)
    in_step = _turns(ours, asked) == (reading.stance == "no")
    pair = (f"{grounds.premise} {query.story}".strip(), said)
    [(follows, refuted)] = entailment([pair], runtimes, query.language) or [(0.0, 0.0)]
    # "Yes, if it is signed" follows from the line whatever the case may be, and so confirms nothing.
    told = read(query.with_story, query.language)
    plain = sum(bool(told.matches(word)) for word in ours.content) >= WELL_ALIGNED * len(ours.content)
    steady = reading.at_a_glance == reading.stance
    if refuted >= SURE or (not in_step and all(map(asked.matches, ours.content))):
        return Checked((), _AT_ODDS, lines)
    if min(follows, reading.sureness) >= SURE and in_step and plain and steady and grounds.standing == "confirmed":
        verdict = replace(verdict, supported=True, problem="")
    return Checked((verdict, *reason), "", lines, follows)


def _turns(conclusion: Text, question: Text) -> bool:
    """Whether it denies what was asked. The entailer sees only the conclusion, and not the yes or no before it."""
    return sum(token.kind == "negator" for text in (conclusion, question) for token in text.tokens) % 2 == 1


def _tie(runtimes: Runtimes, query: Query, extracts: Extracts, sentence: str, lead: str = "") -> Tie:
    """What the user has told is known to the check, though it is no source."""
    sources = [source(line) for line in extracts.lines]
    known = [(*(word for party in one.parties for word in party), one.context, query.story) for one in sources]
    sources = [replace(one, context="\n".join(filter(None, parts))) for one, parts in zip(sources, known, strict=True)]
    found = tie(f"{lead} {sentence}".lstrip(), sources, runtimes, query.with_story, query.language)
    if lead and found.standing != "confirmed":  # A lead-in is often in the question's words, and not the source's.
        return tie(sentence, sources, runtimes, query.with_story, query.language)
    return found


def _claim(sentence: str, found: Tie, extracts: Extracts) -> Claim:
    lines = tuple(extracts.lines[at] for at in found.sources)
    text = f"{sentence} ({found.working})" if found.working else sentence
    if ranks_rows(sentence, lines):
        return Claim(text, False, lines, FEW_ROWS)
    return Claim(text, found.standing == "confirmed", lines, found.problem)
