"""The real window: how soon it opens, and how it and the memory fare under load."""

import itertools
import json
import os
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.speed.indexing import question_library
from tests.benchmarks.speed.inputs import answerable, emptied, files_in, write_scan
from tests.benchmarks.speed.processes import ROOT, measure

_LAUNCHES = 11
_SCAN_PAGES = 60  # OCR is then still at work when the text pages have been read.
_TICK_MILLISECONDS, _TYPIST_MILLISECONDS = 5, 25
_SECONDS_A_LETTER = 0.3  # 40 words a minute, at five letters a word.
_BREATHING_SECONDS = 8.0  # Questions hold indexing off. In this pause OCR and the embedder load and get going.
_GIVE_UP_SECONDS = 600


def fresh_settings(work: Path) -> None:
    os.environ["XDG_CONFIG_HOME"] = str(emptied(work / "settings"))


def launch(args: Namespace) -> dict:
    fresh_settings(args.work)
    figures: dict[str, list[float]] = {"empty": [], "stackroom": [], "listed": []}
    arguments = {"empty": [], "stackroom": ["--library", question_library(args)]}
    for _, name in itertools.product(range(1 + _LAUNCHES), arguments):
        command, began = [sys.executable, "-m", f"{__package__}.launching", *arguments[name]], time.time()
        times = json.loads(subprocess.check_output(command, cwd=ROOT, timeout=_GIVE_UP_SECONDS))
        figures[name].append(times["usable"] - began)
        if name == "stackroom":
            figures["listed"].append(times["listed"] - began)
    return {name: seconds[1:] for name, seconds in figures.items()}


def under_load(args: Namespace) -> dict:
    fresh_settings(args.work)
    dropped = [*files_in(args.documents), write_scan(args.documents, _SCAN_PAGES, args.work / "scan.pdf")]
    library, asked = question_library(args, copy=True), answerable(args.questions)
    return measure("window", "drive", library, dropped, asked, args.seconds)


def drive(library: str, dropped: list[str], asked: list[str], least_seconds: float) -> dict:
    figures = {"answers": 0, "overlapped": False}
    ticks = _run(library, lambda *own: _user(*own, list(map(Path, dropped)), asked, least_seconds, figures))
    gaps = sorted(((later - at, at - ticks[0]) for at, later in itertools.pairwise(ticks)), reverse=True)
    longest = [{"seconds": gap, "after": after} for gap, after in gaps[:5]]
    return figures | {"stall": gaps[0][0], "seconds": ticks[-1] - ticks[0], "longest": longest}


def type_in(library: str, asked: list[str], warm: bool) -> dict:
    figures = {"first_word": [], "total": [], "answers": []}
    _run(library, lambda *own: _typist(*own, asked, warm, figures), _TYPIST_MILLISECONDS)
    return figures


def _run(library: str, user, milliseconds: int = _TICK_MILLISECONDS) -> list[float]:
    """Opens the window, and lets the user take a step at each tick. Returns the times of the ticks."""
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from gui.app import Launcher

    application, launcher, ticks = QApplication([]), Launcher(), []
    launcher.open(Path(library))
    steps = user(launcher.window, ticks)

    def tick() -> None:
        ticks.append(time.perf_counter())
        try:
            next(steps)
        except StopIteration:
            application.exit(0)
        except Exception:
            application.exit(1)
            raise

    timer = QTimer(interval=milliseconds, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
    timer.start()
    failed = application.exec()
    timer.stop()
    launcher.close()
    if failed:
        raise SystemExit(failed)
    return ticks


def _typist(window, ticks: list, asked: list[str], warm: bool, figures: dict) -> Iterator:
    """Types each question into a new conversation, and presses Enter as if it were the next letter."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from engine.export.plain import answer_text
    from gui.link.remote import ENGINE
    from models.model import ROLES

    shelf, chat = window.shelf, window.workspace.chat
    while not (shelf.documents and shelf.status and shelf.models):
        yield
    for method, given in ((ENGINE.runtimes.warm, ROLES), (ENGINE.warm, True)) * warm:
        loaded = []
        shelf.bridge.call(method, given, then=loaded.append)
        while not loaded:
            yield
    for question in asked:
        chat.new()
        start = time.perf_counter()
        for number, character in enumerate(question, 1):
            chat.composer.editor.insertPlainText(character)
            while time.perf_counter() < start + number * _SECONDS_A_LETTER:
                yield
        began, words = time.perf_counter(), []
        QTest.keyClick(chat.composer.editor, Qt.Key.Key_Return)
        turn = chat.turns[-1]

        def noting(text: str, show=turn.add_words, words=words) -> None:
            show(text)
            words += [time.perf_counter()] * bool(text.strip())

        turn.add_words = noting
        while chat.busy:
            yield
        figures["first_word"].append(min([*words, time.perf_counter()]) - began)
        figures["total"].append(time.perf_counter() - began)
        figures["answers"].append(answer_text(turn.answer))


def _user(window, ticks: list, dropped: list[Path], asked: list[str], least_seconds: float, figures: dict) -> Iterator:
    """Drops the files and types questions. Yields to the event loop between keystrokes and while waiting."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from tests.gui.user import drop

    shelf, chat = window.shelf, window.workspace.chat

    def until(condition) -> Iterator:
        while not condition():
            assert not shelf.failure and ticks[-1] - ticks[0] < _GIVE_UP_SECONDS, shelf.failure
            yield

    yield from until(lambda: shelf.documents and shelf.status and shelf.models)
    del ticks[:-1]  # Opening is the launch row's business.
    drop(window, *dropped)
    for question in itertools.cycle(asked):
        for character in question:
            chat.composer.editor.insertPlainText(character)
            yield
        QTest.keyClick(chat.composer.editor, Qt.Key.Key_Return)
        yield from until(lambda: not chat.busy)
        documents = list(shelf.documents.values())
        reading = any(document.state in ("queued", "reading") for document in documents)
        scans = any(document.pending_pages for document in documents)
        vectors = any(document.state == "searchable" and not document.pending_pages for document in documents)
        wrote = chat.turns[-1].answer.seconds.first_word is not None
        figures["answers"] += wrote
        figures["overlapped"] |= bool(figures.get("embedding") and wrote and scans and vectors)
        settled = figures["overlapped"] or not (reading or (scans and vectors))
        if settled and ticks[-1] - ticks[0] >= least_seconds:
            return
        figures["embedding"] = not reading  # It starts once all is read, so it runs in the pause that follows.
        resume = time.perf_counter() + _BREATHING_SECONDS
        yield from until(lambda resume=resume: time.perf_counter() > resume)
