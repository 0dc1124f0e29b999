"""What a summary and a draft share: looking up subjects, and checking one sentence of many."""

from collections.abc import Sequence
from dataclasses import replace

from engine.check.written import SURE
from engine.evidence.cite import Citations
from engine.evidence.claims import Claim, with_citations
from engine.evidence.provision import line_of, provision
from engine.evidence.units import Evidence
from engine.reader.checking import Checked, checked
from engine.reader.choosing import rounds
from engine.reader.extracts import Extracts, laid_out
from engine.reader.parts import parts_of
from engine.reader.prompts.opening import REQUEST, SUBJECTS, Opening, after
from engine.reader.prompts.writing import EXTENT, EXTENTS, WHOLE
from engine.reader.read import Reader, Reading
from engine.reader.tick import MAY_BE_AN_ORDER, may_be_an_order
from engine.records import Answer
from engine.search.records import Request
from engine.search.search import begin
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.sentences import is_finished

_MOST_SUBJECTS = 4
_QUOTED = "No chat model has written this, so it is only quotes, which leave out the rest."


def subjects(reader: Reader, prompt: Opening, request: str) -> list[str]:
    said = (one.strip(" .") for one in reader.says(after(prompt, REQUEST.format(request)), SUBJECTS).split(";"))
    return list(dict.fromkeys(one for one in said if any(map(str.isalnum, one))))[:_MOST_SUBJECTS]


def kept_to(reader: Reader, prompt: Opening, request: str) -> list[str]:
    """The subjects that narrow a summary or a chronology. A model readily names the whole matter as one."""
    named = (one for one in subjects(reader, prompt, request) if one != WHOLE)
    extents = {one: reader.chances(after(EXTENT, one), EXTENTS) for one in named}
    return [one for one, chances in extents.items() if sum(chances[:2]) >= SURE * sum(chances)]


def looked_up(tools: Tools, wanted: Sequence[str], scope: tuple[str, ...] | None, tokens: int) -> list[Evidence]:
    """The provisions on those of the subjects that the documents speak of, in reading order."""
    lines = list[Evidence]()
    for subject in wanted:
        trace = begin(tools, Request(subject, scope))
        if (part := parts_of(tools, trace)[0]).gathered.evidence and part.outcome != "not_found":
            lines += next(rounds(tools, part, trace, tokens // len(wanted))).lines
    return sorted({line.place: line for line in lines}.values(), key=lambda line: line.place)


def in_order_of_date(lines: Sequence[Evidence]) -> Extracts:
    days = sorted({line.document.date for line in lines}, reverse=True)
    return laid_out(lines, [days.index(line.document.date) for line in lines])


def checked_alone(reader: Reader, extracts: Extracts, sentence: str, language: str) -> Checked:
    query = Query("", "", "", "", "", language, (), (), (), {}, None)
    found = checked(reader.runtimes, query, extracts, Reading("answer", 1.0, (sentence,)))
    if found.claims and may_be_an_order(reader, found.lines[0].text):
        return replace(found, claims=(replace(found.claims[0], supported=False, problem=MAY_BE_AN_ORDER),))
    return found


def quote_for(tools: Tools, lines: Sequence[Evidence]) -> Claim | None:
    """What stands in for a sentence that failed."""
    found = provision(tools, lines[0], False) if lines else None
    whole = (*found.core, *found.items) if found else ()
    if found and found.core and found.matched in found.items and is_finished(found.core[-1].text):
        # Nothing is left for the items to finish, so each stands alone.
        whole = tuple(one for one in found.items if line_of(tools, one) is line_of(tools, found.matched))
    return Claim(f"“{' '.join(' '.join(line.text for line in whole).split())}”", True, whole) if whole else None


def written(blank: Answer, claims: Sequence[Claim], lines: Sequence[str]) -> Answer:
    """A sentence that rests on no line is an aside."""
    sentences, citations = with_citations(claims)
    sentences = tuple(replace(one, aside=not one.citations) for one in sentences)
    return replace(blank, status="answered", text="\n".join(lines), sentences=sentences, citations=citations.all())


def only_quoted(blank: Answer, lines: Sequence[Evidence]) -> Answer:
    if not (cited := Citations(lines).all()):
        return blank
    text, notes = "\n".join(one.quote for one in cited), (_QUOTED, *blank.notes)
    return replace(blank, status="quotes", reason="requested", text=text, citations=cited, notes=notes)
