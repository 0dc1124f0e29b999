"""From the question to the first quote, the first word and the whole answer, and the rates behind them."""

import json
import random
import time
from argparse import Namespace
from pathlib import Path

from models.hardware import describe
from models.model import GGUF
from models.store.installed import ModelStore
from tests.benchmarks.speed.indexing import built, question_library
from tests.benchmarks.speed.inputs import answerable, files_in
from tests.benchmarks.speed.processes import measure, peers_in, watch
from tests.benchmarks.speed.window import fresh_settings

_TYPING_SECONDS = 2.0  # Between questions, so that each finds the indexer at work again.
_WORDS = ("the", "rent", "is", "due", "on", "each", "first", "day", "and", "paid", "by", "bank", "to", "owner")
_TURNS, _QUESTIONS_A_TURN, _STARTS, _PROMPT_TOKENS, _ROWS = 3, 15, 3, 512, 3
_SUMMARY_PAGES = 200


def questions(args: Namespace) -> dict:
    """The sides take turns, because a computer's speed drifts."""
    asked, figures = answerable(args.questions, args.ask), {}
    fresh_settings(args.work)
    for first in range(0, len(asked), _QUESTIONS_A_TURN):
        turn = asked[first : first + _QUESTIONS_A_TURN]
        runs = {
            "stackroom": measure("latency", "ask", question_library(args), turn, None),
            "typed": measure("window", "type_in", question_library(args, copy=True), turn, True),
        }
        for name, python in peers_in(args.work).items():
            runs[name] = measure("peers", "answers", name, args.questions / "docs", turn, python=python)
        for name, run in runs.items():
            for key, value in run.items():
                figures.setdefault(name, {}).setdefault(key, []).extend(value if isinstance(value, list) else [value])
    return figures


def after_starting(args: Namespace) -> dict:
    """Each in a window that has just opened. `questions` has their later times."""
    fresh_settings(args.work)
    asked = answerable(args.questions, _STARTS)
    runs = [measure("window", "type_in", question_library(args, copy=True), [one], False) for one in asked]
    return {"total": [run["total"][0] for run in runs]}


def cells(args: Namespace) -> dict:
    return measure("latency", "fill", question_library(args), args.columns)


def while_indexing(args: Namespace) -> dict:
    """`questions` has their times on an idle computer."""
    asked = answerable(args.questions, _STARTS)
    return measure("latency", "ask", question_library(args, copy=True), asked, args.documents)


def summary(args: Namespace) -> dict:
    return measure("latency", "summarise", built(args.work, "documents", args.documents))


def tokens(args: Namespace) -> dict:
    """llama-bench runs at its defaults, and with the weights as they lie in the file, where it reads faster."""
    gguf, figures = ModelStore().chosen("chat").folder / GGUF, {"stackroom": [], "reading": [], "writing": []}
    bench = [args.llama_bench, "-m", gguf, "-r", "1", "-t", str(describe().cores), "-o", "json"]
    for _ in range(_TURNS):
        figures["stackroom"].append(measure("latency", "read")["rate"])
        reading = [*bench, "-p", str(_PROMPT_TOKENS), "-n", "0", "--repack", "0"]
        for name, command in (("reading", reading), ("writing", [*bench, "-p", "0", "-n", "32"])):
            figures[name].append(json.loads(watch(command)[0])[0]["avg_ts"])
    return figures


def ask(library: str, asked: list[str], dropped: str | None) -> dict:
    """With `dropped` being indexed, the questions keep to the earlier documents, so that the prompts are the same."""
    from engine.engine import Engine
    from engine.export.plain import answer_text
    from engine.records import Quotes, Words
    from engine.search.records import Request

    names = ("first_quote", "first_word", "total", "indexing", "written", "writing", "answers")
    figures: dict[str, list] = {name: [] for name in names}
    with Engine(Path(library)) as engine:
        engine.warm()
        scope = tuple(engine.library.searchable()) if dropped else None
        if dropped:
            engine.indexer.start(watch=False)
            engine.indexer.add(files_in(Path(dropped)))
        for question in asked:
            time.sleep(_TYPING_SECONDS * bool(dropped))
            busy = any(d.state in ("queued", "reading", "searchable") for d in engine.library.documents())
            began = time.perf_counter()
            events = [(event, time.perf_counter() - began) for event in engine.ask(Request(question, scope))]
            done, total = events[-1]
            quote = next((at for one, at in events if isinstance(one, Quotes) and one.citations), None)
            words = [(one.text, at) for one, at in events if isinstance(one, Words)] or [("", total)]
            first = next((at for text, at in words if text.strip()), total)
            row = (quote, first, total, busy, len(words) - 1, words[-1][1] - words[0][1], answer_text(done.answer))
            for name, value in zip(names, row, strict=True):
                figures[name].append(value)
    return figures


def fill(library: str, columns: list[str]) -> dict:
    from engine.engine import Engine
    from engine.records import Table

    with Engine(Path(library)) as engine:
        engine.warm()
        rows = tuple(one.id for one in sorted(engine.library.documents(), key=lambda one: one.file)[:_ROWS])
        began = time.perf_counter()
        values = [cell.value for cell in engine.fill(Table(0, "", tuple(columns), rows))]
        return {"seconds": time.perf_counter() - began, "values": values}


def summarise(library: str) -> dict:
    from engine.engine import Engine

    with Engine(Path(library)) as engine:
        engine.warm()
        document = min(engine.library.documents(), key=lambda document: abs(document.pages - _SUMMARY_PAGES))
        *_, done = engine.summarize(document.id)
    seconds = done.answer.seconds
    return {"pages": document.pages, "first_quote": seconds.first_quote, "total": seconds.total}


def read() -> dict:
    """As llama-bench does it: so many tokens with the template's own, after a first run of the same length."""
    from engine.processes.runtimes import Runtimes
    from models.chat.llama import Weights
    from models.chat.prompt import Template

    template = Template(Weights(ModelStore().chosen("chat").folder / GGUF, vocabulary_only=True))

    def prompt(words: list[str]) -> list[dict]:
        return [{"role": "user", "content": " ".join(words)}]

    runtimes = Runtimes(ModelStore())
    try:
        for seed in range(2):
            words = random.Random(seed).choices(_WORDS, k=_PROMPT_TOKENS)
            while len(tokens := template.tokens(prompt(words))) > _PROMPT_TOKENS:
                words.pop()
            began = time.perf_counter()
            list(runtimes.generate(prompt(words), 1))
        seconds = time.perf_counter() - began
        return {"rate": (len(tokens) - len(template.opening(prompt(words)))) / seconds}  # The opening was read before.
    finally:
        runtimes.close()
