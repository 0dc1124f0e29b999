"""Who speaks in a transcript or an interview: "Q.", "A.", "THE COURT:", "Ada Quill:"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.parsing.pages import Page

_ASKING = ("Q", "QUESTION", "Question", "問", "问")
_ANSWERING = ("A", "ANSWER", "Answer", "答")
_SHORT = re.compile(rf"({'|'.join(_ASKING + _ANSWERING)})(?:\.(?=\s|$|[A-Z][a-z ])|[:：]|(?<=[QA])(\s+)(?=[^\sa-z]))")
_TITLED = r"(?:MR|MS|MRS|MISS|MX|DR|JUDGE|(?:CHIEF )?JUSTICE|CHAIR\w*|SENATOR|ATTORNEY)\.? +[A-Z][\w'’ .-]{0,30}"
_OFFICES = (
    "COURT|WITNESS|DEPONENT|REPORTER|VIDEOGRAPHER|INTERPRETER|CLERK|DEFENDANT|BAILIFF|CHAIR|ARBITRATOR|FOREPERSON"
)
_FORMAL = re.compile(rf"({_TITLED}|THE (?:[A-Z]+ )?(?:{_OFFICES})(?:MAN)?):(?=\s+\S)")
_NAMED = re.compile(r"([^\W\d_][\w'’.-]{0,20}(?: [\w'’.-]{1,20}){0,3})(?: ?[(\[][\d:.]+[)\]])?(?::(?=\s+\S)|：)")
_EXAMINER = re.compile(rf"(?:[A-Z-]+ ){{0,3}}BY {_TITLED}:?$")
_REMARK = re.compile(r"[(\[][A-Z]")  # The reporter's: "(Exhibit 4 was marked.)"
_CLOSED = re.compile(r"(?:[.?!。？！…]|--|—)[\"'”’」)\]]*$")
_LETTERED = re.compile(r"[PR][.:]\s")  # The neighbours of "Q." in a list.
_ALIGNED = 2.0  # Characters by which the indents of "Q" and "A" may differ.


def asks(speaker: str) -> bool:
    return speaker in _ASKING


def answers(speaker: str) -> bool:
    return speaker in _ANSWERING or speaker in ("THE WITNESS", "THE DEPONENT")


def label_of(text: str, speaker: str) -> str:
    """The speaker as the turn opens with it: "A.", "THE COURT:"."""
    return text[: len(speaker) + (text[len(speaker) : len(speaker) + 1] in tuple(".:："))]


def name_in(text: str) -> str:
    """What the text opens with that has the shape of a speaker's name."""
    found = _FORMAL.match(text) or _NAMED.match(text)
    return found[1] if found and not any(word[0].islower() and len(word) > 3 for word in found[1].split()) else ""


def speakers(lines: Sequence[str], indents: Sequence[float] = (), ongoing: bool = False) -> list[str]:
    """For each line, the speaker whose turn it opens, or "". All are "" unless the lines are a dialogue.

    `indents` are in characters. `ongoing` is for a page that follows one of dialogue, where one turn is enough.
    """
    short = {at: found for at, line in enumerate(lines) if (found := _SHORT.match(line))}
    asked = [at for at, found in short.items() if asks(found[1])]
    bare = any(short[at][2] for at in asked)
    opened = {}
    for at, found in short.items():
        # "A" also opens sentences, and ends them: "Exhibit / A. Did you sign it?"
        aligned = not (indents and asked) or any(abs(indents[at] - indents[q]) <= _ALIGNED for q in asked[:50])
        if aligned and (not found[2] or bare or len(found[2]) > 1):
            opened[at] = found[1]
    if opened:
        both = asked and len(opened) > len(asked) and any("?" in line or "？" in line for line in lines)
        if not (both or ongoing or 1 < len(asked) < len(opened)) or (
            len(asked) < 2 and any(map(_LETTERED.match, lines))
        ):
            opened = {}
    labelled = [at for at, line in enumerate(lines) if at not in opened and (":" in line[:60] or "：" in line[:60])]
    formal = {at: found[1] for at in labelled if (found := _FORMAL.match(lines[at]))}
    if opened or ongoing or len(formal) > 1:
        opened |= formal
    if len(labelled) > 3:
        opened |= _conversation(lines, {at: name for at in labelled if (name := name_in(lines[at]))})
    return [opened.get(at, "") for at in range(len(lines))]


def _conversation(lines: Sequence[str], named: dict[int, str]) -> dict[int, str]:
    """The fields of records recur too, but they are not sentences, and none is a question."""
    counts = Counter(named.values())
    turns = [at for at, name in named.items() if counts[name] > 1]
    if len({named[at] for at in turns}) < 2:
        return {}
    endings = [next(lines[end] for end in range(at - 1, -1, -1) if lines[end]) for at in turns[1:]]
    spoken = sum(bool(_CLOSED.search(ending)) for ending in endings) >= 0.8 * len(endings)
    return {at: named[at] for at in turns} if spoken and any(end.endswith(("?", "？")) for end in endings) else {}


def is_remark(text: str) -> bool:
    """Whether it is the reporter's and no one's speech: "(Recess taken.)", "BY MS. OKAFOR:"."""
    return bool(_REMARK.match(text) or _EXAMINER.match(text))


def is_closed(text: str) -> bool:
    return bool(_CLOSED.search(text))


def turn_spans(
    lines: Sequence[str], opened: Sequence[str], apart: Sequence[bool], ongoing: bool = False
) -> Iterator[tuple[int, int, bool]]:
    """The lines in stretches, and whether each is one paragraph: a turn or a remark. Others are ordinary text.

    `apart` tells the lines that the layout parts from the one above. With `ongoing`, the first line is in mid-turn.
    """
    start, whole = 0, bool(lines) and (ongoing or bool(opened[0]) or is_remark(lines[0]))
    for at in range(1, len(lines)):
        upper, line = lines[at - 1], lines[at]
        closed = is_closed(upper) or upper.endswith((":", ")"))
        opens = bool(opened[at] or _EXAMINER.match(line) or (closed and _REMARK.match(line)))
        remarked = not opened[start] and is_remark(lines[start]) and upper.endswith((")", "]", ":"))
        titled = closed and line.isupper() and not upper.isupper() and not is_closed(line)
        if opens or (whole and (apart[at] or remarked or titled)):
            yield start, at, whole
            start, whole = at, opens
    if lines:
        yield start, len(lines), whole


def with_speakers(page: Page, ongoing: bool = False) -> Page:
    """The page with the speaker named on each block that opens a turn."""
    texts = [page.text[b.start : b.end] if b.kind == "paragraph" and not b.aside else "" for b in page.blocks]
    if not any(texts) or not any(opened := speakers(texts, ongoing=ongoing)):
        return page
    blocks = (replace(b, speaker=b.speaker or name) if name else b for b, name in zip(page.blocks, opened, strict=True))
    return replace(page, blocks=tuple(blocks))
