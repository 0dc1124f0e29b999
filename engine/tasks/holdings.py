"""Questions about the library itself. Each file is listed with all that might be asked of it."""

from collections import Counter
from datetime import datetime
from pathlib import PurePath

from engine.library.records import Document
from engine.plan.meant import Order, meant_by
from engine.search.search import in_scope
from engine.tasks.task import Events, Lines, Task
from engine.text.counts import counted

_MOST_NAMED, _FEW = 200, 5


def holdings(task: Task) -> Events:
    documents = in_scope({one.id: one for one in task.tools.library.documents()}, task.request)
    lines, order = Lines(), meant_by(task.reader, task.question)
    notes = ["This comes from the library's list of files, not from their text."]
    if isinstance(order, Order) and (shown := order.of(documents)):
        among = f", of the {len(shown):,} for which that is known" * (len(shown) < len(documents))
        leaders = [one.name for one in shown if order.key(one) == order.key(shown[0])]
        level = f" {counted(len(leaders) - 1, 'other is', 'others are')} level with it." * (len(leaders) > 1)
        lines.add(f"{leaders[0]} {order.first}{among}.{level}")
        shown = shown[:_FEW]
    else:
        shown = sorted(documents, key=lambda one: one.name.casefold())[:_MOST_NAMED]
        kinds = Counter(PurePath(one.name).suffix[1:].upper() or "other" for one in documents).most_common()
        which = f" ({', '.join(f'{count:,} {kind}' for kind, count in kinds)})" * bool(kinds)
        where = "in your library" if task.request.scope is None else "chosen"
        pages = counted(sum(one.pages for one in documents), "page")
        lines.add(f"{counted(len(documents), 'document')} {where}{which}, with {pages}.")
        if len(shown) < len(documents):
            notes.append(f"Only the first {len(shown)} are named here. The list of documents has them all.")
    for one in shown:
        lines.add(f"• {one.name} ({_about(one)})")
    yield task.done(lines.answer(notes, shown))


def _about(document: Document) -> str:
    read = document.state in ("searchable", "complete")
    facts = [counted(document.pages, "page") if read else f"not read: {document.state}"]
    facts += [f"dated {document.card.date}"] * bool(document.card.date)
    return ", ".join((*facts, f"added {datetime.fromtimestamp(document.added).astimezone():%Y-%m-%d}"))
