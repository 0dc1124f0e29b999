"""Each instruction is tied to what stands in force when it is given: the contract's text, or an earlier amendment's."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from engine.evidence.units import sentences_in
from engine.library.records import Document
from engine.matter.clauses import Address, Located, Place, addressed, name_of
from engine.matter.instructions import Change, instructions_in
from engine.parsing.outline import Outline
from engine.text.terms import content_terms

Terms = Callable[[str], set[str]]
_NEARLY = 0.7  # Of the best match in rare words. What comes so near may be touched as well.
_NAMED_WITHIN = 500  # Characters of its opening, where a contract gives its own name.


def located(document: Document, outline: Outline) -> list[Located]:
    lines = (line for line in outline.lines if not line.text.isdigit())
    return [Located(quote, line) for line in lines for quote in sentences_in(document, line)]


def applied(family: Sequence[Sequence[Located]], first_amends: bool) -> list[Change]:
    absent = first_amends and any(one.place.address for one in instructions_in(family[0]))  # The contract itself is.
    text, earlier, found = [] if absent else list(addressed(family[0])), list[Located](), list[Change]()
    terms, legends = cache(lambda words: set(content_terms(words, "en"))), {one.quote.text for one in text}
    opening = "".join(one.quote.document.card.opening[:_NAMED_WITHIN].casefold() for one in text[:1])
    for sentences in family[not absent :]:
        own, given, changes = list(addressed(sentences)), instructions_in(sentences), []
        names = {one.place.of for one in given if one.place.of and not one.place.of.endswith("Amendment")}
        for one in (one for one in given if one.place.address or one.said[0].quote.text not in legends):
            annex = [
                line for line in own if "".join(line.address[:1]).isupper() and line.address[:1] == one.place.address
            ]
            foreign = one.place.of in names and len(names) > 1 and one.place.of.casefold() not in opening
            among = earlier if one.place.of.endswith("Amendment") else () if foreign else text
            changes.append(_placed(replace(one, new=one.new or tuple(annex)), among, terms))
        gone = {line.place for one in changes if one.place.itself for line in one.old}
        text = [one for one in text if one.quote.place not in gone]
        for one in (one for one in changes if one.placed or one.old or absent):
            text += one.new or [said._replace(address=one.place.address) for said in one.said if one.kind != "delete"]
        earlier, found = earlier + own, found + changes
    return found


def _placed(change: Change, text: Sequence[Located], terms: Terms) -> Change:
    address, label = change.place.address, change.place.label
    if label.startswith("“"):  # A term or a title may have a number of its own.
        address = next((one.address for one in text if name_of(one.line) == address[-1]), address)
    depth = next((depth for depth in range(len(address), 0, -1) if _at(text, address[:depth])), 0)
    runs = _at(text, address[:depth]) if depth else []
    found, new = [one for run in runs for one in run], change.new[0].address if change.new else address
    new = new if depth == len(address) else address
    if text and change.kind == "insert" and new and not _at(text, new) and (new[-1][3:] or new[-1][0].isdigit()):
        place = change.place._replace(itself=depth < len(address), label=label or "the contract")
        return replace(change, place=place, placed=True, words=())  # Unlike a further item, it alters no other clause.
    held = {words: [one for one in (found if address else text) if words in one.quote.text] for words in change.words}
    edits = change.kind == "delete" or (change.kind == "replace" and (address or change.words[1:]))
    struck = [words for words in held if held[words] and edits]
    if not (address or struck) and (subject := terms(change.subject)) - {"agreement"}:
        titled = {one.address for one in text if one.address and terms(name_of(one.line)) == subject}
        found = [one for one in text if any(one.address[: len(own)] == own for own in titled)]
    if not (found := [one for words in struck for one in held[words]] or found):
        lost = address and not address[0].isupper() and label[0] != "“"  # It may be any clause.
        old = tuple(one.quote for one in (text if lost else _near(change, text, terms)))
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


def _near(change: Change, text: Sequence[Located], terms: Terms) -> list[Located]:
    """Shared words never place a change. They only say which answers must lose their tick for it."""
    ours = terms(" ".join((change.said[0].line.title, *(one.words for one in change.quotes))))
    theirs = [terms(one.quote.full_text) for one in text]
    counts = Counter(term for own in theirs for term in own & ours)
    scores = [sum(counts[term] ** -0.5 for term in own & ours) / (len(own) + 20) ** 0.5 for own in theirs]
    least = _NEARLY * max(scores, default=0)
    near = {
        o.line for o, score in zip(text, scores, strict=True) if score > least or set() < terms(name_of(o.line)) <= ours
    }
    return [one for one in text if one.line in near]
