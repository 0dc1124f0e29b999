"""Saves answers, notes, drafts and tables. The suffix names the format; a file is written whole or not at all."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from engine.export import entries, guard, notebook
from engine.export.markdown import markdown
from engine.export.marked import draft_lines
from engine.export.outline import Line, report_lines
from engine.export.sheets import matches_csv, table_csv, table_xlsx
from engine.library.destinations import check_destination
from engine.library.library import Library
from engine.library.records import Document
from engine.matter.versions.records import Comparison
from engine.processes.workers import Worker
from engine.records import Answer, Entries, Record, Table
from engine.review.records import Note
from engine.search.records import Results
from engine.viewing import Viewer
from models.saving import saving
from models.trouble import Trouble

_PROSE = (".docx", ".md", ".pdf")


def export_answers(answers: Sequence[Answer], title: str, out: Path) -> None:
    """An answer, a summary or a conversation."""
    _save_lines(lambda footnotes: report_lines(answers, title, footnotes), out)


def export_notes(notes: Sequence[Note], out: Path) -> None:
    _save_lines(lambda footnotes: notebook.notebook_lines(notes, footnotes), out)


def export_draft(answer: Answer, out: Path, source: Path | None = None) -> None:
    """The result of checking a draft that came from `source`, or was pasted. In Word its findings are comments."""
    check_destination(out, inputs=[source] if source else ())
    if _format(out, *_PROSE) != ".docx":
        _save_lines(lambda _: draft_lines(answer), out)
        return
    from engine.export.word_comments import commented_original
    from engine.export.word_draft import draft_word

    write_whole(out, (source and commented_original(source, answer)) or draft_word(answer))


def export_table(table: Table, documents: Mapping[str, Document], record: Record, out: Path) -> None:
    from engine.export.word_table import table_word

    encode = {".docx": table_word, ".csv": table_csv, ".xlsx": table_xlsx}
    write_whole(out, encode[_format(out, *encode)](table, documents, record))


def export_comparison(comparison: Comparison, out: Path) -> None:
    from engine.export.word_changes import changes_word

    _format(out, ".docx")
    write_whole(out, changes_word(comparison))


def check_entries(found: Entries, out: Path) -> None:
    """So that a name which cannot do is refused before the work, and not after."""
    one_pdf = len(found.names) == 1 and next(iter(found.names.values())).lower().endswith(".pdf")
    if _format(out, ".docx", ".xlsx", ".csv", ".pdf" if found.job.rules else ".ics") == ".pdf" and not one_pdf:
        raise Trouble("Comments go into a copy of one PDF. Choose just that document, or save as .docx or .xlsx.")


def export_entries(library: Library, viewer: Viewer, found: Entries, record: Record, out: Path) -> None:
    """The review of one document goes into a copy of it, as comments."""
    check_entries(found, out)
    suffix, (document, *others) = out.suffix.lower(), [*map(library.document, found.names)] or [None]
    if found.job.rules and document and not others and suffix in (".docx", ".pdf"):
        from engine.export.reviewed import comments_on, reviewed_word

        top, placed = comments_on(found, document, record)
        pdf = suffix == ".pdf"
        write_whole(
            out,
            viewer.commented(document.id, "\n".join(top), placed)
            if pdf
            else reviewed_word(library, document, top, placed),
        )
        return
    encode = {".docx": entries.entries_word, ".xlsx": entries.entries_xlsx, ".csv": entries.entries_csv}
    write_whole(out, encode.get(suffix, entries.entries_calendar)(found, record))


def export_matches(results: Results, out: Path) -> None:
    _format(out, ".csv")
    write_whole(out, matches_csv(results))


def _save_lines(compose: Callable[[bool], Iterable[Line]], out: Path) -> None:
    """`compose` is told whether the format has footnotes. Its first line is the title."""
    suffix = _format(out, *_PROSE)
    lines = list(compose(suffix == ".docx"))
    if suffix == ".md":
        write_whole(out, markdown(lines).encode())
    elif suffix == ".docx":
        from engine.export.word import word  # Not at the top: every command would pay for python-docx.

        write_whole(out, word(lines, lines[0].text))
    else:
        worker = Worker("PDF writer", "engine.export.pdf:Typesetter")
        try:
            write_whole(out, worker.call("pdf", lines, lines[0].text))
        finally:
            worker.close()


def _format(out: Path, *suffixes: str) -> str:
    if out.suffix.lower() not in suffixes:
        raise Trouble(f"This cannot be saved as {out.name}. Give a name that ends in {' or '.join(suffixes)}.")
    check_destination(out)
    return out.suffix.lower()


def write_whole(out: Path, content: bytes) -> None:
    try:
        with saving(out, last_look=lambda: guard.last_look(out, content)) as draft:
            draft.write(content)
    except OSError as error:
        raise Trouble(
            f"{out} could not be saved: {error.strerror}. "
            "Close it in other programs, check the free space, or save somewhere else."
        ) from None
