"""Takes the password off an Office or OpenDocument file, in memory."""

import base64
import hashlib
import io
import sys
import zipfile
import zlib
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import olefile

from engine.parsing.kinds.old_slide_text import directory, last_save
from engine.parsing.kinds.open_styles import attributes
from engine.parsing.kinds.package import COMPOUND_FILE, check_package, parsed
from engine.parsing.limits import MAX_UNPACKED_BYTES, check_size
from engine.parsing.pages import Locked, Unreadable
from engine.parsing.source import Source
from engine.progress import advance

_READ_ONLY = ("VelvetSweatshop", "/01Hannes Ruescher/01")  # Office's own, for files that only forbid changes.
_UNUSABLE = (
    "This file is damaged, or has a password or protection of a kind that Stackroom cannot use. "
    "Open it and save a copy without."
)
_MANIFEST, _WHOLE = "META-INF/manifest.xml", "encrypted-package"
_MAX_KEY_KILOBYTES = 1 << 20  # Of memory, to work out a key. LibreOffice asks for a sixteenth of this.


def unlocked(source: Source) -> Source:
    """As it is, if it has no password. Raises Locked."""
    opening = source.read(4)
    if opening == COMPOUND_FILE:
        content = _office(source)
    elif opening.startswith(b"PK"):
        content = _open_document(source)
    else:
        return source
    return source if content is None else replace(source, content=content)


def _locked(source: Source) -> Locked:
    return Locked(
        "That password does not open this file. Try another."
        if source.password
        else "This file is locked. Enter its password to read it."
    )


def _office(source: Source) -> bytes | None:
    import msoffcrypto  # Slow to load, and newer files without a password have no need of it.
    from msoffcrypto.exceptions import DecryptionError, FileFormatError, InvalidKeyError, ParseError

    with source.open() as file:
        try:
            office = msoffcrypto.OfficeFile(file)
            if not office.is_encrypted():
                return None
        except (FileFormatError, ParseError, AssertionError):  # It is stricter than the readers, and knows fewer kinds.
            return None
        except (DecryptionError, OSError, ValueError) as error:
            raise Unreadable(_UNUSABLE) from error
        checked = {"verify_password": True} if office.format == "ooxml" else {}
        for password in filter(None, (source.password, *_READ_ONLY)):
            try:
                office.load_key(password=password, **checked)
                return _old_slides(office, source) if office.format == "ppt97" else _in_memory(office)
            except InvalidKeyError:
                continue
            except (DecryptionError, FileFormatError, ParseError, ValueError) as error:
                raise Unreadable(_UNUSABLE) from error
    raise _locked(source)


def _in_memory(office: Any) -> bytes:
    """For the older formats, msoffcrypto would put the plain text in a temporary file."""
    vars(sys.modules[type(office).__module__])["tempfile"] = SimpleNamespace(TemporaryFile=io.BytesIO)
    office.decrypt(plain := io.BytesIO())
    return plain.getvalue()


def _old_slides(office: Any, source: Source) -> bytes:
    """Each record has a key of its own. msoffcrypto takes them to lie in order, and spoils the file if they do not."""
    from msoffcrypto.method.rc4_cryptoapi import DocumentRC4CryptoAPI

    def decrypted(key: int, part: bytes | bytearray) -> bytes:
        secrets = office.key, office.salt, office.keySize
        return bytes(DocumentRC4CryptoAPI.decrypt(*secrets, io.BytesIO(part), len(part), key).read())

    with olefile.OleFileIO(plain := io.BytesIO(source.read()), write_mode=True) as file:
        stream, edit = bytearray(file.openstream("PowerPoint Document").read()), last_save(file)
        offsets = directory(memoryview(bytes(stream)), edit)
        offsets.pop(int.from_bytes(stream[edit + 36 : edit + 40], "little"), None)  # The salt, which is in the open.
        for key, start in offsets.items():
            end = start + 8 + int.from_bytes(decrypted(key, stream[start : start + 8])[4:], "little")
            stream[start:end] = decrypted(key, stream[start:end])
        file.write_stream("PowerPoint Document", bytes(stream))
    return plain.getvalue()


def _open_document(source: Source) -> bytes | None:
    """Each part is encrypted by itself, or, in newer files, the whole file as one part.

    odfdecrypt does this too, but by way of a temporary file that holds the plain text.
    """
    with source.open() as file, zipfile.ZipFile(file) as package:
        if _MANIFEST not in package.NameToInfo:
            return None
        check_package(source, streamed=True)
        manifest = parsed(package.read(_MANIFEST))
        locks = {attributes(lock.getparent())["full-path"]: lock for lock in manifest.iter("{*}encryption-data")}
        if not locks:
            return None
        if manifest.find(".//{*}encrypted-key") is not None:  # For someone's PGP key.
            raise Unreadable(_UNUSABLE)
        if not source.password:
            raise _locked(source)
        total = 0
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as plain:
            for name in package.NameToInfo.keys() - {_MANIFEST}:
                advance()
                content = package.read(name)
                if name in locks:
                    content = _decrypted(content, locks[name], source)
                check_size(total := total + len(content), MAX_UNPACKED_BYTES, "Unpacked, this file is")
                if name == _WHOLE:
                    return content
                plain.writestr(name, content)
    return copy.getvalue()


def _decrypted(content: bytes, lock: Any, source: Source) -> bytes:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.decrepit.ciphers import modes as old_modes
    from cryptography.hazmat.decrepit.ciphers.algorithms import Blowfish
    from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes

    own = {name: text for element in lock.iter() for name, text in attributes(element).items()}
    key, kind = _key(source.password or "", lock), own["algorithm-name"].lower()
    start = base64.b64decode(own["initialisation-vector"])
    if kind.endswith("-gcm"):
        try:
            packed = aead.AESGCM(key).decrypt(start, content.removeprefix(start), None)
        except InvalidTag:
            raise _locked(source) from None
    else:
        if kind.endswith("-cbc"):
            padded = Cipher(algorithms.AES(key), modes.CBC(start)).decryptor().update(content)
            packed = padded[: -padded[-1]]
        elif "blowfish" in kind:
            packed = Cipher(Blowfish(key), old_modes.CFB(start)).decryptor().update(content)
        else:
            raise Unreadable(_UNUSABLE)
        if _digest(own["checksum-type"], packed[:1024]) != base64.b64decode(own["checksum"]):
            raise _locked(source)
    return zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, MAX_UNPACKED_BYTES + 1)


def _key(password: str, lock: Any) -> bytes:
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    first, own = lock.find("{*}start-key-generation"), attributes(lock.find("{*}key-derivation"))
    start = _digest("" if first is None else attributes(first)["start-key-generation-name"], password.encode())
    salt, size = base64.b64decode(own["salt"]), int(own.get("key-size", 16))
    if "argon2" not in own["key-derivation-name"]:
        return hashlib.pbkdf2_hmac("sha1", start, salt, int(own["iteration-count"]), size)
    rounds, memory, lanes = (int(own[f"argon2-{name}"]) for name in ("iterations", "memory", "lanes"))
    if memory > _MAX_KEY_KILOBYTES:
        raise Unreadable(_UNUSABLE)
    return Argon2id(salt=salt, length=size, iterations=rounds, lanes=lanes, memory_cost=memory).derive(start)


def _digest(named: str, content: bytes) -> bytes:
    return hashlib.new("sha256" if "sha256" in named.lower() else "sha1", content).digest()
