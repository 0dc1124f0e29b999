"""What happens before and after any export, wherever it is asked for."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from engine.library.destinations import check_destination
from engine.library.indexing.walking import File, located
from engine.library.library import Library
from engine.library.store import versions, watched


@contextlib.contextmanager
def exporting(out: Path | None, library: Library, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Guards `out`, and keeps a watched folder from adding it: notes and answers would come back as evidence."""
    check_destination(out, library, inputs)
    yield
    if out and out.is_file() and any(map(located(out).is_relative_to, watched.folders(library.catalogue))):
        watched.dismiss(library.catalogue, versions.dismissal(File(located(out), out.stat()).place))
