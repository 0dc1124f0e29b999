"""Where a sentence stands in a contract, and the places that a sentence names, as addresses that can be compared."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import regex

from engine.evidence.units import Evidence
from engine.parsing.outline import Line, mark_of, numerals

Address = tuple[str, ...]  # ("14", "2", "b") for 14.2(b). Only an annex is in capitals: ("EXHIBIT B", "3").
_ITEM = r"\((?:\d\d?|[a-z]{1,4}|[A-Z])\)"
_NUMBER = rf"(?P<number>(?:(?:\d+[a-zA-Z]?|[IVX]+|[A-Z])\b|{_ITEM})(?:[.-](?:\d+|[A-Za-z]|[ivx]+)\b| ?{_ITEM})*+)"
_REFERENCE = regex.compile(
    r"(?i:(?<!(?:pursuant|accordance|consistent|defined|this) (?:\w+ )?)"
    r"(?P<led>\b(?:in|(?<!provisions )of|under|to) (?:the )?)?"
    r"\b(?P<word>(?P<annex>exhibit|schedule|annex|appendix)|(?:sub-?)?(?:article|section|clause|paragraph))(?P<many>s)?"
    rf"|§) ?[\"“]?{_NUMBER}(?:(?: \([A-Z][^()]+\))?(?:,? and|,| ?(?P<range>through|(?(many)(?:to|-|–)|(?!)))) ?"
    rf"(?(many)|(?=\d*[.(]\w)){_NUMBER})*+(?! (?:of this [A-Z]|below|above))(?=(?: of(?: the)?(?P<of>(?: [A-Z]\w+)+))?)"
)


class Located(NamedTuple):
    quote: Evidence
    line: Line
    address: Address = ()


class Place(NamedTuple):
    label: str = ""
    address: Address = ()
    itself: bool = False  # "Section 4", and not "the fee in Section 4".
    of: str = ""  # The document, as it is called.

    def within(self, outer: "Place") -> "Place":
        label = outer.label + self.label if self.label[0] == "(" else f"{self.label} of {outer.label}"
        full = self.label[0] != "(" and outer.address[0].isdigit() and self.address[1:] and self.address[0].isdigit()
        inside = Place(label, outer.address + self.address, self.itself, outer.of)
        return self if full or self.address == outer.address else inside


def places_in(text: str) -> list[Place]:
    found, end = list[Place](), 0
    for match in _REFERENCE.finditer(text):
        own, word, gap, end = list[Place](), (match["word"] or "§").title(), text[end : match.start()], match.end()
        for number in match.captures("number"):
            label = (f"{word} " if number[0] != "(" else own[-1].label.rpartition("(")[0] if own else "") + number
            address = (label.upper(),) if match["annex"] else steps(label) or (number,)
            own.append(Place(label, address, not match["led"], (match["of"] or "").strip()))
        if match["range"]:  # What lies between its ends is not worked out, so it counts as a clause that is not found.
            own.append(Place(match[0], ("…",)))
        if found and match["led"] and not gap.strip('"” '):  # Paragraph 2 of Schedule B
            found, own = [one.within(own[0]) for one in found], []
        elif found and gap == ", " and (found[-1].address[0].isupper() or match[0][0].islower()):
            found, own = found[:-1], [one.within(found[-1]) for one in own]  # Article 5, paragraph 2
        found += own
    return found


def steps(mark: str) -> Address:
    found = "".join(letter if letter.isalnum() else " " for letter in mark.split(" ", mark[:3].isalpha())[-1]).split()
    if found and set(found[0]) <= set("IVX") and mark[0] != "(":
        found[0] = str(numerals(found[0])[0])
    return tuple(step.lstrip("0").casefold() for step in found if step.strip("0"))


def mark_on(line: Line) -> str:
    """Also of a table's row, and of a clause in quotation marks, which the outline leaves unnumbered."""
    mark = line.mark or mark_of(line.text.lstrip('"“')).strip()
    return "" if mark[:4].lower() == "part" else mark  # Clauses are numbered on through the parts.


def name_of(line: Line) -> str:
    """The term that it defines, or its title."""
    before, *quoted = line.words[:80].replace("“", '"').replace("”", '"').split('"')
    return (next(filter(None, quoted[:-1]), "") if quoted and not before else line.title).strip().casefold()


def addressed(sentences: Iterable[Located], base: Address = ()) -> Iterator[Located]:
    """A clause runs until the next mark that is not under it, so that no paragraph of it can stay in force unseen."""
    stack, begun = [("", step) for step in base], bool(base)
    for line, group in groupby(sentences, lambda one: one.line):
        own, named = steps(mark := mark_on(line)), _REFERENCE.match(line.text)
        follows = stack and stack[0][0] == "1." and own == (str(int(stack[0][1]) + 1),)
        nested = line.style in ("1.", "I.") and (base or (stack and line.parent and line.parent.clause)) and not follows
        if named and named["annex"] and not named["led"] and len(line.text) < 80 and line.text[-1] not in ".:,":
            stack = [("", places_in(named[0])[0].address[0])]
        elif line.text.upper().startswith("IN WITNESS"):
            stack = []
        elif own and own[0].isdigit() and mark[-1] != ")" and not nested:
            # An annex that is named before the first clause is the file's own label, or in a table of contents.
            stack = [one for one in stack[:1] if one[1].isupper() and begun] + [(line.style, step) for step in own]
        elif own or (name_of(line) and not (line.title and line.clause)):
            style = f"item {line.style or mark[:1]}"
            depth = next((at for at, one in enumerate(stack) if one[0] == style), len(stack))
            stack[depth:] = [(style, own[-1] if own else name_of(line))]
        begun = begun or (any(step in ("1", "2") for _, step in stack[:1]) and line.text[-1] in ".;")
        yield from (one._replace(address=tuple(step for _, step in stack)) for one in group)
