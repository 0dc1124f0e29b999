"""What makes a sentence worth a place in a summary, apart from its topic. It goes by shape, not by words."""

import math

from engine.check.words import read
from engine.evidence.units import QUOTE_WIDTH, Evidence
from engine.parsing.outline import references_in
from engine.text.language import width
from engine.text.names import name_spans

ROW = 0.5
# Factors on a sentence's weight, set by reading summaries of articles, contracts and reports.
_FACTORS = {
    "subject": 1.25,
    "measure": 1.3,
    "lead": 1.15,
    "long": 0.8,
    "leaning": 0.7,
    "roll call": 0.6,
    "referring": 0.45,
    "row": ROW,
    "fragment": 0.35,
}
_SHORTEST, _LONG = 30, 260
_COMMAS_IN_ROLL_CALL = 8


def is_sentence(item: Evidence) -> bool:
    """Whole, and not in capitals. A bulleted line needs no full stop."""
    text = item.text.rstrip("\"'”’)]*")
    closed = text.endswith((".", "!", "。", "！")) and not text.endswith("..")
    whole = not text[:1].islower() and (closed or text.startswith(("•", "●")))
    shouted = sum(map(str.isupper, text)) > len(text) / 2
    return whole and not item.row and not shouted and _SHORTEST <= width(text) <= QUOTE_WIDTH


def refers_elsewhere(item: Evidence) -> bool:
    """To a clause, or to anything with a name and a small number: "Appendix 2", "Note 14"."""
    text, language = item.text, item.document.card.language
    name_ends = {end + 1 for _, end in name_spans(text, language)}
    counts = (figure for figure in read(text, language).figures if not figure.unit and not figure.dates)
    return bool(references_in(text[1:])) or any(figure.start in name_ends for figure in counts)


def has_measure(item: Evidence) -> bool:
    """A date, a period, a sum or another figure with a unit."""
    figures = read(item.text, item.document.card.language).figures
    return any(not figure.weak and figure.kind != "ordinal" and (figure.unit or figure.dates) for figure in figures)


def begins_with_subject(item: Evidence) -> bool:
    """With the name that the document is most about."""
    return any(name in item.text[: len(name) + 6] for name in item.document.card.names[:1])


def sentence_factor(item: Evidence) -> float:
    block = item.page.block_at(item.start)
    traits = {
        "subject": begins_with_subject(item),
        "measure": has_measure(item),
        "lead": block is not None and block.start == item.start,
        "long": width(item.text) > _LONG,
        "leaning": not item.row and item.context,
        "roll call": item.text.count(",") > _COMMAS_IN_ROLL_CALL,
        "referring": refers_elsewhere(item),
        "row": item.row,
        "fragment": not item.row and not is_sentence(item),
    }
    return math.prod(_FACTORS[trait] for trait, has in traits.items() if has)
