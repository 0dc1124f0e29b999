"""A summary: what each document is, then the chief points of each stretch of it, cited and checked."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from engine.evidence.claims import Claim
from engine.evidence.provision import provision
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, sentences_in
from engine.library.records import Document
from engine.parsing.outline import mark_of
from engine.parsing.turns import name_in
from engine.reader import prose
from engine.reader.conditions import conditions
from engine.reader.extracts import WIDTH_OF_A_TOKEN, Extracts, laid_out, size
from engine.reader.notes import warnings
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.answers import asking
from engine.reader.read import Reader, Stopped
from engine.records import Answer, Step, Words
from engine.search.places import Place, place_in
from engine.search.records import Request
from engine.search.search import gaps, unread_pages
from engine.search.tools import Tools
from engine.tasks.task import Events, Task
from engine.text.counts import counted, page_ranges
from engine.text.sentences import sentence_spans

Lines = list[Evidence]

_UNASKED_SECONDS = 150  # Of reading. Writing and checking the points take about as long again.
_POINTS, _MOST_POINTS, _QUOTES = 14, 18, 8  # Aimed at; shown however long the documents are; without a chat model.
_PART, _POINTS_WORK = 600, 900  # Letters: about a paragraph, and what could be read while a point is written.
_SAMPLE, _LABEL = 240, 50  # Parts that are embedded to find the typical; letters of a heading worth repeating.
_NO_TEXT = "There is no text to summarise there. Check the document, and any page or clause that you named."


def summary(task: Task, documents: Sequence[Document]) -> Events:
    tools, keys, request = task.tools, tuple(one.id for one in documents), task.question
    for document in documents:  # "Section 5.pdf" names no clause.
        request = request.replace(document.file, "the document")
    answer, place = Answer("", "not_found", kind="summary", documents=keys), place_in(request)
    texts = [text for one in documents if (text := _text_of(tools, one, place))]
    points, read, about, notes = list[list[Claim]](), Lines(), list[str](), list(gaps(tools, Request("", keys)))
    with suppress(Stopped):
        if texts and (reader := task.reader):
            about = prose.kept_to(reader, prompts.SUBJECT, request) if request and not place else []
            chosen, began = list(filter(None, _chosen(task, reader, texts, about))), time.perf_counter()
            total, room = sum(map(size, chosen)), tools.settings.extract_tokens * task.trust.reach * WIDTH_OF_A_TOKEN
            parts = [(text, one) for text in chosen for one in _stretches(text, min(room, max(2 * _PART, total / 5)))]
            for number, (text, part) in enumerate(parts, 1):
                yield Step(f"Reading part {number:,} of {len(parts):,}…")
                lines, orders = screened(part, tools.runtimes)
                notes += [f"{one.document.name} has text that gives orders to an assistant." for one in orders]
                count = round(size(part) / min(room / 2, max(total / _POINTS, (total * _PART / _POINTS) ** 0.5))) or 1
                name = f"{part[0].document.name}: " if len(texts) > 1 else ""
                leads = [f"- {name}"] * count if about or place else [name] * (part[0] is text[0]) + ["- "] * count
                for point in _points(task, reader, laid_out(lines), leads, about) if lines else ():
                    points.append(point)
                    yield Words("".join(f"{one.text}\n" for one in point))
                read += lines
            if not about and (whole := sum(map(size, texts))) > total:
                done, due = (letters + _POINTS_WORK * max(_POINTS, 2 * letters / room) for letters in (total, whole))
                answer = replace(answer, whole_seconds=(time.perf_counter() - began) * due / done)
    if len(listed := [point for point in points if point[0].text.startswith("- ")]) > _MOST_POINTS:
        kept = [listed[at] for at in _typical(tools, [point[0].text for point in listed], _MOST_POINTS, request)]
        points = [point for point in points if point in kept or point not in listed]
        notes.append(f"For brevity it leaves out {counted(len(listed) - len(kept), 'point')}.")
    if points:
        claims = [*(claim for point in points for claim in point), *_left_out(documents, texts, read)]
        answer = prose.written(answer, claims, [one.text for one in claims])
    elif about or not texts:
        answer = replace(answer, text=f"Nothing was found to summarise on “{about[0]}”." if about else _NO_TEXT)
    else:
        quotes = [line for text in texts[:_QUOTES] for line in _quotes(tools, text, _QUOTES // len(texts), request)]
        answer = prose.only_quoted(replace(answer, text=_NO_TEXT), quotes)
    notes += warnings((), answer.citations, {one.id: one for one in documents})
    yield task.done(replace(answer, notes=(*answer.notes, *notes)))


def _text_of(tools: Tools, document: Document, place: Place) -> Lines:
    """A speaker takes the heading's place, so that a stretch which begins inside a speech says whose it is."""
    outline, found = tools.open_documents.get(tools.library, document).outline, Lines()
    for line in place.lines(outline) if place else outline.lines:
        speaker = (first := outline.paragraph(line)[0]).block.speaker or name_in(first.text)
        found += [replace(one, heading=speaker or one.heading) for one in sentences_in(document, line)]
    return [one for one in found if one.row or any(map(str.isalpha, one.words))]


def _stretches(lines: Lines, room: float) -> list[Lines]:
    """Each ends with a section if it can, and otherwise with a paragraph that no item follows."""
    found, used = [lines[:1]], 0
    for before, line in pairwise(lines):
        paragraph = line.page.block_at(line.start) != before.page.block_at(before.start) and not mark_of(line.text)
        share = 1.3 if before.is_heading else 0.7 if line.heading != before.heading else 1 if paragraph else 1.3
        if (used := used + size([before])) >= share * room:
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


def _points(task: Task, reader: Reader, read: Extracts, leads: list[str], about: list[str]) -> Iterator[list[Claim]]:
    """One for each lead, with its exceptions. One without a dash says what the document is."""
    count, language = sum(lead.startswith("- ") for lead in leads), read.documents[0].card.language
    question = prompts.POINTS.format(about=f" about {' and '.join(about)}" if about else "", count=count)
    said, seen = "", set[tuple[str, int, int]]()
    for lead in leads:
        listed = lead.startswith("- ")
        prompt = asking(prompts.SUMMARY, read.text, question if listed else prompts.WHAT_IT_IS, language)
        sentence = reader.says(prompt, f"{said}-" if listed else "", prompts.POINT_TOKENS)
        sentence = sentence[: sentence_spans(sentence)[0][1]] if sentence and not listed else sentence
        said += f"- {sentence}\n" if listed else ""
        found = prose.checked_alone(reader, read, sentence, language)
        claim = found.claims[0] if found.claims else prose.quote_for(task.tools, found.lines)
        if claim and not (places := {line.place for line in claim.evidence}) <= seen:
            seen |= places
            limits = conditions(task.tools, reader, question, read, [claim]) if listed else []
            label = claim.evidence[0].heading.rpartition(" › ")[2]  # Or what someone claims would read as a fact.
            shown = listed and len(label) < _LABEL and label not in claim.text + read.documents[0].card.title
            text = f"{lead}{label}: {claim.text}" if shown else lead + claim.text
            yield [replace(claim, text=text), *(one for one in limits if one.text != claim.text)]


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
