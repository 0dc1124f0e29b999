"""Tables that are stored already filled, and selecting text in the viewer with the mouse."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from engine.records import TableCell
from gui.library.history import Saved
from gui.link.records import Selection, Spot
from gui.link.remote import ENGINE, VIEWER
from gui.notes.records import NOTES
from tests.gui.user import LEFT, PLAIN, call, named, press, until


def spot_of(window, file, words):
    return call(window, VIEWER.find, named(window, file).id, words)[0]


def cell(window, file, column, value, quote="", **more):
    document, spot = named(window, file).id, quote and spot_of(window, file, quote)
    source = call(window, NOTES.quote, Selection(document, spot, spot)) if quote else ()
    return TableCell(document, column, value, source, **more)


def show_table(window, *cells):
    columns, documents = (tuple(dict.fromkeys(getattr(one, key) for one in cells)) for key in ("column", "document_id"))
    table = call(window, ENGINE.library.tables.create, "Stored", columns, documents)
    for one in cells:
        call(window, ENGINE.library.tables.put, table, one)
    press(window.workspace.tabs, "Table")
    view = window.workspace.table
    view.open(Saved("table", table, "Stored"))
    until(lambda: view.table.id == table)
    return view


def select(window, file, words):
    """Drags over them in the open document."""
    viewer, spot = window.panes.viewer, spot_of(window, file, words)
    until(lambda: viewer.document and viewer.document.file == file)
    viewer.view.go(spot)
    if viewer.view is viewer.pages:
        pages, surface = viewer.pages, viewer.pages.viewport()
        until(lambda: spot.page in pages.sheets.texts)
        lines = pages.sheets.rects(Spot(spot.page, spot.start, spot.end))
        origin = QPoint(pages.horizontalScrollBar().value(), pages.verticalScrollBar().value())
        first = QPoint(round(lines[0].left() + 2), round(lines[0].center().y())) - origin
        last = QPoint(round(lines[-1].right() - 2), round(lines[-1].center().y())) - origin
    else:
        sheet, surface = viewer.text.sheet, viewer.text.sheet.viewport()
        until(lambda: words in sheet.toPlainText())
        end = sheet.document().find(words)
        start = sheet.textCursor()
        start.setPosition(end.selectionStart())
        first, last = sheet.cursorRect(start).center(), sheet.cursorRect(end).center()
    QTest.mousePress(surface, LEFT, PLAIN, first)
    QTest.mouseMove(surface, last)
    QTest.mouseRelease(surface, LEFT, PLAIN, last)
    until(lambda: window.shelf.selection)
