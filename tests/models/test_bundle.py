import dataclasses
import errno
import hashlib
import json
import random
import shutil
import zipfile

import pytest

from models.encoders.tasks import Encoder
from models.model import GGUF, MANIFEST, write_manifest
from models.store import bundle_parts
from models.store.bundle import export_bundle, files_of_export, import_bundle, importing, is_only_a_bundle
from models.store.bundle_parts import is_bundle, one_of_each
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


def test_an_import_counts_its_bytes_and_may_be_stopped_until_the_last(store, bundle, gguf):
    steps = importing(store, bundle)
    assert next(step for step in steps if step[0] == step[1]) == (gguf.stat().st_size,) * 2
    store.clear_remains()  # As another window does on opening.
    assert any(store.folder.rglob(GGUF))
    steps.close()
    assert not any(store.folder.rglob(GGUF))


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
    rewrite(bundle, lambda entries: entries.update({"bundle.json": '{"format": 3}'}))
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


@pytest.fixture
def embedder(models_folder, tmp_path):
    """A store that holds only it."""
    shutil.copytree(models_folder / "all-MiniLM-L6-v2", tmp_path / "small" / "all-MiniLM-L6-v2")
    return ModelStore(tmp_path / "small")


def test_only_what_runs_is_carried_and_it_runs_alike(embedder, store, tmp_path):
    (file,) = export_bundle(embedder, tmp_path / "out")
    (there,), here = import_bundle(store, file), embedder.chosen("embedder")
    assert here.has_original and not there.has_original
    assert [name for name in there.checksums if name.startswith("original/")] == ["original/README.md"]
    assert (Encoder(there).embed(["The rent is due."], "") == Encoder(here).embed(["The rent is due."], "")).all()


def test_a_model_without_an_onnx_copy_travels_with_its_original(embedder, store, tmp_path):
    here = dataclasses.replace(embedder.chosen("embedder"), runtime="torch")
    write_manifest(here)
    (there,) = import_bundle(store, *export_bundle(embedder, tmp_path / "out"))
    assert there.checksums == here.checksums


def test_an_import_keeps_the_original_that_is_installed(embedder, tmp_path):
    before = embedder.chosen("embedder")
    (file,) = export_bundle(embedder, tmp_path / "out")
    flip_a_byte(before.folder / "onnx/weights.bin")
    (after,) = import_bundle(embedder, file)
    assert after.checksums == before.checksums and embedder.verify() == []


def test_a_bundle_of_the_first_format_is_imported_and_known_as_ours(embedder, store, tmp_path):
    model = embedder.chosen("embedder")
    with zipfile.ZipFile(tmp_path / "old", "w") as old:
        old.writestr("bundle.json", json.dumps({"format": 1, "version": "0.1.0", "models": [model.name]}))
        old.writestr("LICENCES.txt", "")
        old.writestr("SHA256SUMS", "".join(f"{sum}  {model.name}/{name}\n" for name, sum in model.checksums.items()))
        for name in (MANIFEST, *model.checksums):
            old.write(model.folder / name, f"{model.name}/{name}")
    assert is_only_a_bundle(tmp_path / "old")
    assert import_bundle(store, tmp_path / "old")[0].checksums == model.checksums
    assert store.verify() == []


@pytest.fixture
def export_in_three(tmp_path, gguf, monkeypatch):
    monkeypatch.setattr(bundle_parts, "PART_BYTES", gguf.stat().st_size * 2 // 5)

    def export(model=gguf, name="stick/models.stackroom-models", **options):
        source = ModelStore(tmp_path / f"source-{model.stem}")
        source.add(model)
        (tmp_path / name).parent.mkdir(exist_ok=True)
        planned = files_of_export(source, tmp_path / name)
        assert export_bundle(source, tmp_path / name, **options) == planned
        return planned

    return export


def test_no_part_is_too_large_for_fat32():
    sizes = {"chat": 5_030_000_000, "empty": 0, "check": 1_600_000_000, "other": 1_500_000_000}
    parts = bundle_parts.divide(sizes)
    assert [[piece.name for piece in part] for part in parts] == [["chat"], ["chat", "empty", "check"], ["other"]]
    assert [sum(piece.size for piece in part) for part in parts] == [3_900_000_000, 2_730_000_000, 1_500_000_000]


@pytest.mark.parametrize("given", range(3))
def test_any_part_imports_the_whole(export_in_three, store, gguf, given):
    parts = export_in_three()
    assert [part.name.removesuffix(".stackroom-models") for part in parts] == ["models", "models.part2", "models.part3"]
    assert all(map(is_only_a_bundle, parts)) and one_of_each([*parts, gguf]) == [parts[0], gguf]
    (model,) = import_bundle(store, parts[given])
    assert (model.folder / GGUF).read_bytes() == gguf.read_bytes()


def test_parts_are_found_under_other_names(export_in_three, store):
    first, second, third = export_in_three()
    second.rename(second.with_name("a copy.stackroom-models"))
    third.rename(second)
    assert [model.name for model in import_bundle(store, first)] == ["tiny"]


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("missing", r"Part 2 of 3 of the bundle \(models.part2.stackroom-models\) is missing.*same folder"),
        ("cut off", "^models.part2.stackroom-models is damaged or cut off.*Copy or export it again"),
        ("changed", "^models.part2.stackroom-models is damaged or cut off.*Copy or export it again"),
        ("foreign", "^models.part2.stackroom-models belongs to another bundle.*all 3 parts of one export"),
        ("doubled", "Part 2 of 3 of the bundle is missing"),
    ],
)
def test_a_faulty_part_is_named_and_changes_nothing(export_in_three, store, other_gguf, fault, told):
    first, second, third = export_in_three()
    store.add(other_gguf)
    before, whole = snapshot(store.folder), second.read_bytes()
    if fault == "missing":
        second.unlink()
    elif fault == "cut off":
        second.write_bytes(whole[:-100])
    elif fault == "changed":
        second.write_bytes(whole[:-2000] + bytes([whole[-2000] ^ 1]) + whole[-1999:])
    else:
        shutil.copy(third if fault == "doubled" else export_in_three(other_gguf, "elsewhere/other")[1], second)
    for given in (first, third):
        with pytest.raises(Trouble, match=told):
            import_bundle(store, given)
    assert snapshot(store.folder) == before
    shutil.copy(export_in_three(name="again/models")[1], second)
    assert [model.name for model in import_bundle(store, first)] == ["tiny"]


def test_an_export_that_fails_leaves_every_part_of_the_last(export_in_three, other_gguf, monkeypatch):
    monkeypatch.setattr("models.saving._nameless", lambda folder, mode: None)  # As on FAT32.
    name = f"stick/{'a long name ' * 6}.stackroom-models"
    folder = export_in_three(name=name)[0].parent
    before = {file: file.read_bytes() for file in folder.iterdir()}
    room = [True, True, False]

    def sync(descriptor):
        if not room.pop(0):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("models.store.bundle.sync", sync)
    with pytest.raises(Trouble, match="No space left"):
        export_in_three(other_gguf, name)
    assert len(before) == 3 and {file: file.read_bytes() for file in folder.iterdir()} == before
