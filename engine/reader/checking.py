"""A reading becomes claims: each sentence tied to its lines, and what fails the check cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.check.sources import Source
from engine.check.written import SURE, Tie, tie
from engine.evidence.claims import FEW_ROWS, Claim, ranks_rows, source
from engine.evidence.units import Evidence
from engine.processes.runtimes import Runtimes
from engine.reader.extracts import Extracts
from engine.reader.read import Reading
from engine.search.understand import Query

OPENS = (":", "：")


@dataclass(frozen=True)
class Checked:
    claims: tuple[Claim, ...] = ()  # Empty if the direct answer itself failed.
    problem: str = ""  # Why it did, or why something was cut from it.
    lines: tuple[Evidence, ...] = ()  # Those that it was written from, even if it failed.
    entails: float = 0.0  # The entailer's chance that the direct answer follows from them.
    refuted: bool = False


def checked(runtimes: Runtimes, query: Query, extracts: Extracts, reading: Reading) -> Checked:
    sentences = [one for one in reading.sentences if not one.endswith(("?", "？"))]
    claims, ties, lead = list[Claim](), list[Tie](), ""
    for sentence in sentences:
        if sentence.endswith(OPENS):  # It is checked with each of its items.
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


def sources_of(query: Query, lines: Sequence[Evidence], told: bool = True) -> list[Source]:
    """What the user has told is known to the check, though it is no source."""
    sources = [source(line) for line in lines]
    known = [(*(word for party in one.parties for word in party), one.context, query.story * told) for one in sources]
    return [replace(one, context="\n".join(filter(None, parts))) for one, parts in zip(sources, known, strict=True)]


def _tie(runtimes: Runtimes, query: Query, extracts: Extracts, sentence: str, lead: str = "") -> Tie:
    sources = sources_of(query, extracts.lines)
    found = tie(f"{lead} {sentence}".lstrip(), sources, runtimes, query.with_story, query.language)
    if lead and found.standing != "confirmed":  # A lead-in is often in the question's words, and not the source's.
        return tie(sentence, sources, runtimes, query.with_story, query.language)
    return found


def _claim(sentence: str, found: Tie, extracts: Extracts) -> Claim:
    lines = tuple(extracts.lines[at] for at in found.sources)
    if ranks_rows(sentence, lines):
        return Claim(sentence, False, lines, FEW_ROWS)
    return Claim(sentence, found.standing == "confirmed", lines, found.problem)
