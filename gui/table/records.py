"""What the window and the engine process exchange about tables."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.records import Table
from gui.link.remote import remote

if TYPE_CHECKING:
    from gui.table.service import TableService

TABLES: TableService = remote("gui.table.service:TableService")
NO_TABLE = Table(0, "", (), ())
Place = tuple[str, str]  # A document's id and a column.


@dataclass(frozen=True)
class OpenTable:
    table: Table
    names: dict[str, str] = field(default_factory=dict)  # Of its documents.
    seconds: float = 0.0  # A guess, to fill what is missing.
