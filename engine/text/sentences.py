"""Sentence boundaries, as offsets, in any script."""

import re

from engine.text.language import width

Span = tuple[int, int]

_END = re.compile(r"""[.!?…؟।]+["'”’»)\]⁰¹²³⁴-⁹]*(?:\[\w{1,12}\])*(?=\s)|[。！？]+["'”’」』）]*|\n""")
_NEXT = re.compile(r"\s*[\"'“‘«„(\[¿¡]?(.)")
# A full stop after one of these, or after an initial, seldom ends a sentence.
# A capitalised word without a vowel is an abbreviation too: Mrs, Rs, Sgt, Pvt.
_SHORTENED = re.compile(
    r"(?:^|[\s(\[.\"“‘«„/:;,–—])(?:[^\W\d]|(?!Ltd|Rd|Blvd|Sq)[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]{1,3}|MRS?|DR|PROF"
    r"|Prof|Messrs|Gen|Col|Maj|Capt|Rev|Hon|Sen|Gov|Adv|No|Nos|Art|Sec|Fig|Vol|pp|vs|cf|ca|approx|al"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec|bzw|vgl|ggf|Abs|Mio|sog|Mme|Mlle|Sra|Srta|Dra|Dott|Sig)\.$"
)
# These end a sentence as often as not, so what follows decides: a bracket or a code.
_MAY_END = re.compile(r"\b(?:Co|Inc|Ltd|Corp|Bros|RS|Re|rs|kr|no|(?i:ref|para|cl|tel|ext|max|min))\.$")
_CARRIES_ON = re.compile(r" (?:[(&]|\S*\d|Ltd)")
_NUMBERING = re.compile(r"\(?\d{1,3}(?:\.\d+)*\.")
# German and its neighbours write ordinals with a full stop: "am 3. Mai", "im 19. Jahrhundert".
_ORDINAL = re.compile(r"\b(?:am|im|vom|zum|des|dem|den|der|das|die|bis|ab|und|frühen|späten) \d{1,3}\.$", re.I)
_PAUSES = (re.compile(r"[;；:：]\s*"), re.compile(r",\s+|[，、]"), re.compile(r"\s+"))


def sentence_spans(text: str) -> list[Span]:
    spans, start = [], 0
    for end in _END.finditer(text):
        if end[0][0] in ".!?…" and not _ends_sentence(text, start, end.end()):
            continue
        spans.append(_trimmed(text, start, end.end()))
        start = end.end()
    spans.append(_trimmed(text, start, len(text)))
    return [(first, last) for first, last in spans if first < last]


def pieces(text: str, span: Span, limit: int) -> list[Span]:
    """`span` cut at its most natural pauses into parts no wider than `limit`."""
    start, end = span
    if end - start < 2 or width(text[start:end]) <= limit:
        return [span]
    middle, reach = (start + end) // 2, (end - start) // 3
    cut = middle
    for pause in _PAUSES:
        if cuts := [found.end() for found in pause.finditer(text, middle - reach, middle + reach)]:
            cut = min(cuts, key=lambda at: abs(at - middle))
            break
    halves = _trimmed(text, start, cut), _trimmed(text, cut, end)
    return [part for half in halves if half[0] < half[1] for part in pieces(text, half, limit)]


def _ends_sentence(text: str, start: int, end: int) -> bool:
    following = _NEXT.match(text, end)
    if following and following[1].islower():
        return False
    tail = text[max(start, end - 14) : end]
    if _MAY_END.search(tail) and _CARRIES_ON.match(text, end):
        return False
    return not (_SHORTENED.search(tail) or _ORDINAL.search(tail) or _NUMBERING.fullmatch(text[start:end].strip()))


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return start + len(part) - len(part.lstrip()), start + len(part.rstrip())


def is_finished(sentence: str) -> bool:
    return sentence.rstrip("\"'”’»)]」』）").endswith(tuple(".!?。！？…؟।"))
