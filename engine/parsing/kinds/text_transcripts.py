"""Plain text with a number before each line, as court reporters deliver it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from engine.parsing.flow import Flow
from engine.parsing.kinds.text_paragraphs import unwrapped
from engine.parsing.numbered import FEWEST_LINES, FULL_PAGE, PAGE_NUMBER, TIME, runs_on
from engine.parsing.pages import Page
from engine.parsing.turns import is_closed, speakers, turn_spans

_NUMBERED = re.compile(rf"\s*(?:(?P<time>{TIME.pattern})\s+)?(?:(?P<page>\d{{3,5}}):)?(?P<line>\d{{1,5}})(?=\s|$)")
_TIMED = re.compile(rf"^\s*({TIME.pattern})(?=\s\s|$)|\s\s({TIME.pattern})$")
_NUMBERED_SHARE = 0.5  # Of the lines with words. The rest are headers, a cover and an index.
_SKIPPED = 3  # Lines from one number to the next, where empty ones are left out.
_SAMPLE = 400  # Lines that tell whether a file is worth going through.


@dataclass
class _Line:
    text: str  # With its indent, and without its number.
    number: int = 0
    time: str = ""


@dataclass
class _Sheet:
    head: list[str]  # What stands between the page before and line 1.
    lines: list[_Line] = field(default_factory=list)
    printed: str = ""
    foot: list[str] = field(default_factory=list)


def transcript_pages(lines: list[str]) -> list[Page]:
    """One for each printed page. There are none unless the lines are numbered."""
    filled = [line for line in lines if line]
    if sum(bool(_NUMBERED.match(line)) for line in filled[:_SAMPLE]) < 0.3 * min(len(filled), _SAMPLE):
        return []
    sheets = _sheets(filled)
    numbered = [line for sheet in sheets for line in sheet.lines if line.number]
    paged = len(sheets) > 1 and all(sheet.lines[-1].number >= FULL_PAGE for sheet in sheets[:-1])
    spoken = [line.text.strip() for line in numbered[: 5 * _SAMPLE]]
    if len(numbered) < max(FEWEST_LINES, _NUMBERED_SHARE * len(filled)):
        return []
    if not (runs_on(spoken) or (paged and spoken.count("") > 2)):
        return []
    _number(sheets)
    pages: list[Page] = []
    ongoing = False
    for at, sheet in enumerate(sheets, 1):
        place = f"Page {sheet.printed or at}" if sheet.printed or len(sheets) > 1 else ""
        flow = Flow(place)
        _add_margin(flow, sheet.head)
        ongoing = _add_lines(flow, sheet.lines, ongoing)
        _add_margin(flow, sheet.foot)
        pages += [replace(page, label=sheet.printed) for page in flow.pages()]
    return pages


def _sheets(lines: list[str]) -> list[_Sheet]:
    found = [_NUMBERED.match(line) for line in lines]
    marks = [(at, match) for at, match in enumerate(found) if match]
    counts: list[list[int]] = []
    for index, (at, match) in enumerate(marks):
        last = found[counts[-1][-1]] if counts else None
        if last and _follows(last, match):
            counts[-1].append(at)
        elif (int(match["line"]) == 1 or not counts or match["page"]) and _opens(match, marks[index + 1 : index + 2]):
            counts.append([at])
    usual = Counter(map(len, counts)).most_common(1)[0][0] if len(counts) > 2 else 0
    sheets, done = [], 0
    for count in counts:
        if len(count) == usual + 1 > FULL_PAGE and lines[count[-1]].strip().isdecimal():
            count.pop()  # Page 26 after line 25.
        sheet, own = _Sheet(lines[done : count[0]]), set(count)
        for at in range(count[0], count[-1] + 1):
            if at in own and (mark := found[at]):
                sheet.lines.append(
                    _Line(" " * mark.end() + lines[at][mark.end() :], int(mark["line"]), mark["time"] or "")
                )
                sheet.printed = sheet.printed or (mark["page"] or "").lstrip("0")
            else:
                sheet.lines.append(_Line(lines[at]))
        _take_times(sheet.lines)
        sheets.append(sheet)
        done = count[-1] + 1
    if sheets:
        sheets[-1].foot = lines[done:]
    return sheets


def _follows(last: re.Match[str], match: re.Match[str]) -> bool:
    aligned = match.start("line") == last.start("line") or match.end() == last.end() or match["time"] != last["time"]
    aligned = aligned and len(match["line"]) - len(last["line"]) < 2  # Not so the page's "0026".
    return 0 < int(match["line"]) - int(last["line"]) <= _SKIPPED and match["page"] in (None, last["page"]) and aligned


def _opens(match: re.Match[str], following: list[tuple[int, re.Match[str]]]) -> bool:
    """The "1" of page 1 stands just before that of line 1."""
    return any(_follows(match, other) and int(other["line"]) == int(match["line"]) + 1 for _, other in following)


def _take_times(lines: list[_Line]) -> None:
    timed = [(line, found) for line in lines if (found := _TIMED.search(line.text))]
    for line, found in timed if len(timed) >= max(3, len(lines) / 6) else ():
        line.time = found[1] or found[2]
        line.text = f"{line.text[: found.start()]}{' ' * len(found[0])}{line.text[found.end() :]}".rstrip()


def _number(sheets: list[_Sheet]) -> None:
    """Finds the printed numbers, which stand above the pages unless only the last has one below it."""

    def number(margin: list[str]) -> str:
        numbers = [
            found[1] for line in margin if (found := PAGE_NUMBER.fullmatch(re.split(r"\s{3,}", line.strip())[-1]))
        ]
        return numbers[-1] if numbers else ""

    above = bool(number(sheets[0].head[-3:])) or not number(sheets[-1].foot[:3])
    for sheet, following in pairwise(sheets) if not above else ():
        sheet.foot, following.head = following.head, []
    for sheet in sheets:
        sheet.printed = sheet.printed or number(sheet.head[-3:] if above else sheet.foot[:3])
    if not sheets[0].printed and len(sheets) > 1 and int(sheets[1].printed or 0) > 1:
        sheets[0].printed = str(int(sheets[1].printed) - 1)


def _add_margin(flow: Flow, lines: list[str]) -> None:
    if len(lines) <= 5:
        for line in lines:
            flow.spotted([(line, 0, "")], running=True)
    else:
        for paragraph in unwrapped(lines):
            flow.paragraph("\n".join(paragraph))


def _add_lines(flow: Flow, lines: list[_Line], ongoing: bool) -> bool:
    """Returns whether the page has dialogue."""
    filled: list[_Line] = []
    apart, blank, number = [], False, 0
    for line in lines:
        number = line.number or number
        if line.text.strip():
            apart.append(blank and bool(filled) and is_closed(filled[-1].text))
            filled.append(replace(line, number=number, text=line.text.expandtabs()))
        blank = not line.text.strip()
    texts = [line.text.strip() for line in filled]
    opened = speakers(texts, [len(line.text) - len(line.text.lstrip()) for line in filled], ongoing)
    spans = turn_spans(texts, opened, apart, ongoing) if any(opened) else [(0, len(filled), False)]
    for start, end, whole in spans:
        for paragraph in [filled[start:end]] if whole else _paragraphs(filled[start:end]):
            flow.spotted([(line.text, line.number, line.time) for line in paragraph])
    return any(opened)


def _paragraphs(lines: list[_Line]) -> Iterator[list[_Line]]:
    for _, group in groupby(enumerate(lines), lambda pair: max(pair[1].number - pair[0], 0)):
        stretch = [line for _, line in group]  # An empty line ends it.
        for paragraph in unwrapped([line.text for line in stretch]):
            yield stretch[: len(paragraph)]
            del stretch[: len(paragraph)]
