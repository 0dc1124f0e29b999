"""Where the terminal gets a passphrase: from a file, or by asking. Never from an argument or the environment."""

import codecs
import getpass
from argparse import Namespace
from pathlib import Path

from engine.cli.terminal import Terminal
from engine.library.store import keys
from engine.library.store.folder import is_encrypted, is_library
from engine.library.store.keys import Key, WrongPassphrase
from models.trouble import Trouble

_TRIES = 3
_LONGEST_FILE = 4096


def key_of(folder: Path, args: Namespace, terminal: Terminal) -> Key | None:
    """None for a plain library. A library that does not exist yet is made with the passphrase file, if one is given."""
    file = args.passphrase_file
    if is_encrypted(folder):
        return keys.unlock(folder, read_passphrase(file)) if file else _ask_until_right(folder, terminal)
    if file and not is_library(folder):
        from engine.library.store.conversion import encrypt

        key = encrypt(folder, read_passphrase(file))
        terminal.tell(f"Made a new, encrypted library. {keys.NO_WAY_BACK}", "yellow")
        return key
    if file:
        terminal.tell(
            'This library is not encrypted, so the passphrase was not used. "stackroom encrypt" gives it one.', "yellow"
        )
    return None


def new_passphrase(file: Path | None, flag: str, terminal: Terminal) -> str:
    if file:
        passphrase = read_passphrase(file)
    else:
        passphrase = _ask("New passphrase: ", terminal, f"Name a file that holds the new passphrase with {flag}.")
        keys.require_usable(passphrase)
        if _ask("The same again: ", terminal, "") != passphrase:
            raise Trouble("The two differ, so nothing was changed. Try again.")
    if len(passphrase) < keys.ADVISED_LENGTH:
        terminal.tell(keys.TOO_SHORT, "yellow")
    return passphrase


def read_passphrase(file: Path) -> str:
    """Less the line ending and the byte-order mark that editors and shells add."""
    try:
        with open(file.expanduser(), "rb") as source:
            raw = source.read(_LONGEST_FILE + 1)
        wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        passphrase = raw.decode("utf-16" if wide else "utf-8-sig").rstrip("\r\n")
    except OSError as error:
        raise Trouble(f"The passphrase file {file} cannot be read ({error.strerror}). Check its name.") from None
    except UnicodeDecodeError:
        raise Trouble(f"The passphrase file {file} is not UTF-8 text. Save it as that.") from None
    if len(raw) > _LONGEST_FILE or "\n" in passphrase or not passphrase.strip():
        raise Trouble(f"The passphrase file {file} must hold the passphrase on one line, and nothing else.")
    return passphrase


def _ask_until_right(folder: Path, terminal: Terminal) -> Key:
    def attempt() -> Key:
        remedy = f"The library in {folder} is encrypted. Give its passphrase with --passphrase-file FILE."
        return keys.unlock(folder, _ask("Passphrase: ", terminal, remedy))

    for _ in range(_TRIES - 1):
        try:
            return attempt()
        except WrongPassphrase as refusal:
            terminal.tell(str(refusal))
    return attempt()


def _ask(prompt: str, terminal: Terminal, without_a_terminal: str) -> str:
    if not terminal.can_prompt:
        raise Trouble(without_a_terminal)
    try:
        return getpass.getpass(prompt)
    except EOFError:
        raise Trouble("No passphrase was given, so nothing was done.") from None
