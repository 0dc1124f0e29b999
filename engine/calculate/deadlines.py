"""A date from a quoted period and the date that it runs from, which the question or the same document gives."""

import calendar
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import chain

from engine.calculate.choose import choose
from engine.calculate.question import Question
from engine.calculate.worked import Line, Worked, quoted, roots, surroundings, unaccounted
from engine.evidence.cite import cite
from engine.evidence.screening import screened
from engine.evidence.units import Evidence, evidence_in
from engine.library.records import Document
from engine.parsing.preamble import dated_line
from engine.records import Citation
from engine.search.tools import Tools
from engine.search.trace import Trace
from engine.text import dates
from engine.text.figures import Figure, figures_in
from engine.text.plain import plain
from engine.text.terms import content_terms

_PASSAGES = 6
_DAY = 86400
_LONGEST_DAYS = 200 * 366
_FOR_DATE = re.compile(r"(?i)\b(?:(?:what|which|last|latest|earliest|first) (?:date|day)|deadline|(?:by|until) when)\b")
_FOR_TIME = re.compile(r"(?i)(?:^|[.,?:] )when\b(?! (?:I|we|you|the|an?)\b)|\bwhat is the \w+ date\b")
_RUNS = re.compile(
    r"(?i)'?s?(?: [\w'-]+){0,8}? (?:(?P<back>before|prior to|in advance of|ahead of|preceding)|after|following|from"
    r"|(?P<counting>(?:commencing|beginning|starting)(?: on| from| with)?)|(?P<of>of))"
    r" (?P<event>(?:\d+, \d{4}|[^,.;:()])+)"
)
_BEGINS = re.compile(
    r"(?i)\b(?:commenc|begin|start|effective)\w* (?:on|from|as of) (?P<event>(?:\d+, \d{4}|[^,.;:()])+)"
)
_ITS_OWN_DATE = re.compile(
    r"(?i)(?:the )?date (?:hereof|(?:first )?\w+ above|above|of (?:this \w+|(?:its )?(?:execution|signature)))"
)
_CLAUSE_GOES_ON = re.compile(r" (?:and|or|unless|if|but|provided|except|by|in|with|for|to|which|that|at) .*")
_ENDS = "end ends ending expire expires expiry expiration terminates until through"
_STARTS = "start starts begin begins beginning commence commences commencement effective"
_ITSELF = "term agreement contract"  # What a document calls its own duration.
_ASKING = "date day deadline last latest earliest due need want give send pay dated got today"


@dataclass(frozen=True)
class Period:
    figure: Figure
    citation: Citation
    way: int  # -1 before its event, 1 after it, 0 where the quote does not say.
    event: str
    counts_first_day: bool = False


@dataclass(frozen=True)
class Known:
    """A date, and how it is known."""

    day: date
    lines: tuple[Line, ...] = ()
    doubts: tuple[str, ...] = ()
    last: str = ""  # The last step to it: "3 months before 31 March 2027".
    limit: str = ""  # "By " or "From ", where the period is a least or a most.


def asks_for_date(question: Question) -> bool:
    return bool(_FOR_DATE.search(question.text) or _FOR_TIME.search(question.text))


def deadline(
    tools: Tools,
    question: Question,
    document: Document,
    quotes: Sequence[Citation],
    trace: Trace,
    stop: threading.Event | None,
) -> Worked | None:
    """`quotes` are the best first. A mere "when" gets a date only if it is beyond doubt."""
    given = list(_dates(question.text, "en"))
    plainly = bool(given or _FOR_DATE.search(question.text))
    ruling = [
        [one for one in _periods(quote, document.card.language) if _is_asked(question, one, quotes[0], document)]
        for quote in quotes
    ]
    # A period that runs from nothing may only describe something, as in "a two-year extension".
    running = ([one for one in periods if one.way] for periods in ruling)
    periods = next(filter(None, chain(ruling[:1] if given else (), running, ruling)), [])
    periods = [one for one in periods if one.way] or periods
    found = [
        _counted(replace(period, way=way), start)
        for period in periods[:3]
        for start in _starts(tools, question, document, period, [known for _, _, known in given], plainly)
        for way in ((period.way,) if period.way else (-1, 1) if given else (-1,))
    ]
    found = list({known.day: known for known in reversed(found)}.values())[::-1]
    if not found or (not plainly and (len(found) > 1 or found[0].doubts)):
        return None
    at = choose(
        tools, f"Text: {periods[0].citation.quote}", question.text, [known.last for known in found], trace, stop
    )
    if at is None:
        return None
    known = found[at]
    doubts = list(known.doubts)
    if others := [one.last for one in found if one is not known]:
        doubts.append(f"It could also be {others[0]}.")
    elif len({period.figure.text for period in periods}) > 1:
        doubts.append("The quoted terms give more than one period.")
    cited = tuple(dict.fromkeys(one for line in known.lines for one in line.citations))
    taken = frozenset().union(*(question.within(start, end) for start, end, _ in given))
    texts = [*surroundings(document, cited), _ENDS, _STARTS, _ITSELF, _ASKING]
    if roots(" ".join(one.quote for one in cited)).isdisjoint(roots(question.text) - roots(_ASKING)) and given:
        return None  # The period is that of something else.
    doubts += unaccounted(question, texts, taken | question.spelled("if", "before", "after", "until", "out"))
    if doubts and not plainly:
        return None
    return Worked(f"{known.limit}{spelled(known.day)}, which is {known.last}.", cited, known.lines, doubts)


def spelled(day: date) -> str:
    return dates.spelled(day.year, day.month, day.day)


def shifted(day: date, figure: Figure, way: int) -> date:
    """A month on from 31 January is the end of February. Working days pass over weekends."""
    assert figure.unit
    count = round(figure.value * figure.unit.factor)
    if figure.unit.dimension == "months":
        year, month = divmod(day.year * 12 + day.month - 1 + way * count, 12)
        return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
    if figure.unit.dimension == "time":
        return day + timedelta(seconds=way * count)
    while count:
        day += timedelta(days=way)
        count -= day.weekday() < calendar.SATURDAY
    return day


def _dates(text: str, language: str) -> Iterator[tuple[int, int, Known]]:
    for found in dates.dates_in(text, language):
        year, month, day = found.readings[0]
        if year and month and day and 1 <= month <= 12 and day <= calendar.monthrange(year, month)[1]:
            doubts = (f"{text[found.start : found.end]} was taken with the day first.",) * (
                len(set(found.readings)) > 1
            )
            yield found.start, found.end, Known(date(year, month, day), doubts=doubts)


def _periods(citation: Citation, language: str) -> Iterator[Period]:
    text = plain(citation.quote)
    for figure in figures_in(text, language):
        if not figure.unit or figure.kind != "time":
            continue
        units = figure.value * figure.unit.factor / (_DAY if figure.unit.dimension == "time" else 1)
        if units != int(units) or not 0 < units * (31 if figure.unit.dimension == "months" else 1) < _LONGEST_DAYS:
            continue
        runs = _RUNS.match(text, figure.end)
        if runs and (not runs["of"] or (figure.bound and runs.start("of") == figure.end + 1)):
            event = _CLAUSE_GOES_ON.sub("", runs["event"]).strip()
            yield Period(figure, citation, -1 if runs["back"] else 1, event, bool(runs["counting"]))
        elif (start := _BEGINS.search(text, 0, figure.start)) and _is_length(text, figure):
            event = _CLAUSE_GOES_ON.sub("", start["event"]).strip()
            yield Period(figure, citation, 1, re.sub(r"(?<=Date) of this \w+$", "", event), True)
        else:
            yield Period(figure, citation, 0, "")


def _is_asked(question: Question, period: Period, best: Citation, document: Document) -> bool:
    """Whether the question is about the period's own rule, and not only about the event that it runs from."""
    rule = _meanings(period.citation.quote, document) - _meanings(period.event, document)
    if period.citation is not best:
        rule -= _meanings(best.quote, document)
    elif any(_dates(question.text, "en")) and _names(question.text, period.event, document):
        return True  # It dates the very event.
    if _is_length(plain(period.citation.quote), period.figure):
        rule = (rule | {"<end>"}) - {"<start>"}
    return bool(_meanings(question.text, document) & rule - {"<it>"} - roots("date day"))


def _counted(period: Period, start: Known) -> Known:
    day = shifted(start.day, period.figure, period.way) - timedelta(days=period.counts_first_day)
    way = "from" if period.counts_first_day else "after" if period.way > 0 else "before"
    last = f"{period.figure.text} {way} {spelled(start.day)}"
    doubts = start.doubts
    if period.figure.unit and period.figure.unit.dimension == "working days":
        doubts += ("Weekends were passed over, but not public holidays.",)
    sign, first = "+" if period.way > 0 else "−", " − 1 day, as the first day counts" * period.counts_first_day
    sources = (*(one for line in start.lines[-1:] for one in line.citations), period.citation)
    formula = f"{spelled(start.day)} {sign} {period.figure.text}{first} = {day:%A}, {spelled(day)}"
    lines = (
        *start.lines,
        quoted(period.citation),
        Line(formula, tuple(dict.fromkeys(sources))),
    )
    limit = {(">", -1): "By ", ("<", 1): "By ", (">", 1): "From ", ("<", -1): "From "}
    return Known(day, tuple(dict.fromkeys(lines)), doubts, last, limit.get((period.figure.bound, period.way), ""))


def _starts(
    tools: Tools, question: Question, document: Document, period: Period, given: list[Known], plainly: bool
) -> list[Known]:
    if own := [known for _, _, known in _dates(period.event, document.card.language)]:
        return own[:1]
    if given:
        named = bool(period.event) and _names(question.text, period.event, document)
        doubt = f"The period runs from “{period.event}”, which was taken to be the date in the question."
        doubt = doubt if period.event else "The quote does not say from when the period runs."
        return [replace(known, doubts=known.doubts + (doubt,) * (not named)) for known in given]
    if period.event:
        found = _looked_up(tools, document, period.event, period.citation)
        if found or not {"<end>", "<it>"} <= _meanings(period.event, document):
            return found
        doubt = f"“{period.event}” was taken to be the end of the first term."
        ends = _looked_up(tools, document, "the end of the term", period.citation)
        return [replace(known, doubts=(*known.doubts, doubt)) for known in ends]
    doubt = "The quote does not say from when the period runs. It was counted back from the end."
    ends = _looked_up(tools, document, "the end of the term", period.citation) if plainly else []
    return [replace(known, doubts=(*known.doubts, doubt)) for known in ends]


def _meanings(text: str, document: Document) -> set[str]:
    same = {"<end>": roots(_ENDS) - roots("term"), "<start>": roots(_STARTS), "<it>": roots(_ITSELF)}
    same["<it>"] |= roots(document.card.title.rpartition(" ")[2])
    found = {next((name for name, words in same.items() if root in words), root) for root in roots(text)}
    return found | ({"<end>"} if re.search(r"(?i)\b(?:until|through|terminates)\b", text) else set())


def _names(text: str, event: str, document: Document) -> bool:
    wanted = _meanings(event, document) - roots("date day respective applicable relevant")
    return bool(wanted) and wanted <= _meanings(text, document)


def _looked_up(tools: Tools, document: Document, event: str, rule: Citation, deeper: bool = True) -> list[Known]:
    """The dates that the document gives for the event, itself or as a period from another date."""
    if _ITS_OWN_DATE.fullmatch(event):
        return _own_date(tools, document)
    language, wanted = document.card.language, _meanings(event, document) - roots("date day")
    words = f"{event} {_ENDS * ('<end>' in wanted)} {_STARTS * ('<start>' in wanted)} {_ITSELF * ('<it>' in wanted)}"
    found, periods = [], []
    for hit in tools.library.index.keyword(content_terms(words, language), _PASSAGES, [document.id]):
        page = tools.library.page(document.id, hit.passage.page)
        near = [one for one in evidence_in(document, page, hit.passage) if re.search(r"\d|year|month", one.text)]
        for item in screened(near, tools.runtimes)[0] if near else ():
            text, citation = plain(item.text), cite(item, 0)
            line = quoted(citation)
            found += [replace(known, lines=(line,)) for known in _dated(text, event, document)]
            if "<end>" in wanted and wanted - {"<end>"} <= _meanings(text, document) and citation.quote != rule.quote:
                periods += [one for one in _periods(citation, language) if one.way > 0 and _is_length(text, one.figure)]
    for period in periods if deeper and not found else ():
        own = [known for _, _, known in _dates(period.event, language)][:1]
        found += [_counted(period, start) for start in own or _looked_up(tools, document, period.event, rule, False)]
    return list({known.day: known for known in found}.values())


def _own_date(tools: Tools, document: Document) -> list[Known]:
    dated = dated_line([page for page in tools.library.pages(document.id) if page.text], document.card)
    if not dated:
        return []
    words = dated.page.text[dated.start : dated.end]
    citation = cite(Evidence(document, dated.page, dated.start, dated.end, words, "", ""), 0)
    line = Line(f"The document is dated “{citation.quote}”.", (citation,))
    return [replace(known, lines=(line,)) for _, _, known in _dates(citation.quote, document.card.language)]


def _is_length(text: str, figure: Figure) -> bool:
    """Of the thing itself: "runs for three years from", and not "within 30 days after"."""
    return not figure.bound and bool(re.search(r"\b(?:for|of|is|be|lasts) $", text[: figure.start]))


def _dated(text: str, event: str, document: Document) -> Iterator[Known]:
    """The dates that a sentence gives to the event: by the words before one, or by a name in brackets after it."""
    edges = _meanings(event, document) & {"<end>", "<start>"}
    if not _names(text, event, document) and not (edges == {"<end>"} and _names(f"{text} end", event, document)):
        return
    previous = 0
    for start, end, known in _dates(text, document.card.language):
        leading, label = text[previous:start], re.match(r" ?\(([^)]*)\)", text[end:])
        starts_period = any(figure.kind == "time" for figure in figures_in(leading, document.card.language))
        led = edges <= _meanings(leading, document) if edges else _names(leading, event, document)
        closes_span = edges == {"<end>"} and previous and leading.strip() == "to"
        if (label and _names(label[1], event, document)) or ((led or closes_span) and not starts_period):
            yield known
        previous = end
