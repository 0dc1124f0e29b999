"""Chooses a build of llama.cpp for the checkout, and installs it. Uses only the standard library.

It is compiled for this processor, or with the extra "build" for every processor, and then stays so. Where there is no
build yet, that happens in the background, by running this file; models/llama_setup.py tells the app how far it is.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import llama_wheel
import platforms
from installing import PACKAGES_LOCK, PINS, PYTHON, ROOT, VENV, has, pinned, pip, run_pip

sys.path.insert(0, str(ROOT))

from models.llama_setup import LOCK, LOG, PENDING, RECORD, holding, is_held, pending

PACKAGE = "llama-cpp-python"
NEEDS = ("diskcache", "jinja2", "numpy", "typing-extensions")  # Its own requirements, which need not wait for it.
_POLL_SECONDS = 0.2
APPLE_SILICON = sys.platform == "darwin" and platform.machine() == "arm64"
# On a Mac llama-cpp-python always builds Metal in, so models/hardware.py reads the choice from the record.
BACKENDS = {"cpu": "", "cuda": "-DGGML_CUDA=ON", "vulkan": "-DGGML_VULKAN=ON", "metal": "-DGGML_METAL=ON"}
NATIVE = "-DGGML_NATIVE=ON"  # With CUDA, also for this computer's card alone.
EVERY = "every"
# Kernels for each family of processor, in libraries of their own; models/chat/llama.py loads the best.
EVERY_KERNEL = "-DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON -DCMAKE_INSTALL_BINDIR=llama_cpp/lib"
# Not among CMAKE_ARGS, where a path cannot have spaces.
_ONLY_WHAT_IS_LOADED = f"CMAKE_PROJECT_llama.cpp_INCLUDE={(ROOT / 'scripts' / 'llama_only.cmake').as_posix()}"


def llama_built() -> tuple[str, str]:
    """The backend and the kernels of the present build. One that names no kernels has those for AVX2."""
    record = VENV / RECORD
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


def has_compiler() -> bool:
    """Only Linux can tell beforehand."""
    return sys.platform != "linux" or shutil.which(os.environ.get("CXX", "c++")) is not None


def was_cut_short() -> bool:
    state = pending(VENV)
    return bool(state and state.failure)


def is_needed(backend: str, kernels: str) -> bool:
    """Whether that build is neither installed nor on its way."""
    if (backend, kernels) != llama_built():
        if is_held(VENV / LOCK):  # Another build is, which would end up in its place.
            wait()
        return True
    return was_cut_short() or not (pending(VENV) or has(PACKAGE, pinned(PACKAGE)))


def install_ready_made(backend: str, kernels: str) -> bool:
    system = platforms.find(*platforms.this_computer()[:2])
    flavour = llama_wheel.flavour(system, backend, bool(kernels), has_compiler())
    if not flavour or kernels == EVERY or os.getenv("CMAKE_ARGS"):
        return False
    print("Looking for a ready-made llama.cpp.")
    with tempfile.TemporaryDirectory() as folder:
        wheel = llama_wheel.download(flavour, Path(folder))
        if not (wheel and _install(wheel)):
            return False
    _record(backend, kernels)
    (VENV / PENDING).unlink(missing_ok=True)
    return True


def begin(backend: str, kernels: str) -> None:
    """Compile it. A build that is there stays, and stays on record, unless the new one succeeds."""
    if sys.platform == "win32":
        pip("uv")
    if has(PACKAGE) and not pending(VENV):
        print("Installing llama.cpp. Unless it is in a cache, it is compiled now, which takes some minutes.")
        _compile(backend, kernels, "--quiet") or sys.exit(_failure(backend))
        _record(backend, kernels)
        return
    print("Compiling llama.cpp in the background. Unless it is in a cache, that takes some minutes.")
    (VENV / PENDING).write_text("")
    _record(backend, kernels)
    with (VENV / LOG).open("wb") as log:
        # Out of reach of Ctrl-C. Not in a new session, which Linux would give half the processor however nice it is.
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
            job = subprocess.Popen([PYTHON, __file__], stdout=log, stderr=log, creationflags=flags)
        else:
            job = subprocess.Popen([PYTHON, __file__], stdout=log, stderr=log, process_group=0)
    while job.poll() is None and not is_held(VENV / LOCK):
        time.sleep(_POLL_SECONDS)


def wait() -> bool:
    """Until it has been compiled. If that has failed, says so and returns False."""
    if is_held(VENV / LOCK):
        print(f"Waiting for llama.cpp to be compiled. {VENV / LOG} shows how far that is.", file=sys.stderr)
    while (state := pending(VENV)) and not state.failure:
        time.sleep(_POLL_SECONDS)
    if state:
        print(state.failure, file=sys.stderr)
    return state is None


def _compile_in_background() -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # The set-up's pip and then the window come first.
    with holding(VENV / LOCK):
        if not (VENV / PENDING).exists():  # A set-up that was started at the same time has done it.
            return
        backend, kernels = llama_built()
        if _compile(backend, kernels, "--verbose"):
            (VENV / PENDING).unlink()
        else:
            remedy = f"{VENV / LOG} has the details. Start scripts/run again when that is mended."
            (VENV / PENDING).write_text(f"{_failure(backend)} {remedy}", encoding="utf-8")


def _compile(backend: str, kernels: str, verbosity: str) -> bool:
    options = {"CMAKE_ARGS": llama_options(backend, kernels), "SKBUILD_CMAKE_DEFINE": _ONLY_WHAT_IS_LOADED}
    if sys.platform == "win32":
        # Its source holds paths of 190 characters, which pip cannot unpack within Windows' limit of 260 and uv can.
        command = [PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON, "--constraint", PINS.name, "--no-deps"]
        command += ["--no-cache", "--reinstall", PACKAGE]
        return not subprocess.run(command, cwd=ROOT, env=os.environ | options).returncode
    # pip's cache does not tell one build from another, so all but the plainest get a cache of their own.
    cache = []
    if (backend, kernels) != ("cpu", ""):
        usual = subprocess.run([PYTHON, "-m", "pip", "cache", "dir"], capture_output=True, text=True).stdout.strip()
        own = hashlib.sha256(repr((options["CMAKE_ARGS"], kernels)).encode()).hexdigest()[:12]
        cache = ["--cache-dir", f"{usual}/stackroom-{own}"] if usual and backend != "cuda" else ["--no-cache-dir"]
    with tempfile.TemporaryDirectory() as folder:
        made = run_pip("wheel", verbosity, "--no-deps", "--wheel-dir", folder, *cache, PACKAGE, **options)
        return made and _install(next(Path(folder).glob("*.whl")))


def _install(wheel: Path) -> bool:
    with holding(PACKAGES_LOCK):
        return pip("--no-deps", "--force-reinstall", str(wheel))


def _record(backend: str, kernels: str) -> None:
    (VENV / RECORD).write_text(f"{backend}\n{kernels}")


def _failure(backend: str) -> str:
    compiler = {
        "darwin": "xcode-select --install",
        "win32": "winget install Microsoft.VisualStudio.2022.BuildTools, with its C++ workload",
    }.get(sys.platform, "sudo apt-get install build-essential")
    toolkit = "" if backend == "cpu" else f", with the {backend} toolkit (STACKROOM_GPU=cpu does without)"
    needs = f"It needs a network and a C++ compiler ({compiler}){toolkit}."
    return f"llama.cpp, which writes the answers, could not be built. {needs}"


if __name__ == "__main__":
    _compile_in_background()
