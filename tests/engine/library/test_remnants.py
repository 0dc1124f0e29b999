"""What a kill, a crash or a power cut may leave."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from engine.library.library import Library
from engine.library.store import keys
from engine.library.upkeep import maintenance as upkeep
from engine.library.upkeep import temporary
from engine.processes.workers import Worker
from models import saving
from tests.engine.library.samples import answer

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
KILLED_BACKUP = """
import os, signal, sys, zipfile
from pathlib import Path
from engine.library.store import copying
from engine.library.upkeep.maintenance import backup
def die(*_): os.kill(os.getpid(), signal.SIGKILL)
{}
backup(Path(sys.argv[1]), Path(sys.argv[2]))
"""


def python(code, *argv):
    command = [sys.executable, "-c", code, *argv]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=120)


@linux_only
@pytest.mark.parametrize("moment", ["copying._fill", "zipfile.ZipFile.write", "os.fsync"])
def test_a_killed_backup_leaves_the_earlier_one_and_nothing_else(shelf, tmp_path, moment):
    shelf.add("a.txt", "Puffins dive.")
    (drive := tmp_path / "drive").mkdir()
    upkeep.backup(shelf.folder, drive / "b.zip")
    earlier = (drive / "b.zip").read_bytes()
    assert python(KILLED_BACKUP.format(f"{moment} = die"), shelf.folder, drive / "b.zip").returncode == -signal.SIGKILL
    assert os.listdir(drive) == ["b.zip"] and (drive / "b.zip").read_bytes() == earlier
    assert os.listdir(shelf.folder / "scratch") == []


@linux_only
def test_on_other_systems_what_is_left_is_in_sight_and_goes_with_the_next_backup(shelf, tmp_path):
    shelf.add("a.txt", "Puffins dive.")
    (drive := tmp_path / "drive").mkdir()
    python(KILLED_BACKUP.format("sys.platform = 'other'; zipfile.ZipFile.write = die"), shelf.folder, drive / "b.zip")
    assert sorted(os.listdir(drive)) == ["b.zip.catalogue.stackroom.part", "b.zip.stackroom.part"]
    assert not [path for path in drive.iterdir() if path.stat().st_mode & 0o077]
    assert python(KILLED_BACKUP.format("sys.platform = 'other'"), shelf.folder, drive / "b.zip").returncode == 0
    assert os.listdir(drive) == ["b.zip"]
    upkeep.restore(drive / "b.zip", tmp_path / "restored")
    assert upkeep.check(tmp_path / "restored") == []


def test_a_backup_s_catalogue_is_the_library_s_to_the_last_row(shelf, tmp_path):
    def dump(folder):
        with contextlib.closing(sqlite3.connect(folder / "catalogue.sqlite")) as db:
            return sorted(db.iterdump()), db.execute(
                "SELECT * FROM pragma_user_version, pragma_application_id"
            ).fetchall()

    talks = shelf.library.conversations
    talks.append(talks.create("Birds"), answer("Who?", shelf.add("a.txt", "Puffins dive."), "Puffins"))
    talks.erase(talks.create("The last, whose number must not be used again"))
    shelf.close()
    upkeep.backup(shelf.folder, tmp_path / "b.zip")
    upkeep.restore(tmp_path / "b.zip", tmp_path / "restored")
    assert dump(tmp_path / "restored") == dump(shelf.folder)


def test_the_library_of_a_killed_evaluation_goes_with_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(temporary, "default_folder", lambda: tmp_path / "library")
    for name in ("eval-abcd1234", "eval-december"):
        Library(tmp_path / name).close()
    (tmp_path / "eval-abcd1234" / ".temporary").touch()
    os.utime(tmp_path / "eval-abcd1234" / ".temporary", (time.time() - 3600,) * 2)
    with temporary.temporary_library() as one, temporary.temporary_library():
        Library(one).close()
    assert os.listdir(tmp_path) == ["eval-december"]


@linux_only
def test_no_process_that_holds_text_can_be_dumped(tmp_path):
    ask = "import ctypes; print(ctypes.CDLL(None).prctl(3, 0, 0, 0, 0), open('/proc/self/coredump_filter').read())"
    command = f"import sys; from engine.cli.commands import run; run(sys.argv[1:], lambda *_: 0); {ask}"
    assert python(command, "--library", tmp_path, "list").stdout.split()[-2:] == ["0", "00000000"]
    assert python(command).stdout.split() == ["1", "00000000"]  # The window, until it has a key.
    with contextlib.closing(Worker("probe", "engine.privacy:Probe")) as worker:
        assert worker.call("guards")[3]


@pytest.mark.skipif(os.name != "posix", reason="needs fcntl")
def test_on_a_mac_the_drive_is_flushed_before_and_after_the_key_file_is_replaced(shelf, monkeypatch):
    import fcntl

    shelf.encrypt()
    assert shelf.library.catalogue.value("PRAGMA fullfsync") == 1
    steps, replace = [], Path.replace
    monkeypatch.setattr(keys, "COST", (1, 8192))
    monkeypatch.setattr(saving, "sys", type("Mac", (), {"platform": "darwin"}))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, call: steps.append(call))
    monkeypatch.setattr(Path, "replace", lambda *paths: (steps.append("rename"), replace(*paths))[1])
    keys.change_passphrase(shelf.folder, shelf.key, "another one")
    assert steps == [51, "rename", 51]
