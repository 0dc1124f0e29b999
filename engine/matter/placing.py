"""Each instruction is tied to what stands in force when it is given: the contract's text, or an earlier amendment's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from engine.evidence.units import sentences_in
from engine.library.records import Document
from engine.matter.clauses import Address, Located, Place, addressed, name_of
from engine.matter.instructions import Change, instructions_in
from engine.parsing.outline import Outline
from engine.text.terms import content_terms

_NEARLY = 0.7  # Of the best match in rare words. What comes so near may be touched as well.


def located(document: Document, outline: Outline) -> list[Located]:
    lines = (line for line in outline.lines if not line.text.isdigit())
    return [Located(quote, line) for line in lines for quote in sentences_in(document, line)]


def applied(family: Sequence[Sequence[Located]], first_amends: bool) -> list[Change]:
    absent = first_amends and any(one.kind != "vary" for one in instructions_in(family[0]))  # The contract itself is.
    text, earlier, found = [] if absent else list(addressed(family[0])), list[Located](), list[Change]()
    for sentences in family[not absent :]:
        own, changes = list(addressed(sentences)), []
        for one in instructions_in(sentences):
            attached = [
                line for line in own if line.address[:1] == one.place.address and "".join(line.address[:1]).isupper()
            ]
            one = replace(one, new=one.new or tuple(attached))
            changes.append(_placed(one, earlier if one.place.label.endswith("Amendment") else text))
        gone = {line.place for one in changes if one.place.itself for line in one.old}
        text = [one for one in text if one.quote.place not in gone]
        for one in changes:
            text += one.new or [said._replace(address=one.place.address) for said in one.said if one.kind != "delete"]
        earlier, found = earlier + own, found + changes
    return found


def _placed(change: Change, text: Sequence[Located]) -> Change:
    address, label = change.place.address, change.place.label
    if label.startswith("“"):  # A term or a title may have a number of its own.
        address = next((one.address for one in text if name_of(one.line) == address[-1]), address)
    depth = next((depth for depth in range(len(address), 0, -1) if _at(text, address[:depth])), 0)
    runs = _at(text, address[:depth]) if depth else []
    found = [one for run in runs for one in run]
    fresh = change.new[0].address if change.new and depth == len(address) else address
    if change.kind == "insert" and fresh and not _at(text, fresh) and (len(fresh[-1]) > 3 or fresh[-1][0].isdigit()):
        place = change.place._replace(itself=depth < len(address), label=label or "the contract")
        return replace(change, place=place, placed=True, words=())  # Unlike a further item, it alters no other clause.
    held = {words: [one for one in (found if address else text) if words in one.quote.text] for words in change.words}
    struck = [words for words in held if held[words] and change.kind != "insert"]
    if not (address or struck):
        names = [own for words in change.about if (own := content_terms(words, "en")) and own != ["amend"]]
        titled = {one.address for one in text if content_terms(name_of(one.line), "en") in names}
        found = [one for one in text if any(own and one.address[: len(own)] == own for own in titled)]
    if not (found := [one for words in struck for one in held[words]] or found):
        lost = address and not address[0].isupper() and label[0] != "“"  # It may be any clause.
        old = tuple(one.quote for one in (text if lost else _near(change, text)))
        return replace(change, place=change.place._replace(itself=False), words=(), old=old)
    comes = [words for words in change.words if words not in struck] + [""] * (change.kind == "delete")
    swap = (*struck, *comes) if len(struck) == len(comes) == 1 else ()
    one_each = len(runs) == len({run[0].quote.document.id for run in runs})  # Numbering may start again.
    whole = change.place.itself and depth == len(address) and one_each and not struck
    place = Place(label or found[0].line.path() or "the text", address or found[0].address, whole)
    return replace(change, place=place, placed=True, words=swap, old=tuple(one.quote for one in found))


def _at(text: Sequence[Located], address: Address) -> list[list[Located]]:
    """Each stretch that has the address, but for a line in a table of contents."""
    runs = [list(run) for at, run in groupby(text, lambda one: one.address[: len(address)]) if at == address]
    return [run for run in runs if any(one.quote.text[-1] in ".;:" for one in run)] or runs


def _near(change: Change, text: Sequence[Located]) -> list[Located]:
    """Shared words never place a change. They only say which answers must lose their tick for it."""
    ours = set(content_terms(" ".join((change.about[0], *(one.words for one in change.quotes))), "en"))
    theirs = [set(content_terms(one.quote.full_text, "en")) for one in text]
    counts = Counter(term for own in theirs for term in own & ours)
    scores = [sum(counts[term] ** -0.5 for term in own & ours) / (len(own) + 20) ** 0.5 for own in theirs]
    near = {one.line for one, score in zip(text, scores, strict=True) if score > _NEARLY * max(scores)}
    near |= {one.line for one in text if set() < set(content_terms(name_of(one.line), "en")) <= ours}
    return [one for one in text if one.line in near]
