"""Lists what went into the packaged app, with each part's licence."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

_INTRODUCTION = """The components of this build of Stackroom

It contains PyMuPDF and EbookLib, which are under the GNU Affero General Public License, version 3: whoever passes the
build on must offer the whole of its source under that licence. Qt, FFmpeg (inside OpenCV) and GEOS (inside Shapely) are
under the GNU Lesser General Public License, and lie in _internal as shared libraries that may be replaced.
The models are not part of the build; a bundle of models carries their licences.
"""
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_SHARED_TEXTS = Path("/usr/share/common-licenses")  # Qt's wheels and Debian's notices name these and do not copy them.


def write_components(sources: list[str | None], out: Path) -> None:
    """`sources` are the paths that the packaged files were taken from."""
    unclaimed = {Path(source) for source in sources if source}
    rows, texts = [f"Python {sys.version.split()[0]}: PSF-2.0"], []
    _add_text(texts, "Python", Path(sysconfig.get_path("stdlib"), "LICENSE.txt"))
    _add_text(texts, "Python", Path(sys.base_prefix, "LICENSE.txt"))
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = {Path(str(package.locate_file(file))) for file in package.files or []}
        if files & unclaimed or package.name == "pyinstaller":  # Whose launcher starts the app.
            unclaimed -= files
            rows.append(f"{package.name} {package.version}: {_licence(package)}")
            for file in sorted(files):
                if _LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc"):
                    _add_text(texts, package.name, file)
    for name in _system_packages(unclaimed):
        rows.append(f"{name} (system library): see its notice below")
        _add_text(texts, name, Path("/usr/share/doc", name, "copyright"))
    for name in ("Apache-2.0", "GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3"):
        _add_text(texts, "Common licences", _SHARED_TEXTS / name)
    out.write_text("\n".join([_INTRODUCTION, *rows, *texts]), encoding="utf-8")


def _licence(package: metadata.Distribution) -> str:
    facts = package.metadata
    classified = [line.rpartition(":: ")[2] for line in facts.get_all("Classifier", []) if line.startswith("License")]
    stated = facts.get_all("License-Expression") or classified or facts.get_all("License") or ["see its text below"]
    return ", ".join(stated).strip().partition("\n")[0]


def _add_text(texts: list[str], owner: str, file: Path) -> None:
    if file.is_file():
        texts.append(f"\n===== {owner}: {file.name} =====\n{file.read_text(encoding='utf-8', errors='replace')}")


def _system_packages(files: set[Path]) -> list[str]:
    patterns = [f"*/{file.name}" for file in files if ".so" in file.name and file.parts[1] in ("lib", "usr")]
    if not patterns or not shutil.which("dpkg-query"):
        return []
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    return sorted({line.partition(":")[0] for line in found.splitlines()})
