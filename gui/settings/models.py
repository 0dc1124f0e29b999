"""The Models page of Settings."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QRadioButton, QWidget

from gui.exports import with_leave
from gui.library.shelf import Shelf
from gui.link.remote import ENGINE, HOST, MODELS
from gui.look import dialogs
from gui.look.controls import STRETCH, Button, Glyph, column, empty, label, panel, row, rule
from gui.look.theme import preferences, prefers_thorough
from gui.look.wording import size
from gui.settings.installer import Installer
from gui.settings.welcome import PURPOSES

if TYPE_CHECKING:
    from models.store.elsewhere import Found
    from models.store.installed import Offer


class ModelsPage(QWidget):
    def __init__(self, shelf: Shelf, installer: Installer) -> None:
        super().__init__()
        self._shelf, self._installer = shelf, installer
        self._busy = False
        self.quick = quick = QRadioButton("Quick: reads a few passages for each answer")
        self.thorough = QRadioButton("Thorough: searches deeper and reads more, which takes longer")
        (self.thorough if prefers_thorough() else quick).setChecked(True)
        self.thorough.toggled.connect(self._set_thorough)
        self.device = label("", "muted")
        self._writers, self._others = column(gap=0), column(gap=8)
        self._held = column(gap=0)
        self._elsewhere = panel(column(label("Already on this computer", "strong"), panel(self._held, "card")))
        self._elsewhere.hide()
        self._measure = Button("Time this computer again", self._measure_again, "link")
        self.advanced = Button("Advanced", self._toggle_advanced, "link", "right")
        folder = Button("Add a model folder…", self._choose_folder)
        self._advanced = panel(
            column(self._others, row(folder, Button("Export the models in use…", self._export), STRETCH), gap=12)
        )
        self._advanced.hide()
        hint = label("Or drop a GGUF file or a model bundle here.", "muted")
        self.setLayout(
            column(
                label("Answers", "strong"),
                quick,
                self.thorough,
                self.device,
                8,
                row(label("The model that writes answers", "strong", wrap=False), STRETCH, self._measure),
                panel(self._writers, "card"),
                self._elsewhere,
                row(Button("Add from a file…", partial(installer.choose_file, self)), hint, gap=12, grow=hint),
                4,
                row(self.advanced, STRETCH),
                self._advanced,
                STRETCH,
            )
        )
        shelf.models_changed.connect(self.refresh)
        installer.changed.connect(lambda: self.refresh() if self._busy != bool(installer.doing) else None)

    def refresh(self) -> None:
        if not self._shelf.models:
            return
        self._busy = bool(self._installer.doing)
        self._shelf.bridge.call(
            ENGINE.runtimes.device,
            then=lambda name: self.device.setText(f"Running on: {name}"),
            failed=self.device.setText,
        )
        self._shelf.bridge.call(MODELS.held_elsewhere, then=self._list_held)
        self._measure.setEnabled(not self._installer.measuring)
        self._measure.say("Timing this computer…" if self._installer.measuring else "Time this computer again")
        empty(self._writers)
        empty(self._others)
        offers = sorted(
            self._shelf.models.offers, key=lambda offer: (not offer.installed, not offer.recommended, not offer.fits)
        )
        for role, purpose in PURPOSES.items():
            lines = self._writers if role == "chat" else column(gap=0)
            for offer in (offer for offer in offers if offer.role == role):
                if lines.count():
                    lines.addWidget(rule())
                lines.addWidget(self._line(offer))
            if role != "chat" and lines.count():
                self._others.addWidget(label(purpose, "strong"))
                self._others.addWidget(panel(lines, "card"))

    def _line(self, offer: Offer) -> QWidget:
        assert self._shelf.models
        advice = "Too much for this computer" if not offer.fits else "Recommended" * offer.recommended
        facts = [
            advice,
            f"First word in about {offer.wait_seconds:.0f} s" if offer.wait_seconds and offer.fits else "",
            f"Needs {size(offer.memory_bytes)}",
            offer.licence,
        ]
        words = column(
            label(offer.name, "strong"),
            label(offer.summary, "muted"),
            label(" · ".join(filter(None, facts)), "small"),
            gap=1,
        )
        buttons = []
        if offer.installed and not offer.chosen:
            buttons.append(Button("Delete", partial(self._delete, offer), "quiet"))
            buttons.append(Button("Use", partial(self._installer.use, offer.name)))
        elif not offer.installed and self._shelf.models.download_allowed:
            writes = offer.role == "chat"  # Another search model would call for a rebuilt index, so it is only fetched.
            use = partial(self._installer.use, offer.name) if writes else None
            text = f"Download{' and use' * writes} ({size(offer.download_bytes)})"
            buttons.append(Button(text, partial(self._installer.download, [offer.name], use)))
        for button in buttons:
            button.setAccessibleName(f"{button.text()} {offer.name}")
            button.setEnabled(not self._busy)
        state = [Glyph("check", "accent"), label("In use", "strong", wrap=False)] if offer.chosen else buttons
        return panel(
            row(words, *(state or [label("Not installed", "muted", wrap=False)]), margins=(14, 9, 14, 9), grow=words)
        )

    def _list_held(self, held: list[Found]) -> None:
        empty(self._held)
        for found in held:
            if self._held.count():
                self._held.addWidget(rule())
            words = column(
                label(found.name, "strong"), label(f"From {found.program} · {size(found.size)}", "small"), gap=1
            )
            button = Button("Copy and use", partial(self._installer.install, [found.path]))
            button.setAccessibleName(f"Copy and use {found.name}")
            button.setEnabled(not self._busy)
            self._held.addWidget(panel(row(words, button, margins=(14, 9, 14, 9), grow=words)))
        self._elsewhere.setVisible(bool(held))

    def _measure_again(self) -> None:
        self._installer.measure(afresh=True)
        self.refresh()

    def _set_thorough(self, thorough: bool) -> None:
        preferences().setValue("thorough", thorough)
        self._shelf.bridge.call(HOST.set_thorough, thorough)

    def _toggle_advanced(self) -> None:
        self._advanced.setVisible(self._advanced.isHidden())
        self.advanced.say("Advanced", "right" if self._advanced.isHidden() else "down")

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a model's folder"):
            self._installer.install([folder])

    def _export(self) -> None:
        from models.store.bundle_parts import SUFFIX

        def done(parts: list[Path]) -> None:
            names = " and ".join(part.name for part in parts)
            then = "drop it" if len(parts) == 1 else "with the parts in one folder, drop any of them"
            dialogs.tell(self, "Saved", f"Carry {names} to another computer, and {then} on Stackroom there.")

        def write(out: Path, replace: bool) -> None:
            dialogs.wait(self, "Writing the bundle…", bridge, MODELS.export, out, replace, then=done)

        bridge = self._shelf.bridge
        out = dialogs.choose_target(self, "Export the models", "Stackroom models", "Model bundle", SUFFIX)
        with_leave(self, bridge, out, write)

    def _delete(self, offer: Offer) -> None:
        def delete() -> None:
            self._shelf.bridge.call(MODELS.remove, offer.name, then=lambda _: self._shelf.load_models())

        text = "Its files are deleted from this computer. You can download or add it again."
        dialogs.confirm(self, f"Delete {offer.name}?", text, "Delete", delete, danger=True)
