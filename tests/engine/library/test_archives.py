"""ZIP files and mailboxes in a library: damage, changes and erasure."""

import hashlib
import os

import pytest

from engine.library.store import marks
from engine.parsing import limits
from models.trouble import Trouble
from tests.engine.library.test_erasure import traces
from tests.engine.library.test_folders import zipped


def message(word, subject=None, flags=""):
    head = f"From ines@example.org Fri Mar 15 10:00:00 2024\n{flags}From: ines@example.org\n"
    return f"{head}Subject: {subject or word}\n\nThe {word} arrived.\n"


def mailbox(*messages):
    return "\n".join(one if "\n" in one else message(one) for one in messages)


def watching(shelf, *messages, name="inbox.mbox"):
    shelf.write(name, mailbox(*messages))
    shelf.look()
    return sorted(shelf.states())


def erase(shelf, name):
    shelf.indexer.remove([shelf.library.resolve(name).id])


def test_a_damaged_archive_is_named_and_stops_no_other_file(shelf):
    content = bytearray(zipped({"café.txt": "Rent", "b.txt": "Fee"}))
    content[content.index(b"PK\x01\x02") + 28] = 0x7F  # The name runs on into bytes that are no UTF-8.
    for name, text in {"a.txt": "Puffins.", "m.zip": bytes(content), "n.mbox": "No mail.", "z.txt": "Terns."}.items():
        shelf.write(name, text)
    added = shelf.indexer.add([shelf.files])
    shelf.settle()
    assert shelf.states() == {"a.txt": "complete", "z.txt": "complete"}
    assert [os.path.basename(path) for path, _ in added.skipped] == ["m.zip", "n.mbox"]
    assert "damaged" in added.skipped[0][1]


def test_a_file_too_large_for_its_format_is_not_copied(shelf):
    os.truncate(shelf.write("huge.txt", ""), limits.MAX_TEXT_BYTES + 1)
    ((_, reason),) = shelf.indexer.add([shelf.files]).skipped
    assert "limit is 100 MB" in reason and not list(shelf.folder.glob("originals/*"))


@pytest.mark.parametrize("encrypted", [False, True])
def test_an_erased_message_stays_out_whatever_becomes_of_the_mailbox(shelf, encrypted):
    if encrypted:
        shelf.encrypt()
    watching(shelf, "anvil", "barge", "quixotronium")
    erase(shelf, "0003 quixotronium.eml")
    assert watching(shelf, "barge", "quixotronium") == ["0001 barge.eml"]
    read = message("quixotronium", flags="Status: RO\nX-Mozilla-Status: 0001\n")
    assert watching(shelf, "barge", read, "crane") == ["0001 barge.eml", "0003 crane.eml"]
    assert watching(shelf, read, name="trash.mbox") == ["0001 barge.eml", "0003 crane.eml"]
    shelf.restart()
    assert shelf.holding("quixotronium") == [] and traces(shelf.folder, "quixotronium") == set()
    assert [(d.file, d.retired) for d in shelf.library.retired()] == [("0001 anvil.eml", "deleted")]

    shelf.indexer.add([shelf.files / "trash.mbox"])
    assert watching(shelf, "dinghy", read, name="trash.mbox")[2] == "0002 quixotronium.eml"


def test_a_message_that_an_earlier_release_erased_stays_out_too(shelf):
    box = shelf.files / "inbox.mbox"
    watching(shelf, "anvil", "barge", "quixotronium", "crane")
    erased = shelf.library.resolve("0003 quixotronium.eml")
    shelf.indexer.remove([erased.id])
    shelf.library.catalogue.write("DELETE FROM dismissed")
    marks.keep(shelf.library.catalogue, [hashlib.sha256(f"{box / erased.file}\n{erased.id}".encode()).hexdigest()])
    assert watching(shelf, "quixotronium", "crane") == ["0002 crane.eml"]
    assert watching(shelf, "quixotronium") == []


def test_a_message_is_no_version_of_the_one_whose_number_it_takes(shelf):
    first, second = message("anvil", "Re"), message("barge", "Re")
    watching(shelf, first, second, "crane")
    deleted, unread = (shelf.library.resolve(name).id for name in ("0001 Re.eml", "0002 Re.eml"))
    assert watching(shelf, message("barge", "Re", "Status: RO\n"), "crane") == ["0001 Re.eml", "0002 crane.eml"]
    assert {d.id: d.retired for d in shelf.library.retired()} == {deleted: "deleted", unread: "superseded"}
    erase(shelf, "0001 Re.eml")
    assert [d.id for d in shelf.library.retired()] == [deleted] and traces(shelf.folder, "barge") == set()


def test_an_erased_file_or_member_stays_out_when_it_is_renamed(shelf):
    file, box = shelf.write("a.txt", "Puffins dive."), shelf.write("box.zip", zipped({"b.txt": "Terns hover."}))
    twin = shelf.write("twin.txt", "Puffins swim.")
    os.utime(twin, ns=(file.stat().st_mtime_ns,) * 2)  # The same size and time, and another file.
    shelf.look()
    shelf.indexer.remove([shelf.library.resolve(name).id for name in ("a.txt", "b.txt")])
    for path in (file, box, twin):
        path.rename(path.with_stem(f"{path.stem} moved"))
    shelf.look()
    assert shelf.states() == {"twin moved.txt": "complete"}


def test_an_archive_is_erased_whole_and_only_new_members_come_afterwards(shelf):
    shelf.write("box.zip", zipped({"a.txt": "Puffins.", "b.txt": "Terns.", "quixotronium.mp3": "La."}))
    shelf.write("loose.txt", "Terns.")
    watching(shelf, "anvil", "barge", "crane")
    watching(shelf, "barge", "crane")
    alone, shared = shelf.library.archived("box.zip")
    assert ([d.file for d in alone], [d.file for d in shared]) == (["a.txt"], ["b.txt"])
    messages, _ = shelf.library.archived(str(shelf.files / "inbox.mbox"))
    assert len(messages) == 3
    shelf.indexer.remove([d.id for d in alone + shared + messages])
    shelf.restart()
    assert shelf.library.documents() == shelf.library.retired() == [] and traces(shelf.folder, "quixotronium") == set()
    assert watching(shelf, "anvil", "crane", "dinghy") == ["0003 dinghy.eml"]
    watching(shelf, "easel", name="old/inbox.mbox")
    with pytest.raises(Trouble, match="2 archives are called"):
        shelf.library.archived("inbox.mbox")


def test_apple_mail_s_export_is_a_mailbox(shelf):
    shelf.write("Inbox.mbox/table_of_contents", "\0")
    assert watching(shelf, "anvil", "barge", name="Inbox.mbox/mbox") == ["0001 anvil.eml", "0002 barge.eml"]
    assert shelf.library.skipped() == [] and shelf.holding("barge") == ["0002 barge.eml"]
    for name in ("inbox.mbox", shelf.library.resolve("0001 anvil.eml").archive):
        assert len(shelf.library.archived(name)[0]) == 2
