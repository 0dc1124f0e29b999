"""Turns the state of the library and the models into notices, each with the one thing to do about it."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.library.records import NO_SEARCH_MODEL
from engine.library.store.folder import cloud_warning
from gui.library.shelf import Shelf
from gui.link.remote import ENGINE
from gui.look import dialogs
from gui.look.controls import Action
from gui.look.notices import Notices
from gui.look.wording import size
from gui.settings.installer import Installer

_NO_MODELS = "Without models, Stackroom searches by keyword and answers with quotes."
_REBUILD = (
    "Every document is prepared again for the chosen search model. "
    "That can take a while, and search keeps working as it does now until it is done."
)


class Advice(QObject):
    def __init__(
        self, window: QWidget, shelf: Shelf, notices: Notices, installer: Installer, get_models: Action
    ) -> None:
        super().__init__(window)
        self._window, self._shelf, self._notices, self._installer = window, shelf, notices, installer
        self._get_models = get_models
        shelf.status_changed.connect(self._on_library)
        shelf.models_changed.connect(self._on_models)
        installer.changed.connect(self._on_models)
        installer.installed.connect(notices.say)
        shelf.notice.connect(lambda text: notices.post("engine", text, warning=True))
        restarted = "Stackroom's engine stopped unexpectedly and was started again. Nothing was lost."
        shelf.bridge.restarted.connect(lambda: notices.post("engine", restarted, warning=True))
        notices.post("cloud", cloud_warning(shelf.bridge.folder), warning=True)

    def _on_library(self) -> None:
        if status := self._shelf.status:
            post, progress = self._notices.post, status.progress
            # That there is no search model is said by the notice on the models, or by their progress.
            trouble = None if progress.trouble == NO_SEARCH_MODEL else progress.trouble
            post("writing", status.read_only or trouble, warning=True)
            post("outdated", status.outdated, "Read them again", self._reread)
            post("stale", status.stale, "Rebuild…", self._offer_rebuild)
            post("language", status.suggestion, "Use it…", self._offer_multilingual, lasting=True)

    def _on_models(self) -> None:
        models, text = self._shelf.models, None
        unbuilt = models.llama.failure if models and models.llama else ""  # No download mends that.
        failure = unbuilt or self._installer.failure
        if self._installer.doing:
            text = None  # Arrivals tells.
        elif failure:
            text = failure
        elif models and not models.has("chat"):
            text = "Without a chat model, Stackroom answers with quotes." if models.has("embedder") else _NO_MODELS
        elif models and models.missing:
            text = "Some models are missing, so search and checking are weaker than they could be."
        self._notices.post("models", text, "Get the models", None if unbuilt else self._get_models, bool(failure))

    def _reread(self) -> None:
        self._shelf.bridge.call(ENGINE.indexer.reread)

    def _offer_rebuild(self) -> None:
        dialogs.confirm(self._window, "Rebuild the index?", _REBUILD, "Rebuild", self._rebuild)

    def _rebuild(self) -> None:
        self._shelf.bridge.call(ENGINE.indexer.reembed, then=lambda _: self._shelf.load_models())

    def _offer_multilingual(self) -> None:
        if not (models := self._shelf.models):
            return
        offers = [one for one in models.offers if one.role == "embedder" and one.multilingual]
        offer = next((one for one in offers if one.installed), offers[0])

        def switch() -> None:
            self._shelf.bridge.call(ENGINE.store.use, offer.name, then=lambda _: self._rebuild())

        title = f"Use {offer.name}?"
        if offer.installed:
            dialogs.confirm(self._window, title, _REBUILD, "Switch and rebuild", switch)
        elif models.download_allowed:
            text = f"It is downloaded once ({size(offer.download_bytes)}, {offer.licence}). {_REBUILD}"
            download = partial(self._installer.download, [offer.name], switch)
            dialogs.confirm(self._window, title, text, "Download and rebuild", download)
        else:
            text = f"Ask for a model bundle with {offer.name}, and drop it on this window."
            dialogs.tell(self._window, "Downloading is switched off on this computer", text)
