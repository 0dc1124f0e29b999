"""The notice of figures that were not read."""

from contextlib import closing
from dataclasses import replace

from engine.records import Answer, Done
from engine.tasks.task import Events, Task


def noting_figures(task: Task, events: Events) -> Events:
    with closing(events):
        for event in events:
            if isinstance(event, Done):
                event = Done(replace(event.answer, notes=(*event.answer.notes, *_unread_near(task, event.answer))))
            yield event


def _unread_near(task: Task, answer: Answer) -> list[str]:
    """On a cited page or next to it, since a figure often floats away from the text about it."""
    library, notes = task.tools.library, {}
    for citation in answer.citations:
        document = library.searchable().get(citation.document_id)
        for number in {*document.pending_figure_pages, *document.unread_figure_pages} if document else ():
            if abs(number - citation.page) <= 1:
                for figure in (page := library.page(citation.document_id, number)).unread_figures[:2]:
                    what = f"The figure “{figure.caption}”" if figure.caption else "A figure"
                    state = "has yet to be read" if figure.pending else "could not be read in full"
                    notes[f"{what} in {citation.name}, {page.place_of(0)}, {state}. It may bear on this."] = 1
    return list(notes)[:3]
