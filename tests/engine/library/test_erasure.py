import hashlib
import os
import random
import string

import lancedb
import pytest

from engine.library.library import Library
from engine.library.records import Removal
from engine.library.store import erasure
from engine.library.upkeep import maintenance as upkeep
from engine.records import TableCell
from tests.engine.library.conftest import long_text
from tests.engine.library.samples import answer

SECRET = "quixotronium"


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def traces(folder, word):
    """The parts of the library in which the word can be found: as bytes, or in any version of any LanceDB table."""
    found = {
        path.relative_to(folder).parts[0].split("-")[0] for path in files(folder) if word.encode() in path.read_bytes()
    }
    for path in folder.glob("index/*.lance"):
        table = lancedb.connect(path.parent).open_table(path.stem)
        for version in table.list_versions():
            table.checkout(version["version"])
            if word in str(table.to_arrow().to_pylist()):
                found.add("index")
    return found


def test_nothing_of_a_removed_document_or_its_earlier_versions_is_left(shelf):
    library, name = shelf.library, f"{SECRET}.txt"
    kept = shelf.add("kept.txt", long_text("salt", 20))
    old = shelf.add(name, f"The first {SECRET} recipe.\n\n" + long_text("tin", 20))
    new = shelf.add(name, f"The second {SECRET} recipe.\n\n" + long_text("tin", 20))
    assert traces(shelf.folder, SECRET) == {"originals", "catalogue.sqlite", "index"}
    only, mixed = library.conversations.create(f"What is {SECRET}?"), library.conversations.create(f"Why {SECRET}?")
    library.conversations.append(only, answer(f"What is {SECRET}?", old, f"first {SECRET}"))
    library.conversations.append(mixed, answer(f"Why {SECRET}?", new, f"second {SECRET}"))
    library.conversations.append(mixed, answer("Salt?", kept, "salt", ((new, name), (kept, "kept.txt"))))
    table = library.tables.create("Recipes", ["What?"], [new, kept])
    library.tables.put(table, TableCell(new, "What?", SECRET))
    library.tables.put(table, TableCell(kept, "What?", "salt"))
    library.collections.add("All", [new, kept])
    index_files, vectors = set(files(shelf.folder / "index")), library.index.vectors(kept)

    assert shelf.indexer.removal([new]) == Removal(
        documents=1, versions=1, pages=2, answers=2, conversations=2, cells=1
    )
    shelf.indexer.remove([new])
    library.conversations.append(mixed, answer("Late", new, SECRET))  # Was still being written.
    library.tables.put(table, TableCell(new, "What?", SECRET))

    assert traces(shelf.folder, SECRET) == traces(shelf.folder, new) == traces(shelf.folder, old) == set()
    # Index terms and vectors are encoded, so no search of bytes would see them: none of the old files remains.
    assert not [path for path in index_files if path.exists() and ".lance" in str(path)]
    for path in shelf.folder.glob("index/*.lance"):
        assert lancedb.connect(path.parent).open_table(path.stem).count_rows() == len(vectors)
    assert (library.index.vectors(kept) == vectors).all() and shelf.holding("ledger") == ["kept.txt"]
    assert [talk.title for talk in library.conversations.all()] == ["Salt?"]
    assert library.conversations.answers(mixed) == [answer("Salt?", kept, "salt", ((kept, "kept.txt"),))]
    assert library.tables.get(table).documents == (kept,) and library.collections.all() == {"All": (kept,)}
    assert SECRET in (shelf.files / name).read_text()
    assert upkeep.check(shelf.folder) == []


def test_a_title_made_of_a_question_on_several_lines_goes_with_it(shelf):
    going, kept, talks = shelf.add("a.txt", "Puffins dive."), shelf.add("b.txt", "Terns."), shelf.library.conversations
    repeating, renamed = talks.create(f"One thing: why {SECRET}…"), talks.create("Birds")
    for talk in (repeating, renamed):
        talks.append(talk, answer(f"One thing:\n\nwhy {SECRET} and not salt?", going, "Puffins dive."))
        talks.append(talk, answer("Terns?", kept, "Terns."))
    shelf.indexer.remove([going])
    assert {talk.id: talk.title for talk in talks.all()} == {repeating: "Terns?", renamed: "Birds"}


def test_the_title_of_a_summary_that_left_no_answer_goes_with_its_document(shelf):
    going, kept = shelf.add(f"{SECRET}.txt", "Puffins dive."), shelf.add("b.txt", "Terns.")
    talks = shelf.library.conversations
    talks.create(f"Summarise {SECRET}.txt")
    edited, other = talks.create(f"Summarise {SECRET}…"), talks.create("Summarise b.txt")
    talks.append(edited, answer("Terns?", kept, "Terns."))
    shelf.indexer.remove([going])
    assert {talk.id: talk.title for talk in talks.all()} == {edited: "Terns?", other: "Summarise b.txt"}


def test_an_earlier_version_that_another_file_still_holds_is_kept(shelf):
    shelf.add("copy.txt", "Puffins dive.")
    shelf.add("a.txt", "Puffins dive.")
    shelf.indexer.remove([shelf.add("a.txt", "Terns hover.")])
    assert shelf.holding("puffins") == ["copy.txt"]


def test_versions_that_nothing_cites_go_at_the_next_start_and_erasure_still_finds_the_rest(shelf):
    cited, _, latest = (shelf.add("a.txt", f"The {word} {SECRET}.") for word in ("first", "second", "third"))
    shelf.library.conversations.append(shelf.library.conversations.create("Q"), answer("Q", cited, SECRET))
    shelf.restart()
    assert [document.id for document in shelf.library.retired()] == [cited]
    assert len(files(shelf.folder / "originals")) == 2
    shelf.indexer.remove([latest])
    assert traces(shelf.folder, SECRET) == set()


def test_an_earlier_version_is_erased_although_the_start_has_just_dropped_it(shelf):
    old, _ = shelf.add("a.txt", f"The {SECRET} recipe."), shelf.add("a.txt", "Terns hover.")
    shelf.close()
    shelf.open()
    shelf.indexer.remove([old])
    assert traces(shelf.folder, SECRET) == set() and shelf.holding("terns") == ["a.txt"]


def test_an_interrupted_erasure_finishes_at_the_next_start(shelf):
    shelf.add("kept.txt", "Terns hover.")
    document = shelf.add("a.txt", f"The {SECRET} recipe.")
    shelf.indexer.close()
    # What a kill leaves of an index build, a copy, a repair and a restore.
    for scrap in (".tmpAb12Cd/spill", "0123456789abcdef", "salvage/catalogue.sqlite", "restore/catalogue.sqlite"):
        (shelf.folder / "scratch" / scrap).parent.mkdir(exist_ok=True)
        (shelf.folder / "scratch" / scrap).write_text(SECRET)
    erasure.withdraw(shelf.library.catalogue, [document])
    assert shelf.holding(SECRET) == [] and {"originals", "index"} <= traces(shelf.folder, SECRET)
    assert "erasure" in upkeep.check(shelf.folder)[0]
    shelf.restart()
    assert traces(shelf.folder, SECRET) == set() and shelf.holding("terns") == ["kept.txt"]


def test_removing_a_document_while_it_is_embedded_leaves_no_vector(shelf):
    kept = shelf.add("kept.txt", "Terns hover.")
    text = long_text(SECRET, 50)
    shelf.runtimes.before_batch = lambda: shelf.indexer.remove([hashlib.sha256(text.encode()).hexdigest()[:16]])
    shelf.add("a.txt", text)
    assert shelf.indexer.progress().trouble is None and list(shelf.library.searchable()) == [kept]
    (path,) = shelf.folder.glob("index/vectors-*.lance")
    assert lancedb.connect(path.parent).open_table(path.stem).count_rows() == 1


def test_an_erased_conversation_leaves_nothing_among_the_others(shelf):
    document, talks, chance = shelf.add("a.txt", "Puffins dive."), shelf.library.conversations, random.Random(1)
    private, other = talks.create(SECRET), talks.create("Other")
    for _ in range(40):
        padding = "".join(chance.choices(string.ascii_letters, k=chance.randrange(3000)))
        talks.append(private, answer(SECRET, document, padding))
        talks.append(other, answer("Who dives?", document, padding))
    assert traces(shelf.folder, SECRET) == {"catalogue.sqlite"}
    talks.erase(private)
    assert traces(shelf.folder, SECRET) == set() and len(talks.answers(other)) == 40


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
@pytest.mark.parametrize("own_folder", [True, False])
def test_library_files_are_closed_to_other_users(shelf, own_folder):
    if not own_folder:
        shelf.close()
        shelf.folder = shelf.files  # As an earlier release made it, among other things.
        Library(shelf.folder).close()
        shelf.folder.chmod(0o755)
        shelf.write("theirs.txt", "Not the library's.")
        shelf.open()
    shelf.add("a.txt", "Puffins dive.")
    ours = [path for path in shelf.folder.iterdir() if path.suffix != ".txt"]
    assert len(ours) >= 5 and not [path for path in ours if path.stat().st_mode & 0o077]
    assert bool(shelf.folder.stat().st_mode & 0o077) != own_folder
