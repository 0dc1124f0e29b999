"""Builds the self-contained app into dist/, for the system that this runs on.

Linux: an archive and a .deb. Windows: a zip file and a per-user installer. macOS: a disk image.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
sys.path[:0] = [str(ROOT), str(ROOT / "scripts"), str(HERE)]

from libraries import strip_symbols  # noqa: E402
from pin import needed  # noqa: E402
from platforms import cuda_among  # noqa: E402

from models.checksums import sha256  # noqa: E402
from models.hardware import libraries  # noqa: E402
from models.store.bundle import import_bundle, licences  # noqa: E402
from models.store.edition import SWITCH_FILE  # noqa: E402
from models.store.installed import ModelStore  # noqa: E402
from models.trouble import Trouble  # noqa: E402
from models.version import VERSION  # noqa: E402

BUILD, DIST = ROOT / "build", ROOT / "dist"
APP = BUILD / "app" / "stackroom"
NAME = f"stackroom-{VERSION}-{platform.system().lower()}-{platform.machine().lower()}"
# Left to the system because its graphics drivers and fonts depend on them; every desktop has them.
DEBIAN_DEPENDS = "libstdc++6 (>= 12), libgcc-s1, libegl1, libgl1, libfontconfig1, libfreetype6, libxcb1"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/build", description=__doc__)
    parser.add_argument("--portable", type=Path, metavar="BUNDLE", help="make a folder with these models in it instead")
    parser.add_argument("--level", type=int, default=6, choices=range(10), help="xz's effort (default 6)")
    parser.add_argument("--reuse", action="store_true", help="package the app that was frozen last time")
    args = parser.parse_args()
    DIST.mkdir(exist_ok=True)
    if not args.reuse:
        freeze()
    if args.portable:
        print(f"Copy {portable(args.portable)} to the drive.")
        return
    made = {"linux": linux, "win32": windows, "darwin": macos}[sys.platform](args.level)
    (DIST / "SHA256SUMS").write_text("".join(f"{sha256(file)}  {file.name}\n" for file in made), newline="\n")
    for file in made:
        print(f"{file}: {file.stat().st_size / 1e6:.0f} MB")


def freeze() -> None:
    # On Linux CUDA comes in packages that torch requires, and on Windows inside torch itself.
    if cuda_among(needed(extras=False)) or libraries("torch", "torch_cuda"):
        sys.exit("This environment has the CUDA build of torch. Build from a fresh clone, with torch's CPU build.")
    if len(libraries("llama_cpp", "ggml-cpu-")) < 2:
        sys.exit("This llama.cpp is built for one processor only. Build the app with scripts/build.")
    BUILD.mkdir(exist_ok=True)
    draw_icon(BUILD / "icon.png")
    places = ["--workpath", BUILD / "work", "--distpath", APP.parent]
    offline = os.environ | {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"}  # It imports what it packs.
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", *places, HERE / "stackroom.spec", env=offline)
    if sys.platform == "linux":
        strip_symbols(APP / "_internal")
    shutil.copy(BUILD / "COMPONENTS.txt", APP)
    shutil.copytree(ROOT / "docs", APP / "docs")
    for paper in (*ROOT.glob("README*"), *ROOT.glob("CHANGELOG*"), *ROOT.glob("LICEN*")):
        shutil.copy(paper, APP)
    write_checksums(APP)


def draw_icon(out: Path) -> None:
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QGuiApplication, QImageReader

    _application = QGuiApplication(["stackroom", "-platform", "offscreen"])
    reader = QImageReader(str(ROOT / "gui" / "icon.svg"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(str(out)):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")


def write_checksums(folder: Path) -> None:
    files = [file for file in sorted(folder.rglob("*")) if file.is_file() and file != folder / "SHA256SUMS"]
    lines = [f"{sha256(file)}  {file.relative_to(folder).as_posix()}\n" for file in files]
    (folder / "SHA256SUMS").write_text("".join(lines), encoding="utf-8", newline="\n")


def portable(bundle: Path) -> Path:
    folder = DIST / f"{NAME}-portable"
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform == "darwin":
        shutil.copytree(APP.with_name("Stackroom.app"), folder / "Stackroom.app", symlinks=True)
        shutil.copy(APP / "COMPONENTS.txt", folder)
    else:
        shutil.copytree(APP, folder)
    try:
        models = import_bundle(ModelStore(folder / "models"), bundle)
    except Trouble as trouble:
        sys.exit(str(trouble))
    (folder / "models" / "LICENCES.txt").write_text(licences(models), encoding="utf-8")
    (folder / SWITCH_FILE).write_text("While this file is here, Stackroom downloads nothing.\n")
    for changing in [*folder.glob("models/.lock"), *folder.glob("models/*/.checked.json")]:
        changing.unlink()
    write_checksums(folder)
    return folder


def linux(level: int) -> list[Path]:
    archive = DIST / f"{NAME}.tar.xz"
    public = ["--owner=0", "--group=0", "--mode=u+rwX,go=rX"]
    run("tar", "-cf", archive, "-I", f"xz -T0 -{level}", *public, "-C", APP.parent, APP.name)
    if not shutil.which("dpkg-deb"):
        print("There is no dpkg-deb here, so no .deb is made.")
        return [archive]
    return [archive, debian(level)]


def debian(level: int) -> Path:
    tree = BUILD / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(APP, tree / "opt/stackroom", copy_function=os.link)
    for source, target in {
        HERE / "stackroom.desktop": "usr/share/applications/stackroom.desktop",
        HERE / "stackroom-models.xml": "usr/share/mime/packages/stackroom-models.xml",
        ROOT / "gui/icon.svg": "usr/share/icons/hicolor/scalable/apps/stackroom.svg",
        APP / "COMPONENTS.txt": "usr/share/doc/stackroom/copyright",
    }.items():
        (tree / target).parent.mkdir(parents=True)
        shutil.copy(source, tree / target)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/stackroom").symlink_to("/opt/stackroom/stackroom")
    (tree / "usr/share/doc/stackroom/manual").symlink_to("/opt/stackroom/docs")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = {
        "Package": "stackroom",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "The Stackroom project",
        "Installed-Size": sum(file.stat().st_size for file in APP.rglob("*")) // 1024,
        "Depends": f"libc6 (>= {platform.libc_ver()[1]}), {DEBIAN_DEPENDS}",
        "Section": "text",
        "Priority": "optional",
        "Description": "Ask your documents, offline\n Each sentence of an answer opens the lines it came from.",
    }
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text("".join(f"{key}: {value}\n" for key, value in control.items()))
    run("chmod", "-R", "u+rwX,go=rX", tree)
    package = DIST / f"stackroom_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", tree, package)
    return package


def windows(_level: int) -> list[Path]:
    archive = Path(shutil.make_archive(str(DIST / NAME), "zip", APP.parent, APP.name))
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Inno Setup 6")
    compiler = shutil.which("iscc") or shutil.which("iscc", path=usual_place)
    if not compiler:
        print("Inno Setup is not installed, so no installer is made.")
        return [archive]
    run(compiler, f"/DVersion={VERSION}", f"/DApp={APP}", f"/O{DIST}", f"/F{NAME}-setup", HERE / "stackroom.iss")
    return [archive, DIST / f"{NAME}-setup.exe"]


def macos(_level: int) -> list[Path]:
    tree, image = BUILD / "dmg", DIST / f"{NAME}.dmg"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(APP.with_name("Stackroom.app"), tree / "Stackroom.app", symlinks=True)
    shutil.copy(APP / "COMPONENTS.txt", tree)
    write_checksums(tree)
    (tree / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "Stackroom", "-format", "ULMO", "-srcfolder", tree, image)
    return [image]


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    subprocess.run(command, check=True, env=env)


if __name__ == "__main__":
    main()
