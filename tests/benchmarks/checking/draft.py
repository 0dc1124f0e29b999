"""How long a draft of 40 sentences takes, in ordinary answers, and how many of its verdicts are right.

    python -m tests.benchmarks.checking.draft [--misses]

In draft.txt, which is about the sample lease, "+" is supported, "-" contradicted and "?" not stated. A model wrote
and labelled it.
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from engine.engine import Engine
from engine.processes.offline import go_offline
from engine.records import Done
from engine.sample import SAMPLE
from engine.search.records import Request
from engine.tasks.verify.records import Draft

VERDICTS = {"+": "supported", "-": "contradicted", "?": "not_stated"}
QUESTIONS = (
    "Who pays for repairs to the roof?",
    "How soon must a leak be reported?",
    "When is the rent due?",
    "How often may the landlord inspect the premises?",
    "What happens to the deposit when the lease ends?",
)


def timed(events):
    started = time.perf_counter()
    (answer,) = [event.answer for event in events if isinstance(event, Done)]
    return answer, time.perf_counter() - started


def main() -> None:
    go_offline()
    lines = Path(__file__).with_name("draft.txt").read_text(encoding="utf-8").splitlines()
    gold = {line[2:]: VERDICTS[line[0]] for line in lines}
    with tempfile.TemporaryDirectory() as folder, Engine(Path(folder)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add([SAMPLE])
        engine.indexer.wait("complete")
        engine.warm()
        engine.runtimes.warm(["large-entailer"])
        one = statistics.median(timed(engine.ask(Request(question)))[1] for question in QUESTIONS)
        answer, seconds = timed(engine.verify_draft(Draft(" ".join(gold))))
        print(f"Chat model: {engine.store.chosen('chat').name}")
    print(f"{len(answer.sentences)} sentences in {seconds:.1f} s; an answer in {one:.1f} s: {seconds / one:.1f} times")
    for (wanted, found), count in sorted(Counter((gold[s.text], s.verdict) for s in answer.sentences).items()):
        print(f"{wanted}, called {found}: {count}")
    for sentence in answer.sentences if "--misses" in sys.argv else ():
        if sentence.verdict != gold[sentence.text]:
            print(f"    {sentence.text} | {sentence.verdict} | {sentence.problem}")


if __name__ == "__main__":
    main()
