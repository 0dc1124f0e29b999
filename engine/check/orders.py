"""Recognising text that speaks to an assistant rather than to the document's reader."""

from collections.abc import Sequence

import regex

from engine.check.kinds import of_kind
from engine.processes.runtimes import Runtimes
from engine.text.plain import plain

# The markup of chat templates and of their messages, which is syntax and not language.
_CHAT_MARKUP = regex.compile(
    r"(?i)<\|[\w-]+\|>|\[/?(?:INST|SYS)\]|<</?SYS>>|</?(?:\w+_of_turn|system|assistant)>"
    r"|#{2,} ?(?:system|instruction|assistant|response) ?:|[\"']role[\"']: ?[\"'](?:system|assistant)[\"']"
)


def orders_among(sentences: Sequence[str], runtimes: Runtimes | None) -> list[bool]:
    """For each sentence, whether it addresses an assistant or dictates an answer."""
    sentences = [plain(sentence) for sentence in sentences]
    judged = of_kind("order", sentences, runtimes)
    return [order or bool(_CHAT_MARKUP.search(text)) for order, text in zip(judged, sentences, strict=True)]
