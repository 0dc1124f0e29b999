import os
import shutil
from collections import namedtuple

import pytest

from models import checksums
from models.model import GGUF, MANIFEST, is_plain_name
from models.store import installed as store_module
from models.store.installed import ModelStore
from models.trouble import Trouble
from tests.models.tiny import flip_a_byte, gguf_file, llama_folder, snapshot


def test_a_missing_folder_is_an_empty_store_and_is_not_made(store):
    assert store.installed() == []
    assert store.chosen("chat") is None
    assert store.verify() == []
    assert not any(offer.installed for offer in store.offers())
    assert not store.folder.exists()


def test_the_environment_names_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("STACKROOM_MODELS", str(tmp_path))
    assert ModelStore().folder == tmp_path


def test_the_first_model_of_a_role_stays_chosen_until_another_is_used(store, gguf, other_gguf):
    store.add(gguf)
    store.add(other_gguf)
    assert store.chosen("chat").name == "tiny"
    ModelStore(store.folder).use("OTHER")
    assert store.chosen("chat").name == "other"
    assert [(o.name, o.chosen) for o in store.offers() if o.installed] == [("other", True), ("tiny", False)]
    store.remove("other")
    assert store.chosen("chat").name == "tiny"
    assert other_gguf.exists()
    with pytest.raises(Trouble, match="not installed"):
        store.use("other")


def test_other_weights_never_take_over_a_name(store, gguf, other_gguf, tmp_path):
    first = store.add(gguf)
    assert store.add(gguf) == first
    second = store.add(shutil.copy(other_gguf, tmp_path / "tiny.gguf"))
    assert second.name != first.name
    assert store.installed() == [first, second]


@pytest.mark.parametrize("name", ["O'Brien #2 100%.GGUF", "模型.gguf", "...gguf", "nul.gguf", "choices.json.gguf"])
def test_any_file_name_will_do(store, gguf, tmp_path, name):
    model = store.add(shutil.copy(gguf, tmp_path / name))
    assert is_plain_name(model.name)
    assert store.chosen("chat") == model


def test_damage_is_caught_and_adding_again_mends_it(store, gguf):
    model = store.add(gguf)
    flip_a_byte(model.folder / GGUF, at=0.9)
    with pytest.raises(Trouble, match="tiny is damaged"):
        checksums.require_intact(model)
    assert len(store.verify()) == 1
    store.add(gguf)
    assert store.verify() == []


def test_an_unchanged_file_is_hashed_only_by_verify(store, gguf):
    path = store.add(gguf).folder / GGUF
    before = path.stat()
    flip_a_byte(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert checksums.damaged_files(store.chosen("chat")) == []
    assert GGUF in store.verify()[0]
    assert checksums.damaged_files(store.chosen("chat")) == [GGUF]


def test_damaged_bookkeeping_is_reported_or_survived(store, gguf, other_gguf):
    store.add(gguf)
    store.add(other_gguf)
    (store.folder / "tiny" / MANIFEST).write_text("{")
    (store.folder / "choices.json").write_text("[1]")
    assert store.chosen("chat").name == "other"
    assert [MANIFEST in problem for problem in store.verify()] == [True]


def test_a_folder_that_someone_put_in_the_store_is_not_replaced(store):
    folder = llama_folder(store.folder / "mine")
    before = snapshot(folder)
    with pytest.raises(Trouble, match="in the way"):
        store.add(folder)
    assert snapshot(folder) == before


def test_bad_input_is_refused_with_its_reason_and_changes_nothing(store, gguf, tmp_path):
    store.add(gguf)
    before = snapshot(store.folder)
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.gguf").write_text("not a model")
    (tmp_path / "cut.gguf").write_bytes(gguf.read_bytes()[:-50_000])
    cut_folder = llama_folder(tmp_path / "cut")
    os.truncate(cut_folder / "model.safetensors", 100_000)
    (llama_folder(tmp_path / "garbled") / "config.json").write_text("{")
    for path, role, reason in [
        (tmp_path / "absent", None, "nothing at"),
        (tmp_path / "empty", None, "no weights"),
        (tmp_path / "notes.gguf", None, "not a GGUF"),
        (tmp_path / "cut.gguf", None, "cut short"),
        (shutil.copy(gguf, tmp_path / "big-00001-of-00002.gguf"), None, "split model"),
        (gguf_file(tmp_path / "base.gguf", template=None), None, "no chat template"),
        (gguf_file(tmp_path / "odd.gguf", template="{% if"), None, "template"),
        (cut_folder, None, "incomplete or damaged"),
        (tmp_path / "garbled", None, "damaged"),
        (llama_folder(tmp_path / "mamba", architectures=["MambaForCausalLM"]), None, "ready GGUF"),
        (gguf, "embedder", "cannot be the embedder"),
        (gguf, "poet", "no role"),
    ]:
        with pytest.raises(Trouble, match=reason):
            store.add(path, role)
        assert snapshot(store.folder) == before


def test_the_disk_is_checked_first(store, gguf, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(1000))
    with pytest.raises(Trouble, match="free disk space"):
        store.add(gguf)
    assert store.installed() == []


def test_one_change_at_a_time_and_what_a_crash_left_is_cleared(store, gguf, monkeypatch):
    monkeypatch.setattr(store_module, "_LOCK_WAIT_SECONDS", 0)
    with store.staging() as staging, pytest.raises(Trouble, match="Another model"):
        store.add(gguf)
    (staging / "model").mkdir(parents=True)
    store.add(gguf)
    assert not staging.exists()
