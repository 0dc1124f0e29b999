"""Keeps text that gives orders to a model out of the evidence."""

from dataclasses import replace

from engine.check.orders import addresses_model
from engine.evidence.units import Evidence

_LOOK_BACK = 400  # Characters. An order may begin before the passage does.


def screened(evidence: list[Evidence]) -> tuple[list[Evidence], list[Evidence]]:
    """The usable evidence, and the orders. An order taints the rest of its paragraph, where its demand stands."""
    kept: list[Evidence] = []
    orders: list[Evidence] = []
    tainted_until = 0
    for item in evidence:
        block = item.page.block_at(item.start)
        if block and addresses_model(item.page.text[max(block.start, item.start - _LOOK_BACK) : item.end]):
            tainted_until = block.end
        (orders if item.start < tainted_until else kept).append(item)
    return [replace(item, heading="") if addresses_model(item.heading) else item for item in kept], orders
