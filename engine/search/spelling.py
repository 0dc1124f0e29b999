"""Slips of the finger. A word is mended only if no document has it, it is no common word, and one near it was found."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA
from tokenizers import Tokenizer

from engine.library.records import Hit
from engine.search.tools import Tools
from engine.search.understand import Query
from engine.text.terms import WORD, content_terms

_SHORTEST, _TWO_SLIPS_FROM = 5, 10  # Letters.
_SHORTEST_NAME = 7  # Short names that differ by a letter are different people.


def slips(tools: Tools, query: Query, hits: Sequence[Hit]) -> dict[str, str]:
    """Each mistyped word of the question, with the word that was meant."""
    embedder = tools.runtimes.store.chosen("embedder")
    if query.language != "en" or not (embedder and embedder.tokenizer):
        return {}
    held = {term for hit in hits for term in hit.passage.terms.split()}
    found = {}
    for word in WORD.findall(query.asked):
        stems = content_terms(word, query.language)
        long_enough = len(word) >= (_SHORTEST if word.islower() else _SHORTEST_NAME)
        if not (long_enough and word.isalpha() and stems) or stems[0] in held or _is_common(word, embedder.tokenizer):
            continue
        nearby = {near.casefold(): near for hit in hits for near in WORD.findall(hit.passage.full_text)}
        allowed = 1 + (len(word) >= _TWO_SLIPS_FROM)
        meant = process.extractOne(word.casefold(), list(nearby), scorer=OSA.distance, score_cutoff=allowed)
        if meant and not tools.library.index.keyword(stems, 1):
            found[word] = meant[0] if word.islower() else nearby[meant[0]]
    return found


def _is_common(word: str, tokenizer: Path) -> bool:
    """The embedder's tokenizer spells an ordinary word as itself, or as its stem and an ending."""
    pieces = _tokenizer(tokenizer).encode(word.casefold(), add_special_tokens=False).tokens
    return len(pieces) == 1 or content_terms(pieces[0], "en") == content_terms(word, "en")


@cache
def _tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    return tokenizer
