"""Tags and corrections are stored data, and a document's path is one of its facts."""

import shutil
from pathlib import Path

import pytest

from engine.library.library import Library
from engine.library.store import schema
from engine.library.store.filing import date_in
from engine.library.upkeep import maintenance as upkeep
from engine.records import Entry
from models.trouble import Trouble
from tests.engine.library.samples import answer
from tests.engine.library.test_erasure import SECRET, traces
from tests.engine.library.test_upkeep import overwrite_the_table_of_pages

LEASE = "Lease\n\nThis Lease is made on 1 May 2023.\n\nThe rent is 900 euros."
PARTIES = (("Tenant", f"Ada {SECRET}"),)


def label(library, document, other):
    library.labels.tag([document], [SECRET, "Urgent"])
    for fact, value in {"title": f"The {SECRET}", "date": "2022-02-03", "parties": PARTIES, "amends": [other]}.items():
        library.labels.correct(document, fact, value)


def assert_labelled(library, document, other):
    found = library.searchable()[document]
    assert (found.tags, found.amends, found.replies_to) == ((SECRET, "Urgent"), (other,), None)
    assert (found.card.title, found.card.date, found.card.parties) == (f"The {SECRET}", "2022-02-03", PARTIES)


@pytest.fixture
def pair(shelf):
    ids = shelf.add("lease.txt", LEASE), shelf.add("other.txt", "Terns hover.")
    label(shelf.library, *ids)
    return ids


def test_they_survive_reading_again_and_a_correction_can_be_taken_back(shelf, pair):
    shelf.indexer.reread([pair[0]])
    shelf.settle()
    assert shelf.library.earlier_text(pair[0], 1) is not None
    assert_labelled(shelf.library, *pair)
    with Library(shelf.folder) as elsewhere:
        elsewhere.labels.correct(pair[0], "date", None)
        elsewhere.labels.correct(pair[0], "amends", [])
    found = shelf.library.document(pair[0])
    assert (found.card.date, found.amends, found.corrected) == ("2023-05-01", (), ("amends", "parties", "title"))


def test_they_are_in_backups_and_under_the_passphrase(shelf, pair, tmp_path):
    upkeep.backup(shelf.folder, tmp_path / "backup.zip")
    upkeep.restore(tmp_path / "backup.zip", tmp_path / "restored")
    with Library(tmp_path / "restored") as restored:
        assert_labelled(restored, *pair)
    assert traces(shelf.folder, SECRET) == {"catalogue.sqlite"}
    shelf.encrypt()
    assert_labelled(shelf.library, *pair)
    assert traces(shelf.folder, SECRET) == set()
    shelf.decrypt()
    assert_labelled(shelf.library, *pair)


def test_a_repair_of_the_catalogue_keeps_them(shelf, pair):
    shelf.close()
    overwrite_the_table_of_pages(shelf.folder)
    upkeep.repair(shelf.folder, shelf.runtimes)
    shelf.open()
    assert_labelled(shelf.library, *pair)


def test_they_are_erased_with_their_document_and_a_relation_with_either(shelf, pair):
    shelf.indexer.remove([pair[1]])
    assert shelf.library.document(pair[0]).amends == () and traces(shelf.folder, pair[1]) == set()
    assert traces(shelf.folder, SECRET) == {"catalogue.sqlite"}
    shelf.indexer.remove([pair[0]])
    assert traces(shelf.folder, SECRET) == traces(shelf.folder, pair[0]) == set()
    with pytest.raises(Trouble, match="no longer in the library"):
        shelf.library.labels.correct(pair[0], "title", SECRET)


def test_a_changed_file_keeps_its_tags_and_the_corrections_of_what_it_still_says(shelf, pair):
    lease = shelf.add("lease.txt", LEASE.replace("1 May 2023", "2 June 2024"))
    other = shelf.add("other.txt", "Terns dive.")
    shelf.restart()
    found = shelf.library.document(lease)
    assert (found.tags, found.amends) == ((SECRET, "Urgent"), (other,))
    assert (found.card.title, found.card.date) == (f"The {SECRET}", "2024-06-02")


def test_a_tag_has_one_spelling(shelf, pair):
    shelf.library.labels.tag(pair, [" URGENT "], [SECRET.upper()])
    assert [one.tags for one in shelf.library.documents()] == [("Urgent",), ("Urgent",)]
    with pytest.raises(Trouble, match="1 to 60 characters"):
        shelf.library.labels.tag(pair, ["fine", " "])


@pytest.mark.parametrize(("number", "form"), [(1, ""), (2, "plain"), (2, "encrypted"), (3, "plain"), (3, "encrypted")])
def test_a_library_of_an_earlier_format_opens_whole_and_takes_them(shelf, tmp_path, number, form):
    """The archives were written by the releases of their formats. Never make them again."""
    shelf.close()
    first = number == 1
    shutil.unpack_archive(Path(__file__).with_name(f"format-{number}.zip"), tmp_path / "stored")
    shelf.folder = tmp_path / "stored" / form
    shelf.restart()
    library = shelf.library
    assert library.encrypted == (form == "encrypted") and upkeep.check(shelf.folder, shelf.key) == []
    assert library.catalogue.value("PRAGMA user_version") == len(schema.MIGRATIONS) == 4
    assert shelf.holding("rent") == ["rent.txt"] * (2 - first) and len(library.collections.all()["Home"]) == 1
    (said,) = library.conversations.answers(1)
    assert said.citations[0].shown_as == ("" if first else "2023/rent.txt")
    ids = [one.id for one in library.documents()]
    assert [library.document(one).tags for one in ids] == [("kept",) * (number == 3)] * len(ids)
    library.catalogue.write("DELETE FROM tags")
    label(library, *ids)
    library.entries.put(entry := Entry(ids[0], "key", "happened", "The rent rose."))
    shelf.restart()
    assert_labelled(shelf.library, *ids)
    assert shelf.library.entries.of(ids) == {"key": entry}


def test_files_of_one_name_are_told_apart_for_as_long_as_there_are_several(shelf):
    library, first = shelf.library, shelf.add("2023/signed/lease.txt", "One.")
    talk = library.conversations.create("Q")
    library.conversations.append(talk, answer("Q", first, "One."))
    assert (library.document(first).name, library.document(first).folders) == ("lease.txt", ())
    second, _ = shelf.add("2024/signed/lease.txt", "Two."), shelf.add("deed.txt", "Three.")
    assert [(one.file, one.name, one.folders) for one in library.searchable().values()] == [
        ("lease.txt", "2023/signed/lease.txt", ("2023", "signed")),
        ("lease.txt", "2024/signed/lease.txt", ("2024", "signed")),
        ("deed.txt", "deed.txt", ()),
    ]
    assert library.resolve("2024/signed/lease.txt").id == second
    assert library.conversations.answers(talk)[0].citations[0].name == "2023/signed/lease.txt"
    shelf.indexer.remove([second])
    assert library.document(first).name == "lease.txt"


@pytest.mark.parametrize(
    ("path", "date"),
    [
        ("/notes/2024-03-05.md", "2024-03-05"),
        ("/notes/2024/03/05.md", "2024-03-05"),
        ("/2019/minutes_5_March_2024.docx", "2024-03-05"),
        ("/IMG_20240305_101500.jpg", "2024-03-05"),
        ("C:\\Bank\\2024-03\\statement.pdf", "2024-03"),
        ("/Accounts 2011-12/ledger.xlsx", "2011"),
        ("/letter 03-04-2024.pdf", "2024"),  # March or April.
        ("/2024-02-31.md", "2024-02"),
        ("/2023/renewal.txt", "2023"),
        ("/2019/backup/old/renewal.txt", ""),
        ("/tmpa2019x/order-201955.pdf", ""),
    ],
)
def test_the_date_in_a_path(path, date):
    assert date_in(path, path.replace("\\", "/").rpartition("/")[2], "en") == date
