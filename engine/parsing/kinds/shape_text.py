"""The text of a shape, on a slide or over a sheet."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from engine.parsing.characters import in_font
from engine.parsing.flow import Flow
from engine.parsing.kinds.colours import Colour
from engine.parsing.kinds.equations import name_of, office_equation
from engine.parsing.kinds.numbering import BULLET, marked, spelled, whole
from engine.parsing.kinds.runs import PLAIN, Look, Run, written

Element = Any
Colours = Callable[[Element], tuple[Colour, Colour]] | None  # Of a run, and behind it.

_TINY_HUNDREDTHS = 300
_SCHEME = re.compile(r"(alpha|roman)?(Lc|Uc)?.*?(ParenBoth|ParenR|Period)?")
_AROUND = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def add_paragraphs(
    flow: Flow, shape: Element, place: str = "", inherited: Iterable[Element] = (), colours: Colours = None
) -> None:
    for text, depth in _paragraphs(shape, flow, list(inherited), colours):
        flow.lines(text, place, depth)


def text_of(shape: Element, flow: Flow, colours: Colours = None) -> str:
    return " ".join(text for text, _ in _paragraphs(shape, flow, [], colours))


def words_at(shape: Element, start: int, end: int, colours: Colours) -> str:
    """What can be seen of these characters of its text. A paragraph's end counts as one."""
    runs, position = [], 0
    for paragraph in shape.iter("{*}p"):
        for text, look in (*(_painted(run, colours) for run in paragraph), (" ", PLAIN)):
            runs.append((text[max(start - position, 0) : max(end - position, 0)], look))
            position += len(text)
    return written(runs, Flow())


def _paragraphs(shape: Element, flow: Flow, styles: list[Element], colours: Colours) -> Iterator[tuple[str, int]]:
    counts: dict[int, tuple[object, int]] = {}  # By level: the kind of numbering, and the last number.
    for paragraph in shape.iter("{*}p"):
        runs = [_painted(run, colours) for run in paragraph]
        if not any(text.strip() for text, _ in runs):
            continue
        own = paragraph.findall("{*}pPr")
        level = whole(own[0].get("lvl"), 0) if own else 0
        holders = own + [found for style in styles for found in style.findall(f"{{*}}lvl{level + 1}pPr")]
        kinds = ("{*}buNone", "{*}buChar", "{*}buBlip", "{*}buAutoNum")
        bullet = next((found for holder in holders for found in holder.iterchildren(*kinds)), None)
        before = counts.get(level)
        counts = {outer: count for outer, count in counts.items() if outer < level}
        mark = "" if bullet is None or name_of(bullet) == "buNone" else BULLET
        if bullet is not None and name_of(bullet) == "buAutoNum":
            kind = bullet.get("type", ""), whole(bullet.get("startAt"), 1)
            counts[level] = kind, before[1] + 1 if before and before[0] == kind else kind[1]
            mark = _numbered(kind[0], counts[level][1])
        yield marked(mark, written(runs, flow)), level + 1 if mark else 0


def _numbered(scheme: str, number: int) -> str:
    """`scheme` is such as "alphaLcParenR"."""
    found = _SCHEME.fullmatch(scheme)
    letters, case, around = found.groups("") if found else ("", "", "")
    style = ("upper" if case == "Uc" else "lower") + {"alpha": "Letter", "roman": "Roman"}.get(letters, "Digits")
    return _AROUND.get(around, "{}").format(spelled(number, style))


def _painted(run: Element, colours: Colours) -> Run:
    text, look = _run(run)
    if not (colours and text.strip()):
        return text, look
    colour, ground = colours(run)
    return text, look._replace(colour=colour, ground=ground)


def _run(run: Element) -> Run:
    if name_of(run) == "br":
        return "\n", PLAIN
    if (equation := run.find(".//{*}oMath")) is not None:
        return f" {office_equation(equation)}", PLAIN
    text = "" if run.get("type") == "slidenum" else run.findtext("{*}t") or ""
    if (style := run.find("{*}rPr")) is None:
        return text, PLAIN
    font = style.find("{*}sym" if re.search("[\uf000-\uf0ff]", text) else "{*}latin")
    name = "" if font is None else font.get("typeface", "")
    baseline = float(style.get("baseline", "0").rstrip("%"))
    return in_font(text, name, private_only=font is not None and name_of(font) == "sym"), Look(
        hidden=whole(style.get("sz"), _TINY_HUNDREDTHS) < _TINY_HUNDREDTHS,
        struck=style.get("strike", "noStrike") != "noStrike",
        shift=(baseline > 0) - (baseline < 0),
    )
