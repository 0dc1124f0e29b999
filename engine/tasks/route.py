"""Gives a question to the first plan that takes it, or else to the ordinary answer."""

from collections.abc import Callable

from engine.search.search import check_question
from engine.tasks.amended import noting_amendments
from engine.tasks.ask import ask
from engine.tasks.calculate import Calculator
from engine.tasks.changes import changes
from engine.tasks.charts import Charts, noting_figures
from engine.tasks.compare import comparison
from engine.tasks.each import every_document
from engine.tasks.holdings import holdings
from engine.tasks.task import Events, Task

# Each returns None for a question that is not of its kind, and tells so from its grammar, without a model or a search.
_PLANS: tuple[Callable[[Task], Events | None], ...] = (
    holdings,
    changes,
    every_document,
    comparison,
)


def answer(task: Task) -> Events:
    check_question(task.request.question)
    return noting_figures(task, noting_amendments(task, _routed(task)))


def _routed(task: Task) -> Events:
    if task.quotes_only:
        return ask(task.tools, task.request, True, task.stop, task.prefer)
    charts, calculator = Charts(task), Calculator(task)
    if charts.settled or (charts.any_fit and calculator.has_chart):
        return charts.answer()

    def otherwise() -> Events:
        for plan in _PLANS:
            if events := plan(task):
                return events
        return calculator.beside(charts.beside(ask(task.tools, task.request, False, task.stop, task.prefer)))

    return calculator.from_table(otherwise) if calculator.has_table else otherwise()
