"""table: the same questions, asked of each document."""

from argparse import Namespace
from dataclasses import replace

from engine.cli.display import show_lines
from engine.cli.opening import open_engine
from engine.cli.progress import progress
from engine.cli.scope import scope_of
from engine.cli.shapes import table_json
from engine.cli.terminal import Terminal
from engine.engine import Engine
from engine.export.files import export_table
from engine.export.outline import Line, source_lines
from engine.export.phrases import cell_text, one_line
from engine.library.library import Library
from engine.library.records import Document
from engine.records import Citation, Table, TableCell
from engine.review.cells import NOTHING_FOUND, needs_a_look, nothing_found
from engine.review.names import row_names
from engine.review.pace import Pace
from engine.review.tables import carry_over
from engine.saved.library import WorkingLibrary
from engine.search.search import check_question
from engine.text.counts import counted, duration
from models.trouble import Trouble

_TITLE = "From the terminal: "  # Only tables with this title are extended; those made in the window are left alone.


def table(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        library = engine.library
        sets = library.column_sets
        if args.forget:
            sets.erase(args.forget)
        if not (args.columns or args.use):
            _show_sets(terminal, sets.all())
            return 0
        kept = sets.get(args.use) if args.use else ()
        columns = (*kept, *(text for column in args.columns if (text := column.strip()) not in kept))
        for column in columns:
            check_question(column)
        scope = scope_of(library, args, terminal)
        documents = _readable(terminal, library, scope)
        if args.save:
            sets.save(args.save, tuple(dict.fromkeys(columns)))
            terminal.suggest("The columns are kept. To ask them of other documents:", "table", "--use", args.save)
        stored = _resume(library, tuple(dict.fromkeys(columns)), tuple(documents), args.fresh)
        _fill(terminal, engine, stored)
        filled = replace(library.tables.get(stored.id), columns=columns)
        if terminal.as_json:
            terminal.json(table_json(filled, documents))
        else:
            _show(terminal, filled, documents)
        if args.out:
            record = engine.record(scope, [citation for cell in filled.cells for citation in cell.citations])
            export_table(filled, documents, record, args.out)
            terminal.tell(f"Saved {args.out}")
    return 0


def _show_sets(terminal: Terminal, sets: dict[str, tuple[str, ...]]) -> None:
    if terminal.as_json:
        terminal.json({"sets": [{"name": name, "columns": columns} for name, columns in sets.items()]})
        return
    for name, columns in sets.items():
        terminal.say(one_line(name), "bold")
        for column in columns:
            terminal.say(one_line(column), indent=4)
    if not sets:
        terminal.say('No set of columns is kept. "stackroom table --column QUESTION --save NAME" keeps one.')


def _readable(terminal: Terminal, library: Library, scope: tuple[str, ...] | None) -> dict[str, Document]:
    """A document that has not been read gets no row: "not stated" would be a claim about its text."""
    known = {document.id: document for document in library.documents()}
    chosen = [known[key] for key in (known if scope is None else scope) if key in known]
    searchable = library.searchable()
    for document in chosen:
        if document.id not in searchable:
            terminal.tell(f"Left out, because it has not been read ({document.state}): {document.name}", "yellow")
        elif missing := len(document.unread_pages) + len(document.pending_pages):
            terminal.tell(f"Not seen, because unread so far: {counted(missing, 'page')} of {document.name}", "yellow")
    documents = {document.id: document for document in chosen if document.id in searchable}
    if not documents:
        remedy = 'Add some with "stackroom add PATH".' if scope is None else "Choose others, or fewer filters."
        raise Trouble(f"There is no document to ask. {remedy}")
    return documents


def _resume(library: WorkingLibrary, columns: tuple[str, ...], ids: tuple[str, ...], fresh: bool) -> Table:
    """The largest earlier table that this one contains, extended to match; otherwise a new one."""
    title = _TITLE + columns[0]
    earlier = [
        table
        for table in library.tables.all()
        if table.title.startswith(_TITLE) and set(table.columns) <= set(columns) and set(table.documents) <= set(ids)
    ]
    largest = max(earlier, key=lambda table: len(table.columns) * len(table.documents), default=None)
    carry_over(library, columns, [key for key in ids if not largest or key not in largest.documents])
    if largest is None:
        return library.tables.get(library.tables.create(title, columns, ids))
    library.tables.update(largest.id, title, columns, ids)
    if fresh:  # Corrected and checked cells stay.
        library.tables.clear(largest.id, columns, ids)
        for table in earlier:
            if table is not largest:
                library.tables.erase(table.id)
    return library.tables.get(largest.id)


def _fill(terminal: Terminal, engine: Engine, table: Table) -> None:
    total, done = len(table.columns) * len(table.documents), len(table.cells)
    if done:
        by_people = sum(cell.corrected or cell.checked for cell in table.cells)
        but = f", except for the {by_people:,} corrected or checked" * bool(by_people)
        terminal.tell(f"Kept from an earlier run: {counted(done, 'cell')} of {total}. --fresh asks again{but}.")
    if done == total:
        return
    guess = engine.table_estimate(table)
    terminal.tell(f"Filling {counted(total - done, 'cell')} takes {duration(guess)}, at a first guess.")
    pace = Pace(guess / (total - done))
    with progress(terminal) as report:
        report(f"{done} of {total} cells", done / total)
        for cell in engine.fill(table):
            done += 1
            pace.note_step()
            left = f", {duration(pace.seconds_left(total - done))} left" * (done < total)
            report(f"{done} of {total} cells{left}. {cell.column} {cell_text(cell)}", done / total)
    for notice in engine.runtimes.notices():
        terminal.tell(notice, "yellow")


def _show(terminal: Terminal, table: Table, documents: dict[str, Document]) -> None:
    cells = {(cell.document_id, cell.column): cell for cell in table.cells}
    sources: list[Citation] = []
    rows = []
    for key, name in row_names(documents.values()).items():
        row = [name]
        for column in table.columns:
            cell = cells.get((key, column))
            cited = [replace(c, id=len(sources) + n) for n, c in enumerate(cell.citations if cell else (), 1)]
            sources += cited
            row.append(" ".join([cell_text(cell), *(f"[{citation.id}]" for citation in cited), _remark(cell)]))
        rows.append(row)
    terminal.columns(["Document", *table.columns], rows)
    if sources:
        show_lines(terminal, [Line("heading", "Sources"), *source_lines(sources)])


def _remark(cell: TableCell | None) -> str:
    if cell is None:
        return ""
    marks = {
        NOTHING_FOUND: nothing_found(cell),
        "corrected": cell.corrected,
        "checked": cell.checked,
        "doubtful": needs_a_look(cell),
    }
    return f"({words})" if (words := ", ".join(word for word, holds in marks.items() if holds)) else ""
