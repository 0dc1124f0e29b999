"""Stackroom deletes only what it made, and makes no library in a folder that holds something else."""

import pytest

from engine.library.library import Library
from engine.library.store import conversion, ownership
from engine.library.upkeep import maintenance as upkeep
from models.trouble import Trouble
from tests.engine.library.conftest import PASSPHRASE
from tests.engine.library.test_upkeep import contents

THEIRS = [
    "letter.txt",
    "originals/deed.txt",
    "originals/.deed",
    "index/cards.csv",
    "scratch/restore/plan.txt",
    "scratch/salvage/plan.txt",
    "scratch/0123456789abcdef/plan.txt",
]


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Mine.")
    return [folder / name for name in names]


@pytest.fixture
def backup(shelf, tmp_path):
    shelf.add("a.txt", "Puffins dive.")
    upkeep.backup(shelf.folder, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.mark.parametrize("name", [*THEIRS, "encrypted/tax.txt"])
def test_a_folder_that_holds_something_else_is_left_exactly_as_it_is(shelf, backup, tmp_path, name):
    folder = tmp_path / "theirs"
    put(folder, name)
    before = sorted(folder.rglob("*"))
    for attempt in (
        Library,
        lambda folder: upkeep.restore(backup, folder),
        lambda folder: upkeep.repair(folder, shelf.runtimes),
        lambda folder: conversion.encrypt(folder, PASSPHRASE),
    ):
        with pytest.raises(Trouble, match="needs a folder of its own"):
            attempt(folder)
    assert sorted(folder.rglob("*")) == before


def test_what_the_system_leaves_in_an_empty_folder_does_not_count(backup, tmp_path):
    litter = put(tmp_path / "new", ".DS_Store", "desktop.ini", "lost+found/1", ".stfolder/x")
    Library(tmp_path / "new").close()
    upkeep.restore(backup, tmp_path / "new")
    with Library(tmp_path / "new") as library:
        assert [document.file for document in library.documents()] == ["a.txt"]
    assert all(path.exists() for path in litter)


def test_a_restore_spares_a_folder_that_an_earlier_release_took_for_a_library(backup, tmp_path):
    Library(tmp_path / "theirs").close()
    put(tmp_path / "theirs", "originals/deed.txt")
    before = contents(tmp_path / "theirs")
    with pytest.raises(Trouble, match=r"deed\.txt"):
        upkeep.restore(backup, tmp_path / "theirs")
    assert contents(tmp_path / "theirs") == before


def test_a_library_among_other_things_works_and_deletes_none_of_them(shelf):
    theirs = put(shelf.folder, *THEIRS)
    shelf.add("a.txt", "Puffins dive.")
    shelf.indexer.remove([shelf.add("b.txt", "Terns hover.")])
    shelf.encrypt()
    assert not shelf.library.plain_remains
    (misplaced,) = put(shelf.folder, "encrypted/tax.txt")
    with pytest.raises(Trouble, match=r"tax\.txt is not the library's"):
        shelf.decrypt()
    misplaced.unlink()
    shelf.decrypt()
    theirs += put(shelf.folder, "scratch/conversion/plan.txt")
    with pytest.raises(Trouble, match=r"conversion in .* is in the way"):
        shelf.encrypt()
    conversion.finish(shelf.folder)
    upkeep.repair(shelf.folder, shelf.runtimes)
    shelf.open()
    assert shelf.holding("puffins") == ["a.txt"] and all(path.read_text() == "Mine." for path in theirs)


def test_all_that_a_library_holds_is_known_as_its_own(shelf):
    shelf.indexer.remove([shelf.add("b.txt", "Terns hover.")])
    shelf.add("a.txt", "Puffins dive.")
    assert list(ownership.strangers(shelf.folder)) == []
    shelf.encrypt()
    assert list(ownership.strangers(shelf.folder)) == []


def test_repair_does_not_take_another_file_for_a_damaged_catalogue(shelf, tmp_path):
    (file,) = put(tmp_path / "theirs", "catalogue.sqlite")
    file.write_text("Someone's stamp collection. " * 40)
    before = contents(file.parent)
    with pytest.raises(Trouble, match="left as it is"):
        upkeep.repair(file.parent, shelf.runtimes)
    assert contents(file.parent) == before
