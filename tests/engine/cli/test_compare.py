"""compare, which needs no model."""

import pytest

from tests.engine.cli.conftest import invoke
from tests.engine.matter.versions.versions import DRAFT, SIGNED, as_pdf, as_word


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    (folder / "draft.docx").write_bytes(as_word(DRAFT))
    (folder / "signed.pdf").write_bytes(as_pdf(SIGNED))
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 torn")
    (folder / "terms.txt").write_text("The gate shuts at nine.")
    files = sorted(folder.iterdir())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STACKROOM_MODELS", str(tmp_path_factory.mktemp("no models")))
        invoke("--library", folder / "library", "add", *files)
        yield folder


@pytest.fixture
def run(folder):
    return lambda *argv: invoke("--library", folder / "library", *argv)


def test_json(run):
    result = run("compare", "draft.docx", "signed.pdf", "--json").json
    assert [one["kind"] for one in result["changes"]] == ["changed", "changed", "added", "changed", "removed", "moved"]
    fees, _, added, _, removed, moved = result["changes"]
    assert (fees["place"], fees["old"], fees["new"], fees["concerns"]) == ("3 Fees", DRAFT[3], SIGNED[3], ["figure"])
    assert fees["parts"][1] == {"kind": "changed", "old": "1,200", "new": "1,450"}
    assert [(one["file"], bool(one["boxes"])) for one in fees["citations"]] == [
        ("draft.docx", False),
        ("signed.pdf", True),
    ]
    assert (added["old"], removed["new"], moved["old_place"]) == ("", "", "2 Notices")
    assert result["renumbered"] == [{"old": "7", "new": "6"}, {"old": "2", "new": "7"}]


def test_the_terminal_marks_words_without_colour(run):
    out = run("compare", "draft.docx", "signed.pdf").out
    assert "6 changes: 3 changed, 1 added, 1 removed, 1 moved. 2 clauses renumbered." in out
    assert "Changed (figure): 3 Fees" in out and "pays [-1,200-]{+1,450+} euros" in out
    assert "No changes to the wording.\nThese are one document" in run("compare", "signed.pdf", "signed.pdf").out


def test_out_replaces_nothing_without_leave(run, folder, tmp_path):
    (out := tmp_path / "changes.docx").write_text("mine")
    command = ("compare", "draft.docx", "signed.pdf", "--out")
    refused = run(*command, out)
    assert refused.status == 1 and "--force" in refused.err and out.read_text() == "mine"
    assert run(*command, out, "--force").status == 0 and out.read_bytes().startswith(b"PK")
    assert "original file" in run(*command, folder / "draft.docx", "--force").err
    assert run(*command, tmp_path / "changes.pdf").status == 2


def test_what_cannot_be_compared_says_why(run, tmp_path, monkeypatch):
    (tmp_path / "later.txt").write_text("Not added.")
    monkeypatch.setattr("engine.matter.versions.compare.MOST_CHARACTERS", 100)
    for name, cause in (
        ("lost.pdf", "No document in this library is called lost.pdf"),
        (tmp_path / "later.txt", "Add it first"),
        ("torn.pdf", "torn.pdf has not been read"),
        ("signed.pdf", "signed.pdf is too long to compare"),
    ):
        reply = run("compare", "terms.txt", name)
        assert reply.status == 1 and cause in reply.err


def test_a_file_is_compared_with_its_kept_earlier_version(run, folder):
    (folder / "terms.txt").write_text("The gate shuts at eleven.")
    run("add", folder / "terms.txt")
    (kept,) = run("list", "--json").json["kept"]
    (change,) = run("compare", kept["document_id"], "terms.txt", "--json").json["changes"]
    assert (change["old"], change["new"]) == ("The gate shuts at nine.", "The gate shuts at eleven.")
