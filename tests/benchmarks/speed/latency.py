"""From the question to the first quote and the first word, and the rate of writing."""

import itertools
import time
from argparse import Namespace
from pathlib import Path

from tests.benchmarks.speed.indexing import built, question_library
from tests.benchmarks.speed.inputs import answerable, files_in
from tests.benchmarks.speed.peers import NAMES
from tests.benchmarks.speed.processes import measure, peer_python

_TYPING_SECONDS = 2.0  # Between questions, so that each finds the indexer at work again.
_STORY = [{"role": "user", "content": "Write a long story about a lighthouse keeper."}]
_TURNS, _REPEATS = 5, 3
_SUMMARY_PAGES = 200


def questions(args: Namespace) -> dict:
    asked, docs = answerable(args.questions, args.ask), args.questions / "docs"
    figures = {"stackroom": measure("latency", "ask", question_library(args), asked, None)}
    for name in NAMES:
        figures[name] = measure("peers", "first_words", name, docs, asked, python=peer_python(args.work, name))
    return figures


def while_indexing(args: Namespace) -> dict:
    asked = answerable(args.questions, args.ask)
    return {
        "idle": measure("latency", "ask", question_library(args), asked, None),
        "busy": measure("latency", "ask", question_library(args, copy=True), asked, args.documents),
    }


def summary(args: Namespace) -> dict:
    return {
        "summary": measure("latency", "summarise", built(args.work, "documents", args.documents)),
        "answers": measure("latency", "ask", question_library(args), answerable(args.questions, args.ask), None),
    }


def tokens(args: Namespace) -> dict:
    """The two take turns, because a computer's speed drifts by more than they differ."""
    sides = {"stackroom": ("latency", "write"), "bare": ("peers", "bare_tokens")}
    figures: dict[str, dict] = {name: {"rates": []} for name in sides}
    for _, name in itertools.product(range(_TURNS), sides):
        figures[name]["rates"] += measure(*sides[name], _STORY, args.tokens, _REPEATS)["rates"]
    return figures


def ask(library: str, asked: list[str], dropped: str | None) -> dict:
    """With `dropped` being indexed, the questions keep to the earlier documents, so that the prompts are the same."""
    from engine.engine import Engine
    from engine.records import Quotes, Words
    from engine.search.records import Request

    figures: dict[str, list] = {"first_quote": [], "first_word": [], "total": [], "indexing": []}
    with Engine(Path(library)) as engine:
        engine.warm()
        scope = tuple(engine.library.searchable()) if dropped else None
        if dropped:
            engine.indexer.start(watch=False)
            engine.indexer.add(files_in(Path(dropped)))
        for question in asked:
            time.sleep(_TYPING_SECONDS)
            figures["indexing"].append(
                any(d.state in ("queued", "reading", "searchable") for d in engine.library.documents())
            )
            began, first = time.perf_counter(), {}
            for event in engine.ask(Request(question, scope)):
                if (isinstance(event, Quotes) and event.citations) or (isinstance(event, Words) and event.text.strip()):
                    first.setdefault(type(event), time.perf_counter() - began)
            figures["total"].append(time.perf_counter() - began)
            figures["first_quote"].append(first.get(Quotes))
            figures["first_word"].append(first.get(Words))
    return figures


def summarise(library: str) -> dict:
    from engine.engine import Engine

    with Engine(Path(library)) as engine:
        engine.warm()
        document = min(engine.library.documents(), key=lambda document: abs(document.pages - _SUMMARY_PAGES))
        *_, done = engine.summarize(document.id)
    seconds = done.answer.seconds
    return {"pages": document.pages, "first_quote": seconds.first_quote, "total": seconds.total}


def write(messages: list[dict], limit: int, repeats: int) -> dict:
    from engine.processes.runtimes import Runtimes
    from models.store.installed import ModelStore

    runtimes, rates = Runtimes(ModelStore()), []
    try:
        for _ in range(repeats):
            pieces = [(piece, time.perf_counter()) for piece in runtimes.generate(messages, limit)]
            whole, first = runtimes.count_tokens(["".join(piece for piece, _ in pieces), pieces[0][0]])
            rates.append((whole - first) / (pieces[-1][1] - pieces[0][1]))
    finally:
        runtimes.close()
    return {"rates": rates}
