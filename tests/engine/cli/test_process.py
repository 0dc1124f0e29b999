"""What only a real process shows: pipes, signals and a terminal."""

import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.engine.cli.conftest import invoke
from tests.engine.cli.papers import write_pdf

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and terminals")

MAIN = Path(__file__).parents[3] / "main.py"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
PATIENCE = 120  # Seconds, against a hang.


def start(library, *argv, **options):
    return subprocess.Popen([sys.executable, MAIN, "--library", library, *argv], start_new_session=True, **options)


@pytest.fixture
def interruptible():
    """A test run in a shell's background ignores Ctrl-C, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_batch_replies_line_by_line_and_ends_cleanly_on_ctrl_c(library, interruptible):
    with start(library, "search", "--batch", "-", **PIPES) as process:
        process.stdin.write(b'{"question": "beech wood"}\n')
        process.stdin.flush()
        assert select.select([process.stdout], [], [], PATIENCE)[0], "the reply waited for the end of the input"
        assert json.loads(process.stdout.readline())["passages"][0]["file"] == "kiln.txt"
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, signal.SIGINT)  # A terminal signals the workers too.

        assert process.wait(PATIENCE) == 130
        assert process.stderr.read() == b"Stopped.\n"
    _, alive = psutil.wait_procs(workers, timeout=2)
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)


@pytest.mark.parametrize("argv", [["text", "orchard.pdf"], ["list", "--json"]])
def test_a_closed_pipe_ends_it_quietly(library, argv):
    with start(library, *argv, **PIPES) as process:
        process.stdout.close()

        assert (process.wait(PATIENCE), process.stderr.read()) == (141, b"")


def test_a_terminal_is_asked_for_the_password_and_then_warned(stackroom, library, tmp_path):
    import pty

    locked = write_pdf(tmp_path / "locked.pdf", "The safe is behind the clock.", password="sesame")
    ours, theirs = pty.openpty()
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    screen = b""
    with start(library, "add", locked, "--wait", "searchable", **terminal) as process:
        passwords = [b"wrong\n", b"sesame\n", b"\n"]
        while process.poll() is None:
            if select.select([ours], [], [], 0.1)[0]:
                screen += os.read(ours, 1 << 16)
                if screen.endswith(b"skip): "):
                    os.write(ours, passwords.pop(0))
                elif b"(encrypt)" in screen[-40:] and screen.endswith(b": "):
                    os.write(ours, b"unencrypted\n")
    os.close(ours)
    os.close(theirs)

    assert process.returncode == 0
    assert screen.index(b"Password") < screen.index(b"does not open") < screen.index(b"unencrypted")
    assert b"sesame" not in screen
    assert "behind the clock" in stackroom("text", "locked.pdf").out


def test_a_fault_shows_one_line_without_its_message(tmp_path, monkeypatch):
    def fault(_):
        raise KeyError("a confidential sentence")

    monkeypatch.setattr("engine.library.library.Library.documents", fault)

    reply = invoke("--library", tmp_path, "list")

    assert reply.status == 1
    assert reply.err.count("\n") == 1
    assert "KeyError" in reply.err
    assert "confidential" not in reply.err
