"""Names for a table's rows that tell its documents apart."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate

from engine.library.records import Document

_WORD = re.compile(r"\d{1,8}|[A-Z]?[a-z]{1,12}|[A-Z]{1,12}(?![a-z])|.", re.DOTALL)
_RETIRED = {None: "", "superseded": " (superseded)", "deleted": " (file deleted)"}


def row_names(documents: Iterable[Document]) -> dict[str, str]:
    return {one.id: one.name + _RETIRED[one.retired] for one in documents}


class Shortener:
    """Cuts from a name the words that it shares with the others, never those at which it parts from them."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._words = {key: _WORD.findall(name) for key, name in names.items()}
        self._tree: dict[str, dict] = {}
        for words in self._words.values():
            branch = self._tree
            for word in (*words, ""):
                branch = branch.setdefault(word, {})

    def shortened(self, key: str, fits: Callable[[str], bool]) -> str:
        """The words farthest from the start and from any parting go first."""
        words, branch, partings = self._words[key], self._tree, [0]
        for at, word in enumerate(words):
            partings += [at] * (len(branch) > 1)
            branch = branch[word]
        starts = list(accumulate(map(len, words), initial=0))

        def reach(at: int) -> int:
            return min(starts[at + 1] - starts[to + 1] if at > to else starts[to] - starts[at] for to in partings)

        spare = sorted(set(range(len(words))) - set(partings), key=reach)
        for kept in range(len(spare), -1, -1):
            gone = set(spare[kept:])
            gone |= {at for at in spare if not words[at].isalnum() and {at - 1, at + 1} & gone}
            text = "".join(word if at not in gone else "…" * (at - 1 not in gone) for at, word in enumerate(words))
            if fits(text):
                break
        return text
