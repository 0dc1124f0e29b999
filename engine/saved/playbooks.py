"""Playbooks: the starters that come with Stackroom, and those kept in the library. A playbook is one rule a line."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.library.store.catalogue import Catalogue
from engine.library.store.entries import EntryRows
from engine.parsing.outline import mark_of
from models.trouble import Trouble

STARTERS = Path(__file__).parents[1] / "playbooks"
MOST_RULES, LONGEST_RULE, LONGEST_NAME = 100, 500, 80


class Playbooks:
    def __init__(self, catalogue: Catalogue) -> None:
        self._rows = EntryRows(catalogue)

    def kept(self) -> dict[str, tuple[str, ...]]:
        return self._rows.playbooks()

    def all(self) -> dict[str, tuple[str, ...]]:
        """A kept one takes the place of a starter of its name."""
        kept, files = self.kept(), sorted(STARTERS.glob("*.txt"))
        return kept | {one.stem: rules_in(one.read_text("utf-8").split("\n")) for one in files if one.stem not in kept}

    def get(self, name: str) -> tuple[str, ...]:
        if name not in (known := self.all()):
            raise Trouble(f'There is no file or playbook called "{name}". The playbooks are: {", ".join(known)}.')
        return known[name]

    def keep(self, name: str, lines: Sequence[str]) -> tuple[str, ...]:
        """Replaces one of the same name."""
        if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
            raise Trouble(f"A playbook needs a name of 1 to {LONGEST_NAME} characters.")
        self._rows.keep_playbook(name, rules := rules_in(lines))
        return rules

    def erase(self, name: str) -> None:
        if self.get(name) and name not in self.kept():
            raise Trouble(f'"{name}" comes with Stackroom, and cannot be deleted. Keep your own under that name.')
        self._rows.erase_playbook(name)


def rules_in(lines: Iterable[str]) -> tuple[str, ...]:
    """Without numbers or bullets. A line that opens with # is a remark, and one that ends with a colon a heading."""
    tidy = (" ".join(line.split()) for line in lines)
    bare = (line.removeprefix(mark_of(line)).strip() for line in tidy if line[:1] != "#" and line[-1:] != ":")
    if not (rules := tuple(dict.fromkeys(line for line in bare if any(map(str.isalpha, line))))):
        raise Trouble("The playbook has no rules. Write one on each line, such as “We may end it on 30 days' notice”.")
    if len(rules) > MOST_RULES:
        raise Trouble(f"The playbook has {len(rules):,} rules, and the limit is {MOST_RULES}. Divide it.")
    if len(longest := max(rules, key=len)) > LONGEST_RULE:
        raise Trouble(f"The rule “{longest[:40]}…” has over {LONGEST_RULE} characters. Give each point its own line.")
    return rules
