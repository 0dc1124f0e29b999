"""The first start, and changing models."""

import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from engine.processes import download
from gui.link.remote import ENGINE
from gui.look.theme import preferences, prefers_thorough
from gui.window import MainWindow
from models.checksums import sha256
from models.model import write_manifest
from models.store import bundle
from models.store.installed import ModelStore
from models.trouble import Trouble
from tests.gui.user import LEFT, PLAIN, added, ask, call, dialog, drop, press, until, words
from tests.models.tiny import gguf_file, ollama_holds


def test_the_first_start_offers_two_ways_and_works_without_either(
    open_window: Callable[[Path], MainWindow], models_folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    fetches = []

    def failing_fetch(names: Sequence[str], stop: threading.Event) -> Iterator[download.Step]:
        fetches.append(names)
        yield download.Step("A model", "Downloading", 1_000_000, 4_000_000)
        stop.wait()
        raise Trouble("The connection was lost.")

    monkeypatch.setattr(download, "fetch", failing_fetch)
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "models"))
    preferences().clear()
    window = open_window(tmp_path / "library")
    assert window.welcome.isVisible() and not window.panes.isVisible()  # Before the engine has said a word.
    until(window.focusWidget)
    QTest.keyClicks(window.focusWidget(), "still typing ")
    assert not window.installer.doing and not fetches
    until(lambda: all(word in words(window.welcome) for word in ("Writes answers", "Apache-2.0", " MB")))
    press(window.welcome, "Download once")
    until(lambda: window.panes.isVisible() and "1 MB of 4 MB" in words(window.arrivals))
    press(window.arrivals, "Stop")
    until(lambda: "The connection was lost." in words(window.workspace) and window.arrivals.isHidden())
    press(window.workspace, "Get the models")
    until(lambda: "The connection was lost." in words(window.welcome))

    (tmp_path / "junk.gguf").write_bytes(b"not a model")
    drop(window, tmp_path / "junk.gguf")
    until(lambda: "junk.gguf" in window.installer.failure)
    assert not window.shelf.documents

    press(window.welcome, "Look around first")
    press(window, "Try the sample")
    until(lambda: window.shelf.status and window.shelf.status.progress.searchable)
    assert "roof" in ask(window, "Who pays for repairs to the roof?").answer.text

    embedder = ModelStore(models_folder).chosen("embedder")
    shutil.copytree(embedder.folder, tmp_path / "one model" / embedder.name)
    bundle.export_bundle(ModelStore(tmp_path / "one model"), tmp_path / "from a stick")
    drop(window, tmp_path / "from a stick")
    until(lambda: window.shelf.models.has("embedder"))


def test_a_dropped_document_is_shown_though_there_are_no_models(open_window, tmp_path, monkeypatch):
    (left := tmp_path / "models" / ".workbench" / "half").mkdir(parents=True)
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "models"))
    window = open_window(tmp_path / "library")
    until(window.welcome.isVisible)
    (tmp_path / "tides.txt").write_text("High water is at noon.")
    drop(window, tmp_path / "tides.txt")
    until(lambda: window.panes.isVisible() and window.shelf.documents and "Without models" in words(window.workspace))
    assert not left.exists()  # What an import that was killed had left.


def test_an_import_shows_how_far_it_is_and_can_be_stopped(open_window, tmp_path, monkeypatch):
    source = ModelStore(tmp_path / "source")
    model = source.add(gguf_file(tmp_path / "mine.gguf", num_hidden_layers=1))
    with (model.folder / "ballast").open("wb") as ballast:  # So that it can be caught halfway.
        ballast.truncate(600_000_000)
    write_manifest(replace(model, checksums=model.checksums | {"ballast": sha256(model.folder / "ballast")}))
    (file,) = bundle.export_bundle(source, tmp_path / "from a stick")
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "models"))
    window, told = open_window(tmp_path / "library"), []
    until(window.welcome.isVisible)
    window.installer.installed.connect(told.append)

    drop(window, file)
    until(lambda: window.installer.importing)
    (engine := psutil.Process(window.bridge.pid)).suspend()
    try:
        until(lambda: window.panes.isVisible() and " MB of 60" in words(window.arrivals))
        press(window.arrivals, "Stop")
    finally:
        engine.resume()

    until(window.arrivals.isHidden)
    assert told == ["Stopped. No model was installed."] and not any((tmp_path / "models").rglob("*.gguf"))
    file.unlink()


def test_another_search_model_is_suggested_and_never_rebuilds_unasked(
    open_window: Callable[[Path], MainWindow], models_folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    embedder, store = ModelStore(models_folder).chosen("embedder"), ModelStore(tmp_path / "models")
    for name in (embedder.name, "twin"):
        shutil.copytree(embedder.folder, store.folder / name)
    write_manifest(replace(embedder, name="twin", folder=store.folder / "twin"))
    monkeypatch.setenv("STACKROOM_MODELS", str(store.folder))
    monkeypatch.setenv("STACKROOM_NO_DOWNLOAD", "1")
    window = open_window(tmp_path / "library")
    until(window.welcome.isVisible)
    assert "switched off" in words(window.welcome) and window.welcome.download.isHidden()
    press(window.welcome, "Look around first")
    (tmp_path / "Hausordnung.txt").write_text("Die Haustür wird jeden Abend um zehn Uhr abgeschlossen. " * 3, "utf-8")
    added(window, tmp_path / "Hausordnung.txt")
    press(window.workspace, "Use it")
    press(dialog("Downloading is switched off"), "OK")

    press(window.sidebar, "Settings")
    press(window.settings, "Advanced")
    press(window.settings, "Use twin")
    until(lambda: store.chosen("embedder").name == "twin")
    press(window.settings, "Close")
    press(window.workspace, "Rebuild")
    assert call(window, ENGINE.library.index.embedder.strip) == embedder.name
    press(dialog("Rebuild the index"), "Rebuild")
    until(lambda: call(window, ENGINE.library.index.embedder.strip) == "twin")


def test_settings_show_the_device_the_guards_and_keep_the_choice_of_thoroughness(window: MainWindow) -> None:
    press(window.sidebar, "Settings")
    page = window.settings.models
    until(lambda: "Running on: CPU" in words(page) and "In use" in words(page))
    for choice, thorough in ((page.thorough, True), (page.quick, False)):
        QTest.mouseClick(choice, LEFT, PLAIN, QPoint(6, choice.height() // 2))
        until(lambda thorough=thorough: call(window, ENGINE.thorough.__bool__) == prefers_thorough() == thorough)
    press(window.settings, "Privacy")
    until(lambda: "Network refused" in words(window.settings.privacy))
    assert str(window.bridge.folder) in words(window.settings.privacy)


def test_settings_show_the_wait_and_offer_what_ollama_holds(open_window, tmp_path, monkeypatch):
    store = ModelStore(tmp_path / "models")
    store.add(gguf_file(tmp_path / "mine.gguf", num_hidden_layers=1))
    ollama_holds(tmp_path / "ollama", "registry.ollama.ai/library/parrot/3b", gguf_file(tmp_path / "held.gguf"))
    monkeypatch.setenv("STACKROOM_MODELS", str(store.folder))
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "ollama"))
    window = open_window(tmp_path / "library")
    press(window.sidebar, "Settings")
    page = window.settings.models
    until(lambda: "First word in about" in words(page) and "From Ollama" in words(page))
    assert store.chosen("chat").name == "mine"
    press(page, "Copy and use parrot:3b")
    until(lambda: store.chosen("chat").name == "parrot-3b" and "parrot:3b" not in words(page))
