"""What a table's column asks for. A heading may be a question or a bare label."""

import re
from dataclasses import dataclass
from typing import Literal

from engine.check.words import read
from engine.search.questions import opening_word, yes_or_no
from engine.search.tools import Tools
from engine.text.figures import Figure

Sort = Literal["date", "money", "duration", "number", "names", "parties", "yes or no", "words"]
FIGURE_SORTS = ("date", "money", "duration", "number")
NAME_SORTS = ("names", "parties")

_INVERTED = re.compile(r"^(?P<verb>\w+) (?P<subject>(?:(?:the|an?|either|each|any|this) )?\S+) ", re.I)
# A clause does not say what "the agreement" requires. It says who must.
_DIRECTLY = (
    (r"does (?:it|th(?:e|is) \w+) (?:require|oblige) (.+?) to (.+)", r"Must \1 \2"),
    (r"does (?:it|th(?:e|is) \w+) (?:allow|permit) (.+?) to (.+)", r"Can \1 \2"),
)
# The first that fits decides. A label's last word says what it is: a "fee date" is a date.
_SORTS: tuple[tuple[Sort, str], ...] = (
    ("date", r"^when\b|\b(?:what|which) date|\bdate of\b|\b(?:dates?|deadlines?|expiry|expires|ends?|starts?|due)$"),
    ("duration", r"^how long\b|\b(?:durations?|periods?|term)$"),
    ("number", r"^how many\b|\bnumber of\b|\b(?:count|quantity|dose|age|weight|rate|percentage)$"),
    ("number", r"^how much (?!.*\b(?:cost|pa[iy]|charge|fee|rent|price))(?:\w+ )?(?:do|does|did|must|should)\b"),
    ("money", r"^how much\b|\b(?:fee|price|cost|rent|salary|amount|charge|deposit|premium|budget|total)s?$"),
    # Whom a document is by or between stands in its opening, whether or not it uses the word.
    ("parties", r"^between whom|^who\b.*\bbetween$"),
    ("parties", r"^(?:who (?:are|were) )?(?:the )?(?:\w+ing )?(?:parties|authors)\b"),
    ("names", r"^who (?:are|were)\b"),
)
# To the models, "What is the term?" asks for a word.
_OPENINGS = {"parties": "Who are", "duration": "How long is"}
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
# The entailer knows which nouns stand for people and organisations. It must agree in both wordings.
_KINDS = (("a person", "a person"), ("an organisation", "a person or an organisation"))
AGREED = 0.6  # The mean of the two. Chosen on 56 model-written headings; it mistakes a few, such as "Opinion".


@dataclass(frozen=True)
class Column:
    heading: str
    question: str  # The models cannot read a bare label.
    sort: Sort
    statement: str  # With {} for the value, or saying yes; empty where the question cannot be turned round.
    role: str = ""  # What one name or thing is asked for: "landlord" in "Landlord" and in "Who is the landlord?"
    example: str = ""  # How a document might word a yes, as the chat model imagines it.

    @property
    def asks_who(self) -> bool:
        return self.question.lower().startswith("who")

    def figures(self, text: str) -> list[Figure]:
        """Those of the sort that is asked for."""
        kinds = {"date": ("date",), "money": ("amount",), "duration": ("time",)}.get(self.sort)
        figures = [figure for figure in read(text, "en").figures if not figure.weak]
        figures = [figure for figure in figures if (figure.kind in kinds if kinds else figure.kind != "date")]
        return [f for f in figures if f.unit or f.decimals or f.number >= 100] if self.sort == "money" else figures


def column_of(heading: str, tools: Tools | None = None) -> Column:
    """With a tools, a label that stands for someone ("Auditor") becomes a question of who."""
    heading = " ".join(heading.split())
    bare = heading.rstrip("?？:. ")
    if yes_or_no(heading):
        bare = next(
            (found.expand(plain) for told, plain in _DIRECTLY if (found := re.fullmatch(told, bare, re.I))), bare
        )
        affirmed = _INVERTED.sub(lambda words: f"{words['subject']} {words['verb'].lower()} ", bare)
        return Column(heading, f"{bare}?", "yes or no", f"{affirmed[0].upper()}{affirmed[1:]}.")
    sort: Sort = next((sort for sort, pattern in _SORTS if re.search(pattern, bare, re.I)), "words")
    question = f"{bare}?"
    if not opening_word(question):
        label = re.sub(r"^the ", "", " ".join(word if word.isupper() else word.lower() for word in bare.split()))
        someone = sort == "words" and tools and _is_someone(tools, label)
        question = f"{'Who is' if someone else _OPENINGS.get(sort, 'What is')} the {label}?"
    turned = (
        found.expand(statement)
        for pattern, statement in _STATEMENTS
        if (found := re.fullmatch(pattern, question[:-1], re.I))
    )
    role = _ROLE.fullmatch(question) if sort == "words" else None
    return Column(heading, question, sort, next(turned, ""), role[1].removesuffix(" name") if role else "")


def figure_wanted(question: str) -> str:
    """For a question that is not in English: "date", "number", or "" when it asks for something else."""
    return next((sort for sort, pattern in _ASKS_FOR_FIGURE.items() if re.search(pattern, question, re.I)), "")


def _is_someone(tools: Tools, label: str) -> bool:
    if not tools.runtimes.has("entailer"):
        return False
    spoken = [(f"I spoke of the {label}.", f"I spoke of {kind}.") for kind, _ in _KINDS]
    shown = [(f"This is the {label}.", f"This is {kind}.") for _, kind in _KINDS]
    chances = [entailed for entailed, _, _ in tools.runtimes.entail([*spoken, *shown])]
    return any(first + second >= 2 * AGREED for first, second in zip(chances, chances[len(_KINDS) :], strict=False))
