"""Scores or times calculated answers: python -m tests.benchmarks.calculate.run [untidy | speed] [--library DIR]

An answer is right if it opens with what is expected, or names the row that is.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from engine.calculate import sources
from engine.calculate.rows import Rows
from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.search.records import Request, Turn
from engine.text.figures import figures_in
from tests.benchmarks.calculate import papers

ROWS = 200_000
QUERIES = {
    "What is the total amount in the North region in March 2024?": (
        "SELECT SUM(Amount) FROM t WHERE Region = 'North' AND Date BETWEEN '2024-03-01' AND '2024-03-31'"
    ),
    "Which customer has the highest average amount?": (
        "SELECT Customer, AVG(Amount) FROM t GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
    ),
    "How many orders had more than 10 units?": "SELECT COUNT(*) FROM t WHERE Units > 10",
}


def is_right(answer, expected):
    head = answer.sentences[0].text if answer.sentences else ""
    if isinstance(expected, str):
        return head.startswith(expected) or (expected.isalpha() and expected in head)
    return any(abs(one.value - expected) < 0.0051 for one in figures_in(head, "en")[:1])


def add(engine, write, until):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        engine.indexer.start(watch=False)
        if not engine.library.searchable():
            engine.indexer.add([Path(folder)])
        assert engine.indexer.wait(until, 1200)
        engine.indexer.close()


def untidy(engine):
    add(engine, papers.write, "complete")
    results = []
    for file, questions, expected in papers.QUESTIONS:
        history = ()
        for question in questions.split("|"):
            answer = list(engine.ask(Request(question, (engine.library.resolve(file).id,), history)))[-1].answer
            history += (Turn(question, answer.text),)
        results.append((right := is_right(answer, expected), ticked := answer.basis in ("checked", "calculated")))
        print("right" if right else "WRONG", "ticked" if ticked else "      ", questions, answer.text[:100], flush=True)
    ticked = [right for right, ticked in results if ticked]
    print(
        f"Right: {sum(right for right, _ in results)} of {len(results)}. When ticked: {sum(ticked)} of {len(ticked)}."
    )


def write_orders(folder):
    chance, regions = random.Random(2), ("North", "South", "East", "West")
    with open(folder / "orders.csv", "w", encoding="utf-8") as out:
        print("Order ID,Date,Customer,Region,Units,Amount", file=out)
        for number in range(ROWS):
            day, customer = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}", chance.randrange(3000)
            figures = f"{chance.randint(1, 12)},{chance.randrange(1_000_000) / 100}"
            print(f"SO-{number},{day},Customer {customer},{chance.choice(regions)},{figures}", file=out)


def speed(engine):
    """All from the stored pages to the checked result, but for the chat model, whose prompt does not grow with them."""
    add(engine, write_orders, "searchable")
    (document,) = engine.library.searchable().values()
    for question, query in QUERIES.items():
        began = time.perf_counter()
        offer, *_ = sources.offers_at(engine.tools, sources.Place(document), question, "en", lambda: False)
        shown, rows = offer.schema(), Rows(offer, document.name, sources.quoting(engine.tools, document, offer.table))
        result = rows.run(rows.from_sql(query))
        print(f"{time.perf_counter() - began:.1f} s: {result} is {result.words} ({len(shown):,} characters offered)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["untidy", "speed"], nargs="?", default="untidy")
    parser.add_argument("--library", type=Path, help="keep the index here, for the next run")
    args = parser.parse_args()
    go_offline()
    with tempfile.TemporaryDirectory() as folder, Engine(args.library or Path(folder)) as engine:
        speed(engine) if args.part == "speed" else untidy(engine)


if __name__ == "__main__":
    main()
