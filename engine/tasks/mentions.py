"""How often some very words stand in the documents. The model says which words, and code counts them."""

from dataclasses import replace
from itertools import groupby

from engine.citing import LONGEST_QUOTE, citation_of
from engine.library.records import Document
from engine.parsing.pages import Page
from engine.reader.prompts import requests as prompts
from engine.reader.prompts.opening import after
from engine.records import Citation
from engine.search.matches import all_matches
from engine.search.questions import exact_in
from engine.search.records import Found, Request
from engine.search.search import gaps
from engine.tasks.task import Attempt, Lines, Task
from engine.text.counts import counted, page_ranges
from engine.text.sentences import sentence_spans

_MOST_NAMED, _MOST_CITED = 20, 5  # Documents, and pages of each.


def mentions(task: Task) -> Attempt:
    library, documents = task.tools.library, {one.id: one for one in task.named or task.documents}
    said = task.reader.says(after(prompts.PHRASE, task.question)) if task.reader else ""
    phrase = said.strip("\"'“”‘’. ") or next(iter(exact_in(task.question)), "")
    if not phrase or phrase.casefold() not in task.question.casefold():
        return False
    request = Request(phrase, tuple(documents))
    found = all_matches(library, request, gaps(task.tools, task.request))
    rows = []
    for key, group in groupby(found.passages, lambda one: one.document_id):
        pages = list(group)
        cited = [_cited(documents[key], library.page(key, one.page), one) for one in pages[:_MOST_CITED]]
        where = f"page{'s' * (len(pages) > 1)} {page_ranges(one.page for one in pages)}"
        rows.append((f"- {documents[key].name}: {counted(sum(one.count for one in pages), 'time')}, on {where}", cited))
    lines, total = Lines(), sum(one.count for one in found.passages)
    searched = next(iter(documents.values())).name if len(documents) == 1 else counted(len(documents), "document")
    head = f"“{phrase}” occurs {counted(total, 'time')} in {searched}."
    unread = f"{counted(found.unread_pages, 'page')} could not be searched." * bool(found.unread_pages)
    lines.add(head, rows[0][1][:1] if rows else (), unread)
    for text, cited in rows[:_MOST_NAMED]:
        lines.add(text, cited, role="item")
    more = f" Search, with All matches, lists all {len(rows):,} documents." * (len(rows) > _MOST_NAMED)
    notes = [f"Only these very words are counted, in capitals or not. A plural or another form is not.{more}"]
    answer = lines.answer([*notes, *found.notes], [*documents.values()] if len(documents) == 1 else [])
    yield task.done(replace(answer, calculated=bool(total)))
    return True


def _cited(document: Document, page: Page, found: Found) -> Citation:
    """The sentence of a page's first match."""
    offset = max(0, found.start - LONGEST_QUOTE // 2)
    spans = ((offset + a, offset + b) for a, b in sentence_spans(page.text[offset : offset + LONGEST_QUOTE]))
    start, end = next(((a, b) for a, b in spans if a <= found.start < b), (found.start, found.end))
    return citation_of(0, document, page, start, end)
