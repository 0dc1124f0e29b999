"""A checkout whose llama.cpp is still being compiled, as the app sees it."""

import contextlib
from pathlib import Path

from models import llama_setup


class Compiler:
    def __init__(self, folder: Path, backend: str = "cpu") -> None:
        folder.mkdir(exist_ok=True)
        self.folder, self._held = folder, contextlib.ExitStack()
        (folder / llama_setup.RECORD).write_text(f"{backend}\n")
        (folder / llama_setup.PENDING).touch()
        (folder / llama_setup.LOG).write_text("  [9/40] Building CXX object\n  [10/40] Building CXX object\n")
        self._held.enter_context(llama_setup.holding(folder / llama_setup.LOCK))

    def end(self, failure: str = "") -> None:
        if failure:
            (self.folder / llama_setup.PENDING).write_text(failure)
        else:
            (self.folder / llama_setup.PENDING).unlink(missing_ok=True)
        self._held.close()
