"""Captions and transcripts of recordings: WebVTT and SubRip. The time is the place."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import webvtt

from engine.parsing.flow import Flow
from engine.parsing.kinds.text import decode
from engine.parsing.pages import Page
from engine.parsing.source import Source
from engine.parsing.turns import is_closed, name_in

_PARAGRAPH = 450  # Characters, after which a turn is divided at the next sentence: about half a minute of speech.
_UNPUNCTUATED = 1200  # Automatic captions have no sentences to divide at.
_PAUSE = 4  # Seconds of silence that end a paragraph.
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_TAG = re.compile(r"<rt>.*?</rt>|</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^}]*\}")
_CHANGE = re.compile(r">>+\s*|[-–]\s*(?=[^\W\d])")  # Someone else speaks, who is not named.


@dataclass
class _Said:
    text: str
    start: int  # Seconds.
    end: int
    speaker: str = ""
    anew: bool = False


def read(source: Source) -> Iterator[Page | Source]:
    text = decode(source.read()).lstrip("\ufeff \t\r\n")
    lines = re.split(r"\r\n|\r|\n", text)
    track = webvtt.from_buffer(iter(lines), format="vtt" if text.startswith("WEBVTT") else "srt")
    flow = Flow()
    for paragraph in _paragraphs(_with_names(list(_lines(track.captions)))):
        speaker = paragraph[0].speaker
        paragraph[0].text = f"{speaker}: {paragraph[0].text}" if speaker else paragraph[0].text
        flow.spotted([(said.text, 0, _clock(said.start)) for said in paragraph], speaker)
    for note in (*track.header_comments, *(n for cue in track.captions for n in cue.comments), *track.footer_comments):
        flow.paragraph(f"Note: {note}" if note else "", "Notes")
    cues = sum("-->" in line and bool(following.strip()) for line, following in pairwise(lines))
    if (lost := cues - sum(bool(cue.lines) for cue in track.captions)) > 0:
        flow.unread("Captions", f"{lost} could not be read, as their times are damaged. Export the file again.")
    yield from flow.whole()


def _lines(cues: list[webvtt.Caption]) -> Iterator[_Said]:
    shown: list[str] = []
    until = -1
    for cue in cues:
        speaker, said = "", []
        for line in cue.lines:
            for at, part in enumerate(_VOICE.split(line)):
                if at % 2:
                    speaker = html.unescape(part).strip()
                elif text := html.unescape(_TAG.sub("", part)).strip():
                    said.append(_Said(text, cue.start_in_seconds, cue.end_in_seconds, speaker))
        texts = [f"{one.speaker}:{one.text}" for one in said]
        # Captions that roll up show the last line again, above the new one. A short line may really be said twice.
        rolled = cue.start_in_seconds <= until and (len(texts) > 1 or len(shown) > 1 or len("".join(texts)) > 20)
        again = max((n for n in range(1, len(texts) + 1) if rolled and texts[:n] == shown[-n:]), default=0)
        yield from said[again:]
        shown, until = texts, cue.end_in_seconds


def _with_names(lines: list[_Said]) -> list[_Said]:
    """Meeting programs write the speaker before each caption. A name that is met once must open a sentence."""
    for said in lines:
        if change := _CHANGE.match(said.text):
            said.text, said.anew = said.text[change.end() :], True
    names = ["" if said.speaker else name_in(said.text) for said in lines]
    counts = Counter(filter(None, names))
    named = 2 * counts.total() > len(lines)
    for at, (said, name) in enumerate(zip(lines, names, strict=True)):
        if name and (counts[name] > 1 or named or name.isupper() or (" " in name and name.istitle())):
            said.speaker, said.text = name, re.sub(r"^(?: ?[(\[][\d:.]+[)\]])?[:：]\s*", "", said.text[len(name) :])
        elif at and not (said.speaker or said.anew) and said.start - lines[at - 1].end < _PAUSE:
            said.speaker = lines[at - 1].speaker
    return [said for said in lines if said.text]


def _paragraphs(lines: list[_Said]) -> Iterator[list[_Said]]:
    paragraph: list[_Said] = []
    length = 0
    for said in lines:
        if paragraph:
            last = paragraph[-1]
            pause = said.start - last.end >= _PAUSE and not said.text[0].islower()
            long = length > (_PARAGRAPH if is_closed(last.text) else _UNPUNCTUATED)
            if said.anew or said.speaker != last.speaker or pause or long:
                yield paragraph
                paragraph, length = [], 0
        paragraph.append(said)
        length += len(said.text) + 1
    if paragraph:
        yield paragraph


def _clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
