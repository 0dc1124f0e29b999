"""Calls by name, until their callers have services of their own."""

import threading
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

from engine import privacy
from engine.records import Table, TableCell
from gui.link.host import Service
from gui.link.records import OpenTable


class NamedCalls(Service):
    def method(self, name: str) -> Callable[..., Any]:
        return getattr(self, name) if hasattr(NamedCalls, name) else attrgetter(name)(self.engine)

    def call(self, name: str, *args: object) -> Any:
        return self.method(name)(*args)

    def privacy(self) -> privacy.PrivacyReport:
        return privacy.report(self.host.folder)

    def set_thorough(self, thorough: bool) -> None:
        self.host.set_thorough(thorough)

    def table(self, table_id: int) -> OpenTable:
        table = self.engine.library.tables.get(table_id)
        retired = tuple(one for one in self.engine.library.retired() if one.id in table.documents)
        return OpenTable(table, retired, self.engine.table_estimate(table))

    def save_table(self, table: Table) -> OpenTable:
        tables = self.engine.library.tables
        if table.id:
            tables.update(table.id, table.title, table.columns, table.documents)
        return self.table(table.id or tables.create(table.title, table.columns, table.documents))

    def fill(self, table_id: int, stop: threading.Event) -> Iterator[TableCell]:
        return self.engine.fill(self.engine.library.tables.get(table_id), stop)
