"""The Review view: the documents in scope against a playbook, for one side."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu

from engine.records import Job
from engine.review.entries import VERDICTS
from gui.entries.view import ENTRIES, EntriesView
from gui.exports import Exports
from gui.library.scope import ScopeButton
from gui.library.shelf import Shelf
from gui.link.remote import ENGINE
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Field, Placeholder, column, entry, label, row
from gui.look.wording import shortened

_INVITATION = (
    "A playbook is your own rules, one a line. Choose one above, or write your own, and say which side you act for. "
    "Each rule comes back met, not met, missing or unclear, with its clause."
)
_HOW = "One rule a line, with one point in each, such as “We may end it on at most 30 days' notice”."


class ReviewView(EntriesView):
    STEP, SHOWN = "rule", tuple(VERDICTS)
    FORMATS = {  # noqa: RUF012
        ".docx": "Export to Word…",
        ".pdf": "Export as comments in a copy of the PDF…",
        ".xlsx": "Export as an Excel workbook…",
    }

    def __init__(self, shelf: Shelf, exports: Exports) -> None:
        self.playbooks, self._own, self._name = dict[str, tuple[str, ...]](), list[str](), ""
        self.playbook = Button("Choose a playbook").opens(self.fill_playbooks, arrow=True)
        self.side = Field("The side that you act for", "A name or a role")
        head = column(
            row(self.playbook, STRETCH, ScopeButton(shelf), gap=4), row(label("We act for", wrap=False), self.side)
        )
        super().__init__(
            shelf, exports, head, self.side, Placeholder("shield", "Review against a playbook", _INVITATION)
        )

    def job(self) -> Job | None:
        rules = self.playbooks.get(self._name)
        return Job(self._shelf.scope(), rules=rules, side=self._typed) if rules else None

    def showEvent(self, event: QShowEvent) -> None:
        self.choose(self._name)

    def choose(self, name: str) -> None:
        def show(found: tuple[dict[str, tuple[str, ...]], list[str]]) -> None:
            before = self.job()
            (self.playbooks, self._own), self._name = found, name * (name in found[0])
            self.playbook.say(f"Playbook: {shortened(name, 24)}" if self._name else "Choose a playbook")
            if not (self.busy and self.job() == before):
                self.reload()

        self._bridge.call(ENTRIES.playbooks, then=show)

    def fill_playbooks(self, menu: QMenu) -> None:
        for name in self.playbooks:
            words = shortened(name, 50) + " (starter)" * (name not in self._own)
            entry(menu, words, partial(self.choose, name), name == self._name)
        menu.addSeparator()
        entry(
            menu, "Edit its rules…", lambda: self.edit(self._name, self.playbooks[self._name]), enabled=bool(self._name)
        )
        entry(menu, "Write a new playbook…", partial(self.edit, "", ()))
        entry(menu, "Take one from a file…", self._take)
        entry(menu, "Delete it…", self._erase, enabled=self._name in self._own)

    def edit(self, name: str, rules: tuple[str, ...]) -> None:
        def kept(_: object) -> None:
            dialog.accept()
            self.choose(" ".join(field.text().split()))

        def save() -> None:
            wanted = " ".join(field.text().split())
            if wanted in self._own and wanted != self._name:
                problem.setText("You have a playbook of that name. Give this one another.")
            else:
                lines = box.toPlainText().split("\n")
                self._bridge.call(ENGINE.library.playbooks.keep, wanted, lines, then=kept, failed=problem.setText)

        field, box, problem = (
            Field("Name of the playbook"),
            dialogs.text_box("Rules", "\n".join(rules), 260),
            label(kind="danger"),
        )
        field.setText(name)
        dialog = dialogs.Dialog(self, "Playbook", field, label(_HOW, "muted"), box, problem, width=600, grow=box)
        dialog.offer("Cancel")
        dialog.add_button(Button("Keep", save, "primary"))
        dialog.open()

    def _take(self) -> None:
        if file := dialogs.choose_file(self, "Playbook"):
            self._bridge.call(ENGINE.read_playbook, file, then=partial(self.edit, file.stem))

    def _erase(self) -> None:
        def send() -> None:
            self._bridge.call(ENGINE.library.playbooks.erase, self._name, then=lambda _: self.choose(""))

        text = (
            f"“{shortened(self._name, 80)}” is deleted. What was found with it stays until its documents are removed."
        )
        dialogs.confirm(self, "Delete this playbook?", text, "Delete", send, danger=True)
