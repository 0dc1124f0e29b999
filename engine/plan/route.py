"""Gives a question to the first plan that takes it, or else to the ordinary answer."""

from collections.abc import Callable

from engine.answer.ask import ask
from engine.plan.every import every_document
from engine.plan.task import Events, Task
from engine.search.search import check_question

# Each returns None for a question that is not of its kind, and tells so from its grammar, without a model or a search.
_PLANS: tuple[Callable[[Task], Events | None], ...] = (every_document,)


def answer(task: Task) -> Events:
    check_question(task.request.question)
    for plan in () if task.quotes_only else _PLANS:
        if events := plan(task):
            return events
    return ask(task.bench, task.request, task.quotes_only, task.stop, task.prefer)
