"""What a conversation hands on to its next question."""

from collections.abc import Sequence
from dataclasses import replace

from engine.records import Answer
from engine.search.records import Turn
from engine.text.terms import content_terms


def turns_of(earlier: Sequence[Answer]) -> tuple[Turn, ...]:
    """Each question as it was made to stand alone, so that a long conversation keeps its subject."""
    return tuple(Turn(_asked(answer), answer.text if answer.citations else "") for answer in earlier)


def with_lenders(answer: Answer, earlier: Sequence[Answer]) -> Answer:
    """Ties a follow-up to the documents whose words it took over, so that erasing them erases it too.

    "Where does she live?" is searched with a name from the answer before, and a question after a summary with the
    summarised file's name. Those words then stand in its plan, explanation and notes, whatever it goes on to cite.
    """
    typed = [one.question for one in (*earlier, answer) if one.kind != "summary"]
    understood = answer.explanation.understood if answer.explanation else ()
    borrowed = _words(_asked(answer), *understood) - _words(*typed)
    offered = [*((one, one.text) for one in earlier[-1:]), *((one, _asked(one)) for one in earlier)]
    lenders = {key for one, text in offered if borrowed & _words(text) for key in one.documents}
    return replace(answer, documents=tuple(sorted({*answer.documents, *lenders})))


def _asked(answer: Answer) -> str:
    """Where each document was asked, the plan has only what was put to one."""
    alone = answer.plan and answer.plan.operation not in ("each", "compare")
    return answer.plan.question if answer.plan and alone else answer.question


def _words(*texts: str) -> set[str]:
    return set(content_terms(" ".join(texts), "en"))  # Any one language serves to compare texts with each other.
