"""An amendment as its instructions: what each does, to which clause, and with what wording. They have a set form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from engine.evidence.units import Evidence
from engine.matter.clauses import Address, Located, Place, addressed, mark_on, places_in, steps
from engine.text.figures import figures_in

_VERB = regex.compile(
    r"(?i)(?<!\b(?:as|not|may|(?:wish|desire)\w* to) (?:\w+ )?)\b(?:(?P<replace>replac|substitut|restat|supersed)"
    r"|(?P<delete>delet|remov|str[iu]c?k(?:en)?|cancell?|omitt?)|(?P<insert>add|insert|(?<=ed to )includ)|"
    r"(?P<read>read)|(?P<vary>amend|modif[iy]|revis|vari(?=ed))|(?P<move>chang|extend|increas|reduc|rais)(?=ed|ing))"
    r"(?:e?s?|ing|ed(?<=^\w+|\b(?:is|are|be|and|hereby)(?: \w+){1,5}))\b"
)
_QUOTED = regex.compile(r"(?P<name>(?:definition of|titled|headed|\() ?)?(?<!\w)[\"“]([^\"“”]{2,})[\"”]")
_FORMAL = regex.compile(  # What an amendment says of itself, and that it leaves the rest alone.
    r"(?i)(?P<begins>\btherefore\b|agreed? (?:\w+ ){0,6}as follows)|(?P<ends>in witness|/s/|^by:)|whereas"
    r"|(?P<itself>\bthis (?:\w+ ){0,2}(?:amendment|addendum|letter))|other (?:terms|provision|respects)|full force"
    r"|capitali[sz]ed terms|\bun(?:changed|affected)|nothing else|left blank"
)


@dataclass(frozen=True)
class Change:
    kind: str  # "replace", "delete", "insert", or "vary" for whatever else.
    place: Place  # `itself` if all that stands there goes out of force, or is new.
    said: tuple[Located, ...]  # The instruction,
    new: tuple[Located, ...]  # and the wording that follows it.
    words: tuple[str, ...]  # Those that it quotes. Once it is placed: those that go and those that come, or none.
    subject: str  # It may be a defined term or a title, for want of a number.
    placed: bool = False
    old: tuple[Evidence, ...] = ()  # What it changes or, if it could not be placed, what it may touch.

    @property
    def quotes(self) -> tuple[Evidence, ...]:
        return tuple(one.quote for one in (*self.said, *self.new))

    @property
    def does(self) -> str:
        verb = f"{self.kind}s" if self.place.itself else "adds to" if self.kind == "insert" else "changes"
        return f"{verb} {self.place.label}" if self.placed else "has a provision that could not be tied to a clause"

    @property
    def text(self) -> str:
        by = self.said[0].quote.document
        return f"{by.name}{f' ({by.card.date})' * bool(by.card.date)} {self.does}"


def instructions_in(pieces: Sequence[Located]) -> list[Change]:
    """Whatever it provides is one, even without a verb or a clause: that must not be taken for no change."""
    found: list[tuple[list[Located], list[Located], str]] = []  # With the title or lead-in above each.
    marks: dict[tuple[str, int], Address] = {}  # Its own numbering, which ends the wording that it quotes.
    quoting, ended, above, last = False, False, "", None
    for sentence in _sentences(pieces):
        (said, wording, _), line, text = found[-1] if found else ([], [], ""), sentence[0].line, _text(sentence)
        opens, bare, own, last = line is not last, _masked(text), steps(mark_on(line)), sentence[-1].line
        verb, parties = _VERB.search(bare), sentence[0].quote.document.card.parties
        binds = any(term in text and "mendment" not in term for term, _ in parties)
        formal = next((one for one in _FORMAL.finditer(bare) if not (one["itself"] and binds)), None)
        preamble = parties and not own and all(name in text for _, name in parties)
        quotes = any(one["name"] != "(" for one in _QUOTED.finditer(text)) and not (formal or preamble)
        directs = verb and (places_in(bare) or quotes)
        inner = next((steps(one.line.mark) for one in reversed(wording) if one.line.style == line.style), ())
        resumes = _follows(marks.get((line.style, len(own)), ()), own) and not _follows(inner, own)
        awaited = quoting and not wording and said[-1].quote.text[-1] == ":"
        over = (not awaited and (resumes or (formal and not own))) or (verb and directs and not verb["move"])
        if quoting and not (opens and over):
            wording += sentence
            continue
        if awaited and not resumes:
            above = _text(found.pop()[0])  # It only leads to the instructions under it.
        elif own and own != marks.get((line.style, len(own))):
            above = f"{line.mark * (len(own) > 1)} {line.title}" if line.title else above * (mark_on(line)[-1] == ")")
        marks[line.style, len(own)], quoting, ended = own, False, ended or bool(formal and formal["ends"] and found)
        figures = any((one.unit or (one.dates and verb)) and not one.weak for one in figures_in(text, "en"))
        if formal and formal["begins"] and not any(_VERB.search(_text(one[0])) for one in found):
            found.clear()  # They were recitals.
        idle = ended or preamble or (formal and not figures) or (verb and verb["vary"] and text[-1] == ":")
        capitals = line.is_heading or not any(word.islower() and word[3:] for word in text.split())
        if capitals and not (figures or directs):  # A title.
            above, last = text if opens else above, None
        elif not (directs or idle) and found and [*said, *wording][-1].line is line:
            wording += sentence
        elif directs or not idle:
            found.append((sentence, [], above))
            quoting = ":" in bare[verb.end() if verb else -1 :]
    return [change for one in found for change in _read(*one)]


def _read(said: list[Located], new: list[Located], title: str) -> Iterator[Change]:
    text, above = _text(said), places_in(title)
    first = _VERB.search(_masked(text))
    for part in (parts := _parts(text[: f"{_masked(text)}:".index(":", first.end() if first else 0)])):
        bare, quotes = _masked(part), [(one["name"], one[2].strip(" ,.")) for one in _QUOTED.finditer(part)]
        verbs = list(_VERB.finditer(bare))
        kinds, start = {verb.lastgroup for verb in verbs}, verbs[0].start() if verbs else len(bare)
        act = next((verb for verb in verbs if verb[0].endswith("ing")), None)  # "Is amended by deleting…"
        subjects, objects = places_in(bare[:start]), places_in(bare[start:].partition(" with ")[0])
        objects = [one for one in objects if (act and one.itself) or not subjects]
        places, outer = (objects, subjects or above) if objects else (subjects, above)
        inner = len(outer) == 1 and (outer is subjects or outer[0].address[0].isupper())
        places = [one.within(outer[0]) if outer and (inner or one.label[0] == "(") else one for one in places]
        acted_on = bare[act.end() :].partition(" and ")[0].partition(" in ")[0].split() if act else ()
        direct = len(acted_on) < 3 and "following" not in acted_on if act else not start or bare.startswith("This ")
        above, subject = subjects or above, bare[:start].replace("hereby", "") if verbs else ""
        for name in [words for told, words in quotes if told and (told[0] == "d" or (told[0] != "(" and not places))]:
            places = objects = [Place(f"“{name}”", (*(places[0].address if places else ()), name.casefold()), True)]
        for place in (
            {one.address: one for one in places}.values() or [one._replace(itself=direct) for one in above] or [Place()]
        ):
            own = steps(mark_on(new[0].line)) if new else ()
            restated = bool(own) and own == place.address[-len(own) :]
            kind = next((one for one in ("delete", "insert") if one in kinds), "vary")
            rewrites = kind == "vary" and ("read" in kinds or restated or ("entire" in bare and "vary" in kinds))
            kind = "replace" if rewrites or "replace" in kinds or {"delete", "insert"} <= kinds else kind
            wording = list(addressed(new if part is parts[-1] else (), place.address[: -1 if restated else None]))
            wording = [one for one in wording if one.address[: len(place.address)] == place.address] or wording
            words = tuple(words for told, words in quotes if not told)
            whole = place.itself and bool(objects or not act or direct or restated)
            whole = whole and not any(limit in bare.lower() for limit in ("sentence", "solely"))
            place = place._replace(itself=whole and kind in ("replace", "delete") and len(words) < 2)
            yield Change(kind, place, tuple(said), tuple(wording), words, subject)


def _parts(text: str) -> list[str]:
    """One sentence may delete one clause and rewrite another."""
    parts = text.split(" and ")[:1]
    for chunk in text.split(" and ")[1:]:
        ours, theirs = ({place.address for place in places_in(one)} for one in (parts[-1], chunk))
        verb = ours and theirs - ours and _VERB.search(parts[-1]) and _VERB.search(chunk)
        parts += [chunk if verb and not (verb["replace"] or verb["read"]) else f"{parts.pop()} and {chunk}"]
    return parts


def _sentences(pieces: Sequence[Located]) -> list[list[Located]]:
    """Whole, where their length, a page or a ragged line has cut them."""
    found = [[one] for one in pieces[:1]]
    for before, piece in pairwise(pieces):
        line, end = piece.line, before.quote.text.rstrip('"”)')[-1:]
        wraps = (end.isalpha() or end == ",") and not (mark_on(line) or line.is_heading or before.line.is_heading)
        found += [
            [*found.pop(), piece] if end not in ".:" and (wraps or line.continued or line is before.line) else [piece]
        ]
    return found


def _text(sentence: Sequence[Located]) -> str:
    return " ".join((sentence[0].quote.words or sentence[0].quote.text, *(one.quote.text for one in sentence[1:])))


def _masked(text: str) -> str:
    return _QUOTED.sub(lambda found: found[0].replace(found[2], "_" * len(found[2])), text)


def _follows(before: Address, own: Address) -> bool:
    after = before and (str(int(before[-1]) + 1) if before[-1].isdecimal() else chr(ord(before[-1][-1]) + 1))
    return own == (*before[:-1], after)
