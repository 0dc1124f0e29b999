import os

import pytest

from tests.engine.cli.papers import KILN, ORCHARD, boxed_words, write_pdf


def states(stackroom):
    return {document["file"]: document["state"] for document in stackroom("list", "--json").json["documents"]}


def test_list(stackroom, papers):
    _, orchard = stackroom("list", "--json").json["documents"]

    expected = {"file": "orchard.pdf", "path": str(papers / "orchard.pdf"), "state": "complete", "pages": 2}
    assert orchard.items() >= (expected | {"ocr_pages": [], "unread_pages": [], "error": None}).items()
    assert orchard["text_pages"] == [1, 2]
    assert stackroom("text", orchard["document_id"]).status == 0
    assert "2 documents, 3 pages: 2 complete." in stackroom("list").out


def test_text(stackroom):
    assert stackroom("text", "kiln.txt").out == KILN
    assert [page["text"] for page in stackroom("text", "orchard.pdf", "--json").json["pages"]] == list(ORCHARD)
    assert stackroom("text", "orchard.pdf", "--page", 2).out == f"--- page 2 ---\n{ORCHARD[1]}\n"
    assert stackroom("text", "orchard.pdf", "--page", 3).status == 1


def test_adding_again_skips_what_is_done(stackroom, papers):
    added = stackroom("add", papers, "--json").json

    assert (added["known"], len(added["documents"])) == (2, 2)


def test_bad_files_fail_alone_with_status_1(stackroom, tmp_path):
    write_pdf(tmp_path / "in" / "good.pdf", "The ferry leaves at noon.")
    write_pdf(tmp_path / "in" / "locked.pdf", "The safe is behind the clock.", password="sesame")
    (tmp_path / "in" / "empty.pdf").touch()

    reply = stackroom("add", tmp_path / "in", tmp_path / "absent.pdf")

    assert reply.status == 1
    assert all(name in reply.err for name in ("locked.pdf is locked", "empty.pdf: ", "absent.pdf: "))
    assert states(stackroom).items() >= {"good.pdf": "complete", "locked.pdf": "locked", "empty.pdf": "failed"}.items()
    (empty,) = stackroom("list", "--in", "empty.pdf", "--json").json["documents"]
    assert empty["error"] in stackroom("list").out
    assert stackroom("text", "empty.pdf").status == 1
    assert stackroom("add", tmp_path / "in" / "empty.pdf", "--retry").status == 1


def test_another_kind_of_file_is_an_error_only_when_named(stackroom, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "song.mp3").write_bytes(b"ID3")

    in_folder, named = stackroom("add", tmp_path / "in"), stackroom("add", tmp_path / "in" / "song.mp3")

    assert (in_folder.status, named.status) == (0, 1)
    assert "song.mp3" in in_folder.err
    assert stackroom("list", "--json").json["skipped"][0]["path"].endswith("song.mp3")


def test_awkward_and_shared_names_are_added_cited_opened_and_removed(run_in, tmp_path):
    def stackroom(*argv):
        return run_in(tmp_path / "library", *argv)

    owners = {"合同.pdf": "Ingrid", "O'Brien #2 100%.PDF": "Malik", "a/report.pdf": "Priya", "b/report.pdf": "Tomas"}
    files = [write_pdf(tmp_path / "in" / name, f"The boat is owned by {who}.") for name, who in owners.items()]
    assert stackroom("add", tmp_path / "in", "--wait", "searchable").status == 0

    ambiguous = stackroom("remove", "合同.pdf", "report.pdf")
    assert ambiguous.status == 1
    assert all(str(file) in ambiguous.err and str(file) in stackroom("list").out for file in files[2:])

    names = [files[0].name, files[1].name, files[2], files[3]]
    for name, file, who in zip(names, files, owners.values(), strict=True):
        (citation,) = stackroom("ask", "Who owns the boat?", "--in", name, "--quotes-only", "--json").json["citations"]
        assert (citation["file"], citation["path"]) == (file.name, str(file))
        assert f"{who}." in boxed_words(file, citation)
        assert who in stackroom("text", name).out

    assert len(stackroom("remove", *names[:3], "--json").json["removed"]) == 3
    assert [found["path"] for found in stackroom("search", "boat", "--json").json["passages"]] == [str(files[3])]
    assert stackroom("remove", "report.pdf").status == 0
    assert states(stackroom) == {}
    assert all(file.exists() for file in files)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_names_and_text_cannot_steer_the_terminal(stackroom, tmp_path):
    name = "[bold]x:smile:\x1b[2J\u202e\n.txt"
    (tmp_path / name).write_text("The walrus [/red] [link=https://example.invalid]sleeps on the ice.")
    stackroom("add", tmp_path / name, "--wait", "searchable")

    for argv in (["list"], ["search", "walrus"], ["ask", "Where does the walrus sleep?", "--quotes-only", "--explain"]):
        shown, as_json = stackroom(*argv).out, stackroom(*argv, "--json").out
        assert "[bold]x:smile:\ufffd[2J\ufffd .txt" in shown
        assert not {"\x1b", "\u202e"} & set(shown + as_json)
    assert "[/red] [link=https://example.invalid]" in stackroom("search", "walrus").out
    assert name in states(stackroom)


def test_watch_catches_up_and_forgets(stackroom, tmp_path):
    old = write_pdf(tmp_path / "in" / "old.pdf", "The ferry leaves at noon.")
    assert stackroom("watch").status == 1

    assert stackroom("watch", tmp_path / "in", "--once", "--json").json["watched"] == [str(tmp_path / "in")]
    assert states(stackroom)["old.pdf"] == "complete"
    assert stackroom("watch", tmp_path / "in", "--forget", "--json").json["watched"] == []
    old.unlink()
    assert "old.pdf" in states(stackroom)
