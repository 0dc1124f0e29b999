import io
import os
import sys
import threading
import time
import zipfile

import pytest

from engine.library.destinations import check_destination
from engine.library.indexing import walking
from engine.library.upkeep.maintenance import backup
from models.trouble import Trouble
from tests.engine.library.conftest import eventually
from tests.engine.library.samples import answer
from tests.engine.library.stand_ins import InlineWorker


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names that are not UTF-8")
def test_a_folder_as_people_have_it(shelf):
    for name in ("a.txt", "deep/er/B.TXT", os.fsdecode(b"caf\xe9.txt")):
        shelf.write(name, f"Notes number {len(name)}.")
    for name in (".hidden.txt", ".git/x.txt", "~$draft.docx", ".~lock.a.odt#", "Thumbs.db", "b.pdf.crdownload"):
        shelf.write(name, "Clutter.")
    shelf.write("song.mp3", "La.")
    (shelf.files / "deep" / "loop").symlink_to(shelf.files)
    (shelf.files / "broken.txt").symlink_to("nowhere")
    os.mkfifo(shelf.files / "pipe.txt")
    added = shelf.indexer.add([shelf.files.parent, shelf.files / "absent.pdf"])
    shelf.settle()
    assert shelf.states() == dict.fromkeys(["a.txt", "B.TXT", "caf\\udce9.txt"], "complete")
    skipped = {os.path.basename(path): reason for path, reason in added.skipped}
    assert skipped.keys() == {"song.mp3", "broken.txt", "pipe.txt", "absent.pdf", "library"}
    assert ".mp3" in skipped["song.mp3"]
    assert shelf.library.skipped() == sorted(item for item in added.skipped if os.path.exists(item[0]))
    assert shelf.library.resolve(os.fsdecode(b"caf\xe9.txt")).state == "complete"


def test_the_same_content_is_indexed_once_and_keeps_its_paths(shelf):
    one, two = shelf.write("one.txt", "Puffins dive."), shelf.write("sub/two.txt", "Puffins dive.")
    shelf.look()
    (document,) = shelf.library.documents()
    assert document.paths == (str(one), str(two)) and len(InlineWorker.names_read) == 1
    assert shelf.library.resolve("two.txt") == document
    one.unlink()
    shelf.look()
    assert shelf.holding("puffins") == ["two.txt"]


def test_new_renamed_changed_and_deleted_files(shelf):
    shelf.look()
    path = shelf.write("rent.txt", "The rent is paid in apples.")
    eventually(lambda: shelf.states() == {"rent.txt": "complete"})
    old = shelf.library.resolve("rent.txt").id
    shelf.library.collections.add("Home", [old])
    talk = shelf.library.conversations.create("Rent")
    shelf.library.conversations.append(talk, answer("Paid how?", old, "in apples"))

    path.rename(shelf.files / "lease.txt")
    shelf.look()
    assert shelf.holding("apples") == ["lease.txt"] and len(InlineWorker.names_read) == 1

    path = shelf.write("lease.txt", "The rent is paid in pears.")
    shelf.look()
    new = shelf.library.resolve("lease.txt").id
    assert (shelf.holding("apples"), shelf.holding("pears")) == ([], ["lease.txt"])
    assert shelf.library.document(old).retired == "superseded"
    assert "apples" in shelf.library.page(old, 1).text and b"apples" in shelf.library.original(old).read_bytes()
    assert shelf.library.collections.all() == {"Home": (new,)}

    shelf.close()
    path.unlink()
    shelf.restart()
    assert shelf.holding("pears") == [] and shelf.library.documents() == []
    assert shelf.library.document(new).retired == "deleted" and len(shelf.library.conversations.answers(talk)) == 1

    shelf.write("lease.txt", "The rent is paid in apples.")
    shelf.look()
    assert shelf.states() == {"lease.txt": "complete"} and shelf.holding("apples") == ["lease.txt"]
    assert shelf.library.document(old).retired is None


def test_files_that_swap_names_stay_in_search(shelf):
    shelf.write("a.txt", "Wrens sing.")
    shelf.write("b.txt", "Crows caw.")
    shelf.look()
    shelf.write("a.txt", "Crows caw.")
    shelf.write("b.txt", "Wrens sing.")
    shelf.look()
    assert (shelf.holding("wrens"), shelf.holding("crows")) == (["b.txt"], ["a.txt"])
    assert shelf.library.retired() == []


def test_a_missing_folder_is_not_a_deletion(shelf):
    shelf.write("a.txt", "Puffins dive.")
    shelf.look()
    shelf.files.rename(shelf.files.with_name("away"))
    shelf.restart()
    assert shelf.holding("puffins") == ["a.txt"] and "cannot be reached" in shelf.indexer.progress().message


def test_the_empty_mount_point_of_an_unplugged_drive_is_not_a_deletion(shelf, monkeypatch):
    shelf.write("here.txt", "Wrens sing.")
    on_drive = shelf.write("usb/a.txt", "Puffins dive.")
    device = walking.File.device.fget
    monkeypatch.setattr(walking.File, "device", property(lambda f: "usb" if f.path.parent.name == "usb" else device(f)))
    shelf.look()
    on_drive.unlink()
    shelf.look()
    assert shelf.holding("puffins") == ["a.txt"]


def test_a_file_is_left_alone_while_it_is_being_written(shelf, monkeypatch):
    monkeypatch.setattr("engine.library.indexing.watching.QUIET_SECONDS", 1.5)
    path = shelf.files / "slow.txt"

    def write():
        for word in ["Gannets ", "plunge ", "steeply."]:
            with path.open("a") as file:
                file.write(word)
            time.sleep(0.2)

    writer = threading.Thread(target=write)
    writer.start()
    eventually(path.exists)
    shelf.look()
    writer.join()
    assert shelf.holding("steeply") == ["slow.txt"] and shelf.library.retired() == []


def test_an_unreadable_new_version_does_not_take_the_old_text_out_of_search(shelf):
    shelf.write("a.txt", "Puffins dive.")
    shelf.look()
    shelf.write("a.txt", "")
    shelf.look()
    assert shelf.holding("puffins") == ["a.txt"] and shelf.library.resolve("a.txt").state == "failed"
    shelf.write("a.txt", "Terns hover.")
    shelf.look()
    assert shelf.holding("puffins") == [] and [d.state for d in shelf.library.documents()] == ["complete"]


def test_a_removed_document_stays_out_until_it_changes_or_is_added(shelf):
    path = shelf.write("a.txt", "Puffins dive.")
    shelf.look()
    shelf.indexer.remove([shelf.library.resolve("a.txt").id])
    shelf.restart()
    assert shelf.library.documents() == [] and path.exists()
    shelf.indexer.add([path])
    shelf.indexer.unwatch(shelf.files)
    shelf.write("b.txt", "Terns hover.")
    shelf.restart()
    assert shelf.states() == {"a.txt": "complete"} and shelf.indexer.watched() == []


def test_the_list_of_skipped_files_follows_the_folder(shelf):
    song = shelf.write("song.mp3", "La.")
    shelf.look()
    assert [path for path, _ in shelf.library.skipped()] == [str(song)]
    song.unlink()
    shelf.look()
    assert shelf.library.skipped() == []


def zipped(members):
    with io.BytesIO() as content:
        with zipfile.ZipFile(content, "w") as archive:
            for name, text in members.items():
                archive.writestr(name, text)
        return content.getvalue()


def test_the_members_of_a_watched_archive_are_documents_of_their_own(shelf):
    members = {"birds/a.txt": "Puffins dive.", "b.txt": "Terns hover.", "c.txt": "Wrens sing.", "song.mp3": "La."}
    box = shelf.write("box.zip", zipped(members))
    backup(shelf.folder, shelf.files / "backup.zip")
    shelf.look()
    shelf.look()
    assert shelf.library.resolve("a.txt").path == str(box / "birds" / "a.txt") and len(shelf.states()) == 3
    assert [os.path.basename(path) for path, _ in shelf.library.skipped()] == ["backup.zip", "song.mp3"]
    with pytest.raises(Trouble, match="would be overwritten"):
        check_destination(box, shelf.library)

    shelf.indexer.remove([shelf.library.resolve("c.txt").id])
    shelf.write("box.zip", zipped({"birds/a.txt": "Puffins dive deep.", "c.txt": "Wrens sing."}))
    shelf.look()
    assert shelf.states() == {"a.txt": "complete"} and shelf.holding("deep") == ["a.txt"]
    assert len(shelf.library.skipped()) == 1
    box.unlink()
    shelf.look()
    assert shelf.states() == {}
