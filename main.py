"""Stackroom: go offline, then open the window or run a command."""

import multiprocessing
import sys
from pathlib import Path

# An installed wheel keeps gui, engine and models in this folder, out of the top of site-packages.
_PRIVATE = Path(__file__).with_name("_stackroom")
if _PRIVATE.is_dir():
    sys.path.insert(0, str(_PRIVATE))


def main() -> int:
    multiprocessing.freeze_support()
    from engine.processes.offline import go_offline

    go_offline()
    from engine.cli.commands import run

    return run(sys.argv[1:], _open_window)


def _open_window(library: Path | None, files: list[Path], passphrase: str | None = None) -> int:
    from gui.app import open_window

    return open_window(library, files, passphrase)


if __name__ == "__main__":
    sys.exit(main())
