"""All matches: every page that holds a word or phrase. It reads the pages themselves, so no ranking can drop one."""

import time
import unicodedata

import regex

from engine.library.library import Library
from engine.library.records import Document
from engine.search.records import Found, Request, Results
from engine.search.search import check_question, in_scope, unread_pages
from engine.text.language import UNSPACED
from engine.text.plain import plain

_AROUND = 120  # Characters shown on either side of a page's first match.
_SPACED = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_ALIKE = {**dict.fromkeys("'’‘", "['’‘]"), **dict.fromkeys('"“”', '["“”]'), **dict.fromkeys("-‐‑–", r"[\-‐‑–]\s*")}


def all_matches(library: Library, request: Request, notes: tuple[str, ...]) -> Results:
    began = time.perf_counter()
    check_question(request.question)
    pattern = _pattern(request.question)
    documents = sorted(
        in_scope(library.searchable(), request), key=lambda document: (document.file.casefold(), document.name)
    )
    found = [page for document in documents for page in _in_document(library, document, pattern)]
    seconds = round(time.perf_counter() - began, 3)
    return Results(request.question, tuple(found), seconds, unread_pages(documents), notes)


def _pattern(phrase: str) -> regex.Pattern[str]:
    """Whole words, whatever their case, spacing, quotation marks or way of encoding an accent."""
    phrase = unicodedata.normalize("NFC", phrase.strip().strip('"“”„«»') or phrase.strip())
    forms = dict.fromkeys(unicodedata.normalize(form, phrase) for form in ("NFC", "NFD")) | {plain(phrase): None}
    spelled = [
        r"\s+".join("".join(_ALIKE.get(letter) or regex.escape(letter) for letter in word) for word in form.split())
        for form in forms
    ]
    before = f"(?<!{_SPACED})" if regex.match(_SPACED, phrase[:1], regex.V1) else ""
    after = f"(?!{_SPACED})" if regex.match(_SPACED, phrase[-1:], regex.V1) else ""
    return regex.compile(f"{before}(?:{'|'.join(spelled)}){after}", regex.V1 | regex.IGNORECASE)


def _in_document(library: Library, document: Document, pattern: regex.Pattern[str]) -> list[Found]:
    texts = library.page_texts(document.id)
    found = []
    for number, text in enumerate(texts, 1):
        # A phrase that runs on to the next page counts where it starts.
        running_on = f"{text}\n{texts[number][:200]}" if number < len(texts) else text
        spans = [(m.start(), min(m.end(), len(text))) for m in pattern.finditer(running_on) if m.start() < len(text)]
        if not spans:
            continue
        page = library.page(document.id, number)
        start, end = spans[0]
        first = text.find(" ", start - _AROUND, start) + 1 if start > _AROUND else 0
        first, last = max(first, start - _AROUND), max(end, text.rfind(" ", end, end + _AROUND))
        last = len(text) if len(text) <= end + _AROUND else last
        found.append(
            Found(
                document.id,
                document.file,
                document.path,
                number,
                page.place_of(start),
                text[first:last],
                float(len(spans)),
                marks=tuple((a - first, b - first) for a, b in spans if b <= last),
                start=start,
                end=end,
                boxes=tuple(box for a, b in spans for box in page.boxes(a, b)),
                count=len(spans),
                shown_as=document.shown_as,
            )
        )
    return found
