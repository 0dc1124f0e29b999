"""A question as words, each of which a plan has to account for before its result is ticked.

The lists are the English of arithmetic and logic. A word that they lack is not accounted for, so it costs a tick.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from engine.text.plain import plain
from engine.text.terms import WORD, is_stop_word, word_terms

Places = frozenset[int]  # Of words in the question.


def phrases(meanings: Mapping[str, str]) -> dict[tuple[str, ...], str]:
    return {tuple(one.split()): meaning for meaning, written in meanings.items() for one in written.split("|")}


_CUES = phrases(
    {
        "count": "how many|number of|count|how often|how many times",
        "amount": "how much",
        "sum": "total|totals|sum|altogether|combined|together|add|add up|plus|overall|in all",
        "average": "average|mean|avg",
        "median": "median",
        "product": "multiplied by|times",
        "highest": "highest|largest|biggest|greatest|maximum|max|top|peak|most",
        "lowest": "lowest|smallest|minimum|min|bottom|least|fewest",
        "extreme": "best|worst|cheapest|dearest|oldest|youngest|longest|shortest|fastest|slowest|busiest|heaviest",
        "latest": "latest|newest|most recent|most recently",
        "earliest": "earliest",
        "commonest": "most common|most frequent|most often|commonest",
        "higher": "higher|larger|bigger|greater|more",
        "lower": "lower|smaller|less|fewer",
        "difference": "difference|gap|minus|compare|versus|vs",
        "change": "change|changed|increase|increased|decrease|decreased|rise|fall|drop|grow|growth",
        "ratio": "ratio",
        "range": "range|spread",
        "share": "percent|percentage|share|proportion|fraction",
        "each": "per|each|every|by",
        "split": "break down|broken down|breakdown|split",
        "list": "which|who|list|name the|show",
    }
)
# Search passes over these. Here they change the result.
_LOGIC_WORDS = """
no nor not don't doesn't didn't isn't aren't wasn't weren't without or either both only other same than between above
below over under before after until since within per each most more few again once why out off down their them these
those his her if may
"""
# Ways to ask, and names for any table or its parts.
_EMPTY_WORDS = """
please tell give show list name find get calculate compute work every across according listed recorded shown table
sheet spreadsheet workbook file csv data chart graph row rows line lines entry entries record records bar bars column
columns value values figure figures different distinct unique
"""
_LOGIC, _EMPTY = frozenset(_LOGIC_WORDS.split()), frozenset(_EMPTY_WORDS.split())
_YES_NO = re.compile(r"(?i)(?:^|[.,] )(?:is|are|was|were|do|does|did|has|have)\b(?! you\b)")


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    terms: tuple[str, ...]
    matters: bool

    @property
    def lower(self) -> str:
        return self.text.casefold()


class Question:
    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self.words = [
            Word(found[0], found.start(), found.end(), word_terms(found[0], "en"), _matters(found[0]))
            for found in WORD.finditer(self.text)
        ]

    @cached_property
    def needed(self) -> Places:
        follows_on = self.spelled("and") & {0} | self.spelled("about") & {
            1
        }  # It keeps an earlier question's conditions.
        return frozenset(at for at, word in enumerate(self.words) if word.matters) | follows_on

    @property
    def subject(self) -> Places:
        """The one word in "Which … has", "Which two … have" and "How many … have"."""
        found = re.match(r"(?i)(?:which(?: \w+)?|how many) (\w+) (?:ha[sd]|have)\b", self.text)
        return self.within(*found.span(1)) if found else frozenset()

    @property
    def is_yes_no(self) -> bool:
        """In "Is the total above 50?" the limit is not on the rows, so no plan here fits."""
        return bool(_YES_NO.search(self.text))

    def cues(self, taken: Places = frozenset()) -> dict[str, Places]:
        """What it asks to have done, with the words that say so."""
        found: dict[str, Places] = {}
        at = 0
        while at < len(self.words):
            meaning, places = self.phrase(_CUES, at)
            if places and not places & taken:
                found[meaning] = found.get(meaning, frozenset()) | places
            at += len(places) or 1
        return found

    def phrase(self, known: Mapping[tuple[str, ...], str], at: int, ending: bool = False) -> tuple[str, Places]:
        """The longest of the phrases that starts at this word, or that ends just before it."""
        for length in (4, 3, 2, 1):
            first = at - length if ending else at
            words = tuple(word.lower for word in self.words[max(first, 0) : max(first + length, 0)])
            if len(words) == length and words in known:
                return known[words], frozenset(range(first, first + length))
        return "", frozenset()

    def having(self, terms: Iterable[str]) -> Places:
        """The words that are among these terms."""
        known = set(terms)
        return frozenset(at for at, word in enumerate(self.words) if word.terms and known.issuperset(word.terms))

    def spelled(self, *spellings: str) -> Places:
        return frozenset(at for at, word in enumerate(self.words) if word.lower in spellings)

    def within(self, start: int, end: int) -> Places:
        return frozenset(at for at, word in enumerate(self.words) if word.start < end and start < word.end)

    def next_needed(self, at: int, step: int = 1) -> int:
        """The nearest word that matters after this one, or before it; -1 for none."""
        further = range(at + step, len(self.words) if step > 0 else -1, step)
        return next((other for other in further if other in self.needed), -1)

    def quoted(self, places: Iterable[int]) -> str:
        return ", ".join(f"“{self.words[at].text}”" for at in sorted(places))


def _matters(word: str) -> bool:
    lower = word.casefold()
    return lower in _LOGIC or not (lower in _EMPTY or is_stop_word(word, "en"))
