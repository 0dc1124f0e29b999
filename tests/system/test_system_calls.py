"""The code that differs by system and needs no large library. scripts/test-windows runs it on Windows' Python too."""

import os
import subprocess
import sys
from pathlib import Path

import platforms
import psutil
import pytest

from engine.library.store import folder
from engine.processes.workers import Worker, WorkerLost
from models import processor
from models.chat.toolkits import forget_missing_toolkits
from models.saving import saving
from models.store import edition
from models.trouble import Trouble

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or scripts/test-windows")


def python(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], text=True, **pipes)


class Witness:
    """Lives in a worker."""

    def state(self):
        from engine.processes.offline import python_refuses

        return python_refuses(), psutil.Process().nice()

    def die(self):
        os._exit(3)


def test_a_save_replaces_the_file_whole_or_not_at_all(tmp_path):
    file = tmp_path / "価格表 №1.txt"
    file.write_bytes(b"old")
    with pytest.raises(KeyError), saving(file) as output:
        output.write(b"half")
        raise KeyError
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"old", [file])
    with saving(file) as output:
        output.write(b"new\n\x1a")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"new\n\x1a", [file])


def test_a_librarys_folder_takes_durable_writes_and_hard_links(tmp_path):
    home = tmp_path / "library"
    folder.make_private(home / folder.SCRATCH)
    folder.require_hard_links(home)
    for content in (b"first\n", b"second\r\n"):
        folder.write_durably(home / folder.KEYS, content)
        assert (home / folder.KEYS).read_bytes() == content
    assert sorted(file.name for file in home.rglob("*")) == [folder.KEYS, folder.SCRATCH]
    assert not folder.open_to_others(home / folder.SCRATCH)


def test_one_process_writes_at_a_time_until_it_is_killed(tmp_path, monkeypatch):
    holding = """
import pathlib, sys
from engine.library.store.folder import write_lock
with write_lock(pathlib.Path(sys.argv[1])):
    print("held", flush=True)
    input()
"""
    with python(holding, tmp_path) as holder:
        assert holder.stdout.readline() == "held\n"
        with monkeypatch.context() as patch, pytest.raises(Trouble, match="Another Stackroom"):
            patch.setattr(folder, "LOCK_WAIT_SECONDS", 0)
            folder.write_lock(tmp_path).__enter__()
        holder.kill()
    with folder.write_lock(tmp_path):
        assert (tmp_path / folder.LOCK).exists()


def test_asyncio_runs_offline_though_no_socket_can_be_opened():
    code = """
import asyncio, socket
from engine.processes.offline import NetworkRefused, give_up_network
give_up_network()
print(asyncio.run(asyncio.sleep(0, "woke")))
try:
    socket.socket()
except NetworkRefused:
    print("refused")
"""
    assert python(code).communicate()[0].split() == ["woke", "refused"]


def test_a_background_worker_is_offline_gives_way_and_comes_back_after_a_crash():
    worker = Worker("witness", f"{__name__}:Witness", background=True)
    lower = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else min(19, os.nice(0) + 10)
    try:
        with pytest.raises(WorkerLost, match="stopped unexpectedly"):
            worker.call("die")
        assert worker.call("state") == (True, lower)
    finally:
        worker.close()


@windows_only
def test_windows_describes_its_processor():
    assert platforms.this_computer() == ("win32", "amd64", "")
    assert len(processor.windows_ranks(processor._windows_cores())) == psutil.cpu_count(logical=False)
    assert processor._has_avx2()


@windows_only
def test_the_download_is_switched_off_from_program_data(tmp_path, monkeypatch):
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path))
    monkeypatch.delenv("STACKROOM_NO_DOWNLOAD", raising=False)
    assert edition.download_switch() is None
    (tmp_path / "Stackroom").mkdir()
    (tmp_path / "Stackroom" / "no-download").touch()
    assert edition.download_switch() == str(tmp_path / "Stackroom" / "no-download")


@windows_only
@pytest.mark.parametrize("left", [[], ["bin"], ["bin", "lib"]])
def test_a_toolkit_is_forgotten_exactly_when_windows_would_refuse_its_folders(tmp_path, monkeypatch, left):
    for name in left:
        (tmp_path / name).mkdir()
    monkeypatch.setenv("CUDA_PATH", str(tmp_path))
    forget_missing_toolkits()
    try:
        for name in ("bin", "lib"):
            os.add_dll_directory(str(tmp_path / name)).close()
    except OSError:
        assert "CUDA_PATH" not in os.environ
    else:
        assert os.environ["CUDA_PATH"] == str(tmp_path)
