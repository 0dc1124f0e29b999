"""The Word file of a comparison, with its changes accepted and rejected as the format's specification says."""

import random

from engine.export.files import export_comparison
from tests.engine.export.word_files import W, comments, part
from tests.engine.matter.versions.editing import edited
from tests.engine.matter.versions.versions import DRAFT, SIGNED, compared, numbered

ACCEPTED, REJECTED = (f"{W}del", f"{W}moveFrom"), (f"{W}ins", f"{W}moveTo")  # What goes.


def settled(path, gone):
    text = ""
    for paragraph in part(path, "word/document.xml").iter(f"{W}p"):
        words = paragraph.iter(f"{W}t", f"{W}delText")
        text += "".join(one.text for one in words if not list(one.iterancestors(*gone)))
        text += "" if any(paragraph.find(f"{W}pPr/{W}rPr/{tag}") is not None for tag in gone) else "\n"
    return text.splitlines()


def test_accepting_gives_the_new_version_and_rejecting_the_old(tmp_path):
    for seed in range(4):
        old, new = edited(random.Random(seed), 20, 12)
        old, new = numbered([one.old for one in old]), numbered([one.new for one in new])
        export_comparison(compared(old, new), tmp_path / "changes.docx")
        assert settled(tmp_path / "changes.docx", ACCEPTED) == new
        assert settled(tmp_path / "changes.docx", REJECTED) == old


def test_only_changed_words_are_tracked_and_a_move_is_a_move(tmp_path):
    export_comparison(compared(DRAFT, [*SIGNED, "<w:ins> & co"]), out := tmp_path / "changes.docx")
    body = part(out, "word/document.xml")
    assert [one.text for one in body.iter(f"{W}delText")] == ["2", "1,200", "promptly", DRAFT[6], "7"]
    assert settled(out, ACCEPTED)[-1] == "<w:ins> & co"
    for side in ("moveFrom", "moveTo"):
        (start,), (end,) = body.iter(f"{W}{side}RangeStart"), body.iter(f"{W}{side}RangeEnd")
        assert start.get(f"{W}name") == "move1" and start.get(f"{W}id") == end.get(f"{W}id")
    revisions = list(body.iter(*ACCEPTED, *REJECTED))
    assert len({one.get(f"{W}id") for one in revisions}) == len(revisions)
    assert {one.get(f"{W}author") for one in revisions} == {"Stackroom"}
    ((_, said),) = comments(out)
    assert said[0] == "7 changes: 3 changed, 2 added, 1 removed, 1 moved. 2 clauses renumbered."
