"""A contract in the viewer, with what amends it."""

from pathlib import Path

from PySide6.QtTest import QTest

from gui.link.remote import ENGINE
from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import LEFT, PLAIN, added, call, click_cell, named, press, until, words

PARTIES = 'between Alder Ltd (the "Carrier") and Birch LLP (the "Shipper")'
CONTRACT = (f"This agreement is made on 3 March 2020 {PARTIES}.", "1. Tolls. The Shipper repays all road tolls.")
AMENDMENT = (
    f"Amendment No. 1\n\nThis amendment is made on 9 May 2021 {PARTIES}.\n\n1. Clause 1 is deleted.\n\n"
    "2. The <b>Carrier</b> washes its lorries weekly."
)


def test_a_changed_clause_leads_to_its_change_and_the_unplaced_are_listed(window: MainWindow, tmp_path: Path) -> None:
    (tmp_path / "change.txt").write_text(AMENDMENT, "utf-8")
    contract = added(window, papers.pdf(tmp_path / "haulage.pdf", *CONTRACT))
    amendment = added(window, tmp_path / "change.txt")
    viewer, bar = window.panes.viewer, window.panes.viewer.amended
    try:
        for as_text in (False, True):
            viewer.open(contract.id, None, as_text)
            until(lambda: "2 changes to this. 1 could not be tied" in words(bar))
            press(bar, "All changes")
            assert bar.list.item(0).text().startswith("Not placed: “2. The <b>Carrier</b> washes")
            click_cell(bar.list, 1)
            (spot,) = bar.changes[1].spots
            bar.list.setCurrentRow(-1)
            assert "deletes" not in words(bar)

            viewer.view.show_quote(spot)
            if as_text:
                (mark, *_) = until(lambda: viewer.text.sheet.extraSelections())
                assert mark.format.fontStrikeOut() and "road tolls" in mark.cursor.selectedText()
                QTest.mouseClick(
                    viewer.text.sheet.viewport(), LEFT, PLAIN, viewer.text.sheet.cursorRect(mark.cursor).center()
                )
            else:
                QTest.mouseClick(
                    viewer.pages.viewport(), LEFT, PLAIN, until(viewer.pages.highlights)[0].center().toPoint()
                )
            assert "change.txt (2021-05-09) deletes Clause 1." in words(bar)

            press(bar, "Open the change")
            until(lambda: viewer.text.highlighted() == "1. Clause 1 is deleted.")
            assert viewer.document_id == amendment.id and bar.isHidden()
    finally:
        viewer.dismiss()
        call(window, ENGINE.remove, [contract.id, amendment.id])
        until(lambda: not named(window, "haulage.pdf") and not named(window, "change.txt"))
