"""Writes a half of the planted changes in `stackroom eval`'s format, for `verify` and for refitting its decisions.

python -m tests.benchmarks.checking.folder tuning|held_out FOLDER
"""

import json
import sys
from itertools import groupby
from pathlib import Path

from tests.benchmarks.checking.run import cases

# Another name or a cell of another column may contradict the source, or be about something that it leaves out.
_EITHER = ["contradicted", "not_stated"]
_VERDICTS = {"+": ["supported"], "unsaid": ["not_stated"], "name": _EITHER, "column": _EITHER}


def write(half: str, folder: Path) -> None:
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    statements = [case for case in cases(half) if case.language == "en" and not case.question]
    lines = []
    for number, (sources, group) in enumerate(groupby(statements, lambda case: case.sources)):
        name = f"{half}-{number}.txt"
        text = "\n\n".join(filter(None, [sources[0].context, *(source.text for source in sources)]))
        (folder / "docs" / name).write_text(text, encoding="utf-8")
        for case in group:
            verdicts = _VERDICTS.get(case.kind, ["contradicted"])
            lines.append(json.dumps({"question": case.sentence, "in": [name], "verdicts": verdicts}) + "\n")
    (folder / "questions.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    write(sys.argv[1], Path(sys.argv[2]))
