"""The point of a passage, in the model's words as far as the check confirms them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from engine.check.shortening import only_shortens
from engine.check.written import nearest
from engine.evidence.claims import Claim, distinct, source
from engine.evidence.provision import line_of, paragraph_of
from engine.evidence.units import Evidence, leans
from engine.parsing.outline import mark_of
from engine.reader import prose
from engine.reader.conditions import conditions
from engine.reader.extracts import laid_out, size
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.answers import asking
from engine.reader.read import Reader
from engine.search.tools import Tools
from engine.text.sentences import is_finished, sentence_spans

_SHORT = 240  # Letters of a passage that is quoted, there being little to shorten.
_QUOTED = 450  # Letters of further lines that may stand in for one sentence.


def point_of(tools: Tools, reader: Reader, lines: Sequence[Evidence], about: Sequence[str] = ()) -> list[Claim]:
    """Each point, then its exceptions. A sentence that may not stand gives way to the lines that it came from."""
    extracts, language = laid_out(lines), lines[0].document.card.language
    question = prompts.POINT.format(about=f" about {' and '.join(about)}" if about else "")
    short, prompt = size(lines) <= _SHORT, asking(prompts.SUMMARY, extracts.text, question, language)
    said = "" if short else reader.says(prompt, "-", prompts.POINT_TOKENS)
    sentences, quoted = [said[start:end] for start, end in sentence_spans(said)], _quotable(tools, lines) * short
    worded = list[Claim]()
    for sentence in sentences[: max(1, sum(map(is_finished, sentences)))]:
        tied = [lines[at] for at in sorted(nearest(sentence, [source(line) for line in lines], language))]
        plain = tied and is_finished(sentence) and _only_shortens(tools, sentence, tied)
        found = prose.checked_alone(reader, laid_out(tied), sentence, language).claims if plain else ()
        if found and found[0].supported:
            worded.append(found[0])
        else:
            quoted += _quotable(tools, tied)
    points = []
    # Each stays under its own heading or speaker.
    for _, group in groupby(_in_order(worded, quoted), lambda one: one.evidence[0].heading):
        claims = list(group)
        cited = tuple({line.place: line for one in claims for line in one.evidence}.values())
        point = Claim(" ".join(one.text for one in claims), True, cited)
        limits = distinct(conditions(tools, reader, question, extracts, [point]))
        points += [point, *(one for one in limits if one.text.removeprefix(mark_of(one.text)) not in point.text)]
    return points


def _only_shortens(tools: Tools, sentence: str, lines: Sequence[Evidence]) -> bool:
    """One paragraph, or a name from one could be joined to what another says."""
    sources = [source(line) for line in lines]
    known = " ".join((*(f"{one.context} {' '.join(sum(one.parties, ()))}" for one in sources), prompts.REPORTING))
    alone = len({paragraph_of(tools, line) for line in lines}) == 1 and not leans(sentence)
    return alone and only_shortens(sentence, [line.words for line in lines], known, lines[0].document.card.language)


def _quotable(tools: Tools, lines: Sequence[Evidence]) -> list[Evidence]:
    """Each with what it leans on. A line of an address or a header says nothing by itself."""
    telling = [line for line in lines if line.row or is_finished(line.text) or not _stands_alone(tools, line)]
    quotes = [(line, one) for line in telling if not line.is_heading and (one := prose.quote_for(tools, [line]))]
    used = accumulate(len(one.text) for _, one in quotes)
    kept = quotes[: max(1, sum(letters <= _QUOTED for letters in used))]
    return [replace(line, heading=own.heading) for own, one in kept for line in one.evidence]  # Or its speaker.


def _in_order(worded: Sequence[Claim], quoted: Sequence[Evidence]) -> list[Claim]:
    """No line is told twice, and lines that follow one another make one quote."""
    runs: list[list[Evidence]] = []
    for _, line in sorted((lines := {line.place: line for line in quoted}).items()):
        last = runs[-1][-1] if runs else None
        if last and (line.place[:2], line.heading) == (last.place[:2], last.heading) and line.start <= last.end + 2:
            runs[-1].append(line)
        else:
            runs.append([line])
    texts = (" ".join(" ".join(line.text for line in run).split()) for run in runs)
    claims = [
        Claim(f"“{text.removeprefix(mark_of(text))}”", True, tuple(run)) for text, run in zip(texts, runs, strict=True)
    ]
    claims += [one for one in distinct(worded) if any(line.place not in lines for line in one.evidence)]
    return sorted(claims, key=lambda one: min(line.place for line in one.evidence))


def _stands_alone(tools: Tools, line: Evidence) -> bool:
    own = line_of(tools, line)
    return not own or not (own.is_item or own.items or own.continued or len(own.text) > len(line.text) + 2)
