"""The point of a passage, in the model's words as far as the check confirms them."""

from collections.abc import Sequence
from itertools import accumulate

from engine.check.words import read
from engine.check.written import nearest
from engine.evidence.claims import Claim, distinct, source
from engine.evidence.provision import line_of
from engine.evidence.units import Evidence
from engine.reader import prose
from engine.reader.conditions import conditions
from engine.reader.extracts import laid_out
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.answers import asking
from engine.reader.read import Reader
from engine.reader.tick import paragraph_of
from engine.search.tools import Tools
from engine.text.sentences import is_finished, sentence_spans

_QUOTED = 450  # Letters of further lines that may stand in for one sentence.


def point_of(tools: Tools, reader: Reader, lines: Sequence[Evidence], about: Sequence[str] = ()) -> list[Claim]:
    """The point, and then its exceptions. A sentence that may not stand gives way to the lines that it came from."""
    extracts, language = laid_out(lines), lines[0].document.card.language
    question = prompts.POINT.format(about=f" about {' and '.join(about)}" if about else "")
    said = reader.says(asking(prompts.SUMMARY, extracts.text, question, language), "-", prompts.POINT_TOKENS)
    sentences, claims = [said[start:end] for start, end in sentence_spans(said)], list[Claim]()
    for sentence in sentences[: max(1, sum(map(is_finished, sentences)))]:
        tied = [lines[at] for at in nearest(sentence, [source(line) for line in lines], language)]
        plain = tied and is_finished(sentence) and _only_shortens(tools, sentence, tied)
        found = prose.checked_alone(reader, laid_out(tied), sentence, language).claims if plain else ()
        for claim in found[:1] if found and found[0].supported else _quotes(tools, tied):
            seen = {line.place for one in claims for line in one.evidence}
            claims += [claim] * (claim in found or claim.evidence[-1].place not in seen)
    if not claims:
        return []
    cited = tuple({line.place: line for one in claims for line in one.evidence}.values())
    point = Claim(" ".join(one.text for one in claims).replace("” “", " … "), True, cited)
    limits = conditions(tools, reader, question, extracts, [point])
    return [point, *(one for one in distinct(limits) if one.text not in point.text)]


def _only_shortens(tools: Tools, sentence: str, lines: Sequence[Evidence]) -> bool:
    """The entailer overlooks a word that is added, and a name from one paragraph that is joined to another."""
    language, sources = lines[0].document.card.language, [source(line) for line in lines]
    known = (f"{one.text} {one.context} {' '.join(sum(one.parties, ()))}" for one in sources)
    own = read(" ".join((*known, prompts.REPORTING)), language)
    one_paragraph = len({paragraph_of(tools, line) for line in lines}) == 1
    return one_paragraph and all(own.matches(word) for word in read(sentence, language).content)


def _quotes(tools: Tools, lines: Sequence[Evidence]) -> list[Claim]:
    """A line of an address or a header says nothing by itself."""
    telling = [line for line in lines if line.row or is_finished(line.text) or not _stands_alone(tools, line)]
    quotes = distinct([one for line in telling if not line.is_heading and (one := prose.quote_for(tools, [line]))])
    used = accumulate(len(one.text) for one in quotes)
    kept = [one for one, letters in zip(quotes, used, strict=True) if letters <= _QUOTED or one is quotes[0]]
    return sorted(kept, key=lambda one: one.evidence[0].place)


def _stands_alone(tools: Tools, line: Evidence) -> bool:
    own = line_of(tools, line)
    return not own or not (own.is_item or own.items or own.continued or len(own.text) > len(line.text) + 2)
