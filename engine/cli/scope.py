"""From --in, --collection and the filters to document ids."""

from argparse import Namespace
from collections.abc import Sequence

from engine.cli.terminal import Terminal
from engine.export.phrases import one_line
from engine.library.library import Library
from engine.library.records import Document
from engine.matter.filters import Filter
from engine.text.counts import counted
from models.trouble import Trouble

_MOST_OFFERED = 20


def scope_of(
    library: Library, args: Namespace, terminal: Terminal, names: Sequence[str] = ()
) -> tuple[str, ...] | None:
    """None, the whole library, only when nothing is asked for. `names` replace --in and --collection."""
    ids = named(library, names) if names else named(library, args.names, args.collections)
    wanted = Filter(
        tuple(args.tags), tuple(args.folders), tuple(args.kinds), tuple(args.parties), args.first, args.last
    )
    if not wanted:
        return ids
    _require_known(wanted, library.documents())
    documents = library.documents() if ids is None else list(filter(None, map(library.document, ids)))
    if undated := wanted.undated(documents):
        advice = '"stackroom correct NAME date DATE" gives one.'
        terminal.tell(f"Left out, because no date is known: {counted(undated, 'document')}. {advice}", "yellow")
    ids = tuple(one.id for one in documents if wanted.holds(one))
    if not ids:
        terminal.tell("No document meets all of these filters.", "yellow")
    return ids


def named(library: Library, names: Sequence[str], collections: Sequence[str] = ()) -> tuple[str, ...] | None:
    """None only when nothing is named: an empty collection is an empty scope."""
    if not names and not collections:
        return None
    ids = [library.resolve(name).id for name in names]
    known = library.collections.all() if collections else {}
    for name in collections:
        if name not in known:
            advice = f"There are: {', '.join(known)}." if known else '"stackroom add PATH --collection NAME" makes one.'
            raise Trouble(f'There is no collection called "{name}". {advice}')
        ids += known[name]
    return tuple(dict.fromkeys(ids))


def _require_known(wanted: Filter, documents: Sequence[Document]) -> None:
    """A slip of the keyboard must not pass for "your documents do not say"."""
    parts = {
        "tags": ("has the tag", {tag for one in documents for tag in one.tags}),
        "folders": ("is in the folder", {"/".join(one.folders) for one in documents}),
        "kinds": ("is of the kind", {one.kind for one in documents}),
        "parties": ("has the party", {name for one in documents for _, name in one.parties}),
    }
    for part, (phrase, known) in parts.items():
        for value in getattr(wanted, part):
            if not any(map(Filter(**{part: (value,)}).holds, documents)):  # type: ignore[arg-type]
                offered = sorted(known - {""}, key=str.casefold)
                more = " and others" * (len(offered) > _MOST_OFFERED)
                advice = f"There are: {'; '.join(offered[:_MOST_OFFERED])}{more}." if offered else "Leave it out."
                raise Trouble(one_line(f'No document {phrase} "{value}". {advice}'))
