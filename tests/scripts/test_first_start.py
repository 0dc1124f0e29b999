"""What scripts/run waits for in a checkout that is not yet complete."""

import os

import first_start
import pytest

from models.store.edition import FETCH_ONCE


@pytest.mark.parametrize(
    ("arguments", "fetched", "expected"),
    [
        ([], False, ["window fetches"]),
        (["--library", "models", "a.pdf"], False, ["window fetches"]),
        ([], True, []),
        (["ask", "models"], False, ["fetch", "wait"]),
        (["add", "--sample"], True, ["wait"]),
        (["models", "fetch"], False, []),
        (["models", "import", "a bundle"], False, []),
        (["models", "add", "a.gguf"], False, ["wait"]),
    ],
)
def test_a_command_waits_for_what_it_needs_and_the_window_for_nothing(
    tmp_path, monkeypatch, arguments, fetched, expected
):
    done, mark = [], tmp_path / "models-fetched"
    if fetched:
        mark.touch()
    monkeypatch.setenv(FETCH_ONCE, "")
    monkeypatch.setattr(first_start, "FETCHED", mark)
    monkeypatch.setattr(first_start, "fetch_defaults", lambda: done.append("fetch"))
    monkeypatch.setattr(first_start.llama_build, "wait", lambda: done.append("wait"))
    first_start.prepare(arguments)
    assert done + ["window fetches"] * (os.environ[FETCH_ONCE] == str(mark)) == expected
