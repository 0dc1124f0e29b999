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
        terminal.tell(keys.NO_WAY_BACK, "yellow")
        passphrase, existed = new_passphrase(args.passphrase_file, "--passphrase-file", terminal), is_library(folder)
        asking = terminal.can_prompt and not args.passphrase_file
        if args.recovery_key or (asking and Confirm.ask("Make a recovery key?", default=True, console=terminal.err)):
            recovery_key = keys.make_recovery_key()
        with terminal.busy("Encrypting"):
            conversion.encrypt(folder, passphrase, recovery_key)
        message = f"The library is encrypted. {keys.EARLIER_COPIES if existed else ''}".strip()
    _finish(terminal, folder, message, recovery_key)
    if remains.present(folder):
        raise Trouble("Some of the unencrypted files could not be deleted. Run the command again.")
    return 0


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
    if recovery_key:
        message += f"\n\nRecovery key: {recovery_key}\n\n{keys.KEEP_IT}"
    result = {"library": str(folder), "encrypted": is_encrypted(folder), "recovery_key": recovery_key}
    terminal.finish(result | {"message": message}, message)
