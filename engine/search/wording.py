"""The wording of a question: what is asked, what is only manners or instructions, and what it names.

The word lists are English. Questions in other languages are searched as they were written.
"""

import re
from itertools import takewhile

import regex

from engine.text.sentences import sentence_spans
from engine.text.terms import WORD, is_stop_word

# Words about the act of asking and answering, not about the subject.
_ABOUT_ANSWERING = re.compile(
    r"\b(?:please|kindly|thanks?|ok(?:ay)?|sorry|hello|tell me|(?:want|like|need) to know|answer(?:ing)?|questions?"
    r"|respon(?:d|se)|reply|explain|assume|pretend|act as|briefly|concise(?:ly)?|step by step|bullet points?"
    r"|round(?:ed)?|decimal(?: places?)?|calculate|compute|information|details|provided?|shown|stated?)\b",
    re.I,
)
_COURTESY = re.compile(r",? *\b(?:please|kindly|(?:can|could|would) you (?:please )?(?:tell|show|give) me)\b", re.I)
_QUESTION_WORD = r"(?:what|which|who|whom|whose|when|where|why|how)"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|must)"
_LEAD_IN = re.compile(rf"^(.+?)[,:] +(?=(?:{_QUESTION_WORD}|{_AUXILIARY})\b)", re.I)
_FORMAT_ASIDE = re.compile(r" *\((?:in|as|to) [^()]*\)", re.I)
_SECOND_QUESTION = re.compile(
    rf"(?<!\bwho)(?<!\bhow)(?<!\bwhy)(?<!when)(?<!what)(?<!where)[,;]? +and (?:also )?(?={_QUESTION_WORD}\b)", re.I
)
_ASKING = re.compile(rf"\b{_QUESTION_WORD}\b|^{_AUXILIARY}\b", re.I)
_QUOTED = re.compile(r"[\"“„«「]([^\"“”«»「」]{2,200})[\"”“»」]")
_CODE = regex.compile(r"(?=.*\d)(?=.*\p{Lu}|.*\d[-/]\d|\d{5}).{4,}")
_REFERS_BACK = re.compile(
    r"\b(?:he|she|him|his|hers?|it|its|they|them|theirs?|this|these|those|that one|the same|the (?:former|latter))\b"
    r"|\b(?:that|there|any|one|else)\W*$|^(?:and|what about|how about|i mean[t]?)\b"
    r"|\b(?:er|ihn|ihm|sein[emnrs]?|ihr[emnrs]?|dies[emnrs]+|da(?:von|zu|für|mit))\b|[他她它这那其]",
    re.I,
)
_ORDINALS = {"1": "first", "2": "second", "3": "third", "4": "fourth"}


def separate(question: str) -> tuple[list[str], str]:
    """The things asked, and the rest, which may still say where to look ("using the second appendix")."""
    question = " ".join(question.split())
    sentences = [question[start:end] for start, end in sentence_spans(question)]
    questions = [sentence for sentence in sentences if sentence.endswith(("?", "？"))]
    if not questions:
        questions = [s for s in sentences if not _ABOUT_ANSWERING.search(s)] or sentences[:1]
        questions = [" ".join(questions)]
    asides = [sentence for sentence in sentences if not any(sentence in asked for asked in questions)]
    # What is said before the question sets its scene: "My lease ends in May. When must I give notice?"
    scene = [s for s in takewhile(asides.__contains__, sentences) if not _ABOUT_ANSWERING.search(s)]
    asides = [aside for aside in asides if aside not in scene]
    asks: list[str] = []
    for asked in questions:
        if (lead := _LEAD_IN.match(asked)) and _ABOUT_ANSWERING.search(lead[1]):
            asides.append(lead[1])
            asked = asked[lead.end() :]
        asked = _COURTESY.sub("", _FORMAT_ASIDE.sub("", asked)).strip(" ,") or asked
        parts = _SECOND_QUESTION.split(asked)
        asks += parts if _ASKING.search(parts[0]) else [asked]
    asks = [ask for ask in asks if WORD.search(ask)] or [question]
    return [" ".join([*scene, asks[0]]), *asks[1:]], _ABOUT_ANSWERING.sub("", " ".join(asides))


def names_in(text: str, language: str) -> list[str]:
    """Runs of capitalised words. A sentence's first word counts only if more than its position marks it."""
    names: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        words = list(WORD.finditer(text, start, end))
        if len(words) > 3 and all(not word[0][0].islower() for word in words):
            continue  # Typed in capitals or title case, where capitals say nothing.
        for index, word in enumerate(words):
            marked = any(letter.isupper() for letter in word[0][1:]) or (index > 0 and word[0][0].isupper())
            if not marked or is_stop_word(word[0], language) or _is_period(word[0]):
                continue
            if (
                names
                and text[names[-1][1] : word.start()] in (" ", " & ", ". ")
                and names[-1][1] > start
                and not text.endswith(("'s", "’s"), 0, names[-1][1])
            ):
                names[-1] = (names[-1][0], word.end())
            else:
                names.append(word.span())
    return list(dict.fromkeys(re.sub(r"['’]s$", "", text[start:end]) for start, end in names))


def years_in(text: str) -> list[int]:
    """Four digits, or two after an apostrophe or a two-letter prefix ("AY24", "'24")."""
    long = [int(year) for year in re.findall(r"(?:(?<![\d.,$])|(?<=Q\d))(?:19|20)\d\d(?![\d%])", text)]
    return long + [2000 + int(year) for year in re.findall(r"(?:\b[A-Z]Y ?|\s['’])([0-4]\d)\b", text)]


def spelled_out(text: str) -> str:
    """Periods as documents write them: "Q2" is "second quarter", and "AY24" is "2024"."""
    text = re.sub(r"\b[A-Z]Y ?(?:20)?([0-4]\d)(?!\d)", r"20\1 ", text)
    return " ".join(
        re.sub(r"\bQ([1-4])(?:['’]?(?=20\d\d)|\b)", lambda q: f"{_ORDINALS[q[1]]} quarter ", text).split()
    ).replace(" ?", "?")


def exact_in(text: str) -> list[str]:
    """What must be found letter for letter: quoted phrases, codes and long numbers."""
    words = [re.sub(r"['’]s$", "", word) for word in WORD.findall(text)]
    codes = [word for word in words if _CODE.fullmatch(word) and not _is_period(word) and word.isascii()]
    return list(dict.fromkeys([*_QUOTED.findall(text), *codes]))


def refers_back(text: str) -> bool:
    return bool(_REFERS_BACK.search(text))


def _is_period(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]Y\d*(?:[QH]\d)?|[QH]\d['’]?(?:\d\d){0,2}|(?:19|20)\d\d[-/]\d{2,4}", word))
