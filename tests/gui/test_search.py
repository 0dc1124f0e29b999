from pathlib import Path

import pytest

from gui.window import MainWindow
from tests.gui import papers
from tests.gui.user import choosing, click_cell, click_document, enter, press, until, words


def test_a_passage_opens_its_page_and_follows_the_scope(window: MainWindow) -> None:
    search = window.workspace.search
    press(window.workspace.tabs, "Search")
    press(search, "Best passages")
    enter(search.field, "heating maintenance")
    assert papers.FACT in until(lambda: search.results).passages[0].text
    click_cell(search.list, 0)
    until(window.panes.viewer.pages.highlights)
    assert window.panes.viewer.number.value() == papers.FACT_PAGE

    click_document(window, papers.NOTES, tick=True)
    assert {one.file for one in until(lambda: search.results).passages} <= {papers.NOTES}


def test_all_matches_are_counted_and_exported(
    window: MainWindow, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    search = window.workspace.search
    press(window.workspace.tabs, "Search")
    press(search, "All matches")
    enter(search.field, "front desk")
    until(lambda: search.results)
    assert "3 matches on 2 pages in 1 document." in words(search)
    choosing(monkeypatch, target=tmp_path / "matches.csv")
    press(search, "Export CSV")
    until(lambda: "Saved matches.csv" in words(window.workspace))
    assert (tmp_path / "matches.csv").read_text("utf-8-sig").count("front desk") >= 2

    enter(search.field, "zeppelin")
    until(lambda: "Nothing found" in words(search))
