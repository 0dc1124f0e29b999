"""What correcting and checking make of an entry of a chronology or a review."""

from collections.abc import Collection
from dataclasses import replace

from engine.records import Entries, Entry, EntryKind
from engine.text.counts import counted
from engine.text.periods import in_words

EVENTS: dict[EntryKind, str] = {"happened": "Happened", "due": "Due", "left_out": "Left out"}
VERDICTS: dict[EntryKind, str] = {"met": "Met", "not_met": "Not met", "missing": "Missing", "unclear": "Unclear"}
KINDS = EVENTS | VERDICTS
UNDATED = "No date"


def label_of(entry: Entry) -> str:
    """A rule's verdict, or an event's date."""
    return VERDICTS[entry.kind] if entry.rule else in_words(entry.date) or UNDATED


def corrected(entry: Entry, kind: EntryKind, date: str, text: str) -> Entry:
    """Whoever corrects an entry has checked it."""
    text = " ".join(text.split())
    if (kind, date, text) == (entry.kind, entry.date, entry.text):
        return replace(entry, checked=True)
    before = entry.machine_value or f"{label_of(entry)}: {entry.text}"
    entry = replace(entry, inferred=entry.inferred and date == entry.date, note="", doubtful=False)
    return replace(entry, kind=kind, date=date, text=text, corrected=True, checked=True, machine_value=before)


def standing(entry: Entry) -> str:
    if entry.corrected:
        return f"corrected by a person; it had said: {entry.machine_value}"
    return "checked by a person" if entry.checked else "doubtful, " * entry.doubtful + "not checked"


def steps_left(found: Entries) -> str:
    return counted(found.left, "rule" if found.job.rules else "dated statement")


def tally(entries: Collection[Entry]) -> str:
    """As in: 7 rules: 4 met, 2 not met, 1 missing. 3 checked."""
    kept = [one for one in entries if one.kind != "left_out"]
    counts = {words: sum(one.kind == kind for one in kept) for kind, words in KINDS.items()}
    parts = ", ".join(f"{count:,} {words.lower()}" for words, count in counts.items() if count)
    names = ("rule", "rules") if any(one.rule for one in entries) else ("entry", "entries")
    more = {"checked": sum(one.checked for one in kept), "more left out": len(entries) - len(kept)}
    rest = "".join(f" {count:,} {words}." for words, count in more.items() if count)
    return counted(len(kept), *names) + f": {parts}" * bool(parts) + f".{rest}"
