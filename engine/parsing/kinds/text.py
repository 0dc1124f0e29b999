"""Plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

import chardet

from engine.parsing.characters import CJK
from engine.parsing.flow import MARK, Flow
from engine.parsing.grid import GridRow, add_grid
from engine.parsing.kinds.text_paragraphs import indent_of, unwrapped
from engine.parsing.kinds.text_tables import after_mark, find_table
from engine.parsing.kinds.text_transcripts import transcript_pages
from engine.parsing.pages import Page, Unreadable
from engine.parsing.source import Source
from engine.parsing.turns import is_closed, speakers, turn_spans

_TYPESCRIPT = 100  # Characters. Up to this width, a turn's ragged lines are one paragraph.
_UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,})")
_RULE = re.compile(r"[-=_ \t]*|(?=.*[-=─═]{3})[-=+:|\u2500-\u257f \t]*")
_CJK_BREAK = re.compile(f"(?<=[{CJK}])\n(?=[{CJK}])")
_TYPED_BULLET = re.compile(r"[-–*+•◦▪‣·](?=\s+\S*\s*\S*[^\W\d])")  # Not the sign of a figure that stands alone.
_TERMINAL = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b\(B(?=\x1b\[)")
_TERMINAL_STRUCK = re.compile(r"\x1b\[(?:[0-7];)*(8|9)(?:;\d\d)*m(.*?)(?=\x1b\[(?:0*|2[89])[;m]|$)", re.DOTALL)
_OVERPRINTED = re.compile("[^\n]\x08")
_LINED = re.compile("(?:.[\u0335\u0336])+")


def decode(data: bytes) -> str:
    sample = _TERMINAL.sub(b"", data).replace(b"\x08", b"") if b"\x1b[" in data or b"_\x08" in data else data
    # Left to choose among every old code page, a short Windows file is often taken for a DOS or Mac one.
    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample) or 1, prefer_superset=True
    )
    if found["encoding"] is None:
        raise Unreadable("This file does not hold text. Check that its name has the right ending.")
    return data.decode(found["encoding"], "replace")


def read(source: Source) -> Iterator[Page]:
    flow = Flow()
    lines = _lines(flow, decode(source.read()))
    if pages := transcript_pages(lines):
        (reported,) = flow.pages()
        yield from (replace(pages[0], hidden=reported.hidden, struck=reported.struck), *pages[1:])
    else:
        _add_lines(flow, lines)
        yield from flow.pages()


def add_text(flow: Flow, text: str) -> None:
    _add_lines(flow, _lines(flow, text))


def _lines(flow: Flow, text: str) -> list[str]:
    return [line.rstrip() for line in _as_shown(text, flow).splitlines()]


def _stretches(every: list[str]) -> Iterator[tuple[list[str], bool]]:
    """The lines between empty ones, and whether they are one turn of a dialogue."""
    bare = [line.lstrip() for line in every]
    opened = speakers(bare)
    for blank, group in groupby(range(len(every)), lambda at: not every[at]):
        if blank:
            continue
        first, *others = group
        own = slice(first, first + 1 + len(others))
        lines = every[own]
        if not any(opened[own]):
            yield lines, False
            continue
        width = max(map(len, lines))
        breaks = set(accumulate(map(len, unwrapped(lines)), initial=first))
        apart = [False, *(_ends_turn(every[at - 1], bare[at], width, at in breaks) for at in others)]
        for start, end, whole in turn_spans(bare[own], opened[own], apart):
            yield lines[start:end], whole


def _ends_turn(upper: str, lower: str, width: int, broken: bool) -> bool:
    """An answer may go on with another paragraph, a list or a table. Ordinary text would be `broken` here."""
    roomy = len(upper) + len(lower.split()[0]) < 0.7 * width and is_closed(upper)
    if broken and (roomy or width > _TYPESCRIPT) and not lower[0].islower():
        return True
    listed = MARK.match(lower) and (is_closed(upper) or upper.endswith(":") or MARK.match(upper.lstrip()))
    return bool(listed or _RULE.fullmatch(lower) or re.search(r"\w(?:\t|   )\s*\S", lower))


def _add_lines(flow: Flow, every: list[str]) -> None:
    # A lone star opens a footnote, and a lone dash may be a minus.
    bullets = Counter(found[0] for line in every if (found := _TYPED_BULLET.match(line.lstrip())))
    indents: list[int] = []  # Of the bullets that are open.
    for lines, is_turn in _stretches(every):
        if is_turn:
            flow.paragraph(_CJK_BREAK.sub("", "\n".join(map(str.strip, lines))))
            continue
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and not re.search(r"\S(\t|  )", after_mark(lines[0])):
            flow.heading(lines[0], 1 if "=" in lines[1] else 2)
            del lines[:2]
        lines = [line for line in lines if not _RULE.fullmatch(line)]
        start, rows = find_table(lines)
        for part in (lines[:start], None, lines[start + len(rows) :]):
            if part is None:
                add_grid(flow, map(GridRow, rows))
                continue
            for paragraph in unwrapped(part):
                joined = _CJK_BREAK.sub("", "\n".join(map(str.strip, paragraph)))
                if _TYPED_BULLET.match(joined) and (bullets[joined[0]] > 1 or joined[0] == "•"):
                    indent = indent_of(paragraph[0])
                    indents = [*(outer for outer in indents if outer < indent), indent]
                    flow.paragraph(f"•{joined[1:]}", depth=len(indents))
                else:
                    indents = []
                    flow.paragraph(joined)


def _as_shown(text: str, flow: Flow) -> str:
    """Without a terminal's codes, and without what they or a typewriter's tricks strike out."""

    def report(found: re.Match[str]) -> str:
        (flow.hide if found[1] == "8" else flow.strike)(found[2])
        return ""

    if "\x1b" in text:
        text = _TERMINAL.sub(b"", _TERMINAL_STRUCK.sub(report, text).encode("utf-8", "ignore")).decode()
    if "\u0336" in text or "\u0335" in text:
        flow.strike(" ".join(lined[::2] for lined in _LINED.findall(text)))
        text = _LINED.sub("", text)
    return _OVERPRINTED.sub("", text) if "\x08" in text else text
