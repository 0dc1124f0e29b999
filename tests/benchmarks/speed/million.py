"""Recall and fusion in a very large library, made of perturbed copies of real passages and vectors."""

import statistics
import time
from argparse import Namespace
from pathlib import Path

from tests.benchmarks.speed.indexing import built, question_library
from tests.benchmarks.speed.inputs import answerable, emptied
from tests.benchmarks.speed.processes import measure

_QUESTIONS, _DEPTH = 30, 20
_DOCUMENT_PASSAGES = 500  # About those of a 130-page report.
_DOCUMENTS_AT_ONCE = 100
_WORDS = 20  # Of each passage. Whole texts would make the build several times as long.
_NOISE = 0.5  # The length of the random part beside a unit vector: a copy has a cosine near 0.9 with its original.


def passages(args: Namespace) -> dict:
    sources = [built(args.work, "documents", args.documents), question_library(args)]
    asked, figures = answerable(args.questions, _QUESTIONS), {}
    for name, count in (("few", args.passages // 50), ("many", args.passages)):
        folder = emptied(args.work / "scratch")
        made = measure("million", "build", folder, sources, count, asked)
        figures[name] = measure("million", "search", folder, asked, made.pop("exact")) | {"build": made}
    emptied(args.work / "scratch")
    return figures


def _real(sources: list[str]) -> tuple[list[list[str]], object]:
    import numpy as np

    from engine.library.library import Library

    terms, vectors = [], []
    for source in sources:
        with Library(Path(source)) as library:
            for key in library.searchable():
                if (found := library.index.vectors(key)) is not None:
                    terms += [passage.terms.split() for passage in library.index.passages(key)]
                    vectors.append(found)
    return terms, np.concatenate(vectors)


def build(folder: str, sources: list[str], count: int, asked: list[str]) -> dict:
    """Writes the catalogue and the tables directly, and leaves the indexes to the library's own upkeep.

    Each question's true nearest passages are worked out here with numpy, apart from the code that is measured.
    """
    import numpy as np

    from engine.engine import Engine
    from engine.library.indexing import spaces
    from engine.library.store.lance import ORDINAL_BITS
    from engine.library.store.vectors import working_space

    terms, real = _real(sources)
    chance, size, began = np.random.default_rng(0), min(_DOCUMENT_PASSAGES, count), time.perf_counter()
    numbers, cosines, table = range(1, count // size + 1), [], "passages-00000000"
    with Engine(Path(folder)) as engine:
        catalogue, lance = engine.library.catalogue, engine.library.index.lance
        questions = np.stack([engine.runtimes.embed_question(question) for question in asked])
        spaces.open_space(catalogue, engine.store.chosen("embedder"))
        with catalogue.writing() as db:
            db.execute("UPDATE spaces SET dimensions = ?", [real.shape[1]])
            db.execute("UPDATE library SET passages = ?", [table])
            db.executemany("INSERT INTO editions VALUES (?, ?, '', 1)", [(number, size) for number in numbers])
            db.executemany(
                "INSERT INTO documents (id, checksum, file, path, size, added, state, pages, edition)"
                " VALUES (?1, ?1, ?1, ?1, 0, 0, 'complete', 1, ?2)",
                [(f"d{number}", number) for number in numbers],
            )
        space = working_space(catalogue)
        lance.create(table)
        lance.create(space.table, real.shape[1])
        for first in range(0, len(numbers), _DOCUMENTS_AT_ONCE):
            editions = numbers[first : first + _DOCUMENTS_AT_ONCE]
            originals = chance.integers(len(real), size=len(editions) * size)
            noise = chance.standard_normal((len(originals), real.shape[1]), np.float32)
            vectors = real[originals] + noise * np.float32(_NOISE / real.shape[1] ** 0.5)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            cosines.append(questions @ vectors.T)
            keys = [(edition << ORDINAL_BITS) + ordinal for edition in editions for ordinal in range(size)]
            rows = []
            for key, original, place in zip(keys, originals.tolist(), chance.random(len(keys)).tolist(), strict=True):
                start = int(place * max(0, len(terms[original]) - _WORDS))
                text = " ".join(terms[original][start : start + _WORDS])
                rows.append((key, 1, 0, len(text), text, "", "", False, text, ""))
            lance.add_passages(table, [(e, rows[n * size : (n + 1) * size]) for n, e in enumerate(editions)])
            lance.add_vectors(space.table, keys, keys, vectors)
        for name in (table, space.table):
            lance.tidy(name, 0.0)
    nearest = np.argpartition(-np.concatenate(cosines, axis=1), _DEPTH - 1, axis=1)[:, :_DEPTH]
    exact = [[f"d{at // size + 1}/{at % size}" for at in row] for row in nearest.tolist()]
    return {"passages": len(numbers) * size, "real": len(real), "seconds": time.perf_counter() - began, "exact": exact}


def search(folder: str, asked: list[str], exact: list[list[str]]) -> dict:
    from engine.engine import Engine
    from engine.search.records import Request

    seconds, recalls = [], []
    with Engine(Path(folder)) as engine:
        engine.warm(chat=False)
        engine.search(Request("What is here?"), top=0)
        for question, truth in zip(asked, exact, strict=True):
            _understand, *stages, rerank = engine.search(Request(question), top=0).explanation.stages
            assert rerank.name == "Rerank" and stages[-1].candidates
            began = time.perf_counter()
            vector = engine.runtimes.embed_question(question)
            # Embedding the question takes as long at any size, and would make the ratio look better than it is.
            seconds.append(sum(stage.seconds for stage in stages) - (time.perf_counter() - began))
            found = {f"{hit.document_id}/{hit.ordinal}" for hit in engine.library.index.nearest(vector, _DEPTH)}
            recalls.append(len(found.intersection(truth)) / _DEPTH)
    return {"seconds": statistics.median(seconds), "recall": statistics.mean(recalls), "questions": len(asked)}
