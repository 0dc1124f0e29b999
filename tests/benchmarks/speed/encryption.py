"""What a passphrase costs, beside the same library without one.

    python -m tests.benchmarks.speed.encryption [--passages 40000] [--documents 30] [--questions 10]

The library is made up: passages of 150 words drawn by Zipf's law, with random vectors. The models are the installed
ones. Each measurement starts a fresh process; times are by the clock, and in brackets the processor's.
"""

import argparse
import contextlib
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.speed.processes import measure

_PASSPHRASE = "four unrelated plain words"
_WORDS, _VOCABULARY, _DOCUMENT_PASSAGES, _DOCUMENTS_AT_ONCE = 150, 50_000, 100, 200


def _texts(count: int, seed: int, length: int = _WORDS) -> list[str]:
    import numpy as np

    letters = np.random.default_rng(0).integers(97, 123, (_VOCABULARY, 9), np.uint8)
    words = np.array([bytes(row[: 3 + n % 7]).decode() for n, row in enumerate(letters)], object)
    ranks = (_VOCABULARY ** np.random.default_rng(seed).random((count, length))).astype(int) - 1
    return [" ".join(row) for row in words[ranks].tolist()]


def _clocks() -> tuple[float, float]:
    """Seconds since this process began, and the processor's seconds in it and its workers."""
    process, used = psutil.Process(), sum(os.times()[:4])
    for child in process.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            used += sum(child.cpu_times()[:2])
    return time.time() - process.create_time(), used


def _since(start: tuple[float, float]) -> list[float]:
    return [now - then for now, then in zip(_clocks(), start, strict=True)]


def _open(folder: str):
    from engine.engine import Engine
    from engine.library.store import keys
    from engine.library.store.folder import is_encrypted

    return Engine(Path(folder), key=keys.unlock(Path(folder), _PASSPHRASE) if is_encrypted(Path(folder)) else None)


def build(folder: str, passages: int) -> dict:
    import numpy as np

    from engine.library.indexing import spaces
    from engine.library.store import documents, editions, sweeping, vectors, versions
    from engine.library.store.page_rows import ORDINAL_BITS, Cutting, PassageRow, Report, pack
    from engine.parsing.pages import Block, Card, Page

    with _open(folder) as engine:
        catalogue, index, size = engine.library.catalogue, engine.library.index, _DOCUMENT_PASSAGES
        sweeping.prepare(catalogue)
        spaces.open_space(catalogue, engine.store.chosen("embedder"))
        dimensions, chunker = len(engine.runtimes.embed_question("a")), spaces.current_chunker(catalogue, engine.store)
        for first in range(0, passages // size, _DOCUMENTS_AT_ONCE):
            texts = _texts(min(_DOCUMENTS_AT_ONCE * size, passages - first * size), first + 1)
            groups = [list(enumerate(texts[start : start + size], 1)) for start in range(0, len(texts), size)]
            rows = [[PassageRow(hash(t), n, 0, len(t), t, "", "", False, t, t) for n, t in group] for group in groups]
            numbers = editions.add(index, [(chunker.name, some) for some in rows])
            with catalogue.writing() as db:
                for number, group in zip(numbers, groups, strict=True):
                    checksum = catalogue.originals.keep(group[0][1].encode())
                    versions.place(db, versions.Place(f"/{number}.txt", "", ""), checksum, 1)
                    pages = [pack(Page(n, t, (Block("paragraph", 0, len(t)),)))[1] for n, t in group]
                    cutting = Cutting(size, Card(), Report(), [])
                    documents.take_reading(db, versions.id_for(checksum), pages, cutting)
                    documents.show(db, versions.id_for(checksum), cutting, number)
            keys = [(number << ORDINAL_BITS) + ordinal for number in numbers for ordinal in range(size)]
            made = np.random.default_rng(first).standard_normal((len(keys), dimensions), np.float32)
            made /= np.linalg.norm(made, axis=1, keepdims=True)
            wanted = [vectors.Wanted(key, key, "") for key in keys]
            vectors.add(index, vectors.working_space(catalogue), wanted, dict(zip(keys, made, strict=True)))
            vectors.note_filled(catalogue, vectors.working_space(catalogue), dict.fromkeys(numbers, 1))
    return {}


def tidy(folder: str) -> dict:
    from engine.library.store import sweeping

    with _open(folder) as engine:
        for name in sweeping.tables(engine.library.catalogue):
            engine.library.index.lance.tidy(name, 0.0)
    return {}


def encrypt(folder: str) -> dict:
    from engine.library.store import conversion

    conversion.encrypt(Path(folder), _PASSPHRASE)
    return {"encrypt": _clocks()}


def ask(folder: str, count: int) -> dict:
    """Each is searched and quoted. Writing an answer takes as long either way, and would hide a cost."""
    from engine.search.records import Request

    with _open(folder) as engine:
        assert engine.search(Request("Where is it?")).passages
        figures, times = {"start to first search": _clocks()}, []
        for text in _texts(count + 1, 0, 8):
            start = _clocks()
            list(engine.ask(Request(f"What is {text}?"), quotes_only=True))
            times.append(_since(start))
        resident = psutil.Process().memory_info().rss
    return figures | {"question": [statistics.median(kind) for kind in zip(*times[1:], strict=True)], "rss": resident}


def add(folder: str, files: str) -> dict:
    with _open(folder) as engine:
        start = _clocks()
        ids = engine.indexer.add([files]).ids
        engine.indexer.wait("complete")
        assert {engine.library.document(one).state for one in ids} == {"complete"}
        return {"indexing": _since(start)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--passages", type=int, default=40_000)
    parser.add_argument("--documents", type=int, default=30, help="added to that library; 10 paragraphs each")
    parser.add_argument("--questions", type=int, default=10)
    parser.add_argument("--encrypted-only", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        plain, encrypted, files = (Path(name, part) for part in ("plain", "encrypted", "files"))
        files.mkdir()
        for number in range(options.documents):
            (files / f"{number}.txt").write_text(".\n\n".join(_texts(10, 10**6 + number, 60)))
        measure("encryption", "build", plain, options.passages)
        shutil.copytree(plain, encrypted)
        print("encrypt: {:.1f} s ({:.1f})".format(*measure("encryption", "encrypt", encrypted)["encrypt"]), flush=True)
        for folder in [encrypted] if options.encrypted_only else [encrypted, plain]:
            if folder == plain:
                measure("encryption", "tidy", plain)
            figures = measure("encryption", "ask", folder, options.questions)
            memory = figures.pop("rss") / 1e9, figures.pop("peak_pss") / 1e9
            figures |= (
                {"indexing": measure("encryption", "add", folder, files)["indexing"]} if options.documents else {}
            )
            print(f"{folder.name}, {options.passages:,} passages")
            for what, (seconds, processor) in figures.items():
                print(f"  {what}: {seconds:.2f} s ({processor:.2f})")
            print("  memory: {:.2f} GB in the engine; {:.2f} GB at the peak, with models".format(*memory), flush=True)


if __name__ == "__main__":
    main()
