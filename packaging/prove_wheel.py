"""Proves that Stackroom does its main job when installed by pip from its wheel, and by pipx from a git URL.

Both take what is committed, into fresh environments outside the checkout.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from main_job import Installation, do_main_job, require, write_documents

ROOT = Path(__file__).resolve().parent.parent
URL = f"git+{ROOT.as_uri()}"
PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/prove-wheel", description=__doc__)
    parser.add_argument("bundle", type=Path, help="from `stackroom models export`")
    bundle = parser.parse_args().bundle.absolute()
    for install in (from_wheel, from_git):
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            programs = install(folder)
            require(any(programs.glob("stackroom-window*")), "there is a windowed launcher")
            write_documents(folder)
            environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
            environment["STACKROOM_MODELS"] = str(folder / "models")
            do_main_job(
                Installation([programs / "stackroom", "--library", folder / "library"], folder, environment), bundle
            )


def from_wheel(folder: Path) -> Path:
    print("From the wheel, with pip:", flush=True)
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, URL)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as contents:
        names = {name.partition("/")[0] for name in contents.namelist() if ".dist-info/" not in name}
    require(names == {"stackroom.py", "_stackroom"}, "it puts no generic name in site-packages", names)
    run(sys.executable, "-m", "venv", folder / "venv")
    run(folder / "venv" / PROGRAMS / "pip", "install", "--quiet", "--no-compile", wheel)
    return folder / "venv" / PROGRAMS


def from_git(folder: Path) -> Path:
    print("From a git URL, with pipx:", flush=True)
    places = {"PIPX_HOME": "pipx", "PIPX_BIN_DIR": "bin", "PIPX_MAN_DIR": "man"}
    environment = {variable: str(folder / name) for variable, name in places.items()}
    run(
        sys.executable,
        "-m",
        "pipx",
        "install",
        "--quiet",
        "--pip-args=--no-compile",
        f"stackroom @ {URL}",
        **environment,
    )
    return folder / "bin"


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, check=True, env=os.environ | environment)


if __name__ == "__main__":
    main()
