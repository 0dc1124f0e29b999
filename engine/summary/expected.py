"""Which of a document's clauses a reader looks for first. The chat model knows that; the embedder finds them."""

import threading

from engine.evidence.prompt import Message
from engine.search.tools import Tools

_MOST_TOKENS, _MOST_TOPICS = 40, 8
_ALIKE = 0.35  # The cosine below which a title is about something else.
_PROMPT: list[Message] = [
    {"role": "system", "content": "Reply with a short list, separated by commas."},
    {"role": "user", "content": "What are the main things to know from a recipe?"},
    {"role": "assistant", "content": "ingredients, quantities, cooking time, temperature, servings"},
    {"role": "user", "content": "What are the main terms to know from a contract?"},
]


def expected(tools: Tools, stop: threading.Event | None, titles: list[str]) -> dict[str, float]:
    """The title nearest to each thing that is looked for."""
    runtimes = tools.runtimes
    if not (runtimes.has("chat") and runtimes.has("embedder")):
        return {}
    topics = [part.strip(" .") for part in "".join(runtimes.generate(_PROMPT, _MOST_TOKENS, stop)).split(",")]
    if not (topics := list(filter(None, topics))[:_MOST_TOPICS]):
        return {}
    likeness = runtimes.embed_sentences(topics) @ runtimes.embed_sentences([title.lower() for title in titles]).T
    return {titles[row.argmax()]: 1.0 for row in likeness if row.max() >= _ALIKE}
