"""The chat model fills in what the question's words leave open, under a grammar that admits only sound plans."""

import threading
from collections.abc import Sequence

from engine.search.tools import Tools
from engine.search.trace import Trace

MOST_PLANS = 120
_TOKENS = 120


def _asking(about: str, question: str) -> dict[str, str]:
    return {"role": "user", "content": f"{about}\nQuestion: {question}"}


def _example(about: str, question: str, plan: str) -> tuple[dict[str, str], ...]:
    return _asking(about, question), {"role": "assistant", "content": plan}


_LOANS = "Columns: Title, Shelf (Art, Law), Format (PB, HB), Pages, Loans, Fine"
_OPENING = (
    {"role": "system", "content": "Say which calculation answers the question. Add no condition that it does not ask."},
    *_example(_LOANS, "How much was charged for Law books?", "total Fine where Shelf is Law"),
    *_example(_LOANS, "How many hardbacks do we own?", "number of rows where Format is HB"),
    *_example(_LOANS, "Which shelf is borrowed from the most?", "Shelf with the highest total Loans"),
    *_example(_LOANS, "How thick is a book on average?", "average Pages"),
    *_example("Text: Loans last 2 weeks.", "It is due on 9 May 2031. When was it lent?", "2 weeks before 9 May 2031"),
)


def choose(
    tools: Tools, about: str, question: str, plans: Sequence[str], trace: Trace, stop: threading.Event | None
) -> int | None:
    """The position of the plan that the model writes; None without a model or after a stop. One plan needs no model."""
    lines = [" ".join(plan.split()) for plan in plans[:MOST_PLANS]]
    if len(set(lines)) == 1:
        return 0
    if not tools.runtimes.has("chat") or not tools.runtimes.chat_ready(stop):
        return None
    messages = [*_OPENING, _asking(about, question)]
    trace.prompts.append(tools.runtimes.prompt_text(messages))
    written = "".join(tools.runtimes.generate(messages, _TOKENS, stop, grammar=grammar(lines)))
    trace.stage("Plan")
    if stop and stop.is_set():
        return None
    if written in lines:
        return lines.index(written)
    return next((at for at, line in enumerate(lines) if line.startswith(written)), None)


def grammar(lines: Sequence[str]) -> str:
    """In GBNF. Every character but letters and digits is escaped, so that no heading or value can add a rule."""

    def literal(line: str) -> str:
        return "".join(one if one.isascii() and one.isalnum() else f"\\U{ord(one):08X}" for one in line)

    return "root ::= " + " | ".join(f'"{literal(line)}"' for line in dict.fromkeys(lines))
