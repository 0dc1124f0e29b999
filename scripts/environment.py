"""Makes .venv hold the pinned dependencies, and the extras named as arguments. Uses only the standard library.

STACKROOM_GPU=cuda|vulkan|metal builds llama.cpp for a GPU, and STACKROOM_GPU=cpu goes back; the choice is remembered.
llama.cpp is built for this processor, or with the extra "build" for every processor, and then stays so.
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
import sysconfig
import tomllib
from pathlib import Path

import platforms

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
PINS = ROOT / "constraints.txt"

APPLE_SILICON = sys.platform == "darwin" and platform.machine() == "arm64"

# On a Mac llama-cpp-python always builds Metal in, so models/hardware.py reads the choice from the record.
BACKENDS = {"cpu": "", "cuda": "-DGGML_CUDA=ON", "vulkan": "-DGGML_VULKAN=ON", "metal": "-DGGML_METAL=ON"}
NATIVE = "-DGGML_NATIVE=ON"  # With CUDA, also for this computer's card alone.
EVERY = "every"
# Kernels for each family of processor, in libraries of their own; models/chat/llama.py loads the best.
EVERY_KERNEL = "-DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON -DCMAKE_INSTALL_BINDIR=llama_cpp/lib"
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
    built = llama_built()
    backend, kernels = llama_wanted(built, extras)
    stamp = VENV / "-".join(["ready", *extras])
    wanted = hashlib.sha256(repr((requirements, PINS.read_bytes(), Path(__file__).read_bytes())).encode()).hexdigest()
    if PYTHON.exists() and (backend, kernels) == built and stamp.exists() and stamp.read_text() == wanted:
        return

    if refusal := platforms.refusal(*platforms.this_computer()):
        sys.exit(refusal)
    complete = install_system_packages(missing_system_packages(extras), "The window and the tests need")
    if not PYTHON.exists() or not succeeds(PYTHON, "-m", "pip", "--version"):
        if not succeeds(sys.executable, "-c", "import ensurepip"):
            install_system_packages(["python3-venv"], "Making an environment needs") or sys.exit(1)
        subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    pins = dict(line.split("==") for line in PINS.read_text().splitlines() if "==" in line)
    if backend != built[0] or not has("torch", pins["torch"]):
        install_torch(pins["torch"], backend)
    if (backend, kernels) != built or not has("llama-cpp-python", pins["llama-cpp-python"]):
        install_llama(backend, kernels)
        (VENV / "llama-backend").write_text(f"{backend}\n{kernels}")
    print("Installing the Python packages.")
    pip(*requirements) or sys.exit("The packages could not be installed. Check the network, and run this again.")
    if complete:
        stamp.write_text(wanted)


def llama_built() -> tuple[str, str]:
    """The backend and the kernels of the present build. One that names no kernels has those for AVX2."""
    record = VENV / "llama-backend"
    backend, named, kernels = (record.read_text() if record.exists() else "cpu").partition("\n")
    return "metal" if APPLE_SILICON and backend == "cpu" and not named else backend, kernels


def llama_wanted(built: tuple[str, str], extras: list[str]) -> tuple[str, str]:
    backend = os.environ.get("STACKROOM_GPU", "").lower() or built[0]
    if backend not in BACKENDS:
        sys.exit(f"STACKROOM_GPU must be one of: {', '.join(BACKENDS)}.")
    return backend, EVERY if "build" in extras or built[1] == EVERY else instructions_beyond_avx2()


def instructions_beyond_avx2() -> str:
    """What a native build may use, so that a checkout which is moved to another processor is built again."""
    if sys.platform != "linux":
        return platform.processor() or platform.machine()
    flags = set(Path("/proc/cpuinfo").read_text().partition("\n\n")[0].split())
    wider = ("avx512", "avx_", "avx10", "amx", "asimd", "i8mm", "sve")
    return " ".join(sorted(flag for flag in flags if flag.startswith(wider)))


def llama_options(backend: str, kernels: str) -> str:
    unused = "-DLLAVA_BUILD=OFF"  # The picture models.
    return " ".join(
        [EVERY_KERNEL if kernels == EVERY else NATIVE, BACKENDS[backend], unused, os.getenv("CMAKE_ARGS", "")]
    )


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


def install_llama(backend: str, kernels: str) -> None:
    if sys.platform == "linux" and not shutil.which(os.environ.get("CXX", "c++")):
        install_system_packages(["build-essential"], "Compiling llama.cpp needs") or sys.exit(1)
    print("Installing llama.cpp. Unless it is in a cache, it is compiled now, which takes ten minutes or more.")
    options = {"CMAKE_ARGS": llama_options(backend, kernels)}
    if sys.platform == "win32":
        # Its source holds paths of 190 characters, which pip cannot unpack within Windows' limit of 260 and uv can.
        command = [PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON, "--constraint", PINS.name, "--no-deps"]
        command += ["--no-cache", "--reinstall", "llama-cpp-python"]
        done = pip("uv") and not subprocess.run(command, cwd=ROOT, env=os.environ | options).returncode
    else:
        # pip's cache does not tell one build from another, so all but the plainest get a cache of their own.
        cache = []
        if (backend, kernels) != ("cpu", ""):
            usual = subprocess.run([PYTHON, "-m", "pip", "cache", "dir"], capture_output=True, text=True).stdout.strip()
            own = hashlib.sha256(repr((options, kernels)).encode()).hexdigest()[:12]
            cache = ["--cache-dir", f"{usual}/stackroom-{own}"] if usual and backend != "cuda" else ["--no-cache-dir"]
        done = pip("--no-deps", "--force-reinstall", *cache, "llama-cpp-python", **options)
    if not done:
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
    main(sorted(sys.argv[1:]))
