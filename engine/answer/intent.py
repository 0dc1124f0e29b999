"""Questions that a search for the best passages cannot answer: about a whole document, or about every document."""

import re
from collections.abc import Sequence

from engine.library.records import Document
from engine.search.understand import Query
from engine.text.terms import WORD, content_terms

_A_DOCUMENT = r"(?:document|file|pdf|doc|text|report|paper|contract|agreement|letter|book|record)"
_SUMMARY = re.compile(
    r"(?:summari[sz]e|sum up|(?:give me |write )?an? (?:short |brief )?(?:summary|overview) of|summary of)(?P<of>.*)"
    r"|what(?:['’]s| is) (?P<about>.+) about|(?:summary|tl;?dr|zusammenfassung|总结|摘要)",
    re.I,
)
_EVERY = re.compile(r"\b(?:each|every|all)(?: one)?(?: of)?(?: (?:the|my|our|these|those))?(?: \d+)? (\w+)", re.I)
_FEWEST_FOR_TABLE = 4  # An ordinary answer can draw on fewer.


def summary_subject(query: Query) -> str | None:
    """What a summary is asked of ("" for "this"), or None when the question asks for something else."""
    found = _SUMMARY.fullmatch(query.asked.strip(" .?!。？"))
    if not found:
        return None
    subject = re.sub(rf"\b(?:whole|entire|{_A_DOCUMENT})\b", "", found["of"] or found["about"] or "", flags=re.I)
    return " ".join(word for word in WORD.findall(subject) if content_terms(word, "en"))


def documents_named(subject: str, documents: Sequence[Document]) -> list[Document]:
    """Those whose file name or title has every word. "Summarise the notice rules" names a topic, and so none."""
    return [
        document
        for document in documents
        if set(content_terms(subject.replace(".", " "), document.card.language))
        <= set(content_terms(f"{document.file.replace('.', ' ')} {document.card.title}", document.card.language))
    ]


def table_column(query: Query, documents: Sequence[Document]) -> str:
    """The question as it would be put to one document, if it is a question about all of them."""
    if len(documents) < _FEWEST_FOR_TABLE:
        return ""
    for found in _EVERY.finditer(query.asked):
        noun = found[1].removesuffix("s")
        alike = len(documents_named(noun, documents[:200]))
        if re.fullmatch(_A_DOCUMENT, noun, re.I) or alike >= _FEWEST_FOR_TABLE:
            if any(query.preferred) and not alike:
                continue
            return f"{query.asked[: found.start()]}the {noun}{query.asked[found.end() :]}"
    return ""
