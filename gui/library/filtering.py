"""Filtering the library by tag, kind, party and date: the menu, and a row for each filter in force."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.library.records import Document
from engine.matter.filters import Filter
from engine.text.counts import counted
from gui.library.shelf import Shelf
from gui.link.remote import LIBRARY
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Field, column, empty, entry, label, row, switch
from gui.look.wording import filter_parts, shortened

_MOST_OFFERED = 25
_PARTS: dict[str, tuple[str, Callable[[Document], Iterable[str]]]] = {
    "tags": ("Tag", lambda one: one.tags),
    "kinds": ("Kind", lambda one: (one.kind,)),
    "parties": ("Party", lambda one: {name for _, name in one.parties}),
}


class Filters(QWidget):
    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self._shelf = shelf
        self._shown = Filter(), 0
        self._rows = column(gap=3, margins=(4, 0, 4, 2))
        self.setLayout(self._rows)
        self.hide()
        shelf.documents_changed.connect(self._refresh)

    def fill_menu(self, menu: QMenu) -> None:
        wanted, documents = self._shelf.filter, self._shelf.collected()
        for part, (title, values_of) in _PARTS.items():
            counts = Counter(value for one in documents for value in values_of(one) if value)
            inner, chosen = menu.addMenu(title), getattr(wanted, part)
            for value in sorted({*chosen, *dict(counts.most_common(_MOST_OFFERED))}, key=str.casefold):
                entry(inner, shortened(value, 50), partial(self._toggle, part, value), value in chosen)
            if counts or part != "tags":
                inner.addSeparator()
                entry(inner, "Another…", partial(self._ask_for, part, title))
            else:
                entry(inner, "Right-click a document to tag it", self._refresh, enabled=False)
        entry(menu, "Dates…", partial(self._ask_dates, wanted.first, wanted.last))
        menu.addSeparator()
        entry(menu, "Clear the filters", partial(self._shelf.set_filter, Filter()), enabled=bool(wanted))

    def _toggle(self, part: str, value: str) -> None:
        chosen = getattr(self._shelf.filter, part)
        values = tuple(one for one in chosen if one != value) if value in chosen else (*chosen, value)
        self._shelf.set_filter(replace(self._shelf.filter, **{part: values}))  # type: ignore[arg-type]

    def _ask_for(self, part: str, title: str) -> None:
        dialogs.prompt(self, f"Filter by {title.lower()}", title, "Filter", partial(self._toggle, part))

    def _ask_dates(self, first: str, last: str, problem: str = "") -> None:
        fields = Field("From", "Any time"), Field("To", "Any time")
        for field, text in zip(fields, (first, last), strict=True):
            field.setText(text)

        def read() -> None:
            typed = fields[0].text().strip(), fields[1].text().strip()
            self._shelf.bridge.call(LIBRARY.period, *typed, then=apply, failed=partial(self._ask_dates, *typed))

        def apply(period: tuple[str, str]) -> None:
            self._shelf.set_filter(replace(self._shelf.filter, first=period[0], last=period[1]))

        advice = "Each document's own date. Write 2024-03-05, 2024-03 or 2024; both ends count."
        told = label(problem, "danger") if problem else label(advice, "muted")
        named = (column(label(field.accessibleName(), "small"), field, gap=4) for field in fields)
        dialog = dialogs.Dialog(self, "Filter by date", told, row(*named, gap=12))
        dialog.offer("Cancel")
        dialog.offer("Filter", read, "primary", default=True)
        fields[0].setFocus()
        dialog.open()

    def _refresh(self) -> None:
        wanted = self._shelf.filter
        undated = wanted.undated(self._shelf.collected()) if wanted else 0
        if (wanted, undated) == self._shown:
            return
        self._shown = wanted, undated
        empty(self._rows)
        for words, without in filter_parts(wanted):
            button = Button(shortened(words, 32), partial(self._shelf.set_filter, without), "quiet", "close")
            button.setAccessibleName(f"Remove the filter {words}")
            switch(button, True)
            self._rows.addLayout(row(button, STRETCH))
        if undated:
            self._rows.addWidget(label(f"Left out: {counted(undated, 'undated document')}", "small"))
        self.setVisible(bool(wanted))
