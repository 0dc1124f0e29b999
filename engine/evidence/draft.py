"""The model's words, cut off when the answer is complete or starts to repeat itself."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

from engine.evidence.prompt import Message
from engine.search.tools import Tools
from engine.text.sentences import sentence_spans

_MOST_SENTENCES, _MOST_ITEMS, _MOST_TOKENS = 1, 12, 110
_LOOP = re.compile(r"(.{12,}?)\1\1$|(.{1,11}?)\2{7}$", re.S)
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")


def draft(tools: Tools, prompt: list[Message], stop: threading.Event | None) -> Iterator[str]:
    text = ""
    with closing(tools.runtimes.generate(prompt, _MOST_TOKENS, stop)) as words:
        for word in words:
            parts = [(text + word)[start:end] for start, end in sentence_spans(text + word)]
            # "Yes." and a list's lead-in do not use up the allowance.
            done = [part for part in parts[:-1] if len(part) > 5 and not part.endswith(":")]
            listing = any(part.endswith(":") for part in parts[:-1])
            if len(done) >= (_MOST_ITEMS if listing else _MOST_SENTENCES) or len(set(done)) < len(done):
                return
            if _LOOP.search((text + word)[-300:]):
                return
            text += word
            yield word


def sentences_of(text: str) -> list[str]:
    """Without repeats. A bare "Yes." belongs to the sentence that backs it."""
    parts = list(dict.fromkeys(text[start:end] for start, end in sentence_spans(text)))
    if len(parts) > 1 and len(parts[0]) <= 5 and not is_list_item(f"{parts[0]} "):
        parts[:2] = [f"{parts[0]} {parts[1]}"]
    return [part for part in parts if any(letter.isalnum() for letter in claim_of(f"{part} "))]


def is_list_item(sentence: str) -> bool:
    return bool(_LIST_MARK.match(sentence))


def claim_of(sentence: str) -> str:
    return _LIST_MARK.sub("", sentence)
