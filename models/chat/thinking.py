"""Keeps a reasoning model's thinking out of its answer."""

# How the model families open and close their thinking.
_BRACKETS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "<|channel|>analysis": "<|channel|>final<|message|>",
    "<|channel>thought": "<channel|>",
}


def skip_thinking(layout: str) -> str:
    """Where a template makes the model start by thinking, end that thinking at once: the user would wait for it."""
    if layout.endswith("<|start|>assistant"):
        return layout + _BRACKETS["<|channel|>analysis"]
    for opening, closing in _BRACKETS.items():
        if layout.rstrip().endswith(opening):
            return f"{layout}\n{closing}\n\n"
    return layout


class ThoughtFilter:
    """Takes a stream of text, cut anywhere, and lets through what is outside the brackets."""

    def __init__(self) -> None:
        self._held = ""
        self._closing: str | None = None
        self._after_thought = False

    @property
    def thinking(self) -> bool:
        return self._closing is not None

    def feed(self, text: str) -> str:
        self._held += text
        shown = ""
        while True:
            if self._closing:
                _, closed, rest = self._held.partition(self._closing)
                if not closed:
                    return shown
                self._held, self._closing, self._after_thought = rest, None, True
            if self._after_thought:
                self._held = self._held.lstrip()
                self._after_thought = not self._held
            opened = [(self._held.index(opening), opening) for opening in _BRACKETS if opening in self._held]
            if not opened:
                cut = next(i for i in range(len(self._held) + 1) if _may_open(self._held[i:]))
                shown, self._held = shown + self._held[:cut], self._held[cut:]
                return shown
            start, opening = min(opened)
            shown += self._held[:start]
            self._held, self._closing = self._held[start + len(opening) :], _BRACKETS[opening]

    def finish(self) -> str:
        """What was held back in case it became a bracket."""
        return "" if self._closing else self._held


def is_bracket_part(marker: str) -> bool:
    return any(marker in bracket for pair in _BRACKETS.items() for bracket in pair)


def _may_open(text: str) -> bool:
    return any(opening.startswith(text) for opening in _BRACKETS)
