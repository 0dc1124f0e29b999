"""The random key of an encrypted library, and the file that holds it wrapped by the passphrase and the recovery key.

All the cryptography is libsodium's: Argon2id, XSalsa20-Poly1305 for the wrapping, keyed BLAKE2b to derive keys.
"""

import base64
import hashlib
import secrets
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.library.store.folder import ENCRYPTED, KEYS, Damaged, storing, write_durably
from engine.processes.dumps import forbid_dumps
from models.trouble import Trouble

COST = 3, 256 << 20  # Argon2id's passes and bytes of memory: libsodium's "moderate" level.
ADVISED_LENGTH = 12
_RECOVERY_BYTES, _RECOVERY_LETTERS = 20, 32
_MISREAD = str.maketrans("018", "OIB", "- \t")  # Base32 has none of these digits, so they were copied for letters.
_DIGEST_BYTES = 32

TOO_SHORT = "A passphrase this short can be guessed by a computer. Four or more unrelated words are safer."
NO_WAY_BACK = "If you lose the passphrase and have no recovery key, there is no other way back into the library."
EARLIER_COPIES = (
    "Earlier unencrypted copies may survive in the disk's free space, in snapshots and in backups. "
    "Your own files stay as they are."
)
KEEP_IT = (
    "Print it or write it down, and keep it away from this computer. Type it wherever the passphrase is asked for. "
    "It is not shown again, and there is no other way back."
)


class WrongPassphrase(Trouble):
    pass


@dataclass(frozen=True)
class Key:
    secret: bytes = field(repr=False)

    def derive(self, purpose: str, subject: str = "") -> bytes:
        from nacl.encoding import RawEncoder
        from nacl.hash import blake2b

        return blake2b(subject.encode(), 32, self.secret, person=purpose.encode(), encoder=RawEncoder)


@dataclass(frozen=True)
class _Wrapped:
    salt: bytes
    passes: int
    memory: int
    box: bytes


@dataclass(frozen=True)
class _Keys:
    passphrase: _Wrapped
    recovery: _Wrapped | None = None


def create(folder: Path, passphrase: str, recovery_key: str | None = None) -> Key:
    forbid_dumps()
    key = Key(secrets.token_bytes(32))
    _write(folder, _Keys(_wrap(key, passphrase), _wrap(key, _letters(recovery_key)) if recovery_key else None))
    return key


def unlock(folder: Path, passphrase: str) -> Key:
    """The recovery key serves as a passphrase too. Nothing is written."""
    forbid_dumps()
    keys = _read(folder)
    key = _unwrap(keys.passphrase, passphrase)
    if key is None and keys.recovery and len(_letters(passphrase)) == _RECOVERY_LETTERS:
        key = _unwrap(keys.recovery, _letters(passphrase))
    if key is None:
        other = ", or give the recovery key in its place" if keys.recovery else ""
        raise WrongPassphrase(f"That passphrase is wrong. Check Caps Lock and the keyboard's layout{other}.")
    return key


def change_passphrase(folder: Path, key: Key, passphrase: str) -> None:
    _write(folder, replace(_read(folder), passphrase=_wrap(key, passphrase)))


def make_recovery_key() -> str:
    letters = base64.b32encode(secrets.token_bytes(_RECOVERY_BYTES)).decode()
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


def change_recovery_key(folder: Path, key: Key, recovery_key: str) -> None:
    _write(folder, replace(_read(folder), recovery=_wrap(key, _letters(recovery_key))))


def sound(folder: Path) -> bool:
    return len(_copies(folder)) == 2


def mend(folder: Path) -> None:
    if not sound(folder):
        _write(folder, _read(folder))


def require_usable(passphrase: str) -> None:
    if not passphrase.strip():
        raise Trouble("The passphrase is empty. Several unrelated words make a good one.")


def _letters(recovery_key: str) -> str:
    return recovery_key.upper().translate(_MISREAD)


def _wrap(key: Key, passphrase: str) -> _Wrapped:
    from nacl.secret import SecretBox

    require_usable(passphrase)
    unfilled = _Wrapped(secrets.token_bytes(16), *COST, b"")
    return replace(unfilled, box=bytes(SecretBox(_stretched(passphrase, unfilled)).encrypt(key.secret)))


def _unwrap(wrapped: _Wrapped, passphrase: str) -> Key | None:
    from nacl.exceptions import CryptoError
    from nacl.secret import SecretBox

    box = SecretBox(_stretched(passphrase, wrapped))
    try:
        return Key(box.decrypt(wrapped.box))
    except CryptoError:
        return None


def _stretched(passphrase: str, wrapped: _Wrapped) -> bytes:
    from nacl.pwhash import argon2id

    # Systems differ in whether an accent is typed as a character of its own.
    typed = unicodedata.normalize("NFKC", passphrase).encode("utf-8", "surrogatepass")
    try:
        return argon2id.kdf(32, typed, wrapped.salt, wrapped.passes, wrapped.memory)
    except RuntimeError:
        raise Trouble("There is too little free memory to check the passphrase. Close other programs.") from None


def _write(folder: Path, keys: _Keys) -> None:
    """Twice over, since all is lost with it, and with a checksum, so that damage is not taken for a typing error."""
    import msgspec  # Late, like libsodium: the window imports this module as it launches.

    record = msgspec.json.encode(keys)
    with storing(folder):
        write_durably(folder / ENCRYPTED / KEYS, 2 * (hashlib.sha256(record).digest() + record))


def _copies(folder: Path) -> list[bytes]:
    file = folder / ENCRYPTED / KEYS
    with storing(folder):
        both = file.read_bytes() if file.exists() else b""
    halves = both[: len(both) // 2], both[len(both) // 2 :]
    return [h[_DIGEST_BYTES:] for h in halves if hashlib.sha256(h[_DIGEST_BYTES:]).digest() == h[:_DIGEST_BYTES]]


def _read(folder: Path) -> _Keys:
    import msgspec

    if not (copies := _copies(folder)):
        raise Damaged(
            f"The library's key file, {folder / ENCRYPTED / KEYS}, is missing or damaged, and nothing opens without "
            "it. Take that file from a backup of this library, or restore the backup."
        )
    return msgspec.json.decode(copies[0], type=_Keys)
