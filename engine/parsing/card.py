"""A card for each document, made from its content alone, so that a file called scan0042.pdf is still known."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.parsing.pages import Card, Page
from engine.parsing.preamble import own_date, own_kind, parties_in
from engine.progress import advance
from engine.text.dates import years_in
from engine.text.language import detect
from engine.text.names import name_spans
from engine.text.terms import is_stop_word

OPENING_CHARACTERS = 1500  # About a cover page, or the head of a letter or record.
_SAMPLE_CHARACTERS = 400_000  # Names and years settle long before this; it bounds the work on huge files.
_TITLE_CHARACTERS = 120
_NAMES = 8
_WEAK_LEVEL = 5  # A short plain line, which is a heading only by its position.
_NAME_LINES = 600  # Spread over the document. More cost time and change nothing.
_SHORT_FORM = re.compile(r" \((?:the )?[“\"]?([A-Z][A-Za-z&]{0,6}[A-Z])s?[”\"]?\)")


def make_card(pages: Sequence[Page]) -> Card:
    filled = [page for page in pages if page.text]
    if not filled:
        return Card()
    step = 1 + sum(len(page.text) for page in filled) // _SAMPLE_CHARACTERS
    sample = "\n".join(page.text for page in filled[::step])[:_SAMPLE_CHARACTERS]
    opening = " ".join(" ".join(page.text[:OPENING_CHARACTERS] for page in filled[:5]).split())[:OPENING_CHARACTERS]
    language = detect(sample[:30_000], among=["en"])
    years = Counter(years_in(sample))
    return Card(
        title="" if len(filled) > 1 and filled[0].place_of(0).startswith("Sheet ") else _title(filled[0]),
        language=language,
        opening=opening,
        names=_names(sample, opening, language),
        years=tuple(year for year, _ in years.most_common(3)),
        abbreviations=_abbreviations(pages),
        parties=parties_in(filled),
        date=dated.iso if (dated := own_date(filled, language)) else "",
        kind=called.word if not pages[0].mail and (called := own_kind(filled, language)) else "",
        mail=pages[0].mail,
    )


def _title(page: Page) -> str:
    blocks = [block for block in page.blocks[:20] if not block.aside]
    headings = [block for block in blocks[:12] if block.kind == "heading" and block.level < _WEAK_LEVEL]
    for block in [*sorted(headings, key=lambda heading: heading.level)[:1], *blocks[:1]]:
        if (
            block.end - block.start <= _TITLE_CHARACTERS
            and block.kind in ("heading", "paragraph")
            and not block.speaker
        ):
            return page.text[block.start : block.end]
    return ""


def _names(sample: str, opening: str, language: str) -> tuple[str, ...]:
    """Names that recur. One that also stands in the opening is far likelier to be the subject."""
    lines = list(dict.fromkeys(sample.split("\n")))  # A running header counts once.
    counts = Counter[str]()
    for line in lines[:: 1 + len(lines) // _NAME_LINES]:
        advance()
        # Only after a lower-case word is a capital a sign of a name. Before a number it is a month or a reference.
        spans = name_spans(line[:OPENING_CHARACTERS], language)
        counts.update(line[a:b] for a, b in spans if line[a - 2 : a].islower() and not line[b + 1 : b + 2].isdigit())
    folded, weights = opening.casefold(), Counter[str]()
    for name, count in counts.most_common(60):
        # A capitalised word that is also used in lower case is a defined term ("the Tenant"), not a name.
        common = " " not in name and sample.count(f" {name.lower()}") > min(2, count // 4)
        if count > 1 and len(name) > 1 and not common and not is_stop_word(name, language):
            weights[name] = count * (5 if name.casefold() in folded else 1)
    return tuple(name for name, _ in weights.most_common(_NAMES))


def _abbreviations(pages: Sequence[Page]) -> tuple[tuple[str, str], ...]:
    found: dict[str, str] = {}
    for page in pages:
        for match in _SHORT_FORM.finditer(page.text):
            before = page.text[max(0, match.start() - 120) : match.start()].rsplit("\n", 1)[-1]
            if match[1] not in found and (long := _spelled_out(match[1], before.split())):
                found[match[1]] = long
    return tuple(found.items())


def _spelled_out(short: str, words: list[str]) -> str | None:
    """The fewest last words whose initials spell the short form, small words aside."""
    letters = [letter.lower() for letter in short if letter.isupper()]
    for count in range(1, min(len(words), 2 * len(letters) + 1) + 1):
        initials = [part[0].lower() for word in words[-count:] for part in word.split("-") if part]
        remaining = iter(initials)
        if initials[:1] == letters[:1] and all(letter in remaining for letter in letters):
            return " ".join(words[-count:])
    return None
