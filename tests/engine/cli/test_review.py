from engine.review.cells import corrected
from engine.review.notes import Notes
from engine.saved.library import WorkingLibrary
from tests.engine.export import word_files

BUILT = "Who built the kiln?"


def test_a_kept_set_is_filled_elsewhere_and_a_correction_outlasts_asking_again(stackroom, library, tmp_path):
    with WorkingLibrary(library) as opened:  # Reviewed beforehand, so that no model is needed.
        for document in opened.documents():
            opened.tables.review(document.id, BUILT, corrected(document.id, BUILT, None, f"Not {document.file}", ()))

    saved = stackroom("table", "--column", BUILT, "--in", "orchard.pdf", "--save", "Builders")
    used = stackroom("table", "--use", "Builders", "--in", "kiln.txt", "--json").json
    fresh = stackroom("table", "--use", "Builders", "--fresh", "--out", tmp_path / "t.docx")
    unknown = stackroom("table", "--use", "Bakers")

    assert "Not orchard.pdf (corrected, checked)" in saved.out
    ((cell,),) = [row["cells"] for row in used["rows"]]
    assert (used["columns"], cell["value"], cell["corrected"]) == ([BUILT], "Not kiln.txt", True)
    assert "Not orchard.pdf" in fresh.out and "Filling" not in fresh.err
    assert ["kiln.txt", "Not kiln.txt\ncorrected by a person"] in word_files.rows(tmp_path / "t.docx")
    assert unknown.status == 1 and "There are: Builders" in unknown.err
    assert stackroom("table", "--sets", "--json").json == {"sets": [{"name": "Builders", "columns": [BUILT]}]}
    assert stackroom("table", "--forget", "Builders", "--json").json == {"sets": []}


def test_notes_are_listed_and_saved_but_not_over_a_document(stackroom, library, papers, tmp_path):
    with WorkingLibrary(library) as opened:
        Notes(opened).highlight(opened.resolve("kiln.txt").id, (1, 0), (1, 16), "Visit \x1b[2Jit")

    (note,) = stackroom("notes", "--json").json["notes"]
    shown = stackroom("notes", "--out", tmp_path / "notes.md")

    assert [citation["quote"] for citation in note["citations"]] == ["The Dunmore kiln"]
    assert "“The Dunmore kiln”" in shown.out and "Visit" in shown.out and "\x1b" not in shown.out
    assert "Visit" in (tmp_path / "notes.md").read_text("utf-8")
    assert stackroom("notes", "--in", "orchard.pdf", "--json").json == {"notes": []}
    assert "overwritten" in stackroom("notes", "--out", papers / "orchard.pdf").err
