"""Fills a small disk of its own under a library, then makes it read-only. Run inside a private mount namespace."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from engine.library.indexing import indexer
from engine.library.library import Library
from engine.library.upkeep import maintenance as upkeep
from models.trouble import Trouble
from tests.engine.library.conftest import Shelf, long_text
from tests.engine.library.stand_ins import InlineWorker, QuickRuntimes


def main(root: Path) -> None:
    indexer.Worker = InlineWorker
    disk = root / "library"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk], check=True)
    shelf, ballast, refusals = Shelf(root, QuickRuntimes()), disk / "ballast", 0
    shelf.add("first.txt", "Puffins dive.")

    # With each amount of room the disk fills at another step: the copy, the catalogue, the passages, the vectors.
    for room in (0, 64, 128, 192, 256, 384):
        ballast.write_bytes(bytes(shutil.disk_usage(disk).free - room * 1024))
        path = shelf.write(f"{room}.txt", long_text(f"topic{room}", 100))
        try:
            shelf.indexer.add([path])
            shelf.settle()
            trouble = shelf.indexer.progress().trouble
        except Trouble as refusal:
            trouble = str(refusal)
        assert trouble is None or "is full" in trouble, trouble
        refusals += trouble is not None
        assert shelf.holding("puffins") == ["first.txt"] and "failed" not in shelf.states().values()
        ballast.unlink()
        shelf.indexer.add([path])
        shelf.settle()
        assert set(shelf.states().values()) == {"complete"} and path.name in shelf.holding("ledger")
    assert refusals >= 3 and upkeep.check(disk) == []

    for convert in (shelf.encrypt, shelf.decrypt):
        _convert_with_ever_more_room(shelf, ballast, convert)
        _open_with_no_room(shelf, ballast, root)
    _back_up_onto_the_full_disk(shelf, ballast, root)

    shelf.close()
    subprocess.run(["mount", "-o", "remount,ro,bind", disk], check=True)
    shelf.open()
    assert shelf.holding("puffins") == ["first.txt"] and upkeep.check(disk) == []
    upkeep.backup(disk, root / "backup.zip")
    for write in (shelf.indexer.start, lambda: shelf.library.conversations.create("New")):
        with pytest.raises(Trouble, match="may not write"):
            write()
    print(f"{refusals} adds refused on a full disk, and resumed")


def _open_with_no_room(shelf: Shelf, ballast: Path, root: Path) -> None:
    shelf.close()
    ballast.write_bytes(bytes(shutil.disk_usage(shelf.folder).free))
    shelf.open()
    assert shelf.holding("puffins") == ["first.txt"] and upkeep.check(shelf.folder, shelf.key) == []
    upkeep.backup(shelf.folder, root / "backup.zip", shelf.key)
    upkeep.restore(root / "backup.zip", restored := root / f"restored {shelf.library.encrypted}")
    with Library(restored, shelf.key) as library:
        assert library.documents() == shelf.library.documents() and upkeep.check(restored, shelf.key) == []
    with pytest.raises(Trouble, match="is full"):
        shelf.library.conversations.create("New")
    assert shelf.holding("puffins") == ["first.txt"]
    ballast.unlink()
    assert shelf.library.conversations.create("New")  # Without being opened again.


def _back_up_onto_the_full_disk(shelf: Shelf, ballast: Path, root: Path) -> None:
    (drive := shelf.folder / "drive").mkdir()
    for room in (0, 64, 600):
        ballast.write_bytes(bytes(shutil.disk_usage(drive).free - room * 1024))
        with pytest.raises(Trouble, match=r"could not be written to .*No space left"):
            upkeep.backup(root / "restored False", drive / "backup.zip")
        assert list(drive.iterdir()) == []
        ballast.unlink()


def _convert_with_ever_more_room(shelf: Shelf, ballast: Path, convert: Callable[[], None]) -> None:
    was, states = shelf.library.encrypted, shelf.states()
    for refusals, room in enumerate((0, 40, 200, 600, 1200, 2000, 3000, 16_000)):
        ballast.write_bytes(bytes(shutil.disk_usage(shelf.folder).free - room * 1024))
        try:
            convert()
        except Trouble as refusal:
            assert "full" in str(refusal) or "free space" in str(refusal), refusal
            assert "scratch" not in str(refusal)
        ballast.unlink()
        shelf.close()
        shelf.open()
        assert shelf.states() == states and shelf.holding("puffins") == ["first.txt"]
        assert upkeep.check(shelf.folder, shelf.key) == []
        if shelf.library.encrypted != was:
            assert refusals >= 3
            return
    pytest.fail("It was never converted.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
