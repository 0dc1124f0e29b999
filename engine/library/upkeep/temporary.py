"""A library that is deleted after use. It holds documents' text, so it goes where libraries go."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from engine.library.store import ownership
from engine.library.store.folder import default_folder, write_lock
from models.trouble import Trouble

_PREFIX, _MARK = "eval-", ".temporary"
_STARTING_SECONDS = 600  # A library this new may be in use although nothing holds its lock yet.


@contextlib.contextmanager
def temporary_library() -> Iterator[Path]:
    """Also deletes any that a killed run has left."""
    home = default_folder().parent
    home.mkdir(parents=True, exist_ok=True)
    for left in home.glob(f"{_PREFIX}{'[a-z0-9_]' * 8}/"):
        with contextlib.suppress(Trouble, OSError):
            if _is_abandoned(left):
                ownership.delete(left)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=home) as folder:
        (Path(folder) / _MARK).touch()
        yield Path(folder)


def _is_abandoned(folder: Path) -> bool:
    """The mark tells it from a library that someone gave a name of that form."""
    if time.time() - (folder / _MARK).stat().st_mtime < _STARTING_SECONDS:
        return False
    with write_lock(folder):
        return list(ownership.strangers(folder)) == [folder / _MARK]
