import io
import tempfile
import threading

import docx
import numpy as np
import pytest

from engine.library.indexing import embedding, indexer, reading
from engine.library.indexing.indexer import Indexer
from engine.library.library import Library
from engine.library.store import lance
from engine.parsing import formats, passages
from engine.processes.runtimes import Runtimes
from models.store.installed import ModelStore
from models.trouble import Trouble
from tests.engine.library.conftest import PATIENCE, eventually, long_text
from tests.engine.library.samples import pdf
from tests.engine.library.stand_ins import FIRST, SECOND, InlineWorker, QuickRuntimes, pages_with_bad_characters


def test_a_folder_of_good_bad_and_oddly_named_files_with_real_workers_and_model(make_shelf, runtimes):
    shelf = make_shelf(runtimes)
    word, saved = docx.Document(), io.BytesIO()
    word.add_paragraph("The lighthouse keeper polishes the lens.")
    word.save(saved)
    shelf.write("good.docx", saved.getvalue())
    shelf.write("cut.docx", saved.getvalue()[:2000])
    shelf.write("合同.pdf", pdf("The cover.", "The tenant feeds the cat every morning."))
    shelf.write("O'Brien #2 100%.PDF", pdf("Granite is quarried in the hills."))
    first = shelf.write("a/report.pdf", pdf("Sales of umbrellas rose."))
    shelf.write("b/report.pdf", pdf("Sales of sandals fell."))
    added = shelf.indexer.add([shelf.files])
    shelf.settle()

    library, progress = shelf.library, shelf.indexer.progress()
    assert (progress.total, progress.complete, progress.failed, progress.message) == (6, 5, 1, "")
    assert library.resolve("cut.docx").error
    assert shelf.holding("lighthouse") == ["good.docx"]
    assert shelf.holding("granite") == ["O'Brien #2 100%.PDF"]
    contract = library.resolve("合同.pdf")
    best = library.index.nearest(runtimes.embed_question("Who looks after the pet?"), 3, None)[0]
    assert (best.document_id, best.passage.page) == (contract.id, 2)
    page = library.page(contract.id, 2)
    assert page.text[best.passage.start : best.passage.end] == best.passage.text
    assert page.boxes(best.passage.start, best.passage.end)[0][0] == pytest.approx(30, abs=1)
    assert library.original(contract.id).read_bytes() == (shelf.files / "合同.pdf").read_bytes()
    with pytest.raises(Trouble, match="2 documents are called"):
        library.resolve("report.pdf")
    assert library.page_texts(library.resolve(str(first)).id) == ["Sales of umbrellas rose."]

    shelf.indexer.remove(added.ids)
    assert library.documents() == [] and shelf.holding("granite") == []
    assert first.exists()


def test_files_that_kill_or_hang_the_reader_fail_alone_and_are_not_tried_again(make_shelf, monkeypatch):
    monkeypatch.setattr(reading, "JOBS", "tests.engine.library.stand_ins:FatalJobs")
    monkeypatch.setattr(indexer, "_MOST_WORKERS", 1)
    shelf = make_shelf(QuickRuntimes())
    shelf.indexer.add([shelf.write("crash.pdf", pdf("One.")), shelf.write("good.txt", "Otters hold hands.")])
    shelf.settle()
    with monkeypatch.context() as patch:
        patch.setattr(reading, "PAGE_DEADLINE", 0.5)
        shelf.add("hang.pdf", pdf("Two."))
    assert shelf.states() == {"crash.pdf": "failed", "good.txt": "complete", "hang.pdf": "failed"}
    assert "stopped unexpectedly" in shelf.library.resolve("crash.pdf").error
    assert "did not respond" in shelf.library.resolve("hang.pdf").error

    monkeypatch.setattr(reading, "JOBS", "engine.library.indexing.jobs:Jobs")  # Would succeed if it were asked.
    shelf.restart()
    assert shelf.indexer.progress().failed == 2
    shelf.indexer.retry(shelf.library.resolve("hang.pdf").id)
    shelf.settle()
    assert shelf.holding("two") == ["hang.pdf"]


def test_a_locked_scan_waits_for_its_password_and_ocr_goes_on_after_a_restart(make_shelf):
    shelf = make_shelf(QuickRuntimes())
    content = pdf(
        "The typed page mentions marmalade.", "The scanned page mentions porridge.", scanned=(2,), password="s3same"
    )
    document = shelf.add("locked.pdf", content)
    assert shelf.indexer.progress().locked == 1
    shelf.indexer.unlock(document, "wrong")
    shelf.settle()
    assert shelf.states() == {"locked.pdf": "locked"}

    shelf.indexer.unlock(document, "s3same")
    assert shelf.indexer.wait("searchable", PATIENCE)
    shelf.indexer.close()
    assert shelf.library.document(document).pending_pages == (2,)
    assert shelf.holding("marmalade") == ["locked.pdf"]
    assert not any(b"s3same" in path.read_bytes() for path in shelf.folder.rglob("*") if path.is_file())

    shelf.restart()
    assert "password" in dict(shelf.library.document(document).unread_pages)[2]
    shelf.indexer.unlock(document, "s3same")
    shelf.settle()
    read = shelf.library.document(document)
    assert (read.state, read.ocr_pages, read.pending_pages, read.unread_pages) == ("complete", (2,), (), ())
    assert shelf.holding("porridge") == ["locked.pdf"]
    assert len(shelf.runtimes.embedded) == len(set(shelf.runtimes.embedded)) == 2


def test_nul_and_lone_surrogates_are_indexed(shelf, monkeypatch):
    monkeypatch.setattr(formats, "read_pages", pages_with_bad_characters)
    document = shelf.add("odd.txt", "anything")
    assert shelf.holding("walrus") == ["odd.txt"]
    assert shelf.library.page(document, 1).text == "The walrus  sleeps \ufffd on the ice."


def test_without_models_documents_are_searchable_and_get_vectors_when_one_arrives(shelf):
    shelf.runtimes.choice, shelf.runtimes.models = None, []
    shelf.add("a.txt", "Herons wade.")
    assert shelf.states() == {"a.txt": "searchable"} and shelf.holding("herons") == ["a.txt"]
    assert "models fetch" in shelf.indexer.progress().trouble
    assert shelf.library.index.embedder is None

    shelf.runtimes.choice, shelf.runtimes.models = FIRST, [FIRST]
    shelf.indexer.pause(False)
    shelf.settle()
    assert shelf.states() == {"a.txt": "complete"} and shelf.indexer.progress().trouble is None
    assert shelf.indexer.stale() is None


def test_an_embedder_that_cannot_start_is_named(shelf, models_folder, tmp_path):
    model = ModelStore(models_folder).chosen("embedder")
    broken = tmp_path / "models" / model.name
    for path in (model.folder / "manifest.json", model.tokenizer):
        copy = broken / path.relative_to(model.folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes())
    shelf.runtimes = Runtimes(ModelStore(broken.parent))
    try:
        shelf.restart()
        shelf.add("a.txt", "Herons wade.")
    finally:
        shelf.runtimes.close()
    assert model.name in shelf.indexer.progress().trouble
    assert shelf.holding("herons") == ["a.txt"]


def test_quitting_halfway_resumes_and_rereads_only_the_edited_file(shelf):
    paths = [shelf.write(f"{n:03}.txt", f"Locker {n} holds a {'tuba' if n == 7 else 'coat'}.") for n in range(300)]
    shelf.indexer.add(paths[:150])
    assert shelf.indexer.wait("searchable", PATIENCE)
    shelf.indexer.pause(True)
    shelf.indexer.add(paths[150:])
    shelf.indexer.close()
    assert len(shelf.library.searchable()) == 150
    InlineWorker.names_read.clear()

    shelf.write("007.txt", "Locker 7 holds a trombone.")
    shelf.restart()
    added = shelf.indexer.add([shelf.files])
    shelf.settle()
    assert sorted(InlineWorker.names_read) == ["007.txt", *(path.name for path in paths[150:])]
    assert (len(added.ids), len(added.known), shelf.indexer.progress().complete) == (300, 299, 300)
    assert (shelf.holding("trombone"), shelf.holding("tuba")) == (["007.txt"], [])


def test_embedding_resumes_inside_a_document_and_no_text_is_embedded_twice(shelf):
    batches = []
    shelf.runtimes.before_batch = lambda: (batches.append(1), len(batches) == 2 and shelf.indexer.pause(True))
    (document,) = shelf.indexer.add([shelf.write("long.txt", long_text("salt", 150))]).ids
    eventually(lambda: len(shelf.runtimes.embedded) == 64)
    shelf.indexer.close()
    assert 0 < shelf.library.document(document).progress < 1 and shelf.library.index.vectors(document) is None

    shelf.restart()
    found = shelf.library.index.passages(document)
    expected = [shelf.runtimes.embed_question(passage.meaning, "first") for passage in found]
    assert np.allclose(shelf.library.index.vectors(document), expected)
    shelf.add("long.txt", long_text("salt", 151))
    assert len(set(shelf.runtimes.embedded)) == len(shelf.runtimes.embedded) <= len(found) + 2


def test_reading_goes_first_then_preferred_documents_and_a_question_holds_work_off(shelf, monkeypatch):
    monkeypatch.setattr(embedding, "_ROUND_PASSAGES", 8)
    unread = []
    shelf.runtimes.before_batch = lambda: unread.append(3 - len(shelf.library.searchable()))
    with shelf.indexer.yielding():
        ids = shelf.indexer.add([shelf.write(f"{t}.txt", long_text(t, 10)) for t in ("tin", "zinc", "lead")]).ids
        shelf.indexer.prefer([ids[2]])
        assert not shelf.indexer.wait("searchable", 0.2) and not InlineWorker.names_read
        assert shelf.indexer.progress().message.startswith("Reading")
    shelf.settle()
    assert "lead" in shelf.runtimes.embedded[0] and set(unread) == {0}


@pytest.mark.parametrize("change", ["embedder", "chunker"])
def test_a_rebuild_waits_to_be_asked_for_and_search_works_throughout(shelf, monkeypatch, change):
    document = shelf.add("long.txt", long_text("salt", 40))
    index, before = shelf.library.index, shelf.library.index.passages(document)
    if change == "embedder":
        shelf.runtimes.choice = SECOND
    else:
        monkeypatch.setattr(passages, "CHUNKER_VERSION", passages.CHUNKER_VERSION + 1)
    monkeypatch.setattr(passages, "PASSAGE_WIDTH", 250)
    shelf.restart()
    index = shelf.library.index
    assert "Rebuild" in shelf.indexer.stale() and index.passages(document) == before

    seen = []
    question = shelf.runtimes.embed_question("salt ledger", "first")
    shelf.runtimes.before_batch = lambda: seen.append(
        (index.embedder, len(index.nearest(question, 999)), len(index.keyword(["salt"], 999)))
    )
    shelf.indexer.reembed()
    shelf.settle()
    assert set(seen) == {("first", len(before), len(before))}
    assert index.embedder == shelf.runtimes.choice.name and shelf.indexer.stale() is None
    assert index.vectors(document).shape == (len(index.passages(document)), shelf.runtimes.choice.dimensions)
    assert len(index.passages(document)) > len(before)
    assert InlineWorker.names_read == ["long.txt"]
    assert len(list((shelf.folder / "index").glob("vectors-*"))) == 1


def test_vectors_of_two_embedders_never_mix(shelf):
    shelf.add("a.txt", "Herons wade.")
    shelf.runtimes.choice, shelf.runtimes.models = SECOND, [SECOND]
    shelf.add("b.txt", "Storks fly.")
    assert shelf.states() == {"a.txt": "complete", "b.txt": "searchable"}
    assert "first" in shelf.indexer.progress().trouble


@pytest.mark.parametrize("exact_rows", [lance.EXACT_ROWS, 300])
def test_scope_filters_before_ranking_with_and_without_the_approximate_index(shelf, monkeypatch, exact_rows):
    monkeypatch.setattr(lance, "EXACT_ROWS", exact_rows)
    big, small = shelf.add("big.txt", long_text("salt", 400)), shelf.add("small.txt", "A pinch of salt and pepper.")
    index, wanted = shelf.library.index, shelf.library.index.passages(big)[123]
    question = shelf.runtimes.embed_question(wanted.meaning, "first")
    assert index.nearest(question, 5, None)[0].passage == wanted
    assert [hit.document_id for hit in index.nearest(question, 1, [small])] == [small]
    assert [hit.document_id for hit in index.keyword(["salt", "ledger"], 1, [small])] == [small]
    assert index.keyword(["salt"], 5, []) == index.nearest(question, 5, ["unknown"]) == index.keyword([], 5) == []


def test_an_earlier_version_does_not_crowd_the_present_one_out(shelf):
    shelf.add("kept.txt", "Terns hover over the harbour, far from any puffins.")
    cited = shelf.add("a.txt", "Puffins dive.")
    shelf.indexer.close()
    shelf.library.catalogue.write("UPDATE documents SET retired = 'replaced' WHERE id = ?", cited)
    index, kept = shelf.library.index, shelf.library.resolve("kept.txt").id
    vector = shelf.runtimes.embed_question("Puffins dive.", "first")
    assert [hit.document_id for hit in (*index.keyword(["puffin"], 1), *index.nearest(vector, 1))] == [kept, kept]


def test_the_approximate_index_appears_by_itself_and_is_trained_again_as_the_library_grows(shelf, monkeypatch):
    trained, approximate, shared = [], lance._approximate, shelf.files / "shared-temporary-folder"
    shared.mkdir()
    tempfile.gettempdir()
    monkeypatch.setenv("TMPDIR", str(shared))
    untouched = shared.stat().st_mtime_ns
    monkeypatch.setattr(lance, "EXACT_ROWS", 260)
    monkeypatch.setattr(lance, "_approximate", lambda rows: (trained.append(rows), approximate(rows))[1])
    for topic, paragraphs in (("salt", 300), ("tin", 20), ("zinc", 300)):
        document = shelf.add(f"{topic}.txt", long_text(topic, paragraphs))
    assert trained == [300, 620] and shared.stat().st_mtime_ns == untouched
    wanted = shelf.library.index.passages(document)[7]
    assert shelf.library.index.nearest(shelf.runtimes.embed_question(wanted.meaning, "first"), 9)[0].passage == wanted


def test_another_reader_sees_documents_whole_while_they_are_added_replaced_and_removed(shelf):
    shelf.add("steady.txt", long_text("salt", 5))
    sizes, failures, done = set(), [], threading.Event()

    def search(library):
        while not done.is_set():
            try:
                hits = library.index.keyword(["ledger"], 999, None)
                assert hits
                sizes.update(sum(h.document_id == d for h in hits) for d in {h.document_id for h in hits})
            except Exception as error:
                failures.append(error)

    with Library(shelf.folder) as other:
        thread = threading.Thread(target=search, args=[other])
        thread.start()
        try:
            for topic in ("tin", "zinc"):
                document = shelf.add("changing.txt", long_text(topic, 5))
            shelf.indexer.remove([document])
        finally:
            done.set()
            thread.join()
        assert other.searchable() is other.searchable() and len(other.searchable()) == 1
        with pytest.raises(Trouble, match="Another Stackroom"):
            Indexer(other, shelf.runtimes).start()
    assert not failures and len(sizes) == 1
