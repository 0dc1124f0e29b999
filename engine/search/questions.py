"""The grammar of a question: what is asked, what is only told beside it, and what must be found letter for letter.

It knows English function words and nothing of any subject. Questions in other languages are searched as written.
"""

import re
from itertools import pairwise

import regex

from engine.text.dates import is_period, year_spans
from engine.text.sentences import sentence_spans
from engine.text.terms import WORD

_QUESTION_WORDS = ("what", "which", "who", "whom", "whose", "when", "where", "why", "how")
_AUXILIARIES = (
    *("am", "is", "are", "was", "were", "do", "does", "did", "has", "have", "had"),
    *("can", "could", "will", "would", "shall", "should", "may", "might", "must"),
)
_SUBJECTS = ("i", "we", "you", "he", "she", "it", "they", "there", "the", "a", "an", "my", "our", "this", "that", "any")
_FIRST_PERSON = frozenset({"i", "my", "we", "our", "i'm", "i've", "i'd", "we're", "we've"})
_WH, _AUXILIARY = (f"(?:{'|'.join(words)})" for words in (_QUESTION_WORDS, _AUXILIARIES))

_COURTESY = re.compile(r"(?:(?:can|could|would) you )?(?:please )?(?:tell|show|give) me |,? *\bplease\b,?", re.I)
# People leave out the full stop before their question, but not its capital.
_UNMARKED_START = re.compile(
    rf"(?<=[a-z\d)])(?:[.!] ?| )(?=(?=[A-Z][a-z]*\b)(?!May)(?i:{_WH}|{_AUXILIARY}) (?:I\b|[a-z]))"
)
_SECOND_QUESTION = re.compile(
    rf"(?<!\bwho)(?<!\bhow)(?<!\bwhy)(?<!when)(?<!what)(?<!where)[,;]? +and (?:also )?(?={_WH}\b)", re.I
)
_QUOTED = re.compile(r"[\"“„«「]([^\"“”«»「」]{2,200})[\"”“»」]")
_CODE = regex.compile(r"(?=.*\d)(?=.*\p{Lu}|.*\d[-/]\d|\d{5}).{4,}")
_REFERS_BACK = re.compile(
    r"\b(?:he|she|him|his|hers?|it|its|they|them|theirs?|this|these|those|that one|the same|the (?:former|latter))\b"
    r"|\b(?:that|there|any|one|else)\W*$|^(?:and|what about|how about|i mean[t]?)\b"
    r"|\b(?:er|ihn|ihm|sein[emnrs]?|ihr[emnrs]?|dies[emnrs]+|da(?:von|zu|für|mit))\b|[他她它这那其]",
    re.I,
)
_QUARTER = re.compile(r"\bQ([1-4])(?:['’]?(?=\d{4})|\b)")
_ORDINALS = ("first", "second", "third", "fourth")


def separate(question: str) -> tuple[list[str], str]:
    """The things asked, and the story: someone's case, or where to look. It helps to find, but need not be found."""
    question = " ".join(question.split())
    sentences = [part for a, b in sentence_spans(question) for part in _UNMARKED_START.split(question[a:b])]
    questions = [sentence for sentence in sentences if sentence.endswith(("?", "？"))]
    questions = questions or [sentence for sentence in sentences if opening_word(sentence)]
    story = " ".join(sentence for sentence in sentences if questions and sentence not in questions)
    asks: list[str] = []
    for asked in questions or [question]:
        asked = _COURTESY.sub("", asked).strip(" ,") or asked
        parts = _SECOND_QUESTION.split(asked)
        asks += parts if opening_word(parts[0]) else [asked]
    return [ask for ask in asks if WORD.search(ask)] or [question], story


def opening_word(question: str) -> str:
    """The word that makes it a question: "how", "can". A clause may stand before it. Empty if there is none."""
    clauses = [words for clause in question.split(",") if (words := words_of(clause))]
    for at, words in enumerate(clauses):
        first, second = [*words, ""][:2]
        first = first.removesuffix("n't").removesuffix("'s")
        subordinate = first in ("when", "where") and second in _SUBJECTS and at + 1 < len(clauses)
        # Without a question mark, "May revenue" and "Will Smith" are labels.
        inverted = first in _AUXILIARIES and (question.rstrip().endswith("?") or second in _SUBJECTS or len(words) > 3)
        if inverted or (first in _QUESTION_WORDS and not subordinate):
            return first
    words = words_of(question)
    late = (a for a, b in pairwise(words[1:]) if a in _AUXILIARIES and b in _SUBJECTS[:8])
    asking = next((word for word in words if word in _QUESTION_WORDS), next(late, ""))
    return asking if question.rstrip().endswith("?") else ""


def yes_or_no(question: str) -> bool:
    return opening_word(question) in _AUXILIARIES


def wants_explanation(question: str) -> bool:
    """Why or how, as against how many or how long."""
    words = words_of(question)
    following = words[words.index("how") + 1 :][:1] if "how" in words else []
    return "why" in words or words[:1] in (["explain"], ["describe"]) or bool(set(following) & {*_AUXILIARIES, "to"})


def is_personal(text: str) -> bool:
    return not _FIRST_PERSON.isdisjoint(words_of(text))


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("’", "'"))


def spelled_out(text: str) -> str:
    """Periods as documents write them: "Q2" is "second quarter", and "'24" is "2024"."""
    for start, end, year in reversed(year_spans(text)):
        if text[start:end] != str(year):
            text = f"{text[:start]} {year} {text[end:]}"
    text = _QUARTER.sub(lambda quarter: f"{_ORDINALS[int(quarter[1]) - 1]} quarter ", text)
    return " ".join(text.split()).replace(" ?", "?")


def exact_in(text: str) -> list[str]:
    """What must be found letter for letter: quoted phrases, codes and long numbers."""
    words = [word.removesuffix("'s").removesuffix("’s") for word in WORD.findall(text)]
    codes = [word for word in words if _CODE.fullmatch(word) and not is_period(word) and word.isascii()]
    return list(dict.fromkeys([*_QUOTED.findall(text), *codes]))


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.search(text))
