"""What can be done about an open library's passphrase: set it, change it, take it away, and lock."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine.library.store import keys
from engine.library.store.folder import is_encrypted
from engine.library.store.keys import Key
from engine.processes.dumps import forbid_dumps
from gui.library.libraries import library_name
from gui.library.shelf import Shelf
from gui.link.remote import remote
from gui.lock import forms
from gui.lock.idle import IdleWatch
from gui.look import dialogs
from gui.look.controls import label
from gui.look.notices import Notices, callout
from gui.look.wording import shortened

if TYPE_CHECKING:
    from gui.lock.service import LockService

LOCK: LockService = remote("gui.lock.service:LockService")
PURPOSE = "With a passphrase, someone who finds this computer or a backup cannot read the library."
_OFFER = "This library has no passphrase. Set one before you add documents, and it never holds them unencrypted."
_EXPOSED = (
    "This library has no passphrase, so anyone who can read its folder could read the text of “{}” without its "
    "password. A passphrase encrypts the whole library."
)
_DECRYPT = "Anyone who can read the library's folder will be able to read your documents and conversations."


class Lock(QObject):
    changed = Signal()
    locking = Signal()  # The window must go, and with it the engine and the key.

    def __init__(self, window: QWidget, shelf: Shelf, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._shelf, self._bridge, self._notices = window, shelf, shelf.bridge, notices
        self._idle = IdleWatch(self, self._working)
        self._idle.idle.connect(self.locking)
        shelf.status_changed.connect(self._on_status)
        self._take(self._bridge.key)

    @property
    def encrypted(self) -> bool:
        return self._bridge.key is not None

    def lock_now(self) -> None:
        if self.encrypted:
            self.locking.emit()
        else:
            self.encrypt()

    def encrypt(self, refusal: str = "Cancel") -> None:
        above = label(PURPOSE), callout(keys.NO_WAY_BACK, warning=True)
        forms.ask_new_passphrase(self._window, "Set a passphrase", "Next", self._encrypt, *above, refusal=refusal)

    def protect(self, file: str, read: Callable[[], object]) -> None:
        """Has a locked document `read` once the library is encrypted, or the user has said to do without."""
        above = label(_EXPOSED.format(shortened(file, 60))), callout(keys.NO_WAY_BACK, warning=True)
        encrypt, instead = partial(self._encrypt, then=read), ("Keep it unencrypted", read)
        forms.ask_new_passphrase(self._window, "Set a passphrase first", "Next", encrypt, *above, instead=instead)

    def _encrypt(self, passphrase: str, then: Callable[[], object] = lambda: None) -> None:
        def convert(recovery_key: str | None) -> None:
            self._shelf.pause("")
            title, follow = "Encrypting the library…", self._shelf.follow
            dialogs.wait(
                self._window, title, self._bridge, LOCK.encrypt, passphrase, recovery_key, then=done, always=follow
            )

        def done(key: Key) -> None:
            self._take(key)
            then()
            if self._shelf.documents:
                dialogs.tell(self._window, "The library is encrypted", keys.EARLIER_COPIES)
            else:
                self._notices.say("The library is encrypted.")

        self._offer_recovery_key(convert, partial(convert, None))

    def decrypt(self) -> None:
        def convert(_: Key, passphrase: str) -> None:
            self._shelf.pause("")
            title, follow = "Decrypting the library…", self._shelf.follow
            dialogs.wait(self._window, title, self._bridge, LOCK.decrypt, passphrase, then=done, always=follow)

        def done(_: None) -> None:
            self._take(None)
            dialogs.tell(self._window, "The passphrase is removed", "The library is no longer encrypted.")

        self._prove("Remove the passphrase", "Remove", _DECRYPT, convert)

    def change_passphrase(self) -> None:
        def choose(key: Key, _: str) -> None:
            forms.ask_new_passphrase(self._window, "Choose a new passphrase", "Change", partial(change, key))

        def change(key: Key, passphrase: str) -> None:
            text = "Earlier backups still open with the passphrase they were made with."
            self._bridge.call(
                LOCK.change_passphrase, key, passphrase, then=self._telling("The passphrase is changed", text)
            )

        self._prove("Change the passphrase", "Next", "First enter the present one, or the recovery key.", choose)

    def change_recovery_key(self) -> None:
        def change(key: Key, recovery_key: str) -> None:
            done = self._telling("The new recovery key is in force", "An earlier one opens only earlier backups.")
            self._bridge.call(LOCK.change_recovery_key, key, recovery_key, then=done)

        text = "It replaces any earlier one. First enter the passphrase."
        self._prove("Make a recovery key", "Next", text, lambda key, _: self._offer_recovery_key(partial(change, key)))

    def _prove(self, title: str, verb: str, text: str, act: Callable[[Key, str], object], problem: str = "") -> None:
        """An open window is not enough: whoever passes by must not be able to change what opens the library."""

        def send(passphrase: str) -> None:
            again = partial(self._prove, title, verb, text, act)
            self._bridge.call(LOCK.try_passphrase, passphrase, then=lambda key: act(key, passphrase), failed=again)

        above = [label(text), *([label(problem, "danger")] if problem else [])]
        dialogs.prompt(self._window, title, "Passphrase", verb, send, *above, secret=True)

    def _offer_recovery_key(self, use: Callable[[str], object], without: Callable[[], object] | None = None) -> None:
        recovery_key, name = keys.make_recovery_key(), library_name(self._bridge.folder)
        forms.offer_recovery_key(self._window, name, recovery_key, partial(use, recovery_key), without)

    def _telling(self, title: str, text: str) -> Callable[[None], None]:
        return lambda _: dialogs.tell(self._window, title, text)

    def _take(self, key: Key | None) -> None:
        if key:
            forbid_dumps()
        self._bridge.key = key
        self._idle.set_on(self.encrypted)
        dialogs.keep_no_history(self.encrypted)
        self.changed.emit()

    def _working(self) -> bool:
        progress = self._shelf.status and self._shelf.status.progress
        indexing = progress and progress.fraction < 1 and not (progress.paused or progress.trouble)
        return bool(indexing) or self._bridge.under_way > 1  # The shelf's own call never ends.

    def _on_status(self) -> None:
        status = self._shelf.status
        if self._shelf.failure and is_encrypted(self._bridge.folder) != self.encrypted:
            self.locking.emit()  # The engine stopped just as a conversion ended.
        new = status and not (self.encrypted or status.progress.total)
        self._notices.post("passphrase", _OFFER if new else None, "Set a passphrase…", self.encrypt, lasting=True)
