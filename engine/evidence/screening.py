"""Keeps text that gives orders to a model out of the evidence."""

from dataclasses import replace

from engine.check.orders import orders_among
from engine.evidence.units import Evidence
from engine.processes.runtimes import Runtimes
from engine.text.sentences import sentence_spans

_LOOK_BACK = 400  # Characters. An order may begin before the passage does.


def screened(evidence: list[Evidence], runtimes: Runtimes) -> tuple[list[Evidence], list[Evidence]]:
    """The usable evidence, and the orders. An order taints the rest of its paragraph, where its demand stands."""
    reaches = [_with_those_before(item) for item in evidence]
    headings = [part for item in evidence for part in item.heading.split(" › ") if part]
    texts = list(dict.fromkeys([*(text for reach in reaches for text in reach), *headings]))
    ordering = {text for text, is_order in zip(texts, orders_among(texts, runtimes), strict=True) if is_order}
    kept: list[Evidence] = []
    orders: list[Evidence] = []
    for item, reach in zip(evidence, reaches, strict=True):
        if not ordering.isdisjoint(reach):
            orders.append(item)
        else:
            heading = item.heading if ordering.isdisjoint(item.heading.split(" › ")) else ""
            context = "" if any(order in item.context for order in ordering) else item.context
            kept.append(replace(item, heading=heading, context=context))
    return kept, orders


def _with_those_before(item: Evidence) -> list[str]:
    block = item.page.block_at(item.start)
    text = item.page.text[max(block.start if block else 0, item.start - _LOOK_BACK) : item.end]
    return [text[start:end] for start, end in sentence_spans(text)]
