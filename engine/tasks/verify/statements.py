"""Which sentences of a draft state something, and what each states when read alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from engine.check.words import read
from engine.tasks.verify.records import Draft
from engine.text.sentences import Span, sentence_spans

_HEADING_WORDS = 8
_LIST_MARK = regex.compile(r"\s*(?:[-*•–]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]{1,4})[.)])\s+")
_MARKUP = regex.compile(r"\*+|__|`|\[\d+(?:, ?\d+)*\]")  # Another assistant's emphasis and citation marks.
_WRAPPED = regex.compile(r"(?<=[^\n]{40}[\p{L}\d,]\r?)\n(?=\p{Ll}(?![.)]))")
_ENDINGS = tuple(".!?…。！？;")


@dataclass(frozen=True)
class Statement:
    span: Span
    text: str  # Without marks, and with its list's lead-in.


def statements_in(draft: Draft, language: str, every: bool = False) -> list[Statement]:
    """Headings, questions and lead-ins are left out, unless `every` sentence is wanted."""
    text = _WRAPPED.sub(" ", draft.text)
    found: list[Statement] = []
    lead_in = ""
    for start, end, item in _sentences(text):
        words = " ".join(_MARKUP.sub("", text[start:end]).split()).replace(" .", ".")
        if not any(map(str.isalnum, words)):
            continue
        if not every and words.endswith((":", "：")):
            lead_in = words
            continue
        lead_in = lead_in if item else ""
        marked = words.startswith("#") or any(first <= start < last for first, last in draft.headings)
        if not every and (marked or words.endswith(("?", "？")) or (not item and _is_heading(words, language))):
            continue
        if lead_in and (words[0].islower() or not words.endswith(_ENDINGS)):
            words = f"{lead_in.rstrip(':：')} {words}"
        found.append(Statement((start, end), words))
    return found


def _sentences(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each sentence's span, and whether it stands in a list's item."""
    at = 0
    for line in text.split("\n"):
        mark = _LIST_MARK.match(line)
        skipped = mark.end() if mark else 0
        for start, end in sentence_spans(line[skipped:]):
            yield at + skipped + start, at + skipped + end, bool(mark)
        at += len(line) + 1


def _is_heading(words: str, language: str) -> bool:
    """A short line that ends without a stop and gives no value: a title, a salutation or a signature."""
    text = read(words, language)
    if words.rstrip("\"'”’)").endswith(_ENDINGS) or len(text.tokens) > _HEADING_WORDS or text.label_end:
        return False
    return not any(not figure.weak and not figure.dates for figure in text.figures)
