"""No answer gives a clause as current that an amendment has changed, and one from amended text names both sources."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from engine.evidence.cite import cite
from engine.matter.amendments import Amendments, overlap
from engine.matter.instructions import Change
from engine.records import Answer, Citation, Done, Sentence
from engine.tasks.task import Events, Task

_WITHDRAWN = "What was written rested on a clause that is no longer in force, so the change is given instead."


def noting_amendments(task: Task, events: Events) -> Events:
    with closing(events):
        for event in events:
            listed = isinstance(event, Done) and event.answer.plan and event.answer.plan.operation == "changes"
            yield Done(_amended(task, event.answer)) if isinstance(event, Done) and not listed else event


def _amended(task: Task, answer: Answer) -> Answer:
    amendments, scope, citations = Amendments(task.tools), task.request.scope, list(answer.citations)
    quotes = [Sentence(one.quote, "supported", (one.id,)) for one in citations if one.quote in answer.text]
    sentences, text, rest, told = list[Sentence](), "", answer.text, set[int]()

    def account(change: Change, about: str = "", gone: Sequence[Citation] = ()) -> Sentence:
        told.add(id(change))
        now = [cite(one, 0) for one in (amendments.wording(change, about) if about else change.quotes[:1])]
        was = gone or [cite(one, 0) for one in change.old[: change.placed] if scope is None or one.document.id in scope]
        citations.extend(replace(one, id=len(citations) + 1) for one in (*now, *was) if not overlap([one], citations))
        joint, shown = (", which said", gone) if gone and change.kind == "delete" else ("", now if about else ())
        said = f"{joint}: “{' '.join(one.quote for one in shown)}”" if shown else "."
        cited = tuple(one.id for one in citations if overlap([one], [*now, *was]))
        return Sentence(change.text + said, "supported", cited, role="condition")

    for at, sentence in enumerate(answer.sentences or quotes):
        own = [one for one in citations if one.id in sentence.citations]
        problem, changes = amendments.doubt(own, scope), [one for line in own for one in amendments.of(line, scope)]
        gone = [line for line in own if problem and amendments.gone(line, scope)]
        news = [account(one, sentence.text, gone) for one in changes[::-1] if problem and id(one) not in told]
        if gone and news and (not at or amendments.doubt([*own, *answer.citations], scope)):
            news[0] = replace(news[0], support="unsupported", problem=_WITHDRAWN, role=sentence.role)
        sentence = replace(sentence, support="unsupported", problem=problem) if problem else sentence
        # A small model heeds no warning that a clause is deleted, so its verdict is not shown at all.
        leads = any(one.placed and one.kind != "insert" for one in changes)
        together = news if gone else [*news, sentence] if leads else [sentence, *news]
        before, found, rest = rest.partition(sentence.text) if sentence.text in rest else ("", "", rest)
        text += (before + "\n".join(one.text for one in together)) * bool(together and (found or news))
        sentences += together
    used = [one for one in answer.citations if any(one.id in sentence.citations for sentence in answer.sentences)]
    around = (one for line in used for one in amendments.around(line.document_id) if overlap(one.quotes, [line]))
    sources = [account(one) for one in around if one.placed and id(one) not in told]
    notes = dict.fromkeys(one.problem for one in sentences if one.problem and not answer.sentences)
    return replace(
        answer,
        text="\n".join((text + rest, *(one.text for one in sources))),
        sentences=(*sentences, *sources) if answer.sentences else (),
        citations=tuple(citations),
        notes=(*answer.notes, *notes),
        documents=tuple(sorted({*answer.documents, *(one.document_id for one in citations)})),
    )
