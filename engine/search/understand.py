"""A question as it was typed becomes what to search for, and where."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from engine.library.records import Document
from engine.search.directory import SUBJECT, Directory, year_of
from engine.search.filed import in_those_folders, of_that_date, of_that_year
from engine.search.places import Place, files_named, place_in
from engine.search.questions import exact_in, is_personal, refers_back, separate, spelled_out, words_of
from engine.search.records import Request, Turn
from engine.text.dates import MONTHS, dates_in, years_in
from engine.text.language import detect
from engine.text.names import names_in
from engine.text.terms import WORD, content_terms
from models.trouble import Trouble

_MOST_PARTS = 8
_MOST_FILED = 4  # Documents of the date or folder named that are each searched inside.
_TOPIC_WORDS = 8  # Carried from earlier turns; more would drown the new question.
_COMPARING = re.compile(r"\b(?:compare|comparison|versus|vs|differ\w*|than)\b", re.I)
_JOINING, _MOST_BETWEEN = frozenset({"and", "or"}), 3  # Words.


@dataclass(frozen=True)
class Query:
    """One thing asked."""

    asked: str  # In the user's words.
    text: str  # The same, complete in itself.
    focus: str  # The same as the preferred documents would put it: without their subject, and with their defined terms.
    story: str  # What was told beside it.
    topic: str  # What the conversation has been about.
    language: str
    names: tuple[str, ...]
    years: tuple[int, ...]
    exact: tuple[str, ...]
    preferred: Mapping[str, float]
    scope: Collection[str] | None
    place: Place = field(default_factory=Place)
    filed: frozenset[str] = frozenset()  # The documents of the date or the folder that it names.

    @property
    def with_story(self) -> str:
        return f"{self.story} {self.text}".lstrip()

    @property
    def dating(self) -> str:
        """The words whose dates count: a follow-up's own replace those of the question before."""
        return self.asked if self.years or any(dates_in(self.asked, self.language)) else self.text

    @property
    def personal(self) -> bool:
        """Whether someone asks about their own case."""
        return is_personal(self.with_story)

    def respelled(self, words: Mapping[str, str]) -> "Query":
        def mend(text: str) -> str:
            return WORD.sub(lambda word: words.get(word[0], word[0]), text)

        names = tuple(map(mend, self.names))
        return replace(self, asked=mend(self.asked), text=mend(self.text), focus=mend(self.focus), names=names)


def understand(request: Request, documents: Mapping[str, Document], directory: Directory) -> list[Query]:
    directory.follow(documents)
    language = detect(request.question, directory.languages)
    scope = None if request.scope is None else frozenset(documents.keys() & request.scope)
    question = request.question
    if named := files_named(question, (d for key, d in documents.items() if scope is None or key in scope)):
        scope = frozenset(named)
        for name in named.values():
            question = without(question, name) if content_terms(without(question, name), language) else question
    asks, story = separate(question)
    if len(asks) > _MOST_PARTS:
        raise Trouble(f"That is {len(asks)} questions, and the limit is {_MOST_PARTS} at once. Ask them one by one.")
    topic = _topic(request.history, language)
    queries = []
    for index, asked in enumerate(asks):
        # "Who signed the lease, and when?": a later part leans on the first.
        leaned_on = _topic_words(asks[0], language) if index and not (topic and _leans(asks[0], language)) else topic
        text = f"{asked} ({leaned_on})" if leaned_on and _leans(asked, language) else asked
        if index and not names_in(text, language) and (shared := names_in(asks[0], language)):
            text = f"{text} ({', '.join(shared)})"
        place, exact, years = place_in(asked), tuple(exact_in(asked)), tuple(years_in(asked))
        names = tuple(name for name in names_in(text, language) if not place_in(f"{name} 1") or not place)
        query = Query(asked, spelled_out(text), "", story, topic, language, names, years, exact, {}, scope, place)
        queries += [_pointed(part, documents, directory) for part in _by_subject(query, directory)]
    return queries


def _pointed(query: Query, documents: Mapping[str, Document], directory: Directory) -> Query:
    names = query.names or names_in(query.story, query.language)
    names = names or (directory.subjects_in(query.text, query.language) if query.asked[1:].islower() else [])
    scope = documents if query.scope is None else query.scope
    allowed = [documents[key] for key in scope]
    dated = of_that_date(query.dating, query.language, allowed)
    names = [name for name in names if not (dated and name.casefold() in MONTHS)]
    pointing = directory.point(f"{query.text} {query.asked}", names, query.language, scope)
    weights, filed = pointing.weights, frozenset[str]()
    if dated or not weights:  # Otherwise the names have weighed its year and its folders already.
        timely = dated or of_that_year(query.dating, allowed)
        in_folders = in_those_folders(query.text, query.language, timely or allowed)
        filed = frozenset(one.id for one in in_folders or timely)
    if not weights and len(filed) <= _MOST_FILED:
        weights = dict.fromkeys(sorted(filed), 1.0)
    weights = {key: weight for key, weight in weights.items() if key in filed} or weights
    if query.scope is not None and len(query.scope) <= 2:
        weights = {key: weights.get(key, 0.5) if weights else 1.0 for key in query.scope}
    focus = query.text
    first = documents[next(iter(weights))] if weights else None
    for name in names if first else ():
        assert first
        if term := _term_for(name, first):
            focus = focus.replace(name, f"the {term}")
        elif name.islower() and not any(name in own.casefold() for own in first.card.names):
            continue  # A word of its title that is no name: "the lease".
        elif name in pointing.names and directory.about(name, query.language).get(first.id, 0) >= SUBJECT:
            focus = _as_it(focus, name) if query.language == "en" and name in focus else without(focus, name)
    for span in dates_in(query.dating, query.language) if first and dated and first.id in filed else ():
        focus = without(focus, query.dating[span.start : span.end])  # A document seldom repeats its own date.
    if first and (pointing.weights or first.id in filed) and year_of(first) in query.years:
        for year in query.years:  # It stands on most of its pages.
            focus = without(focus, str(year))
    if not content_terms(focus, query.language):
        focus = query.text
    expansions = _expansions(query.with_story, [documents[key] for key in weights])
    return replace(query, focus=f"{focus} {expansions}".strip(), preferred=weights, filed=filed)


def _term_for(name: str, document: Document) -> str:
    """What the document calls the party of this name, if it does not use the name."""
    language = document.card.language
    wanted = set(content_terms(name, language))
    terms = [term for term, party in document.card.parties if wanted and wanted <= set(content_terms(party, language))]
    return "" if any(wanted & set(content_terms(term, language)) for term in terms) else next(iter(terms), "")


def _by_subject(query: Query, directory: Directory) -> list[Query]:
    """A question that sets the subjects of different documents side by side is asked of each."""
    subjects: dict[str, set[str]] = {}
    for name in query.names:
        holders = {key for key, strength in directory.about(name, query.language).items() if strength >= SUBJECT}
        holders = holders if query.scope is None else holders & set(query.scope)
        if holders and not any(holders & other for other in subjects.values()):
            subjects[name] = holders
    beside = [pair for pair in pairwise(subjects) if _side_by_side(query.asked, *pair)]
    subjects = {name: holders for name, holders in subjects.items() if any(name in pair for pair in beside)}
    if not subjects:
        return [query]
    parts = []
    for name in subjects:
        asked, text = query.asked, re.sub(r"^compare\b(.*?)[.?]?$", r"What is\1?", query.text, flags=re.I)
        for other in subjects.keys() - {name}:
            asked, text = without(asked, other), without(text, other)
        names = tuple(kept for kept in query.names if kept == name or kept not in subjects)
        parts.append(replace(query, asked=asked, text=text, names=names))
    return parts


def _side_by_side(asked: str, first: str, second: str) -> bool:
    """ "A and B" or "A's sales with B's", but not two names that only stand in one sentence."""
    between = words_of(asked.partition(first)[2].partition(second)[0])
    listed = not between and f"{first}, " in asked
    joined = listed or (len(between) <= _MOST_BETWEEN and not _JOINING.isdisjoint(between))
    return second in asked and (joined or bool(_COMPARING.search(asked)))


def without(text: str, name: str) -> str:
    before = r"(?:\b(?:and|or|with|versus|vs\.?|for|of|in|at|from) )?(?:the )?"
    joined = rf"{before}\b{re.escape(name)}(?:['’]s?)?(?!\w)(?: and\b)?"
    return " ".join(re.sub(joined, "", text).split()).replace(" ?", "?")


def _as_it(text: str, name: str) -> str:
    """A document seldom repeats its own subject. A pronoun in its place leaves a question that a model can read."""
    before, _, after = text.partition(name)
    last, following = "".join(before.lower().split()[-1:]), "".join(after.split()[:1])
    bare = without(text, name)
    if following == "and" or (last != "the" and not bare.startswith(before.strip())):  # A preposition went with it.
        return bare
    if last == "the" and content_terms(following, "en") and following.isalpha():
        return before + after.lstrip()
    before = before[: -len("the ")] if last == "the" else before
    return f"{before}its{after[2:]}" if after[:2] in ("'s", "’s") else f"{before}it{after}"


def _leans(asked: str, language: str) -> bool:
    """Whether the question makes no sense alone. One that names its own subject has changed the topic."""
    words = set(content_terms(asked, language))
    return not words or (refers_back(asked) and (len(words) <= 2 or not names_in(asked, language)))


def _topic(history: tuple[Turn, ...], language: str) -> str:
    """The words of the last question that stood by itself, and the names raised since."""
    words: list[str] = []
    for turn in reversed(history[-6:]):
        asked = " ".join(separate(turn.question)[0])
        words += names_in(asked, language)
        if not _leans(asked, language):
            words.append(_topic_words(asked, language))
            # "Who signed it?" is answered by a name, which is whom "she" then means.
            words += names_in(f"- a {history[-1].answer[:200]}", language)[:1]
            break
    return " ".join(list(dict.fromkeys(" ".join(words).split()))[:_TOPIC_WORDS])


def _topic_words(text: str, language: str) -> str:
    return " ".join(word for word in WORD.findall(text) if content_terms(word, language))


def _expansions(text: str, documents: list[Document]) -> str:
    """The other form of each abbreviation that the question uses and a preferred document defines."""
    words, folded = set(WORD.findall(text)), text.casefold()
    found = []
    for short, long in dict(pair for document in documents for pair in document.card.abbreviations).items():
        if (short in words) != (long.casefold() in folded):
            found.append(long if short in words else short)
    return " ".join(found)
