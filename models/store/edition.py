"""What an administrator or the portable edition has decided for this installation."""

import os
import sys
from pathlib import Path

SWITCH_FILE = "no-download"
FETCH_ONCE = "STACKROOM_FETCH_ONCE"  # By scripts/run: the window is to get the models, and then to make this file.


def app_folder() -> Path | None:
    """The folder that the packaged app was unpacked to; None when run from source."""
    if not getattr(sys, "frozen", False):
        return None
    folder = Path(sys.executable).parent
    return folder.parents[2] if folder.match("*.app/Contents/MacOS") else folder


def portable_models() -> Path | None:
    folder = app_folder()
    return folder / "models" if folder and (folder / "models").is_dir() else None


def system_folder() -> Path:
    """Where an administrator puts settings for every user."""
    if sys.platform == "win32":
        return Path(os.environ.get("PROGRAMDATA", r"C:\ProgramData"), "Stackroom")
    return Path("/Library/Application Support/Stackroom" if sys.platform == "darwin" else "/etc/stackroom")


def download_switch() -> str | None:
    """What has switched the download off, if anything. Nothing can switch it back on over another's head."""
    for folder in filter(None, (system_folder(), app_folder())):
        if os.path.exists(folder / SWITCH_FILE):
            return str(folder / SWITCH_FILE)
    if os.environ.get("STACKROOM_NO_DOWNLOAD", "") not in ("", "0"):
        return "STACKROOM_NO_DOWNLOAD"
    return None
