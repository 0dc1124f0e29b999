"""A summary: what each document is, then the chief points of each stretch of it, cited and checked."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import nlargest
from itertools import pairwise

from engine.evidence.claims import Claim
from engine.evidence.provision import provision
from engine.evidence.screening import screened
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.reader import prose
from engine.reader.extracts import WIDTH_OF_A_TOKEN, laid_out, size, with_openings
from engine.reader.notes import warnings
from engine.reader.points import point_of
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.answers import asking
from engine.reader.prompts.opening import after
from engine.reader.read import Reader, Stopped
from engine.reader.whole import described, text_of
from engine.records import Answer, Step, Words
from engine.search.places import place_in
from engine.search.records import Request
from engine.search.search import gaps, unread_pages
from engine.search.tools import Tools
from engine.tasks.task import Events, Task
from engine.text.counts import counted, page_ranges
from engine.text.dates import dates_in
from engine.text.periods import in_words
from engine.text.sentences import is_finished, sentence_spans

Lines = list[Evidence]

_UNASKED_SECONDS = 150  # Of reading. Writing and checking the points take about as long again.
_POINTS, _MOST_POINTS, _QUOTES = 10, 18, 8  # Aimed at; shown however long the documents are; without a chat model.
_SHORTEST_PART, _PART, _LONGEST_PART = 120, 450, 1800  # Letters.
_POINTS_WORK = 2500  # Letters that could be read while a point is written and checked.
_FEW = 3  # Parts that all get a point, unweighed.
_BATCH = 30  # Parts that are weighed against each other, before their points are written.
_SAMPLE, _LABEL = 240, 50  # Parts that are embedded to find the typical; letters of a heading worth repeating.
_NO_TEXT = "There is no text to summarise there. Check the document, and any page or clause that you named."


@dataclass
class _Progress:
    """What there is to show if it is stopped."""

    notes: list[str]
    points: list[Claim] = field(default_factory=list)
    read: Lines = field(default_factory=list)
    passed: int = 0  # Parts that were read, and given no point.


def summary(task: Task, documents: Sequence[Document]) -> Events:
    tools, keys, request = task.tools, tuple(one.id for one in documents), task.question
    for document in documents:  # "Section 5.pdf" names no clause.
        request = request.replace(document.file, "the document")
    answer, place = Answer("", "not_found", kind="summary", documents=keys), place_in(request)
    in_order = sorted(documents, key=lambda one: (not one.date, one.date))
    texts = [text for one in in_order if (text := text_of(tools, one, place))]
    done, about = _Progress(list(gaps(tools, Request("", keys)))), list[str]()
    with suppress(Stopped):
        if texts and (reader := task.reader):
            about = prose.kept_to(reader, prompts.SUBJECT, request) if request and not place else []
            chosen, began = list(filter(None, _chosen(task, reader, texts, about))), time.perf_counter()
            yield from _points(task, reader, chosen, about, not (about or place), len(texts) > 1, done)
            if not about and (whole := sum(map(size, texts))) > (total := sum(map(size, chosen))):
                spent, due = (letters + _POINTS_WORK * _POINTS for letters in (total, whole))
                answer = replace(answer, whole_seconds=(time.perf_counter() - began) * due / spent)
    if done.points:
        claims = [*done.points, *_left_out(documents, texts, done.read)]
        answer = prose.written(answer, claims, [one.text for one in claims])
        if done.passed:
            done.notes.append(f"For brevity it leaves out {counted(done.passed, 'part')} that seemed to matter less.")
    elif about or not texts:
        answer = replace(answer, text=f"Nothing was found to summarise on “{about[0]}”." if about else _NO_TEXT)
    else:
        quotes = [line for text in texts[:_QUOTES] for line in _quotes(tools, text, _QUOTES // len(texts), request)]
        answer = prose.only_quoted(replace(answer, text=_NO_TEXT), quotes)
    notes = (*done.notes, *warnings((), answer.citations, {one.id: one for one in documents}))
    yield task.done(replace(answer, notes=(*answer.notes, *notes)))


def _points(
    task: Task, reader: Reader, texts: list[Lines], about: list[str], introduce: bool, several: bool, done: _Progress
) -> Events:
    """The parts are weighed a batch at a time, and the weightiest of each batch get a point."""
    room = min(_LONGEST_PART, max(_SHORTEST_PART, sum(map(size, texts)) / _BATCH))
    parts = [part for text in texts for part in _stretches(text, room)]
    openings = {text[0].document.id: _stretches(text, _PART)[0] for text in texts if introduce}
    most = max(_POINTS, min(_MOST_POINTS, max(2 * len(texts), round(_POINTS * (len(parts) / _BATCH) ** 0.5))))
    for first in range(0, len(parts), _BATCH):
        batch, last = list[tuple[Lines, float]](), min(first + _BATCH, len(parts))
        for at in range(first, last):
            yield Step(f"Reading part {at + 1:,} of {len(parts):,}…")
            lines, orders = screened(parts[at], task.tools.runtimes)
            done.notes += [f"{one.document.name} has text that gives orders to an assistant." for one in orders]
            batch += [(lines, _weight(reader, lines) if len(parts) > _FEW else 1.0)] if lines else []
        count = max(1, math.ceil(most * last / len(parts)) - math.ceil(most * first / len(parts)))
        weighty = (at for at, (_, weight) in enumerate(batch) if weight >= 1 / len(prompts.WEIGHTS))
        chosen = nlargest(count, weighty, key=lambda at: batch[at][1])
        for at, (lines, _) in enumerate(batch):
            document, said = lines[0].document, list[Claim]()
            if opening := screened(openings.pop(document.id, []), task.tools.runtimes)[0]:
                said += _what_it_is(task, reader, opening, several)
            name = f"{document.name}: " * (several and not introduce)
            said += [_listed(one, name) for one in point_of(task.tools, reader, lines, about)] if at in chosen else ()
            done.passed += at not in chosen
            done.read += lines
            for one in said:
                told = {line.place for point in done.points for line in point.evidence}
                if one.role == "condition" or any(line.place not in told for line in one.evidence):
                    done.points.append(one)
                    yield Words(f"{one.text}\n")


def _stretches(lines: Lines, room: float) -> list[Lines]:
    """Each ends with a section if it can, and otherwise with a paragraph that no item follows."""
    found, used = [lines[:1]], 0
    for before, line in pairwise(lines):
        same = line.page.block_at(line.start) == before.page.block_at(before.start)
        within = same or before.is_heading or not (before.row or is_finished(before.text))
        full = 1.3 * max(room, _PART) if within else 0.7 * room if line.heading != before.heading else room
        if (used := used + size([before])) >= full:
            found, used = [*found, []], 0
        found[-1].append(line)
    return found


def _chosen(task: Task, reader: Reader, texts: list[Lines], about: list[str]) -> Iterator[Lines]:
    """Short of time: the opening, what the model would look up in such a document, and typical parts all through."""
    tools, tokens = task.tools, task.tools.settings.extract_tokens
    room = max(6 * _PART, _UNASKED_SECONDS * tools.runtimes.store.reading_pace() * WIDTH_OF_A_TOKEN)
    everything = task.confirmed or sum(map(size, texts)) <= room
    for text in (taken := texts if everything else texts[: int(room / _PART / 2)]):
        scope, share = (text[0].document.id,), room / len(taken)
        if about or everything or size(text) <= share:
            yield prose.looked_up(tools, about, scope, min(tokens, 2 * tokens // len(taken))) if about else text
            continue
        opening, *parts = _stretches(text, _PART)
        start = laid_out(screened(opening, tools.runtimes)[0]).text
        wanted = prose.subjects(reader, prompts.LOOK_UP, prompts.BRIEFING.format(start))
        found = [*opening, *prose.looked_up(tools, wanted, scope, int(share / 2 / WIDTH_OF_A_TOKEN))]
        count, words = int((share - size(found)) / size(text) * len(parts)), [laid_out(one).text for one in parts]
        found += [line for at in _typical(tools, words, count, "; ".join(wanted)) for line in parts[at]]
        places = {line.place for line in found}
        yield [line for line in text if line.place in places]


def _typical(tools: Tools, texts: list[str], count: int, hint: str) -> Iterator[int]:
    """Of each of so many equal reaches, the place of the text that is most like the others and the hint."""
    for at in range(count := min(count, len(texts))):
        reach = range(at * len(texts) // count, (at + 1) * len(texts) // count, 1 + len(texts) // _SAMPLE)
        if tools.runtimes.has("embedder"):
            vectors = tools.runtimes.embed_sentences([hint, *(texts[one] for one in reach)])
            reach = reach[(vectors[1:] @ (vectors[1:].mean(0) + vectors[0] * bool(hint))).argmax() :]
        yield reach[0]


def _quotes(tools: Tools, text: Lines, count: int, request: str) -> Lines:
    lines = screened([line for line in text if not line.row and size([line]) > _PART / 10] or text, tools.runtimes)[0]
    chosen = [*lines[:1], *(lines[at] for at in _typical(tools, [line.text for line in lines], count, request))]
    return [quote for line in chosen for quote in provision(tools, line).quotes]


def _weight(reader: Reader, lines: Lines) -> float:
    key, detail, _ = reader.chances(after(prompts.WEIGHT, laid_out(lines).text.partition("\n")[2]), prompts.WEIGHTS)
    return key + detail / 2


def _what_it_is(task: Task, reader: Reader, opening: Lines, one_of_many: bool) -> list[Claim]:
    """A message is described by its header. The model's words stand only if the check confirms them."""
    document, read = opening[0].document, laid_out(opening)
    day, name = in_words(document.date), f"{document.name}: " * one_of_many
    if document.card.mail or (one_of_many and day):
        known = with_openings(task.tools, read).lines
        dated = [line for line in known if any(dates_in(line.text, document.card.language))]
        cited = tuple(dated[:1] or opening[:1])
        return [Claim(f"{', '.join(filter(None, (day, described(document))))}:", True, cited)]
    language = document.card.language
    text = read.text.partition("\n")[2]  # A file's name may have another date.
    said = reader.says(asking(prompts.SUMMARY, text, prompts.WHAT_IT_IS, language), "", prompts.POINT_TOKENS)
    found = prose.checked_alone(reader, read, said[: sentence_spans(said)[0][1]] if said else "", language)
    if claim := next((one for one in found.claims if one.supported), None):
        return [replace(claim, text=name + claim.text)]
    parties = " and ".join(dict.fromkeys(party for _, party in document.card.parties))
    title = ", ".join(filter(None, (document.card.title, parties and f"between {parties}")))
    return [Claim(f"{name}{title}".strip(), True, (opening[0],))] * bool(name or title)


def _listed(point: Claim, name: str) -> Claim:
    first = point.evidence[0]
    label, title = first.heading.rpartition(" › ")[2], first.document.card.title.casefold()
    is_title = bool(title) and title in label.casefold()
    # Without its speaker, what someone claims would read as a fact.
    shown = 0 < len(label) < _LABEL and label not in point.text and not is_title
    return point if point.role == "condition" else replace(point, text=f"- {name}{f'{label}: ' * shown}{point.text}")


def _left_out(documents: Sequence[Document], texts: list[Lines], read: Lines) -> list[Claim]:
    places, parts = {line.place for line in read}, []
    for text in texts:
        if share := size(line for line in text if line.place not in places) / size(text):
            pages = {line.page.number for line in text} - {line.page.number for line in text if line.place in places}
            where = f", including page{'s' * (len(pages) > 1)} {page_ranges(pages)}" if pages else ""
            file = text[0].document.name
            parts.append(f"about {min(max(share, 0.01), 0.99):.0%} of {file}{where}" if share < 1 else file)
    parts += [f"{counted(lacking, 'page')} without readable text"] if (lacking := unread_pages(documents)) else []
    return [Claim(f"Not read: {'; '.join(parts)}.", False, ())] if parts else []
