"""The dialog "How this was found"."""

from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidget, QTreeWidgetItem, QWidget

from engine.search.records import Candidate, Explanation
from engine.text.counts import counted
from gui.look.controls import STRETCH, Item, Segments, label, row
from gui.look.dialogs import Dialog, report
from gui.look.wording import shortened


def show_explanation(parent: QWidget, explanation: Explanation) -> None:
    preferred = ", ".join(one.name for one in explanation.preferred)
    facts: list[Item] = [
        label("Searched for: " + shortened("; ".join(explanation.understood), 400), select=True),
        label(
            f"Documents preferred: {shortened(preferred, 300) or 'none, the question names no document'}", select=True
        ),
    ]
    stages = QTreeWidget()
    stages.setAccessibleName("Stages of the search")
    stages.setHeaderLabels(["Stage and its candidates", "Score", "Time"])
    stages.setMinimumHeight(280)
    stages.header().setStretchLastSection(False)
    stages.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for stage in explanation.stages:
        found = f" ({counted(len(stage.candidates), 'candidate')})" if stage.candidates else ""
        name = stage.name[:1].upper() + stage.name[1:]
        item = QTreeWidgetItem(stages, [name + found, "", f"{stage.seconds * 1000:,.0f} ms"])
        item.addChildren([_candidate(one) for one in stage.candidates])
    pages, tabs = QStackedWidget(), Segments("Stages", "Exact prompt")
    pages.addWidget(stages)
    pages.addWidget(report("Exact prompt", explanation.prompt or "Nothing was sent to the writing model."))
    tabs.chosen.connect(pages.setCurrentIndex)
    dialog = Dialog(parent, "How this was found", *facts, row(tabs, STRETCH), pages, width=680, grow=pages)
    dialog.offer("Close", default=True).setFocus()
    dialog.open()


def _candidate(candidate: Candidate) -> QTreeWidgetItem:
    page = f", page {candidate.page}" if candidate.page else ""
    return QTreeWidgetItem([candidate.name + page, f"{candidate.score:.3f}", ""])
