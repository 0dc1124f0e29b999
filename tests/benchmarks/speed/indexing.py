"""From the drop until documents are searchable and complete, and how that grows with their number."""

import shutil
import time
from argparse import Namespace
from pathlib import Path

from tests.benchmarks.speed.inputs import emptied, files_in, sample_pages, write_small_files
from tests.benchmarks.speed.processes import measure, peers_in

_POLL_SECONDS = 1.0


def stackroom(args: Namespace) -> dict:
    return _build(args.work, "documents", args.documents)


def peers(args: Namespace) -> dict:
    sample = emptied(args.work / "sample")
    kept, total = sample_pages(args.documents, args.fraction, sample)
    timed = {
        name: measure("peers", "index", name, sample, python=python) for name, python in peers_in(args.work).items()
    }
    return {"pages_timed": kept, "pages": total, **timed}


def tenth(args: Namespace) -> dict:
    return measure("indexing", "drop", emptied(args.work / "scratch"), args.documents, "complete", 10)


def small_files(args: Namespace) -> dict:
    figures = {}
    for name, count in (("few", args.files // 10), ("many", args.files)):
        notes = write_small_files(count, emptied(args.work / "notes"))
        figures[name] = measure("indexing", "drop", emptied(args.work / "scratch"), notes, "complete")
    return figures


def built(work: Path, name: str, documents: Path) -> Path:
    """A complete library of the documents: the one that an earlier row left, if there is one."""
    label = work / f"library-{name}.source"
    if not label.exists() or label.read_text() != str(documents):
        _build(work, name, documents)
    return work / f"library-{name}"


def question_library(args: Namespace, copy: bool = False) -> Path:
    library = built(args.work, "questions", args.questions / "docs")
    return shutil.copytree(library, emptied(args.work / "scratch") / "library") if copy else library


def _build(work: Path, name: str, documents: Path) -> dict:
    label = work / f"library-{name}.source"
    label.unlink(missing_ok=True)
    figures = measure("indexing", "drop", emptied(work / f"library-{name}"), documents, "complete")
    label.write_text(str(documents))
    return figures


def drop(library: str, folder: str, until: str, every: int = 1) -> dict:
    """The clock starts with an open, empty library. Starting the workers and loading the embedder count."""
    from engine.engine import Engine

    files = files_in(Path(folder))[::every]
    figures = {}
    with Engine(Path(library)) as engine:
        engine.indexer.start(watch=False)
        began = time.perf_counter()
        engine.indexer.add(files)
        for state in dict.fromkeys(("searchable", until)):
            while not engine.indexer.wait(state, _POLL_SECONDS):
                pass
            figures[state] = time.perf_counter() - began
        documents = engine.library.documents()
        trouble = engine.indexer.progress().trouble
    if behind := [document.file for document in documents if document.state not in (until, "complete")]:
        raise SystemExit(f"Not {until}, so the time would flatter: {', '.join(behind[:5])}. {trouble or ''}")
    return figures | {"documents": len(documents), "pages": sum(document.pages for document in documents)}
