"""Whether a sentence keeps to its source's words. The entailer alone passes much that a small model has garbled."""

from collections.abc import Sequence

from engine.check.hedges import drops_hedge
from engine.check.words import read, same_word


def added_words(sentence: str, source: str, language: str) -> list[str]:
    own = read(source, language)
    return [word.text for word in read(sentence, language).content if not own.matches(word)]


def only_shortens(sentence: str, sources: Sequence[str], known: str, language: str) -> bool:
    """It has their words in their order, with their conditions. Words that are `known` may stand anywhere.

    It keeps the first of them too, or "Our client says that he paid" could become "He paid".
    """
    short, anywhere, own = read(sentence, language), read(known, language), [read(one, language) for one in sources]
    rest = (word for line in own for word in line.tokens)
    in_order = all(any(same_word(word, one) for one in rest) for word in short.content if not anywhere.matches(word))
    firsts = (next((one for one in line.content if not (one.figure or anywhere.matches(one))), None) for line in own)
    opened = all(short.matches(one) for one in firsts if one)
    return in_order and opened and not any(drops_hedge(short, line) for line in own)
