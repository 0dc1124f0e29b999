"""A request made to stand alone. The model rewrites it, and code sees that nothing of it is lost."""

from collections.abc import Sequence

from engine.check.written import keeps
from engine.plan.operations import is_form
from engine.processes.runtimes import Runtimes
from engine.reader.prompts import requests as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader
from engine.search.questions import separate
from engine.search.records import Turn
from engine.text.language import detect
from engine.text.sentences import sentence_spans
from engine.text.terms import content_terms

_TURNS, _ANSWER_CHARACTERS = 4, 160


def form_apart(request: str, runtimes: Runtimes) -> tuple[str, str]:
    """What is asked, and its last sentence or clause if that only says how to word the answer."""
    spans = sentence_spans(request)
    at = spans[-1][0] if len(spans) > 1 else request.rfind(",") + 1
    asked, form = request[:at].strip(" ,"), request[at:].strip()
    if not (asked and form and is_form(form, runtimes) and not is_form(asked, runtimes)):
        return request, ""
    return asked if len(spans) > 1 else request, form  # A clause may be both: "Must I give notice, in writing?"


def without_the_talk(reader: Reader, request: str, history: Sequence[Turn]) -> str:
    """Empty if the model's rewording cannot be used. A case that is told stays as it was told."""
    asks, story = separate(request)
    asked, said = " ".join(asks), " ".join(history[-1].answer.split())[:_ANSWER_CHARACTERS]
    talk = [f"Earlier: {' '.join(separate(turn.question)[0])}" for turn in history[-_TURNS:]]
    talk += [f"Answer: {said}"] * bool(said)
    alone = reader.says(after(prompts.FOLLOWING, "\n".join((*talk, f"Now: {asked}"))))
    language = detect(f"{history[-1].question} {request}", ["en"])
    sound = keeps(alone, asked, language) and detect(alone, [language]) in (language, detect(asked, [language]))
    worded = any(term.isalpha() for term in content_terms(alone, language))  # "And in 2016?" is only said again.
    return f"{story} {alone}".strip() if sound and worded else ""
