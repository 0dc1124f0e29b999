"""Runs commands inside the test process, on real models that stay loaded between commands."""

import contextlib
import io
import json
import shutil
from dataclasses import dataclass
from unittest import mock

import pytest

from engine.cli.commands import run
from tests.engine.cli.papers import KILN, ORCHARD, write_pdf


@dataclass
class Reply:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        assert self.status == 0, self.err
        (value,) = self.lines
        return value


class Lent:
    """The shared runtimes, which a command may not close."""

    def __init__(self, runtimes):
        self._runtimes = runtimes

    def __getattr__(self, name):
        return getattr(self._runtimes, name)

    def close(self):
        pass


def invoke(*argv, stdin=b"", open_window=None):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        mock.patch("engine.cli.commands.give_up_network"),  # It could not be undone for the tests that follow.
    ):
        status = run([str(word) for word in argv], open_window)
    return Reply(status, out.getvalue(), err.getvalue())


@pytest.fixture(autouse=True)
def plain_streams(monkeypatch):
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "STACKROOM_DEBUG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def run_in(runtimes):
    def command(library, *argv, **options):
        with mock.patch("engine.engine.Runtimes", lambda store: Lent(runtimes)):
            return invoke("--library", library, *argv, **options)

    return command


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    write_pdf(folder / "orchard.pdf", *ORCHARD)
    (folder / "kiln.txt").write_text(KILN)
    return folder


@pytest.fixture(scope="session")
def stocked(run_in, papers, tmp_path_factory):
    library = tmp_path_factory.mktemp("stocked") / "library"
    assert run_in(library, "add", papers).status == 0
    return library


@pytest.fixture
def library(stocked, tmp_path):
    """A library of the two papers, for this test alone."""
    return shutil.copytree(stocked, tmp_path / "library")


@pytest.fixture
def stackroom(run_in, library):
    return lambda *argv, **options: run_in(library, *argv, **options)
