from dataclasses import replace

import pytest

from engine.export.files import export_notes
from engine.export.guard import exporting
from engine.library.store import conversion, salvage
from engine.library.store.folder import CATALOGUE
from engine.library.upkeep import maintenance
from engine.parsing import formats
from engine.records import Answer, TableCell
from engine.review.cells import corrected
from engine.review.notes import Notes
from engine.review.passages import selected
from engine.review.tables import carry_over
from engine.saved.library import WorkingLibrary
from models.trouble import Trouble
from tests.engine.library.conftest import PASSPHRASE
from tests.engine.library.test_rereading import page

RENT, CLAUSE = "Rent?", "The rent is 900 euros."
LEASE = f"The flat is in Turku. {CLAUSE} Pets are welcome."


def span(library, document, words):
    start = library.page(document, 1).text.index(words)
    return document, (1, start), (1, start + len(words))


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.glob(f"{CATALOGUE}*"))


@pytest.fixture
def library(shelf):
    with WorkingLibrary(shelf.folder) as library:
        yield library


@pytest.fixture
def lease(shelf):
    return shelf.add("lease.txt", LEASE)


@pytest.fixture
def table(library, lease):
    table = library.tables.create("Leases", [RENT, "Town?"], [lease])
    library.tables.put(table, machine := TableCell(lease, RENT, "90 euros"))
    library.tables.put(table, TableCell(lease, "Town?", "Turku"))
    source = selected(library, *span(library, lease, CLAUSE))
    library.tables.review(lease, RENT, corrected(lease, RENT, machine, " 900  euros", source))
    return table


def test_a_correction_survives_refilling_and_can_be_taken_back(library, lease, table):
    tables = library.tables
    tables.clear(table, [RENT, "Town?"], [lease])
    (cell,) = tables.get(table).cells
    assert (cell.value, cell.machine_value, cell.corrected, cell.checked) == ("900 euros", "90 euros", True, True)

    tables.put(table, TableCell(lease, RENT, "9 euros"))
    assert tables.get(table).cells == (cell,)
    tables.update(table, "Leases", ["Town?"], [lease])
    tables.update(table, "Leases", ["Town?", RENT], [lease])
    assert tables.get(table).cells == (cell,)

    tables.put(table, machine := TableCell(lease, RENT, "9 euros"))
    tables.review(lease, RENT, None)
    assert tables.get(table).cells == (machine,)


def test_what_is_typed_decides_the_cell():
    machine = TableCell("a", "Pets?", "Animals are forbidden.", yes_no="no", doubtful=True)

    yes = corrected("a", "Pets?", machine, "yes.", ())
    assert (yes.value, yes.yes_no, yes.doubtful, yes.machine_value) == ("Yes", "yes", False, "No")
    empty = corrected("a", "Pets?", yes, "Not stated", ())
    assert (empty.value, empty.yes_no, empty.machine_value) == (None, None, "No")
    assert corrected("a", "Pets?", machine, "No", ()) == replace(machine, checked=True)


def test_a_review_is_erased_with_the_last_table_that_shows_it(library, lease, table):
    other = library.tables.create("Again", [RENT], [lease])

    library.tables.erase(table)
    assert library.tables.get(other).cells[0].value == "900 euros"
    assert b"90 euros" in stored(library.folder)
    library.tables.erase(other)
    assert b"90 euros" not in stored(library.folder)


@pytest.mark.parametrize("way", ["backup", "salvage", "encryption"])
def test_the_work_survives_a_backup_a_repair_and_encryption(shelf, library, lease, table, tmp_path, way):
    library.column_sets.save("Leases", [RENT])
    note = Notes(library).highlight(*span(library, lease, CLAUSE), "Too high")
    before = library.tables.get(table)
    library.close()
    shelf.close()

    if way == "backup":
        maintenance.backup(shelf.folder, tmp_path / "backup.zip")
        maintenance.restore(tmp_path / "backup.zip", tmp_path / "restored")
        shelf.folder = tmp_path / "restored"
    elif way == "encryption":
        conversion.encrypt(shelf.folder, PASSPHRASE)
    else:
        salvage.rebuild_catalogue(shelf.folder, None)  # After which every document is read again.
    shelf.open()
    shelf.restart()

    with WorkingLibrary(shelf.folder, shelf.key) as after:
        assert after.tables.get(table) == before
        assert Notes(after).all() == [note]
        assert after.column_sets.all() == {"Leases": (RENT,)}


def test_the_work_follows_its_words_when_the_document_is_read_again(shelf, library, lease, table, monkeypatch):
    Notes(library).highlight(*span(library, lease, CLAUSE), "Too high")
    monkeypatch.setattr(formats, "read_pages", lambda *_: iter([page("A cover."), page(f"Part 1\n{LEASE}", 2)]))

    shelf.indexer.reread([lease])
    shelf.settle()

    cell, (note,) = library.tables.get(table).cells[0], Notes(library).all()
    assert (cell.value, cell.corrected, note.text) == ("900 euros", True, "Too high")
    for source in (*cell.citations, *note.citations):
        assert (source.page, library.page(lease, 2).text[source.start : source.end]) == (2, CLAUSE)


@pytest.mark.parametrize(("text", "carried"), [(f"Second draft. {LEASE}", True), (LEASE.replace("900", "950"), False)])
def test_a_changed_file_inherits_a_correction_only_while_its_source_stands(shelf, library, table, text, carried):
    newer = shelf.add("lease.txt", text)

    carry_over(library, [RENT], [newer])

    cells = library.tables.get(library.tables.create("New", [RENT], [newer])).cells
    assert [(cell.value, cell.doubtful, cell.checked) for cell in cells] == [("900 euros", True, False)] * carried
    for (source,) in (cell.citations for cell in cells):
        assert library.page(source.document_id, 1).text[source.start : source.end] == CLAUSE
        assert source.document_id == newer


def test_a_long_selection_becomes_whole_quotes_and_a_longer_one_is_refused(shelf, library):
    words = [f"word{number}" for number in range(900)]
    document = shelf.add("long.txt", " ".join(words))

    quotes = [one.quote for one in selected(library, document, (1, 0), (1, len(" ".join(words[:200]))))]
    assert " ".join(quotes).split() == words[:200] and max(map(len, quotes)) <= 600
    with pytest.raises(Trouble, match="shorter passage"):
        selected(library, document, (1, 0), (1, 2**31))
    with pytest.raises(Trouble, match="No words"):
        selected(library, document, (1, 5), (1, 6))


def test_notes_are_never_searched(shelf, library, lease):
    notes = Notes(library)
    notes.highlight(*span(library, lease, CLAUSE), "Ask Quillon")
    notes.highlight(*span(library, lease, CLAUSE), "tomorrow")
    shelf.restart()

    assert [(note.quote, note.text) for note in notes.all()] == [(CLAUSE, "Ask Quillon\n\ntomorrow")]
    assert shelf.holding("Quillon") == [] and shelf.holding("Turku") == ["lease.txt"]


def test_notes_exported_into_a_watched_folder_do_not_come_back_as_a_document(shelf, library, lease):
    note, out = Notes(library).highlight(*span(library, lease, CLAUSE), "Ask Quillon"), shelf.files / "notes.md"
    shelf.look()

    with shelf.indexer.yielding(), exporting(out, library):
        export_notes([note], out)
    shelf.write("deed.txt", "The barn is red.")
    shelf.look()

    assert "Quillon" in out.read_text("utf-8") and set(shelf.states()) == {"lease.txt", "deed.txt"}


def test_erasing_a_document_erases_all_that_quotes_it(shelf, library, lease, table):
    other, notes = shelf.add("deed.txt", "The barn is red."), Notes(library)
    both = selected(library, *span(library, other, "barn")) + selected(library, *span(library, lease, CLAUSE))
    answer = Answer("What is zanzibar?", "quotes", text="barn", citations=both)
    assert notes.pin(answer) == notes.pin(answer)
    notes.highlight(*span(library, lease, "Pets"), "Ask Quillon")
    kept = notes.highlight(*span(library, other, "red"))
    secrets = (b"Quillon", b"zanzibar", b"90 euros")
    assert all(secret in stored(shelf.folder) for secret in secrets)
    foreseen = shelf.indexer.removal([lease])

    shelf.indexer.remove([lease])

    assert (foreseen.notes, foreseen.reviews) == (2, 1)
    assert notes.all() == [kept]
    assert not any(secret in stored(shelf.folder) for secret in secrets)
    with pytest.raises(Trouble, match="erased"):
        notes.pin(answer)
