"""The kinds of value that commands take, and the flags that several share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from models.trouble import Trouble


def a_path(word: str) -> Path:
    if not word:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(word)


def some_text(word: str) -> str:
    if not word.strip():
        raise argparse.ArgumentTypeError("it is empty")
    return word.encode("utf-8", "replace").decode()  # Bytes that the locale cannot read arrive as lone surrogates.


def a_count(word: str) -> int:
    if not word.isdecimal() or int(word) < 1:
        raise argparse.ArgumentTypeError(f"{word!r} is not a whole number of 1 or more")
    return int(word)


def _date(word: str) -> str:
    from engine.review.corrections import period_of  # Only a command with a date waits for it.

    try:
        return word and period_of(some_text(word))
    except Trouble as trouble:
        raise argparse.ArgumentTypeError(str(trouble)) from None


def _folder(word: str) -> str:
    """A plain name means a folder of that name anywhere. One that begins with /, ~ or . is a place on the disk."""
    place = a_path(word).is_absolute() or word[0] == "~" or word.replace(os.sep, "/").split("/")[0] in (".", "..")
    return some_text(os.path.realpath(os.path.expanduser(word)) if place else word)


def _file_ending(*suffixes: str) -> Callable[[str], Path]:
    def checked(word: str) -> Path:
        if Path(word).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"the file's name must end in {' or '.join(suffixes)}")
        return Path(word)

    return checked


def shared_flags(parser: argparse.ArgumentParser) -> None:
    # Without defaults, so that a flag given before the command survives the command's own parser.
    unset = argparse.SUPPRESS
    parser.add_argument("--library", type=Path, default=unset, metavar="DIR", help="use this library; made if missing")
    parser.add_argument(
        "--passphrase-file",
        type=a_path,
        default=unset,
        metavar="FILE",
        help="read the library's passphrase from this file, instead of asking for it",
    )
    parser.add_argument("--json", action="store_true", default=unset, help="print the result as JSON")


def command(group: Any, name: str, summary: str, more: str = "") -> argparse.ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}. {more}"
    parser = group.add_parser(name, help=summary, description=description, allow_abbrev=False)
    shared_flags(parser)
    return parser


def scope_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--in", dest="names", action="append", default=[], metavar="NAME", help="only this document; may be repeated"
    )
    parser.add_argument(
        "--collection",
        dest="collections",
        action="append",
        default=[],
        metavar="NAME",
        help="only this collection's documents; may be repeated",
    )
    group = parser.add_argument_group("filters", "A document must meet each filter, and one value of a repeated one.")
    for flag, dest, metavar, kind, meaning in (
        ("--tag", "tags", "TAG", some_text, "with this tag"),
        ("--folder", "folders", "DIR", _folder, "added from this folder or below: its name, or its path"),
        ("--kind", "kinds", "KIND", some_text, "of this kind or format: lease, message, pdf"),
        ("--party", "parties", "NAME", some_text, "with this party, sender or recipient"),
    ):
        group.add_argument(flag, dest=dest, action="append", default=[], type=kind, metavar=metavar, help=meaning)
    group.add_argument("--from", dest="first", default="", type=_date, metavar="DATE", help="dated then or later")
    group.add_argument(
        "--to", dest="last", default="", type=_date, metavar="DATE", help="as 2024-03-05, 2024-03 or 2024"
    )


def question_flags(parser: argparse.ArgumentParser, metavar: str) -> Any:
    """Returns the group of which one must be given."""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("question", nargs="?", type=some_text, metavar=metavar, help="in quotation marks")
    source.add_argument(
        "--batch",
        metavar="FILE",
        help='read lines like {"question": "...", "in": ["a.pdf"]} from FILE (- for standard input), '
        "and print a line of JSON for each",
    )
    scope_flags(parser)
    return source


def out_flag(parser: argparse.ArgumentParser, *suffixes: str) -> None:
    kinds = " or ".join(suffixes)
    parser.add_argument("--out", type=_file_ending(*suffixes), metavar="FILE", help=f"also save the result as {kinds}")
    force_flag(parser)


def force_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the file if it exists, without asking")


def unencrypted_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--unencrypted",
        action="store_true",
        help="keep the text of documents that you unlock without giving the library a passphrase first",
    )
