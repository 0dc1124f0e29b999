"""Asking for documents' passwords, and giving the library a passphrase before it holds their text."""

import getpass
from collections.abc import Sequence

from rich.prompt import Prompt

from engine.cli.encryption import choose_passphrase, recovery_text
from engine.cli.opening import Opened
from engine.cli.terminal import Terminal
from engine.export.phrases import one_line
from engine.library.records import Document
from engine.library.store import conversion, keys
from engine.parsing.pages import Locked
from engine.viewing import try_password
from models.trouble import Trouble

_TRIES = 3
_CHOICES = (
    "This library has no passphrase, so anyone who can read its folder could read the text without the password.\n"
    "  encrypt      give the library a passphrase first\n"
    "  unencrypted  keep the text unencrypted\n"
    "  skip         leave it locked"
)


def unlock(terminal: Terminal, opened: Opened, documents: Sequence[Document], unencrypted: bool) -> None:
    """`unencrypted` is the user's word that their text may be kept in a library without a passphrase."""
    for document in documents:
        if password := _password(terminal, opened, document):
            if not (opened.key or unencrypted):
                choice = _choose(terminal)
                if choice == "skip":
                    return
                unencrypted = choice == "unencrypted"
                if not unencrypted:
                    _encrypt(terminal, opened)
            opened.engine.unlock(document.id, password)


def _password(terminal: Terminal, opened: Opened, document: Document) -> str | None:
    """One that opens it. Nothing of the document is stored yet."""
    terminal.tell(f"{one_line(document.name)} is locked. Its password is never stored.", "yellow")
    for _ in range(_TRIES):
        try:
            password = getpass.getpass("Password (Enter to skip): ")
        except EOFError:
            return None
        if not password:
            return None
        try:
            try_password(opened.engine.library, document.id, password)
        except Locked:
            terminal.tell("That password does not open it.")
            continue
        except Trouble:  # Reading it will fail too, and give the reason in its report.
            pass
        return password
    return None


def _choose(terminal: Terminal) -> str:
    terminal.tell(_CHOICES)
    try:
        return Prompt.ask("Which", choices=["encrypt", "unencrypted", "skip"], default="encrypt", console=terminal.err)
    except EOFError:
        return "skip"


def _encrypt(terminal: Terminal, opened: Opened) -> None:
    passphrase, recovery_key = choose_passphrase(terminal, None, False)
    with opened.closed():
        with terminal.busy("Encrypting"):
            opened.key = conversion.encrypt(opened.folder, passphrase, recovery_key)
        terminal.tell(f"The library is encrypted. {keys.EARLIER_COPIES}{recovery_text(recovery_key)}")
    opened.engine.indexer.start(watch=False)
