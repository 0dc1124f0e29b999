"""The documents that a question points to by their date or their folder."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from engine.library.records import Document
from engine.text.dates import MONTHS, Date, dates_in, years_in
from engine.text.periods import iso, within
from engine.text.terms import content_terms


def dates_asked(text: str, language: str) -> list[Date]:
    return [reading for span in dates_in(text, language) for reading in span.readings]


def periods(dates: Iterable[Date], own: str) -> list[str]:
    """A date without a year is taken in the year of `own`."""
    return sorted(iso(year or int(own[:4]), month, day) for year, month, day in dates)


def of_that_date(text: str, language: str, documents: Sequence[Document]) -> list[Document]:
    """The closest fit only. A year alone goes by names of files and folders, as does a date with no year."""
    dates = dates_asked(text, language)
    whole, years = [date for date in dates if date[0]], [(year, None, None) for year in years_in(text)]
    for asked, own_too, coarser in ((dates, True, False), (dates, False, True), (years, False, False)):
        found = [
            one
            for one in (documents if asked else ())
            if _is_of(one.filed, asked, coarser) or (own_too and _is_of(one.card.date, whole, False))
        ]
        if found:
            return found
    return []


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


def _is_of(own: str, dates: Sequence[Date], coarser: bool) -> bool:
    """With `coarser`, a month's document is of each of its days."""
    asked = periods(dates, own) if own else []
    return any(within(own, one, one) and (len(own) >= len(one) or (coarser and "-" in own)) for one in asked)
