"""An answer said again: shorter, plainer or in another language. It is checked against the answer that it rewords."""

from collections.abc import Sequence
from dataclasses import replace

from engine.check.hedges import drops_hedge
from engine.check.sources import Source
from engine.check.words import read
from engine.check.written import tie
from engine.reader.prompts import requests as prompts
from engine.reader.prompts.opening import after
from engine.records import Answer, Sentence, Step
from engine.tasks.task import Events, Task
from engine.text.language import detect

_LONGEST = 2500  # Characters of an answer that are reworded.
_NOTHING = "There is no answer to reword yet. Ask a question first."
_NO_READER = "Rewording takes a chat model that reads well, so the answer stands as it was."
_CHANGED = "The rewording did not match the answer, so the answer stands as it was."
_TRANSLATED = "The model translated this. Its figures were checked, but not its meaning."
_LEAVES_OUT = "This leaves out part of the fuller answer, which may matter."
_UNCONFIRMED = "The answer that this rewords was not confirmed. Read the cited lines."


def reword(task: Task, earlier: Answer | None, wish: str) -> Events:
    if not earlier or earlier.basis == "none":
        yield task.done(Answer("", "not_found", text=_NOTHING, declined=True))
        return
    quoted = Sentence(earlier.text, "unsupported", tuple(one.id for one in earlier.citations))
    old = earlier.sentences or (quoted,)
    old = tuple(one for at, one in enumerate(old) if not at or sum(len(e.text) for e in old[: at + 1]) <= _LONGEST)
    new: list[Sentence] = []
    if reader := task.reader:
        yield Step("Rewording the answer…")
        text = "\n".join(one.text for one in old)[:_LONGEST]
        written, cut = reader.writes(after(prompts.AGAIN, f"Text: {text}\n\nWish: {wish}"), len(text) // 2 + 60)
        new = _checked(task, written, old, cut or len(old) < len(earlier.sentences))
    if new:
        text = "\n".join(one.text for one in new)
        yield task.done(replace(earlier, status="answered", reason=None, text=text, sentences=tuple(new)))
    else:
        yield task.done(replace(earlier, notes=(_CHANGED if reader else _NO_READER, *earlier.notes)))


def _checked(task: Task, written: Sequence[str], old: Sequence[Sentence], cut: bool) -> list[Sentence]:
    """Empty if any sentence has a figure of its own, or says something else."""
    before, after = " ".join(one.text for one in old), " ".join(written)
    language = detect(before, ["en"])
    theirs, ours = read(before, language), read(after, detect(after, [language]))
    known = {one.value for one in theirs.figures} | {day for one in theirs.figures for day in one.dates}
    if any(not one.weak and known.isdisjoint(one.dates or [one.value]) for one in ours.figures):
        return []
    sources, used, new = [Source(one.text) for one in old], set[int](), []
    for at, sentence in enumerate(written):
        if ours.language != language:
            tied, problem = (at,) if len(written) == len(old) else tuple(range(len(old))), _TRANSLATED * (not at)
        elif (found := tie(sentence.removeprefix("- "), sources, task.tools.runtimes, "", language)).refuted:
            return []
        else:
            tied, problem = found.sources, "" if found.standing == "confirmed" else found.problem or _CHANGED
        used.update(tied)
        sound = not problem and ours.language == language
        cited = tuple(dict.fromkeys(number for one in tied for number in old[one].citations))
        new.append(Sentence(sentence, "supported" if sound else "unsupported", cited, problem))
    lost = cut or any(one.role != "answer" and at not in used for at, one in enumerate(old))
    lost = lost or (ours.language == language and drops_hedge(ours, theirs))
    doubts = [one.problem or _UNCONFIRMED for one in old if one.support != "supported"][:1] + [_LEAVES_OUT] * lost
    if new and doubts:
        new[0] = replace(new[0], support="unsupported", problem=" ".join((new[0].problem, *doubts)).strip())
    return new
