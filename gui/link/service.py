"""What the window may ask of the engine process, where one call to the engine is not enough. No Qt here."""

import contextlib
import itertools
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

from engine import privacy
from engine.engine import Engine
from engine.export import files, plain
from engine.library.records import Conversation, Document
from engine.library.upkeep import maintenance as upkeep
from engine.processes.download import download_allowed
from engine.processes.runtimes import Runtimes
from engine.reading.pages import Locked
from engine.records import Answer, Done, Event, Table, TableCell
from engine.search.records import Request
from engine.viewing import Viewer
from gui.link.excerpt import excerpt
from gui.link.news import news
from gui.link.records import MOST_MATCHES, Changes, Excerpt, Models, Opened, OpenTable, Spot, Status
from models.store import bundle
from models.store.installed import ModelStore
from models.trouble import Trouble


class Service:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._store = ModelStore()
        self._engine: Engine | None = None
        self._opening = threading.Lock()
        self._thorough = False

    @property
    def engine(self) -> Engine:
        """Opened on first use, so that a library which does not open can still be repaired."""
        with self._opening:
            if self._engine is None:
                self._engine = Engine(self._folder, self._store)
                self._engine.set_thorough(self._thorough)
            return self._engine

    def method(self, name: str) -> Callable[..., Any]:
        return getattr(self, name) if hasattr(Service, name) else attrgetter(name)(self.engine)

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    # The library.

    def follow(self, known: Sequence[str], stop: threading.Event) -> Iterator[Changes | Status | str]:
        return news(self.engine, known, stop)

    def collect(self, name: str, ids: Sequence[str]) -> None:
        self.engine.library.collections.create(name)
        self.engine.library.collections.add(name, ids)

    def unlock(self, document_id: str, password: str) -> None:
        """Tries it first, so that a wrong password is refused at once and never reaches the reading queue."""
        with contextlib.closing(Viewer(self.engine.library)) as trial:
            trial.passwords[document_id] = password
            trial.layout(document_id)
        self.engine.unlock(document_id, password)

    def privacy(self) -> privacy.PrivacyReport:
        return privacy.report(self._folder)

    def backup(self, file: Path) -> None:
        upkeep.backup(self._folder, file)

    def restore(self, file: Path, folder: Path) -> None:
        upkeep.restore(file, folder)

    def problems(self) -> list[str]:
        return [*upkeep.check(self._folder), *self._store.verify()]

    def repair(self) -> list[str]:
        with self._opening, contextlib.closing(Runtimes(self._store)) as runtimes:
            self.close()
            self._engine = None
            upkeep.repair(self._folder, runtimes)
        return upkeep.check(self._folder)

    # Conversations and tables.

    def history(self, search: str) -> tuple[list[Conversation], list[Table]]:
        library, words = self.engine.library, search.casefold()
        tables = [one for one in library.tables.all() if words in " ".join((one.title, *one.columns)).casefold()]
        return library.conversations.all(search), tables

    def conversation(self, conversation_id: int) -> tuple[list[Answer], dict[str, str]]:
        return self.engine.library.conversations.answers(conversation_id), self.retired()

    def retired(self) -> dict[str, str]:
        """For each document that has left the library's list, how it did so."""
        return {one.id: str(one.retired) for one in self.engine.library.retired()}

    def check(
        self, conversation_id: int, statement: str, scope: tuple[str, ...] | None, stop: threading.Event
    ) -> Iterator[Event]:
        answer = self.engine.verify(Request(statement, scope))
        if not stop.is_set():
            self.engine.library.conversations.append(conversation_id, answer)
            yield Done(answer)

    def summarise(self, conversation_id: int, document_id: str, stop: threading.Event) -> Iterator[Event]:
        return self.engine.summarize(document_id, stop, conversation_id)

    def table(self, table_id: int) -> OpenTable:
        table = self.engine.library.tables.get(table_id)
        retired = tuple(one for one in self.engine.library.retired() if one.id in table.documents)
        return OpenTable(table, retired, self.engine.table_estimate(table))

    def save_table(self, table: Table) -> OpenTable:
        tables = self.engine.library.tables
        if table.id:
            tables.update(table.id, table.title, table.columns, table.documents)
        return self.table(table.id or tables.create(table.title, table.columns, table.documents))

    def rename_table(self, table_id: int, title: str) -> None:
        table = self.engine.library.tables.get(table_id)
        self.engine.library.tables.update(table_id, title, table.columns, table.documents)

    def fill(self, table_id: int, stop: threading.Event) -> Iterator[TableCell]:
        return self.engine.fill(self.engine.library.tables.get(table_id), stop)

    # Exports.

    answer_text = staticmethod(plain.answer_text)
    export_answers = staticmethod(files.export_answers)
    export_matches = staticmethod(files.export_matches)

    def save(self, method: str, out: Path, *args: object) -> None:
        """Runs an export, unless it would replace the file that a document came from."""
        files.check_destination(out, self.engine.library.documents())
        self.method(method)(*args, out)

    def export_table(self, table_id: int, out: Path) -> None:
        table = self.engine.library.tables.get(table_id)
        documents = {one.id: one for one in map(self.engine.library.document, table.documents) if one}
        citations = [citation for cell in table.cells for citation in cell.citations]
        files.export_table(table, documents, self.engine.record(table.documents, citations), out)

    # The viewer.

    def open(self, document_id: str) -> Opened:
        document = self._document(document_id)
        try:
            return Opened(document, self.engine.layout(document_id))
        except Locked:
            return Opened(document, None, "The original pages need the password.", locked=True)
        except Trouble as trouble:
            return Opened(document, None, str(trouble))

    def excerpt(self, document_id: str, spot: Spot) -> Excerpt:
        library = self.engine.library
        return excerpt(
            lambda number: library.page(document_id, number), self._document(document_id).pages, spot.page, spot.start
        )

    def find(self, document_id: str, phrase: str) -> list[Spot]:
        pattern = re.compile(r"\s+".join(map(re.escape, phrase.split())), re.IGNORECASE)
        texts = enumerate(self.engine.library.page_texts(document_id), 1)
        matches = (Spot(number, *match.span()) for number, text in texts for match in pattern.finditer(text))
        return list(itertools.islice(matches, MOST_MATCHES))

    def text_between(self, document_id: str, first: Spot, last: Spot) -> str:
        texts = [self.engine.library.page(document_id, number).text for number in range(first.page, last.page + 1)]
        texts[-1] = texts[-1][: last.end]
        texts[0] = texts[0][first.start :]
        return "\n".join(texts)

    def _document(self, document_id: str) -> Document:
        if document := self.engine.library.document(document_id):
            return document
        raise Trouble("It has been removed from the library. Add it again to open it.")

    # Models.

    def models(self) -> Models:
        return Models(tuple(self._store.offers()), download_allowed())

    def set_thorough(self, thorough: bool) -> None:
        with self._opening:
            self._thorough = thorough
            if self._engine:
                self._engine.set_thorough(thorough)

    def model_files(self, paths: Sequence[Path]) -> list[Path]:
        """Those among dropped files that are models, not documents."""
        return [
            path
            for path in paths
            if os.path.isfile(path) and (path.suffix.lower() == ".gguf" or bundle.is_bundle(path))
        ]

    def install(self, path: Path) -> str:
        """A GGUF file, a model folder or a bundle. Returns what to tell the user."""
        if path.is_dir() or path.suffix.lower() == ".gguf":
            model = self._store.use(self.engine.runtimes.add_model(path).name)
            return f"{model.name} is installed and in use."
        bundle.import_bundle(self._store, path)
        return "The models are installed."

    def export_models(self, file: Path) -> None:
        bundle.export_bundle(self._store, file)
