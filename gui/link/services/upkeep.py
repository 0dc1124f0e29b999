"""Work on the library as a whole, which must not need the engine to open."""

import contextlib
from pathlib import Path

from engine import privacy
from engine.library.upkeep import maintenance as upkeep
from engine.processes.runtimes import Runtimes
from gui.link.host import Service


class UpkeepService(Service):
    def privacy(self) -> privacy.PrivacyReport:
        return privacy.report(self.host.folder)

    def backup(self, file: Path, replace: bool = False) -> None:
        upkeep.backup(self.host.folder, file, self.host.key, replace)

    def restore(self, file: Path, folder: Path) -> None:
        upkeep.restore(file, folder)

    def problems(self) -> list[str]:
        return [*upkeep.check(self.host.folder, self.host.key), *self.host.store.verify()]

    def repair(self) -> list[str]:
        with self.host.closed(), contextlib.closing(Runtimes(self.host.store)) as runtimes:
            upkeep.repair(self.host.folder, runtimes, self.host.key)
        return upkeep.check(self.host.folder, self.host.key)
