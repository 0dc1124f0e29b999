"""Starts Stackroom from a checkout that still lacks its models or llama.cpp: scripts/run passes its arguments.

The window opens at once and gets the models itself. A command waits, so that it gives what it will always give.
"""

import os
import subprocess
import sys

from installing import ROOT, VENV

sys.path.insert(0, str(ROOT))

import llama_build

import main as stackroom
from engine.cli.arguments import parse
from engine.cli.commands import INTERRUPTED
from models.store.edition import FETCH_ONCE

FETCHED = VENV / "models-fetched"


def prepare(arguments: list[str]) -> None:
    args = parse(arguments)  # It ends here after --help or wrong usage.
    if args.command is None:
        if not FETCHED.exists():
            os.environ[FETCH_ONCE] = str(FETCHED)
        return
    # Someone who is seeing to the models is not made to wait for the default ones.
    if args.command != "models" and not FETCHED.exists():
        fetch_defaults()
    # A fetch waits by itself when it comes to a chat model.
    if args.command != "models" or args.action in ("add", "measure"):
        llama_build.wait()


def fetch_defaults() -> None:
    command = [sys.executable, str(ROOT / "main.py"), "models", "fetch"]
    status = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode
    if status == 0:
        FETCHED.touch()
    elif status == 1:
        print("Going on with the models that are installed.", file=sys.stderr)
    else:
        sys.exit(status)


if __name__ == "__main__":
    try:
        prepare(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    sys.exit(stackroom.main())
