"""What makes a sentence worth a place in a summary, apart from its topic. The word patterns are English."""

import math
import re

from engine.check.words import read
from engine.evidence.units import Evidence
from engine.reading.pages import Passage
from engine.text.language import width

_SENTENCE_WIDTHS = (30, 400)
_LONG_WIDTH = 260
# Factors on a sentence's weight, set by reading summaries of articles, contracts and reports.
_FACTORS = {
    "digest": 1.4,
    "subject": 1.25,
    "change": 1.25,
    "lead": 1.15,
    "figure": 1.15,
    "long": 0.8,
    "leaning": 0.7,
    "hedged": 0.7,
    "roll call": 0.6,
    "formality": 0.5,
    "referring": 0.45,
    "row": 0.5,
    "fragment": 0.35,
}
# Sections in which the author has already summed up.
_DIGEST = re.compile(r"(?i)\b(?:summary|abstract|overview|conclusions?|findings|highlights|fazit)(?:$| ›)|摘要|结论")
_FORMALITY = re.compile(r"(?i)\b(?:cautionary|disclaimer|note to|notes:|signatures|references$|glossary)")
_CHANGE = re.compile(r"(?i)\b(?:increased?|decreased?|declined?|improved|rose|fell|grew|growth)\b[^.]{0,30}\d")
_HEDGED = re.compile(r"\b(?:may|might|could|would|[Ii]f|whether|[Cc]ertain|generally)\b")
# Text about the document itself, or about another: pointers, definitions, citations and small print.
_REFERRING = re.compile(
    r"(?i:\b(?:see|refer(?:s|red)? to|pursuant to|in accordance with|set forth|here(?:in|by|of|under|to)|shall mean"
    r"|by reference|can be found|(?:as|is|are) (?:defined|described|discussed|included|presented|shown)"
    r"|the following is|(?:following|above|accompanying) table|table (?:above|below)"
    r"|this (?:\w+ )?(?:report|document|release|statement|appendix))\b)"
    r"|\b(?:Note|Section|Item|Rule|Form|Exhibit|Figure|Table|No\.)s? \d|https?:|www\.|^(?:[*†(]|Notes?:|\d{1,2} [A-Z])"
)
_CLOSED = re.compile(r"(?:[^.][.!。！][\"'”’)\]*]*|^[•●].*\w.*[\d%;*])$")  # A bulleted figure needs no full stop.
_LINKING = re.compile(r"(?:Further|Also|However|Additionally|In addition|As a result|Accordingly|Therefore|Other)\b")


def is_sentence(item: Evidence) -> bool:
    shortest, longest = _SENTENCE_WIDTHS
    whole = not item.text[0].islower() and _CLOSED.search(item.text)
    shouted = sum(map(str.isupper, item.text)) > len(item.text) / 2
    return bool(whole) and not item.row and not shouted and shortest <= width(item.text) <= longest


def is_small_print(text: str) -> bool:
    return bool(_REFERRING.search(text))


def begins_with_subject(item: Evidence) -> bool:
    """With the author's "we", or with a name that the document is about."""
    card, text = item.document.card, item.text.lstrip("•● ")
    return text.startswith(("We ", "Our ")) or any(name in text[: len(name) + 4] for name in card.names[:1])


def sums_up(passage: Passage) -> bool:
    """Whether it stands in the author's own summary, or at the very start."""
    return not passage.table and (passage.page == 1 or bool(_DIGEST.search(passage.heading)))


def what_changed(text: str) -> str:
    """The words before a measured change: "Admissions" in "Admissions fell by 12%". Empty if none is told."""
    change = _CHANGE.search(text)
    return text[: change.start()] if change and re.search(r"%|\bper ?cent", text) else ""


def passage_factor(passage: Passage) -> float:
    traits = {
        "row": passage.table,
        "digest": _DIGEST.search(passage.heading),
        "formality": _FORMALITY.search(passage.heading),
        "change": not passage.table and _CHANGE.search(passage.text),
        "hedged": len(_HEDGED.findall(passage.text)) > 1,
        "referring": len(_REFERRING.findall(passage.text)) > 1,
    }
    return math.prod(_FACTORS[trait] for trait, has in traits.items() if has)


def sentence_factor(item: Evidence) -> float:
    block = item.page.block_at(item.start)
    traits = {
        "digest": _DIGEST.search(item.heading),
        "formality": _FORMALITY.search(item.heading),
        "roll call": item.text.count(",") > 8,
        "subject": begins_with_subject(item),
        "change": not item.row and _CHANGE.search(item.text),
        "lead": block is not None and block.start == item.start,
        "figure": any(not figure.weak for figure in read(item.text, item.document.card.language).figures),
        "long": width(item.text) > _LONG_WIDTH,
        "leaning": not item.row and (item.context or _LINKING.match(item.text)),
        "hedged": _HEDGED.search(item.text),
        "referring": is_small_print(item.text),
        "row": item.row,
        "fragment": not item.row and not is_sentence(item),
    }
    return math.prod(_FACTORS[trait] for trait, has in traits.items() if has)
