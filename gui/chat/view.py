"""The Ask view: one conversation, and the box for the next question."""

from __future__ import annotations

import importlib
import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from engine.export.phrases import one_line
from engine.records import Answer, Citation, Done, Event, Operation, Quotes, Step, Words
from gui.chat.composer import Composer
from gui.chat.start import Start
from gui.chat.transcript import COLUMN_WIDTH, Transcript
from gui.chat.unsent import Unsent
from gui.exports import Exports
from gui.library.actions import DocumentActions
from gui.library.history import Saved
from gui.library.shelf import Shelf
from gui.link.bridge import Args, Call
from gui.link.remote import CHAT, ENGINE
from gui.look.controls import Button, centred, column, entry, panel
from gui.look.notices import callout
from gui.look.wording import shortened

if TYPE_CHECKING:
    from gui.chat.turn import Turn

_TITLE_CHARACTERS = 80
_REHEARSAL_MILLISECONDS = 80


def _turn(question: str, kind: str = "answer") -> Turn:
    from gui.chat.turn import Turn  # With Qt's rich text, which the window does not need in order to open.

    return Turn(question, kind)


class ChatView(QWidget):
    cited = Signal(tuple, int)
    revised = Signal(object, object)  # The citations that a turn had, and those it has now.
    tabulate = Signal(str)
    pinned = Signal(Answer)
    carried_on = Signal(Answer)  # In its own view.
    drafted = Signal(str)  # A text to edit.
    changed = Signal()  # The title, or what is saved.

    def __init__(self, shelf: Shelf, actions: DocumentActions, exports: Exports) -> None:
        super().__init__()
        self._shelf, self._bridge, self._exports = shelf, shelf.bridge, exports
        self.conversation: int | None = None
        self.title = ""
        self._call: Call | None = None
        self._waiting: list[Callable[[], None]] = []  # Turns asked while the engine still winds up a stopped one.
        self._editing: Turn | None = None
        self.start = Start(shelf, actions)
        self.transcript = Transcript(self.start)
        self.composer = Composer(shelf)
        cancel = Button("Cancel", partial(self._edit, None), "link")
        self._edit_notice = callout("Asking again replaces that answer and those after it.", cancel)
        self._edit_notice.hide()
        foot = centred(panel(column(self._edit_notice, self.composer)), COLUMN_WIDTH + 16, (16, 4, 16, 16))
        self.setLayout(column(self.transcript, foot, gap=0, grow=self.transcript))
        self.setFocusProxy(self.composer)
        self.composer.submitted.connect(self._submit)
        self.composer.stopped.connect(self.stop)
        self._unsent = Unsent(shelf, lambda: self.conversation, self)
        self.composer.editor.textChanged.connect(self._typed)
        self.start.asked.connect(self.ask)
        shelf.documents_changed.connect(self._look_for_retired)

    @property
    def turns(self) -> list[Turn]:
        return self.transcript.turns

    @property
    def busy(self) -> bool:
        stopped = bool(self.turns) and self.turns[-1].stopped
        return self._call is not None and not stopped

    @property
    def answers(self) -> list[Answer]:
        return [turn.answer for turn in self.turns if turn.answer]

    @property
    def saved(self) -> Saved | None:
        return None if self.conversation is None else Saved("conversation", self.conversation, self.title)

    @property
    def first_question(self) -> str:
        return one_line(self.turns[0].question) if self.turns else self.title

    def rehearse(self) -> None:
        """Load what the first question needs, a step at a time. Just after a drop it would stall a busy computer."""

        def step(remaining: list[Callable[[], object]]) -> None:
            if remaining:
                QTimer.singleShot(_REHEARSAL_MILLISECONDS, self, remaining[0])
                QTimer.singleShot(_REHEARSAL_MILLISECONDS, self, partial(step, remaining[1:]))

        def show_turn() -> None:
            turn = _turn("?")
            turn.add_words("?")
            turn.grab()
            turn.deleteLater()

        step([partial(importlib.import_module, "gui.chat.turn"), lambda: self.transcript.scroller, show_turn])

    def ask(self, question: str) -> None:
        self._ask(question, self._shelf.scope(), confirmed=False)

    def check(self, statement: str) -> None:
        scope = self._shelf.scope()
        turn = _turn(statement, "verification")
        self._begin(turn, CHAT.check, statement, scope)

    def summarise(self, document_id: str, confirmed: bool = False) -> None:
        if document := self._shelf.documents.get(document_id):
            if self.busy:
                self.new()
            if not confirmed:
                self._edit(None)
            turn = _turn(f"Summarise {document.file}", "summary")
            turn.go_ahead.connect(partial(self._go_ahead, turn, partial(self.summarise, document_id, True)))
            self._begin(turn, CHAT.summarise, document_id, confirmed)

    def retitle(self, title: str) -> None:
        self.title = title

    def stop(self) -> None:
        """Takes effect on screen at once. The engine may first have to finish loading a model."""
        if self._call and self.turns and self.turns[-1].running:
            self._call.stop()
            self.turns[-1].stop()
            self.composer.set_busy(False)

    def new(self) -> None:
        if self._call:
            self._call.cancel()
        self._waiting = []
        self._set_call(None)
        self._edit(None)
        self._drop_from(0)
        self.conversation, self.title = None, ""
        self.changed.emit()

    def open(self, saved: Saved) -> None:
        self.new()
        self.conversation, self.title = saved.id, saved.title
        self._set_call(self._bridge.call(CHAT.conversation, saved.id, then=self._load, failed=self._load_failed))
        self.changed.emit()

    def reload(self) -> None:
        if self.saved:
            self.open(self.saved)

    def mark_open(self, citation: Citation | None) -> None:
        for turn in self.turns:
            turn.mark_open(citation)

    def fill_exports(self, menu: QMenu) -> None:
        for name, suffix in (("a Word document", ".docx"), ("PDF", ".pdf"), ("Markdown", ".md")):
            export = partial(self._exports.answers, self.answers, self.title, suffix)
            entry(menu, f"Export as {name}…", export, enabled=bool(self.answers))

    def _ask(
        self, question: str, scope: tuple[str, ...] | None, confirmed: bool, operation: Operation | None = None
    ) -> None:
        turn = _turn(question)
        turn.go_ahead.connect(partial(self._go_ahead, turn, partial(self._ask, question, scope, True, operation)))
        turn.retake.connect(lambda other: self._go_ahead(turn, partial(self._ask, question, scope, False, other)))
        self._begin(turn, CHAT.ask, question, scope, confirmed, operation)

    def _retake(self, turn: Turn, operation: Operation) -> None:
        self._go_ahead(turn, partial(self._ask, turn.question, self._shelf.scope(), False, operation))

    def _go_ahead(self, turn: Turn, ask: Callable[[], None]) -> None:
        """The answer takes the turn's place, unless that would drop later turns."""
        if not self.busy:
            self._editing = turn if turn is self.turns[-1] else None
            ask()

    def _typed(self) -> None:
        asks = not self.composer.checking and bool(self._shelf.documents)
        self._shelf.warm(chat=asks)
        self._unsent.typed(self.composer.editor.toPlainText() * asks)

    def _submit(self, text: str) -> None:
        self._unsent.sent()
        (self.check if self.composer.checking else self.ask)(text)

    def _begin(
        self, turn: Turn, method: Callable[[int, *Args, threading.Event], Iterator[Event]], *args: *Args
    ) -> None:
        """Show the turn, in place of the one being edited. `method` takes the conversation's id, and then `args`."""
        replacing = self._editing is not None
        if self._editing:
            self._drop_from(self.turns.index(self._editing))
        earlier = list(self.turns)

        def prepare() -> None:
            if self.conversation is None:
                self.title = shortened(turn.question, _TITLE_CHARACTERS)
                self._call = self._bridge.call(ENGINE.library.conversations.create, self.title, then=run, failed=fail)
            elif replacing:
                conversation, kept = self.conversation, sum(one.answer is not None for one in earlier)
                truncate = ENGINE.library.conversations.truncate
                self._call = self._bridge.call(
                    truncate, conversation, kept, then=lambda _: run(conversation), failed=fail
                )
            else:
                run(self.conversation)

        def run(conversation: int) -> None:
            self.conversation = conversation
            receive = partial(self._receive, turn)
            self._call = self._bridge.stream(method, conversation, *args, each=receive, then=end, failed=fail)
            if not turn.running:
                self._call.stop()
            self.changed.emit()

        def end(_: object) -> None:
            if turn in self.turns and not turn.answer:
                turn.stop()
            self._go_on()
            self.changed.emit()

        def fail(message: str) -> None:
            if turn in self.turns:
                turn.fail(message)
            self._go_on()

        self._edit(None)
        self._add(turn)
        self.composer.setFocus()
        self._waiting.append(prepare)
        if self._call is None:
            self._go_on()
        self.composer.set_busy(True)

    def _go_on(self) -> None:
        """One call at a time, so that answers are stored in the order in which they stand."""
        self._call = None
        if self._waiting:
            self._waiting.pop(0)()
        self.composer.set_busy(self.busy)

    def _receive(self, turn: Turn, event: Event) -> None:
        if turn not in self.turns:
            return
        if isinstance(event, Done):
            quoted = turn.citations
            turn.finish(event.answer, live=True)
            self.revised.emit(quoted, turn.citations)
            self._order_tabs(turn)
        elif not turn.running:
            return
        elif isinstance(event, Quotes):
            turn.show_quotes(event.citations)
        elif isinstance(event, Step):
            turn.show_step(event.text)
        elif isinstance(event, Words):
            turn.add_words(event.text)

    def _load(self, stored: tuple[list[Answer], dict[str, str]]) -> None:
        """One answer to each turn of the event loop, so that a long conversation opens without a stall."""
        answers, retired = stored
        call = self._call
        if not answers:  # They were erased with their documents.
            self.new()

        def show(position: int) -> None:
            if self._call is not call:
                return
            if position == len(answers):
                self._set_call(None)
                self.changed.emit()
                return
            turn = _turn(answers[position].question, answers[position].kind)
            turn.finish(answers[position], retired)
            # Not confirmed: the documents in scope may no longer be those that were estimated.
            turn.go_ahead.connect(partial(self._go_ahead, turn, partial(self.ask, turn.question)))
            turn.retake.connect(partial(self._retake, turn))
            self._add(turn)
            self._order_tabs(turn)
            QTimer.singleShot(0, self, partial(show, position + 1))

        show(0)

    def _look_for_retired(self) -> None:
        def mark(retired: dict[str, str]) -> None:
            for turn in self.turns:
                turn.mark_retired(retired)

        if any(one.document_id not in self._shelf.documents for turn in self.turns for one in turn.citations):
            self._bridge.call(CHAT.retired, then=mark)

    def _load_failed(self, message: str) -> None:
        self._set_call(None)
        self._bridge.trouble.emit(message)

    def _add(self, turn: Turn) -> None:
        turn.tabulate.connect(self.tabulate)
        turn.carry_on.connect(lambda: self.carried_on.emit(turn.answer))
        turn.drafted.connect(self.drafted)
        turn.edit.connect(partial(self._edit, turn))
        turn.copy.connect(partial(self._copy, turn))
        turn.pin.connect(lambda: self.pinned.emit(turn.answer))
        turn.export.connect(
            lambda suffix: self._exports.answers([turn.answer] if turn.answer else [], turn.question, suffix)
        )
        self.transcript.add(turn)
        turn.cited.connect(self.cited)  # After the transcript has noted where the turn stands.

    def _copy(self, turn: Turn) -> None:
        if turn.answer:
            self._bridge.call(CHAT.answer_text, turn.answer, then=QGuiApplication.clipboard().setText)

    def _order_tabs(self, turn: Turn) -> None:
        """Qt puts new widgets last. An answer belongs just before the question box."""
        stops = [one for one in turn.findChildren(QWidget) if one.focusPolicy() & Qt.FocusPolicy.TabFocus]
        for before, after in pairwise([self._last_stop(), *stops]):
            self.setTabOrder(before, after)

    def _last_stop(self) -> QWidget:
        widget = self.composer.editor.previousInFocusChain()
        while widget and (widget.focusProxy() or not widget.focusPolicy() & Qt.FocusPolicy.TabFocus):
            widget = widget.previousInFocusChain()
        return widget or self

    def _drop_from(self, position: int) -> None:
        for turn in self.transcript.drop_from(position):
            self.revised.emit(turn.citations, ())

    def _edit(self, turn: Turn | None) -> None:
        if turn and self.busy:
            return
        saved = turn is not None and self.conversation is not None
        if turn:
            self.composer.set_checking(turn.kind == "verification")
            self.composer.set_text(turn.question)
        self._editing = turn if saved else None
        self._edit_notice.setVisible(saved)

    def _set_call(self, call: Call | None) -> None:
        self._call = call
        self.composer.set_busy(call is not None)
