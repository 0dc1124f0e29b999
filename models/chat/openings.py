"""The model's state after each fixed opening of a prompt, kept on disk so that no start reads one again.

Only an opening that its author marks as `FIXED` comes here, so nothing of a document or a question does.
"""

import contextlib
import ctypes
import hashlib
import os
import zlib
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from models.saving import saving
from models.trouble import Trouble

FIXED = "fixed"  # A key of the last message of such an opening.
MOST_BYTES = 1_200_000_000  # All the openings of SmolLM3-3B take about half of this.
_CHECK = 4  # Bytes of checksum, before the state.


def default_folder() -> Path:
    return platformdirs.user_cache_path("stackroom", appauthor=False) / "openings"


class Openings:
    def __init__(self, folder: Path, *made_by: object) -> None:
        """`made_by` is all that a state depends on besides its tokens."""
        self._folder, self._made_by = folder, made_by

    def has(self, tokens: Sequence[int]) -> bool:
        return self._file(tokens).exists()

    def get(self, tokens: Sequence[int]) -> ctypes.Array | None:
        """None unless it is whole, since llama.cpp would take in a damaged one and then write nonsense."""
        with contextlib.suppress(OSError, ValueError), (file := self._file(tokens)).open("rb") as kept:
            check, state = kept.read(_CHECK), (ctypes.c_uint8 * (file.stat().st_size - _CHECK))()
            kept.readinto(state)
            if check == zlib.crc32(state).to_bytes(_CHECK):
                os.utime(file)
                return state
        return None

    def put(self, tokens: Sequence[int], state: ctypes.Array) -> None:
        """The least recently used make room. On a full or read-only disk it is only read again next time."""
        with contextlib.suppress(OSError, Trouble):
            self._folder.mkdir(parents=True, exist_ok=True)
            room = MOST_BYTES - len(state)
            for file in sorted(self._folder.iterdir(), key=lambda one: -one.stat().st_mtime):
                if (room := room - file.stat().st_size) < 0:
                    file.unlink()
            with saving(self._file(tokens)) as out:
                out.write(zlib.crc32(state).to_bytes(_CHECK))
                out.write(state)

    def _file(self, tokens: Sequence[int]) -> Path:
        return self._folder / hashlib.sha256(repr((self._made_by, tuple(tokens))).encode()).hexdigest()[:32]
