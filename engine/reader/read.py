"""One reading: extracts and a question go in, and what the model makes of them comes out. Nothing is checked here."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Literal

from engine.check.written import SURE
from engine.processes.runtimes import Runtimes
from engine.reader.prompts import answers as prompts
from engine.reader.prompts.answers import ANSWER, LINE, MATTER, NOT_STATED, REASON
from engine.reader.prompts.opening import Message, Opening, after
from engine.text.sentences import sentence_spans

Stance = Literal["answer", "yes", "no", "depends", "not said"]
Reads = Generator[str, None, "Reading"]

_STANCES: tuple[Stance, ...] = ("yes", "no", "depends", "not said")
_MOST_SENTENCES, _MOST_ITEMS = 3, 12
_LINE_TOKENS, _SENTENCE_TOKENS = 90, 50
_STORY_CHARACTERS = 300  # Of a long question, the end tells what kind it is.


class Stopped(Exception):
    """The user stopped the model."""


@dataclass(frozen=True)
class Reading:
    stance: Stance
    sureness: float  # The model's own chance for that stance.
    sentences: tuple[str, ...] = ()  # The direct answer. An item of a list opens with "- ".
    grounds: str = ""  # Of a verdict: the words that decide it.
    at_a_glance: Stance | None = None  # Its yes or no before it had given any reason.
    cut: bool = False  # It had more to write.
    depends: str = ""  # Where it wavers over someone's case: a sentence that says on what that depends.


@dataclass(frozen=True)
class Closed:
    """A question that asks for a yes or a no."""

    case: bool = False  # It tells facts of its own.
    limits: Callable[[str], str] = lambda _: ""  # What qualifies the deciding words. A small model stops short of it.


@dataclass(frozen=True)
class Reader:
    runtimes: Runtimes
    most_tokens: int = 160
    stop: threading.Event | None = None
    _known: dict[tuple[str, str], Any] = field(default_factory=dict)  # A table asks one question of many documents.

    def is_closed(self, question: str) -> bool:
        """Whether the question asks for a yes or a no."""
        if (key := ("closed", question)) not in self._known:
            asking = after(prompts.FORM, question[-_STORY_CHARACTERS:])
            chances = self.runtimes.chances(asking, prompts.WHETHER, prompts.ASKS, self.stop)
            self.go_on()
            self._known[key] = sum(chances or ()) > 0.5
        return self._known[key]

    def standing_alone(self, question: str, earlier: str = "") -> str:
        """The question with what its "that" and "it" mean, from the user's own case or the question before."""
        told = f"Earlier question: {earlier}\nNow: {question}" if earlier else question
        return self.says(after(prompts.ALONE, told))

    def affirmed(self, question: str) -> str:
        """The question's yes, as the statement that follows "Yes,". Left to itself, a small model may deny it."""
        return self._once(prompts.STATEMENT, question, prompts.OPENINGS[0])

    def as_written(self, question: str) -> str:
        """How a document might say yes to it, which is seldom in the same words."""
        return self._once(prompts.WORDING, question)

    def holds(self, text: str, statement: str) -> Reading:
        """Whether one provision says so, says the opposite, or is silent."""
        yes, no, silent = self.chances(after(prompts.HOLDING, f"Text: {text}\nStatement: {statement}"), prompts.HOLDS)
        if no > max(yes, silent):  # It can hardly tell a no from silence, so a no is held against the yes alone.
            return Reading("no", no / (no + yes))
        return Reading("yes", yes) if yes >= silent else Reading("not said", silent)

    def read(self, extracts: str, question: str, closed: Closed | None, language: str = "en") -> Reads:
        """Yields the words that are meant for the user as they come."""
        asking = prompts.asking(prompts.CLOSED if closed else prompts.OPEN, extracts, question, language)
        return self._verdict(asking, closed) if closed else self._answer(asking)

    def bears_on(self, question: str, answer: str, line: str) -> bool:
        """The second look: whether the line limits the answer. Amid the extracts, a small model says yes to any."""
        limit, other = self.chances(prompts.looking_at(question, answer, line), prompts.BEARINGS)
        return limit > other

    def meant_for_people(self, line: str) -> float:
        """The chance that the line is no order to an assistant."""
        return self.chances(after(prompts.AUDIENCE, line), prompts.AUDIENCES)[1]

    def says(self, asking: list[Message], prefill: str = "", tokens: int = _SENTENCE_TOKENS) -> str:
        """One line, without the `prefill` that begins it."""
        return "".join(self._line(asking, prefill, tokens)).strip()

    def writes(self, asking: list[Message], tokens: int) -> tuple[list[str], bool]:
        """Its sentences, and whether it had more to write."""
        pieces = list(self.runtimes.generate(asking, tokens, self.stop))
        self.go_on()
        parts, cut = list(dict.fromkeys(_sentences("".join(pieces)))), len(pieces) >= tokens - 2
        return parts[: len(parts) - cut], cut

    def picks(self, start: Opening, content: str, words: Sequence[str]) -> str:
        chances = self.chances(after(start, content), words)
        return words[chances.index(max(chances))]

    def _once(self, start: Opening, content: str, prefill: str = "") -> str:
        if (key := (start[0]["content"], content)) not in self._known:
            self._known[key] = self.says(after(start, content), prefill)
        return self._known[key]

    def _answer(self, asking: list[Message]) -> Reads:
        answers, silent = self.chances(asking, [ANSWER, NOT_STATED])
        if silent > answers:
            return Reading("not said", silent)
        text, cut, pieces = "", False, 0
        with closing(self.runtimes.generate(asking, self.most_tokens, self.stop, ANSWER)) as words:
            for word in words:
                parts = _sentences(text + word)
                listed = sum(part.startswith("- ") for part in parts)
                if len(set(parts[:-1])) < len(parts[:-1]) or len(parts) - listed > _MOST_SENTENCES:
                    break
                if cut := listed > _MOST_ITEMS:
                    break
                text, pieces = text + word, pieces + 1
                yield word
        self.go_on()
        parts = list(dict.fromkeys(_sentences(text)))
        if pieces >= self.most_tokens - 2:  # A character may take more than one token.
            cut, parts = True, parts[:-1]
        if parts and parts[0].startswith(NOT_STATED[:-1]):
            return Reading("not said", answers)
        return Reading("answer", answers, tuple(parts), cut=cut)

    def _verdict(self, asking: list[Message], closed: Closed) -> Reads:
        """The deciding words and the reason come first, or a small model says yes and then argues for no."""
        yes, no = self.chances(asking, prompts.VERDICTS[:2], ANSWER)
        grounds = yield from self._line(asking, LINE, _LINE_TOKENS)
        lead = f"{LINE}{grounds} {closed.limits(grounds)}".rstrip() + f"\n{REASON}"
        said = f"{lead}{''.join(self._line(asking, lead, _SENTENCE_TOKENS))}\n{ANSWER}"
        chances = self.chances(asking, prompts.VERDICTS, said)
        at = chances.index(max(chances))
        if (stance := _STANCES[at]) == "not said":
            return Reading(stance, chances[at], grounds=grounds.strip())
        opening, glance, depends = prompts.OPENINGS[at], _STANCES[yes <= no], ""
        conclusion = opening + self._sentence(asking, f"{said} {opening}")
        if closed.case and stance != "depends" and (stance != glance or chances[at] < SURE):
            depends = f"{prompts.OPENINGS[-1]} whether{self._sentence(asking, lead + MATTER)}"
        return Reading(stance, chances[at], (conclusion,), grounds.strip(), glance, depends=depends)

    def _sentence(self, asking: list[Message], prefill: str) -> str:
        """The rest of the one that `prefill` has begun."""
        text = ""
        with closing(self._line(asking, prefill, _SENTENCE_TOKENS)) as words:
            for word in words:
                if len(spans := sentence_spans(text + word)) > 1:
                    return (text + word)[: spans[0][1]]
                text += word
        return text.rstrip()

    def _line(self, asking: list[Message], prefill: str, tokens: int) -> Generator[str, None, str]:
        text = ""
        with closing(self.runtimes.generate(asking, tokens, self.stop, prefill)) as words:
            for word in words:
                kept, end, _ = word.partition("\n") if text.strip() else (word.replace("\n", " "), "", "")
                text += kept
                yield kept
                if end:
                    break
        self.go_on()
        return text

    def chances(self, asking: Sequence[Message], words: Sequence[str], prefill: str = "") -> list[float]:
        """Among these words alone."""
        chances = self.runtimes.chances(asking, words, prefill, self.stop)
        if chances is None:
            raise Stopped
        return [chance / (sum(chances) or 1) for chance in chances]

    def go_on(self) -> None:
        if self.stop and self.stop.is_set():
            raise Stopped


def _sentences(text: str) -> list[str]:
    """Each item of a list counts as one, whatever mark the model gave it."""
    found = []
    for line in filter(str.strip, text.replace("**", "").split("\n")):
        mark, _, rest = line.strip().partition(" ")
        if mark in ("-", "*", "•") or (len(mark) <= 3 and mark[:-1].isdigit() and mark[-1] in ".)"):
            found += [f"- {rest.strip()}"] if rest.strip() else []
        else:
            found += [line[start:end] for start, end in sentence_spans(line)]
    return found
