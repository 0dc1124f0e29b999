"""add, watch, reread and reindex: the commands that run the indexer and wait for it."""

import contextlib
import time
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from engine.cli import shapes
from engine.cli.documents import remarks, skipped_json, tally
from engine.cli.opening import Opened, open_engine, open_library
from engine.cli.progress import progress
from engine.cli.terminal import Terminal
from engine.cli.unlocking import unlock
from engine.engine import Engine
from engine.export.phrases import one_line
from engine.library.indexing.walking import located, titled
from engine.library.records import Document
from engine.library.store.folder import shown
from engine.parsing.formats import ARCHIVE_SUFFIXES, SUFFIXES
from engine.sample import SAMPLE, SAMPLE_QUESTIONS
from engine.text.counts import counted, duration
from models.trouble import Trouble

_POLL_SECONDS = 0.25
_SKIPPED_SHOWN = 20  # A folder of photos or code can hold thousands; "list" has them all.


def wait(terminal: Terminal, engine: Engine, until: Literal["searchable", "complete"]) -> None:
    """Shows the indexer's progress until it gets that far. Raises the trouble that stops it sooner."""
    with progress(terminal) as report:
        while not engine.indexer.wait(until, _POLL_SECONDS):
            now = engine.indexer.progress()
            left = f" ({duration(now.seconds_left)} left)" if now.seconds_left else ""
            report(f"{now.message or 'Finishing'}{left}", now.fraction if now.message else 1.0)
    now = engine.indexer.progress()
    if now.trouble and (until == "complete" or now.searchable + now.failed + now.locked < now.total):
        raise Trouble(now.trouble)


def add(args: Namespace, terminal: Terminal) -> int:
    paths = [*args.paths, *([SAMPLE] if args.sample else [])]
    with open_library(args, terminal) as opened:
        engine = opened.engine
        with terminal.busy("Looking for documents"):
            engine.indexer.start(watch=False)
            added = engine.indexer.add(paths)
        ids = added.ids
        if args.retry:
            for document in _documents(engine, ids):
                if document.state == "failed" or document.unread_pages:
                    engine.indexer.retry(document.id)
        if args.collection:
            engine.library.collections.add(args.collection, ids)
        trouble = None
        try:
            _ask_passwords(args, terminal, opened, ids)
            wait(terminal, opened.engine, args.wait)
        except Trouble as stopped:  # What was added before it is still reported.
            trouble = str(stopped)
        engine = opened.engine
        documents = _documents(engine, ids)
        advice = [engine.indexer.stale(), engine.suggestion()]

    failed = _report_problems(terminal, documents, added.skipped, paths)
    if trouble:
        terminal.complain(trouble)
    if terminal.as_json:
        listed = [shapes.document_json(document) for document in documents]
        terminal.json({"documents": listed, "known": len(added.known), "skipped": skipped_json(added.skipped)})
    else:
        known = f" {len(added.known)} already in the library." if added.known else ""
        skipped = f" {counted(len(added.skipped), 'file')} skipped." if added.skipped else ""
        terminal.say(f"{tally(documents) if documents else 'No documents added.'}{known}{skipped}")
        if args.sample:
            terminal.suggest("Now try:", "ask", SAMPLE_QUESTIONS[0])
    for line in filter(None, advice):
        terminal.tell(line)
    return 1 if failed or trouble else 0


def _documents(engine: Engine, ids: Sequence[str]) -> list[Document]:
    return [document for document in map(engine.library.document, ids) if document]


def _report_problems(
    terminal: Terminal, documents: Sequence[Document], skipped: Sequence[tuple[str, str]], named: Sequence[Path]
) -> bool:
    """Whether something that was asked for is missing. A folder's files of other kinds were not asked for."""
    asked_for = {shown(located(path)) for path in named}
    readable = SUFFIXES | ARCHIVE_SUFFIXES
    refused = [
        (path, why) for path, why in skipped if path in asked_for or titled(Path(path)).suffix.lower() in readable
    ]
    passed_over = [entry for entry in skipped if entry not in refused]
    for path, reason in passed_over[:_SKIPPED_SHOWN]:
        terminal.tell(one_line(f"Skipped {path}: {reason}"), "dim")
    if len(passed_over) > _SKIPPED_SHOWN:
        terminal.tell(f'Skipped {len(passed_over) - _SKIPPED_SHOWN} more; "stackroom list" names them.', "dim")
    for path, reason in refused:
        terminal.complain(one_line(f"{path}: {reason}"))
    for document in documents:
        if document.state == "failed":
            terminal.complain(one_line(f"{document.name}: {document.error}"))
        elif document.state == "locked":
            terminal.complain(f"{one_line(document.name)} is locked. Add it in a terminal to be asked its password.")
        elif document.unread_pages or document.hidden_pages or document.struck_pages or document.error:
            terminal.tell(one_line(f"{document.name}: {' '.join(remarks(document))}"), "yellow")
    return bool(refused) or any(document.state in ("failed", "locked") for document in documents)


def _ask_passwords(args: Namespace, terminal: Terminal, opened: Opened, ids: Sequence[str]) -> None:
    """May replace `opened.engine`."""
    if terminal.can_prompt:
        wait(terminal, opened.engine, "searchable")
        unlock(terminal, opened, [d for d in _documents(opened.engine, ids) if d.needs_password], args.unencrypted)


def watch(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        indexer = engine.indexer
        indexer.start(watch=not args.forget)
        for folder in args.folders:
            (indexer.unwatch if args.forget else indexer.watch)(folder)
        folders = [str(folder) for folder in indexer.watched()]
        if not folders and not args.forget:
            raise Trouble('No folder is watched yet. Name one: "stackroom watch FOLDER".')
        if not args.forget:
            wait(terminal, engine, "complete")
        state = f"Watched: {', '.join(folders) or 'no folders'}."
        seen = engine.library.documents()
        terminal.finish({"watched": folders, "documents": [shapes.document_json(d) for d in seen]}, state)
        if not (args.once or args.forget):
            terminal.tell("Up to date. Waiting for changes; Ctrl-C ends this.")
            with contextlib.suppress(KeyboardInterrupt):
                _report_changes(terminal, engine, {document.id: document for document in seen})
    return 0


def _report_changes(terminal: Terminal, engine: Engine, before: dict[str, Document]) -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        now = {document.id: document for document in engine.library.documents()}
        changes = [(document, "gone") for key, document in before.items() if key not in now]
        changes += [
            (document, document.state)
            for key, document in now.items()
            if document.state not in ("queued", "reading")
            and (key not in before or (before[key].state, before[key].path) != (document.state, document.path))
        ]
        for document, change in changes:
            left = engine.library.document(document.id)
            kept = f'Its copy is kept; "stackroom remove {document.id}" erases it.'
            said = kept if left and left.retired == "deleted" else " ".join(remarks(document))
            line = one_line(f"{document.name}: {change}. {said}")
            terminal.finish({"change": change} | shapes.document_json(document), line)
        before = now


def reread(args: Namespace, terminal: Terminal) -> int:
    with open_library(args, terminal) as opened:
        library = opened.engine.library
        chosen = map(library.resolve, args.names) if args.names else (d for d in library.documents() if d.outdated)
        ids = list(dict.fromkeys(document.id for document in chosen))
        opened.engine.indexer.reread(ids)
        _ask_passwords(args, terminal, opened, ids)
        wait(terminal, opened.engine, "complete")
        documents = _documents(opened.engine, ids)
    _report_problems(terminal, documents, (), ())
    read = [document for document in documents if not document.error]
    terminal.finish(
        {"documents": [shapes.document_json(document) for document in documents]},
        f"Read {counted(len(read), 'document')} again." if documents else "No document needs reading again.",
    )
    return 0 if read == documents else 1


def reindex(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        engine.indexer.reread()  # No use indexing text that an earlier release misread.
        wait(terminal, engine, "searchable")
        engine.indexer.reembed()
        wait(terminal, engine, "complete")
        embedder = engine.library.index.embedder
    terminal.finish({"embedder": embedder}, f"The index is up to date{f' for {embedder}' if embedder else ''}.")
    return 0
