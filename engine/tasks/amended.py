"""No answer gives a clause as current that a later document changes."""

from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace

from engine.evidence.cite import cite
from engine.matter.amendments import Amendments, Change
from engine.records import Answer, Citation, Done, Sentence
from engine.tasks.task import Events, Task

_CHANGED = "A later document changes this clause, or speaks of the same matter."
_ELSEWHERE = "A later document that is not among those chosen seems to change this. Ask again in the whole library."


def noting_amendments(task: Task, events: Events) -> Events:
    with closing(events):
        for event in events:
            yield Done(_amended(task, event.answer)) if isinstance(event, Done) else event


def _amended(task: Task, answer: Answer) -> Answer:
    amendments, scope = Amendments(task.tools), task.request.scope
    changes = {one.id: found for one in answer.citations if (found := amendments.of(one))}
    if not changes or answer.basis == "none":
        return answer
    citations, told = list(answer.citations), set[str]()
    used = [number for sentence in answer.sentences for number in sentence.citations]

    def news(numbers: Collection[int]) -> list[Sentence]:
        found = {change.text: change for number in numbers for change in changes.get(number, ())}
        new = [one for text, one in found.items() if text not in told and (scope is None or one.document.id in scope)]
        # Where the answer rests on a later document's change, that document's other words on the matter add nothing.
        heeded = {one.document.id for one in found.values() if _is_cited(one, used, answer.citations)}
        new = [one for one in new if one.document.id not in heeded]
        told.update(found)
        return [Sentence(one.text, "supported", _numbered(one, citations), role="condition") for one in new]

    sentences, text = [], answer.text
    for at, sentence in enumerate(answer.sentences):
        stale = [change for number in sentence.citations for change in changes.get(number, ())]
        later = news(sentence.citations)
        outdated = answer.kind == "answer" and at and stale and _is_cited(stale[0], used, answer.citations)
        if stale and not outdated and not any(_is_cited(change, sentence.citations, citations) for change in stale[:1]):
            chosen = scope is None or any(change.document.id in scope for change in stale)
            sentence = replace(sentence, support="unsupported", problem=_CHANGED if chosen else _ELSEWHERE)
        # A change of this very clause leads an answer. In a list or a draft it stands under the point that it changes.
        leads = not at and answer.kind == "answer" and not sentence.text.startswith("- ")
        leads = leads and any(change.sure for change in stale)
        together = [*(replace(one, role="answer") for one in later), sentence] if leads else [sentence, *later]
        text = text.replace(sentence.text, "\n".join(one.text for one in together), 1)
        sentences += together
    notes = answer.notes
    if not answer.sentences:
        later = news([one.id for one in answer.citations if one.quote in text and one.id in changes])
        text, notes = "\n".join((*(one.text for one in later), text)), (*notes, _CHANGED if later else _ELSEWHERE)
        notes = notes if told else answer.notes
    documents = tuple(sorted({*answer.documents, *(one.document_id for one in citations)}))
    return replace(
        answer, text=text, sentences=tuple(sentences), citations=tuple(citations), notes=notes, documents=documents
    )


def _is_cited(change: Change, numbers: Collection[int], citations: Sequence[Citation]) -> bool:
    cited = {(one.document_id, one.page, one.start) for one in citations if one.id in numbers}
    return any(quote.place in cited for quote in change.quotes)


def _numbered(change: Change, citations: list[Citation]) -> tuple[int, ...]:
    """Adds those of its quotes that are new."""
    known = {(one.document_id, one.page, one.start): one.id for one in citations}
    for quote in change.quotes:
        if quote.place not in known:
            citations.append(cite(quote, len(citations) + 1))
            known[quote.place] = len(citations)
    return tuple(known[quote.place] for quote in change.quotes)
