"""Holds what a chat model writes to a GBNF grammar."""

import ctypes
import weakref

from models.chat.llama import Weights, llama_cpp  # isort: skip  (It prepares the environment that llama_cpp loads in.)

import numpy as np

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])  # llama_token_data.
_SHORTLIST = 64  # Trying the whole vocabulary takes a good part of a step, and is seldom needed.


class Grammar:
    """For one reply: it remembers how far that has come."""

    def __init__(self, weights: Weights, rules: str) -> None:
        self._weights = weights
        sampler = llama_cpp.llama_sampler_init_grammar(weights.vocabulary, rules.encode(errors="replace"), b"root")
        if not sampler:
            raise ValueError("not a GBNF grammar with a root rule")
        self._sampler = sampler
        weakref.finalize(self, llama_cpp.llama_sampler_free, sampler)

    def choose(self, logits: np.ndarray) -> int:
        """The likeliest token that may come next, which is taken as written."""
        for tokens in (np.argpartition(logits, -_SHORTLIST)[-_SHORTLIST:], np.arange(len(logits))):
            for token in self._allowed(tokens, logits):
                if llama_cpp.llama_vocab_is_eog(self._weights.vocabulary, token):
                    return token
                if not self._weights.is_marker(token):  # The grammar takes its spelling for text, but it is not shown.
                    llama_cpp.llama_sampler_accept(self._sampler, token)
                    return token
        raise ValueError("the grammar allows nothing that the model can write")

    def _allowed(self, tokens: np.ndarray, logits: np.ndarray) -> list[int]:
        """The likeliest first."""
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"], candidates["logit"] = tokens, logits[tokens]
        data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
        llama_cpp.llama_sampler_apply(
            self._sampler, ctypes.byref(llama_cpp.llama_token_data_array(data, len(tokens), -1))
        )
        left = candidates[np.isfinite(candidates["logit"])]
        return left["id"][np.argsort(-left["logit"], kind="stable")].tolist()
