# PyInstaller's recipe for all three systems. packaging/build.py runs it.
#
# PyInstaller freezes Python, Qt and Stackroom. The other libraries go in as pip installed them (see libraries.py).
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

root = Path(SPECPATH).parent
sys.path[:0] = [str(root), str(root / "scripts"), SPECPATH]

from components import write_components
from libraries import library_files
from models.version import VERSION
from platforms import MACOS

UNUSED_STANDARD = {
    *("antigravity", "crypt", "_crypt", "curses", "_curses", "_curses_panel", "dbm", "_dbm", "_gdbm", "distutils"),
    *("ensurepip", "idlelib", "lib2to3", "nis", "pydoc_data", "readline", "this", "tkinter", "_tkinter", "turtle"),
    *("turtledemo", "venv"),
}
UNUSED_QT = re.compile(
    r"PySide6/(Qt/)?translations/|Qt6?(Qml|Quick|Pdf|VirtualKeyboard|Egl)"
    r"|plugins/(egldeviceintegrations|generic|tls|networkinformation)/|libq(eglfs|linuxfb|vnc|vkkhr|minimalegl)"
)
# The graphics drivers and fonts of the computer it runs on need that computer's own.
SYSTEM_LIBRARIES = re.compile(r"lib(stdc\+\+|gcc_s|fontconfig|freetype|gbm)\.so")

# Workers, commands and readers are loaded by name, so every module is listed.
ours = [file.relative_to(root) for package in ("gui", "engine", "models") for file in (root / package).rglob("*.*")]
modules = [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in ours if file.suffix == ".py"]
datas = [(str(root / file), str(file.parent)) for file in ours if file.suffix not in (".py", ".pyc")]
for name in sorted(sys.stdlib_module_names - UNUSED_STANDARD):
    modules += collect_submodules(name, lambda module: not re.search(r"\.(tests?|__main__)\b", module), "ignore")

libraries = library_files(root / "build" / "bytecode")
datas += [(str(source), str(Path(name).parent)) for name, source in libraries.items()]

analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    hookspath=[str(Path(SPECPATH, "hooks"))],
    runtime_hooks=[str(Path(SPECPATH, "hooks", "clean_environment.py"))],
    datas=datas,
    hiddenimports=modules,
    excludes=[*UNUSED_STANDARD, "setuptools", *{re.split(r"[./]", name)[0] for name in libraries}],
)


def is_kept(entry):
    name, _, kind = entry
    # A USB stick holds no links. On Linux the libraries find each other without those that PyInstaller adds.
    needless_link = kind == "SYMLINK" and sys.platform == "linux"
    return not (needless_link or UNUSED_QT.search(Path(name).as_posix()) or SYSTEM_LIBRARIES.match(name))


binaries, datas = list(filter(is_kept, analysis.binaries)), list(filter(is_kept, analysis.datas))
# llama.cpp expects OpenMP from the system, which may have none. Its link to torch's copy becomes a copy.
if openmp := libraries.get("torch/lib/libgomp.so.1"):
    binaries.append((openmp.name, str(openmp), "BINARY"))
write_components([source for _, source, _ in [*binaries, *datas]], root / "build" / "COMPONENTS.txt")

archive = PYZ(analysis.pure)
options = {"exclude_binaries": True, "upx": False, "icon": None if sys.platform == "linux" else str(root / "build/icon.png")}
programs = [EXE(archive, analysis.scripts, name="stackroom", console=True, **options)]
if sys.platform != "linux":  # The same program without a console. First, because a macOS bundle starts the first.
    programs.insert(0, EXE(archive, analysis.scripts, name="stackroom-window", console=False, **options))
folder = COLLECT(*programs, binaries, datas, upx=False, name="stackroom")
if sys.platform == "darwin":
    opens = {"CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate", "LSItemContentTypes": ["public.content"]}
    BUNDLE(
        folder,
        name="Stackroom.app",
        icon=options["icon"],
        version=VERSION,
        bundle_identifier="app.stackroom.Stackroom",
        info_plist={
            "CFBundleDocumentTypes": [opens],
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": MACOS.oldest,
            "NSHighResolutionCapable": True,
        },
    )
