"""Asks the chat model for one cell, as a field of a form to fill in from the row's excerpt."""

import threading
from collections.abc import Sequence

from engine.bench import Bench
from engine.evidence.prompt import Message
from engine.evidence.units import Evidence
from engine.table.column import NAME_SORTS, Column

_REFUSAL = "Not stated"
_MOST_TOKENS, _MOST_FOR_NAMES = 30, 70
_HOPELESS = 0.25  # A small model hardly ever refuses outright. With this much doubt its reply is not worth waiting for.
_REQUESTS = {"parties": " Give their names.", "names": " Give their names."}
_EXAMPLE = (
    'Mooring permit, issued 2 March 2019\nKelby Harbour Trust (the "Trust") lets Ms Ada Quill (the "Owner") keep her '
    "boat at berth 14 from 1 April 2019 for £640 a year. A lost key costs £25. The Owner must not let the berth to "
    "others, and must move the boat on 7 days' notice for dredging.\nFor the Trust: Tom Reed, clerk"
)
# Each refusal has a near miss in the example.
_FILLED_IN = (
    ("What is the annual charge?", "£640 a year"),
    ("Who is the insurer?", _REFUSAL),
    (f"Who are the parties?{_REQUESTS['parties']}", "Kelby Harbour Trust and Ada Quill"),
    ("What is the cancellation fee?", _REFUSAL),
    ("Can it be sublet? Copy the words that say.", "The Owner must not let the berth to others"),
    ("What is the start date?", "1 April 2019"),
    ("What is the trial period?", _REFUSAL),
)
_OPENING: list[Message] = [
    {
        "role": "system",
        "content": "You fill in a form from a document. Answer with the few words of the document that give the "
        "answer, and give people and firms by name. Many things are missing from a document: then answer "
        f'"{_REFUSAL}", and never give something similar instead.',
    },
    *(
        message
        for at, (question, answer) in enumerate(_FILLED_IN)
        for message in (
            {"role": "user", "content": ("" if at else f"Document:\n{_EXAMPLE}\n\n") + f"Question: {question}"},
            {"role": "assistant", "content": answer},
        )
    ),
]


def ask_model(
    bench: Bench, excerpt: Sequence[Evidence], column: Column, stop: threading.Event | None
) -> tuple[float, str]:
    """How likely the model is to refuse, and unless that settles it, its reply."""
    runtimes = bench.runtimes
    question = column.questions[-1 if column.sort == "date" else 0] + _REQUESTS.get(column.sort, "")
    prompt = [*_OPENING, {"role": "user", "content": f"Document:\n{_text(excerpt)}\n\nQuestion: {question}"}]
    doubt = runtimes.chance(prompt, _REFUSAL, stop)
    if doubt is None:
        return 1.0, ""
    if doubt > _HOPELESS:
        return doubt, ""
    most = _MOST_FOR_NAMES if column.sort in NAME_SORTS else _MOST_TOKENS
    reply = "".join(runtimes.generate(prompt, most, stop)).strip()
    return doubt, "" if reply.startswith(_REFUSAL) else reply


def _text(excerpt: Sequence[Evidence]) -> str:
    """Sentences that follow each other in a paragraph stay on one line."""
    parts = []
    for before, item in zip((None, *excerpt), excerpt, strict=False):
        runs_on = before and before.page.number == item.page.number and item.page.text[before.end : item.start] == " "
        parts += [" " if runs_on else "\n", item.text]
    return "".join(parts).strip()
