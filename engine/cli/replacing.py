"""How a command gets leave to replace a file: from --force, or by asking."""

from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from engine.cli.terminal import Terminal
from engine.library.destinations import Occupied
from models.trouble import Trouble

T = TypeVar("T")


def with_leave(args: Namespace, terminal: Terminal, attempt: Callable[[bool], T]) -> T:
    """`attempt` is told whether it may replace a file that is in the way."""
    try:
        return attempt(getattr(args, "force", False))
    except Occupied as occupied:
        if not terminal.can_prompt:
            raise Trouble(f"{occupied.fact} Choose another name, or give --force to replace it.") from None
        if not terminal.agrees(f"{occupied.fact} Replace it?"):
            raise Trouble("The file was left as it is. Choose another name.") from None
    return attempt(True)
