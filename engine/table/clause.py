"""The sentence that settles a yes-or-no column. A small chat model says yes to nearly anything, so it is not asked."""

from collections.abc import Sequence

from engine.bench import Bench
from engine.evidence.units import Evidence
from engine.summary.traits import is_sentence
from engine.table.column import Column
from engine.table.extraction import Value

# Added to the reranker's logit. The entailer also finds contradiction in unrelated sentences, so that counts for less.
_ENTAILS, _CONTRADICTS = 10.0, 5.0
_NEEDED = -2.0  # All three are rounded from a logistic fit (docs/tables.md).
_JUDGED = 5


def can_settle(bench: Bench) -> bool:
    return bench.runtimes.has("reranker") and bench.runtimes.has("entailer")


def settling(bench: Bench, column: Column, evidence: Sequence[Evidence]) -> Value | None:
    sentences = [item for item in evidence if item.row or is_sentence(item)]
    # Without their headings, which would make every sentence of a section fit equally well.
    logits = bench.runtimes.rerank(column.questions[0], [item.text for item in sentences])
    nearest = sorted(zip(logits, sentences, strict=True), key=lambda pair: -pair[0])[:_JUDGED]
    opinions = bench.runtimes.entail([(item.text, column.statement) for _, item in nearest])
    scored = [
        (logit + _ENTAILS * entails + _CONTRADICTS * contradicts, item)
        for (logit, item), (entails, _, contradicts) in zip(nearest, opinions, strict=True)
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(_NEEDED, None))
    return Value(best.text, (best,)) if best and score >= _NEEDED else None
