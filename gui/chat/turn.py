"""One question and its answer, from the first quote to the verdict."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QSpacerItem, QWidget

from engine.export.phrases import NEAREST, one_line
from engine.records import Answer, Citation
from engine.text.counts import counted, duration, step_kind
from gui.chat.explanation import show_explanation
from gui.chat.layout import legend_of
from gui.chat.plan import HowTaken
from gui.chat.prose import Prose
from gui.chat.quote import QuoteCard, source_tags
from gui.look.controls import STRETCH, Button, Glyph, column, empty, entry, label, row
from gui.look.notices import announce, callout
from gui.look.wording import shortened

_CARDS_AT_FIRST = 4
_ROWS_AT_FIRST = 2  # Under a calculation, where they are only examples.
_STEPS_IN_VIEW = 4
_LONGEST_HEADING = 1000
_WAITING = {
    "answer": "Searching your documents…",
    "summary": "Choosing what to read…",
    "draft": "Searching your documents…",
    "verification": "Checking it against your documents…",
}


def verdict(answer: Answer) -> tuple[str, str, str]:
    """The line above an answer: its words, icon and colour. It promises no more than the check can know."""
    unsupported = sum(sentence.support == "unsupported" for sentence in answer.sentences)
    contradicted = any(sentence.verdict == "contradicted" for sentence in answer.sentences)
    sources = "sources" if len(answer.citations) > 1 else "source"
    if answer.stopped:
        return "Stopped", "info", "muted"
    if answer.estimate_seconds is not None:
        return "Waiting for your go-ahead", "info", "muted"
    if answer.declined:
        return (
            "Waiting for a playbook" if answer.plan and answer.plan.operation == "review" else "Not answered",
            "info",
            "muted",
        )
    if answer.status == "not_found":
        return "Not found in your documents", "search", "muted"
    if answer.reason == "unsure":
        return "Not sure: no answer could be confirmed", "warning", "warning"
    if answer.status == "quotes":
        return "Quoted word for word", "document", "accent"
    if not answer.sentences:
        return "Not checked against your documents", "info", "muted"
    asides = sum(sentence.aside for sentence in answer.sentences)
    if answer.kind == "draft":
        matching, doubted = len(answer.sentences) - unsupported, unsupported - asides
        said = f"Draft: {counted(matching, 'sentence matches', 'sentences match')} the {sources}"
        return (f"{said}, {doubted} not confirmed", "warning", "warning") if doubted else (said, "edit", "muted")
    if asides:
        return "Drawn from a part of the text only", "warning", "warning"
    if answer.calculated and unsupported:
        return "Calculated, but check that this is what you asked", "warning", "warning"
    if answer.calculated:
        return f"Calculated from the {sources}", "check", "accent"
    if answer.basis == "listed":
        return "From your library", "document", "accent"
    if contradicted:
        whole = len(answer.sentences) == 1
        which = "Not supported" if whole else f"{unsupported} of {len(answer.sentences)} sentences not supported"
        return f"{which}: your documents say otherwise", "warning", "danger"
    if unsupported and answer.kind != "verification":
        return f"Not confirmed: check it against the {sources}", "warning", "warning"
    if unsupported and len(answer.sentences) == 1:
        return "Not supported by your documents", "warning", "warning"
    if unsupported:
        return (
            f"{unsupported} of {counted(len(answer.sentences), 'sentence')} not found in the {sources}",
            "warning",
            "warning",
        )
    return f"Matches the {sources}", "check", "accent"


class Turn(QWidget):
    cited = Signal(tuple, int)  # All the citations, and the position of the one to open.
    edit = Signal()
    copy = Signal()
    pin = Signal()
    export = Signal(str)
    tabulate = Signal(str)
    go_ahead = Signal()
    retake = Signal(str)  # The operation as which to take the request.
    carry_on = Signal()
    drafted = Signal(str)

    def __init__(self, question: str, kind: str = "answer") -> None:
        super().__init__()
        self.question, self.kind = question, kind
        self.answer: Answer | None = None
        self.citations: tuple[Citation, ...] = ()
        self.running, self.stopped = True, False
        self.cards: list[QuoteCard] = []
        self._retired: Mapping[str, str] = {}
        self._open: Citation | None = None
        heading = "Do the documents say this?" if kind == "verification" else shortened(question, _LONGEST_HEADING)
        title = label(heading, "heading" if len(heading) < 200 else "strong", select=True)
        self.edit_button = Button("Edit and ask again", self.edit.emit, "icon", "edit")
        self.edit_button.setEnabled(False)
        self.state = label(kind="muted")
        self._glyph = row()
        self._steps: dict[str, str] = {}  # The latest of each kind.
        self._trail = label(kind="small")
        self._trail.hide()
        self.prose = Prose()
        self.prose.hide()
        self._remarks, self._cards, self._tools = column(gap=6), column(gap=6), row(gap=0)
        top = row(title, self.edit_button, grow=title)
        top.setAlignment(self.edit_button, Qt.AlignmentFlag.AlignTop)
        status = row(self._glyph, self.state, gap=6, grow=self.state)
        self._taken = column()
        parts = (top, self._taken, self._trail, status, self.prose, self._remarks, self._cards, self._tools)
        body = column(*parts, STRETCH, gap=10)
        self._floor = QSpacerItem(0, 0)
        layout = row(body, gap=0, grow=body)
        layout.addSpacerItem(self._floor)
        self.setLayout(layout)
        self._layout = layout
        self.prose.cited.connect(self._cite)
        self._say(_WAITING[kind], "search", "muted")
        if kind == "verification":
            self.prose.add_unchecked(question)
            self.prose.show()

    def show_step(self, text: str) -> None:
        self._steps[step_kind(text)] = text
        self._say(text, "search", "muted")

    def show_quotes(self, citations: tuple[Citation, ...]) -> None:
        self.citations = citations
        self._say("Reading these passages…", "document", "muted")
        self._show_cards()

    def add_words(self, words: str) -> None:
        if self.prose.isHidden():
            self._say("Writing, not checked yet…", "edit", "muted")
            self.prose.show()
        self.prose.add_unchecked(words)

    def finish(self, answer: Answer, retired: Mapping[str, str] | None = None, live: bool = False) -> None:
        self.answer, self.citations, self._retired = answer, answer.citations, retired or {}
        self.running = False
        self._say(*verdict(answer))
        self.prose.show_answer(answer)
        self.prose.setVisible(bool(answer.text) and not (answer.reason == "unsure" and answer.citations))
        doubted = [sentence for sentence in answer.sentences if sentence.problem]
        for sentence in doubted:
            plain = len(answer.sentences) == 1 or answer.calculated or (answer.kind == "answer" and len(doubted) == 1)
            about = "" if plain else f"“{shortened(sentence.text, 60)}” "
            self._remarks.addWidget(callout(about + sentence.problem, warning=True))
        if notes := (*legend_of(answer), *answer.notes):
            self._remarks.addWidget(label("\n".join(notes), "muted", select=True))
        if answer.plan:
            self._taken.addWidget(HowTaken(answer.plan, self.question, self.retake.emit))
        self._show_offers(answer, live)
        self._show_cards()
        if answer.estimate_seconds is None:
            self._show_tools(answer)
        self.edit_button.setEnabled(True)
        if live:
            announce(self, f"{self.state.text()}. {answer.text}")

    def stop(self) -> None:
        """What the engine had by then may still come to `finish`."""
        self.running, self.stopped = False, True
        self._say("Stopped", "info", "muted")
        self.prose.setVisible(self.kind == "verification")
        self.edit_button.setEnabled(True)

    def fail(self, message: str) -> None:
        self.running = False
        self._say("No answer", "warning", "warning")
        self.prose.setVisible(self.kind == "verification")
        self._remarks.addWidget(callout(message, warning=True))
        self.edit_button.setEnabled(True)

    def set_floor(self, height: int) -> None:
        """Be at least this tall. A minimum height would do the opposite, and let wrapped text be squeezed."""
        self._floor.changeSize(0, height, QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Minimum)
        self._layout.invalidate()

    def mark_retired(self, retired: Mapping[str, str]) -> None:
        if any(retired.get(one.document_id) != self._retired.get(one.document_id) for one in self.citations):
            self._retired = retired
            self._show_cards()

    def mark_open(self, citation: Citation | None) -> None:
        self._open = citation
        for card in self.cards:
            card.setChecked(card.citation is citation)

    def _say(self, text: str, glyph: str, tone: str) -> None:
        empty(self._glyph)
        self._glyph.addWidget(Glyph(glyph, tone, 15))
        self.state.setText(text)
        taken = [step for step in self._steps.values() if self.running and step != text][-_STEPS_IN_VIEW:]
        self._trail.setText("\n".join(taken))
        self._trail.setVisible(bool(taken))

    def _cite(self, number: int) -> None:
        if positions := [index for index, one in enumerate(self.citations) if one.id == number]:
            self.cited.emit(self.citations, positions[0])

    def _quoted(self, citation: Citation) -> bool:
        """Whether the answer shows its words already."""
        if not self.answer or self.answer.basis == "none":
            return False
        quotes = [one.text for one in self.answer.sentences if one.role != "answer"]
        quotes += [self.answer.text] * (self.answer.status == "quotes")
        return any(one_line(citation.quote) in one_line(quote) for quote in quotes)

    @property
    def _folded(self) -> bool:
        """A written answer is read first, and under it stand only the names of its documents."""
        answer = self.answer
        return bool(answer and answer.kind != "verification" and answer.status == "answered" and not answer.calculated)

    def _first_cards(self) -> list[Citation]:
        """The best few. One whose words stand above must add a document's name, and a warning is never folded away."""
        shown: list[Citation] = []
        named = set()
        most = _ROWS_AT_FIRST if self.answer and self.answer.calculated else _CARDS_AT_FIRST
        for one in self.citations:
            tags = source_tags(one, self._retired.get(one.document_id))
            new = (one.document_id, *tags) not in named
            if (new and tags) or (len(shown) < most and (new or not (self._folded or self._quoted(one)))):
                shown.append(one)
                named.add((one.document_id, *tags))
        return shown

    def _show_cards(self, everything: bool = False) -> None:
        empty(self._cards)
        shown = self.citations if everything else self._first_cards()
        folded = self._folded and not everything
        self.cards = [
            QuoteCard(one, self._retired.get(one.document_id), not self._quoted(one), folded) for one in shown
        ]
        if shown and self.answer and self.answer.basis == "none":
            self._cards.addWidget(label(NEAREST, "small"))
        for card in self.cards:
            card.clicked.connect(partial(self._cite, card.citation.id))
            self._cards.addWidget(card)
        if more := len(self.citations) - (0 if folded else len(shown)):
            words = f"Show {counted(more, 'quote' if folded else 'more source')}"
            button = Button(words, partial(self._show_cards, True), "link")
            self._cards.addLayout(row(button, STRETCH))
        self.mark_open(self._open)

    def _show_offers(self, answer: Answer, live: bool) -> None:
        offers = []
        if answer.estimate_seconds is not None:
            offers.append(Button("Go ahead" if live else "Estimate again", self.go_ahead.emit, "primary", "play"))
        if answer.whole_seconds is not None and live:
            offers.append(
                Button(f"Read all of it ({duration(answer.whole_seconds)})", self.go_ahead.emit, glyph="play")
            )
        if answer.kind == "draft" and answer.sentences:
            offers.append(Button("Edit in Draft", partial(self.drafted.emit, answer.text), "primary", "edit"))
        if answer.plan and answer.plan.operation == "chronology":
            offers.append(Button("Open in Timeline", self.carry_on.emit, glyph="route"))
        if answer.plan and answer.plan.operation == "review" and answer.declined:
            offers.append(Button("Choose a playbook", self.carry_on.emit, "primary", "shield"))
        if column := answer.table_column:
            kind = "plain" if offers or answer.status == "answered" else "primary"
            offers.append(Button("Ask every document in a table", partial(self.tabulate.emit, column), kind, "table"))
        if offers:
            self._remarks.addLayout(row(*offers, STRETCH))

    def _show_tools(self, answer: Answer) -> None:
        def copy() -> None:
            self.copy.emit()
            copy_button.say("Copied")
            QTimer.singleShot(1500, copy_button, lambda: copy_button.say("Copy"))

        def formats(menu: QMenu) -> None:
            entry(menu, "As a Word document…", partial(self.export.emit, ".docx"))
            entry(menu, "As PDF…", partial(self.export.emit, ".pdf"))
            entry(menu, "As Markdown…", partial(self.export.emit, ".md"))

        copy_button = Button("Copy", copy, "quiet", "copy")
        copy_button.setToolTip("Copy with citations")
        self._tools.addWidget(copy_button)
        self._tools.addWidget(Button("Pin", self.pin.emit, "quiet", "pin"))
        self._tools.addWidget(Button("Export", kind="quiet", glyph="export").opens(formats))
        if explanation := answer.explanation:
            self._tools.addWidget(
                Button("How this was found", partial(show_explanation, self, explanation), "quiet", "route")
            )
        self._tools.addStretch(1)
