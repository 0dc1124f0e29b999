"""A summary: what each document is, then the chief points of each stretch of it, cited and checked."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from engine.evidence.claims import Claim
from engine.evidence.provision import provision
from engine.library.records import Document
from engine.reader.conditions import conditions
from engine.reader.extracts import WIDTH_OF_A_TOKEN, Extracts, laid_out, size
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.answers import asking
from engine.reader.prose import checked_alone, looked_up, only_quoted, quote_for, subjects, written
from engine.reader.read import Reader, Stopped
from engine.reader.stretches import PART, Lines, safe, stretches, telling, text_of, typical
from engine.records import Answer, Step, Words
from engine.search.places import place_in
from engine.search.records import Request
from engine.search.search import gaps, unread_pages
from engine.tasks.task import Events, Task
from engine.text.counts import counted, page_ranges
from engine.text.sentences import sentence_spans

_UNASKED_SECONDS = 150  # Of reading. Writing and checking the points take about as long again.
_POINTS, _MOST_POINTS, _QUOTES = 14, 18, 8  # Aimed at; shown however long the documents are; without a chat model.
_POINTS_WORK = 900  # Letters that could be read while one point is written and checked.
_NO_TEXT = "There is no text to summarise there. Check the document, and any page or clause that you named."
_QUOTED = "No summary was written, which takes a chat model that reads well. These quotes leave out the rest."


def summary(task: Task, documents: Sequence[Document]) -> Events:
    tools, keys, request = task.tools, tuple(one.id for one in documents), task.question
    for document in documents:  # "Section 5.pdf" names no clause.
        request = request.replace(document.file, "the document")
    answer = Answer("", "not_found", kind="summary", notes=gaps(tools, Request("", keys)), documents=keys)
    texts = [text for one in documents if (text := text_of(tools, one, place_in(request)))]
    points, read, about = list[list[Claim]](), Lines(), list[str]()
    with suppress(Stopped):
        if texts and (reader := task.reader):
            asked = subjects(reader, prompts.SUBJECT, request) if request and not place_in(request) else []
            about = [one for one in asked if one != prompts.WHOLE]
            chosen, began = list(filter(None, _chosen(task, reader, texts, about))), time.perf_counter()
            total, room = sum(map(size, chosen)), tools.settings.extract_tokens * task.trust.reach * WIDTH_OF_A_TOKEN
            parts = [(text, one) for text in chosen for one in stretches(text, min(room, max(2 * PART, total / 5)))]
            for number, (text, part) in enumerate(parts, 1):
                yield Step(f"Reading part {number:,} of {len(parts):,}…")
                count = round(size(part) / min(room / 2, max(total / _POINTS, PART / 3))) or 1
                lead = f"{part[0].document.file}: " if len(texts) > 1 else ""
                leads = [lead] * (part[0] is text[0] and not (about or place_in(request)))
                leads += [f"- {lead * bool(about or place_in(request))}"] * count
                for point in _points(task, reader, laid_out(safe(tools, part)), leads, about):
                    points.append(point)
                    yield Words("".join(f"{one.text}\n" for one in point))
                read += part
            if not about and (whole := sum(map(size, texts))) > total:
                pace = (time.perf_counter() - began) / (total + _POINTS_WORK * max(_POINTS, 2 * total / room))
                answer = replace(answer, whole_seconds=pace * (whole + _POINTS_WORK * max(_POINTS, 2 * whole / room)))
    listed = [point for point in points if point[0].text.startswith("- ")]
    if lesser := len(listed[_MOST_POINTS:]):
        kept = typical(tools, listed, lambda point: point[0].text, _MOST_POINTS, request)
        points = [point for point in points if point in kept or point not in listed]
        answer = replace(answer, notes=(f"For brevity it leaves out {counted(lesser, 'point')}.", *answer.notes))
    if points:
        claims = [*(claim for point in points for claim in point), *_left_out(documents, texts, read)]
        answer = written(answer, claims, "\n".join(one.text for one in claims))
    elif about or not texts:
        answer = replace(answer, text=f"Nothing was found to summarise on “{about[0]}”." if about else _NO_TEXT)
    else:
        quotes = [line for text in texts[:_QUOTES] for line in _quotes(task, text, _QUOTES // len(texts), request)]
        answer = only_quoted(answer, quotes, _QUOTED)
    yield task.done(answer)


def _chosen(task: Task, reader: Reader, texts: list[Lines], about: list[str]) -> list[Lines]:
    tools, tokens = task.tools, task.tools.settings.extract_tokens
    room = max(6 * PART, _UNASKED_SECONDS * tools.runtimes.store.reading_pace() * WIDTH_OF_A_TOKEN)
    if not about and (task.confirmed or sum(map(size, texts)) <= room):
        return texts
    texts = texts if task.confirmed else texts[: int(room / PART / 2)]
    if about:
        return [
            looked_up(tools, about, (text[0].document.id,), min(tokens, 2 * tokens // len(texts))) for text in texts
        ]
    return [telling(tools, reader, text, room / len(texts)) for text in texts]


def _quotes(task: Task, text: Lines, count: int, request: str) -> Lines:
    prose = safe(task.tools, [line for line in text if not line.row and size([line]) > PART / 10] or text)
    lines = [*prose[:1], *typical(task.tools, prose, lambda line: line.text, count, request)]
    return [quote for line in lines for quote in provision(task.tools, line).quotes]


def _points(
    task: Task, reader: Reader, extracts: Extracts, leads: list[str], about: list[str]
) -> Iterator[list[Claim]]:
    """One for each lead, with its exceptions. One without a dash says what the document is."""
    count = sum(lead.startswith("- ") for lead in leads)
    question = prompts.POINTS.format(about=f" about {' and '.join(about)}" * bool(about), count=count)
    said, seen = "", set[tuple[str, int, int]]()
    for lead in leads if extracts.lines else ():
        language, listed = extracts.documents[0].card.language, lead.startswith("- ")
        prompt = asking(prompts.SUMMARY, extracts.text, question if listed else prompts.WHAT_IT_IS, language)
        sentence = reader.says(prompt, f"{said}-" * listed, prompts.POINT_TOKENS)
        sentence = sentence if listed or not sentence else sentence[: sentence_spans(sentence)[0][1]]
        said += f"- {sentence}\n" * listed
        found = checked_alone(reader, extracts, sentence, language)
        claim = found.claims[0] if found.claims else quote_for(task.tools, found.lines)
        if claim and not (places := {line.place for line in claim.evidence}) <= seen:
            seen |= places if listed else set()
            limits = conditions(task.tools, reader, question, extracts, [claim]) if listed else []
            yield [replace(claim, text=lead + claim.text), *(one for one in limits if one.text != claim.text)]


def _left_out(documents: Sequence[Document], texts: list[Lines], read: Lines) -> Iterator[Claim]:
    places, parts = {line.place for line in read}, []
    for text in texts:
        if share := size(line for line in text if line.place not in places) / size(text):
            pages = {line.page.number for line in text} - {line.page.number for line in text if line.place in places}
            where = f" (nothing of page{'s' * (len(pages) > 1)} {page_ranges(pages)})" * bool(pages and share < 1)
            parts.append(f"about {max(share, 0.01):.0%} of " * (share < 1) + text[0].document.file + where)
    parts += [f"{counted(lacking, 'page')} without readable text"] if (lacking := unread_pages(documents)) else []
    yield from [Claim(f"Not read: {'; '.join(parts)}.", False, ())] * bool(parts)
