"""Where programs import an answer's records from. They are defined in `engine.records`, below every use of them."""

from engine.records import Answer, Citation, Done, Event, Quotes, Record, Seconds, Sentence, Table, TableCell, Words

__all__ = [
    "Answer",
    "Citation",
    "Done",
    "Event",
    "Quotes",
    "Record",
    "Seconds",
    "Sentence",
    "Table",
    "TableCell",
    "Words",
]
