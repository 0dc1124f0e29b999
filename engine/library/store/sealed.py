"""A file encrypted as a libsodium secret stream (XChaCha20-Poly1305), which shows any change, cut or reordering."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from engine.parsing.pages import Unreadable

BLOCK_BYTES = 1 << 20  # Part of the format.


class Tampered(Unreadable):
    pass


@dataclass(frozen=True)
class Sealed:
    """What a worker is sent in place of a path. The key opens this one file and no other."""

    path: Path
    key: bytes = field(repr=False)

    def exists(self) -> bool:
        return self.path.exists()

    def read_bytes(self) -> bytes:
        content = io.BytesIO()
        content.writelines(self.blocks())
        return content.getvalue()

    def blocks(self) -> Iterator[bytes]:
        from nacl import bindings as sodium
        from nacl.exceptions import CryptoError

        state = sodium.crypto_secretstream_xchacha20poly1305_state()
        try:
            with self.path.open("rb") as file:
                header = file.read(sodium.crypto_secretstream_xchacha20poly1305_HEADERBYTES)
                sodium.crypto_secretstream_xchacha20poly1305_init_pull(state, header, self.key)
                tag = None
                while tag != sodium.crypto_secretstream_xchacha20poly1305_TAG_FINAL:
                    # The last block is a short one, so bytes added after it are read with it, and spoil it.
                    piece = file.read(BLOCK_BYTES + sodium.crypto_secretstream_xchacha20poly1305_ABYTES)
                    block, tag = sodium.crypto_secretstream_xchacha20poly1305_pull(state, piece)
                    yield block
        except (CryptoError, FileNotFoundError):
            raise Tampered(
                "The library's copy of this file is missing or damaged. Run `stackroom check --repair`."
            ) from None

    def encrypted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """What to write to the file, for content that comes in blocks of any size."""
        from nacl import bindings as sodium

        state, waiting = sodium.crypto_secretstream_xchacha20poly1305_state(), b""
        yield sodium.crypto_secretstream_xchacha20poly1305_init_push(state, self.key)
        for block in blocks:
            waiting += block
            while len(waiting) >= BLOCK_BYTES:
                yield sodium.crypto_secretstream_xchacha20poly1305_push(state, waiting[:BLOCK_BYTES])
                waiting = waiting[BLOCK_BYTES:]
        final = sodium.crypto_secretstream_xchacha20poly1305_TAG_FINAL
        yield sodium.crypto_secretstream_xchacha20poly1305_push(state, waiting, tag=final)


class Opener:
    """In a worker: gives a reader what it can read. Keeps the last file, which is asked for page after page."""

    def __init__(self) -> None:
        self._last: tuple[Sealed, bytes] | None = None

    def content(self, original: Path | Sealed) -> Path | bytes:
        if isinstance(original, Path):
            return original
        if self._last is None or self._last[0] != original:
            self._last = None  # Not two large files at once.
            self._last = original, original.read_bytes()
        return self._last[1]
