"""Requests to write something: a summary of a document, or a note on a subject."""

import re
from collections.abc import Sequence

from engine.library.records import Document
from engine.plan.intent import documents_named
from engine.records import Answer, Done, Step
from engine.search.questions import separate
from engine.search.records import Request
from engine.tasks.summary.note import note
from engine.tasks.summary.summarize import summarize
from engine.tasks.task import Events, Task
from engine.text.documents import DOCUMENT_NOUNS
from engine.text.terms import WORD, content_terms

_NOTE = re.compile(
    r"(?:(?:can|could|would) you )?(?:please )?(?:write|draft|prepare|compose)(?: me| up)? an? (?:[\w-]+ ){0,2}?"
    r"(?P<kind>note|memo|memorandum|letter|e-?mail|message|brief|briefing|paragraph|summary)"
    r"(?P<to> (?:to|for) .{1,60}?)?,? "
    r"(?:on|about|regarding|concerning|covering|explaining|describing|summari[sz]ing|setting out) "
    r"(?P<subject>.+?)[ .?!]*",
    re.I,
)
_WHERE = re.compile(rf" (?:in|under|of) (?:this|the|our|my) (?:{'|'.join(DOCUMENT_NOUNS)})$", re.I)
_SUMMARY = re.compile(
    r"(?:(?:can|could|would) you )?"
    r"(?:summari[sz]e|sum up|(?:write )?(?:an? )?(?:short |brief )?(?:summary|overview) of)(?P<of>.*)"
    r"|what(?:['’]s| is) (?P<about>.+) about|what are the (?:main|key) (?:terms|points)(?P<in>(?: of| in).*)?"
    r"|summary|tl;?dr|zusammenfassung|总结|摘要",
    re.I,
)
_THE_WHOLE = re.compile(rf"\b(?:whole|entire|(?:main|key) (?:terms|points)|{'|'.join(DOCUMENT_NOUNS)})s?\b", re.I)
_WHICH_DOCUMENT = "Which document should be summarised? Name it, or choose just that one, and ask again."


def writing(task: Task) -> Events | None:
    if found := _NOTE.fullmatch(task.question):
        return _note(task, found["kind"], found["subject"])
    if not (found := _SUMMARY.fullmatch(separate(task.question)[0][0].strip(" .?!。？"))):
        return None
    words = WORD.findall(_THE_WHOLE.sub("", found["of"] or found["about"] or found["in"] or ""))
    if named := documents_named(" ".join(word for word in words if content_terms(word, "en")), task.documents):
        return _summary(task, named)
    return _note(task, "summary", found["of"].strip()) if found["of"] and task.documents else None


def _summary(task: Task, named: Sequence[Document]) -> Events:
    if len(named) > 1:
        yield task.done(Answer("", "not_found", text=_WHICH_DOCUMENT))
        return
    for event in summarize(task.tools, named[0], task.stop):
        yield task.done(event.answer) if isinstance(event, Done) else event


def _note(task: Task, kind: str, subject: str) -> Events:
    subject = _WHERE.sub("", subject)
    yield Step(f"Looking up {subject}…")
    for event in note(task.tools, Request(subject, task.request.scope), f"{kind.capitalize()} on {subject}", task.stop):
        yield task.done(event.answer) if isinstance(event, Done) else event
