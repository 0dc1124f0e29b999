import os
import shutil

import pytest

from engine.library.store.folder import INDEX
from models.hardware import Hardware
from models.store.installed import ModelStore
from tests.engine.cli.conftest import invoke


@pytest.fixture
def few_models(models_folder, tmp_path, monkeypatch):
    """A store that a test may change, with only the embedder, so that checksums are quick."""
    embedder = ModelStore(models_folder).chosen("embedder")
    shutil.copytree(embedder.folder, tmp_path / "models" / embedder.name)
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "models"))
    return ModelStore(tmp_path / "models")


def installed():
    return [model["name"] for model in invoke("models", "list", "--json").json["models"] if model["installed"]]


def test_check_reports_hardware_and_privacy(stackroom, library, few_models):
    report, shown = stackroom("check", "--json").json, stackroom("check").out

    assert (report["ok"], report["problems"]) == (True, [])
    assert report["hardware"]["device"] in shown
    assert report["models"]["chosen"] == {"embedder": few_models.chosen("embedder").name}
    assert str(library) in shown
    assert report["privacy"]["guards"]
    assert all(guard["name"] in shown for guard in report["privacy"]["guards"])


def test_check_finds_a_damaged_index_and_repairs_it(stackroom, library, few_models):
    shutil.rmtree(library / INDEX)

    damaged = stackroom("check")
    assert damaged.status == 1
    assert "--repair" in damaged.out
    assert stackroom("check", "--repair").status == 0
    assert stackroom("search", "beech wood", "--json").json["passages"][0]["file"] == "kiln.txt"


def test_check_finds_a_damaged_model(stackroom, few_models):
    few_models.chosen("embedder").tokenizer.write_text("{}")

    reply = stackroom("check", "--json")

    assert reply.status == 1
    assert few_models.chosen("embedder").name in reply.lines[0]["problems"][0]


def test_backup_and_restore(stackroom, run_in, tmp_path):
    assert stackroom("backup", tmp_path / "copy.zip").status == 0

    assert run_in(tmp_path / "restored", "restore", tmp_path / "copy.zip", "--json").status == 0
    assert run_in(tmp_path / "restored", "text", "kiln.txt").out == stackroom("text", "kiln.txt").out
    assert stackroom("restore", tmp_path / "copy.zip").status == 1


def test_reindex(stackroom, runtimes):
    assert stackroom("reindex", "--json").json == {"embedder": runtimes.store.chosen("embedder").name}
    assert stackroom("search", "beech wood", "--json").json["passages"][0]["file"] == "kiln.txt"


def test_no_part_of_a_bundle_replaces_a_strange_file_unasked(few_models, tmp_path, monkeypatch):
    monkeypatch.setattr("models.store.bundle_parts.PART_BYTES", 30_000_000)
    (tmp_path / "bundle.part2").write_text("mine")

    refused = invoke("models", "export", tmp_path / "bundle")
    assert refused.status == 1 and "bundle.part2 would be overwritten" in " ".join(refused.err.split())
    assert (tmp_path / "bundle.part2").read_text() == "mine" and not (tmp_path / "bundle").exists()
    assert "bundle.part2" in invoke("models", "export", tmp_path / "bundle", "--force", "--json").json["message"]
    assert invoke("models", "export", tmp_path / "bundle").status == 0
    assert invoke("models", "import", tmp_path / "bundle.part2").status == 0
    both = invoke("models", "import", tmp_path / "bundle", tmp_path / "bundle.part2")
    assert both.status == 0 and "part2" not in both.out


def test_models_travel_in_one_file(few_models, tmp_path):
    (name,) = installed()

    for _ in range(2):  # An earlier bundle gives way.
        assert invoke("models", "export", tmp_path / "bundle").status == 0
    assert invoke("models", "remove", name).status == 0
    assert installed() == []
    assert invoke("models", "use", name).status == 1
    assert invoke("models", "import", tmp_path / "bundle").status == 0
    assert invoke("models", "use", name).status == 0
    assert f"{name} " in invoke("models", "list").out
    assert installed() == [name]


def test_someone_without_a_network_is_led_to_the_import(stackroom, tmp_path, monkeypatch):
    (stick := tmp_path / "stick").mkdir()
    (stick / "all.stackroom-models").write_bytes(b"PK")
    assert "models import" in stackroom("add", stick / "all.stackroom-models").err
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path / "none"))
    assert "models import" in invoke("models", "list").out and "models import" in stackroom("check").out
    assert "is a folder" in invoke("models", "import", stick).err


def test_what_a_killed_import_left_is_cleared(few_models):
    (left := few_models.folder / ".workbench" / "half").mkdir(parents=True)
    assert len(installed()) == 1 and not left.exists()


def test_measuring_names_a_writer_and_changes_no_choice(few_models):
    reply = invoke("models", "measure", "--json").json

    (best,) = (model for model in reply["models"] if model["role"] == "chat" and model["recommended"])
    assert best["name"] in reply["message"] and best["wait_seconds"] > 0
    assert few_models.chosen("chat") is None


def test_what_is_no_model_is_refused(few_models, tmp_path):
    (tmp_path / "notes.gguf").write_text("not a model")

    for action in ("add", "import"):
        reply = invoke("models", action, tmp_path / "notes.gguf")
        assert (reply.status, reply.out) == (1, "")
        assert "notes.gguf" in reply.err


def test_fetch_starts_no_download_when_nothing_is_missing(models_folder, monkeypatch):
    monkeypatch.setattr("multiprocessing.process.BaseProcess.start", lambda _: pytest.fail("started a process"))
    # With more memory the large entailer is a default too, and the tests do without it.
    monkeypatch.setattr("engine.processes.download.measured", lambda: Hardware(4, 6 << 30))

    for names in ([], installed()[:1]):
        reply = invoke("models", "fetch", *names)
        assert reply.status == 0
        assert "nothing was downloaded" in reply.out


def test_without_an_embedder_add_says_so_and_keywords_work(tmp_path, papers, monkeypatch):
    monkeypatch.setenv("STACKROOM_MODELS", os.fspath(tmp_path / "none"))

    added = invoke("--library", tmp_path / "library", "add", papers / "kiln.txt")

    assert added.status == 1
    assert "models fetch" in added.err
    assert invoke("--library", tmp_path / "library", "search", "--all", "beech", "--json").json["passages"]
