"""The checkout's environment, and pip in it. Uses only the standard library."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PINS = ROOT / "constraints.txt"
PACKAGES_LOCK = VENV / "packages.lock"  # pip trips over what another pip has half installed.


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def pinned(package: str) -> str:
    return dict(line.split("==") for line in PINS.read_text().splitlines() if "==" in line)[package]


def has(package: str, version: str = "") -> bool:
    """That version, or any."""
    found = f"version({package!r}).partition('+')[0]"
    return succeeds(PYTHON, "-c", f"from importlib.metadata import version; assert {version!r} in ({found}, '')")


def pip(*arguments: str) -> bool:
    return run_pip("install", "--quiet", *arguments)


def run_pip(action: str, *arguments: str | Path, silent: bool = False, **environment: str) -> bool:
    # By a relative name, because pip takes a path with spaces in it badly.
    command = [PYTHON, "-m", "pip", action, "--constraint", PINS.name, *arguments]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=silent).returncode == 0
