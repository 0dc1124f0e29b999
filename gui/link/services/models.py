"""What the Models page asks of the engine process. No Qt here."""

import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from engine.library.destinations import check_destination, claim
from engine.processes.measuring import measure_speed
from gui.link.host import Service
from models.model import GGUF
from models.store import bundle, bundle_parts, elsewhere


class ModelService(Service):
    one_of_each = staticmethod(bundle_parts.one_of_each)

    def install(self, path: Path, stop: threading.Event) -> Iterator[tuple[int, int] | str]:
        """A GGUF file, a model folder or a bundle, of which it yields the bytes done. Last, what to tell the user."""
        if path.is_dir() or path.suffix.lower() == ".gguf" or elsewhere.identify(path):
            model = self.host.store.use(self.engine.runtimes.add_model(path).name)
            yield f"{model.name} is installed and in use."
            return
        self.engine.runtimes.unload()
        with closing(bundle.importing(self.host.store, path)) as steps:
            for step in steps:
                if stop.is_set():
                    yield "Stopped. No model was installed."
                    return
                yield step
        yield "The models are installed."

    def remove(self, name: str) -> None:
        self.engine.runtimes.unload()
        self.host.store.remove(name)

    def export(self, file: Path, replace: bool = False) -> list[Path]:
        """Returns the parts."""
        parts = bundle.files_of_export(self.host.store, file)
        for part in parts:
            check_destination(part, self.engine.library)
        last_looks = [claim(part, bundle.is_only_a_bundle, replace) for part in parts]
        return bundle.export_bundle(self.host.store, file, last_looks)

    def held_elsewhere(self) -> list[elsewhere.Found]:
        """Those not yet copied, as far as their exact size tells."""
        copied = {file.stat().st_size for file in self.host.store.folder.glob(f"*/{GGUF}")}
        return [found for found in elsewhere.find_all() if found.size not in copied]

    def measure(self, insist: bool, afresh: bool) -> None:
        measure_speed(insist, afresh)
