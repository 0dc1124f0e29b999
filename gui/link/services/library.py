"""The list of documents, and what is saved beside them."""

import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.library.records import Conversation
from engine.processes.download import download_allowed
from engine.records import Table
from engine.review.corrections import period_between
from engine.viewing import try_password
from gui.link.host import Service
from gui.link.records import Changes, Models, Status
from gui.link.services.news import news
from models import llama_setup
from models.store.bundle_parts import is_bundle


class LibraryService(Service):
    period = staticmethod(period_between)

    def follow(self, known: Sequence[str], stop: threading.Event) -> Iterator[Changes | Status | str]:
        return news(self.engine, known, stop)

    def collect(self, name: str, ids: Sequence[str]) -> None:
        self.engine.library.collections.create(name)
        self.engine.library.collections.add(name, ids)

    def try_password(self, document_id: str, password: str) -> None:
        try_password(self.engine.library, document_id, password)

    def unlock(self, document_id: str, password: str) -> None:
        """Tries it first, so that a wrong password is refused at once and never reaches the reading queue."""
        self.try_password(document_id, password)
        self.engine.unlock(document_id, password)

    def history(self, search: str) -> tuple[list[Conversation], list[Table]]:
        library, words = self.engine.library, search.casefold()
        tables = [one for one in library.tables.all() if words in " ".join((one.title, *one.columns)).casefold()]
        return library.conversations.all(search), tables

    def rename_table(self, table_id: int, title: str) -> None:
        table = self.engine.library.tables.get(table_id)
        self.engine.library.tables.update(table_id, title, table.columns, table.documents)

    def model_files(self, paths: Sequence[Path]) -> list[Path]:
        """Those among dropped files that are models, not documents."""
        return [path for path in paths if os.path.isfile(path) and (path.suffix.lower() == ".gguf" or is_bundle(path))]

    def models(self) -> Models:
        return Models(tuple(self.host.store.offers()), download_allowed(), llama_setup.pending())
