"""facts, correct and tag."""

from argparse import Namespace

from engine.cli import shapes
from engine.cli.opening import open_engine
from engine.cli.terminal import Terminal
from engine.export.phrases import FACT_TITLES, cited_place, fact_origin, fact_text, one_line
from engine.library.library import Library
from engine.library.records import FACTS, RELATIONS, Document
from engine.matter.facts import facts_of
from engine.review import corrections
from engine.text.counts import counted

_INDENT = 2 + max(map(len, FACT_TITLES.values()))


def facts(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        _show(terminal, engine.library, engine.library.resolve(args.name))
    return 0


def correct(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        library, fact = engine.library, args.fact.replace("-", "_")
        document = library.resolve(args.name)
        values = [library.resolve(name).id for name in args.values] if fact in RELATIONS else args.values
        corrections.correct(library, document.id, fact, None if args.reset else values)
        _show(terminal, library, library.resolve(document.id))
    return 0


def tag(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        library = engine.library
        ids = list(dict.fromkeys(library.resolve(name).id for name in args.names))
        library.labels.tag(ids, args.add, args.remove)
        documents = [library.resolve(key) for key in ids]
    if terminal.as_json:
        terminal.json({"documents": [shapes.identity(one) | {"tags": one.tags} for one in documents]})
    else:
        terminal.columns(("Document", "Tags"), [(one.name, ", ".join(one.tags) or "(none)") for one in documents])
    return 0


def _show(terminal: Terminal, library: Library, document: Document) -> None:
    found = facts_of(library, document)
    if terminal.as_json:
        listed = [shapes.fact_json(one, library.document(one.document_id)) for one in found]
        terminal.json(
            shapes.identity(document) | {"facts": listed, "corrected": document.corrected, "tags": document.tags}
        )
        return
    terminal.say(one_line(document.name), "bold")
    for name in FACTS:
        own = [one for one in found if one.name == name]
        if not own and (name not in RELATIONS or name in document.corrected):
            none = "None (corrected by you)" if name in document.corrected else "Not found"
            terminal.say(f"{FACT_TITLES[name]:{_INDENT}}{none}")
        for at, fact in enumerate(own):
            origin = f" ({fact_origin(fact).lower()})" if fact_origin(fact) else ""
            terminal.say(f"{'' if at else FACT_TITLES[name]:{_INDENT}}{one_line(fact_text(fact))}{origin}")
            if fact.citation and not (own[at + 1 :] and own[at + 1].citation == fact.citation):
                terminal.say(one_line(f"{cited_place(fact.citation)}: “{fact.citation.quote}”"), "dim", _INDENT + 2)
    if document.tags:
        terminal.say(f"{'Tags':{_INDENT}}{one_line(', '.join(document.tags))}")
    if document.state not in ("searchable", "complete"):
        terminal.tell(f"It has not been read ({document.state}), so its text has given no facts.", "yellow")
    elif unread := len(document.pending_pages) + len(document.unread_pages):
        terminal.tell(f"Not seen, because unread so far: {counted(unread, 'page')}.", "yellow")
