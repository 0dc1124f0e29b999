"""The English nouns by which people speak of any document."""

DOCUMENT_NOUNS = (
    *("document", "file", "pdf", "doc", "text", "report", "paper"),
    *("contract", "agreement", "letter", "book", "record"),
)
