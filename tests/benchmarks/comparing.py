"""Times the comparison of two 100-page versions that have been read. docs/comparing.md gives the result."""

import argparse
import random
import sys
import time
from collections.abc import Iterator

from engine.export.changes import summary
from engine.export.word_changes import changes_word
from engine.matter.versions.compare import compare_pages
from tests.engine.matter.versions.editing import REWORDINGS, edited
from tests.engine.matter.versions.versions import clause, numbered, version

_CLAUSES_A_PAGE = 12
_MOST_SECONDS = 10  # For 100 pages.


def cases(clauses: int) -> Iterator[tuple[str, list[str], list[str]]]:
    rng = random.Random(1)
    old, new = edited(rng, clauses, clauses // 10)
    texts = [one.old for one in old]
    yield "One clause in ten edited", texts, [one.new for one in new]
    yield "Every clause edited", texts, [rng.choice(REWORDINGS)(rng, text) for text in texts]
    yield "Every clause edited and moved", texts, [rng.choice(REWORDINGS)(rng, t) for t in rng.sample(texts, clauses)]
    yield "Unrelated documents", texts, [clause(rng) for _ in texts]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.comparing", description=__doc__)
    parser.add_argument("--pages", type=int, default=100)
    pages, slowest = parser.parse_args().pages, 0.0
    for name, old, new in cases(pages * _CLAUSES_A_PAGE):
        draft, signed = version("draft.docx", numbered(old)), version("signed.pdf", numbered(new))
        start = time.process_time()
        comparison = compare_pages(*draft, *signed)
        seconds = time.process_time() - start
        changes_word(comparison)
        saving, slowest = time.process_time() - start - seconds, max(slowest, seconds)
        size = f"{len(signed[1])} pages, {sum(len(text.split()) for text in new):,} words"
        print(f"{name} ({size}): {seconds:.1f} s, and {saving:.1f} s for the Word file. {summary(comparison)}")
    return int(pages <= 100 and slowest > _MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
