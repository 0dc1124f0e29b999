"""Random edits to an invented contract, with a record of what each one did."""

from dataclasses import dataclass

from tests.engine.matter.versions.versions import clause, sentence


@dataclass
class Clause:
    old: str
    new: str
    moved: bool = False


def _at_a_word(change):
    def edit(rng, text):
        words = text.split()
        at = rng.randrange(1, len(words) - 2)
        return " ".join([*words[:at], *change(rng, words[at], words[at + 1]), *words[at + 2 :]])

    return edit


REWORDINGS = (
    _at_a_word(lambda rng, one, other: ["promptly", other]),
    _at_a_word(lambda rng, one, other: [one, "not", other]),
    _at_a_word(lambda rng, one, other: [other]),
    _at_a_word(lambda rng, one, other: [other, one]),
    _at_a_word(lambda rng, one, other: [f"{one},", other]),
    _at_a_word(lambda rng, one, other: [one.swapcase(), other]),
    _at_a_word(lambda rng, one, other: [one.rstrip(".") + other]),
    _at_a_word(lambda rng, one, other: [one, f"${rng.randint(1, 99)},000.50", other]),
    lambda rng, text: text.replace(" days", "0 days", 1),
    lambda rng, text: f"{text} {sentence(rng)}",
    lambda rng, text: f"{sentence(rng)} {text}",
)


def edited(rng, clauses, edits):
    """The clauses in their old order and in their new. One that a version lacks has no text for it."""
    old = [Clause(text, text) for text in (clause(rng) for _ in range(clauses))]
    new = list(old)
    for one in rng.sample(old, edits):
        kind = rng.choice(("reword", "reword", "reword", "add", "remove", "move", "move and reword"))
        if "reword" in kind:
            one.new = rng.choice(REWORDINGS)(rng, one.old)
        if kind == "add":
            new.insert(rng.randrange(len(new)), Clause("", clause(rng)))
        elif kind == "remove":
            new.remove(one)
            one.new = ""
        elif kind.startswith("move"):
            new.remove(one)
            new.insert(rng.randrange(len(new)), one)
            one.moved = True
    return old, new
