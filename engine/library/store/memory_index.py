"""The index of an encrypted library. The catalogue holds the rows, and each process copies them to LanceDB in memory.

There is no approximate index and no index of keys: LanceDB builds those through temporary files.
"""

import threading
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import lancedb
import pyarrow as pa

from engine.library.store.catalogue import AMONG, Catalogue, listed
from engine.library.store.folder import damaged_index
from engine.library.store.lance import CACHE_BYTES, MANY_FRAGMENTS, TERMS, Lance, among, schema_for

_STORED_ROWS = 1024  # The most in one stored batch.
_BATCHES_AT_ONCE = 64  # Keeps the catalogue's read connection free while a large table loads.
_LOADED_ROWS = 50_000  # Given to LanceDB together. Bounds what loading holds twice.
_SCANNED_ROWS = 2000  # A search scans this many passages that are outside the keyword index before it updates that.
_OLD_VERSIONS = timedelta(seconds=10)  # Outlasts a search under way. Each old version costs memory.
_PACKING = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


@dataclass
class _Loaded:
    table: Any
    deletions: int  # The catalogue's count when deleted editions were last looked for.
    last: int = 0  # The number of the last batch.
    editions: set[int] = field(default_factory=set)
    searched: bool = False  # Whether it has its keyword index, which a process that only adds never needs.


class MemoryLance(Lance):
    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue.folder)
        self._catalogue = catalogue
        self._db = lancedb.connect("memory://", session=lancedb.Session(*CACHE_BYTES))
        self._loaded: dict[str, _Loaded] = {}
        self._changing = threading.RLock()

    def matching(self, name: str, terms: Sequence[str], limit: int, where: Any) -> pa.Table:
        with self._changing, self._using(name) as table:
            if not self._loaded[name].searched:
                table.create_index("terms", config=TERMS)
                self._loaded[name].searched = True
            elif _unindexed(table) > _SCANNED_ROWS:
                table.optimize(cleanup_older_than=_OLD_VERSIONS)
        return super().matching(name, terms, limit, where)

    def create(self, name: str, dimensions: int | None = None) -> None:
        self._catalogue.write("INSERT OR IGNORE INTO index_tables VALUES (?, ?, 0)", name, dimensions)

    def append(self, name: str, rows: pa.Table) -> None:
        batches = [(name, edition, _packed(part)) for edition, part in _by_edition(rows)]
        with self._catalogue.writing() as db:
            db.executemany("INSERT INTO index_rows VALUES (NULL, ?, ?, ?)", batches)

    def delete(self, name: str, editions: Collection[int]) -> None:
        with self._catalogue.writing() as db:
            db.execute(f"DELETE FROM index_rows WHERE name = ? AND edition {AMONG}", [name, listed(editions)])
            db.execute("UPDATE index_tables SET deletions = deletions + 1 WHERE name = ?", [name])

    def tidy(self, name: str, slack: float) -> None:
        if name not in self._loaded:
            return
        with self._changing, self._using(name) as table:
            stats = table.stats()
            behind = self._loaded[name].searched and _unindexed(table) > slack * stats["num_rows"]
            if behind or stats["fragment_stats"]["num_fragments"] - stats["num_rows"] // _STORED_ROWS > MANY_FRAGMENTS:
                table.optimize(cleanup_older_than=_OLD_VERSIONS)

    def _table(self, name: str) -> Any:
        """With all that any process has stored by now."""
        with self._changing:
            stored = {row["name"]: row for row in self._catalogue.rows("SELECT * FROM index_tables")}
            for dropped in self._loaded.keys() - stored.keys():
                del self._loaded[dropped]
                self._db.drop_table(dropped)
            if name not in stored:
                raise damaged_index(self._folder)
            if name not in self._loaded:
                table = self._db.create_table(name, schema=schema_for(stored[name]["dimensions"]))
                self._loaded[name] = _Loaded(table, stored[name]["deletions"])
            loaded = self._loaded[name]
            if loaded.deletions != stored[name]["deletions"]:
                staying = self._catalogue.column("SELECT DISTINCT edition FROM index_rows WHERE name = ?", name)
                if gone := loaded.editions.difference(staying):
                    loaded.table.delete(among("edition", gone))
                loaded.editions, loaded.deletions = loaded.editions - gone, stored[name]["deletions"]
            for last, rows in self._new_rows(name, loaded.last):
                loaded.table.add(rows)
                loaded.last = last
                loaded.editions.update(rows["edition"].unique().to_pylist())
            return loaded.table

    def _new_rows(self, name: str, last: int) -> Iterator[tuple[int, pa.Table]]:
        """In large pieces, each with the number of its last batch."""
        query = "SELECT number, batch FROM index_rows WHERE name = ? AND number > ? ORDER BY number LIMIT ?"
        parts, count = [], 0
        while batches := self._catalogue.rows(query, name, last, _BATCHES_AT_ONCE):
            for _, batch in batches:
                parts.append(pa.ipc.open_stream(batch).read_all())
                count += len(parts[-1])
            last = batches[-1]["number"]
            if count >= _LOADED_ROWS:
                yield last, pa.concat_tables(parts)
                parts, count = [], 0
        if parts:
            yield last, pa.concat_tables(parts)


def _unindexed(table: Any) -> int:
    return table.index_stats("terms_idx").num_unindexed_rows


def _by_edition(rows: pa.Table) -> Iterator[tuple[int, pa.Table]]:
    """So that erasing a document is deleting whole batches."""
    rows, start = rows.sort_by("key"), 0
    for run in rows["edition"].value_counts().to_pylist():
        end = start + run["counts"]
        for first in range(start, end, _STORED_ROWS):
            # A copy, not a slice, which may be written with its neighbours' bytes as padding.
            yield run["values"], rows.take(pa.array(range(first, min(first + _STORED_ROWS, end))))
        start = end


def _packed(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema, options=None if "vector" in rows.column_names else _PACKING) as stream:
        stream.write_table(rows)
    return sink.getvalue().to_pybytes()
