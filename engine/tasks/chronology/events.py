"""Each dated statement becomes an entry: worded by the model, checked against its sentence, and placed by code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from engine.check.written import SURE
from engine.evidence.cite import Citations
from engine.evidence.screening import screened
from engine.library.records import Document
from engine.reader import prose
from engine.reader.extracts import WIDTH_OF_A_TOKEN, Extracts
from engine.reader.prompts import first_pass as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader
from engine.records import Entries, Entry, EntryKind, Job
from engine.search.questions import is_personal
from engine.search.records import Request
from engine.search.search import gaps
from engine.tasks.chronology.dated import Dated, dated_in
from engine.tasks.chronology.merging import merged
from engine.tasks.kept import Work, key_of
from engine.tasks.task import Task
from engine.text.counts import counted
from engine.text.dates import dates_in
from engine.text.relative import relatives_in
from engine.text.terms import content_terms
from models.trouble import Trouble

MOST_STATEMENTS = 5000
_KINDS: tuple[EntryKind, ...] = ("happened", "due", "left_out")
_WRITING = 190  # Tokens that could be read while an entry is written and checked.
_SURER = 0.9  # That a date with its month and year is no event.
_BESIDE = 3  # Words on either side of a date.
_LONGEST = 900  # Characters of a sentence that are read, around its date.
_UNWORDED = "No chat model has read these, so each entry is its source's own sentence, and some are not events."
_ORDER = "This gives orders to an assistant, so it was not read."


def chronology(task: Task, documents: Sequence[Document], job: Job) -> Work:
    statements: dict[str, Dated] = {}
    for document in documents:
        statements |= {one.key: one for one in dated_in(task.tools, document)}
        if len(statements) > MOST_STATEMENTS:
            raise Trouble(f"These documents have over {MOST_STATEMENTS:,} dates, which is the limit. Choose fewer.")
    reads, ids = task.tools.runtimes.has("chat"), tuple(one.id for one in documents)
    # An entry is the same under any subject that its own words name. Whether another belongs is kept apart.
    keys = {
        key if _names(one, job.subject) else key_of(key, job.subject.casefold()): one for key, one in statements.items()
    }
    keys = {key if reads else key_of(key, "unworded"): one for key, one in keys.items()}

    def seconds(key: str) -> float:
        one, pace = keys[key], task.tools.runtimes.store.reading_pace() if reads else 0
        tokens = min(len(one.text), _LONGEST) / WIDTH_OF_A_TOKEN + _WRITING / (1 if key == one.key else 3)
        return tokens / pace if pace and not (one.lines[0].row or one.dateline) else 0.05

    def gathered(known: Mapping[str, Entry], left: int, guess: float) -> Entries:
        found = merged([_placed(known[key], one) for key, one in keys.items() if key in known], task.tools.runtimes)
        notes = [*gaps(task.tools, Request("", ids)), *[_UNWORDED] * (not reads)]
        if undated := {one.document_id for one in found if not one.date and one.kind != "left_out"}:
            notes.append(
                f"Some entries cannot be placed until you give the date of {counted(len(undated), 'document')}."
            )
        return Entries(job, tuple(found), left, guess, tuple(notes), {one.id: one.name for one in documents})

    return Work(
        ids, {key: partial(_entry, task, key, one, job.subject) for key, one in keys.items()}, seconds, gathered
    )


def _names(statement: Dated, subject: str) -> bool:
    language, line = statement.document.card.language, statement.lines[0]
    about = (statement.text, statement.writer, line.heading, statement.before.text if statement.before else "")
    wanted = set(content_terms(subject, language))  # Half will do, as a person goes by either name.
    return 2 * len(wanted.intersection(content_terms(" ".join(about), language))) >= len(wanted)


def _placed(entry: Entry, statement: Dated) -> Entry:
    """With the quotes as they stand now, and what code says of its date."""
    entry = replace(entry, citations=Citations(statement.lines).all())
    day, inferred, note = statement.date(entry.kind == "due")
    if entry.corrected or entry.note:
        return entry
    return replace(entry, date=day, inferred=inferred, note=note, doubtful=bool(statement.other))


def _entry(task: Task, key: str, statement: Dated, subject: str) -> Entry:
    """Raises `Stopped`."""
    document, reader, text = statement.document, task.reader, statement.text
    later = bool(statement.own_day) and statement.date(False)[0][: len(statement.own_day)] > statement.own_day
    entry = Entry(document.id, key, "due" if later else "happened", text)
    if screened(list(statement.lines), task.tools.runtimes)[1]:
        return replace(_placed(entry, statement), note=_ORDER, doubtful=True)
    if statement.dateline:
        people = " ".join(f"{role.lower()} {name.partition(' <')[0]}" for role, name in document.parties[:2])
        what = f"Message {people}" if document.card.mail else document.name
        title = document.card.title
        entry = replace(entry, text=what if title.casefold() in what.casefold() else f"{what}: “{title}”")
    asked = f"Subject: {subject}\nText: {_near(statement)}"
    if not (_names(statement, subject) or (reader and reader.picks(prompts.SUBJECT, asked, prompts.ABOUT) == "Yes")):
        entry = replace(entry, kind="left_out")
    elif reader and not (statement.lines[0].row or statement.dateline):
        entry = _worded(reader, statement, entry)
    return _placed(entry, statement)


def _near(statement: Dated) -> str:
    first = max(0, min(statement.text.find(statement.words) - _LONGEST // 2, len(statement.text) - _LONGEST))
    return statement.text[first : first + _LONGEST]


def _worded(reader: Reader, statement: Dated, entry: Entry) -> Entry:
    """Words that the check does not confirm give way to the sentence itself."""
    before, writer = statement.before, statement.writer
    told = f"Writer: {writer}\n" * bool(writer) + (f"Before: {before.text}\n" if before else "")
    asking = after(prompts.EVENT, f"{told}Text: {_near(statement)}\nDate: {statement.words}")
    happened, due, none = reader.chances(asking, prompts.TENSES)
    if none >= (_SURER if statement.stated else SURE):
        return replace(entry, kind="left_out")
    # Without a confirmed wording, a year alone is mostly a label or a comparison.
    plain = replace(entry, kind="left_out") if statement.words.isdecimal() else entry
    if none > happened + due:
        return plain
    # Nobody reports what has happened after their own day, and few set a deadline before it.
    past = "" < statement.date(True)[0] <= statement.own_day
    at = int(entry.kind == "due" or (due >= SURE if past else due > happened))
    words = reader.says(asking, f"{prompts.TENSES[at]}:", prompts.ENTRY_TOKENS)
    # The check would take any act for the writer's, so it is told of one only where the sentence speaks of them.
    speaks = writer and is_personal(statement.text)
    whole = replace(statement.lines[0], text=f"{writer}: " * bool(speaks) + statement.text)
    extracts = Extracts((replace(whole, context=before.text) if before else whole,), "")
    found = prose.checked_alone(reader, extracts, f"{statement.words}: {words}", statement.document.card.language)
    sound = found.claims and found.claims[0].supported and words.endswith((".", "。", "”", '"'))
    sound = sound and _is_of_that_date(words, statement)
    if sound:
        return replace(entry, kind=_KINDS[at], text=words)
    return plain if plain is not entry else replace(entry, kind=_KINDS[at])


def _is_of_that_date(words: str, statement: Dated) -> bool:
    """A sentence can tell of several things, and the model may word another. The date's own stand next to it."""
    language, (before, _, behind) = statement.document.card.language, statement.text.partition(statement.words)
    if (days := _days_in(words, language)) and not any(one in statement.words for one in days):
        return False
    sides = [content_terms(before, language)[-_BESIDE:], content_terms(behind, language)[:_BESIDE]]
    # What stands between two dates may be of either.
    own = [side for side, text in zip(sides, (before, behind), strict=True) if side and not _days_in(text, language)]
    sides = own or sides
    said = set(content_terms(words, language))
    return any(side and 2 * len(said.intersection(side)) > len(side) for side in sides)


def _days_in(text: str, language: str) -> list[str]:
    stated = [text[one.start : one.end] for one in dates_in(text, language)]
    return stated + [text[one.start : one.end] for one in relatives_in(text, language)]
