"""Whether a change touches a figure, a date or a negation. That only decides which changes come first."""

from collections.abc import Sequence, Set

from engine.check import lexicon
from engine.check.polarity import SHORTEST_NEGATED_ROOT
from engine.check.words import read
from engine.matter.versions.records import Concern, Part
from engine.parsing.outline import references_in
from engine.text.figures import figures_in
from engine.text.plain import plain

Numbers = Set[tuple[str, str]]  # The old and the new number of each clause that was renumbered.


def concerns_of(parts: Sequence[Part], numbers: Numbers, language: str) -> tuple[Concern, ...]:
    references = {number.partition("(")[0] for number in references_in("".join(part.old for part in parts))}
    # A reference that follows its clause to a new number still means the same.
    edits = [p for p in parts if p.kind == "changed" and not (p.old in references and (p.old, p.new) in numbers)]
    if not edits:
        return ()
    edited = set(edits)
    old = "".join(part.old if part in edited else part.new for part in parts)
    (old_amounts, old_dates), (new_amounts, new_dates) = (
        _figures(text, language) for text in (old, "".join(part.new for part in parts))
    )
    dated = old_dates != new_dates
    digits = any(map(_touches_digits, edits))
    found: dict[Concern, bool] = {
        "figure": old_amounts != new_amounts or (digits and not dated),
        "date": dated,
        "negation": any(_negates(part, language) for part in edits),
    }
    return tuple(concern for concern, present in found.items() if present)


def _figures(text: str, language: str) -> tuple[list[object], list[object]]:
    figures = [figure for figure in figures_in(plain(text), language) if not figure.weak]
    amounts: list[object] = [(one.value, one.unit, one.sign, one.bound) for one in figures if not one.dates]
    return amounts, [(one.dates, one.bound) for one in figures if one.dates]


def _touches_digits(part: Part) -> bool:
    """Also those of a code, such as 12B, and of a cell that is the same but stands in another column."""
    old, new = ([character for character in text if character.isdigit()] for text in (part.old, part.new))
    return old != new or (bool(old) and part.old.split() == part.new.split())


def _negates(part: Part, language: str) -> bool:
    old, new = read(part.old, language), read(part.new, language)
    if sum(token.kind == "negator" for token in old.tokens) != sum(token.kind == "negator" for token in new.tokens):
        return True
    return any(
        prefix + word in others and prefix + word not in words
        for words, others in ((old.lowers, new.lowers), (new.lowers, old.lowers))
        for word in words
        if len(word) >= SHORTEST_NEGATED_ROOT
        for prefix in lexicon.NEGATIVE_PREFIXES
    )
