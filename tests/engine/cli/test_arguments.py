from pathlib import Path

import pytest

from engine.cli.arguments import parse
from engine.cli.commands import _COMMANDS
from models.trouble import Trouble
from models.version import VERSION
from tests.engine.cli.conftest import invoke


@pytest.mark.parametrize(
    "argv",
    [
        "--frobnicate",
        "--json",
        "--library",
        "serach rent",
        "add",
        "add a.pdf --wait forever",
        "text",
        "remove",
        "search",
        "search rent --top 0",
        "search rent --top many",
        "search rent --top 10 --all",
        "search rent --out a.csv",
        "search --batch - --all --out a.csv",
        "ask",
        "ask rent --batch -",
        "ask rent --out a.odt",
        "ask what is the rent",
        "add a.pdf --password secret",
        "verify",
        "summarize",
        "table",
        "table --column Who --out a.pdf",
        "eval",
        "watch --forget",
        "models",
        "models use",
    ],
)
def test_wrong_usage_exits_with_2(argv):
    reply = invoke(*argv.split())

    assert (reply.status, reply.out) == (2, "")
    assert "error:" in reply.err


def test_an_empty_question_is_wrong_usage():
    assert invoke("ask", "  ").status == 2


def test_a_mistyped_command_gets_a_suggestion():
    assert 'Did you mean "summarize"' in invoke("summarise", "a.pdf").err


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_command_has_help_and_is_in_the_manual(command):
    reply = invoke(command, "--help")

    assert reply.status == 0
    assert "--json" in reply.out
    assert f"    {command} " in invoke("--help").out
    assert f"`{command}" in (Path(__file__).parents[3] / "docs" / "cli.md").read_text("utf-8")


def test_version():
    assert invoke("--version").out == f"Stackroom {VERSION}\n"


@pytest.mark.parametrize("argv", ["--library L --json models list", "models --json list --library=L"])
def test_shared_flags_go_before_or_after_the_command(argv):
    args = parse(argv.split())

    assert (args.library, args.json, args.action) == (Path("L"), True, "list")


@pytest.mark.parametrize(
    ("argv", "library", "files"),
    [
        ([], None, []),
        (["--library", "list"], Path("list"), []),
        (["a.pdf", "--library", "L", "add"], Path("L"), ["a.pdf", "add"]),
        (["--", "-odd.pdf"], None, ["-odd.pdf"]),
    ],
)
def test_without_a_command_the_window_opens(argv, library, files):
    opened = []

    reply = invoke(*argv, open_window=lambda *given: opened.append(given) or 7)

    assert reply.status == 7
    assert opened == [(library, [Path(name) for name in files])]


def test_a_window_that_cannot_open_says_why():
    def no_display(*_):
        raise Trouble("There is no display.")

    reply = invoke(open_window=no_display)

    assert (reply.status, reply.err) == (1, "Error: There is no display.\n")
