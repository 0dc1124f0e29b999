"""Makes .venv hold the pinned dependencies, and the extras named as arguments. Uses only the standard library.

STACKROOM_GPU=cuda|vulkan|metal builds llama.cpp for a GPU, and STACKROOM_GPU=cpu goes back; the choice is remembered.
STACKROOM_TORCH_INDEX names a package index that has torch's CPU build.
With --system-only first, it installs just the system's packages, for running under sudo.
"""

import ctypes.util
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PINS = ROOT / "constraints.txt"

# Any AVX2 processor rather than this one alone, and without the picture models, which go unused.
PORTABLE = "-DGGML_NATIVE=OFF -DLLAVA_BUILD=OFF"
AVX2 = "-DGGML_AVX=ON -DGGML_AVX2=ON -DGGML_FMA=ON -DGGML_F16C=ON -DGGML_BMI2=ON"
BACKENDS = {"cpu": "", "cuda": "-DGGML_CUDA=ON", "vulkan": "-DGGML_VULKAN=ON", "metal": "-DGGML_METAL=ON"}
# What Qt loads from the system, and the Debian package of each.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "X11-xcb": "libx11-xcb1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "gssapi_krb5": "libgssapi-krb5-2",
    "gthread-2.0": "libglib2.0-0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-image": "libxcb-image0",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-render-util": "libxcb-render-util0",
    "xcb-shape": "libxcb-shape0",
    "xcb-sync": "libxcb-sync1",
    "xcb-xfixes": "libxcb-xfixes0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
}
PROGRAMS = {
    "test": {"strace": "strace", "fc-list": "fontconfig"},
    "build": {"objdump": "binutils", "xz": "xz-utils", "Xvfb": "xvfb", "xdotool": "xdotool"},
}


def main(extras: list[str]) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + [r for extra in extras for r in project["optional-dependencies"][extra]]
    choice = VENV / "llama-backend"
    built_for = choice.read_text() if choice.exists() else "cpu"
    backend = os.environ.get("STACKROOM_GPU", "").lower() or built_for
    if backend not in BACKENDS:
        sys.exit(f"STACKROOM_GPU must be one of: {', '.join(BACKENDS)}.")
    stamp = VENV / "-".join(["ready", *extras])
    wanted = hashlib.sha256(repr((requirements, PINS.read_bytes(), Path(__file__).read_bytes())).encode()).hexdigest()
    if PYTHON.exists() and backend == built_for and stamp.exists() and stamp.read_text() == wanted:
        return

    complete = install_system_packages(missing_system_packages(extras), "The window and the tests need")
    if not PYTHON.exists() or not succeeds(PYTHON, "-m", "pip", "--version"):
        if not succeeds(sys.executable, "-c", "import ensurepip"):
            install_system_packages(["python3-venv"], "Making an environment needs") or sys.exit(1)
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    pins = dict(line.split("==") for line in PINS.read_text().splitlines() if "==" in line)
    if backend != built_for or not has("torch", pins["torch"]):
        install_torch(pins["torch"], backend)
    if backend != built_for or not has("llama-cpp-python", pins["llama-cpp-python"]):
        install_llama(backend, rebuild=backend != built_for)
        choice.write_text(backend)
    print("Installing the Python packages.")
    pip(*requirements) or sys.exit("The packages could not be installed. Check the network, and run this again.")
    if complete:
        stamp.write_text(wanted)


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def has(package: str, version: str) -> bool:
    check = f"from importlib.metadata import version; assert version({package!r}).partition('+')[0] == {version!r}"
    return succeeds(PYTHON, "-c", check)


def pip(*arguments: str, **environment: str) -> bool:
    # By a relative name, because pip takes a path with spaces in it badly.
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--constraint", PINS.name, *arguments]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment).returncode == 0


def install_torch(version: str, backend: str) -> None:
    """On Linux the usual torch is a CUDA build of several gigabytes; on Windows the usual one has no CUDA."""
    print("Installing torch.")
    alone = ["--no-deps", "--force-reinstall"]
    if backend == "cuda" or (sys.platform == "linux" and platform.machine() == "x86_64"):
        index = os.environ.get("STACKROOM_TORCH_INDEX")
        exact = [*alone, f"torch=={version}+cpu", *(["--index-url", index] if index else [])]
        if backend != "cuda" and succeeds(PYTHON, "-m", "pip", "install", *exact):
            return
        # uv knows where torch's makers keep each build.
        through_uv = ["-m", "uv", "pip", "install", "--python", str(PYTHON), "--reinstall-package", "torch"]
        build = ["--torch-backend", "auto" if backend == "cuda" else "cpu", "--constraint", PINS.name]
        if pip("uv") and not subprocess.run([PYTHON, *through_uv, *build, f"torch=={version}"], cwd=ROOT).returncode:
            return
        print("That build of torch is out of reach, so the usual one is installed: it works, but takes 3 GB on Linux.")
    pip(*alone, "torch") or sys.exit("torch could not be installed. Check the network, and run this again.")


def install_llama(backend: str, rebuild: bool) -> None:
    if sys.platform == "linux" and not shutil.which(os.environ.get("CXX", "c++")):
        install_system_packages(["build-essential"], "Compiling llama.cpp needs") or sys.exit(1)
    print("Installing llama.cpp. Unless pip has it in its cache, it is compiled now, which takes about ten minutes.")
    options = [PORTABLE, AVX2 if platform.machine().lower() in ("x86_64", "amd64") else "", BACKENDS[backend]]
    # pip's cache does not tell one backend's build from another's.
    afresh = ["--no-cache-dir", "--force-reinstall"] if rebuild or backend != "cpu" else []
    if not pip("--no-deps", *afresh, "llama-cpp-python", CMAKE_ARGS=" ".join([*options, os.getenv("CMAKE_ARGS", "")])):
        compiler = {
            "darwin": "xcode-select --install",
            "win32": "winget install Microsoft.VisualStudio.2022.BuildTools, with its C++ workload",
        }.get(sys.platform, "sudo apt-get install build-essential")
        toolkit = "" if backend == "cpu" else f", and the {backend} toolkit"
        sys.exit(f"llama.cpp could not be built. It needs a C++ compiler ({compiler}){toolkit}.")


def missing_system_packages(extras: list[str]) -> list[str]:
    if sys.platform != "linux":
        return []
    missing = [package for library, package in QT_LIBRARIES.items() if not ctypes.util.find_library(library)]
    missing += [package for extra in extras for name, package in PROGRAMS[extra].items() if not shutil.which(name)]
    if "test" in extras and not (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh"])):
        missing += ["fonts-noto-cjk", "fonts-noto-core"]
    return missing


def install_system_packages(packages: list[str], purpose: str) -> bool:
    """Installs them if this is root; otherwise says how. Returns whether they are there."""
    if not packages:
        return True
    if shutil.which("apt-get") and os.geteuid() == 0:
        print(f"Installing {' '.join(packages)}.")
        subprocess.run(["apt-get", "update", "-qq"])
        command = ["apt-get", "install", "-qq", "--yes", "--no-install-recommends", *packages]
        if subprocess.run(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}).returncode == 0:
            return True
    print(f"{purpose} system packages that are missing. On Debian or Ubuntu:")
    print(f"    sudo apt-get install {' '.join(packages)}")
    return False


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    if sys.argv[1:2] == ["--system-only"]:
        sys.exit(not install_system_packages(missing_system_packages(sys.argv[2:]), "Stackroom needs"))
    main(sorted(sys.argv[1:]))
