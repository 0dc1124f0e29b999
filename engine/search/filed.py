"""The documents that a question points to by their date or their folder."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from engine.library.records import Document
from engine.text.dates import MONTHS, Date, dates_in, years_in
from engine.text.periods import iso
from engine.text.terms import content_terms


def dates_asked(text: str, language: str) -> list[Date]:
    return [reading for span in dates_in(text, language) for reading in span.readings]


def periods(dates: Iterable[Date], own: str) -> list[str]:
    """A date without a year is taken in the year of `own`."""
    return sorted(iso(year or int(own[:4]), month, day) for year, month, day in dates)


def of_that_date(text: str, language: str, documents: Sequence[Document]) -> list[Document]:
    """Or else of its month. A date with no year goes by the names of files and folders alone."""
    if not (dates := dates_asked(text, language)):
        return []
    whole = [date for date in dates if date[0]]
    exact = [one for one in documents if _is_of(one.filed, dates) or _is_of(one.card.date, whole)]
    months = [(year, month, None) for year, month, _ in dates]
    return exact or [one for one in documents if one.filed and one.filed in periods(months, one.filed)]


def of_that_year(text: str, documents: Sequence[Document]) -> list[Document]:
    """By the names of files and folders: a contract is not about the year in which it was made."""
    years = tuple(map(str, years_in(text)))
    return [one for one in documents if one.filed.startswith(years)]


def in_those_folders(text: str, language: str, documents: Sequence[Document]) -> list[Document]:
    """Those in most of the folders that it names."""
    words, names = set(content_terms(text, language)), {name for one in documents for name in one.folders}
    named = {name for name in names if (own := set(content_terms(name, language))) and own <= words}
    counts = [len(named.intersection(one.folders)) for one in documents] if named else []
    most = max(counts, default=0)
    return [one for one, count in zip(documents, counts, strict=False) if count == most]


def series_of(document: Document) -> str:
    """The same for files that are named alike but for their dates."""
    words = "".join(letter if letter.isalpha() else " " for letter in PurePath(document.file).stem.casefold()).split()
    return " ".join(word for word in words if word not in MONTHS)


def _is_of(own: str, dates: Sequence[Date]) -> bool:
    return bool(own) and own.startswith(tuple(periods(dates, own)))
