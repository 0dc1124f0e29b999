"""What the library knows of the user's folders: which are watched, and which files were skipped or removed."""

import sqlite3
from collections.abc import Collection, Iterable
from pathlib import Path

from engine.library.store.catalogue import Catalogue
from engine.library.store.versions import Place

_UNDER = "path >= ?1 AND path < ?1 || char(1114111)"


def folders(catalogue: Catalogue) -> list[Path]:
    names = catalogue.column("SELECT folder FROM watched ORDER BY folder")
    return [Path(name.decode("utf-8", "surrogatepass")) for name in names]


def add(catalogue: Catalogue, folder: Path) -> None:
    catalogue.write("INSERT OR IGNORE INTO watched VALUES (?)", _stored_name(folder))


def discard(catalogue: Catalogue, folder: Path) -> None:
    catalogue.write("DELETE FROM watched WHERE folder = ?", _stored_name(folder))


def places(catalogue: Catalogue, prefix: str) -> list[Place]:
    rows = catalogue.rows(f"SELECT path, stamp, device, archive FROM paths WHERE {_UNDER} AND NOT gone", prefix)
    return [Place(*row) for row in rows]


def archives(catalogue: Catalogue) -> list[str]:
    return catalogue.column("SELECT DISTINCT archive FROM paths WHERE archive IS NOT NULL")


def members(catalogue: Catalogue, archive: str) -> dict[str, str]:
    """The document at each path that leads into the archive."""
    rows = catalogue.rows("SELECT path, document FROM paths WHERE archive = ? AND NOT gone", archive)
    return {row["path"]: row["document"] for row in rows}


def skipped(catalogue: Catalogue, prefix: str = "") -> list[tuple[str, str]]:
    rows = catalogue.rows(f"SELECT path, reason FROM skipped WHERE {_UNDER} ORDER BY path", prefix)
    return [(path, reason) for path, reason in rows]


def skip(db: sqlite3.Connection, entries: Iterable[tuple[str, str]]) -> None:
    db.executemany("INSERT OR REPLACE INTO skipped VALUES (?, ?)", entries)


def unskip(db: sqlite3.Connection, entries: Iterable[tuple[str, str]]) -> None:
    db.executemany("DELETE FROM skipped WHERE path = ? AND reason = ?", entries)


def unskip_under(db: sqlite3.Connection, prefix: str) -> None:
    db.execute(f"DELETE FROM skipped WHERE {_UNDER}", [prefix])


def note_devices(db: sqlite3.Connection, moved: Collection[Place]) -> None:
    db.executemany("UPDATE paths SET device = ?1 WHERE path = ?2 OR archive = ?2", [(p.device, p.path) for p in moved])


def _stored_name(folder: Path) -> bytes:
    return str(folder).encode("utf-8", "surrogatepass")
