"""What a table's column asks for. A heading may be a question or a bare label."""

import re
from dataclasses import dataclass
from typing import Literal

Sort = Literal["date", "money", "duration", "number", "names", "parties", "yes or no", "words"]
FIGURE_SORTS = ("date", "money", "duration", "number")
NAME_SORTS = ("names", "parties")

_ASKS = re.compile(r"(?:\w+ )?(?:what|which|who|whom|whose|when|where|why|how)\b", re.I)
_YES_OR_NO = re.compile(r"(?:is|are|was|were|do|does|did|has|have|can|could|will|may|must|should)\b", re.I)
_INVERTED = re.compile(r"^(?P<verb>\w+) (?P<subject>(?:the |an? )?\S+) ", re.I)
# The first that fits decides. A label's last word says what it is: a "fee date" is a date.
_SORTS: tuple[tuple[Sort, str], ...] = (
    ("date", r"^when\b|\b(?:what|which) date|\bdate of\b|\b(?:date|deadline|expiry|expires|ends?|starts?|due)$"),
    ("duration", r"^how long\b|\b(?:duration|period|term)$"),
    ("number", r"^how many\b|\bnumber of\b|\b(?:count|quantity|dose|age|weight|rate|percentage)$"),
    ("number", r"^how much (?!.*\b(?:cost|pa[iy]|charge|fee|rent|price))(?:\w+ )?(?:do|does|did|must|should)\b"),
    ("money", r"^how much\b|\b(?:fee|price|cost|rent|salary|amount|charge|deposit|premium|budget|total)s?$"),
    # Whom a document is by or between stands in its opening, whether or not it uses the word.
    ("parties", r"^between whom|^who\b.*\bbetween$"),
    ("parties", r"^(?:who (?:are|were) )?(?:the )?(?:\w+ing )?(?:parties|authors)\b"),
    ("names", r"^who (?:are|were)\b"),
)
_ASKS_FOR_FIGURE = {
    "date": r"^(?:wann|quand|¿?cuándo|quando|wanneer|когда)\b|datum\W*$|何时|什么时候|哪一?[年天]|日期",
    "number": r"\b(?:wie ?(?:viel\w*|hoch|lange?)|combien|cuánt\w+|quant[oaie]s?|hoeveel|сколько)\b|多少|多久|金额",
}
_ROLE = re.compile(r"(?:who|what) (?:is|was) (?:the name of )?the ((?:[\w'’-]+ ){0,2}[\w-]+)\?", re.I)
# How an answer would be stated, for the entailer.
_STATEMENTS = (
    (r"(?:what|who|when|where|how much|how long) (is|are|was|were) (.+)", r"\2 \1 {}."),
    (r"when (?:does|do|will) (.+) (\w+)", r"\1 will \2 on {}."),
    (r"when did (.+) (\w+)", r"\1 did \2 on {}."),
)


@dataclass(frozen=True)
class Column:
    heading: str
    questions: tuple[str, ...]  # For the extractive reader, which cannot read a bare label.
    sort: Sort
    statement: str  # With {} for the value, or saying yes; empty where the question cannot be turned round.
    role: str = ""  # What one name or thing is asked for: "landlord" in "Landlord" and in "Who is the landlord?"


def column_of(heading: str) -> Column:
    heading = " ".join(heading.split())
    bare = heading.rstrip("?？:. ")
    if _YES_OR_NO.match(bare):
        affirmed = _INVERTED.sub(lambda words: f"{words['subject']} {words['verb'].lower()} ", bare)
        return Column(heading, (f"{bare}?",), "yes or no", f"{affirmed[0].upper()}{affirmed[1:]}.")
    sort: Sort = next((sort for sort, pattern in _SORTS if re.search(pattern, bare, re.I)), "words")
    questions: tuple[str, ...] = (f"{bare}?",)
    if not _ASKS.match(bare):
        label = re.sub(r"^the ", "", " ".join(word if word.isupper() else word.lower() for word in bare.split()))
        openings = {
            "date": ("When is", "What is"),
            "parties": ("Who are",),
            "words": ("What is", "Who is", "What is the name of"),
        }.get(sort, ("What is",))
        questions = tuple(f"{opening} the {label}?" for opening in openings)
    turned = (
        found.expand(statement)
        for pattern, statement in _STATEMENTS
        if (found := re.fullmatch(pattern, questions[0][:-1], re.I))
    )
    role = _ROLE.fullmatch(questions[0]) if sort == "words" else None
    return Column(heading, questions, sort, next(turned, ""), role[1].removesuffix(" name") if role else "")


def figure_wanted(question: str) -> str:
    """For a question that is not in English: "date", "number", or "" when it asks for something else."""
    return next((sort for sort, pattern in _ASKS_FOR_FIGURE.items() if re.search(pattern, question, re.I)), "")
