"""The lines with which mail programs introduce an earlier message: "On…, Ada wrote:", or a copy of its fields.

The words below are those that the programs write, in their several languages. A line that names a time or an address
and is followed by a quotation is known in any language.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.parsing.characters import clean
from engine.text.dates import dates_in

LONGEST_FIELDS = 40  # Lines, with a wrapped list of recipients.
_LONGEST_LINE = 300
_WRAPS = 3
_LABELS = {
    "from": "from|von|de|da|van|från|fra|od|lähettäjä|feladó|kimden"
    "|от|от кого|від|από|差出人|送信者|发件人|寄件者|보낸 사람|من|מאת",
    "date": "sent|date|gesendet|datum|envoyé|envoyé le|enviado|enviado el|enviada|enviada em|fecha|data|inviato"
    "|verzonden|skickat|sendt|dato|wysłano|odesláno|lähetetty|küldve|gönderildi|tarih|отправлено|дата|надіслано"
    "|στάλθηκε|送信日時|日時|日付|发送时间|日期|时间|寄件日期|보낸 날짜|날짜|تم الإرسال|التاريخ|נשלח|תאריך",
    "subject": "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|předmět|aihe|tárgy|konu"
    "|тема|θέμα|件名|主题|主旨|제목|الموضوع|נושא",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split("|")}
_FIELD = re.compile(r"\*?([^\W\d][\w -]{0,20}?) ?[:：]\*?(?!//) ?(.*)")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|het volgende geschreven|skrev|kirjoitti"
    r"|napisał|napsal|pisze|írta|yazdı|написала?|пишет|пише|έγραψε|كتب)\b(?:\([aа]\))?|写道|寫道|のメール|작성",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"[<\[(]? ?(?:mailto:)?([\w.+'-]+@[\w.-]+\w) ?[>\])]*")
_CLOCK = re.compile(
    r"(?<![\d.])(?:\d\d?:\d\d|(?<=kl\. )\d\d\.\d\d)(?::\d\d)?(?: ?[AaPp]\.?[Mm]\b\.?| Uhr)?"
    r"(?: \(?(?:[A-Z]{2,3}T|UTC)?(?:[-+]\d\d:?\d\d)?\)?(?!\w))?"
)
_YEAR = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[./]\d\d?[./]\d\d(?:\d\d)?)(?!\d)")
_DIVIDER = re.compile(r"[-_]{2,}.*[-_]{2,}")  # "-----Original Message-----"
_AROUND_NAME = " ,、\"'*:：-"


class Opening(NamedTuple):
    lines: int  # How many it takes up.
    heading: str  # Its words that say who wrote, and when.
    sender: str
    date: str
    rest: tuple[str, ...] = ()  # Its other fields.


def opening(lines: Sequence[str], quote_follows: bool) -> Opening | None:
    """`lines` go on to the end of a level of quoting, or far enough. `quote_follows` them if a deeper level is next."""
    if not lines[0].strip() or len(lines[0]) > _LONGEST_LINE:
        return None
    return _fields(lines) or _attribution(lines, quote_follows)


def names_sender(line: str) -> bool:
    return _role(clean(line[:_LONGEST_LINE])) == "from"


def _role(line: str) -> str:
    return _ROLES.get(field[1].lower(), "other") if (field := _FIELD.fullmatch(line)) else ""


def _fields(lines: Sequence[str]) -> Opening | None:
    """A journey has a "From" and a "Date" too, so a subject, an address or a divider must be there."""
    divided = bool(_DIVIDER.fullmatch(first := clean(lines[0])))
    if not (divided or _role(first) in _LABELS):
        return None
    fields: list[str] = []
    taken = divided + (divided and not "".join(lines[1:2]).strip())
    for index, line in enumerate(map(clean, lines[taken:]), taken):
        seen = set(map(_role, fields))
        if not line or (_role(line) in seen & set(_LABELS)) or (seen >= set(_LABELS) and not _ADDRESS.search(line)):
            break
        if field := _FIELD.fullmatch(line):
            wrapped = [clean(one) for one in lines[taken:index]]
            fields[-1:] = [" ".join([*fields[-1:], *wrapped])] if fields else []
            fields.append(f"{field[1]}: {field[2]}")
            taken = index + 1
        elif not fields or (index - taken >= _WRAPS and not _ADDRESS.search(line)) or seen >= set(_LABELS):
            break
    named = {_role(field): field for field in fields}
    sender, date = (named.get(role, "").partition(": ")[2] for role in ("from", "date"))
    if not (sender and _YEAR.search(date) and (divided or "subject" in named or _ADDRESS.search(sender))):
        return None
    rest = [first] * (divided and any(map(str.isalpha, first)))
    rest += [field for field in fields if _role(field) not in ("from", "date")]
    return Opening(taken, f"{named['from']}, {named['date']}", _name(sender), _date(date), tuple(rest))


def _attribution(lines: Sequence[str], quote_follows: bool) -> Opening | None:
    """A sentence may begin "On 3 May the council wrote:", so without a quotation it needs a time or an address."""
    line = ""
    for count, part in enumerate(map(clean, lines[:_WRAPS]), 1):
        if count > 1 and not (part and _YEAR.search(line) and not _YEAR.search(part)):
            break
        line = f"{line}{' ' * (not line.endswith('<'))}{part}".lstrip()
        if not line.endswith((":", "：", "----")) or len(line) > _LONGEST_LINE:
            continue
        quoted = quote_follows and not "".join(lines[count:]).strip()
        verb, exact = _WROTE.search(line), _YEAR.search(line) and (_CLOCK.search(line) or _ADDRESS.search(line))
        if (verb and exact) or (quoted and (verb or (exact and _ADDRESS.search(line)))):
            return Opening(count, line, _writer(line), _date(line))
        break
    return None


def _writer(line: str) -> str:
    """The name stands before the address or next to the verb, and on one side of the date."""
    address, verb = _ADDRESS.search(line), _WROTE.search(line)
    stamps = [found.end() for pattern in (_YEAR, _CLOCK) for found in pattern.finditer(line)]
    ends = [found.start() for found in (address, verb) if found]
    start = max((end for end in stamps if end <= (address.start() if address else max(ends))), default=0)
    if not start and stamps:  # "Ada wrote on 3 May 2025:"
        name = line[: min(ends)]
    else:
        name = _WROTE.sub("", line[start : address.start() if address else None])
    return name.strip(_AROUND_NAME).removeprefix("heeft ") or (address[1] if address else "")


def _name(sender: str) -> str:
    address = _ADDRESS.search(sender)
    return (sender[: address.start()].strip(_AROUND_NAME) or address[1]) if address else sender


def _date(text: str) -> str:
    """As it is written, since 03/04 is read differently from one country to the next."""
    spans = [(found.start, found.end) for found in dates_in(text, "en") if found.readings[0][0]]
    spans += [found.span() for found in re.finditer(r"\d\d? \w+\.? \d{4}", text)] + [
        y.span() for y in _YEAR.finditer(text)
    ]
    return text[slice(*spans[0])] if spans else ""
