"""A whole document by its outline: cut into stretches to read, or reduced to its most telling parts."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in
from engine.library.records import Document
from engine.parsing.outline import mark_of
from engine.parsing.turns import name_in
from engine.reader.extracts import WIDTH_OF_A_TOKEN, laid_out, size
from engine.reader.prompts import writing as prompts
from engine.reader.prose import looked_up, subjects
from engine.reader.read import Reader
from engine.search.places import Place
from engine.search.tools import Tools

Lines, Part = list[Evidence], TypeVar("Part")

PART = 600  # Letters: about a paragraph.
_SAMPLE = 240  # Parts that are embedded to find the typical ones.


def text_of(tools: Tools, document: Document, place: Place) -> Lines:
    """A speaker takes the heading's place, so that a stretch which begins inside a speech says whose it is."""
    outline, found = tools.open_documents.get(tools.library, document).outline, Lines()
    for line in place.lines(outline) if place else outline.lines:
        speaker = (first := outline.paragraph(line)[0]).block.speaker or name_in(first.text)
        found += [replace(one, heading=speaker or one.heading) for one in sentences_in(document, line)]
    return [one for one in found if one.row or any(map(str.isalpha, one.words))]


def safe(tools: Tools, lines: Lines) -> Lines:
    return screened(lines, tools.runtimes)[0]


def stretches(lines: Lines, room: float) -> list[Lines]:
    """Each ends with a section if it can, and otherwise with a paragraph that no item follows."""
    found, used = [lines[:1]], 0
    for before, line in pairwise(lines):
        used += size([before])
        paragraph = line.page.block_at(line.start) != before.page.block_at(before.start) and not mark_of(line.text)
        if used >= room * (
            1.3 if before.is_heading else 0.7 if line.heading != before.heading else 1.3 - paragraph / 3
        ):
            found.append([])
            used = 0
        found[-1].append(line)
    return found


def telling(tools: Tools, reader: Reader, text: Lines, room: float) -> Lines:
    """The opening, what the model would look up in such a document, and typical parts from all through it."""
    if size(text) <= room:
        return text
    opening, *parts = stretches(text, PART)
    wanted = subjects(reader, prompts.LOOK_UP, prompts.BRIEFING.format(laid_out(safe(tools, opening)).text))
    found = [*opening, *looked_up(tools, wanted, (text[0].document.id,), int(room / 2 / WIDTH_OF_A_TOKEN))]
    count = int((room - size(found)) / size(text) * len(parts))
    parts = typical(tools, parts, lambda part: " ".join(line.text for line in part), count, "; ".join(wanted))
    places = {line.place for part in (found, *parts) for line in part}
    return [line for line in text if line.place in places]


def typical(tools: Tools, parts: list[Part], words: Callable[[Part], str], count: int, hint: str) -> list[Part]:
    """Of each of so many equal reaches, the part that is most like the others and the hint."""
    found, count = [], min(count, len(parts))
    for at in range(count):
        reach = parts[at * len(parts) // count : (at + 1) * len(parts) // count]
        reach = reach[:: 1 + len(reach) * count // _SAMPLE]
        if tools.runtimes.has("embedder"):
            vectors = tools.runtimes.embed_sentences([hint, *map(words, reach)])
            reach = [reach[(vectors[1:] @ (vectors[1:].mean(0) + vectors[0] * bool(hint))).argmax()]]
        found.append(max(reach, key=lambda part: len(words(part))))
    return found
