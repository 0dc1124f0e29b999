"""How many cells of a table are right. The documents are invented.

    python -m tests.benchmarks.tables.run [SET ...] [--misses] [--cost] [--limit N]

--cost also times the same columns, asked as ordinary questions.

In the data files "===" starts a document: its file name, then the expected value of each column, with "&" between
parts that must all appear and "-" for none. "no: " marks a sentence that answers no. Outside contracts.txt each
value has its own column before " = ". "..." stands for standard clauses. A document without text is the one of that
name in varied.txt. A model wrote and labelled them.
"""

import argparse
import html
import random
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.records import Done, Table, TableCell
from engine.search.records import Request

SETS = ("contracts", "roles", "varied", "held_out", "clauses", "clauses_held_out")
COLUMNS = ("Who are the parties?", "When does it end?", "Monthly fee")
LONGEST_VALUE = 120  # A cell that holds the value in a whole paragraph is not right.
LONGEST_CLAUSE = 300  # Where every cell is to be a quoted sentence.
CLAUSES = (
    "Notices must be in writing and are treated as received two working days after posting.",
    "Neither party is liable for delay caused by events beyond its reasonable control, such as flood, fire or strike.",
    "Nothing in this document creates a partnership between the parties, and no third party may enforce it.",
    "Overdue sums bear interest at 1.5% a month from the due date until they are paid.",
    "Personal data is handled in line with the privacy notice published on 25 May 2018.",
    "If a court finds any provision invalid, the remaining provisions continue in force.",
    "The parties will try to settle any dispute by mediation before going to court, and will share the mediator's fee.",
    "This document is the whole understanding of the parties and replaces all earlier discussions.",
    "Any change must be agreed in writing and signed by both parties.",
    "Records must be kept for inspection, and copies supplied on request within ten days.",
)


@dataclass(frozen=True)
class Contract:
    file: str
    expected: dict[str, str]  # By column.
    lines: tuple[str, ...]


def contracts(name: str) -> list[Contract]:
    found = []
    borrowed = {one.file: one.lines for one in contracts("varied")} if name.startswith("clauses") else {}
    for text in Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").split("=== ")[1:]:
        head, *body = text.strip().splitlines()
        file, *expected = head.split(" | ")
        clauses = random.Random(file).sample(CLAUSES, 7)
        lines = [line for written in body for line in (clauses if written == "..." else [written])]
        pairs = [cell.split(" = ") if " = " in cell else (COLUMNS[at], cell) for at, cell in enumerate(expected)]
        found.append(Contract(file, dict(pairs), tuple(lines) or borrowed[file]))
    return found


def save(contract: Contract, folder: Path) -> None:
    path = folder / contract.file
    if path.suffix in (".txt", ".md"):
        path.write_text("\n\n".join(contract.lines), encoding="utf-8")
    elif path.suffix == ".html":
        path.write_text(f"<meta charset='utf-8'>{_as_html(contract.lines)}", encoding="utf-8")
    else:
        import pymupdf

        with pymupdf.open() as pdf:
            pdf.new_page().insert_htmlbox(
                (60, 60, 535, 780), _as_html(contract.lines), css="td,th{padding:3px 30px 3px 0}"
            )
            pdf.save(path)


def _as_html(lines: Sequence[str]) -> str:
    parts = []
    for before, line in zip(("", *lines), map(html.escape, lines), strict=False):
        if line.startswith("|"):
            tag = "td" if before.startswith("|") else "th"
            cells = "".join(f"<{tag} align='left'>{cell.strip()}</{tag}>" for cell in line.strip("|").split("|"))
            parts.append(f"<table><tr>{cells}</tr></table>")
        else:
            tag = f"h{line.count('#', 0, 2)}" if line.startswith("#") else "p"
            parts.append(f"<{tag}>{line.lstrip('# ')}</{tag}>")
    return "".join(parts).replace("</table><table>", "")


def is_right(cell: TableCell, expected: str, longest: int) -> bool:
    if cell.value is None or expected == "-":
        return cell.value is None and expected == "-"
    if cell.yes_no and (cell.yes_no == "no") != expected.startswith("no: "):
        return False
    parts = expected.removeprefix("no: ").split(" & ")
    return len(cell.value) <= longest and all(part.casefold() in cell.value.casefold() for part in parts)


def index(engine: Engine, chosen: Sequence[Contract], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for contract in chosen:
        save(contract, folder)
    engine.indexer.start(watch=False)
    engine.indexer.add([folder])
    assert engine.indexer.wait("complete", 600)


def score(engine: Engine, chosen: Sequence[Contract]) -> list[tuple[str, TableCell, str]]:
    """Each cell with its file and its expected value."""
    return [
        (contract.file, cell, contract.expected[cell.column])
        for contract in chosen
        for cell in engine.fill(Table(0, "", tuple(contract.expected), (engine.library.resolve(contract.file).id,)))
    ]


def answer_seconds(engine: Engine, chosen: Sequence[Contract]) -> list[tuple[float, bool]]:
    """For each column as a question: its time, and whether the chat model took part."""
    asked = (
        engine.ask(Request(column, (engine.library.resolve(contract.file).id,)))
        for contract in chosen
        for column in contract.expected
    )
    seconds = (event.answer.seconds for events in asked for event in events if isinstance(event, Done))
    return [(one.total, bool(one.first_word)) for one in seconds]


def report(engine: Engine, name: str, args: argparse.Namespace) -> None:
    chosen, started = contracts(name)[: args.limit], time.perf_counter()
    cells = score(engine, chosen)
    each = (time.perf_counter() - started) / len(cells)
    longest = LONGEST_CLAUSE if name.startswith("clauses") else LONGEST_VALUE
    wrong = [(file, cell, expected) for file, cell, expected in cells if not is_right(cell, expected, longest)]
    absent, invented = (sum(expected == "-" for *_, expected in some) for some in (cells, wrong))
    doubtful, caught = (sum(cell.doubtful for _, cell, _ in some) for some in (cells, wrong))
    print(
        f"{name}: {len(cells) - len(wrong)}/{len(cells)} right, absent {absent - invented}/{absent}, "
        f"{sum(cell.value is not None for _, cell, _ in wrong)} wrong values shown, "
        f"{doubtful} doubtful of which {caught} wrong, {each:.1f} s each"
    )
    if args.cost:
        seconds = answer_seconds(engine, chosen)
        for kind, some in (("answers", seconds), ("of them written", [one for one in seconds if one[1]])):
            print(f"    {len(some)} {kind}, {sum(total for total, _ in some) / max(1, len(some)):.1f} s each")
    for file, cell, expected in wrong if args.misses else ():
        print("   ", file, cell.column, cell.yes_no or "", cell.value, expected, sep=" | ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(SETS))
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--cost", action="store_true")
    parser.add_argument("--limit", type=int, help="documents of each set")
    args = parser.parse_args()
    sets = args.sets or SETS
    chosen = [contract for name in sets for contract in contracts(name)[: args.limit]]
    go_offline()
    with tempfile.TemporaryDirectory() as folder, Engine(Path(folder, "library")) as engine:
        index(engine, chosen, Path(folder, "contracts"))
        engine.warm()
        score(engine, chosen[-1:])  # The chat model reads the examples of its prompt once, as it has for answers.
        for name in sets:
            report(engine, name, args)


if __name__ == "__main__":
    main()
