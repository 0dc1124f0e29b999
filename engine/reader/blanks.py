"""A value that is withheld, left empty, or only shown as the height of a bar. A model would fill it in."""

import re

from engine.evidence.units import Evidence
from engine.search.understand import Query
from engine.text.terms import content_terms

_WITHHELD = re.compile(r"\[\s*(?:[*•●_…. ]+|redacted|omitted)\s*\]|\*{3,}|_{4,}|█+", re.I)


def blank_in(query: Query, evidence: Evidence) -> str:
    """What to say of it; empty if there is none."""
    if _WITHHELD.search(evidence.text):
        return "A value here is redacted or left blank in the document."
    if not evidence.row:
        return ""
    page, language = evidence.page, evidence.document.card.language
    above = [block for block in page.blocks if block.kind == "columns" and block.start < evidence.start][-1:]
    filled = {term for cell in evidence.row.cells for term in content_terms(cell.heading, language)}
    asked = set(content_terms(query.text, language))
    for heading in (page.text[cell.start : cell.end] for block in above for cell in block.cells[1:]):
        own = set(content_terms(heading, language))
        if own and own <= asked and not own <= filled | set(content_terms(evidence.text, language)):
            return f"The “{heading}” cell of this row is empty."
    return ""


def is_estimate(evidence: Evidence) -> bool:
    return evidence.row is not None and any(cell.estimate for cell in evidence.row.cells)
