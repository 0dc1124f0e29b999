"""The facts of the open document, each with the line that it comes from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from engine.export.phrases import FACT_TITLES, cited_place, fact_origin, fact_text
from engine.library.records import FACTS, RELATIONS, Document, FactName
from engine.records import Citation, Fact
from gui.facts.editor import edit_fact
from gui.library.actions import DocumentActions
from gui.library.shelf import Shelf
from gui.link.bridge import Call
from gui.link.remote import MATTER
from gui.look.controls import STRETCH, Action, Button, Line, column, empty, entry, label, panel, row, rule, scrolling
from gui.look.theme import theme
from gui.look.wording import shortened, tip

if TYPE_CHECKING:
    from gui.viewer.pane import ViewerPane

_MOST_ROOM = 0.5  # Of the viewer's height, so that a line can be seen beside its fact.
_MOST_VALUES = 12  # Of one fact. A message may have hundreds of recipients.


class _Link(Button):
    """One line that gives way."""

    def __init__(self, name: str, act: Action, *parts: Line) -> None:
        super().__init__("", act, "quiet")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setObjectName("line")
        parts[-1].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(row(*parts, gap=6, margins=(4, 0, 4, 0), grow=parts[-1]))


class FactsPanel(QWidget):
    def __init__(self, viewer: ViewerPane, shelf: Shelf, actions: DocumentActions) -> None:
        super().__init__()
        self._viewer, self._shelf, self._actions = viewer, shelf, actions
        self.facts: list[Fact] = []
        self._document: Document | None = None
        self._loading: Call | None = None
        self._rows = column(gap=4, margins=(16, 8, 8, 8))
        area = scrolling(column(self._rows, STRETCH, gap=0))
        self._content = cast(QWidget, area.widget())
        self.setLayout(column(rule(), area, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        self._content.installEventFilter(self)
        self.button = Button("Facts", kind="quiet", glyph="info")
        self.button.setCheckable(True)
        viewer.add_panel(self, self.button)
        for signal in (self.button.toggled, viewer.loaded, viewer.emptied, shelf.documents_changed):
            signal.connect(self._follow)

    def sizeHint(self) -> QSize:
        return QSize(1, min(self._content.sizeHint().height() + 2, round(self._viewer.height() * _MOST_ROOM)))

    def _follow(self) -> None:
        opened = self._viewer.document if self.button.isChecked() else None
        document = opened and self._shelf.documents.get(opened.id, opened)
        if document == self._document:
            return
        if self._loading:
            self._loading.cancel()
        if not (document and self._document and document.id == self._document.id):
            empty(self._rows)
            self.hide()
        self._document = document
        if document:
            self._loading = self._shelf.bridge.call(MATTER.facts, document.id, then=partial(self._show, document))

    def _show(self, document: Document, facts: list[Fact]) -> None:
        self.facts = facts
        empty(self._rows)
        unset = []
        for name in FACTS:
            own = [one for one in facts if one.name == name]
            if own or name not in RELATIONS or name in document.corrected:
                edit = Button(f"Correct: {FACT_TITLES[name]}", partial(self._edit, document, name), "icon", "edit")
                self._add(FACT_TITLES[name], list(self._values(own, name in document.corrected)), edit)
            else:
                unset.append(name)
        tags = Button("Change the tags", kind="icon", glyph="tag").opens(partial(self._actions.fill_tags, [document]))
        self._add("Tags", [_text(", ".join(document.tags) or "None", "body" if document.tags else "muted")], tags)
        if unset:
            more = Button("Relate it to another document", kind="quiet")
            self._rows.addLayout(row(more.opens(partial(self._fill_relations, document, unset), arrow=True), STRETCH))
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # A scroll area does not pass on what its content needs.
            self.updateGeometry()
        return False

    def _add(self, title: str, values: Sequence[QWidget], button: Button) -> None:
        name = label(title, "muted", wrap=False)
        name.setFixedWidth(theme().px(72))
        name.setContentsMargins(0, 4, 0, 0)
        body = panel(column(*values, gap=0, margins=(0, 4, 0, 0)))
        line = row(name, body, button, gap=4, grow=body)
        for widget in (name, body, button):
            line.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        self._rows.addLayout(line)

    def _values(self, facts: Sequence[Fact], corrected: bool) -> Iterator[QWidget]:
        if not facts:
            yield _text("None, as you corrected it" if corrected else "Not found", "muted")
        for at, fact in enumerate(facts[:_MOST_VALUES]):
            text = fact.value[:1].upper() + fact.value[1:] if fact.name == "kind" else fact_text(fact)
            if fact.document_id:
                yield _Link(f"Open {text}", partial(self._viewer.open, fact.document_id), Line(text, "link"))
            else:
                yield _text(text, "body")
            if fact.citation and not any(one.citation == fact.citation for one in facts[at + 1 : at + 2]):
                yield self._line(fact.citation)
        if len(facts) > _MOST_VALUES:
            yield _text(f"and {len(facts) - _MOST_VALUES:,} more", "muted")
        if facts and (origin := fact_origin(facts[0])):
            yield _text(origin, "small")

    def _line(self, citation: Citation) -> QWidget:
        place, quote = cited_place(citation), f"“{citation.quote}”"
        parts = Line(shortened(place, 28), "source"), Line(quote, "small", Qt.TextElideMode.ElideRight)
        link = _Link(f"Show {place}: {quote}", lambda: self._viewer.cite((citation,), 0), *parts)
        link.setToolTip(tip(quote))
        return link

    def _fill_relations(self, document: Document, names: Sequence[FactName], menu: QMenu) -> None:
        for name in names:
            entry(menu, f"{FACT_TITLES[name]}…", partial(self._edit, document, name))

    def _edit(self, document: Document, name: FactName) -> None:
        own = [one.document_id or fact_text(one) for one in self.facts if one.name == name]
        edit_fact(self, self._shelf, document, name, own)


def _text(text: str, kind: str) -> QWidget:
    line = Line(text, kind, Qt.TextElideMode.ElideRight)
    line.setToolTip(tip(text))
    return panel(row(line, margins=(4, 0, 0, 0)))
