"""A document's outline: its sections, clauses and list items, each under the line that it depends on.

It is worked out from the pages' blocks alone, so it is the same for every format and needs no storing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from engine.parsing.margins import divided
from engine.parsing.pages import Block, Page
from engine.parsing.turns import answers, asks, is_remark, label_of
from engine.progress import advance
from engine.text.dates import dates_in

_DIVISION = r"(?:article|section|clause|paragraph|rule|part|step|§)"
_MARK = re.compile(
    rf"(?:(?P<word>(?i:{_DIVISION})) ?(?P<named>\d{{1,3}}(?:\.\d{{1,3}})*|[IVXL]{{1,6}})[.:]?(?= *[^\sa-z(,]|$)"
    r"|(?P<dotted>\d{1,3}(?:\.\d{1,2}){1,4})(?:\.|(?= *[^\sa-z\d%]|$))"
    r"|(?P<open>\()?(?P<count>\d{1,3}|[ivxl]{1,5}|[IVXL]{1,5}|([a-zA-Z])\6?)(?P<close>(?(open)\)|[.)]))"
    r"|[•●▪◦■○‣*–-])(?:\s+|$|(?<=\d\.)(?=[A-Z][a-z]))"
)
# "6 Notices" and "6.1.2 the price" could be a count or a wrapped line, so they are marks only in their turn.
_MARK_IN_TURN = re.compile(r"\d{1,2}(?= +[A-Z])|\d{1,3}(?:\.\d{1,2}){1,4}(?= +[a-z])")
_POINTER = re.compile(rf"(?i:\b{_DIVISION}s?|§) ?(\d{{1,3}}(?:\.\d{{1,3}})*|[IVXL]{{1,6}}\b)((?: ?\(\w{{1,4}}\))*)")
_TITLE = re.compile(r"([^.:;]{2,70})(?:[.:](?: |$)|$)")
_CLOSED = tuple(".!?:;。！？：\"”')")
_LEFT_OPEN = tuple(":：,–—-")
_TITLE_WORDS = 8
_FULL_LINE = 60  # Characters. A shorter line ended because its writer ended it.
_INTERRUPTION = 6  # Blocks.
_OBJECTIONS = 8  # Blocks that may come between a question and its answer.
_HEADING_CHARACTERS = 130
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


@dataclass(eq=False)
class Line:
    """One block in its place. A paragraph that runs on to the next page is two lines, the second `continued`."""

    page: Page
    block: Block
    at: int  # Its position among the outline's lines.
    mark: str = ""  # As printed: "2.1", "(a)", "•".
    style: str = ""  # Marks of one style follow each other in one list.
    number: str = ""  # What a reference calls it: "2.1", "2.1(a)".
    title: str = ""  # A heading's words, or the few that open a clause: "Governing law".
    continued: bool = False
    completes: bool = False  # A clause that is an item: "5.1.1" under "5.1 The Supplier shall:".
    parent: "Line | None" = field(default=None, repr=False)
    children: list["Line"] = field(default_factory=list, repr=False)

    @property
    def text(self) -> str:
        return self.page.text[self.block.start : self.block.end]

    @property
    def words(self) -> str:
        return self.text[len(self.mark) :].lstrip()

    @property
    def is_heading(self) -> bool:
        """Set as one, or a numbered line that has nothing but a title."""
        numbered = self.style in ("clause", "1.", "I.") and self.words.rstrip(".") == self.title != ""
        return self.block.kind == "heading" or numbered

    @property
    def is_item(self) -> bool:
        return bool(self.mark) and (self.style != "clause" or self.completes) and not self.is_heading

    @property
    def ancestors(self) -> Iterator["Line"]:
        line = self.parent
        while line:
            yield line
            line = line.parent

    @property
    def lead_in(self) -> "Line | None":
        """The sentence that this item completes."""
        parent = self.parent
        return parent if self.is_item and parent and not parent.is_heading else None

    @property
    def items(self) -> list["Line"]:
        return [child for child in self.children if child.is_item]

    @property
    def clause(self) -> str:
        """The number of the innermost clause that holds it."""
        return next((line.number for line in (self, *self.ancestors) if line.number), "")

    def path(self, title: str = "") -> str:
        """The two innermost headings, the title counting as one. Ranks guessed from type size go wrong further out."""
        titled = [line for line in (self, *self.ancestors) if line.title]
        path = ""
        for text in list(dict.fromkeys([*(f"{line.mark} {line.title}".lstrip() for line in titled), title]))[:2]:
            if path and len(path) + len(text) > _HEADING_CHARACTERS:
                break
            path = f"{text} › {path}" if path and text else path or text
        return path[-2 * _HEADING_CHARACTERS :]


class Outline:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.lines: list[Line] = []
        self.running: list[Line] = []  # Each header and footer once, so that it can still be found.
        self._open: list[Line] = []
        for page, body, running in divided(pages):
            self.running += [Line(page, block, -1) for block in running]
            for block in body:
                advance()
                self._add(Line(page, block, len(self.lines)))
        for line in self.lines:  # A short step looks like a numbered heading, until nothing is found under it.
            if line.is_heading and line.block.kind != "heading" and not line.children:
                line.title = ""

    def line_at(self, page: int, offset: int) -> Line | None:
        at = bisect_right(self.lines, (page, offset), key=lambda line: (line.page.number, line.block.start))
        line = self.lines[at - 1] if at else None
        return line if line and line.page.number == page and offset < line.block.end else None

    def paragraph(self, line: Line) -> list[Line]:
        """The lines that are one paragraph with this one."""
        first = last = line.at
        while self.lines[first].continued:
            first -= 1
        while last + 1 < len(self.lines) and self.lines[last + 1].continued:
            last += 1
        return self.lines[first : last + 1]

    def under(self, line: Line) -> list[Line]:
        """The line and all that depends on it."""
        last = line
        while last.children:
            last = last.children[-1]
        return self.lines[line.at : last.at + 1]

    def numbered(self, number: str, near: Line | None = None) -> Line | None:
        """Schedules start counting again, and a table of contents has every number with nothing under it."""
        found = self._by_number.get(number.casefold(), [])
        full = [line for line in found if line.children or not line.is_heading] or found
        return min(full, key=lambda line: abs(line.at - near.at) if near else line.at, default=None)

    def pointing_to(self, line: Line) -> list[Line]:
        """The lines that name this clause, or one that holds it."""
        own = [one for one in (line, *line.ancestors) if one.number]
        return [other for one in own for other in self._pointers.get(one.number.casefold(), ()) if other not in own]

    @cached_property
    def _by_number(self) -> dict[str, list[Line]]:
        found: dict[str, list[Line]] = {}
        for line in self.lines:
            if line.number:
                found.setdefault(line.number.casefold(), []).append(line)
        return found

    @cached_property
    def _pointers(self) -> dict[str, list[Line]]:
        found: dict[str, list[Line]] = {}
        for line in self.lines:
            for number in references_in(line.words) if line.block.kind == "paragraph" else ():
                found.setdefault(number.casefold(), []).append(line)
        return found

    def _add(self, line: Line) -> None:
        before = self.lines[-1] if self.lines else None
        self.lines.append(line)
        if line.block.kind in ("heading", "paragraph") and not line.block.speaker:
            self._read_mark(line)
        if line.block.speaker:
            self._open_turn(line)
        elif before and (_runs_on(before, line) or self._speaks_on(before, line)):
            line.continued = True
        elif before and before.block.kind == line.block.kind == "heading" and _is_second_line(before, line):
            owner = self._open[-1]
            owner.title = f"{owner.title} {line.title}".lstrip()[: 2 * _HEADING_CHARACTERS]
            line.continued, line.title = True, ""
        elif previous := self._interrupted(line):
            self._open = list(previous.ancestors)[::-1]
        else:
            del self._open[self._depth_of(line) :]
        line.parent = self._open[-1] if self._open else None
        if line.parent:
            line.completes = line.style == "clause" and not line.title and self._is_awaited(line.parent)
            line.parent.children.append(line)
            if line.style.endswith(")") and (above := line.parent.clause):
                line.number = f"{above}({line.mark.strip('()')})"
        if not line.continued and line.block.kind in ("heading", "paragraph"):
            self._open.append(line)

    def _open_turn(self, line: Line) -> None:
        """An answer is an item under its question, and so is an objection before it, so that they are read together."""
        stack = self._open
        del stack[max((at + 1 for at, one in enumerate(stack) if one.is_heading), default=0) :]
        if not asks(line.block.speaker) and (question := self._unanswered(line)):
            line.mark, line.style = label_of(line.text, line.block.speaker), "turn"
            stack[:] = [question, *question.ancestors][::-1]

    def _unanswered(self, line: Line) -> Line | None:
        for one in reversed(self.lines[-_OBJECTIONS - 2 : -1]):
            if asks(one.block.speaker):
                # What stands under a line must follow it without a break, such as a remark of the reporter's.
                return one if all(one in other.ancestors for other in self.lines[one.at + 1 : line.at]) else None
            if answers(one.block.speaker):
                break
        return None

    def _speaks_on(self, before: Line, line: Line) -> bool:
        """Whether the first numbered line of a page goes on with the turn that ended the page before."""
        spots = line.block.spots
        in_turn = self._open and self._open[-1].block.speaker and line.block.kind == before.block.kind
        return bool(in_turn and spots and spots[0].line == 1 and not (line.mark or is_remark(line.text)))

    def _is_awaited(self, parent: Line) -> bool:
        """Whether the clause has left its sentence for those under it to finish."""
        if parent.style != "clause" or parent.is_heading:
            return False
        first = next((one for one in parent.children if one.style == "clause"), None)
        return first.completes if first else self._last_words().endswith(_LEFT_OPEN)

    def _interrupted(self, line: Line) -> Line | None:
        """The item before this one, if paragraphs without a mark have come between them."""
        marked = next((one for one in reversed(self.lines[-_INTERRUPTION:-1]) if one.mark or one.is_heading), None)
        if not (marked and line.is_item and marked.is_item and line.style == marked.style != "•"):
            return None
        before, after = marked.mark.strip("(.)"), line.mark.strip("(.)")
        return marked if len(before) == len(after) == 1 and ord(before) + 1 == ord(after) else None

    def _read_mark(self, line: Line) -> None:
        if found := _MARK.match(line.text):
            line.mark, count = found[0].rstrip(), found["count"]
            if number := found["named"] or found["dotted"]:
                line.style = "step" if (found["word"] or "").lower() == "step" else "clause"
                line.number = number.removesuffix(".0") if line.style == "clause" else ""
            elif count:
                line.style = self._kind_of(count, found["close"]) + found["close"]
                line.number = count if line.style in ("1.", "I.") else ""
            else:
                line.style = "•"
        elif (found := _MARK_IN_TURN.match(line.text)) and self._is_next(line, found[0]):
            line.mark, line.number, line.style = found[0], found[0], "clause"
        if line.block.kind == "heading":
            line.title = line.words[: 2 * _HEADING_CHARACTERS]
        elif line.mark and line.style != "•" and (title := _TITLE.match(line.words)) and _is_title(title, line):
            line.title = title[1].strip()

    def _is_next(self, line: Line, number: str) -> bool:
        own = numerals(number)
        if len(own) == 1 and (line.block.kind != "heading" or any(not one.start for one in dates_in(line.text, "en"))):
            return False
        before = (*own[:-1], own[-1] - 1) if own[-1] > 1 else own[:-1]
        numbers = [numerals(one.number) for one in self._open if one.number and "(" not in one.number]
        return any(one[: len(own)] == before for one in numbers) or not (before or numbers)

    def _kind_of(self, count: str, close: str) -> str:
        """ "(i)" is a letter after "(h)", and otherwise the first Roman numeral."""
        if count.isdigit():
            return "1"
        letter = "a" if count.islower() else "A"
        follows = any(one.style == letter + close and ord(one.mark[-2]) + 1 == ord(count[0]) for one in self._open)
        roman = set(count.lower()) <= _ROMAN.keys() and not (follows and len(set(count)) == 1)
        return ("i" if count.islower() else "I") if roman else letter

    def _depth_of(self, line: Line) -> int:
        """How many of the open lines stay open above this one."""
        stack = self._open
        if listed := self._in_list(line):
            line.title = ""
        if line.style == "clause" or (line.number and not listed and (line.title or self._follows_clause(line))):
            return self._depth_of_clause(line)
        if line.block.kind == "heading":
            rivals = (at for at, one in enumerate(stack) if not one.is_heading or _outranks(line, one))
            return next(rivals, len(stack))
        sections = max((at + 1 for at, one in enumerate(stack) if one.is_heading or one.style == "clause"), default=0)
        if not line.mark:
            numbered = [at + 1 for at, one in enumerate(stack) if one.style == "1." and one.title]
            introduced = line.block.kind != "paragraph" and stack and self._last_words().endswith(":")
            return len(stack) if introduced else max([sections, *numbered])
        for at in reversed(range(sections, len(stack))):
            if stack[at].style == line.style and line.block.depth in (0, stack[at].block.depth):
                return at
        return len(stack)

    def _in_list(self, line: Line) -> bool:
        """Whether a numbered paragraph begins or goes on with a list that a sentence introduces."""
        if line.style != "1." or line.block.kind == "heading" or not self._open:
            return False
        if line.number == "1":
            return self._last_words().endswith(":") and (not line.title or line.is_heading)
        previous = [one for one in self._open if one.style == "1." and one.number == str(int(line.number) - 1)]
        return bool(previous and previous[-1].lead_in and not previous[-1].title)

    def _last_words(self) -> str:
        return self.lines[-2].text

    def _follows_clause(self, line: Line) -> bool:
        """Whether "4." is the clause after an open "3.2", rather than an item of a list inside it."""
        if not line.number.isdigit():
            return False
        return any(one.number.partition(".")[0] == str(int(line.number) - 1) for one in self._open)

    def _depth_of_clause(self, line: Line) -> int:
        """Numbers outrank type sizes: clause 12.1 cannot stand under heading 2, whatever became of heading 12."""
        stack, own = self._open, numerals(line.number)
        for at, one in enumerate(stack):
            theirs = numerals(one.number) if one.number[:1].isalnum() and "(" not in one.number else ()
            if theirs and own[: len(theirs)] == theirs != own:
                continue
            # "Part II" holds "Section 5", and a heading of a higher rank holds a numbering that starts again.
            divides = one.mark[:1].isalpha() and one.mark[:3].lower() != line.mark[:3].lower()
            ranked = one.block.kind == line.block.kind == "heading" and one.block.level < line.block.level
            if theirs and len(own) == 1 and (ranked or (divides and (one.style != line.style or " " in one.mark))):
                continue
            if theirs or not one.is_heading or (line.block.kind == "heading" and _outranks(line, one)):
                return at
        return len(stack)


def mark_of(text: str) -> str:
    """The number, letter or bullet that the text opens with, and the space after it."""
    found = _MARK.match(text)
    return found[0] if found else ""


def references_in(text: str) -> list[str]:
    """The numbers of the clauses that the text names: "9.2(a)" for "subject to clause 9.2(a)"."""
    return [number + items.replace(" ", "") for number, items in _POINTER.findall(text)]


def numerals(number: str) -> tuple[int, ...]:
    if number[0].isdigit():
        return tuple(map(int, number.split(".")))
    values = [_ROMAN[letter] for letter in number.lower()]
    return (sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)),)


def _outranks(heading: Line, other: Line) -> bool:
    return heading.block.level <= (other.block.level or heading.block.level - 1) or (
        other.block.kind != "heading" and heading.text.isupper()
    )


def _is_title(title: re.Match[str], line: Line) -> bool:
    """A few words with capitals, or a few that stand alone after a number without ending a sentence."""
    words = title[1].split()
    if not words or len(words) > _TITLE_WORDS or not words[0][0].isupper():
        return False
    alone = title.end() == len(line.words)
    capitals = all(not word[0].islower() for word in words if len(word) > 4) and not words[-1].islower()
    if line.style not in ("clause", "1.", "I."):
        return capitals and not alone
    return capitals or (len(words) <= 4 and (not alone or not line.words.endswith(_CLOSED)))


def _runs_on(before: Line, line: Line) -> bool:
    if line.mark or not before.block.kind == line.block.kind == "paragraph":
        return False
    if before.page is line.page:  # Lines that each begin in lower case are a list without marks.
        return (
            line.text.lstrip("0123456789 ")[:1].islower()
            and len(before.text) > _FULL_LINE
            and before.text[-1].isalpha()
        )
    return line.text[0].islower() or not (
        before.text.endswith(_CLOSED) or before.is_heading or len(before.text) < _FULL_LINE
    )


def _is_second_line(before: Line, line: Line) -> bool:
    """Headings that follow each other at one rank, or after a bare number, are one heading."""
    return not line.mark and (not before.words or line.block.level <= before.block.level)
