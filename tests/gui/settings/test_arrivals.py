"""The window is in use while its models arrive."""

import queue
import shutil

import pytest

from engine.processes import download
from engine.processes.runtimes import Runtimes
from engine.reader import probes
from engine.sample import SAMPLE
from gui.app import Launcher
from gui.look.theme import preferences
from models.store.edition import FETCH_ONCE
from models.store.installed import ModelStore
from models.store.stages import SEARCH
from tests.gui.user import ask, close_dialogs, drop, named, until, words

QUESTION = "Who pays for repairs to the roof?"


@pytest.fixture
def arriving(models_folder, tmp_path, monkeypatch):
    """The roles that are put here are installed by the download, and None ends it."""
    roles = queue.Queue()

    def slow_fetch(names, stop):
        yield download.Step("A model", "Downloading", 1_000_000, 4_000_000, "embedder", 0.1)
        while (role := roles.get()) and not stop.is_set():
            model = ModelStore(models_folder).chosen(role)
            shutil.copytree(model.folder, tmp_path / model.name).rename(tmp_path / "models" / model.name)
            yield download.Step(model.name, "Installed", role=role, fraction=0.5, installed=True)

    (tmp_path / "models").mkdir()
    monkeypatch.setattr(download, "fetch", slow_fetch)
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv(FETCH_ONCE, str(tmp_path / "fetched"))
    monkeypatch.delenv("STACKROOM_NO_DOWNLOAD", raising=False)
    preferences().clear()
    yield roles
    roles.put(None)


@pytest.fixture
def launcher():
    made = Launcher()
    yield made
    close_dialogs()
    made.close()


def test_quotes_and_then_written_answers_switch_on_without_a_restart(arriving, launcher, tmp_path):
    launcher.open(tmp_path / "library")
    window = launcher.window
    assert window.panes.isVisible()
    until(lambda: "Setting up search and quotes" in words(window.arrivals))
    drop(window, SAMPLE)
    until(lambda: window.shelf.status and window.shelf.status.progress.trouble)
    assert "search them by keyword" in words(window.arrivals) and "Get the models" not in words(window.workspace)
    assert "roof" in ask(window, QUESTION).answer.text

    for role in (*SEARCH.roles, "entailer"):
        arriving.put(role)
    until(
        lambda: "Setting up written answers" in words(window.arrivals) and "You can ask now" in words(window.arrivals)
    )
    until(lambda: named(window, SAMPLE.name).state == "complete")
    window.workspace.new_conversation()
    answer = ask(window, QUESTION).answer
    assert (answer.status, answer.citations[0].page) == ("quotes", 2)
    assert window.shelf.status.stale is None

    arriving.put("chat")
    arriving.put("multilingual-reranker")
    until(lambda: "get written answers" in words(window.arrivals))
    until(lambda: window.shelf.models.has("multilingual-reranker"))
    assert probes.on_record(Runtimes(ModelStore()))
    window.workspace.new_conversation()
    assert ask(window, QUESTION).answer.seconds.first_word is not None
    assert not (tmp_path / "fetched").exists()
    arriving.put(None)
    until(lambda: window.arrivals.isHidden() and (tmp_path / "fetched").exists())


def test_the_download_goes_on_in_another_library_and_a_stopped_one_is_not_marked_done(arriving, launcher, tmp_path):
    launcher.open(tmp_path / "library")
    until(lambda: "1 MB of 4 MB" in words(launcher.window.arrivals))
    launcher.open(tmp_path / "another")
    window = launcher.window
    assert window.panes.isVisible() and "1 MB of 4 MB" in words(window.arrivals)
    arriving.put("embedder")
    until(lambda: window.shelf.models.has("embedder"))
    window.installer.cancel()
    arriving.put(None)
    until(window.arrivals.isHidden)
    assert not (tmp_path / "fetched").exists()


def test_nothing_is_fetched_where_the_download_is_switched_off(arriving, launcher, tmp_path, monkeypatch):
    monkeypatch.setenv("STACKROOM_NO_DOWNLOAD", "1")
    launcher.open(tmp_path / "library")
    assert launcher.window.welcome.isVisible() and not launcher.downloader.running
