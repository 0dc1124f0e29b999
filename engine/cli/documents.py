"""list and text."""

import textwrap
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from engine.cli import shapes
from engine.cli.opening import open_engine
from engine.cli.scope import scope_of
from engine.cli.terminal import Terminal
from engine.export.phrases import one_line, where
from engine.library.records import Document
from engine.text.counts import counted, page_ranges
from models.trouble import Trouble

_STRUCK_SHOWN = 600  # Characters for each page.
_KEPT: dict[str | None, str] = {"deleted": "the file was deleted", "superseded": "an earlier version"}


def list_documents(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        library = engine.library
        scope = scope_of(library, args, terminal)
        documents = [document for document in library.documents() if scope is None or document.id in scope]
        skipped = library.skipped() if scope is None else []
        kept = library.retired() if scope is None else []
        collections, erasing = library.collections.all(), library.erasing
    if terminal.as_json:
        listed = [shapes.document_json(document) for document in documents]
        terminal.json(
            {"documents": listed, "skipped": skipped_json(skipped), "collections": collections, "erasing": erasing}
            | {"kept": [shapes.document_json(document) | {"reason": document.retired} for document in kept]}
        )
        return 0

    if documents:
        names = Counter(document.file for document in documents)
        columns: dict[str, list[str]] = {
            "Document": [d.file if names[d.file] == 1 else f"{d.path} (id {d.id})" for d in documents],
            "State": [d.state for d in documents],
            "Pages": [str(d.pages) for d in documents],
            "Kind": [d.kind for d in documents],
            "Date": [d.date for d in documents],
            "Tags": [", ".join(d.tags) for d in documents],
            "Reading report": [" ".join(remarks(d)) for d in documents],
        }
        columns = {heading: cells for heading, cells in columns.items() if any(cells)}
        terminal.columns(list(columns), zip(*columns.values(), strict=True))
        terminal.say(f"\n{tally(documents)}")
    elif scope is None:
        terminal.say('No documents yet. Add some with "stackroom add PATH", or try "stackroom add --sample".')
    for path, reason in skipped:
        terminal.say(one_line(f"Skipped {path}: {reason}"))
    if collections:
        terminal.say("Collections: " + ", ".join(f"{name} ({len(ids)})" for name, ids in collections.items()))
    if kept:
        terminal.say("\nKept in the library, and out of search:", "bold")
        for document in kept:
            terminal.say(one_line(f"{document.path} ({_KEPT[document.retired]}; id {document.id})"), indent=2)
        terminal.say('"stackroom remove ID" erases one of these copies, and "stackroom remove --kept" all.')
    return 0


def skipped_json(skipped: Iterable[tuple[object, str]]) -> list[shapes.Json]:
    return [{"path": str(path), "reason": reason} for path, reason in skipped]


def tally(documents: Sequence[Document]) -> str:
    states = ", ".join(f"{count} {state}" for state, count in Counter(d.state for d in documents).most_common())
    return f"{counted(len(documents), 'document')}, {counted(sum(d.pages for d in documents), 'page')}: {states}."


def remarks(document: Document) -> Iterator[str]:
    """What a person should know about how it was read; nothing when every page was read as text."""
    if document.error:
        yield document.error
    if document.ocr_pages:
        yield f"Read by OCR: {_pages(document.ocr_pages)}."
    if document.pending_pages:
        yield f"Waiting for OCR: {_pages(document.pending_pages)}."
    for reason in dict.fromkeys(reason for _, reason in document.unread_pages):
        yield f"Unread: {_pages([number for number, why in document.unread_pages if why == reason])}. {reason}"
    if document.unread_figure_pages:
        yield f"A figure that was not read, or only in part: {_pages(document.unread_figure_pages)}."
    if document.left_out:
        yield f"Left out: {'; '.join(document.left_out)}."
    if document.hidden_pages:
        yield f"Hidden text, not used: {_pages(document.hidden_pages)}."
    if document.struck_pages:
        yield f"Struck-out or deleted text, not used: {_pages(document.struck_pages)}."
    if document.outdated and not document.error:
        yield "Being read again." if document.rereading else "Read by an earlier Stackroom."


def _pages(numbers: Sequence[int]) -> str:
    return f"{'page' if len(numbers) == 1 else 'pages'} {page_ranges(numbers, '-')}"


def text(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        library = engine.library
        document = library.resolve(args.name)
        if document.state not in ("searchable", "complete"):
            cause = document.error or 'Run "stackroom add" on it again to finish reading it.'
            raise Trouble(f"{document.name} has not been read ({document.state}). {cause}")
        if args.page and args.page > document.pages:
            raise Trouble(f"{document.name} has {counted(document.pages, 'page')}, so there is no page {args.page}.")
        pages = [library.page(document.id, args.page)] if args.page else library.pages(document.id)
        if terminal.as_json:
            read = [shapes.page_json(page) for page in pages]
            whole = "\n\n".join(page["text"] for page in read)
            terminal.json(shapes.identity(document) | {"text": whole, "pages": read})
            return 0
        for page in pages:
            states = {"text": "", "ocr": ", read by OCR", "pending": ", waiting for OCR", "unread": ", unread"}
            if document.pages > 1 or page.state != "text":
                terminal.say(f"--- {where(page.place, page.number)}{states[page.state]} ---", "cyan")
            terminal.verbatim(page.text or page.reason)
            if page.struck:  # As a message, so that what is piped on holds only text that is in force.
                struck = textwrap.shorten(page.struck, _STRUCK_SHOWN, placeholder=" …")
                terminal.tell(f"Struck out or deleted ({where(page.place, page.number)}), not used: {struck}", "yellow")
    return 0
