"""Plain text, for the clipboard and the terminal."""

from engine.export.outline import Kind, answer_lines
from engine.export.phrases import one_line, printable
from engine.records import Answer
from engine.search.records import Explanation

INDENTS: dict[Kind, int] = {"quote": 4, "context": 4}


def answer_text(answer: Answer) -> str:
    """The answer with its citation marks, its warnings and its numbered sources."""
    return "\n".join(
        ("\n" if line.kind == "heading" else " " * INDENTS.get(line.kind, 0)) + line.shown
        for line in answer_lines(answer)
    )


def explanation_text(explanation: Explanation | None) -> str:
    if explanation is None:
        return "Nothing was ranked, so there are no stages to show."
    lines = [f"Searched for: {one_line(asked)}" for asked in explanation.understood]
    lines.append("Documents preferred:" if explanation.preferred else "Documents preferred: none")
    lines += [f"  {ranked.score:8.3f}  {one_line(ranked.name)}" for ranked in explanation.preferred]
    for stage in explanation.stages:
        lines.append(f"{one_line(stage.name)} ({stage.seconds * 1000:,.0f} ms)")
        lines += [f"  {ranked.score:8.3f}  {one_line(ranked.name)}, page {ranked.page}" for ranked in stage.candidates]
    if explanation.prompt:
        lines += ["The exact prompt:", *(f"  | {line}" for line in printable(explanation.prompt).split("\n"))]
    return "\n".join(lines)
