"""The commands and their flags."""

import argparse
import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.cli.flags import (
    a_count,
    a_path,
    command,
    force_flag,
    out_flag,
    question_flags,
    scope_flags,
    shared_flags,
    some_text,
    unencrypted_flag,
)
from models.version import VERSION

_USAGE = """stackroom [--library DIR] [FILE...]     open the window, adding any files
       stackroom [--library DIR] COMMAND ...   work in the terminal"""

_EXAMPLES = """examples:
  stackroom models fetch
  stackroom add ~/Documents/contracts
  stackroom ask "When does the lease end?" --in lease.pdf
  stackroom search --all "force majeure" --out mentions.csv
  stackroom table --column "Who are the parties?" --column "When does it end?" --out contracts.xlsx

"stackroom COMMAND --help" describes a command.
Exit status: 0 done; 1 an error, or some files failed; 2 wrong usage."""

_WAYS = ("answer", "each", "calculate", "changes", "mentions", "summary", "write", "chronology", "library")
_NAME = "a document's file name, or its path or id where two share a name"


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """`command` is None for the window. Exits with status 2 on wrong usage."""
    parser, commands = _parser()
    front = argparse.ArgumentParser(prog="stackroom", usage=_USAGE, add_help=False, allow_abbrev=False)
    shared_flags(front)
    args, rest = front.parse_known_args(argv, argparse.Namespace(library=None, json=False, passphrase_file=None))
    words = [word for word in rest if not word.startswith("-")]
    if (words and words[0] in commands) or ("--" not in rest and words != rest):
        args = parser.parse_args(argv, args)
        if args.command is None:
            parser.error("name a command")
        _check(commands[args.command], args)
        return args

    args.command, args.files = None, [Path(word) for word in rest if word not in ("--", "")]
    if args.files and not args.files[0].suffix and not args.files[0].exists():
        nearest = difflib.get_close_matches(str(args.files[0]), commands, n=1)
        advice = f'Did you mean "{nearest[0]}"?' if nearest else '"stackroom --help" lists the commands.'
        parser.error(f"{str(args.files[0])!r} is neither a command nor a file. {advice}")
    if args.json:
        parser.error("--json needs a command")
    return args


def _check(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if args.command == "add" and not (args.paths or args.sample):
        parser.error("name a file or a folder, or try --sample")
    if args.command == "remove" and not (args.names or args.kept):
        parser.error("name a document, or give --kept")
    if args.command == "search" and args.out and not args.all:
        parser.error("--out needs --all")
    if args.command == "search" and args.out and args.batch:
        parser.error("--out takes one search, not a batch")
    if args.command == "table" and not (args.columns or args.use or args.sets or args.forget):
        parser.error("give a --column, or --use a kept set")
    if args.command == "playbooks" and (args.keep or args.forget) and not args.name:
        parser.error("name the playbook")
    if args.command == "tag" and not (args.add or args.remove):
        parser.error("give a tag to --add or to --remove")
    if args.command == "correct" and bool(args.values) + args.none + args.reset != 1:
        parser.error("give the right value, or --none, or --reset")
    if getattr(args, "last", "") and args.first[: len(args.last)] > args.last:
        parser.error("--from is later than --to")
    if args.command == "watch" and args.forget and not args.folders:
        parser.error("--forget needs the folders to forget")


def _parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="stackroom",
        usage=_USAGE,
        description="Ask your documents, offline, and see the lines each answer came from.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"Stackroom {VERSION}")
    shared_flags(parser)
    group = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", prog="stackroom")
    _document_commands(group)
    _fact_commands(group)
    _question_commands(group)
    _first_pass_commands(group)
    _upkeep_commands(group)
    _encryption_commands(group)
    _model_commands(command(group, "models", "get, choose and carry the models"))
    return parser, dict(group.choices)


def _document_commands(group: Any) -> None:
    add = command(group, "add", "add files and folders", "Run it again to resume: what is done is skipped.")
    add.add_argument("paths", nargs="*", type=a_path, metavar="PATH", help="a file, or a folder with all it holds")
    add.add_argument(
        "--wait",
        choices=["searchable", "complete"],
        default="complete",
        help="return once the words can be searched, or once scans and meaning can be too (the default)",
    )
    add.add_argument("--sample", action="store_true", help="add the sample document that comes with Stackroom")
    add.add_argument("--collection", type=some_text, metavar="NAME", help="also put the documents in this collection")
    add.add_argument("--retry", action="store_true", help="read files and pages that failed before once more")
    unencrypted_flag(add)

    scope_flags(command(group, "list", "list the documents, their states and what could not be read"))

    text = command(group, "text", "print the text that was read from a document")
    text.add_argument("name", metavar="NAME", help=_NAME)
    text.add_argument("--page", type=a_count, metavar="N", help="only this page")

    remove = command(
        group, "remove", "erase documents", "Answers drawn from them go too. Your own files are never touched."
    )
    remove.add_argument("names", nargs="*", metavar="NAME", help=f"{_NAME}; or a ZIP or mailbox, for all it gave")
    remove.add_argument("--kept", action="store_true", help="erase the kept copies of deleted and changed files")


def _fact_commands(group: Any) -> None:
    facts = command(group, "facts", "show a document's kind, title, date, parties and relations, with their lines")
    correct = command(group, "correct", "correct one of those facts", "The correction survives reading again.")
    for parser in (facts, correct):
        parser.add_argument("name", metavar="NAME", help=_NAME)
    correct.add_argument("fact", choices=["kind", "title", "date", "parties", "amends", "replies-to", "version-of"])
    correct.add_argument(
        "values",
        nargs="*",
        type=some_text,
        metavar="VALUE",
        help='a text, a date, each party as "Role: Name", or documents',
    )
    correct.add_argument("--none", action="store_true", help="it has no such fact")
    correct.add_argument("--reset", action="store_true", help="go back to what was found")

    tag = command(group, "tag", "give documents a tag, or take one away")
    tag.add_argument("names", nargs="+", metavar="NAME", help=_NAME)
    for flag in ("--add", "--remove"):
        tag.add_argument(flag, action="append", default=[], type=some_text, metavar="TAG", help="may be repeated")


def _question_commands(group: Any) -> None:
    search = command(group, "search", "find the passages that best match a question")
    question_flags(search, "QUESTION")
    depth = search.add_mutually_exclusive_group()
    depth.add_argument("--top", type=a_count, metavar="N", help="how many passages (default: 10)")
    depth.add_argument("--all", action="store_true", help="every page that holds the word or phrase, with counts")
    out_flag(search, ".csv")

    ask = command(group, "ask", "answer a question, with the quotes it came from")
    question_flags(ask, "QUESTION")
    ask.add_argument("--quotes-only", action="store_true", help="show the best quotes and write nothing; faster")
    ask.add_argument("--thorough", action="store_true", help="weigh more passages for this question; slower")
    ask.add_argument("--yes", action="store_true", help="go ahead with an answer that will take long, without asking")
    ask.add_argument("--as", dest="operation", choices=_WAYS, help="take the request this way, whatever its words")
    for parser in (search, ask):
        parser.add_argument("--explain", action="store_true", help="show how this was found, stage by stage")

    verify = command(group, "verify", "check someone's claim against the documents")
    question_flags(verify, "STATEMENT").add_argument(
        "--file",
        dest="draft",
        type=a_path,
        metavar="DRAFT",
        help="check every sentence of a document of any readable format",
    )

    summarize = command(group, "summarize", "summarize a document, with a quote for each point")
    summarize.add_argument("name", metavar="NAME", help=_NAME)
    summarize.add_argument("--yes", action="store_true", help="read all of a long document, however long that takes")
    for parser in (ask, verify, summarize):
        out_flag(parser, ".md", ".pdf", ".docx")

    compare = command(
        group, "compare", "list what differs between two versions", "--out saves it as tracked changes for Word."
    )
    compare.add_argument("old", metavar="OLD", help=f"the earlier version: {_NAME}")
    compare.add_argument("new", metavar="NEW", help="the later version")
    out_flag(compare, ".docx")

    table = command(
        group, "table", "ask every document the same questions", "Run it again to resume, or with more to extend it."
    )
    table.add_argument(
        "--column",
        dest="columns",
        action="append",
        default=[],
        type=some_text,
        metavar="QUESTION",
        help="a question for each document; may be repeated",
    )
    scope_flags(table)
    table.add_argument("--fresh", action="store_true", help="ask again what an earlier run has answered")
    sets = table.add_mutually_exclusive_group()
    sets.add_argument("--save", type=some_text, metavar="NAME", help="keep these columns as a set")
    sets.add_argument(
        "--use", type=some_text, metavar="NAME", help="fill a kept set of columns, and any --column besides"
    )
    sets.add_argument("--sets", action="store_true", help="list the kept sets")
    sets.add_argument("--forget", type=some_text, metavar="NAME", help="delete a kept set")
    out_flag(table, ".csv", ".xlsx", ".docx")

    notes = command(group, "notes", "list the highlights, notes and pinned answers", "They are made in the window.")
    scope_flags(notes)
    out_flag(notes, ".md", ".pdf", ".docx")

    score = command(
        group, "eval", "score Stackroom on your own documents and questions", "Your library is left as it is."
    )
    score.add_argument("folder", type=a_path, metavar="FOLDER", help="holds docs/ and questions.jsonl")
    score.add_argument(
        "--mode",
        choices=["search", "quotes", "ask"],
        default="quotes",
        help="score search alone, search and the best quotes (the default), or search and written answers",
    )
    score.add_argument("--limit", type=a_count, metavar="N", help="only the first N questions")
    score.add_argument("--keep", type=a_path, metavar="DIR", help="keep the index in this folder, for the next run")


def _first_pass_commands(group: Any) -> None:
    again = "Run it again to resume."
    timeline = command(group, "timeline", "make a chronology of every dated statement", again)
    timeline.add_argument(
        "subject", nargs="?", type=some_text, metavar="SUBJECT", help="keep to this subject or person"
    )
    out_flag(timeline, ".docx", ".xlsx", ".csv", ".ics")
    review = command(group, "review", "check documents against a playbook of rules", again)
    review.add_argument("documents", nargs="*", metavar="NAME", help=_NAME)
    review.add_argument("--playbook", required=True, type=some_text, metavar="FILE|NAME", help="the rules, one a line")
    review.add_argument("--side", default="", metavar="PARTY", help="whom you act for: a name or a role")
    out_flag(review, ".docx", ".pdf", ".xlsx", ".csv")
    for parser in (timeline, review):
        scope_flags(parser)
        parser.add_argument("--yes", action="store_true", help="go ahead however long it takes, without asking")
        parser.add_argument("--fresh", action="store_true", help="read again what an earlier run has read")
    playbooks = command(group, "playbooks", "list the playbooks, print one, or keep your own")
    playbooks.add_argument("name", nargs="?", type=some_text, metavar="NAME", help="print its rules")
    change = playbooks.add_mutually_exclusive_group()
    change.add_argument("--keep", type=a_path, metavar="FILE", help="keep this file's rules under NAME")
    change.add_argument("--forget", action="store_true", help="delete it")


def _upkeep_commands(group: Any) -> None:
    watch = command(
        group, "watch", "keep the library up to date with folders", "Runs until Ctrl-C. The window watches them too."
    )
    watch.add_argument("folders", nargs="*", type=a_path, metavar="FOLDER", help="default: those watched before")
    manner = watch.add_mutually_exclusive_group()
    manner.add_argument("--once", action="store_true", help="catch up with the folders, then return")
    manner.add_argument("--forget", action="store_true", help="stop watching these folders; their documents stay")

    reread = command(
        group, "reread", "read again what an earlier Stackroom read", "Answers are kept, and search works meanwhile."
    )
    reread.add_argument("names", nargs="*", metavar="NAME", help="only these documents, whichever release read them")
    unencrypted_flag(reread)

    command(group, "reindex", "rebuild the index for the chosen embedder", "Search keeps working meanwhile.")

    check = command(group, "check", "verify the library and the models; report the hardware and what is stored")
    check.add_argument("--repair", action="store_true", help="rebuild a damaged index; conversations are kept")

    backup = command(group, "backup", "write the whole library to one file")
    backup.add_argument("file", type=a_path, metavar="FILE")
    force_flag(backup)
    restore = command(group, "restore", "make a library from a backup", "Name a new folder with --library.")
    restore.add_argument("file", type=a_path, metavar="FILE")


def _encryption_commands(group: Any) -> None:
    encrypt = command(group, "encrypt", "give the library a passphrase", "It needs room for a second copy meanwhile.")
    encrypt.add_argument("--recovery-key", action="store_true", help="also make a recovery key, and print it")
    command(group, "decrypt", "take the library's passphrase away")
    change = command(group, "passphrase", "change the library's passphrase", "The recovery key serves as the old one.")
    change.add_argument("--new-passphrase-file", type=a_path, metavar="FILE", help="instead of asking for the new one")
    change.add_argument("--recovery-key", action="store_true", help="make a new recovery key instead, and print it")


def _model_commands(parser: argparse.ArgumentParser) -> None:
    group = parser.add_subparsers(dest="action", title="actions", metavar="ACTION", required=True)
    command(group, "list", "list the installed and the available models")
    command(group, "measure", "time this computer, and name the chat model that suits it")
    fetch = command(group, "fetch", "download models", "No other command uses the network.")
    fetch.add_argument("names", nargs="*", metavar="NAME", help="default: what this computer needs and lacks")
    add = command(group, "add", "install a GGUF file, a Llama-architecture folder or a sentence-transformers folder")
    add.add_argument("path", type=a_path, metavar="PATH", help="or the name of a model that Ollama or LM Studio holds")
    add.add_argument("--role", help="what the model is for, where its files do not say")
    command(group, "use", "choose an installed model for its role").add_argument("name", metavar="NAME")
    command(group, "remove", "delete an installed model").add_argument("name", metavar="NAME")
    export = command(group, "export", "write the chosen models to a bundle, for a computer without a network")
    export.add_argument("file", type=a_path, metavar="FILE")
    force_flag(export)
    install = command(group, "import", "verify and install the models in a bundle")
    install.add_argument("files", nargs="+", type=a_path, metavar="FILE", help="any of its parts")
