"""A chronology or a review as a sheet or a Word table, and a chronology's deadlines as a calendar."""

from collections.abc import Sequence
from datetime import UTC, date, datetime

from engine.export.outline import Line, record_lines
from engine.export.phrases import cell_tint, one_line, record_fields, source_name
from engine.export.sheets import Row, as_csv, as_xlsx
from engine.records import Entries, Entry, Record
from engine.review.entries import KINDS, label_of, standing, steps_left, tally
from models.trouble import Trouble
from models.version import VERSION

_NO_DEADLINE = "This chronology has no deadline with a day, so a calendar would be empty. Save it as .docx or .xlsx."


def title_of(found: Entries) -> str:
    job = found.job
    return (
        "Review" + f" for {job.side}" * bool(job.side)
        if job.rules
        else "Chronology" + f": {job.subject}" * bool(job.subject)
    )


def remarks_on(found: Entries) -> list[str]:
    unfinished = f"Not finished: {steps_left(found)} to read."
    return [tally(found.entries), *[unfinished] * bool(found.left), *found.notes]


def shown(found: Entries) -> list[Entry]:
    return [one for one in found.entries if one.kind != "left_out"]


def entries_csv(found: Entries, record: Record) -> bytes:
    return as_csv(_rows(found, shown(found)))


def entries_xlsx(found: Entries, record: Record) -> bytes:
    name, checksums = "Review" if found.job.rules else "Chronology", record.checksums
    audit: list[Row] = [["Item", "Value"], ["Title", title_of(found)], *(["Note", one] for one in remarks_on(found))]
    audit += [*record_fields(record), *((f"SHA-256 of {file}", checksum) for file, checksum in checksums)]
    out = [one for one in found.entries if one.kind == "left_out"]
    tints = {(name, y, 0): cell_tint(one) for y, one in enumerate(shown(found), 1)}
    return as_xlsx(
        {name: _rows(found, shown(found)), **({"Left out": _rows(found, out)} if out else {}), "Record": audit}, tints
    )


def _rows(found: Entries, entries: Sequence[Entry]) -> list[Row]:
    first = ("File", "Rule", "Verdict", "Reason") if found.job.rules else ("Date", "Inferred", "Kind", "Event")
    rows: list[Row] = [(*first, "Note", "Source", "Quote", "Review")]
    for one in entries:
        own = (found.names[one.document_id], one.rule) if one.rule else (one.date, "yes" * one.inferred)
        sources, quotes = map(source_name, one.citations), (one_line(quote.quote) for quote in one.citations)
        rows.append((*own, KINDS[one.kind], one.text, one.note, "\n".join(sources), "\n".join(quotes), standing(one)))
    return rows


def entries_word(found: Entries, record: Record) -> bytes:
    from engine.export.word import WordFile, shading
    from engine.export.word_table import grid_in

    file = WordFile(title := title_of(found))
    file.write([Line("title", title), *(Line("note", one) for one in remarks_on(found))])
    for heading, entries in _sections(found):
        file.write([Line("heading", heading)])
        grid = grid_in(file, ("Verdict", "Rule and reason") if found.job.rules else ("Date", "Event"), (3.5, 13.5))
        for entry, (left, right) in zip(entries, grid, strict=False):
            file.dress(left.paragraphs[0], "cell").add_run(label_of(entry) + " (inferred)" * entry.inferred)
            paragraph = file.dress(right.paragraphs[0], "cell")
            paragraph.add_run(f"{one_line(entry.rule)}\n" * bool(entry.rule)).bold = True
            paragraph.add_run(one_line(entry.text))
            file.cite(paragraph, entry.citations)
            if tint := cell_tint(entry):
                left._tc.get_or_add_tcPr().append(shading(tint))
            if remark := " ".join((entry.note, f"({standing(entry)})" * bool(tint))).strip():
                file.dress(right.add_paragraph(), "record").add_run(one_line(remark))
    file.write(record_lines(record))
    return file.content()


def _sections(found: Entries) -> list[tuple[str, Sequence[Entry]]]:
    if found.job.rules:
        parts = [(name, [one for one in found.entries if one.document_id == key]) for key, name in found.names.items()]
    else:
        headings = {"happened": "What happened", "due": "Deadlines and plans"}
        parts = [(words, [one for one in found.entries if one.kind == kind]) for kind, words in headings.items()]
    return [(one_line(heading), entries) for heading, entries in parts if entries]


def entries_calendar(found: Entries, record: Record) -> bytes:
    """Each has the same id in every export, so that importing again updates it."""
    import icalendar

    calendar = icalendar.Calendar(version="2.0", prodid=f"-//Stackroom//{VERSION}//EN")
    for entry in (one for one in found.entries if one.kind == "due" and one.date[7:]):
        sources = (f"{source_name(one)}: “{one.quote}”" for one in entry.citations)
        about = "\n".join(map(one_line, filter(None, (*sources, entry.note, standing(entry).capitalize()))))
        event = icalendar.Event(uid=f"{entry.key}@stackroom", summary=one_line(entry.text), description=about)
        event.add("dtstart", date.fromisoformat(entry.date))
        event.add("dtstamp", datetime.now(UTC))
        calendar.add_component(event)
    if not calendar.subcomponents:
        raise Trouble(_NO_DEADLINE)
    return calendar.to_ical()
