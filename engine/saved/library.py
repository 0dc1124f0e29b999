"""A library together with the conversations and tables kept in it."""

from pathlib import Path

from engine.library.library import Library
from engine.library.store.tables import Tables
from engine.saved.conversations import Conversations


class WorkingLibrary(Library):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.conversations = Conversations(self)
        self.tables = Tables(self.catalogue)
