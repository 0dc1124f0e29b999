"""Gives a question to the first plan that takes it, or else to the ordinary answer."""

from collections.abc import Callable

from engine.search.search import check_question
from engine.tasks.amended import noting_amendments
from engine.tasks.ask import ask
from engine.tasks.calculate import calculate, suits
from engine.tasks.changes import changes
from engine.tasks.charts import noting_figures
from engine.tasks.compare import comparison
from engine.tasks.each import every_document
from engine.tasks.holdings import holdings
from engine.tasks.task import Events, Task
from engine.tasks.write import writing

# Each returns None for a question that is not of its kind, and tells so from its grammar, without a model or a search.
_PLANS: tuple[Callable[[Task], Events | None], ...] = (
    holdings,
    changes,
    writing,
    every_document,
    comparison,
)


def answer(task: Task) -> Events:
    check_question(task.request.question)
    return noting_figures(task, noting_amendments(task, _routed(task)))


def _routed(task: Task) -> Events:
    if not task.quotes_only:
        for plan in _PLANS:
            if events := plan(task):
                return (yield from events)
        if suits(task) and (yield from calculate(task)):
            return None
    return (yield from ask(task.tools, task.request, task.quotes_only, task.stop, task.prefer))
