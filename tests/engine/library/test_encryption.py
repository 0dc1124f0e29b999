"""An encrypted library does all that a plain one does, and gives nothing to someone without the passphrase."""

import contextlib
import hashlib
import random
import shutil
import sqlite3
import unicodedata
import zipfile
from pathlib import Path

import pytest

from engine.library.library import Library
from engine.library.store import conversion, keys, lance, memory_index, schema, sealed
from engine.library.store.keys import Key, WrongPassphrase
from engine.library.upkeep import maintenance as upkeep
from models.trouble import Trouble
from tests.engine.library.conftest import PASSPHRASE, QUICK_COST, long_text
from tests.engine.library.samples import answer
from tests.engine.library.stand_ins import SECOND
from tests.engine.library.test_upkeep import contents

RECOVERY_KEY = "ABCD-EFGH-IJKL-MNOP-QRST-UVWX-YZ23-4567"


@pytest.fixture
def locked(shelf, monkeypatch):
    monkeypatch.setattr(keys, "COST", QUICK_COST)
    document = shelf.add("a.txt", "Puffins dive.\n\n" + long_text("salt", 30))
    shelf.said = answer("Who dives?", document, "Puffins dive.")
    shelf.library.conversations.append(shelf.library.conversations.create("Birds"), shelf.said)
    shelf.encrypt(RECOVERY_KEY)
    shelf.add("b.txt", "Terns hover.")
    return shelf


def assert_intact(shelf):
    assert upkeep.check(shelf.folder, shelf.key) == []
    assert shelf.states() == {"a.txt": "complete", "b.txt": "complete"} and shelf.holding("puffins") == ["a.txt"]
    assert shelf.library.index.nearest(shelf.runtimes.embed_question("terns hover", "first"), 1)[0].score > 0.9
    assert shelf.library.conversations.answers(1) == [shelf.said]


def flip(file, at):
    content = bytearray(file.read_bytes())
    content[at] ^= 1
    file.write_bytes(content)


def test_there_and_back_loses_nothing_and_embeds_nothing_again(locked, monkeypatch):
    monkeypatch.setattr(lance, "_FRAGMENT_ROWS", 7)
    monkeypatch.setattr(memory_index, "_STORED_ROWS", 3)
    monkeypatch.setattr(memory_index, "_LOADED_ROWS", 5)
    monkeypatch.setattr(memory_index, "_BATCHES_AT_ONCE", 2)

    def found():
        return [(hit.passage, round(hit.score, 3)) for hit in locked.library.index.keyword(["crate", "17"], 3)]

    embedded, before = len(locked.runtimes.embedded), found()
    for convert in (locked.decrypt, locked.encrypt):
        convert()
        assert_intact(locked)
        assert found()[0] == before[0]
    locked.restart()
    assert len(locked.runtimes.embedded) == embedded
    checksums = {document.checksum for document in locked.library.documents()}
    assert not checksums & {path.name for path in locked.folder.rglob("*")}
    assert {path.name for path in locked.folder.iterdir()} <= {"catalogue.sqlite", "encrypted", "writer.lock"}


def test_a_library_of_format_1_is_encrypted_whole(shelf, tmp_path):
    shelf.close()
    shelf.folder = tmp_path / "stored"
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), shelf.folder)
    shelf.encrypt()
    assert upkeep.check(shelf.folder, shelf.key) == [] and shelf.holding("ferry") == ["ferry.pdf"]
    assert shelf.library.conversations.answers(1) and shelf.library.tables.get(1).cells[0].value == "noon"
    assert "2 documents" in shelf.indexer.outdated()
    with contextlib.closing(sqlite3.connect(shelf.folder / "catalogue.sqlite")) as seen_by_earlier_releases:
        assert seen_by_earlier_releases.execute("PRAGMA user_version").fetchone()[0] > len(schema.MIGRATIONS)


def test_a_wrong_passphrase_changes_nothing_and_a_new_one_only_the_key_file(locked):
    locked.close()
    before = contents(locked.folder)
    with pytest.raises(WrongPassphrase):
        keys.unlock(locked.folder, PASSPHRASE + "!")
    with pytest.raises(Trouble, match="is encrypted"):
        Library(locked.folder)
    with pytest.raises(Trouble, match="is encrypted"):
        upkeep.repair(locked.folder, locked.runtimes)
    assert contents(locked.folder) == before
    assert keys.unlock(locked.folder, unicodedata.normalize("NFD", PASSPHRASE)) == locked.key

    keys.change_passphrase(locked.folder, locked.key, "another one")
    assert [path.name for path, now in contents(locked.folder).items() if now != before[path]] == ["keys"]
    with pytest.raises(WrongPassphrase):
        keys.unlock(locked.folder, PASSPHRASE)
    as_copied = RECOVERY_KEY.lower().replace("-", " ").replace("o", "0")
    assert keys.unlock(locked.folder, "another one") == keys.unlock(locked.folder, as_copied) == locked.key


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 128])
def test_any_change_to_a_sealed_file_is_noticed(tmp_path, monkeypatch, size):
    monkeypatch.setattr(sealed, "BLOCK_BYTES", 64)
    file, content = sealed.Sealed(tmp_path / "file", bytes(32)), random.Random(size).randbytes(size)
    good = b"".join(file.encrypted([content[:10], content[10:]]))
    file.path.write_bytes(good)
    assert file.read_bytes() == content
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in range(len(good))]
    for bad in (*flipped, *(good[:cut] for cut in range(len(good))), good + b"x"):
        file.path.write_bytes(bad)
        with pytest.raises(sealed.Tampered):
            file.read_bytes()


@pytest.mark.parametrize(
    ("pattern", "at"),
    [("keys", 50), ("keys", -9), ("originals/*", 30), ("catalogue.sqlite", 3), ("catalogue.sqlite", -99)],
)
def test_a_changed_byte_is_damage_that_repair_mends(locked, pattern, at):
    locked.close()
    for file in (locked.folder / "encrypted").glob(pattern):
        flip(file, at)
    key = keys.unlock(locked.folder, PASSPHRASE)
    assert "damaged" in upkeep.check(locked.folder, key)[0]
    upkeep.repair(locked.folder, locked.runtimes, key)
    locked.open()
    assert_intact(locked)


def test_the_documents_outlive_a_lost_catalogue(locked):
    locked.close()
    flip(locked.folder / "encrypted" / "catalogue.sqlite", 200)
    upkeep.repair(locked.folder, locked.runtimes, locked.key)
    locked.open()
    assert locked.holding("puffins")[0].startswith("recovered-")


def test_a_damaged_or_exchanged_copy_is_never_read_or_converted(locked):
    one, other = (locked.folder / "encrypted" / "originals").iterdir()
    shutil.copy(one, other)
    locked.restart()  # A reader keeps the last file that it decrypted.
    locked.indexer.reread([document.id for document in locked.library.documents()])
    locked.settle()
    assert sum("damaged" in (document.error or "") for document in locked.library.documents()) == 1
    assert (locked.holding("puffins"), locked.holding("terns")) == (["a.txt"], ["b.txt"])
    with pytest.raises(Trouble, match="left as it is"):
        locked.decrypt()
    locked.open()
    assert locked.library.encrypted and not locked.library.plain_remains


def test_a_backup_is_encrypted_and_restores(locked, tmp_path):
    file = tmp_path / "backup.zip"
    for _ in range(2):
        upkeep.backup(locked.folder, file, locked.key)
    with zipfile.ZipFile(file) as archive:
        assert not any(
            b"Puffins" in archive.read(name) or b"a.txt" in archive.read(name) for name in archive.namelist()
        )
        assert hashlib.sha256(b"Terns hover.").hexdigest()[:16] not in str(archive.namelist())
    locked.close()
    locked.folder = tmp_path / "restored"
    with pytest.raises(WrongPassphrase):
        upkeep.restore(file, locked.folder, "a guess")
    upkeep.restore(file, locked.folder)
    locked.open()
    assert locked.library.encrypted
    assert_intact(locked)


def test_another_reader_follows_watching_rebuilding_and_erasure(locked):
    def stored():
        return [bytes(batch) for batch in locked.library.catalogue.column("SELECT batch FROM index_rows")]

    def holds(word):
        rows = (memory_index.pa.ipc.open_stream(batch).read_all().to_pylist() for batch in stored())
        return any(word in str(some) for some in rows)

    with Library(locked.folder, locked.key) as other:
        assert other.index.keyword(["tern"], 9) and not other.index.keyword(["gannet"], 9)
        locked.write("b.txt", "Gannets plunge.")
        locked.look()
        assert other.index.keyword(["gannet"], 9) and not other.index.keyword(["tern"], 9)
        locked.runtimes.choice = SECOND
        locked.indexer.reembed()
        locked.settle()
        assert other.index.nearest(locked.runtimes.embed_question("gannets plunge", "second"), 1)[0].score > 0.9
        assert holds("Gannets")
        locked.indexer.remove([locked.library.resolve("b.txt").id])
        assert not holds("Gannets") and not holds("Terns") and not other.index.keyword(["gannet"], 9)
        assert other.index.keyword(["puffin"], 9) and len(list(locked.folder.glob("encrypted/originals/*"))) == 1
    assert upkeep.check(locked.folder, locked.key) == []


def test_a_library_that_another_program_has_open_is_not_converted(locked, monkeypatch):
    monkeypatch.setattr("engine.library.store.catalogue._ALONE_MILLISECONDS", 10)
    with pytest.raises(Trouble, match="Another Stackroom"):
        conversion.decrypt(locked.folder, locked.key)
    locked.indexer.close()
    with pytest.raises(Trouble, match="busy in another program"):
        conversion.decrypt(locked.folder, locked.key)
    assert_intact(locked)


def test_a_checkpoint_that_a_reader_has_held_up_is_not_damage(locked):
    catalogue = locked.library.catalogue
    locked.indexer.close()
    catalogue.write("INSERT INTO notes VALUES (1, zeroblob(90000)), (2, zeroblob(90000)), (3, zeroblob(90000))")
    with catalogue.reading():
        catalogue.tick  # noqa: B018
        catalogue.write("DELETE FROM notes WHERE id = 2")
        catalogue._writer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
    assert catalogue.rows("PRAGMA cipher_integrity_check") and upkeep.check(locked.folder, locked.key) == []


def test_a_key_is_never_printed():
    assert "secret" not in repr(Key(b"secret")) + repr(sealed.Sealed(Path("file"), b"secret"))
