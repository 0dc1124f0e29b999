"""Plain text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import chardet

from engine.reading.characters import CJK
from engine.reading.flow import MARK, Flow
from engine.reading.grid import GridRow, add_grid
from engine.reading.kinds.text_tables import after_mark, find_table
from engine.reading.pages import Page, Unreadable
from engine.reading.source import Source

WRAPPED_FROM = 45  # Characters: text wrapped by hand or by a mail program has lines at least this long.
_RECORD = re.compile(r">\s|\d{1,3}:\s|[^\W\d][\w ]{0,30}:\s|\[?\d{4}-\d\d-\d\d")
_UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,})")
_RULE = re.compile(r"[-=_ \t]*|(?=.*[-=─═]{3})[-=+:|\u2500-\u257f \t]*")
_CJK_BREAK = re.compile(f"(?<=[{CJK}])\n(?=[{CJK}])")
_CLOSED = re.compile(r"[.:;!?。：；][\"”’')]*$|[;,] ?\w{1,3}$")  # Also "; and".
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
    add_text(flow, decode(source.read()))
    yield from flow.pages()


def add_text(flow: Flow, text: str) -> None:
    every = [line.rstrip() for line in _as_shown(text, flow).splitlines()]
    # A lone star opens a footnote, and a lone dash may be a minus.
    bullets = Counter(found[0] for line in every if (found := _TYPED_BULLET.match(line.lstrip())))
    indents: list[int] = []  # Of the bullets that are open.
    for blank, group in groupby(every, lambda line: not line):
        if blank:
            continue
        lines = list(group)
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and not re.search(r"\S(\t|  )", after_mark(lines[0])):
            flow.heading(lines[0], 1 if "=" in lines[1] else 2)
            del lines[:2]
        lines = [line for line in lines if not _RULE.fullmatch(line)]
        start, rows = find_table(lines)
        for part in (lines[:start], None, lines[start + len(rows) :]):
            if part is None:
                add_grid(flow, map(GridRow, rows))
                continue
            for paragraph in _unwrapped(part):
                joined = _CJK_BREAK.sub("", "\n".join(map(str.strip, paragraph)))
                if _TYPED_BULLET.match(joined) and (bullets[joined[0]] > 1 or joined[0] == "•"):
                    indent = _indent(paragraph[0])
                    indents = [*(outer for outer in indents if outer < indent), indent]
                    flow.paragraph(f"•{joined[1:]}", depth=len(indents))
                else:
                    indents = []
                    flow.paragraph(joined)


def opens_item(upper: str, lower: str) -> bool:
    """Whether the mark that opens `lower` starts an item, and is not a reference that a full line pushed down."""
    if not (mark := MARK.match(lower)):
        return False
    if _CLOSED.search(upper) or not any(map(str.isalnum, mark[0])):
        return True
    if upper.endswith(","):
        return not mark[0][0].isdigit() or lower[mark.end() :].lstrip()[:1].isupper()
    # "…under clause" / "9. The tenant…" ends one sentence and begins another.
    return lower[mark.end() :].lstrip()[:1].isupper() and not mark[0].endswith(".")


def follows(earlier: str, later: str) -> bool:
    """Whether two lines open with marks that come one after the other: "2.1" and "2.2", or "(a)" and "(b)"."""
    first, second = MARK.match(earlier), MARK.match(later)
    if not (first and second):
        return False

    def advanced(last: re.Match[str]) -> str:
        return str(int(last[0]) + 1) if last[0].isdigit() else chr(ord(last[0]) + 1)

    return re.sub(r"(?:\d+|[a-zA-Z])(?=\W*$)", advanced, first[0]) == second[0]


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


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _unwrapped(lines: list[str]) -> Iterator[list[str]]:
    """A line break is kept unless the line was full and the sentence goes on."""
    bare = [line.lstrip() for line in lines]
    width = max(map(len, lines), default=0)
    flowing = 4 * sum(line[0].isalpha() and not line[0].isupper() for line in bare[1:]) >= len(lines) - 1
    start = 0
    for index, (upper, lower) in enumerate(pairwise(bare), 1):
        length = len(upper) if upper.isascii() else len(upper.encode("gb18030", "replace"))
        length += len(lines[index - 1]) - len(upper)
        full = length >= WRAPPED_FROM and length + len(lower.split(None, 1)[0]) >= 0.85 * width and width <= 200
        in_item = MARK.match(bare[start])
        runs_on = lower[0].islower() and (in_item or not bare[0][0].islower()) and length > 20
        if MARK.match(lower):
            joins = full and not opens_item(upper, lower) and not follows(bare[start], lower)
        elif in_item and _indent(lines[index]) > _indent(lines[start]):  # It hangs under its mark.
            joins = full or lower[0].islower() or index - start > 1
        else:
            goes_on = flowing or (in_item and not _CLOSED.search(upper))
            joins = bool(runs_on or (full and goes_on and not _RECORD.match(lower)))
        if not joins:
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]
