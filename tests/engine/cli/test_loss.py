"""No command overwrites what it should not, or leaves an erasure unfinished in silence."""

import os
import zipfile

import pytest

from engine.cli.arguments import parse
from engine.cli.terminal import Terminal
from engine.export.files import export_notes
from engine.export.guard import exporting
from engine.library.destinations import check_destination
from engine.library.library import Library
from engine.library.store import erasure
from models.trouble import Trouble
from tests.engine.library.test_archives import mailbox
from tests.engine.library.test_erasure import traces
from tests.engine.library.test_folders import zipped


@pytest.fixture
def notes(stackroom, tmp_path):
    file = tmp_path / "notes.md"
    file.write_text("The quixotronium is in the shed.")
    assert stackroom("add", file, "--wait", "searchable").status == 0
    return file


def test_no_command_overwrites_a_document_or_the_library(stackroom, library, notes, tmp_path):
    before, stranger = notes.read_bytes(), tmp_path / "never added.docx"
    stranger.write_bytes(before * 2)
    for argv in (["backup", notes], ["backup", stranger], ["ask", "Where?", "--quotes-only", "--out", notes]):
        reply = stackroom(*argv)
        assert reply.status == 1 and "would be overwritten" in reply.err
    assert (notes.read_bytes(), stranger.read_bytes()) == (before, before * 2)
    assert [stackroom("backup", tmp_path / "again.zip").status for _ in range(2)] == [0, 0]


def test_the_guard_knows_a_document_under_any_name(library, notes, tmp_path):
    os.link(notes, tmp_path / "hard.md")
    (tmp_path / "soft.md").symlink_to(notes)
    (tmp_path / "moved.md").write_bytes(notes.read_bytes())
    notes.write_text("Edited since it was added.")
    (tmp_path / "export.md").write_text("An earlier export.")
    with Library(library) as opened:
        for name in ("notes.md", "hard.md", "soft.md", "moved.md"):
            with pytest.raises(Trouble, match="would be overwritten"):
                check_destination(tmp_path / name, opened)
        check_destination(tmp_path / "export.md", opened)
    with pytest.raises(Trouble, match="read by this command"):
        check_destination(tmp_path / "export.md", inputs=[tmp_path / "export.md"])
    for name in ("catalogue.sqlite", "catalogue.sqlite-wal", "originals/new.csv"):
        with pytest.raises(Trouble, match="files of the library"):
            check_destination(library / name)
    check_destination(library / "beside.csv")


def test_an_interrupted_erasure_is_reported_until_remove_finishes_it(stackroom, library, notes):
    def left():
        return [p for p in library.rglob("*") if p.is_file() and b"quixotronium" in p.read_bytes()]

    with Library(library) as opened:
        erasure.withdraw(opened.catalogue, [opened.resolve("notes.md").id])
    listed = stackroom("list", "--json")
    assert left() and listed.json["erasing"] and "erasure has not finished" in listed.err

    again = stackroom("remove", "notes.md")
    assert again.status == 0 and "Finished an erasure" in again.err and not left()
    assert stackroom("list").err == "" and stackroom("remove", "notes.md").status == 1


def test_a_folder_of_other_things_is_not_made_a_library(stackroom, run_in, tmp_path):
    (deed := tmp_path / "theirs" / "originals" / "deed.txt").parent.mkdir(parents=True)
    deed.write_text("Mine.")
    assert stackroom("backup", tmp_path / "b.zip").status == 0
    for argv in (["list"], ["restore", tmp_path / "b.zip"], ["check", "--repair"], ["add", deed]):
        reply = run_in(tmp_path / "theirs", *argv)
        assert reply.status == 1 and "deed.txt" in reply.err and "new or empty folder" in reply.err
    assert sorted((tmp_path / "theirs").rglob("*")) == [deed.parent, deed]


@pytest.mark.parametrize(
    ("name", "argv"),
    [
        ("keys.kdbx", ["backup"]),
        ("thesis.docx", ["notes", "--out"]),
        ("accounts.csv", ["search", "--all", "kiln", "--out"]),
        ("diary.md", ["ask", "What wood?", "--quotes-only", "--out"]),
    ],
)
def test_only_stackroom_s_own_unchanged_output_is_replaced_unasked(stackroom, tmp_path, monkeypatch, name, argv):
    file = tmp_path / name
    file.write_text("Mine.")
    refused = stackroom(*argv, file)
    assert (refused.status, refused.out, file.read_text()) == (1, "", "Mine.") and "--force" in refused.err
    assert stackroom(*argv, file, "--force").status == 0 and file.read_bytes() != b"Mine."
    assert stackroom(*argv, file).status == 0

    if argv == ["backup"]:
        with zipfile.ZipFile(file, "a") as backup:
            backup.writestr("my notes.txt", "Mine.")
    else:
        file.write_bytes(file.read_bytes() + b"Mine.")
    edited = file.read_bytes()
    assert stackroom(*argv, file).status == 1
    monkeypatch.setattr(Terminal, "can_prompt", True)
    for answer in (b"n\n", b"\n", b""):
        assert stackroom(*argv, file, stdin=answer).status == 1 and file.read_bytes() == edited
    assert stackroom(*argv, file, stdin=b"y\n").status == 0 and file.read_bytes() != edited


@pytest.mark.parametrize(
    "argv",
    [
        ["table", "--column", "Who?", "--out", "t.xlsx"],
        ["verify", "It is.", "--out", "v.pdf"],
        ["verify", "--file", "draft.txt", "--out", "v.docx"],
        ["summarize", "kiln.txt", "--out", "s.md"],
        ["models", "export", "mine.stackroom-models"],
    ],
)
def test_every_other_command_that_writes_refuses_before_its_work(stackroom, tmp_path, monkeypatch, argv):
    monkeypatch.chdir(tmp_path)
    (tmp_path / argv[-1]).write_text("Mine.")
    reply = stackroom(*argv)
    assert (reply.status, reply.out, (tmp_path / argv[-1]).read_text()) == (1, "", "Mine.") and "--force" in reply.err
    assert parse([*argv, "--force"]).force


def test_force_replaces_no_document_and_makes_no_unwritten_file_stackroom_s(stackroom, notes, tmp_path):
    assert stackroom("notes", "--out", notes, "--force").status == 1 and "shed" in notes.read_text()
    (tmp_path / "t.csv").write_text("Mine.")
    assert stackroom("table", "--sets", "--out", tmp_path / "t.csv", "--force").status == 0
    assert stackroom("search", "--all", "kiln", "--out", tmp_path / "t.csv").status == 1


def test_a_file_saved_while_the_command_works_is_not_replaced(library, tmp_path):
    out = tmp_path / "notes.md"
    with Library(library) as opened, pytest.raises(Trouble, match="changed while"), exporting(out, opened):
        out.write_text("Mine.")
        export_notes([], out)
    assert sorted(os.listdir(tmp_path)) == ["library", "notes.md"]
    assert out.read_text() == "Mine."


def test_a_deleted_file_s_copy_is_listed_until_it_is_erased(stackroom, library, tmp_path):
    (folder := tmp_path / "watched").mkdir()
    for name in ("quixotronium", "snorkelberry"):
        (folder / f"{name}.txt").write_text(f"The {name} is in the shed.")
    assert stackroom("watch", folder, "--once").status == 0
    for file in list(folder.iterdir()):
        file.unlink()
    assert stackroom("watch", "--once").status == 0

    listed = stackroom("list", "--json").json
    assert len(listed["documents"]) == 2
    assert [(one["file"], one["reason"]) for one in listed["kept"]] == [
        ("quixotronium.txt", "deleted"),
        ("snorkelberry.txt", "deleted"),
    ]
    assert "quixotronium.txt (the file was deleted" in (shown := stackroom("list").out) and "remove --kept" in shown
    assert stackroom("remove", listed["kept"][1]["document_id"]).status == 0 and traces(library, "quixotronium")
    assert [one["file"] for one in stackroom("remove", "--kept", "--json").json["removed"]] == ["quixotronium.txt"]
    assert not traces(library, "quixotronium") and not traces(library, "snorkelberry")
    assert stackroom("list", "--json").json == listed | {"kept": []} and stackroom("remove").status == 2


def test_remove_takes_a_mailbox_or_an_archive(stackroom, papers, tmp_path):
    (tmp_path / "inbox.mbox").write_text(mailbox("anvil", "barge"))
    (tmp_path / "box.zip").write_bytes(zipped({"a.txt": "Puffins.", "copy.txt": (papers / "kiln.txt").read_bytes()}))
    assert stackroom("add", tmp_path / "inbox.mbox", tmp_path / "box.zip", "--wait", "searchable").status == 0
    assert stackroom("remove", "inbox.mbox", "absent.zip").status == 1

    reply = stackroom("remove", "inbox.mbox", tmp_path / "box.zip", "--json")
    assert [one["file"] for one in reply.json["removed"]] == ["0001 anvil.eml", "0002 barge.eml", "a.txt"]
    assert "kiln.txt stays" in reply.err
    assert [one["file"] for one in stackroom("list", "--json").json["documents"]] == ["kiln.txt", "orchard.pdf"]
