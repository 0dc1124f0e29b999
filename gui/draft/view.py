"""The Draft view: someone's text, checked sentence by sentence. It is kept nowhere."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from engine.records import Answer
from engine.tasks.verify.records import Checked, Draft, DraftEvent, Planned
from engine.text.counts import counted
from gui.draft.editor import DraftEditor
from gui.draft.marked import VERDICTS, MarkedDraft
from gui.exports import Exports
from gui.library.scope import ScopeButton
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.remote import ENGINE
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, centred, column, empty, entry, label, panel, progress_bar, row, rule
from gui.look.notices import announce, callout
from gui.look.wording import shortened

_INVITATION = "Each sentence is compared with your documents. The draft does not join the library, and is not kept."
_FORMATS = (("a Word document with comments", ".docx"), ("PDF", ".pdf"))


class DraftView(QWidget):
    cited = Signal(tuple, int)

    def __init__(self, shelf: Shelf, exports: Exports) -> None:
        super().__init__()
        self._shelf, self._exports = shelf, exports
        self._draft = Draft("")
        self.answer: Answer | None = None
        self.busy = False
        self._call: Call | None = None  # Outlasts Stop, until the engine has sent what it has.
        self.editor, self.marked = DraftEditor(), MarkedDraft()
        self.status, self._bar = label(kind="muted"), progress_bar("Sentences checked")
        self._remarks = column(gap=6)
        self._run = Button("Check", self._press, "primary", "check")
        self._stop = Button("Stop", self.stop, "primary", "stop")
        self._edit = Button("Edit", self.edit, "quiet", "edit")
        self._export = Button("Export", glyph="export").opens(self.fill_exports)
        self.counts = {
            verdict: Button(words, partial(self.marked.go_to_next, verdict), f"count_{tone}")
            for verdict, (words, tone) in VERDICTS.items()
        }
        self._writing, self._results = self._writing_page(), self._results_page()
        self._pages = QStackedWidget()
        self._pages.addWidget(self._writing)
        self._pages.addWidget(self._results)
        self.setLayout(centred(panel(column(self._remarks, self._pages, grow=self._pages)), 800, (16, 8, 16, 16)))
        self.marked.cited.connect(self.cited)
        self.editor.entered.connect(self._press)
        self.editor.textChanged.connect(self._typed)
        self.new()

    def new(self) -> None:
        self.editor.clear()
        self.edit()

    def edit(self) -> None:
        """Back to the text, with the verdicts and their quotes forgotten."""
        if self._call:
            self._call.cancel()
        self._call, self.answer, self.busy = None, None, False
        self.marked.load(Draft(""), ())
        empty(self._remarks)
        self._show(self._writing, self.editor)

    def open_text(self, text: str) -> None:
        """Undo brings back what stood there."""
        self.edit()
        self._draft = Draft("")
        self.editor.selectAll()
        self.editor.insertPlainText(text)

    def choose_file(self) -> None:
        if path := dialogs.choose_file(self, "Choose a draft to check"):
            self.take([path])

    def take(self, paths: Sequence[Path]) -> None:
        if len(paths) > 1:
            text = "Drop one file here. To add files to the library, drop them on the list of documents."
            dialogs.tell(self, "One draft is checked at a time", text)
            return
        self._begin(f"Reading {shortened(paths[0].name, 60)}…")
        self._call = self._shelf.bridge.call(ENGINE.read_draft, paths[0], then=self._read, failed=self._end)

    def stop(self) -> None:
        if self.busy and self._call and self._pages.currentWidget() is self._results:
            self._call.stop()
            self.busy = False
            self._refresh()
        elif self.busy:
            self.edit()

    def fill_exports(self, menu: QMenu) -> None:
        for name, suffix in _FORMATS:
            entry(menu, f"Export as {name}…", partial(self._save, suffix), enabled=self.answer is not None)

    def _writing_page(self) -> QWidget:
        self._hint = label(kind="muted")
        file = Button("Open a file…", self.choose_file, "quiet", "drop")
        tools = row(ScopeButton(self._shelf), file, STRETCH, self._run, gap=2)
        sheet = panel(column(self.editor, tools, margins=(10, 10, 8, 8), grow=self.editor), "composer")
        return panel(column(label("Check a draft", "heading"), self._hint, 4, sheet, gap=4, grow=sheet))

    def _results_page(self) -> QWidget:
        for button in self.counts.values():
            button.setToolTip("Go to the next of these")
        new = Button("New", self.new, "quiet", "add")
        foot = row(new, self._edit, STRETCH, self._export, self._stop, gap=2)
        top = row(*self.counts.values(), STRETCH, gap=6)
        return panel(column(top, self.status, self._bar, rule(), self.marked, foot, grow=self.marked))

    def _show(self, page: QWidget, focus: QWidget) -> None:
        focused = self.isAncestorOf(self.window().focusWidget() or self.window())
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(focus)
        if focused:
            focus.setFocus()
        self._refresh()

    def _typed(self) -> None:
        if self.editor.document().isEmpty():
            self._draft = Draft("")
        else:
            self._shelf.warm(chat=False)
        self._refresh()

    def _press(self) -> None:
        text = self.editor.toPlainText()
        if self.busy:
            self.stop()
        elif text.strip():
            # An edited file keeps its checksum, so that its copy in the library still cannot vouch for it.
            self._check(self._draft if text == self._draft.text else replace(self._draft, text=text, headings=()))

    def _begin(self, doing: str) -> None:
        self.edit()
        self.busy = True
        self._refresh()
        self._hint.setText(doing)

    def _read(self, draft: Draft) -> None:
        self.editor.setPlainText(draft.text)
        self._check(draft)

    def _check(self, draft: Draft) -> None:
        self._begin("Finding the sentences to check…")
        self._draft = draft
        self._call = self._shelf.bridge.stream(
            ENGINE.verify_draft, draft, self._shelf.scope(), each=self._receive, then=self._end, failed=self._end
        )

    def _receive(self, event: DraftEvent) -> None:
        if isinstance(event, Planned):
            self.marked.load(self._draft, event.spans)
            self._show(self._results, self.marked)
        elif isinstance(event, Checked):
            self.marked.add(event)
        else:
            self.answer = event.answer
            if notes := event.answer.notes:
                self._remarks.addWidget(callout("\n".join(notes)))
        if self._pages.currentWidget() is self._results:
            self._refresh()

    def _end(self, failure: str | None = None) -> None:
        self._call, self.busy = None, False
        self.marked.end()
        if failure:
            self._remarks.addWidget(callout(failure, warning=True))
        self._refresh()
        announce(self, failure or ", ".join(button.accessibleName() for button in self.counts.values()))

    def _save(self, suffix: str) -> None:
        if self.answer:
            self._exports.draft(self.answer, suffix, self._draft.path)

    def _refresh(self) -> None:
        self._hint.setText(_INVITATION)
        self.editor.setReadOnly(self.busy)
        self._run.say(*(("Stop", "stop") if self.busy else ("Check", "check")))
        self._run.setEnabled(self.busy or not self.editor.document().isEmpty())
        done, total = len(self.marked.results), len(self.marked.planned)
        for verdict, button in self.counts.items():
            count = self.marked.count(verdict)
            button.say(f"{count:,} {VERDICTS[verdict][0]}")
            button.setEnabled(count > 0)
        if self.busy:
            said = f"Checking sentence {min(done + 1, total):,} of {total:,}…"
        elif done < total:
            said = f"Stopped with {total - done:,} of {counted(total, 'sentence')} not checked."
        elif total:
            said = f"{counted(total, 'sentence')} checked. Click one to open its source. Grey text was passed over."
        else:
            said = "Nothing in this draft states a fact that could be checked."
        self.status.setText(" · ".join(filter(None, (shortened(self._draft.name, 40), said))))
        self._bar.setValue(1000 * done // max(1, total))
        self._bar.setVisible(self.busy)
        self._stop.setVisible(self.busy)
        self._export.setVisible(not self.busy)
        self._export.setEnabled(self.answer is not None)
