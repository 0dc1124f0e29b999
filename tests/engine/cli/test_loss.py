"""No command overwrites what it should not, or leaves an erasure unfinished in silence."""

import os

import pytest

from engine.library.destinations import check_destination
from engine.library.library import Library
from engine.library.store import erasure
from models.trouble import Trouble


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
    def traces():
        return [p for p in library.rglob("*") if p.is_file() and b"quixotronium" in p.read_bytes()]

    with Library(library) as opened:
        erasure.withdraw(opened.catalogue, [opened.resolve("notes.md").id])
    listed = stackroom("list", "--json")
    assert traces() and listed.json["erasing"] and "erasure has not finished" in listed.err

    again = stackroom("remove", "notes.md")
    assert again.status == 0 and "Finished an erasure" in again.err and not traces()
    assert stackroom("list").err == "" and stackroom("remove", "notes.md").status == 1
