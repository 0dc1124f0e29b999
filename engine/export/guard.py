"""What happens before and after any export, wherever it is asked for."""

import contextlib
import contextvars
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from engine.library.destinations import check_destination, claim
from engine.library.indexing.walking import File, located
from engine.library.library import Library
from engine.library.store import marks, watched
from engine.library.store.folder import shown
from engine.library.store.originals import checksum_of
from models.trouble import Trouble

# Told of each file that is about to be written, and its content. Commands write far from where they are guarded.
_watcher: contextvars.ContextVar[Callable[[Path, bytes], None] | None] = contextvars.ContextVar("export", default=None)


@contextlib.contextmanager
def exporting(out: Path | None, library: Library, inputs: Iterable[Path] = (), replace: bool = False) -> Iterator[None]:
    """Guards `out`, and keeps a watched folder from adding it: notes and answers would come back as evidence.

    Raises `Occupied` for a file that needs the user's word to `replace` it.
    """
    if out is None:
        yield
        return
    check_destination(out, library, inputs)
    look = claim(out, lambda file: _is_own(file, library), replace)

    def before_writing(file: Path, content: bytes) -> None:
        if file == out:
            look()
            _keep(library, marks.of_export(shown(located(out)), checksum_of(content)))

    token = _watcher.set(before_writing)
    try:
        yield
    finally:
        _watcher.reset(token)
    if out.is_file() and any(map(located(out).is_relative_to, watched.folders(library.catalogue))):
        _keep(library, marks.of_place(File(located(out), out.stat()).place))


def last_look(out: Path, content: bytes) -> None:
    """Call as the content is about to take the file's place."""
    if watcher := _watcher.get():
        watcher(out, content)


def _is_own(file: Path, library: Library) -> bool:
    with contextlib.suppress(OSError):
        return bool(marks.kept(library.catalogue, [marks.of_export(shown(located(file)), checksum_of(file))]))
    return False


def _keep(library: Library, mark: str) -> None:
    with contextlib.suppress(Trouble):  # A full or read-only library can still be exported from.
        marks.keep(library.catalogue, [mark])
