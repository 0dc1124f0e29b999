"""What the Timeline and Review views share: a job that can be stopped and resumed, and its entries to go through."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QMenu, QStackedWidget, QWidget

from engine.records import Entries, Entry, EntryKind, Job
from engine.review.entries import KINDS, tally
from engine.review.pace import Pace
from engine.text.counts import counted, duration
from gui.entries.editor import Editor
from gui.entries.listing import EntryList, described
from gui.exports import Exports
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.remote import ENGINE, remote
from gui.look.controls import (
    STRETCH,
    Button,
    Field,
    Placeholder,
    column,
    entry,
    label,
    panel,
    progress_bar,
    row,
    switch,
)
from gui.look.notices import announce

if TYPE_CHECKING:
    from gui.entries.service import EntryService

ENTRIES: EntryService = remote("gui.entries.service:EntryService")
_ALL, _UNCHECKED, _DOUBTFUL = "All", "Not checked", "Doubtful"
_TICK_MILLISECONDS = 2000


class EntriesView(QWidget):
    """It shows what has been read of the documents in scope. Nothing more is read until it is started."""

    cited = Signal(tuple, int)
    read = Signal(str)

    STEP: ClassVar[str]  # What is read, one at a time.
    SHOWN: ClassVar[tuple[EntryKind, ...]]
    FORMATS: ClassVar[dict[str, str]]

    def __init__(self, shelf: Shelf, exports: Exports, head: QLayout, field: Field, waiting: Placeholder) -> None:
        """`field` is the one in `head` whose words are part of the job."""
        super().__init__()
        self._shelf, self._bridge, self._exports, self._waiting = shelf, shelf.bridge, exports, waiting
        self._invitation = waiting.title.text(), waiting.text.text()
        self._field, self._typed = field, ""
        self.found: Entries | None = None
        self._loading: Call | None = None
        self._running: Call | None = None
        self._state, self._pace = _ALL, Pace(0)
        self._ticks = QTimer(self, interval=_TICK_MILLISECONDS)
        self.list, self._notes = EntryList("Entries", self._fill_entry_menu), label(kind="small")
        self.words = Field("Filter entries", glyph="search")
        self.words.setClearButtonEnabled(True)
        self.state = Button(_ALL, kind="quiet", glyph="filter").opens(self.fill_states)
        self._check = Button("Check", self.toggle_check, glyph="check")
        self._correct = Button("Correct", self.correct, glyph="edit")
        for button, key in ((self._check, "Space"), (self._correct, "F2")):
            button.setToolTip(f"Or press {key} in the list")
        export = Button("Export", glyph="export").opens(self.fill_exports)
        tools = row(self._check, self._correct, STRETCH, export, gap=6)
        filters = row(self.words, self.state, gap=4, grow=self.words)
        self._work = panel(column(filters, self.list, self._notes, tools, grow=self.list))
        self._body = QStackedWidget()
        self._body.addWidget(waiting)
        self._body.addWidget(self._work)
        self.status, self._bar = label(kind="muted"), progress_bar("Read so far")
        self.run = Button("Start", self._toggle, "primary", "play")
        foot = row(self.status, self.run, grow=self.status)
        self.setLayout(column(head, self._body, self._bar, foot, margins=(16, 4, 16, 12), grow=self._body))
        self.setFocusProxy(field)
        field.editingFinished.connect(self._retyped)
        self.words.textChanged.connect(self._refresh_list)
        self.list.opened.connect(self._open)
        self.list.pressed.connect(lambda key: self.correct() if key == Qt.Key.Key_F2 else self.toggle_check())
        self.list.selectionModel().currentChanged.connect(self._refresh)
        self._ticks.timeout.connect(self._refresh)
        shelf.scope_changed.connect(self._follow)

    def job(self) -> Job | None:
        raise NotImplementedError

    @property
    def busy(self) -> bool:
        return self._running is not None

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def reload(self, start: bool = False) -> None:
        self._halt()
        if job := self.job():
            self._loading = self._bridge.call(ENGINE.entries, job, then=partial(self._show, start), failed=self._fail)
        if not (job and self.found and job == self.found.job):
            self._show(False, None)

    def forget(self) -> None:
        """Nothing of a document that is being erased stays on screen."""
        self._halt()
        self._show(False, None)

    def stop(self) -> None:
        if self._running:
            self._running.stop()

    def toggle_check(self) -> None:
        if one := self.list.entry:
            self._store(replace(one, checked=not one.checked))

    def correct(self) -> None:
        def stored(now: Entry | None) -> None:
            editor.accept()
            self._put(now)

        def save(kind: EntryKind, date: str, text: str) -> None:
            self._bridge.call(ENTRIES.correct, before, kind, date, text, then=stored, failed=editor.refuse)

        if one := self.list.entry:
            before, editor = one, Editor(self, one, save)
            editor.open()

    def fill_states(self, menu: QMenu) -> None:
        for state in (_ALL, *(KINDS[kind] for kind in self.SHOWN), _UNCHECKED, _DOUBTFUL):
            entry(menu, state, partial(self._choose, state), state == self._state)

    def fill_exports(self, menu: QMenu) -> None:
        for suffix, words in self.FORMATS.items():
            entry(menu, words, partial(self.export, suffix), enabled=bool(self.found and self.found.entries))

    def export(self, suffix: str) -> None:
        if self.found:
            self._exports.entries(self.found.job, suffix)

    def _fill_entry_menu(self, menu: QMenu) -> None:
        if one := self.list.entry:
            entry(menu, "Checked", self.toggle_check, one.checked)
            entry(menu, "Correct…", self.correct)
            if one.corrected:
                entry(
                    menu,
                    "Return to the automatic entry",
                    partial(self._store, replace(one, corrected=False, checked=False)),
                )

    def _retyped(self) -> None:
        if (typed := " ".join(self._field.text().split())) != self._typed:
            self._typed = typed
            self.reload()

    def _follow(self) -> None:
        if self.isVisible() and not self.busy:
            self.reload()

    def _halt(self) -> None:
        for call in filter(None, (self._loading, self._running)):
            call.cancel()
        self._loading = self._running = None
        self._ticks.stop()

    def _toggle(self) -> None:
        self.stop() if self.busy else self.reload(start=True)

    def _show(self, start: bool, found: Entries | None) -> None:
        self.found, self._loading = found, None if found else self._loading
        self._waiting.say(*self._invitation)
        self.list.names.clear()
        self.list.names.update(found.names if found else {})
        self._pace = Pace(found.seconds / max(1, found.left) if found else 0)
        if found and found.left and start:
            self._running = self._bridge.stream(
                ENGINE.work_on, found.job, each=self._arrive, then=self._end, failed=self._fail
            )
            self._ticks.start()
        self._refresh_list()

    def _end(self, _: object) -> None:
        self.reload()
        announce(self, tally(self.found.entries) if self.found else "")

    def _fail(self, message: str) -> None:
        self.forget()
        self._waiting.say("That could not be done", message)
        announce(self, message)

    def _arrive(self, one: Entry) -> None:
        self._pace.note_step()
        if self.found:
            entries = sorted((*self.found.entries, one), key=lambda one: (not one.date, one.date))
            self.found = replace(self.found, entries=tuple(entries), left=self.found.left - 1)
        self._refresh_list()

    def _store(self, one: Entry) -> None:
        self._bridge.call(ENGINE.library.entries.review, one, then=self._put)

    def _put(self, now: Entry | None) -> None:
        """At once, though its place and its other sources are known only when all is put together again."""
        if self.found and now:
            self.found = replace(
                self.found, entries=tuple(now if one.key == now.key else one for one in self.found.entries)
            )
            self._refresh_list()
            self._follow()

    def _choose(self, state: str) -> None:
        self._state = state
        self._refresh_list()

    def _passes(self, one: Entry) -> bool:
        states = {_ALL: True, _UNCHECKED: not one.checked, _DOUBTFUL: one.doubtful and not one.checked}
        text = f"{described(one)} {one.date} {self.list.names.get(one.document_id)}".casefold()
        holds = self._state == KINDS[one.kind] or (states.get(self._state, False) and one.kind != "left_out")
        return holds and all(word in text for word in self.words.text().casefold().split())

    def _refresh_list(self) -> None:
        entries = self.found.entries if self.found else ()
        self.list.show_entries(list(filter(self._passes, entries)))
        self._body.setCurrentWidget(self._work if entries else self._waiting)
        self.state.say(self._state)
        switch(self.state, self._state != _ALL)
        self._notes.setText("\n".join(self.found.notes if self.found else ()))
        self._notes.setVisible(bool(self._notes.text()))
        self._refresh()

    def _refresh(self) -> None:
        found, one = self.found, self.list.entry
        done, left = (len(found.entries), found.left) if found else (0, 0)
        if self.busy and left:
            status = f"{counted(left, self.STEP)} to go, {duration(self._pace.seconds_left(left))}."
        elif found and left:
            status = f"{counted(left, self.STEP)} to read, {duration(found.seconds)}."
        else:
            status = (
                "Looking through the documents…"
                if self._loading and not found
                else ""
                if done or not found
                else f"There is no {self.STEP} to read."
            )
        self.status.setText(f"{tally(found.entries)} {status}" if found and done and not self.busy else status)
        self._bar.setValue(1000 * self._pace.done // max(1, self._pace.done + left))
        self._bar.setVisible(self.busy)
        self.run.say(*(("Stop", "stop") if self.busy else ("Resume" if done else "Start", "play")))
        self.run.setVisible(self.busy or bool(left))
        self._check.say("Uncheck" if one and one.checked else "Check")
        for button in (self._check, self._correct):
            button.setEnabled(bool(one))

    def _open(self, at: int) -> None:
        """A rule that has no clause opens its document, which is where to look for what was missed."""
        one = self.list.rows.items[at]
        self.cited.emit(one.citations, 0) if one.citations else self.read.emit(one.document_id)
