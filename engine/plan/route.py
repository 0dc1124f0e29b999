"""Gives a question to the first plan that takes it, or else to the ordinary answer."""

from collections.abc import Callable

from engine.answer.ask import ask
from engine.plan.amended import noting_amendments
from engine.plan.calculated import Calculator
from engine.plan.changes import changes
from engine.plan.charts import Charts, noting_figures
from engine.plan.compare import comparison
from engine.plan.every import every_document
from engine.plan.holdings import holdings
from engine.plan.task import Events, Task
from engine.plan.writing import writing
from engine.search.search import check_question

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
