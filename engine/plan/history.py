"""What a conversation hands on to its next question."""

from collections.abc import Sequence
from dataclasses import replace

from engine.records import Answer
from engine.search.records import Turn
from engine.text.terms import content_terms


def turns_of(earlier: Sequence[Answer]) -> tuple[Turn, ...]:
    return tuple(Turn(answer.question, answer.text if answer.citations else "") for answer in earlier)


def with_lenders(answer: Answer, earlier: Sequence[Answer]) -> Answer:
    """Ties a follow-up to the documents whose words it took over, so that erasing them erases it too.

    "Where does she live?" is searched with a name from the answer before, and a question after a summary with the
    summarised file's name. Those words then stand in its explanation and notes, whatever it goes on to cite.
    """
    if not (earlier and answer.explanation) or answer.kind == "summary":  # A summary reads no history.
        return answer
    summaries = [one for one in earlier if one.kind == "summary"]
    typed = [one.question for one in (*earlier, answer) if one.kind != "summary"]
    borrowed = _words(*answer.explanation.understood) - _words(*typed)
    offered = [(earlier[-1], earlier[-1].text), *((one, one.question) for one in summaries[-1:])]
    lenders = {key for one, text in offered if borrowed & _words(text) for key in one.documents}
    return replace(answer, documents=tuple(sorted({*answer.documents, *lenders})))


def _words(*texts: str) -> set[str]:
    return set(content_terms(" ".join(texts), "en"))  # Any one language serves to compare texts with each other.
