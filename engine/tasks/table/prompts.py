"""What the chat model is asked for a cell. Each opening is read once, however many cells follow."""

import math
import threading
from collections.abc import Sequence

from engine.evidence.draft import draft
from engine.evidence.prompt import Message
from engine.evidence.units import Evidence
from engine.search.tools import Tools
from engine.tasks.table.column import NAME_SORTS, Column

_REFUSAL = "None"  # Only its first token is weighed, and "Not" also begins "Not later than 1 May".
_MOST_TOKENS, _MOST_FOR_NAMES, _EXAMPLE_CHARACTERS = 30, 70, 200
_HOPELESS = 0.5  # With this chance of a refusal, the reply is not worth waiting for.
_FOR_NAMES = " Give their names."


def _opening(task: str, *turns: tuple[str, str]) -> list[Message]:
    said = (zip(("user", "assistant"), turn, strict=True) for turn in turns)
    return [{"role": "system", "content": task}, *({"role": r, "content": c} for turn in said for r, c in turn)]


# Each refusal has a near miss in the example.
_FOR_A_VALUE = _opening(
    "Answer with the few words of the document that give the answer, and give people and firms by name. Many things "
    f'are missing from a document: then answer "{_REFUSAL}", and never give something similar instead.',
    (
        'Document:\nKelby Harbour Trust (the "Trust") lets Ms Ada Quill (the "Owner") keep her boat at berth 14 from '
        "1 April 2019 for £640 a year. A lost key costs £25. The Owner must move the boat on 7 days' notice."
        "\nFor the Trust: Tom Reed, clerk\n\nQuestion: What is the annual charge?",
        "£640 a year",
    ),
    ("Question: Who is the insurer?", _REFUSAL),
    (f"Question: Who are the parties?{_FOR_NAMES}", "Kelby Harbour Trust and Ada Quill"),
    ("Question: What is the cancellation fee?", _REFUSAL),
    ("Question: What is the start date?", "1 April 2019"),
    ("Question: What is the trial period?", _REFUSAL),
)
_FOR_AN_EXAMPLE = _opening(
    "Draft the usual clause that makes the answer yes: its usual heading, and one short sentence. "
    "Leave out all conditions, exceptions and figures.",
    ("Clause for: Is there a no-smoking rule?", "No Smoking: No person shall light or use tobacco in the building."),
    ("Clause for: Can the work be passed on?", "Subcontracting: Either party may subcontract any of its duties."),
)
_FOR_A_VERDICT = _opening("You are a careful lawyer. Answer Yes or No.")


def value_from(
    tools: Tools, excerpt: Sequence[Evidence], column: Column, stop: threading.Event | None
) -> tuple[float, str]:
    """How likely the model is to refuse, and unless that settles it, its reply."""
    runtimes, names = tools.runtimes, column.sort in NAME_SORTS
    asked = f"Document:\n{_text(excerpt)}\n\nQuestion: {column.question}{_FOR_NAMES * names}"
    prompt = [*_FOR_A_VALUE, {"role": "user", "content": asked}]
    doubt = runtimes.chance(prompt, _REFUSAL, stop)
    if doubt is None or doubt > _HOPELESS:
        return doubt or 1.0, ""
    reply = "".join(runtimes.generate(prompt, _MOST_FOR_NAMES if names else _MOST_TOKENS, stop)).strip()
    return doubt, "" if reply.rstrip(".") == _REFUSAL else reply


def example_for(tools: Tools, column: Column, stop: threading.Event | None) -> str:
    """A question seldom has the words of the clause that answers it. This is only searched for, and never shown."""
    text = ""
    for word in draft(tools, [*_FOR_AN_EXAMPLE, {"role": "user", "content": f"Clause for: {column.question}"}], stop):
        if len(text := text + word) > _EXAMPLE_CHARACTERS:
            break
    return "" if text.strip().startswith("No,") else text.strip().removeprefix("Yes, ")  # It may answer instead.


def leaning_to_yes(tools: Tools, extract: str, column: Column, stop: threading.Event | None) -> float:
    """The log of the model's odds for Yes against No."""
    asked = f'Read this clause.\n\n"{extract}"\n\nAccording to this clause: {column.question}'
    prompt = [*_FOR_A_VERDICT, {"role": "user", "content": asked}]
    yes, no = tools.runtimes.chances(prompt, ["Yes", "No"], stop=stop) or (0.0, 0.0)
    return math.log(max(yes, 1e-9) / max(no, 1e-9))


def _text(excerpt: Sequence[Evidence]) -> str:
    """Sentences that follow each other in a paragraph stay on one line."""
    parts = []
    for before, item in zip((None, *excerpt), excerpt, strict=False):
        runs_on = before and before.page.number == item.page.number and item.page.text[before.end : item.start] == " "
        parts += [" " if runs_on else "\n", item.text]
    return "".join(parts).strip()
