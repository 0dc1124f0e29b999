"""encrypt, decrypt and passphrase."""

from argparse import Namespace
from pathlib import Path

from rich.prompt import Confirm

from engine.cli.opening import folder_of
from engine.cli.passphrases import key_of, new_passphrase
from engine.cli.terminal import Terminal
from engine.library.store import conversion, keys, remains
from engine.library.store.folder import is_encrypted, is_library
from engine.library.store.keys import Key
from models.trouble import Trouble


def encrypt(args: Namespace, terminal: Terminal) -> int:
    folder, recovery_key = folder_of(args), None
    if is_encrypted(folder):
        _key(folder, args, terminal)
        conversion.finish(folder)
        message = 'The library is encrypted already. "stackroom passphrase" changes its passphrase.'
    else:
        existed = is_library(folder)
        passphrase, recovery_key = choose_passphrase(terminal, args.passphrase_file, args.recovery_key)
        with terminal.busy("Encrypting"):
            conversion.encrypt(folder, passphrase, recovery_key)
        message = f"The library is encrypted. {keys.EARLIER_COPIES if existed else ''}".strip()
    _finish(terminal, folder, message, recovery_key)
    if remains.present(folder):
        raise Trouble("Some of the unencrypted files could not be deleted. Run the command again.")
    return 0


def choose_passphrase(terminal: Terminal, file: Path | None, recovery: bool) -> tuple[str, str | None]:
    """A library's first passphrase, and a recovery key if one is wanted."""
    terminal.tell(keys.NO_WAY_BACK, "yellow")
    passphrase = new_passphrase(file, "--passphrase-file", terminal)
    if not (recovery or file) and terminal.can_prompt:
        try:
            recovery = Confirm.ask("Make a recovery key?", default=True, console=terminal.err)
        except EOFError:
            raise Trouble("No answer was given, so nothing was done.") from None
    return passphrase, keys.make_recovery_key() if recovery else None


def recovery_text(recovery_key: str | None) -> str:
    return f"\n\nRecovery key: {recovery_key}\n\n{keys.KEEP_IT}" if recovery_key else ""


def decrypt(args: Namespace, terminal: Terminal) -> int:
    folder = folder_of(args)
    if is_library(folder) and not is_encrypted(folder):
        conversion.finish(folder)
        _finish(terminal, folder, "The library is not encrypted.")
        return 0
    key = _key(folder, args, terminal)
    with terminal.busy("Decrypting"):
        conversion.decrypt(folder, key)
    _finish(terminal, folder, "The library is no longer encrypted. Anyone who can read its folder can read it.")
    return 0


def passphrase(args: Namespace, terminal: Terminal) -> int:
    folder = folder_of(args)
    key, recovery_key, said = _key(folder, args, terminal), None, []
    if args.new_passphrase_file or not args.recovery_key:
        keys.change_passphrase(folder, key, new_passphrase(args.new_passphrase_file, "--new-passphrase-file", terminal))
        said.append("The passphrase is changed. Earlier backups still open with the one they were made with.")
    if args.recovery_key:
        keys.change_recovery_key(folder, key, recovery_key := keys.make_recovery_key())
        said.append("The library has a new recovery key. An earlier one opens only earlier backups.")
    _finish(terminal, folder, " ".join(said), recovery_key)
    return 0


def _key(folder: Path, args: Namespace, terminal: Terminal) -> Key:
    if not is_library(folder):
        raise Trouble(f"There is no library in {folder}. Check the folder's name.")
    if not (is_encrypted(folder) and (key := key_of(folder, args, terminal))):
        raise Trouble('This library has no passphrase. "stackroom encrypt" gives it one.')
    return key


def _finish(terminal: Terminal, folder: Path, message: str, recovery_key: str | None = None) -> None:
    message += recovery_text(recovery_key)
    result = {"library": str(folder), "encrypted": is_encrypted(folder), "recovery_key": recovery_key}
    terminal.finish(result | {"message": message}, message)
