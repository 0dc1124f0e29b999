"""Records to export."""

from engine.records import Answer, Citation, Record, Sentence

CHECKSUM = "d0" * 32
RECORD = Record(
    "2031-03-04T10:20:30+01:00", "All 2 documents", (("lease.pdf", CHECKSUM),), (("chat", "Tiny-Chat"),), "9.8.7"
)
RENT = Citation(1, "a", "lease.pdf", "/home/lease.pdf", 4, "The rent is 1,200 euros a month.", "Clause 3: Rent")
SCANNED = Citation(2, "b", "合同.png", "/home/合同.png", 1, "押金为三个月的租金。", ocr=True)
ANSWER = Answer(
    "What are the rent and the deposit?",
    "answered",
    text="The rent is 1,200 euros. The deposit is one month.",
    sentences=(
        Sentence("The rent is 1,200 euros.", "supported", (1,)),
        Sentence("The deposit is one month.", "unsupported", (2,), "The source says three, not one."),
    ),
    citations=(RENT, SCANNED),
    record=RECORD,
)


def quoting(text: str) -> Answer:
    """An answer with this text everywhere that a document, a file's name or a question can put any."""
    citation = Citation(1, "a", text, text, 1, text, text)
    sentences = (Sentence(text, "supported", (1,)), Sentence(text, "unsupported", (1,), text))
    return Answer(text, "answered", text=text, sentences=sentences, citations=(citation,), notes=(f"{text}.",))


def cited(number, quote, **more):
    return Citation(number, "a", "lease.pdf", "/home/lease.pdf", number + 1, quote, **more)


WHOLE = Answer(
    "Can I leave early?",
    "answered",
    text="Yes.",
    sentences=(
        Sentence("Yes, with notice.", "supported", (1, 2)),
        Sentence("Not in the first year.", "supported", (2,), role="condition"),
        Sentence("(a) the keys", "supported", (3,), role="item"),
        Sentence("the meter readings", "supported", (3,), role="item"),
        Sentence("Write to the landlord.", "supported", (1,), role="step"),
        Sentence("Clear the flat.", "supported", (1,), role="step"),
        Sentence("Notice means a letter.", "supported", (2,), role="definition"),
    ),
    citations=(cited(1, "Leave on notice."), cited(2, "Not in year one."), cited(3, "Hand in keys.", figure=True)),
    record=RECORD,
)
