"""A library together with the conversations, tables, entries and playbooks kept in it."""

from pathlib import Path

from engine.library.library import Library
from engine.library.store.column_sets import ColumnSets
from engine.library.store.keys import Key
from engine.saved.conversations import Conversations
from engine.saved.entries import KeptEntries
from engine.saved.playbooks import Playbooks
from engine.saved.tables import Tables


class WorkingLibrary(Library):
    def __init__(self, folder: Path, key: Key | None = None) -> None:
        super().__init__(folder, key)
        self.conversations = Conversations(self)
        self.tables = Tables(self)
        self.entries, self.playbooks = KeptEntries(self), Playbooks(self.catalogue)
        self.column_sets = ColumnSets(self.catalogue)
