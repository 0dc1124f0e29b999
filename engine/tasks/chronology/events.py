"""Each dated statement becomes an entry: worded by the model, checked against its sentence, and placed by code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from engine.check.shortening import only_shortens
from engine.check.words import read
from engine.check.written import SURE
from engine.evidence.cite import Citations
from engine.evidence.screening import screened
from engine.library.records import Document
from engine.parsing.outline import mark_of
from engine.reader import prose
from engine.reader.extracts import WIDTH_OF_A_TOKEN, Extracts
from engine.reader.points import point_of
from engine.reader.prompts import first_pass as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader
from engine.reader.whole import described, if_short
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
from engine.text.sentences import is_finished
from engine.text.terms import content_terms
from models.trouble import Trouble

MOST_STATEMENTS = 5000
_KINDS: tuple[EntryKind, ...] = ("happened", "due", "left_out")
_WRITING = 190  # Tokens that could be read while an entry is written and checked.
_SURER = 0.9  # That a date with its month and year is no event.
_BESIDE = 3  # Words on either side of a date.
_LONGEST = 900  # Characters of a sentence that are read, around its date.
_LETTER = 2400  # Letters of a document whose point is given at its date.
_ASKED = "This is only asked, so it may not have been agreed."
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
        return tokens / pace if pace and not (one.lines[0].row and not one.dateline) else 0.05

    def gathered(known: Mapping[str, Entry], left: int, guess: float) -> Entries:
        found = merged([_placed(known[key], one) for key, one in keys.items() if key in known], task.tools.runtimes)
        notes = [*gaps(task.tools, Request("", ids)), *[_UNWORDED] * (not reads)]
        unplaced = (one for one in found if not (one.date or one.kind == "left_out" or keys[one.key].is_period))
        if undated := {one.document_id for one in unplaced}:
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
    """With its quotes, and what code says of its date."""
    shown = [line for line in statement.after if _squeezed(line.text) in entry.text]
    entry = replace(entry, citations=entry.citations or Citations((*statement.lines, *shown)).all())
    day, inferred, note = statement.date(entry.kind == "due")
    if entry.corrected or entry.note:
        return entry
    return replace(entry, date=day, inferred=inferred, note=note, doubtful=bool(statement.other))


def _entry(task: Task, key: str, statement: Dated, subject: str) -> Entry:
    """Raises `Stopped`."""
    document, reader, text = statement.document, task.reader, statement.text.removeprefix(mark_of(statement.text))
    later = bool(statement.own_day) and statement.date(False)[0][: len(statement.own_day)] > statement.own_day
    quoted = f"{statement.writer}: “{text}”" if statement.writer and not statement.lines[0].row else text
    entry = Entry(document.id, key, "due" if later or statement.is_period else "happened", quoted)
    if screened(list(statement.lines), task.tools.runtimes)[1]:
        return replace(_placed(entry, statement), note=_ORDER, doubtful=True)
    before = f"{statement.before.text} " if statement.before else ""
    asked = f"Subject: {subject}\nText: {before}{_near(statement)}"
    if not (_names(statement, subject) or (reader and reader.picks(prompts.SUBJECT, asked, prompts.ABOUT) == "Yes")):
        return _placed(replace(entry, kind="left_out"), statement)
    if statement.dateline:
        return _placed(_as_a_whole(task, statement, entry), statement)
    if reader and not statement.lines[0].row:
        entry = _worded(reader, statement, entry)
    if after := screened(list(statement.after), task.tools.runtimes)[0] if entry.kind != "left_out" else ():
        entry = replace(entry, text=f"{entry.text} “{_squeezed(' '.join(line.text for line in after))}”")
    entry = _placed(entry, statement)
    return replace(entry, note=f"{_ASKED} {entry.note}".strip(), doubtful=True) if text.endswith("?") else entry


def _as_a_whole(task: Task, statement: Dated, entry: Entry) -> Entry:
    """The entry of a document's own date. That of a letter or a note gives the point of what no other entry tells."""
    tools, document = task.tools, statement.document
    lines = screened(if_short(tools, [document], _LETTER), tools.runtimes)[0]
    told = {line.place for one in (dated_in(tools, document) if lines else ()) for line in (*one.lines, *one.after)}
    lines = [line for line in lines if line.place not in told and is_finished(line.text)]
    point = point_of(tools, task.reader, lines) if lines and task.reader else []
    said = "".join(f" {one.text}" if one.role == "answer" else f" “{one.text}”" for one in point)
    cited = Citations((*statement.lines, *(line for one in point for line in one.evidence))).all()
    return replace(entry, text=described(document) + f".{said}" * bool(said), citations=cited)


def _squeezed(text: str) -> str:
    return " ".join(text.split())


def _near(statement: Dated) -> str:
    first = max(0, min(statement.text.find(statement.words) - _LONGEST // 2, len(statement.text) - _LONGEST))
    return statement.text[first : first + _LONGEST]


def _worded(reader: Reader, statement: Dated, entry: Entry) -> Entry:
    """Words that the check does not confirm give way to the sentence itself."""
    before, writer = statement.before, statement.writer
    told = f"Writer: {writer}\n" * bool(writer) + (f"Before: {before.text}\n" if before else "")
    asking = after(prompts.EVENT, f"{told}Text: {_near(statement)}\nDate: {statement.words}")
    happened, due, none = reader.chances(asking, prompts.TENSES)
    if none >= (_SURER if statement.stated else SURE) or (statement.is_period and due < 0.5):
        return replace(entry, kind="left_out")
    # Without a confirmed wording, a year alone is mostly a label or a comparison.
    plain = replace(entry, kind="left_out") if statement.words.isdecimal() else entry
    if none > happened + due:
        return plain
    # Nobody reports what has happened after their own day, and what is before it is no longer to come.
    past = "" < statement.date(True)[0] <= statement.own_day
    at = int(entry.kind == "due" or (due > happened and not past))
    if statement.text.endswith("?"):  # Worded, what is only asked would read as agreed.
        return replace(entry, kind=_KINDS[at])
    words = reader.says(asking, f"{prompts.TENSES[at]}:", prompts.ENTRY_TOKENS)
    # The check would take any act for the writer's, so it is told of one only where the sentence speaks of them.
    speaks = writer and is_personal(statement.text)
    whole = replace(statement.lines[0], text=f"{writer}: " * bool(speaks) + statement.text)
    extracts = Extracts((replace(whole, context=before.text) if before else whole,), "")
    language = statement.document.card.language
    found = prose.checked_alone(reader, extracts, f"{statement.words}: {words}", language)
    known = f"{writer} {before.text if before else ''} {statement.words}"
    plainly = is_finished(words) and only_shortens(
        words, [statement.text.removeprefix(mark_of(statement.text))], known, language
    )
    sound = plainly and found.claims and found.claims[0].supported and _keeps_the_figures(words, statement)
    sound = sound and (statement.is_period or _is_of_that_date(words, statement))
    if sound:
        return replace(entry, kind=_KINDS[at], text=words)
    return plain if plain is not entry else replace(entry, kind=_KINDS[at])


def _keeps_the_figures(words: str, statement: Dated) -> bool:
    """Those that are no dates. Of a long sentence, only the period is needed."""
    language = statement.document.card.language
    own = read(statement.text if len(statement.text) < _LONGEST / 3 else statement.words, language).figure_tokens
    return all(
        one.key in read(words, language).keys for one in own if one.figure and not (one.figure.dates or one.figure.weak)
    )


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
