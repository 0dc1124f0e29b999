import contextlib
import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from engine.library.library import Library
from engine.library.store import archive, schema
from engine.library.upkeep import maintenance as upkeep
from models.trouble import Trouble
from tests.engine.library.conftest import long_text
from tests.engine.library.samples import answer
from tests.engine.library.stand_ins import InlineWorker


@pytest.fixture
def used(shelf):
    document = shelf.add("a.txt", "Puffins dive.\n\n" + long_text("salt", 30))
    shelf.add("b.txt", "Terns hover.")
    shelf.said = answer("Who dives?", document, "Puffins dive.")
    shelf.library.conversations.append(shelf.library.conversations.create("Birds"), shelf.said)
    return shelf


def assert_intact(shelf):
    assert upkeep.check(shelf.folder) == []
    assert shelf.states() == {"a.txt": "complete", "b.txt": "complete"} and shelf.holding("puffins") == ["a.txt"]
    assert shelf.library.index.nearest(shelf.runtimes.embed_question("terns hover", "first"), 1)[0].score > 0.9
    assert shelf.library.conversations.answers(1) == [shelf.said]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run_sql(folder, statement):
    with contextlib.closing(sqlite3.connect(folder / "catalogue.sqlite")) as db, db:
        return db.execute(statement).fetchall()


def empty(pattern):
    return lambda folder: [path.write_bytes(b"") for path in folder.glob(pattern) if path.is_file()]


def overwrite_the_table_of_pages(folder):
    ((root,),) = run_sql(folder, "SELECT rootpage FROM sqlite_master WHERE name = 'pages'")
    with open(folder / "catalogue.sqlite", "r+b") as file:
        file.seek((root - 1) * 4096)
        file.write(b"\xff" * 4096)


DAMAGE = {
    "no index": lambda folder: shutil.rmtree(folder / "index"),
    "empty manifests": empty("index/passages-*/_versions/*"),
    "empty term files": empty("index/passages-*/_indices/*/*"),
    "empty vector files": empty("index/vectors-*/data/*"),
    "empty originals": empty("originals/*"),
    "garbled pages": lambda folder: run_sql(folder, "UPDATE pages SET layout = x'00'"),
    "overwritten catalogue page": overwrite_the_table_of_pages,
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_check_finds_damage_and_repair_mends_it(used, kind):
    used.close()
    DAMAGE[kind](used.folder)
    assert upkeep.check(used.folder)
    upkeep.repair(used.folder, used.runtimes)
    used.open()
    assert_intact(used)
    assert used.indexer.removal([used.said.documents[0]]).answers == 1


def test_searching_a_damaged_index_says_how_to_repair_it(used):
    used.close()
    DAMAGE["empty manifests"](used.folder)
    used.open()
    with pytest.raises(Trouble, match="check --repair"):
        used.holding("puffins")


def test_a_lost_catalogue_is_not_mistaken_for_a_new_library(used):
    used.close()
    (used.folder / "catalogue.sqlite").unlink()
    with pytest.raises(Trouble, match="check --repair"):
        Library(used.folder)
    upkeep.repair(used.folder, used.runtimes)
    used.open()
    assert used.holding("puffins")[0].startswith("recovered-")


def test_a_copied_library_works_without_the_files_it_came_from(used, tmp_path):
    used.close()
    used.folder = used.folder.rename(tmp_path / "it's moved #1 ü%20")
    shutil.rmtree(used.files)
    used.restart()
    assert_intact(used)
    used.indexer.remove([used.library.resolve("b.txt").id])
    assert used.holding("ledger") == ["a.txt"]


@pytest.mark.parametrize("busy", [False, True])
def test_backup_beside_an_open_library_and_restore(used, tmp_path, monkeypatch, busy):
    if busy:
        tables = archive.sweeping.tables
        touch = "UPDATE library SET tick = tick + 1"
        monkeypatch.setattr(archive.sweeping, "tables", lambda c: (run_sql(used.folder, touch), tables(c))[1])
    used.indexer.close()
    upkeep.backup(used.folder, tmp_path / "backup.zip")
    if busy:
        monkeypatch.setattr(archive.sweeping, "tables", tables)
    with pytest.raises(Trouble, match="not empty"):
        upkeep.restore(tmp_path / "backup.zip", used.folder)
    used.close()
    used.folder = tmp_path / "restored"
    Library(used.folder).close()
    upkeep.restore(tmp_path / "backup.zip", used.folder)
    used.open()
    assert len(used.library.searchable()) == (0 if busy else 2)
    used.restart()
    assert_intact(used)
    assert len(InlineWorker.names_read) == 2


def test_restore_refuses_what_is_not_a_whole_backup(used, tmp_path):
    file = tmp_path / "backup.zip"
    upkeep.backup(used.folder, file)
    good = file.read_bytes()
    with zipfile.ZipFile(file, "a") as foreign:
        foreign.writestr("../outside.txt", "x")
    for content in (file.read_bytes(), good[: len(good) // 2], good.replace(b"Terns hover.", b"Terns hovel.")):
        file.write_bytes(content)
        with pytest.raises(Trouble, match="not a Stackroom backup"):
            upkeep.restore(file, tmp_path / "new")
        assert not (tmp_path / "new" / "catalogue.sqlite").exists() and not (tmp_path / "outside.txt").exists()


def test_a_stored_library_of_format_1_opens_and_can_be_written(shelf, tmp_path):
    """The archive was written by the first release. Never make it again."""
    shelf.close()
    shelf.folder = tmp_path / "stored"
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), shelf.folder)
    shelf.restart()
    library = shelf.library
    assert upkeep.check(shelf.folder) == [] and shelf.states() == {"ferry.pdf": "complete", "rent.txt": "complete"}
    (best,) = library.index.nearest(shelf.runtimes.embed_question("ferry leaves at noon", "first"), 1)
    page = library.page(best.document_id, best.passage.page)
    assert page.text == "The ferry leaves at noon." and page.boxes(0, 3)[0][0] == pytest.approx(30, abs=1)
    (said,) = library.conversations.answers(1)
    cited = library.document(said.citations[0].document_id)
    assert cited.retired == "superseded" and library.page_texts(cited.id) == [said.citations[0].quote]
    assert library.tables.get(1).cells[0].value == "noon"
    assert [hit.document_id for hit in library.index.keyword(["rent"], 9)] == list(library.collections.all()["Home"])

    shelf.add("new.txt", "Terns hover.")
    shelf.indexer.remove([library.resolve("rent.txt").id])
    assert shelf.holding("terns") == ["new.txt"] and library.conversations.all() == []


def test_a_newer_format_is_refused_untouched(used):
    used.close()
    run_sql(used.folder, f"PRAGMA user_version = {len(schema.MIGRATIONS) + 1}")
    before = contents(used.folder)
    for attempt in (Library, lambda folder: upkeep.repair(folder, used.runtimes)):
        with pytest.raises(Trouble, match="newer Stackroom"):
            attempt(used.folder)
    assert "newer" in upkeep.check(used.folder)[0] and contents(used.folder) == before


def test_a_migration_is_all_or_nothing(used, monkeypatch):
    used.close()
    step = "ALTER TABLE documents ADD COLUMN stars INTEGER;\n"
    monkeypatch.setattr("engine.library.store.catalogue.MIGRATIONS", [*schema.MIGRATIONS, step + "DROP TABLE absent;"])
    with pytest.raises(sqlite3.OperationalError):
        Library(used.folder)
    monkeypatch.setattr("engine.library.store.catalogue.MIGRATIONS", [*schema.MIGRATIONS, step])
    used.open()
    assert_intact(used)
    assert run_sql(used.folder, "SELECT stars FROM documents") == [(None,), (None,)]


def test_a_drive_without_hard_links_is_named_as_the_cause(shelf, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    with pytest.raises(Trouble, match="exFAT"):
        shelf.indexer.start()


def test_a_really_full_disk_and_a_really_read_only_one(tmp_path):
    private = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], capture_output=True).returncode:
        pytest.skip("needs a private mount namespace")
    command = [*private, sys.executable, "-m", "tests.engine.library.small_disk", str(tmp_path)]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "refused" in result.stdout
