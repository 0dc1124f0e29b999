"""Key sentences become points: each is put briefly by the model and checked, or else quoted."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.check.hedges import drops_hedge
from engine.check.words import read
from engine.evidence.cite import Citations
from engine.evidence.claims import checked
from engine.evidence.draft import claim_of, draft, sentences_of
from engine.evidence.prompt import OPENING, Message, in_language
from engine.evidence.provision import provision
from engine.evidence.qualifiers import is_conditional
from engine.evidence.units import Evidence
from engine.records import Answer, Done, Event, Quotes, Seconds, Sentence, Words
from engine.search.records import Explanation, Request
from engine.search.tools import Tools
from engine.search.understand import Query, understand

_KEPT = 0.4  # The share of a key sentence's words that a point must keep. With less it is true but says nothing.
_LONGEST = 250  # Characters.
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


@dataclass(frozen=True)
class Point:
    title: str  # Of its clause, in the document's words. May be empty.
    key: Evidence
    body: tuple[Evidence, ...] = ()  # The items and conditions that belong to it. They are quoted below it.


def point_of(tools: Tools, title: str, key: Evidence, qualified: bool) -> Point:
    """The key sentence with the rest of its provision."""
    found = provision(tools, key, qualified)
    # What merely stands under a finished sentence is not part of it.
    finished = bool(found.core) and found.core[-1].text.endswith(".") and any(e.place == key.place for e in found.core)
    first, *rest = (*found.core, *(() if finished else found.items), *found.conditions)
    return Point(title, first, tuple(rest))


def written(
    tools: Tools, points: Sequence[Point], blank: Answer, began: float, stop: threading.Event | None
) -> Iterator[Event]:
    """Completes the `blank` answer, whose text stands above the points and whose notes come first."""
    citations = Citations(item for point in points for item in (point.key, *point.body))
    first_quote, first_word = time.perf_counter() - began, None
    yield Quotes(citations.all())

    task = understand(Request(_TASK, blank.documents), tools.library.searchable(), tools.directory)[0]
    sentences: list[Sentence] = []
    prompts, quoted, writes = [], False, tools.runtimes.has("chat")
    for point in points:
        query = replace(task, text=_TASK, language=point.key.document.card.language)
        text, lead = "", f"- {point.title}: " if point.title else "- "
        if writes and not (stop and stop.is_set()) and _can_be_shortened(point):
            prompt = _prompt(point.key, query)
            prompts.append(tools.runtimes.prompt_text(prompt))
            for word in draft(tools, prompt, stop):
                first_word = first_word or time.perf_counter() - began
                yield Words(word if text else ("\n" if sentences else "") + lead + word.lstrip())
                text += word
        short = None if stop and stop.is_set() else _shortened(tools, text, point.key, query)
        quoted = quoted or not short
        sentences.append(Sentence(lead + (short or f"“{_bare(point.key)}”"), "supported", (citations.add(point.key),)))
        sentences += [
            Sentence(f"  - “{item.text.lstrip('•●▪◦ ')}”", "supported", (citations.add(item),)) for item in point.body
        ]

    stopped = bool(stop and stop.is_set())
    yield Done(
        replace(
            blank,
            status="answered" if writes else "quotes",
            reason=None if writes else "requested",
            text="\n".join(filter(None, (blank.text, *(sentence.text for sentence in sentences)))),
            sentences=tuple(sentences) if writes else (),
            citations=citations.all(),
            notes=(*blank.notes, *([_why_quoted(tools, stopped)] if quoted else []), *tools.runtimes.notices()),
            stopped=stopped,
            seconds=Seconds(first_quote, first_word, time.perf_counter() - began),
            explanation=replace(blank.explanation or Explanation((blank.question,)), prompt="\n\n".join(prompts)),
        )
    )


def _can_be_shortened(point: Point) -> bool:
    """A clause with a condition or a list would lose part of it, so the time is not spent."""
    return not point.body and not (point.title and (is_conditional(point.key.text) or len(point.key.text) > _LONGEST))


def _prompt(key: Evidence, query: Query) -> list[Message]:
    return [*OPENING, *_EXAMPLES, {"role": "user", "content": f"Shorten:\n{_bare(key)}{in_language(query)}"}]


def _bare(key: Evidence) -> str:
    return " ".join(key.words.split())


def _shortened(tools: Tools, text: str, key: Evidence, query: Query) -> str | None:
    """The written point, if it keeps the key sentence's substance and matches it."""
    point = claim_of(next(iter(sentences_of(text)), ""))
    written, source = read(point, query.language), read(key.text, query.language)
    kept = sum(token.key in written.keys for token in source.content)
    loses_figures = any(not figure.weak for figure in source.figures) and not written.figures
    if not point.endswith((".", "。", "”", '"')) or loses_figures or kept < _KEPT * len(source.content):
        return None
    if drops_hedge(written, source):
        return None
    return point if checked(tools, point, [key], query, asked=False).supported else None


def _why_quoted(tools: Tools, stopped: bool) -> str:
    if not tools.runtimes.has("chat"):
        return "No chat model is installed, so the key sentences are quoted as they stand."
    why = "You stopped the writing" if stopped else "Some points could not be shortened safely"
    return f"{why}, so the points in quotation marks are the document's own words."
