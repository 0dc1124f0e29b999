import hashlib
import json
import random
import zipfile

import pytest

from models.model import GGUF
from models.store.bundle import export_bundle, import_bundle, is_bundle
from models.store.installed import ModelStore
from models.trouble import Trouble
from tests.models.tiny import flip_a_byte, link_model, snapshot


@pytest.fixture
def bundle(tmp_path, gguf):
    source = ModelStore(tmp_path / "source")
    source.add(gguf)
    export_bundle(source, tmp_path / "models.zip")
    return tmp_path / "models.zip"


def rewrite(bundle, change):
    with zipfile.ZipFile(bundle) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    change(entries)
    with zipfile.ZipFile(bundle, "w") as new:
        for name, data in entries.items():
            new.writestr(name, data)


def test_the_chosen_models_cross_with_licences_and_checksums(store, models_folder, gguf, other_gguf, tmp_path):
    link_model(models_folder / "all-MiniLM-L6-v2", store.folder)
    store.add(gguf)
    store.add(other_gguf)
    export_bundle(store, tmp_path / "out")
    target = ModelStore(tmp_path / "target")
    import_bundle(target, tmp_path / "out")
    assert [model.name for model in target.installed()] == ["tiny", "all-MiniLM-L6-v2"]
    assert target.chosen("embedder").fingerprint == store.chosen("embedder").fingerprint
    assert target.verify() == []
    with zipfile.ZipFile(tmp_path / "out") as written:
        assert "TERMS AND CONDITIONS" in written.read("LICENCES.txt").decode()
        assert f"{hashlib.sha256(gguf.read_bytes()).hexdigest()}  tiny/{GGUF}" in written.read("SHA256SUMS").decode()


def test_a_bundle_is_known_by_its_content(bundle, gguf, tmp_path):
    with zipfile.ZipFile(tmp_path / "letter.docx", "w") as other:
        other.writestr("word/document.xml", "")
    assert is_bundle(bundle)
    assert not any(map(is_bundle, [gguf, tmp_path, tmp_path / "letter.docx", tmp_path / "absent"]))


def test_a_damaged_or_cut_off_bundle_changes_nothing(store, bundle, other_gguf):
    store.add(other_gguf)
    before, whole = snapshot(store.folder), bundle.read_bytes()
    for cut in (0, 10, len(whole) // 2, len(whole) - 1):
        bundle.write_bytes(whole[:cut])
        with pytest.raises(Trouble, match="nothing was installed"):
            import_bundle(store, bundle)
        assert snapshot(store.folder) == before


def test_a_changed_byte_anywhere_is_refused_or_harmless(bundle, gguf, tmp_path):
    whole, refused = bundle.read_bytes(), 0
    places = [
        *range(0, 1200, 31),
        *range(len(whole) - 330, len(whole), 3),
        *random.Random(1).sample(range(len(whole)), 5),
    ]
    for place in places:
        store = ModelStore(tmp_path / str(place))
        bundle.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            (model,) = import_bundle(store, bundle)
            assert (model.folder / GGUF).read_bytes() == gguf.read_bytes()
            store.remove(model.name)
        except Trouble:
            refused += 1
            assert snapshot(store.folder) == {}
    assert refused > 20


def test_weights_that_were_swapped_fail_their_checksum(store, bundle, other_gguf):
    rewrite(bundle, lambda entries: entries.update({f"tiny/{GGUF}": other_gguf.read_bytes()}))
    with pytest.raises(Trouble, match="damaged"):
        import_bundle(store, bundle)
    assert store.installed() == []


@pytest.mark.parametrize("name", ["../../../escaped", "{tmp}/escaped", "..\\..\\..\\escaped", "C:escaped", "a/../b"])
def test_no_entry_can_write_outside_the_models_folder(store, bundle, tmp_path, name):
    name = name.format(tmp=tmp_path)

    def plant(entries):
        manifest = json.loads(entries["tiny/manifest.json"])
        manifest["checksums"][name] = hashlib.sha256(b"x").hexdigest()
        entries |= {"tiny/manifest.json": json.dumps(manifest), f"tiny/{name}": b"x"}

    rewrite(bundle, plant)
    with pytest.raises(Trouble, match="nothing was installed"):
        import_bundle(store, bundle)
    assert list(tmp_path.rglob("*escaped")) == []


def test_entries_that_no_manifest_lists_are_not_unpacked(store, bundle, tmp_path):
    rewrite(bundle, lambda entries: entries.update({"../escaped": b"x", "tiny/escaped": b"x"}))
    assert [model.name for model in import_bundle(store, bundle)] == ["tiny"]
    assert list(tmp_path.rglob("*escaped")) == []


def test_a_newer_format_says_to_upgrade(store, bundle):
    rewrite(bundle, lambda entries: entries.update({"bundle.json": '{"format": 2}'}))
    with pytest.raises(Trouble, match="newer version"):
        import_bundle(store, bundle)


def test_nothing_damaged_or_empty_is_exported(store, gguf, tmp_path):
    out = tmp_path / "out"
    with pytest.raises(Trouble, match="no models"):
        export_bundle(store, out)
    model = store.add(gguf)
    with pytest.raises(Trouble, match="could not be written"):
        export_bundle(store, tmp_path / "absent" / "out")
    flip_a_byte(model.folder / GGUF)
    with pytest.raises(Trouble, match="damaged"):
        export_bundle(store, out)
    assert not out.exists()
