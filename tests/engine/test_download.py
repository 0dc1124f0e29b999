import os
import shutil
import subprocess
import sys
import threading
from collections import namedtuple
from pathlib import Path

import pytest

from engine.processes import download
from engine.processes.download import download_allowed, fetch
from models.hardware import Hardware, Speed
from models.model import GGUF
from models.store import catalogue, edition, stages
from models.store.catalogue import Entry, Source
from models.store.installed import ModelStore
from models.trouble import Trouble
from tests.models.compiler import Compiler
from tests.models.tiny import flip_a_byte, gguf_file, llama_folder

READY, RAW, GONE = Source("maker/ready", 3, "q4.gguf"), Source("maker/raw", 4), Source("maker/gone", 3, "q4.gguf")


class Hub(namedtuple("Hub", "folder process")):
    def requests(self):
        return [line.split() for line in (self.folder / "log").read_text().splitlines()]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    (folder / "ready").mkdir()
    with gguf_file(folder / "ready" / "q4.gguf").open("ab") as file:
        file.write(bytes(3_000_000))  # Long enough to be stopped partway.
    (folder / "ready" / "q8.gguf").write_text("not wanted")
    (llama_folder(folder / "raw") / "pytorch_model.bin").write_text("not wanted")
    return folder


@pytest.fixture
def hub(published, tmp_path, monkeypatch):
    folder = shutil.copytree(published, tmp_path / "hub" / "maker").parent
    (folder / "log").touch()
    command = [sys.executable, "-m", "tests.models.mock_hub", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as run:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{int(run.stdout.readline())}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_TOKEN", "hf_stale")
        monkeypatch.delenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", raising=False)
        monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "models"))
        monkeypatch.delenv("STACKROOM_NO_DOWNLOAD", raising=False)
        monkeypatch.setattr(edition, "system_folder", lambda: tmp_path / "etc")
        monkeypatch.setattr("engine.processes.download.ROLES", ("chat",))
        yield Hub(folder, run)


@pytest.fixture
def offer(monkeypatch):
    def replace_catalogue(**models):
        entries = tuple(Entry(name, "chat", "", "MIT", 1, sources) for name, sources in models.items())
        monkeypatch.setattr(catalogue, "entries", lambda: entries)

    replace_catalogue(small=(READY,))
    return replace_catalogue


def test_a_ready_gguf_is_fetched_with_progress_and_only_once(hub, offer):
    steps = list(fetch())
    model, size = ModelStore().chosen("chat"), (hub.folder / "maker/ready/q4.gguf").stat().st_size
    done = [step.done for step in steps if step.total == size]
    assert done == sorted(done) and len(set(done)) > 3 and done[-1] == size
    assert (model.name, model.licence, list(model.checksums)) == ("small", "MIT", [GGUF])
    assert not any((model.folder.parent / ".downloads").iterdir())
    asked = hub.requests()
    assert not any("q8.gguf" in request for request in asked)
    assert list(fetch()) == list(fetch(["small"])) == []
    assert hub.requests() == asked

    flip_a_byte(model.folder / GGUF)
    list(fetch())
    assert ModelStore().verify() == []


def test_a_refusal_is_told_and_the_next_source_then_the_next_model_is_taken(hub, offer):
    offer(best=(GONE,), second=(GONE, RAW), third=(READY,))
    news = [step.message for step in fetch() if not step.total]
    assert ["refused maker/gone" in message for message in news] == [True, True, False, False]
    assert [model.name for model in ModelStore().installed()] == ["second"]
    assert not any("pytorch_model.bin" in request for request in hub.requests())

    with pytest.raises(Trouble, match="refused maker/gone"):  # With a chat model at hand, none stands in for it.
        list(fetch(["best"]))
    assert len(ModelStore().installed()) == 1


def test_a_stopped_download_resumes(hub, offer):
    (hub.folder / "stall").touch()
    stop = threading.Event()
    for step in fetch(stop=stop):
        if step.done:
            stop.set()
    assert ModelStore().installed() == []
    (hub.folder / "stall").unlink()
    (hub.folder / "maker").rename(hub.folder / "away")  # Nor does a passing refusal cost what has come.
    with pytest.raises(Trouble, match="refused"):
        list(fetch())
    (hub.folder / "away").rename(hub.folder / "maker")
    list(fetch())
    assert hub.requests()[-1] == ["GET", "maker/ready", "q4.gguf", f"bytes={1 << 20}-"]
    assert (ModelStore().chosen("chat").folder / GGUF).read_bytes() == (hub.folder / "maker/ready/q4.gguf").read_bytes()


@pytest.mark.parametrize(
    ("fault", "reason"), [("garble", "checksum"), ("busy", "status 503"), ("portal", "cannot be reached")]
)
def test_a_fault_is_named_and_no_worse_model_is_taken_for_it(hub, offer, fault, reason):
    offer(small=(READY,), worse=(RAW,))
    (hub.folder / fault).touch()
    with pytest.raises(Trouble, match=reason):
        list(fetch())
    assert not list(ModelStore().folder.rglob("*gguf*"))
    assert not any("maker/raw" in request for request in hub.requests())


def test_a_second_fetch_is_refused_until_the_first_has_installed(hub, offer):
    for step in fetch():
        if step.message == "Installing":
            with pytest.raises(Trouble, match="fetched already"):
                list(fetch())
    assert ModelStore().chosen("chat") and list(fetch()) == []


def test_a_socks_proxy_is_used(hub, offer, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("all_proxy", os.environ["HF_ENDPOINT"].replace("http", "socks5"))
    list(fetch())
    assert ModelStore().chosen("chat") and (hub.folder / "proxied").exists()


@pytest.mark.parametrize(("speed", "expected"), [(500, "strong"), (50, "light")])
def test_the_default_follows_the_measurement_and_never_replaces_a_choice(hub, monkeypatch, speed, expected):
    entries = tuple(Entry(name, "chat", "", "MIT", 1, (READY,), size) for name, size in (("strong", 3), ("light", 1)))
    monkeypatch.setattr(catalogue, "entries", lambda: entries)
    monkeypatch.setattr(download, "measure_speed", lambda insist: Hardware(4, 8 << 30, speed=Speed(speed)))
    list(fetch())
    speed = 5000
    assert list(fetch()) == []
    assert [model.name for model in ModelStore().installed()] == [expected]


def test_a_hub_out_of_reach_points_to_bundles(hub, offer):
    hub.process.stdin.close()
    hub.process.wait()
    with pytest.raises(Trouble, match=r"cannot be reached.*bundle"):
        list(fetch())


def test_the_disk_and_the_names_are_checked_before_any_request(hub, offer):
    offer(vast=(Source("maker/ready", 10**9, "q4.gguf"),))
    with pytest.raises(Trouble, match="free disk space"):
        list(fetch())
    with pytest.raises(Trouble, match=r"no model called vst.*vast"):
        list(fetch(["vst"]))
    assert hub.requests() == []


@pytest.mark.parametrize("switch", ["environment", "system", "portable"])
def test_an_administrator_can_switch_the_download_off(hub, offer, tmp_path, monkeypatch, switch):
    assert download_allowed()
    monkeypatch.setenv("STACKROOM_NO_DOWNLOAD", "1" if switch == "environment" else "0")
    if switch != "environment":
        folder = tmp_path / ("etc" if switch == "system" else "stick")
        folder.mkdir()
        (folder / "no-download").touch()
        monkeypatch.setattr(sys, "frozen", True, raising=False)
        monkeypatch.setattr(sys, "executable", str(tmp_path / "stick" / "stackroom"))
    assert not download_allowed()
    with pytest.raises(Trouble, match="switched off"):
        list(fetch())
    assert hub.requests() == []


@pytest.fixture
def every_stage(hub, models_folder, monkeypatch):
    """A reranker for the first stage and for a late one, and two chat models."""
    shutil.copytree(models_folder / "ms-marco-MiniLM-L6-v2" / "original", hub.folder / "maker" / "ranks")
    ranks = (Source("maker/ranks", 92),)
    entries = (
        Entry("strong", "chat", "", "MIT", 1, (READY,), 3),
        Entry("light", "chat", "", "MIT", 1, (GONE,), 0.1),
        Entry("late", "multilingual-reranker", "", "MIT", 1, (GONE, *ranks)),
        Entry("early", "reranker", "", "MIT", 1, ranks),
    )
    monkeypatch.setattr(catalogue, "entries", lambda: entries)
    monkeypatch.setattr(download, "ROLES", stages.ROLES)
    monkeypatch.setattr(download, "measured", lambda: Hardware(1, 8 << 30))
    monkeypatch.setattr(download, "measure_speed", lambda insist: Hardware(4, 8 << 30, speed=Speed(500)))


def test_search_comes_first_and_the_rest_is_downloaded_but_not_converted_while_llama_compiles(every_stage, compiler):
    steps, store = [], ModelStore()
    for step in fetch():
        steps.append(step)
        if step.compiling and (store.folder / ".downloads/maker--ranks/model.safetensors").exists():
            assert [model.name for model in store.installed()] == ["early"]
            assert step.message.endswith("25%")
            compiler.end()
    assert [step.model for step in steps if step.installed] == ["early", "strong", "late"]
    fractions = [step.fraction for step in steps]
    assert fractions == sorted(fractions) and fractions[-1] == 1


def test_a_failed_compiler_costs_only_the_chat_model(every_stage, compiler):
    compiler.end("It needs a C++ compiler.")
    with pytest.raises(Trouble, match=r"^It needs a C\+\+ compiler.$"):
        list(fetch())
    assert [model.name for model in ModelStore().installed()] == ["early", "late"]


def test_the_wait_for_the_compiler_can_be_stopped(hub, offer, compiler):
    stop = threading.Event()
    assert [stop.set() or step.compiling for step in fetch(stop=stop)] == [True]
    assert ModelStore().installed() == []


def test_an_installed_chat_model_is_not_fetched_again_nor_used_until_llama_is_there(hub, offer, published, compiler):
    store = ModelStore()
    compiler.end()
    store.add(published / "ready/q4.gguf")
    again = Compiler(compiler.folder)
    assert list(fetch()) == [] and store.chosen("chat") is None
    with pytest.raises(Trouble, match="still being compiled"):
        store.add(published / "ready/q4.gguf")
    again.end()
    assert store.chosen("chat").name == "small"


def test_every_default_model_has_its_stage():
    assert {entry.role for entry in catalogue.entries() if entry.default} == set(stages.ROLES)
