"""A person's correction of a document's fact, from the words that they typed."""

import datetime
from collections.abc import Sequence

from engine.library.library import Library
from engine.library.records import RELATIONS, FactName
from engine.library.store.labels import Value
from engine.text.dates import dates_in
from engine.text.periods import iso
from models.trouble import Trouble

_LONGEST = 200  # Characters. Titles and parties stand in every prompt about their document.


def correct(library: Library, document_id: str, fact: FactName, values: Sequence[str] | None) -> None:
    """Parties are given as "Role: Name", and related documents by id. With None, what was found counts again."""
    library.labels.correct(document_id, fact, None if values is None else _value(document_id, fact, values))


def period_of(text: str) -> str:
    """A day, month or year as someone typed it, in ISO 8601."""
    spans, numbers = list(dates_in(text, "en")), text.strip().split("-")
    try:
        if len(numbers[0]) == len("2024") and all(map(str.isdecimal, numbers)):
            parts = list(map(int, numbers))
        else:
            (span,) = spans
            ((year, month, day),) = span.readings if text[span.start : span.end] == text.strip() else ()
            parts = [year or 0, *filter(None, (month, day))]
        datetime.date(*[*parts, 1, 1][: max(3, len(parts))])
        return iso(*parts)
    except (ValueError, TypeError, OverflowError):
        raise Trouble(
            f"“{text}” is not a date, or can be read in two ways. Write it as 2024-03-05, 2024-03 or 2024."
        ) from None


def period_between(first: str, last: str) -> tuple[str, str]:
    """Either may be empty."""
    first, last = (text and period_of(text) for text in (first, last))
    if last and first[: len(last)] > last:
        raise Trouble(f"{first} is later than {last}. Give the earlier date first.")
    return first, last


def _value(document_id: str, fact: FactName, values: Sequence[str]) -> Value:
    values = [" ".join(value.replace("\0", " ").split()) for value in values if value.strip()]
    if fact in RELATIONS:
        if document_id in values:
            raise Trouble("A document cannot amend, reply to or be a version of itself. Name another.")
        return values
    texts = values if fact == "parties" else [" ".join(values)]
    if (longest := max(map(len, texts), default=0)) > _LONGEST:
        raise Trouble(f"That has {longest:,} characters, and the limit is {_LONGEST}. Shorten it.")
    if fact == "parties":
        return [party for text in texts for party in _party(text)]
    return period_of(texts[0]) if fact == "date" and values else texts[0].lower() if fact == "kind" else texts[0]


def _party(text: str) -> list[tuple[str, str]]:
    """One that has no role stands for itself, as in a card."""
    roles, colon, name = (part.strip() for part in text.partition(":"))
    if colon and not (name and roles.strip(", ")):
        raise Trouble(f"“{text}” lacks a role or a name. Write it as “Tenant: Ada Quill”, or give the name alone.")
    return [(role.strip(), name) for role in roles.split(",") if role.strip()] if colon else [(text, text)]
