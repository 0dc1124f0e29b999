"""What the window knows about the open library, kept up to date by the engine, and which documents are in scope."""

import time

from PySide6.QtCore import QObject, QTimer, Signal

from engine.library.records import Document
from engine.matter.filters import Filter
from engine.text.counts import counted
from gui.link.bridge import Bridge, Call
from gui.link.records import Changes, Models, Selection, Status
from gui.link.remote import ENGINE, LIBRARY
from gui.look.theme import preferences
from gui.look.wording import filter_parts, shortened

_WARM_SECONDS = 60  # Well inside the time after which an idle model is unloaded.
_SETTLE_MILLISECONDS = 80  # A large library arrives in many messages; the panels redraw once for several.
_COMPILER_MILLISECONDS = 3000  # Between looks at llama.cpp, while it is being compiled.


class Shelf(QObject):
    documents_changed = Signal()
    status_changed = Signal()
    models_changed = Signal()
    scope_changed = Signal()
    selection_changed = Signal()
    selection_used = Signal()  # It has become a source or a highlight, and the viewer should drop it.
    notice = Signal(str)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge.parent())
        self.bridge = bridge
        self.documents: dict[str, Document] = {}
        self.status: Status | None = None  # None until the library is open.
        self.failure = ""  # Why it did not open.
        self.models: Models | None = None
        self.ticked: set[str] = set()
        self.collection = ""
        self.filter = Filter()
        self.selection: Selection | None = None
        self._warm_until: dict[bool, float] = {}
        self._following: Call | None = None
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self.documents_changed)
        self._compiling = QTimer(self, singleShot=True, interval=_COMPILER_MILLISECONDS)
        self._compiling.timeout.connect(self.load_models)
        self.documents_changed.connect(self.scope_changed)
        bridge.restarted.connect(self.follow)

    def follow(self) -> None:
        self.pause("")
        self.load_models()
        self._following = self.bridge.stream(
            LIBRARY.follow, tuple(self.documents), each=self._receive, failed=self.pause
        )

    def pause(self, failure: str) -> None:
        if self._following:
            self._following.cancel()
        self.status, self.failure = None, failure
        self.status_changed.emit()

    def foresee_models(self) -> None:
        """Learn before the window shows whether this is a first start: the engine would say so a second too late.

        The store is slow to import, so it is not asked where a chat model was present the last time.
        """
        if not preferences().value("had_chat_model", False, bool):
            from models.store.edition import download_switch
            from models.store.installed import ModelStore

            if (store := ModelStore()).choice("chat"):
                preferences().setValue("had_chat_model", True)
            else:
                self._set_models(Models(tuple(store.offers()), not download_switch()))

    def load_models(self) -> None:
        self.bridge.call(LIBRARY.models, then=self._set_models)

    def warm(self, chat: bool) -> None:
        """Have the models loaded while the user is still typing."""
        if self.documents and time.monotonic() > self._warm_until.get(chat, 0):
            self._warm_until[chat] = time.monotonic() + _WARM_SECONDS
            self.bridge.call(
                ENGINE.warm, chat, failed=lambda message: None
            )  # The question itself will report the cause.

    @property
    def collections(self) -> dict[str, tuple[str, ...]]:
        return self.status.collections if self.status else {}

    def collected(self) -> list[Document]:
        """The documents of the chosen collection, or all."""
        if not self.collection:
            return list(self.documents.values())
        return [self.documents[id] for id in self.collections.get(self.collection, ()) if id in self.documents]

    def shown(self) -> list[Document]:
        """Those of them that meet the filter."""
        return list(filter(self.filter.holds, self.collected())) if self.filter else self.collected()

    def scope(self) -> tuple[str, ...] | None:
        """The ticked documents, else those of the chosen collection and filter, else None for the whole library."""
        if self.ticked:
            return tuple(id for id in self.documents if id in self.ticked)
        return tuple(document.id for document in self.shown()) if self.collection or self.filter else None

    def scope_text(self) -> str:
        if len(self.ticked) == 1:
            return "Only " + shortened(self.documents[next(iter(self.ticked))].name, 28)
        if self.ticked:
            return counted(len(self.ticked), "ticked document")
        if parts := [*filter(None, [self.collection]), *(words for words, _ in filter_parts(self.filter))]:
            return f"{shortened(parts[0], 24) if len(parts) == 1 else 'Filtered'} ({len(self.shown()):,})"
        return "All documents"

    def tick(self, ids: list[str], on: bool = True) -> None:
        self.ticked = (self.ticked | set(ids)) & self.documents.keys() if on else self.ticked - set(ids)
        self.scope_changed.emit()

    def choose_collection(self, name: str) -> None:
        """Also clears the filter, and the ticks, which might otherwise be out of sight."""
        self.collection = name
        self.set_filter(Filter())

    def set_filter(self, wanted: Filter) -> None:
        self.filter, self.ticked = wanted, set()
        self.documents_changed.emit()

    def select(self, selection: Selection | None) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def _set_models(self, models: Models) -> None:
        if self.models and models.writes and not self.models.writes:
            self._warm_until.clear()
            self.warm(chat=True)  # A new chat model is tested before its first answer, which need not wait for that.
        self.models = models
        if models.llama and not models.llama.failure:
            self._compiling.start()
        preferences().setValue("had_chat_model", models.has("chat"))
        self.models_changed.emit()

    def _receive(self, news: Changes | Status | str) -> None:
        if isinstance(news, str):
            self.notice.emit(news)
        elif isinstance(news, Changes):
            self._apply(news)
        else:
            regrouped = news.collections != self.collections
            self.status = news
            if self.collection and self.collection not in news.collections:
                self.choose_collection("")
            elif regrouped:
                self.documents_changed.emit()
            self.status_changed.emit()

    def _apply(self, changes: Changes) -> None:
        self.documents.update((document.id, document) for document in changes.documents)
        gone = [self.documents.pop(id) for id in changes.gone if id in self.documents]
        if unticked := {document.path for document in gone if document.id in self.ticked}:
            # A changed file is a new document, and keeps its tick.
            successors = {document.id for document in self.documents.values() if document.path in unticked}
            self.ticked = (self.ticked & self.documents.keys()) | successors
        if not self._settle.isActive():
            self._settle.start()
