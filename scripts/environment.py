"""Makes .venv hold the pinned dependencies, and the extras named as arguments. Uses only the standard library.

STACKROOM_GPU=cuda|vulkan|metal builds llama.cpp for a GPU, and STACKROOM_GPU=cpu goes back; the choice is remembered.
With --no-wait it ends while llama.cpp may still be compiling (see llama_build.py).
STACKROOM_TORCH_INDEX names a package index that has torch's CPU build.
With --system-only first, it installs just the system's packages, for running under sudo.
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import llama_build
import platforms
from installing import PACKAGES_LOCK, PINS, PYTHON, ROOT, VENV, has, pinned, pip, succeeds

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


def main(extras: list[str], wait: bool = True) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"] + [r for extra in extras for r in project["optional-dependencies"][extra]]
    built = llama_build.llama_built()
    backend, kernels = llama_build.llama_wanted(built, extras)
    stamp = VENV / "-".join(["ready", *extras])
    wanted = hashlib.sha256(repr((requirements, PINS.read_bytes(), Path(__file__).read_bytes())).encode()).hexdigest()
    if not (PYTHON.exists() and (backend, kernels) == built and stamp.exists() and stamp.read_text() == wanted):
        if install(requirements, extras, backend, kernels):
            stamp.write_text(wanted)
    elif llama_build.was_cut_short():
        provide_llama(backend, kernels)
    if wait and not llama_build.wait():
        sys.exit(1)


def install(requirements: list[str], extras: list[str], backend: str, kernels: str) -> bool:
    """Returns whether the system has all that is needed, too. llama.cpp may still be on its way."""
    if refusal := platforms.refusal(*platforms.this_computer()):
        sys.exit(refusal)
    complete = install_system_packages(missing_system_packages(extras), "The window and the tests need")
    if not PYTHON.exists() or not succeeds(PYTHON, "-m", "pip", "--version"):
        if not succeeds(sys.executable, "-c", "import ensurepip"):
            install_system_packages(["python3-venv"], "Making an environment needs") or sys.exit(1)
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    if backend != llama_build.llama_built()[0] and has("torch"):  # Before the new choice is recorded.
        with llama_build.holding(PACKAGES_LOCK):
            install_torch(pinned("torch"), backend)
    if llama_build.is_needed(backend, kernels):  # Early, because it takes the longest.
        provide_llama(backend, kernels)
    with llama_build.holding(PACKAGES_LOCK):
        if not has("torch", pinned("torch")):
            install_torch(pinned("torch"), backend)
        print("Installing the Python packages.")
        others = [line for line in requirements if not line.startswith(llama_build.PACKAGE)]
        if not pip(*others, *llama_build.NEEDS):
            sys.exit("The packages could not be installed. Check the network, and run this again.")
    return complete


def install_torch(version: str, backend: str) -> None:
    """On Linux the usual torch is a CUDA build of several gigabytes; on Windows the usual one has no CUDA."""
    print("Installing torch.")
    alone = ["--no-deps", "--force-reinstall"]
    if backend == "cuda" or platforms.usual_torch_has_cuda(sys.platform):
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


def provide_llama(backend: str, kernels: str) -> None:
    if llama_build.install_ready_made(backend, kernels):
        return
    if not llama_build.has_compiler():
        install_system_packages(["build-essential"], "Compiling llama.cpp needs") or sys.exit(1)
    llama_build.begin(backend, kernels)


def missing_system_packages(extras: list[str]) -> list[str]:
    if sys.platform != "linux":
        return []
    missing = [package for library, package in QT_LIBRARIES.items() if not ctypes.util.find_library(library)]
    missing += [package for extra in extras for name, package in PROGRAMS[extra].items() if not shutil.which(name)]
    system = platforms.find(*platforms.this_computer()[:2])
    if system and system.compiled and not Path(sysconfig.get_path("include"), "Python.h").exists():
        missing.append(f"python{sysconfig.get_python_version()}-dev")
    if "test" in extras and not (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh"])):
        missing += ["fonts-noto-cjk", "fonts-noto-core"]
    for language in ("ara", "kor", "rus") if "test" in extras else ():
        if not any(Path("/usr/share").glob(f"tesseract-ocr/*/tessdata/{language}.traineddata")):
            missing.append(f"tesseract-ocr-{language}")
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
    main(sorted(set(sys.argv[1:]) - {"--no-wait"}), wait="--no-wait" not in sys.argv)
