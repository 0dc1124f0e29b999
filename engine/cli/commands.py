"""Runs one command, and turns however it ends into a message and an exit status."""

import argparse
import logging
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from engine.cli.arguments import parse
from engine.processes.dumps import forbid_dumps, keep_memory_out_of_dumps
from engine.processes.offline import give_up_network
from models.processor import require_avx2
from models.trouble import Trouble

INTERRUPTED, PIPE_CLOSED = 130, 141  # As a shell reports SIGINT and SIGPIPE.
_RESUMABLE = {"add", "reread", "reindex", "table", "timeline", "review", "encrypt", "decrypt"}
# Each takes the arguments and the terminal, and returns the exit status. Only the one that runs is imported.
_COMMANDS = {
    "add": "indexing:add",
    "watch": "indexing:watch",
    "reread": "indexing:reread",
    "reindex": "indexing:reindex",
    "list": "documents:list_documents",
    "text": "documents:text",
    "facts": "facts:facts",
    "correct": "facts:correct",
    "tag": "facts:tag",
    "remove": "removal:remove",
    "search": "questions:search",
    "ask": "questions:ask",
    "verify": "questions:verify",
    "summarize": "questions:summarize",
    "compare": "comparing:compare",
    "table": "tables:table",
    "timeline": "entries:timeline",
    "review": "entries:review",
    "playbooks": "entries:playbooks",
    "notes": "notes:notes",
    "eval": "evaluation:evaluate",
    "check": "upkeep:check",
    "backup": "upkeep:backup",
    "restore": "upkeep:restore",
    "encrypt": "encryption:encrypt",
    "decrypt": "encryption:decrypt",
    "passphrase": "encryption:passphrase",
    "models": "model_store:models",
}


def run(argv: Sequence[str], open_window: Callable[..., int]) -> int:
    """`open_window` takes the library, the files to add and, only if there is one, the passphrase."""
    keep_memory_out_of_dumps()
    try:
        args = parse(argv)
        if args.command is None and args.passphrase_file:
            from engine.cli.passphrases import read_passphrase

            return open_window(args.library, args.files, read_passphrase(args.passphrase_file))
        if args.command is None:
            return open_window(args.library, args.files)
        return _run_command(args)
    except SystemExit as leaving:  # argparse's way of ending after --help or wrong usage.
        return int(leaving.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Trouble as trouble:  # The window could not open.
        print(f"Error: {trouble}", file=sys.stderr)
        return 1


def _run_command(args: argparse.Namespace) -> int:
    forbid_dumps()
    downloads = args.command == "models" and args.action == "fetch"
    if not downloads:
        give_up_network()
    from engine.cli.terminal import Terminal  # Late, because the window needs none of it.

    terminal, debugging = Terminal(args.json), os.environ.get("STACKROOM_DEBUG")
    if not debugging:  # A background fault reaches people as a message; its log entry would print a traceback too.
        logging.getLogger("engine").addHandler(logging.NullHandler())
    command = "drafts:verify" if args.command == "verify" and args.draft else _COMMANDS[args.command]
    try:
        require_avx2()
        return pkgutil.resolve_name(f"engine.cli.{command}")(args, terminal)
    except KeyboardInterrupt:
        resumable = downloads or args.command in _RESUMABLE
        terminal.tell("Stopped. Run the same command again to carry on." if resumable else "Stopped.")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it once more on leaving.
        return PIPE_CLOSED
    except Trouble as trouble:
        terminal.complain(str(trouble))
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        terminal.complain(f"{error.strerror or error}{place}. Check the path, its permissions and the free space.")
    except Exception as error:
        if debugging:
            raise
        # The error's own message may hold document text, and this line is meant to be passed on.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        terminal.complain(
            f"Stackroom met a fault of its own ({type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}). "
            '"stackroom check" looks for damage; set STACKROOM_DEBUG=1 to see the details.'
        )
    return 1
