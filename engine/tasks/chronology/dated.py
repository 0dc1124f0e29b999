"""Every statement of a document that names a day, a month or a year, and which one it means; or else a period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import accumulate, chain, takewhile

from engine.evidence.units import Evidence, leans, sentences_in, whole_sentence
from engine.library.records import Document
from engine.parsing.tables.values import dates
from engine.parsing.turns import name_in
from engine.reader.whole import author_of
from engine.search.tools import Tools
from engine.tasks.kept import key_of
from engine.text.dates import Date, dates_in, year_spans
from engine.text.figures import Figure, figures_in
from engine.text.periods import in_words, iso
from engine.text.relative import Relative, relatives_in, with_year
from engine.text.sentences import is_finished
from engine.text.terms import content_terms
from engine.text.units import UNITS

_BESIDE = 12  # Characters between a weekday and the date that it goes with.
_UNDER = 3  # Sentences that are read under a line which is only a date.
_BARE = 2  # Words that such a line may have besides: a place, or "Date".
_AFTER = 260  # Letters of what follows a dated sentence that are shown with it.
_NO_DAY: Date = (None, None, None)


@dataclass(frozen=True)
class Dated:
    lines: tuple[Evidence, ...]  # One sentence, or a date with what stands under it.
    words: str  # By which it names the date.
    when: Date | Relative
    own_day: str = ""  # On which it was written, if that is known.
    writer: str = ""
    before: Evidence | None = None  # The sentence that its pronouns lean on.
    other: Date | None = None  # The second way to read 03/04/2024.
    dateline: bool = False  # It is the document's own date.
    after: tuple[Evidence, ...] = ()  # What its paragraph goes on to say, up to the next date.

    @property
    def is_period(self) -> bool:
        """Such as "within 30 days of notice"."""
        return self.when == _NO_DAY

    @property
    def document(self) -> Document:
        return self.lines[0].document

    @cached_property
    def text(self) -> str:
        return " ".join(" ".join(line.text for line in self.lines).split())

    @property
    def stated(self) -> bool:
        """With its year and month."""
        return not isinstance(self.when, Relative) and all(self.when[:2])

    @cached_property
    def key(self) -> str:
        return key_of(self.document.id, self.text, self.words, self.own_day)

    def date(self, ahead: bool) -> tuple[str, bool, str]:
        """In ISO 8601, whether it is inferred, and what to say of it."""
        when, own = self.when, self.own_day
        if self.is_period:
            return "", False, "It runs from an event, so it has no date of its own."
        if not isinstance(when, Relative) and when[0]:
            twice = f"“{self.words}” could also be {in_words(iso(*self.other))}." if self.other else ""  # type: ignore[arg-type]
            return iso(when[0], *when[1:]), False, twice
        if len(own) < len("2024-03-05" if isinstance(when, Relative) else "2024-03"):
            return "", False, f"“{self.words}” cannot be placed, since it is not known on what day this was written."
        day = date.fromisoformat(f"{own}-15"[:10])
        found = (
            when.counted_from(day, ahead)
            if isinstance(when, Relative)
            else with_year(when[1] or 1, when[2], day, ahead)
        )
        return found, True, f"“{self.words}”, written {'on' if own[7:] else 'in'} {in_words(own)}."


def dated_in(tools: Tools, document: Document) -> list[Dated]:
    """In reading order. What is repeated word for word, such as a page's foot, comes once."""
    outline, language = tools.open_documents.get(tools.library, document).outline, document.card.language
    sentences: list[tuple[tuple[Evidence, ...], str]] = []
    opening = set[int]()  # The sentences that begin a paragraph.
    for paragraph in dict.fromkeys(tuple(outline.paragraph(line)) for line in outline.lines):
        quotes = [quote for line in paragraph for quote in sentences_in(document, line)]
        wholes = {tuple(one.place for one in whole): tuple(whole) for one in quotes if (whole := _whole(quotes, one))}
        speaker = paragraph[0].block.speaker or name_in(paragraph[0].text)
        opening.add(len(sentences))
        sentences += [(whole, speaker) for whole in wholes.values()]
    texts = [" ".join(_own_words(line) for line in lines) for lines, _ in sentences]
    month_first = dates([text[one.start : one.end] for text in texts for one in dates_in(text, language)], language)[1]
    sender = author_of(document)
    diary = sum(lines[0].is_heading and _is_bare(lines[0].text, language) for lines, _ in sentences) > 1
    found: dict[str, Dated] = {}
    for at, ((lines, speaker), text) in enumerate(zip(sentences, texts, strict=True)):
        heading = lines[0].heading.rpartition(" › ")[2]
        headed = _day_in(heading, language) if document.card.mail or _is_bare(heading, language) else ""
        writer = speaker or (heading if headed and document.card.mail else sender)
        first = next((one for one in range(at - 1, -1, -1) if one in opening or not leans(texts[one])), at)
        before = replace(sentences[first][0][-1], text=" ".join(texts[first:at])) if at and leans(text) else None
        blank = Dated(lines, "", _NO_DAY, headed or document.date, writer, before)
        named = [*_named(blank, text, month_first), *_periods(blank, text)]
        if not blank.own_day and all(isinstance(one.when, Relative) or not one.when[0] for one in named):
            named = named[:1]  # None can be placed, so the sentence would only be repeated.
        rest = takewhile(
            lambda one: one not in opening and not _tells_a_time(texts[one], language), range(at + 1, len(texts))
        )
        after = [line for one in rest for line in sentences[one][0]] if len(named) == 1 else []
        fitting = sum(used <= _AFTER for used in accumulate(len(line.text) for line in after))
        for one in named:
            one = replace(one, after=tuple(line for line in after[:fitting] if is_finished(after[fitting - 1].text)))
            if _is_bare(text, language) and one.stated and not lines[0].row:
                under = [line for own, _ in sentences[at + 1 : at + 1 + _UNDER] for line in own[:1]]
                under = [line for line in under if line.heading.endswith(text.rstrip(".:")) and diary]
                one = replace(one, lines=(*lines, *under), dateline=not under and one.date(False)[0] == document.date)
            found.setdefault(one.key, one)
    return list(found.values())


def _named(blank: Dated, text: str, month_first: bool | None) -> Iterator[Dated]:
    language = blank.document.card.language
    spans = list(dates_in(text, language))
    for at, span in enumerate(spans):
        readings = [one for one in dict.fromkeys(span.readings) if _exists(one)]
        if readings and (any(readings[0][::2]) or not blank.lines[0].row):
            year, month, day = readings[-bool(month_first)]
            # "From 1 May to 3 June 2020" gives its year once.
            after = [one for one in spans[at + 1 : at + 2] if one.start - span.end <= _BESIDE and one.readings[0][0]]
            if not year and after and (later := after[0].readings[0])[0]:
                year = later[0] - ((later[1] or 0) < (month or 0))
            other = readings[1] if readings[1:] and month_first is None else None
            yield replace(blank, words=text[span.start : span.end], when=(year, month, day), other=other)
    if blank.lines[0].row or blank.lines[0].is_heading:
        return
    for one in relatives_in(text, language):
        if not any(one.start - _BESIDE <= span.end and span.start <= one.end + _BESIDE for span in spans):
            yield replace(blank, words=text[one.start : one.end], when=one)
    for start, end, year in year_spans(text):
        if not any(span.start <= start < span.end for span in spans):
            yield replace(blank, words=text[start:end], when=(year, None, None))


def _periods(blank: Dated, text: str) -> Iterator[Dated]:
    """Its first one of days or more, in a sentence that names no day."""
    language = blank.document.card.language
    if not (blank.lines[0].row or blank.lines[0].is_heading or any(relatives_in(text, language))):
        for figure in _lengths(text, language)[:1] if not any(dates_in(text, language)) else ():
            yield replace(blank, words=text[figure.start : figure.end])


def _lengths(text: str, language: str) -> list[Figure]:
    times = (one for one in figures_in(text, language) if one.kind == "time" and one.unit)
    return [
        one for one in times if one.unit and (one.unit.dimension != "time" or one.unit.factor >= UNITS["day"].factor)
    ]


def _tells_a_time(text: str, language: str) -> bool:
    return any(
        chain(dates_in(text, language), relatives_in(text, language), year_spans(text), _lengths(text, language))
    )


def _whole(quotes: Sequence[Evidence], one: Evidence) -> list[Evidence]:
    return [one] if one.row else whole_sentence(quotes, one)


def _own_words(line: Evidence) -> str:
    """A row's without the headings of its columns, whose dates are not its own."""
    return " ".join(line.page.text[line.start : line.end].split())


def _exists(reading: Date) -> bool:
    try:
        return bool(date(reading[0] or 2000, reading[1] or 1, reading[2] or 1))
    except ValueError:
        return False


def _day_in(text: str, language: str) -> str:
    days = (one.readings[0] for one in dates_in(text, language) if len(set(one.readings)) == 1)
    return next(
        (iso(year or 0, month, day) for year, month, day in days if year and day and _exists((year, month, day))), ""
    )


def _is_bare(text: str, language: str) -> bool:
    spans = list(dates_in(text, language))
    rest = text[: spans[0].start] + text[spans[0].end :] if len(spans) == 1 else ""
    words = [term for term in content_terms(rest, language) if term.isalpha()]
    return len(spans) == 1 and len(words) <= _BARE * (not text.endswith("."))
