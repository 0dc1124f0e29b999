"""Gets llama-cpp-python as its author has built it, where that suits the computer. Uses only the standard library.

STACKROOM_LLAMA_WHEELS names a mirror of the author's indexes. Run with the folder of a wheel's libraries, this loads
them and prints what they can do.
"""

import ctypes
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import platforms
from installing import PYTHON, run_pip

_INDEXES = "https://abetlen.github.io/llama-cpp-python/whl"


def flavour(system: platforms.System | None, backend: str, wider: bool, compiler: bool) -> str | None:
    """The author's name for the build that suits, if one does. `wider`: the processor has more than AVX2."""
    if system == platforms.MACOS:
        return "metal" if backend in ("cpu", "metal") else None
    if backend == "cpu":
        # The author's is for the plainest processor of its kind, on which the chat model reads far more slowly.
        slower = system == platforms.LINUX_ARM or (system == platforms.LINUX and wider)
        return None if slower and compiler else "cpu"
    if system not in (platforms.LINUX, platforms.WINDOWS):
        return None
    return _cuda_flavour() if backend == "cuda" else "vulkan" if backend == "vulkan" else None


def _cuda_flavour() -> str | None:
    nvcc = shutil.which("nvcc")
    said = subprocess.run([nvcc, "--version"], capture_output=True, text=True).stdout if nvcc else ""
    release = re.search(r"release (\d+)\.(\d+)", said)
    return f"cu{release[1]}{release[2]}" if release else None


def download(name: str, folder: Path) -> Path | None:
    """The pinned release, if it can be reached and runs here."""
    index = f"{os.environ.get('STACKROOM_LLAMA_WHEELS', _INDEXES).rstrip('/')}/{name}"
    options = ["--index-url", index, "--only-binary", ":all:", "--no-deps", "--retries", "1", "--timeout", "10"]
    # Another index might have a wheel of the same name for another backend.
    alone = {"PIP_EXTRA_INDEX_URL": index, "PIP_FIND_LINKS": str(folder)}
    if not run_pip("download", *options, "--dest", folder, "llama-cpp-python", silent=True, **alone):
        return None
    (wheel,) = folder.glob("*.whl")
    return wheel if _runs(wheel, folder / "unpacked") else None


def _runs(wheel: Path, scratch: Path) -> bool:
    """Tried before it replaces anything: some releases have needed another C library, or lacked AVX2."""
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch)
    tried = subprocess.run([PYTHON, __file__, scratch / "llama_cpp" / "lib"], capture_output=True)
    on_x86 = platforms.this_computer()[1] in ("x86_64", "amd64")
    return tried.returncode == 0 and (b"AVX2 = 1" in tried.stdout or not on_x86)


def _features(folder: Path) -> str:
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ.get('PATH', '')}"  # Where Windows looks, with winmode 0.
    name = {"win32": "llama.dll", "darwin": "libllama.dylib"}.get(sys.platform, "libllama.so")
    llama = ctypes.CDLL(str(folder / name), winmode=0)
    registry = ctypes.CDLL(str(folder / "ggml.dll"), winmode=0) if sys.platform == "win32" else llama
    if not registry.ggml_backend_reg_count():
        registry.ggml_backend_load_all_from_path(os.fsencode(folder))
    llama.llama_backend_init()
    llama.llama_print_system_info.restype = ctypes.c_char_p
    return llama.llama_print_system_info().decode()


if __name__ == "__main__":
    print(_features(Path(sys.argv[1])))
