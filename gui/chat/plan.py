"""How a request was taken, and the other ways to take it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from engine.export.phrases import WAYS, how_taken
from engine.records import Operation, Plan
from gui.look.controls import Button, entry, label, row
from gui.look.wording import shortened

_LONGEST = 240


class HowTaken(QWidget):
    def __init__(self, plan: Plan, typed: str, retake: Callable[[Operation], object]) -> None:
        super().__init__()

        def ways(menu: QMenu) -> None:
            for operation, words in WAYS.items():
                entry(menu, words, partial(retake, operation), enabled=operation != plan.operation)

        self.words = label(shortened(how_taken(plan, typed), _LONGEST), "small", select=True)
        instead = plan.instead if plan.instead in WAYS else "each" if plan.instead else None
        buttons = [Button(f"{WAYS[instead]} instead", partial(retake, instead), "link")] if instead else []
        buttons.append(Button("Other ways" if instead else "Change", kind="link").opens(ways))
        self.setLayout(row(self.words, *buttons, gap=10, grow=self.words))
