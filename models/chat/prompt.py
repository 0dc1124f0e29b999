"""Lays a conversation out with the model's own template, in such a way that no message can forge a turn."""

import re
from collections.abc import Mapping, Sequence

from models.chat.llama import Weights, llama_cpp  # isort: skip  (It prepares the environment that llama_cpp loads in.)

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from models.chat.thinking import skip_thinking
from models.trouble import Trouble

Messages = Sequence[Mapping[str, str]]
_SLOT = re.compile("\ue000(\\d+)\ue001")  # The template sees a numbered slot in place of each message's text.
# Without this switch SmolLM3's template adds forty tokens of its own, and today's date among them would make the same
# question read differently each day.
_OWN_OPENING = "/system_override"


class Template:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._first_token = llama_cpp.llama_vocab_bos(weights.vocabulary)
        last_token = llama_cpp.llama_vocab_eos(weights.vocabulary)
        self._formatter = Jinja2ChatFormatter(
            weights.fact("tokenizer.chat_template"),
            eos_token=weights.piece(last_token).decode(),
            bos_token=weights.piece(self._first_token).decode(),
        )

    def text(self, messages: Messages, prefill: str = "") -> str:
        return "".join(self._parts(messages, prefill))

    def tokens(self, messages: Messages, prefill: str = "") -> list[int]:
        return self._tokens(self._parts(messages, prefill))

    def beginning(self, messages: Messages) -> list[int]:
        """The tokens that stay the same however the last message goes on."""
        return self._tokens(self._parts(messages, "")[:-2])[:-1]  # The last may merge with what follows it.

    def opening(self, messages: Messages) -> list[int]:
        """The tokens that stay the same whatever the last message says."""
        return self.beginning([*messages[:-1], {"role": messages[-1]["role"], "content": ""}])

    def plain_tokens(self, text: str) -> list[int]:
        tokens = []
        for token in self._weights.tokenize(text):
            if self._weights.is_marker(token):  # llama.cpp matches some, such as <think>, even in plain text.
                spelling = self._weights.piece(token).decode()
                tokens += self._weights.tokenize(spelling[:1]) + self._weights.tokenize(spelling[1:])
            else:
                tokens.append(token)
        return tokens

    def _tokens(self, parts: list[str]) -> list[int]:
        """Markers come only from the template. The text between two is tokenized as one piece, as in training."""
        tokens: list[int] = []

        def add(text: str) -> None:
            swallowed = tokens and self._weights.swallows_space(tokens[-1])
            tokens.extend(self.plain_tokens(text.lstrip() if swallowed else text))

        text = ""
        for index, part in enumerate(parts):
            markers = [] if index % 2 else filter(self._weights.is_marker, self._weights.tokenize(part, special=True))
            for marker in markers:
                before, _, part = part.partition(self._weights.piece(marker).decode())
                add(text + before)
                tokens.append(marker)
                text = ""
            text += part
        add(text)
        if llama_cpp.llama_vocab_get_add_bos(self._weights.vocabulary) and tokens[:1] != [self._first_token]:
            tokens.insert(0, self._first_token)
        return tokens

    def _parts(self, messages: Messages, prefill: str) -> list[str]:
        """The template's own text and the messages' text, in turn."""
        slots = [{"role": message["role"], "content": f"\ue000{i}\ue001"} for i, message in enumerate(messages)]
        layout = self._render(slots)
        if layout is None and len(slots) > 1 and slots[0]["role"] == "system":  # Some templates have no system turn.
            opening = {"role": "user", "content": f"{slots[0]['content']}\n\n{slots[1]['content']}"}
            layout = self._render([opening, *slots[2:]])
        if layout is None:
            raise Trouble("The chat model's template cannot lay out a conversation. Choose another chat model.")
        parts = _SLOT.split(skip_thinking(layout))
        parts[1::2] = [messages[int(slot)]["content"] for slot in parts[1::2]]
        return [*parts, prefill]

    def _render(self, slots: list) -> str | None:
        """None if the template refuses the messages or leaves one out."""
        given = slots
        if _OWN_OPENING in self._formatter.template:
            system, rest = (slots[0]["content"], slots[1:]) if slots[0]["role"] == "system" else ("", slots)
            given = [{"role": "system", "content": system + _OWN_OPENING}, *rest]
        try:
            layout = self._formatter(messages=given, enable_thinking=False, thinking=False).prompt
        except (TemplateError, ValueError, TypeError):
            return None
        return layout if all(slot["content"] in layout for slot in slots) else None
