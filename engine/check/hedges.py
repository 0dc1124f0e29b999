"""Whether shortening an English sentence has made it surer or wider than it was."""

import re

from engine.check.words import Text, read

_CONDITION = re.compile(
    r"(?i)\b(?:(?<!as )(?<!even )if(?! any)|unless|except|excluding|until|only|subject to|provided that|so long as)\b"
)
_HEDGE = re.compile(
    r"may|(?i:might|could|should|(?:un)?likely|possibl[ey]|probabl[ey]|potential(?:ly)?|usually|generally|typically"
    r"|(?:expect|suspect|intend|appear|seem|suggest|claim)(?:s|ed)?|(?:believe|estimate|anticipate|propose|allege)[sd]?)"
)
_RIGHT = re.compile(r"(?i)\b(?:(?:right|option|discretion|entitled|permitted|allowed|authori[sz]ed|free) to|may|can)\b")


def drops_hedge(short: Text, source: Text) -> bool:
    """A condition binds the whole sentence. A hedge may go if the word that it qualifies goes with it."""
    if {word.lower() for word in _CONDITION.findall(source.text)} - {w.lower() for w in _CONDITION.findall(short.text)}:
        return True
    if (
        _RIGHT.search(source.text)
        and re.search(r"\b(?:shall|must|will)\b", short.text)
        and not _RIGHT.search(short.text)
    ):
        rights = (found.end() for found in _RIGHT.finditer(source.text) if found[0].endswith(" to"))
        if any(short.matches(word) for end in rights for word in read(source.text[end:], "en").content[:1]):
            return True  # What someone has the right to do has become a duty.
    for token in source.tokens:
        if _HEDGE.fullmatch(token.text) and token.key not in short.keys:
            qualified = next((after for after in source.content if after.at > token.at), None)
            if qualified and short.matches(qualified):
                return True
    return False
