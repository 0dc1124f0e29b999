"""Knowing an archive's members again. A message's number changes whenever an earlier one is deleted."""

import contextlib
import os
import re
from functools import cached_property

from engine.library.library import Library
from engine.library.store import marks, versions, watched
from engine.library.store.sealed import Tampered
from engine.parsing.limits import MAX_MEMBERS
from engine.parsing.mailbox import identity

_NUMBERED = re.compile(r"(\d{4,})( .*)?\.eml")
_LAST_ERASED = 50  # How many erased messages at the end of a mailbox are looked for under their earlier numbers.


class KnownMembers:
    """What the library held of one archive when the intake came to it."""

    def __init__(self, library: Library, archive: str) -> None:
        self._library = library
        self._held = watched.members(library.catalogue, archive)
        self._met: set[str] = set()
        self._identities: dict[str, str] = {}

    def erased(self, path: str, checksum: str, signs: list[str]) -> bool:
        """`signs` are the marks that its content would have left."""
        document, (folder, name) = versions.id_for(checksum), os.path.split(path)
        paths = [path]  # Earlier releases marked a member by its path.
        if (numbered := _NUMBERED.fullmatch(name)) and not self._library.document(document):
            paths += [os.path.join(folder, f"{number:04}{numbered[2] or ''}.eml") for number in self._gaps]
        found = marks.kept(self._library.catalogue, [*signs, *(marks.of_path(one, document) for one in paths)])
        if found and found.isdisjoint(signs):
            marks.keep(self._library.catalogue, signs)
        return bool(found)

    def earlier_versions(self, path: str, checksum: str, content: bytes) -> frozenset[str] | None:
        """Of a message: the same one before a mail program changed its flags. None where the path tells."""
        numbered, document = _NUMBERED.fullmatch(os.path.basename(path)), versions.id_for(checksum)
        if not numbered or not os.path.dirname(path).lower().endswith("mbox"):
            return None
        self._met.add(document)
        if self._library.document(document):
            return frozenset()
        wanted = identity(content)
        return frozenset(
            one for one in self._subjects.get(numbered[2], set()) - self._met if self._identity(one) == wanted
        )

    @cached_property
    def _numbered(self) -> list[tuple[re.Match[str], str]]:
        found = ((_NUMBERED.fullmatch(os.path.basename(path)), document) for path, document in self._held.items())
        return [(name, document) for name, document in found if name]

    @cached_property
    def _gaps(self) -> set[int]:
        taken = {int(name[1]) for name, _ in self._numbered}
        return set(range(1, min(max(taken, default=0), MAX_MEMBERS) + _LAST_ERASED)) - taken

    @cached_property
    def _subjects(self) -> dict[str | None, set[str]]:
        subjects: dict[str | None, set[str]] = {}
        for name, document in self._numbered:
            subjects.setdefault(name[2], set()).add(document)
        return subjects

    def _identity(self, document: str) -> str | None:
        if document not in self._identities and (held := self._library.document(document)):
            with contextlib.suppress(OSError, Tampered):
                self._identities[document] = identity(self._library.catalogue.originals.get(held.checksum).read_bytes())
        return self._identities.get(document)
