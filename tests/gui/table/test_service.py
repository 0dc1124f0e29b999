import threading
import time
from types import SimpleNamespace

from engine.records import TableCell
from gui.link.host import Host
from gui.table import service


def test_a_file_added_during_a_fill_is_read_before_the_next_row(tmp_path, models_folder, monkeypatch):
    files = [tmp_path / f"{name}.txt" for name in ("first", "second", "late")]
    for file in files:
        file.write_text(f"The {file.stem} gate is green.")
    host, spent, readable = Host(tmp_path / "library"), [], []
    monkeypatch.setattr(service, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + sum(spent)))

    def slow_fill(table, stop):
        with engine.indexer.yielding():
            readable.append(len(engine.library.searchable()))
            engine.indexer.add(files[2:])
            spent.append(120)
            yield TableCell(table.documents[0], table.columns[0], "green")

    with host.engine as engine:
        ids = engine.indexer.add(files[:2]).ids
        engine.indexer.wait("searchable")
        monkeypatch.setattr(engine, "fill", slow_fill)
        table = engine.library.tables.create("Gates", ["Colour?"], ids)

        cells = list(service.TableService(host).fill(table, threading.Event()))

    assert [cell.document_id for cell in cells] == list(ids)
    assert readable == [2, 3]
