"""A document against a playbook: the model reads what it says on each rule, and code checks that and its figures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from textwrap import shorten

from engine.check.limits import Compared, against
from engine.check.written import SURE, entailment
from engine.evidence.cite import Citations
from engine.evidence.provision import provision
from engine.library.records import Document
from engine.matter.amendments import Amendments, amends
from engine.reader import prose
from engine.reader.extracts import Extracts, extracts_for
from engine.reader.likeness import most_alike
from engine.reader.parts import parts_of
from engine.reader.prompts import first_pass as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader
from engine.records import Entries, Entry, EntryKind, Job
from engine.search.records import Request
from engine.search.search import begin, gaps
from engine.tasks.kept import Work, key_of
from engine.tasks.task import Task
from models.trouble import Trouble

_SHARE = 0.75  # Of an answer's room.
_WORK = 1.9  # Of a rule, in readings of a whole prompt.
_SAYS_TOKENS, _LONGEST, _LIMITS = 80, 400, 2
_NOTHING = "Nothing on this was found in the likeliest passages."
_NEAREST = "The nearest line, which is cited, seems to be about something else."
_UNTIED = "The model's account of this could not be tied to any line. Look for it yourself."
_DIVIDED = "The checks are not of one mind, so read the clause yourself."
_QUALIFIED = "The clause has a condition or an exception, which is cited too."
_NO_READER = "A review takes a chat model that reads well. Get one under Models, or with `stackroom models fetch`."


def review(task: Task, documents: Sequence[Document], job: Job) -> Work:
    tools, ids = task.tools, tuple(one.id for one in documents)
    everything, steps = tools.library.searchable().values(), {}
    for document in documents:
        # What was read in part, or before an amendment came, is read again.
        scope = (document.id, *(one.id for one in everything if amends(one, document)))
        for rule in job.rules:
            key = key_of(*scope, str(len(document.pending_pages)), job.side.casefold(), rule)
            steps[key] = partial(_entry, task, Entry(document.id, key, "missing", _NOTHING, rule=rule), scope, job.side)

    def gathered(known: Mapping[str, Entry], left: int, seconds: float) -> Entries:
        entries, names = tuple(known[key] for key in steps if key in known), {one.id: one.name for one in documents}
        return Entries(job, entries, left, seconds, gaps(tools, Request("", ids)), names)

    if not tools.runtimes.has("chat"):
        raise Trouble(_NO_READER)
    each = 1 + _WORK * tools.settings.extract_tokens / tools.runtimes.store.reading_pace()
    return Work(ids, steps, lambda _: each, gathered)


def _entry(task: Task, blank: Entry, scope: tuple[str, ...], side: str) -> Entry:
    """Raises `Stopped`."""
    if not ((reader := task.reader) and task.trust.judges):
        raise Trouble(_NO_READER)
    tools, rule, document = task.tools, blank.rule, task.tools.library.searchable().get(blank.document_id)
    if not document or not (extracts := _extracts(task, reader, rule, scope)).lines:
        return blank
    whose, language = _whose(document, side, extracts), document.card.language
    asking = after(prompts.RULE, f"{extracts.text}\n\n{whose}Rule: {rule}")
    if (says := reader.says(asking, prompts.SAYS, _SAYS_TOKENS)).startswith(prompts.SILENT):
        return blank
    lead = f"{prompts.SAYS} {says}{prompts.SO}"
    first = reader.chances(asking, prompts.VERDICTS, f"{lead} {reader.says(asking, lead)}{prompts.VERDICT}")
    found = prose.checked_alone(reader, extracts, says, language)
    if not found.lines:
        return replace(blank, kind="unclear", text=_UNTIED, doubtful=True)
    # The other judges get the document's own words, and not the model's report of them.
    own = provision(tools, found.lines[0])
    lines = sorted({line.place: line for line in (*own.core, *found.lines[:2])}.values(), key=lambda line: line.place)
    clause = " ".join(" ".join(line.words for line in lines).split())
    second = reader.chances(after(prompts.WANTED, f"{whose}Clause: {clause}\nWe want: {rule}"), prompts.GIVES)
    ((entails, contradicts),) = entailment([(clause, rule)], tools.runtimes, language) or [(0.0, 0.0)]
    figures = against(rule, says if found.claims else clause, language)
    kind, doubtful = _verdict(first, second, entails, contradicts, figures)
    if kind == "missing":
        return replace(blank, citations=Citations(lines[:1]).all(), note=_NEAREST, doubtful=doubtful)
    confirmed = found.claims and found.claims[0].supported and says.endswith((".", "。"))
    reason = says if confirmed else f"“{shorten(found.lines[0].text, _LONGEST, placeholder=' …')}”"
    reason += f" {figures.words}" if figures else ""
    limits = [one for one in own.conditions if one not in lines][:_LIMITS] if kind == "met" else []
    amended = Amendments(tools).doubt(lines, scope)
    note = amended or _DIVIDED * doubtful or _QUALIFIED * bool(limits)
    cited = Citations([*found.lines[:1], *lines, *limits]).all()
    return replace(blank, kind=kind, text=reason, citations=cited, note=note, doubtful=doubtful or bool(amended))


def _verdict(
    first: Sequence[float], second: Sequence[float], entails: float, contradicts: float, figures: Compared | None
) -> tuple[EntryKind, bool]:
    """From the model's two readings, the entailer and the figures; and whether a person should look."""
    met, broken, missing = ((one + other) / 2 for one, other in zip(first, second, strict=True))
    if entails >= SURE:
        kind: EntryKind = "met" if met >= 1 - SURE or (figures and figures.holds) else "unclear"
    elif contradicts >= SURE:
        kind = "not_met" if broken >= 1 - SURE else "missing" if missing > met else "unclear"
    else:
        kind = "met" if met > 0.5 else "missing" if missing > broken else "not_met" if broken > met else "unclear"
        short = contradicts > 0.5 or all(one[1] == max(one) for one in (first, second))
        if (kind == "met" and contradicts >= 1 - SURE) or (kind == "not_met" and not short):
            kind = "unclear"
    if figures and kind != "missing" and kind != ("met" if figures.holds else "not_met"):
        return ("unclear" if figures.holds else "not_met"), True
    agreed = {"met": min(met, entails), "not_met": max(broken, contradicts), "missing": missing}
    return kind, agreed.get(kind, 0.0) < SURE and not (figures and kind != "missing")


def _extracts(task: Task, reader: Reader, rule: str, scope: tuple[str, ...]) -> Extracts:
    """A rule is in its writer's words, so the document is searched in those that it might use itself."""
    tools = task.tools
    trace = begin(tools, Request(rule, scope))
    # A name or a year in a rule is what it asks for, and the clause that has another is the one to read.
    trace.queries = [replace(trace.queries[0], names=(), years=())]
    if not (gathered := parts_of(tools, trace)[0].gathered).evidence:
        return Extracts((), "")
    alike = most_alike(tools, gathered, reader.as_written(rule), trace)
    tokens = round(tools.settings.extract_tokens * task.trust.reach * _SHARE)
    return extracts_for(tools, gathered.query, [[line] for line in alike], tokens)


def _whose(document: Document, side: str, extracts: Extracts) -> str:
    """The side by the name that the clauses use."""
    if side and any(side in line.words for line in extracts.lines):
        return f"We are {side}.\n"
    roles = [term for term, party in document.card.parties if side.casefold() in f"{term} {party}".casefold()]
    return f"We are {roles[0] if roles else side}.\n" * bool(side)
