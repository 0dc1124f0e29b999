"""Every attempt here is aimed at loopback, and the traced ones run in a network namespace of their own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from engine import privacy
from engine.library.library import Library
from engine.library.store.folder import cloud_warning
from engine.processes import offline
from tests.engine.library.conftest import eventually, long_text
from tests.engine.library.samples import pdf

ROOT = Path(__file__).parents[2]
PRIVATE_NETWORK = ["unshare", "--map-root-user", "--net"]
ATTEMPT = re.compile(r"AF_INET|AF_PACKET|io\.systemd\.Resolve")  # A name look-up uses one of these too.
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
import main
from engine.library.library import Library

def until_added(application=None):
    def look():
        with Library(Path(sys.argv[2])) as library:
            if [d for d in library.documents() if d.file == "note.txt" and d.state == "complete"]:
                QApplication.quit()
    timer = QTimer(interval=300, timeout=look)
    timer.start()
    return run()

if __name__ == "__main__":
    run, QApplication.exec = QApplication.exec, until_added
    sys.exit(main.main())
"""


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, timeout=60)


@pytest.fixture
def trace(tmp_path):
    """Runs Python under strace and returns its output and its network calls."""
    probe = [*PRIVATE_NETWORK, "strace", "-o", os.devnull, "true"]
    if (
        not (shutil.which("unshare") and shutil.which("strace"))
        or subprocess.run(probe, capture_output=True).returncode
    ):
        pytest.skip("needs strace and a private network namespace")
    home = tmp_path / "home"  # Empty caches, and none of the settings that the tests themselves run under.
    (home / "tmp").mkdir(parents=True)
    kept = {name: os.environ[name] for name in ("PATH", "STACKROOM_MODELS", "STACKROOM_DEVICE")}
    environment = kept | {"HOME": str(home), "PYTHONPATH": str(ROOT), "QT_QPA_PLATFORM": "offscreen"}
    environment["TMPDIR"] = str(home / "tmp")

    def run(*args):
        log = tmp_path / "calls"
        # With --seccomp-bpf a call that our own filter refuses would never reach the tracer.
        command = [*PRIVATE_NETWORK, "strace", "-f", "-qq", "-s", "200", "-e", "trace=%network", "-o", log]
        result = subprocess.run(
            [*command, sys.executable, *args], cwd=ROOT, env=environment, capture_output=True, text=True, timeout=400
        )
        assert result.returncode == 0, result.stderr
        return result.stdout, log.read_text().splitlines()

    return run


def attempts(calls):
    return [call for call in calls if ATTEMPT.search(call)]


def test_python_code_cannot_connect_or_look_up_a_name_but_local_sockets_work():
    result = python("""
import asyncio, socket
early = socket.socket()
from engine.processes.offline import NetworkRefused, go_offline
go_offline()
for attempt in (socket.socket, lambda: early.connect(("127.0.0.1", 9)), lambda: socket.getaddrinfo("127.0.0.1", 9)):
    try:
        attempt()
    except NetworkRefused:
        print("refused")
asyncio.run(asyncio.sleep(0))
""")
    assert (result.stdout.split(), result.stderr) == (["refused"] * 3, "")


@linux_only
def test_native_code_earlier_threads_and_children_get_no_socket_once_the_network_is_given_up():
    result = python("""
import ctypes, socket, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from engine.processes.offline import give_up_network, kernel_refuses
pool, opens = ThreadPoolExecutor(1), lambda family: ctypes.CDLL(None).socket(family, socket.SOCK_STREAM, 0) >= 0
print(pool.submit(opens, socket.AF_INET).result(), kernel_refuses())
give_up_network()
print(pool.submit(opens, socket.AF_INET).result(), opens(socket.AF_INET6), opens(socket.AF_UNIX), kernel_refuses())
print(subprocess.run([sys.executable, "-c", "import socket; socket.socket()"], capture_output=True).returncode)
""")
    assert result.stdout.splitlines() == ["True False", "False False True True", "1"]


@linux_only
@pytest.mark.parametrize(
    ("build", "loaded", "runs"),
    [
        ("ggml-cuda", False, ["nvidia-smi", "nvidia-modprobe"]),
        ("torch_cuda", False, ["nvidia-smi", "nvidia-modprobe"]),
        ("ggml-cuda", True, []),
        ("ggml-cpu", False, []),
    ],
)
def test_cudas_driver_is_loaded_while_setuid_programs_still_work(tmp_path, monkeypatch, build, loaded, runs):
    for name in ("nvidia-smi", "nvidia-modprobe"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {name} $(grep NoNewPrivs /proc/$$/status) >&2\necho 8192\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("STACKROOM_DEVICE")
    result = python(f"""
import pathlib
from engine.processes.offline import give_up_network, kernel_refuses
from models import hardware, nvidia
hardware.libraries = lambda package, name: [name] * (name == {build!r})
nvidia._CUDA_DEVICE = pathlib.Path({str(tmp_path if loaded else tmp_path / "absent")!r})
give_up_network()
print(kernel_refuses())
""")
    privileges = re.search(r"NoNewPrivs:\s(\d)", Path("/proc/self/status").read_text())[1]  # A container may set it.
    assert result.stderr.splitlines() == [f"{name} NoNewPrivs: {privileges}" for name in runs]
    assert result.stdout == "True\n"


def test_the_trace_sees_a_planted_attempt_whether_or_not_it_is_blocked(trace):
    plant = "import ctypes; c = ctypes.CDLL(None); c.connect(c.socket(2, 1, 0), bytes([2,0,0,9,127,0,0,1] + [0]*8), 16)"
    assert any('inet_addr("127.0.0.1")' in call for call in attempts(trace("-c", plant)[1]))
    blocked = attempts(trace("-c", f"import engine.processes.offline as o; o.give_up_network(); {plant}")[1])
    assert any("EACCES" in call for call in blocked)


def test_a_whole_first_run_attempts_no_connection_and_leaves_no_text_outside_the_library(
    trace, tmp_path, models_folder
):
    files, program = tmp_path / "files", ["--library", tmp_path / "library"]
    files.mkdir()
    (files / "scan.pdf").write_bytes(pdf("The ferry to Quillhaven leaves at noon.", scanned=(1,)))
    (files / "page.html").write_text(
        '<link rel="stylesheet" href="http://127.0.0.1:9/a.css"><p>Tickets to Quillhaven are sold on board.</p>'
        '<img src="http://127.0.0.1:9/a.png"><img src="http://localhost:9/b.png">'
    )
    (tmp_path / "note.txt").write_text("Dogs travel free to Quillhaven.")
    (tmp_path / "window.py").write_text(WINDOW)

    _, calls = trace("main.py", *program, "add", files)
    question = "When does the ferry to Quillhaven leave?"
    said, more = trace("main.py", *program, "ask", question, "--out", tmp_path / "answer.pdf")
    calls += more + trace(tmp_path / "window.py", *program, tmp_path / "note.txt")[1]

    assert "noon" in said and (tmp_path / "answer.pdf").exists()
    assert any("AF_UNIX" in call for call in calls) and attempts(calls) == []
    assert not [
        path for path in (tmp_path / "home").rglob("*") if path.is_file() and b"Quillhaven" in path.read_bytes()
    ]


@linux_only
def test_no_worker_outlives_a_killed_command(tmp_path):
    for number in range(4):
        (tmp_path / f"{number}.txt").write_text(long_text(f"topic{number}", 2000))
    command = [sys.executable, "main.py", "--library", tmp_path / "library", "add", *tmp_path.glob("*.txt")]
    with psutil.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        eventually(lambda: any(child.nice() > process.nice() for child in process.children()))
        children = process.children(recursive=True)
        process.kill()

    def ended(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(lambda: all(map(ended, children)))
    with Library(tmp_path / "library") as library:
        assert library.documents()


@linux_only
def test_the_report_gives_the_guards_that_are_in_force_and_no_others(tmp_path, monkeypatch):
    folder = tmp_path / "Dropbox" / "library"
    Library(folder).close()
    report = privacy.report(folder)
    assert [guard.name for guard in report.guards if not guard.in_force] == ["Model download switched off"]
    assert len(report.warnings) == 1 and "Dropbox" in report.warnings[0]

    folder.chmod(0o755)
    (folder / "catalogue.sqlite").chmod(0o644)
    monkeypatch.setattr(offline, "python_refuses", lambda: False)
    off = {guard.name for guard in privacy.report(folder).guards if not guard.in_force}
    assert off >= {"Network refused", "Library private to you"}


@pytest.mark.parametrize(
    ("path", "synced"),
    [
        ("OneDrive - Firm/Documents/library", True),
        ("Library/Mobile Documents/com~apple~CloudDocs/library", True),
        ("Library/CloudStorage/GoogleDrive-me/library", True),
        ("Documents/dropboxes/library", False),
    ],
)
def test_cloud_folders_are_recognised(tmp_path, path, synced):
    assert bool(cloud_warning(tmp_path / path)) == synced
