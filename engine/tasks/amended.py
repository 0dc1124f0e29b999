"""No answer gives a clause as current that an amendment has changed, and one from amended text names both sources."""

from contextlib import closing
from dataclasses import replace

from engine.evidence.cite import cite
from engine.matter.amendments import Amendments, overlap
from engine.records import Answer, Citation, Done, Sentence
from engine.tasks.task import Events, Task

_WITHDRAWN = "What was written rested on a clause that is no longer in force, so the change is given instead."


def noting_amendments(task: Task, events: Events) -> Events:
    with closing(events):
        for event in events:
            listed = not isinstance(event, Done) or (event.answer.plan and event.answer.plan.operation == "changes")
            yield Done(_amended(task, event.answer)) if isinstance(event, Done) and not listed else event


def _amended(task: Task, answer: Answer) -> Answer:
    amendments, scope, citations = Amendments(task.tools), task.request.scope, list(answer.citations)
    quotes = [Sentence(one.quote, "supported", (one.id,)) for one in citations if one.quote in answer.text]
    sentences, text, told = list[Sentence](), answer.text, set[int]()

    def number(quote: Citation) -> int:
        citations.extend([] if overlap([quote], citations) else [replace(quote, id=len(citations) + 1)])
        return next(one.id for one in citations if overlap([quote], [one]))

    for at, sentence in enumerate(answer.sentences or quotes):
        own, news = [one for one in citations if one.id in sentence.citations], []
        changes = [one for line in own for one in amendments.of(line, scope)][::-1]
        sources = [one for line in own for one in amendments.around(line.document_id) if overlap(one.quotes, [line])]
        problem = amendments.doubt(own, scope)
        gone = [line for line in own if problem and amendments.gone(line, scope)]
        for change in (one for one in (*changes, *sources) if id(one) not in told and (one.placed or one in changes)):
            told.add(id(change))
            now = [cite(one, 0) for one in amendments.wording(change, sentence.text)]
            was = [cite(one, 0) for one in change.old[:1] if scope is None or one.document.id in scope]
            said = f": “{' '.join(one.quote for one in now)}”" if not overlap(change.quotes, own) else "."
            said = (
                f", which said: “{' '.join(one.quote for one in gone)}”" if gone and change.kind == "delete" else said
            )
            cited = tuple(map(number, (*now, *(gone or was * change.placed))))
            news.append(Sentence(change.text + said, "supported", tuple(dict.fromkeys(cited)), role="condition"))
        if gone and news and (not at or amendments.doubt([*own, *answer.citations], scope)):
            news[0] = replace(news[0], support="unsupported", problem=_WITHDRAWN, role=sentence.role)
        sentence = replace(sentence, support="unsupported", problem=problem) if problem else sentence
        leads = problem and any(one.placed and one.kind != "insert" for one in changes)
        together = news if gone else [*news, sentence] if leads else [sentence, *news]
        text, sentences = text.replace(sentence.text, "\n".join(one.text for one in together), 1), sentences + together
    if not answer.sentences:
        sentences, answer = (
            [],
            replace(answer, notes=(*answer.notes, *dict.fromkeys(o.problem for o in sentences if o.problem))),
        )
    documents = tuple(sorted({*answer.documents, *(one.document_id for one in citations)}))
    text = "\n".join(filter(str.strip, text.split("\n"))) if text != answer.text else text
    return replace(answer, text=text, sentences=tuple(sentences), citations=tuple(citations), documents=documents)
