"""One event that is told twice is one entry, with both sources."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from engine.check.words import read
from engine.check.written import SURE
from engine.evidence.cite import Numbered
from engine.processes.runtimes import Runtimes
from engine.records import Entry
from engine.text.periods import in_words

_ALIKE = 0.7  # The embedder's cosine, below which the entailer is not asked.
_SLIP = 31  # Days. Further apart, the same words more likely tell of a second such event.
_TRIED = 3  # Of the likest, for each entry.


def merged(entries: Sequence[Entry], runtimes: Runtimes) -> list[Entry]:
    """What a person has corrected or checked stays an entry of its own, and then the most exact date leads."""
    order = sorted(entries, key=lambda e: (not (e.corrected or e.checked), -len(e.date), e.date, e.inferred))
    leaders = list(range(len(order)))
    for first, second in _told_twice(order, runtimes):
        if leaders[second] == second and not (order[second].corrected or order[second].checked):
            leaders[second] = leaders[first]
    groups: dict[int, list[Entry]] = {}
    for leader, entry in zip(leaders, order, strict=True):
        groups.setdefault(leader, []).append(entry)
    place = {one.key: at for at, one in enumerate(entries)}
    return sorted(map(_as_one, groups.values()), key=lambda one: (not one.date, one.date, place[one.key]))


def _as_one(group: list[Entry]) -> Entry:
    first, *others = group
    cited = Numbered()
    for quote in (quote for one in group for quote in one.citations):
        cited.add(quote)
    entry = replace(first, citations=cited.all())
    if first.corrected or all(first.date.startswith(one.date) for one in others):
        return entry
    days = dict.fromkeys(f"{one.citations[0].name} has {in_words(one.date)}" for one in group)
    return replace(entry, note=f"The sources disagree on the date: {'; '.join(days)}.", doubtful=True)


def _told_twice(entries: Sequence[Entry], runtimes: Runtimes) -> Iterator[tuple[int, int]]:
    told = [at for at, one in enumerate(entries) if one.date and one.kind != "left_out"]
    if len(told) < 2 or not (runtimes.has("embedder") and runtimes.has("entailer")):
        return
    vectors, pairs = runtimes.embed_sentences([_event(entries[at]) for at in told]), list[tuple[int, int]]()
    for number, second in enumerate(told):
        likeness = vectors[:number] @ vectors[number]
        near = (told[at] for at in (-likeness).argsort()[: (likeness >= _ALIKE).sum()])
        pairs += [(first, second) for first in near if _may_be_one(entries[first], entries[second])][:_TRIED]
    texts = [(_event(entries[first]), _event(entries[second])) for first, second in pairs]
    there, back = runtimes.entail(texts), runtimes.entail([pair[::-1] for pair in texts])
    for pair, one, other in zip(pairs, there, back, strict=True):
        same_day = entries[pair[0]].date == entries[pair[1]].date
        if (max if same_day else min)(one[0], other[0]) >= SURE and max(one[2], other[2]) < 1 - SURE:
            yield pair


def _event(entry: Entry) -> str:
    """Without who tells it, and what they go on to say."""
    text = entry.text.partition(": “")[2] or entry.text
    return text.partition(" “")[0].rstrip("”")


def _may_be_one(first: Entry, second: Entry) -> bool:
    """One writer who gives two dates means two events. So does a table, and so do two who each say "today"."""
    places = [(one.document_id, one.citations[0].context) for one in (first, second)]
    if not first.date.startswith(second.date):
        days = [date.fromisoformat(one.date) for one in (first, second) if one.date[7:]]
        apart = places[0][0] == places[1][0] or (first.inferred and second.inferred)
        if len(days) < 2 or abs((days[0] - days[1]).days) > _SLIP or apart:
            return False
    ours, theirs = ({token.key for token in read(_event(one), "en").figure_tokens} for one in (first, second))
    listed = places[0] == places[1] and " | " in places[0][1]
    return first.kind == second.kind and (ours <= theirs or theirs <= ours) and not listed
