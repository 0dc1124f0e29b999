"""What makes a written answer whole. Code finds the candidates, and the model takes a second look at each."""

from collections.abc import Sequence

from engine.check.hedges import drops_hedge
from engine.check.words import Text, read
from engine.evidence.claims import Claim, quoted
from engine.evidence.provision import line_of, provision
from engine.evidence.qualifiers import is_conditional, is_rule
from engine.evidence.units import Evidence, leans
from engine.parsing.outline import mark_of
from engine.reader.extracts import Extracts, size
from engine.reader.read import Reader, Stance
from engine.reader.verdict import deciding
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import content_terms

_MOST_LOOKS = 4  # Further candidates are shown unasked.
_FOLLOWING = 2
_LONGEST_REST = 1500  # Letters. More would bury the answer, so the citation has to be opened.


def rest_of_lists(tools: Tools, cited: Sequence[Evidence], stance: Stance) -> tuple[list[Claim], bool]:
    """The other items of a list that the answer opens or gives several of, and whether it goes on beyond those.

    A yes that rests on one item may need the others as well. A no needs only the one.
    """
    places, rest, cut = {line.place for line in cited}, list[Claim](), False
    for found in {one.items[0].place: one for line in cited if (one := provision(tools, line, False)).items}.values():
        given = sum(item.place in places for item in found.items)
        led = any(line.place in places for line in found.core)
        opened = led and not given
        # Where items are plain paragraphs, nothing shows which is the last.
        cut = cut or (led and stance == "answer" and not any(_is_item(tools, item) for item in found.items))
        if opened or given > (0 if stance in ("yes", "depends") else 1):
            others = [item for item in found.items if item.place not in places and not _is_stamp(item)]
            fits = size(others) <= _LONGEST_REST
            others = others if given else [*found.core, *others]  # Alone, its items would mean nothing.
            rest += quoted(others, "item" if stance == "answer" else "condition") if fits else []
            cut = cut or found.cut or not fits
    return rest, cut


def _is_item(tools: Tools, line: Evidence) -> bool:
    own = line_of(tools, line)
    return not own or own.is_item or own.block.kind != "paragraph"


def _is_stamp(line: Evidence) -> bool:
    """Such as a file's number at the foot of a page, in the middle of a list."""
    return not mark_of(line.text) and not any(word.strip(".,;:").isalpha() for word in line.text.split())


def conditions(tools: Tools, reader: Reader, question: str, extracts: Extracts, claims: Sequence[Claim]) -> list[Claim]:
    cited = list({line.place: line for claim in claims if claim.role == "answer" for line in claim.evidence}.values())
    shown = {line.place for claim in claims for line in claim.evidence}
    said = read(" ".join(claim.text for claim in claims), cited[0].document.card.language)
    found = [line for line in cited if not line.row and _says_less(said, read(line.text, said.language))]
    limits = [one for line in cited[:2] for one in provision(tools, line).limits]
    limits += [one for line in cited[:2] for one in _following(tools, extracts, line)]
    subject = _subject(f"{question} {claims[0].text}", cited[0])
    # The second look leans to yes, so a line from elsewhere must also have a word of the matter.
    found += [
        one
        for one in limits
        if one.place not in shown and not one.is_heading and not one.words.isupper()
        if any(_stands_after(tools, line, one) for line in cited) or not subject.isdisjoint(_subject(one.text, one))
    ]
    candidates = list({line.place: line for line in found}.values())
    bearing = [line for line in candidates[:_MOST_LOOKS] if reader.bears_on(question, claims[0].text, line.text)]
    bearing += candidates[_MOST_LOOKS:]
    whole = [one for line in bearing for one in ([line] if line in cited else _with_its_list(tools, line))]
    return quoted(
        sorted((one for one in whole if one in cited or one.place not in shown), key=lambda e: e.place), "condition"
    )


def _stands_after(tools: Tools, line: Evidence, other: Evidence) -> bool:
    own, theirs = line_of(tools, line), line_of(tools, other)
    return bool(own and theirs and other.document == line.document and 0 <= theirs.at - own.at <= _FOLLOWING)


def _subject(text: str, line: Evidence) -> set[str]:
    card = line.document.card
    idle = " ".join((*DOCUMENT_NOUNS, *(word for party in card.parties for word in party)))
    return set(content_terms(text, card.language)) - set(content_terms(idle, card.language))


def _with_its_list(tools: Tools, line: Evidence) -> Sequence[Evidence]:
    quotes = provision(tools, line, False).quotes
    return quotes if size(quotes) <= _LONGEST_REST else [line]


def limits_of(tools: Tools, query: Query, extracts: Extracts, grounds: str) -> str:
    """The first sentence that takes back some of the deciding words, if they lack it."""
    lines = deciding(query, extracts, grounds)
    limits = (one for line in lines[-2:] for one in provision(tools, line).limits)
    read_too = {line.place for line in extracts.lines} - {line.place for line in lines}
    return next((" ".join(one.words.split()) for one in limits if one.place in read_too), "")


def _says_less(answer: Text, line: Text) -> bool:
    """It lacks a condition of its own line, or another figure of the kind that it gives, such as a cap."""
    kinds = {figure.kind for figure in answer.figures if not figure.weak} - {"date"}
    others = (t for t in line.figure_tokens if t.figure and not t.figure.weak and t.figure.kind in kinds)
    return drops_hedge(answer, line) or (is_conditional(line.text) and any(t.key not in answer.keys for t in others))


def _following(tools: Tools, extracts: Extracts, line: Evidence) -> list[Evidence]:
    """The next sentences of its clause or section. In English, only a rule's, and only those that limit it."""
    own = line_of(tools, line)
    after = [one for one in extracts.lines if one.document == line.document and one.place > line.place][:_FOLLOWING]
    near = [one for one in after if _stands_after(tools, line, one) and one.heading == line.heading]
    if line.document.card.language != "en":
        return near
    subject = set(content_terms(line.text, "en"))
    near = [one for one in near if leans(one.text) or len(subject.intersection(content_terms(one.text, "en"))) > 1]
    return [one for one in near if (is_rule(line.text) or (own and own.clause)) and is_conditional(one.text)]
