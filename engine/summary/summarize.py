"""A summary: key sentences from all through a document, each put briefly by the model and checked."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from engine.bench import Bench
from engine.check.hedges import drops_hedge
from engine.check.words import read
from engine.evidence.cite import Citations
from engine.evidence.claims import checked
from engine.evidence.draft import claim_of, draft, sentences_of
from engine.evidence.prompt import OPENING, Message, in_language
from engine.evidence.units import Evidence
from engine.library.records import Document
from engine.records import Answer, Done, Event, Quotes, Seconds, Sentence, Words
from engine.search.records import Explanation, Request
from engine.search.search import gaps
from engine.search.understand import Query, understand
from engine.summary.keypoints import key_sentences
from engine.text.wording import counted

# A point costs about half an ordinary answer: a shorter prompt and no search.
FEWEST_POINTS, MOST_POINTS = 3, 10
_KEPT = 0.4  # The share of a key sentence's words that a point must keep. With less it is true but says nothing.
_TASK = "Shorten this sentence. Keep its own words, names and figures."
# They follow the opening that questions use, so the model has to read only these, and once for all the points.
_EXAMPLES: tuple[Message, ...] = (
    {
        "role": "user",
        "content": f"{_TASK}\nWe are pleased to report that, following repairs to its wheel and roof, the mill "
        "welcomed 4,200 visitors in 2019, an increase of 12%, many of whom came by boat.",
    },
    {"role": "assistant", "content": "The mill welcomed 4,200 visitors in 2019, an increase of 12%."},
    {
        "role": "user",
        "content": "Shorten:\nOur aim, as it has been for many years, is to keep the valley's paths, bridges and "
        "stiles in good repair.",
    },
    {"role": "assistant", "content": "Our aim is to keep the valley's paths in good repair."},
)


def summarize(bench: Bench, document: Document, stop: threading.Event | None = None) -> Iterator[Event]:
    began = time.perf_counter()
    passages = len(bench.open_documents.get(bench.library, document).passages)
    keys = key_sentences(bench, document, min(MOST_POINTS, max(FEWEST_POINTS, round(2 + math.log2(passages + 1)))))
    request = Request(_TASK, (document.id,))
    answer = Answer(f"Summarise {document.file}", "not_found", kind="summary", documents=(document.id,))
    if not keys:
        yield Done(replace(answer, text="This document has no text to summarise.", notes=gaps(bench, request)))
        return
    citations = Citations(keys)
    first_quote, first_word = time.perf_counter() - began, None
    yield Quotes(citations.all())

    query = understand(request, bench.library.searchable(), bench.directory)[0]
    query = replace(query, text=_TASK, language=document.card.language)
    points: list[str | None] = []
    prompts = []
    for key in keys:
        text = ""
        if bench.runtimes.has("chat") and not (stop and stop.is_set()):
            prompt = _prompt(key, query)
            prompts.append(bench.runtimes.prompt_text(prompt))
            for word in draft(bench, prompt, False, stop):
                first_word = first_word or time.perf_counter() - began
                yield Words(word if text else ("\n- " if points else "- ") + word.lstrip())
                text += word
        points.append(None if stop and stop.is_set() else _point(bench, text, key, query))

    lines = [f"- {point}" if point else f"- “{_unbulleted(key)}”" for point, key in zip(points, keys, strict=True)]
    sentences = [Sentence(line, "supported", (citations.add(key),)) for line, key in zip(lines, keys, strict=True)]
    stopped = bool(stop and stop.is_set())
    notes = (_drawn_on(document, keys, passages), *_on_quotes(bench, points, stopped), *_on_hidden(document))
    yield Done(
        replace(
            answer,
            status="answered" if prompts else "quotes",
            reason=None if prompts else "requested",
            text="\n".join(lines),
            sentences=tuple(sentences) if prompts else (),
            citations=citations.all(),
            notes=(*notes, *gaps(bench, request), *bench.runtimes.notices()),
            stopped=stopped,
            seconds=Seconds(first_quote, first_word, time.perf_counter() - began),
            explanation=Explanation((answer.question,), prompt="\n\n".join(prompts)),
        )
    )


def _prompt(key: Evidence, query: Query) -> list[Message]:
    return [*OPENING, *_EXAMPLES, {"role": "user", "content": f"Shorten:\n{_unbulleted(key)}{in_language(query)}"}]


def _unbulleted(key: Evidence) -> str:
    return key.text.lstrip("•●▪◦ ")


def _point(bench: Bench, text: str, key: Evidence, query: Query) -> str | None:
    """The written point, if it keeps the key sentence's substance and matches it."""
    point = claim_of(next(iter(sentences_of(text)), ""))
    written, source = read(point, query.language), read(key.text, query.language)
    kept = sum(token.key in written.keys for token in source.content)
    loses_figures = any(not figure.weak for figure in source.figures) and not written.figures
    if not point.endswith((".", "。", "”", '"')) or loses_figures or kept < _KEPT * len(source.content):
        return None
    if drops_hedge(written, source):
        return None
    return point if checked(bench, point, [key], query, asked=False).supported else None


def _drawn_on(document: Document, keys: list[Evidence], passages: int) -> str:
    pages = len({key.page.number for key in keys})
    where = f" on {pages} of its {document.pages:,} pages" if document.pages > 1 else ""
    return (
        f"This summary draws on {counted(len(keys), 'sentence')}{where}, chosen from the whole document "
        f"({counted(passages, 'passage')}). It leaves out the rest."
    )


def _on_quotes(bench: Bench, points: list[str | None], stopped: bool) -> list[str]:
    if not bench.runtimes.has("chat"):
        return ["No chat model is installed, so the key sentences are quoted as they stand."]
    if all(points):
        return []
    why = "You stopped the summary" if stopped else "Some written points did not match the source closely enough"
    return [f"{why}, so the points in quotation marks are the document's own words."]


def _on_hidden(document: Document) -> list[str]:
    pages = counted(len(document.hidden_pages), "page")
    return [f"Text hidden from a reader, on {pages}, was not used."] if document.hidden_pages else []
