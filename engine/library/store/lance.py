"""The LanceDB tables: their shapes, their indexes and their upkeep. Importing this takes seconds, so do it late.

A row belongs to an edition, and its `key` is the edition and the ordinal in one number.
Rows are only ever added whole editions or batches at a time; the catalogue says which editions count.
"""

import collections
import contextlib
import math
import os
import shutil
import threading
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa
from lancedb.expr import Expr, col, lit
from lancedb.index import FTS, BTree, IvfRq
from lancedb.query import MatchQuery

from engine.library.store.folder import INDEX, SCRATCH, damaged_index, make_private, storing, sync_folder
from engine.library.store.page_rows import ORDINAL_BITS, PassageRow
from engine.processes.workers import Worker
from models.trouble import Trouble

PASSAGE_FIELDS = ["page", "start", "end", "text", "heading", "context", "table", "terms"]
# Up to here an exact scan costs about 60 ms of one core, which is little beside reranking, and misses nothing.
EXACT_ROWS = 40_000
_EFFORT = 0.7  # LanceDB's own 0.5 found 93% of the true top 20 among 34,000 real vectors, and 0.65 found 97%.
_REFINE = 2  # Candidates read at full precision for each one wanted; 4 found no more.
_FRAGMENT_ROWS = 50_000  # Bounds what one compaction rewrites and holds in memory.
MANY_FRAGMENTS = 24  # Small files beyond these slow every search noticeably.
_OLD_VERSIONS = timedelta(minutes=2)  # Spares most searches in other processes a second try.
_OVERDUE_SECONDS = 600  # Versions that were too young to go at the last merge are freed by another after this long.
CACHE_BYTES = 512 << 20, 64 << 20  # Indexes and metadata. The defaults, 6 GB and 1 GB, would swamp a laptop.
_BUILD_SECONDS = 4 * 3600  # A build shows no progress. A million vectors take minutes.
_DURABLE = {"local_fsync": "true"}  # Honoured by create_table and open_table only.

_KEYS = [("key", pa.int64()), ("edition", pa.int64()), ("digest", pa.int64())]
_PASSAGES = pa.schema(
    _KEYS
    + [(name, pa.int32()) for name in ("page", "start", "end")]
    + [(name, pa.string()) for name in ("text", "heading", "context")]
    + [("table", pa.bool_()), ("terms", pa.string()), ("meaning", pa.string())]
)
TERMS = FTS(  # The terms arrive analysed.
    base_tokenizer="whitespace",
    lower_case=False,
    stem=False,
    remove_stop_words=False,
    ascii_folding=False,
    max_token_length=None,
)


def among(column: str, values: Iterable[int]) -> Expr:
    return col(column).isin(sorted(values))


def visible(newest: int, hidden: Collection[int]) -> Expr:
    """Rows that existed when `newest` was the last edition, less the hidden ones."""
    bound = col("edition") <= lit(newest)
    return bound & ~among("edition", hidden) if hidden else bound


def matrix(found: pa.Table) -> np.ndarray:
    vectors = found["vector"].combine_chunks()
    return vectors.flatten().to_numpy().reshape(len(found), vectors.type.list_size)


def schema_for(dimensions: int | None) -> pa.Schema:
    """Of passages, or with `dimensions` of vectors."""
    return pa.schema([*_KEYS, ("vector", pa.list_(pa.float32(), dimensions))]) if dimensions else _PASSAGES


class Lance:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._db: Any = None
        self._open: dict[str, Any] = {}

    def rows(self, name: str, columns: Sequence[str], where: Expr | None = None) -> pa.Table:
        with self._using(name) as table:
            query = table.search().select(list(columns)).limit(None)
            return (query if where is None else query.where(where)).to_arrow()

    def matching(self, name: str, terms: Sequence[str], limit: int, where: Expr | None) -> pa.Table:
        with self._using(name) as table:
            match = MatchQuery(" ".join(terms), "terms")  # type: ignore[call-arg]  # mypy misses pydantic's defaults.
            query = table.search(match).select(["key", *PASSAGE_FIELDS, "_score"])
            return (query if where is None else query.where(where, prefilter=True)).limit(limit).to_arrow()

    def nearest(self, name: str, vector: np.ndarray, limit: int, where: Expr | None, exact: bool) -> pa.Table:
        with self._using(name) as table:
            query = table.search(vector, "vector").distance_type("cosine").select(["key", "_distance"])
            query = query.bypass_vector_index() if exact else query.search_effort(_EFFORT).refine_factor(_REFINE)
            return (query if where is None else query.where(where, prefilter=True)).limit(limit).to_arrow()

    def first(self, name: str) -> dict[str, Any]:
        with self._using(name) as table:
            return table.head(1).to_pylist()[0]

    def census(self, name: str) -> collections.Counter[int]:
        """Rows in each edition. Every column is read, so that damage to any shows."""
        counts: collections.Counter[int] = collections.Counter()
        with self._using(name) as table:
            for batch in table.search().limit(None).to_batches():
                batch.validate(full=True)
                counts.update(batch["edition"].to_pylist())
        return counts

    def pieces(self, name: str) -> Iterator[pa.Table]:
        """Every row, a file's worth at a time."""
        with self._using(name) as table:
            for start in range(0, table.count_rows(), _FRAGMENT_ROWS):
                yield table.search().offset(start).limit(_FRAGMENT_ROWS).to_arrow()

    def create(self, name: str, dimensions: int | None = None) -> None:
        """An empty table of passages, or with `dimensions` of vectors."""
        with self._guard(name):
            make_private(self._folder / INDEX)
            shutil.rmtree(self._path(name), ignore_errors=True)  # Left by an attempt that was interrupted.
            table = self._connection().create_table(name, schema=schema_for(dimensions), storage_options=_DURABLE)
            if not dimensions:
                table.create_index("terms", config=TERMS)
            sync_folder(self._folder / INDEX)

    def add_passages(self, name: str, editions: Iterable[tuple[int, Sequence[PassageRow]]]) -> None:
        rows = [
            ((edition << ORDINAL_BITS) + ordinal, edition, *passage)
            for edition, passages in editions
            for ordinal, passage in enumerate(passages)
        ]
        if rows:
            self.append(name, pa.table([list(column) for column in zip(*rows, strict=True)], schema=_PASSAGES))

    def add_vectors(self, name: str, keys: Sequence[int], digests: Sequence[int], vectors: np.ndarray) -> None:
        packed = pa.FixedSizeListArray.from_arrays(vectors.astype(np.float32).ravel(), vectors.shape[1])
        columns = [keys, [key >> ORDINAL_BITS for key in keys], digests, packed]
        self.append(name, pa.table(columns, schema=schema_for(vectors.shape[1])))

    def append(self, name: str, rows: pa.Table) -> None:
        with self._using(name) as table:
            table.add(rows)

    def delete(self, name: str, editions: Collection[int]) -> None:
        with self._using(name) as table:
            table.delete(among("edition", editions))

    def copy(self, name: str, to: str, editions: Collection[int], dimensions: int | None = None) -> None:
        """A new table with only these editions: no old version, index file or stray file of the others comes along."""
        self.create(to, dimensions)
        where = among("edition", editions)
        with self._using(name) as source, self._using(to) as target:
            if source.count_rows(where.to_sql()):
                target.add(source.search().where(where).limit(None).to_batches())
        self.tidy(to, 0.0)

    def tidy(self, name: str, slack: float) -> None:
        """Bring the indexes up to date once more than `slack` of the rows is outside them, and merge small files.

        Each update costs in proportion to the whole table, so a fixed share keeps the total linear.
        """
        with self._using(name) as table:
            stats = table.stats()
            rows, present = stats["num_rows"], {index.columns[0]: index.name for index in table.list_indices()}
            wanted = {"edition", "key"} if "terms" in present else {"edition", "digest", "vector"}
            main = present.get("terms") or present.get("vector")
            behind = table.index_stats(main).num_unindexed_rows if main else 0
            spare_files = stats["fragment_stats"]["num_fragments"] - 2 * rows // _FRAGMENT_ROWS
            oldest, *newer = table.list_versions()
        overdue = bool(newer) and time.time() - oldest["timestamp"].timestamp() > _OVERDUE_SECONDS
        merge = behind > slack * rows or spare_files > MANY_FRAGMENTS or (overdue and not behind)
        # Its clusters were found in a smaller table. They are found anew each time the table doubles.
        outgrown = merge and "vector" in present and rows.bit_length() > (rows - behind).bit_length()
        dropped = present.pop("vector") if outgrown else None
        lacking = sorted(wanted - present.keys()) if rows > EXACT_ROWS else []
        built = {column: _approximate(rows) if column == "vector" else BTree() for column in lacking}
        if (merge and "vector" in present) or "vector" in built:
            self._rebuild_apart(name, dropped, merge, built)
        elif merge or built:
            self.rebuild(name, dropped, merge, built)

    def rebuild(self, name: str, dropped: str | None, merge: bool, built: Mapping[str, object]) -> None:
        with self._using(name) as table:
            if dropped:
                table.drop_index(dropped)
            if merge:
                options = {"target_rows_per_fragment": _FRAGMENT_ROWS}
                table.optimize(cleanup_older_than=_OLD_VERSIONS, compaction_options=options)
            for column, config in built.items():
                table.create_index(column, config=config)

    def _rebuild_apart(self, *work: object) -> None:
        """LanceDB sorts vectors in its process's temporary folder, which is readable by all and outlasts a kill."""
        with contextlib.closing(Worker("index builder", f"{__name__}:_Builder", self._folder)) as builder:
            builder.call("rebuild", *work, deadline=_BUILD_SECONDS)

    def _path(self, name: str) -> Path:
        return self._folder / INDEX / f"{name}.lance"

    def _connection(self) -> Any:
        with self._lock:
            if self._db is None:
                session = lancedb.Session(*CACHE_BYTES)
                self._db = lancedb.connect(
                    self._folder / INDEX, read_consistency_interval=timedelta(0), session=session
                )
            return self._db

    def _table(self, name: str) -> Any:
        table = self._open.get(name)
        if table is None:
            table = self._open[name] = self._connection().open_table(name, storage_options=_DURABLE)
        return table

    @contextlib.contextmanager
    def _using(self, name: str) -> Iterator[Any]:
        with self._guard(name):
            yield self._table(name)

    @contextlib.contextmanager
    def _guard(self, name: str) -> Iterator[None]:
        try:
            with storing(self._folder):
                yield
        except Trouble:
            self._open.pop(name, None)
            raise
        except (RuntimeError, ValueError) as error:
            self._open.pop(name, None)
            raise damaged_index(self._folder) from error


class _Builder(Lance):
    """Lives in a worker, whose temporary folder is the library's own."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        with storing(folder):
            make_private(folder / SCRATCH)
        os.environ["TMP" if os.name == "nt" else "TMPDIR"] = str(folder / SCRATCH)


def _approximate(rows: int) -> IvfRq:
    # A tenth or less of LanceDB's default training, which takes minutes at a million rows.
    return IvfRq(distance_type="cosine", num_partitions=math.isqrt(rows), sample_rate=40, max_iterations=12)
