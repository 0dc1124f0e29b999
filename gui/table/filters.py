"""Narrowing a table's rows: by words, by how its cells stand, or by one value."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.text.counts import counted
from gui.look.controls import Button, Field, entry, row, switch
from gui.look.wording import shortened, tip
from gui.table.cells import ALL, STATES, Cells


class FilterBar(QWidget):
    def __init__(self, cells: Cells) -> None:
        super().__init__()
        self._cells = cells
        self.field = Field("Filter rows", glyph="search")
        self.field.setClearButtonEnabled(True)
        self.state = Button(ALL, kind="quiet", glyph="filter").opens(self.fill_menu)
        self._value = Button("", partial(self.keep_only, None), "quiet", "close")
        switch(self._value, True)
        self.setLayout(row(self.field, self._value, self.state, gap=4, grow=self.field))
        self.field.textChanged.connect(self._retype)
        cells.modelReset.connect(self._refresh)

    def keep_only(self, value: tuple[str, str] | None) -> None:
        self._cells.set_filter(replace(self._cells.filter, value=value))

    def fill_menu(self, menu: QMenu) -> None:
        for state in (ALL, *STATES):
            text = state if state == ALL else f"Rows with a cell that is {state.lower()}"
            entry(menu, text, partial(self._choose, state), state == self._cells.filter.state)

    def _choose(self, state: str) -> None:
        self._cells.set_filter(replace(self._cells.filter, state=state))

    def _retype(self, words: str) -> None:
        if words != self._cells.filter.words:
            self._cells.set_filter(replace(self._cells.filter, words=words))

    def _refresh(self) -> None:
        chosen, shown, total = self._cells.filter, len(self._cells.rows), len(self._cells.order)
        if self.field.text() != chosen.words:
            self.field.setText(chosen.words)
        count = f"{shown:,} of {counted(total, 'row')}"
        self.state.say(f"{chosen.state}: {count}" if chosen.state != ALL else count if shown < total else ALL)
        switch(self.state, chosen.state != ALL)
        self._value.setVisible(bool(chosen.value))
        if chosen.value:
            self._value.say(shortened(chosen.value[1], 14))
            self._value.setToolTip(tip(f"Only rows where “{chosen.value[0]}” is “{chosen.value[1]}”. Click for all."))
