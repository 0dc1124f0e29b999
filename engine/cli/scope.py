"""From --in and --collection to document ids."""

from collections.abc import Sequence

from engine.library.library import Library
from models.trouble import Trouble


def scope_of(library: Library, names: Sequence[str], collections: Sequence[str] = ()) -> tuple[str, ...] | None:
    """None, the whole library, only when nothing is named: an empty collection is an empty scope."""
    if not names and not collections:
        return None
    ids = [library.resolve(name).id for name in names]
    known = library.collections.all() if collections else {}
    for name in collections:
        if name not in known:
            advice = f"There are: {', '.join(known)}." if known else '"stackroom add PATH --collection NAME" makes one.'
            raise Trouble(f'There is no collection called "{name}". {advice}')
        ids += known[name]
    return tuple(dict.fromkeys(ids))
