"""Where the extractor finds an answer in a text."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Span:
    start: int  # In characters.
    end: int
    margin: float  # Its start and end logits less those of "no answer": above 0, the model prefers the span.

    NOTHING: ClassVar[float] = -100.0  # The margin of an empty text, below any that the model gives.
