"""A checked draft: its own text, with a verdict on each sentence that was checked."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.export.outline import Line, record_lines, source_lines
from engine.export.phrases import VERDICTS, printable
from engine.records import Answer, Citation, Sentence
from engine.text.counts import counted

Stretch = tuple[str, Sentence | None]  # Some of the draft's text, and the verdict on it if it was checked.


def paragraphs(answer: Answer) -> list[list[Stretch]]:
    """All of the draft. A line break ends a paragraph unless it falls within a sentence."""
    found: list[list[Stretch]] = [[]]

    def pass_over(text: str) -> None:
        first, *rest = printable(text).split("\n")
        found[-1].append((first, None))
        found.extend([(line, None)] for line in rest)

    done = 0
    for sentence in sorted(answer.sentences, key=lambda sentence: sentence.start):
        pass_over(answer.text[done : sentence.start])
        words = printable(answer.text[max(done, sentence.start) : sentence.end])
        found[-1].append((re.sub(r"\s*\n\s*", " ", words), sentence))
        done = max(done, sentence.end)
    pass_over(answer.text[done:])
    return [paragraph for paragraph in found if any(text.strip() or sentence for text, sentence in paragraph)]


def opening_lines(answer: Answer) -> Iterator[Line]:
    counts = Counter(sentence.verdict for sentence in answer.sentences)
    tally = ", ".join(f"{counts[verdict]:,} {name.lower()}" for verdict, name in VERDICTS.items())
    yield Line("title", f"Check of {answer.question}")
    yield Line("label", f"{counted(len(answer.sentences), 'sentence')} checked: {tally}.")
    if answer.stopped:
        yield Line("warning", "Stopped before the end.")
    yield Line("note", "Text without a mark was not checked.")
    yield from (Line("note", note) for note in answer.notes)
    yield Line("heading", "Draft")


def finding(sentence: Sentence) -> str:
    usual = {"supported": "", "contradicted": "The documents say otherwise.", "not_stated": ""}[sentence.verdict]
    return f"{VERDICTS[sentence.verdict]}. {sentence.problem or usual}".strip()


def sources(answer: Answer, sentence: Sentence) -> list[Citation]:
    return [citation for number in sentence.citations for citation in answer.citations if citation.id == number]


def draft_lines(answer: Answer) -> Iterator[Line]:
    """For formats without comments: the marked draft, then each finding with its sources."""
    numbers = {sentence: n for n, sentence in enumerate(sorted(answer.sentences, key=lambda one: one.start), 1)}
    yield from opening_lines(answer)
    for paragraph in paragraphs(answer):
        parts = tuple(
            (f"{text} [{numbers[one]}: {VERDICTS[one.verdict].lower()}]", one.verdict) if one else (text, None)
            for text, one in paragraph
        )
        yield Line("text", "".join(text for text, _ in parts), parts=parts)
    if numbers:
        yield Line("heading", "Findings")
    for sentence, number in numbers.items():
        yield Line("label" if sentence.verdict == "supported" else "warning", f"{number}. {finding(sentence)}")
        yield Line("text", sentence.text)
        yield from source_lines(sources(answer, sentence), numbered=False)
    yield from record_lines(answer.record)
