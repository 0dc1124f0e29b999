"""Saves answers, tables and matches. The format follows the suffix; a file is written whole or not at all."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from engine.export.markdown import markdown
from engine.export.outline import report_lines
from engine.export.sheets import matches_csv, table_csv, table_xlsx
from engine.export.wording import one_line
from engine.library import destinations
from engine.library.library import Library
from engine.library.records import Document
from engine.processes.workers import Worker
from engine.records import Answer, Record, Table
from engine.search.records import Results
from models.trouble import Trouble


def export_answers(answers: Sequence[Answer], title: str, out: Path) -> None:
    """An answer, a summary or a conversation, as .md or .pdf."""
    lines = list(report_lines(answers, title))
    if _format(out, ".md", ".pdf") == ".md":
        write_whole(out, markdown(lines).encode())
        return
    worker = Worker("PDF writer", "engine.export.pdf:Typesetter")
    try:
        write_whole(out, worker.call("pdf", lines, one_line(title)))
    finally:
        worker.close()


def export_table(table: Table, documents: Mapping[str, Document], record: Record, out: Path) -> None:
    """As .csv or .xlsx."""
    encode = table_csv if _format(out, ".csv", ".xlsx") == ".csv" else table_xlsx
    write_whole(out, encode(table, documents, record))


def export_matches(results: Results, out: Path) -> None:
    _format(out, ".csv")
    write_whole(out, matches_csv(results))


def check_destination(out: Path | None, library: Library | Iterable[Document] | None = None) -> None:
    if library is None or isinstance(library, Library):
        destinations.check_destination(out, library)
        return
    destinations.check_destination(out)
    if out and out.exists() and any(str(out.resolve()) in document.paths for document in library):
        raise Trouble(f"{out} is one of the library's documents, and would be overwritten. Choose another name.")


def _format(out: Path, *suffixes: str) -> str:
    if out.suffix.lower() not in suffixes:
        raise Trouble(f"This cannot be saved as {out.name}. Give a name that ends in {' or '.join(suffixes)}.")
    check_destination(out)
    return out.suffix.lower()


def write_whole(out: Path, content: bytes) -> None:
    try:
        # Beside the file, because only there is the rename atomic.
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=out.parent) as folder:
            with open(Path(folder, "export"), "wb") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
            os.replace(draft.name, out)
    except OSError as error:
        raise Trouble(
            f"{out} could not be saved: {error.strerror}. "
            "Close it in other programs, check the free space, or save somewhere else."
        ) from None
