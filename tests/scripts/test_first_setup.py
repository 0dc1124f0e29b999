"""The set-up of a made-up checkout, with the real pip and packages that lie in a folder. No compiler runs."""

import io
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import time
import zipfile
from importlib import metadata
from pathlib import Path

import llama_build
import llama_wheel
import platforms
import psutil
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from models import llama_setup
from models.hardware import libraries

pytestmark = pytest.mark.skipif(
    platforms.find(*platforms.this_computer()[:2]) != platforms.LINUX, reason="needs Linux on x86-64"
)

WHEEL = "llama_cpp_python-1-py3-none-any.whl"
# In the compiler's place: it goes on until a file tells it how to end.
BACKEND = f"""
import os, pathlib, shutil, time
def prepare_metadata_for_build_wheel(folder, config_settings=None):
    info = pathlib.Path(folder, "llama_cpp_python-1.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\\nName: llama-cpp-python\\nVersion: 1\\n")
    return info.name
def build_wheel(folder, config_settings=None, metadata_directory=None):
    print("[1/4] Building CXX object", flush=True)
    outcome = pathlib.Path(os.environ["OUTCOME"])
    while not outcome.exists():
        time.sleep(0.1)
    assert outcome.read_text() != "fail"
    shutil.copy("{WHEEL}", folder)
    return "{WHEEL}"
"""


def write_wheel(folder, name, version, files=()):
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{name.replace('-', '_')}-{version}"
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{stem}.dist-info/RECORD", "")
        for path, data in dict(files).items():
            wheel.writestr(path, data)
    return folder / f"{stem}-py3-none-any.whl"


def until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Checkout:
    def __init__(self, folder):
        self.root, self.outcome, self.ready_made = folder / "a checkout", folder / "outcome", folder / "ready"
        self.venv, packages = self.root / ".venv", folder / "packages"
        shutil.copytree(llama_build.ROOT / "scripts", self.root / "scripts")
        (self.root / "models").mkdir()
        for name in ("__init__.py", "llama_setup.py", "trouble.py"):
            shutil.copy(llama_build.ROOT / "models" / name, self.root / "models")
        (self.root / "pyproject.toml").write_text('[project]\ndependencies = ["llama-cpp-python==1", "torch"]\n')
        (self.root / "constraints.txt").write_text("llama-cpp-python==1\ntorch==1\n")
        for name in ("torch", *llama_build.NEEDS):
            write_wheel(packages, name, "1+cpu")
        source = {
            "pyproject.toml": b'[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
            "backend.py": BACKEND.encode(),
            WHEEL: write_wheel(folder, "llama-cpp-python", "1", {"llama_cpp/compiled": ""}).read_bytes(),
        }
        with tarfile.open(packages / "llama_cpp_python-1.tar.gz", "w:gz") as archive:
            for name, data in source.items():
                entry = tarfile.TarInfo(f"llama_cpp_python-1/{name}")
                entry.size, entry.mtime = len(data), time.time()
                archive.addfile(entry, io.BytesIO(data))
        self.ready_made.mkdir()
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "STACKROOM_", "CMAKE_"))} | {
            "PYTHON": sys.executable,
            "OUTCOME": str(self.outcome),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": self.ready_made.as_uri(),
            "PIP_FIND_LINKS": str(packages),
            "PIP_NO_CACHE_DIR": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "STACKROOM_LLAMA_WHEELS": self.ready_made.as_uri(),
        }

    def set_up(self, *arguments, **variables):
        command = [self.root / "scripts/setup", *arguments]
        return subprocess.run(command, env=self.variables | variables, capture_output=True, text=True, timeout=600)

    def publish(self, flavour, files):
        wheel = write_wheel(self.ready_made / flavour / "llama-cpp-python", "llama-cpp-python", "1", files)
        wheel.with_name("index.html").write_text(f'<!DOCTYPE html><a href="{wheel.name}">{wheel.name}</a>')

    def holds(self, path):
        return any(self.venv.glob(f"lib/*/site-packages/{path}"))

    def pending(self):
        return llama_setup.pending(self.venv)

    def jobs(self):
        script = str(self.root / "scripts/llama_build.py")
        return [one for one in psutil.process_iter(["cmdline"]) if script in (one.info["cmdline"] or ())]

    def kill_jobs(self):
        for job in self.jobs():
            os.killpg(job.pid, signal.SIGKILL)


@pytest.fixture
def checkout(tmp_path):
    made = Checkout(tmp_path)
    yield made
    made.kill_jobs()


def test_the_rest_is_installed_while_llama_compiles_and_a_kill_or_failure_is_taken_up(checkout):
    done = checkout.set_up("--no-wait")
    assert done.returncode == 0, done.stderr
    assert checkout.holds("torch-*") and checkout.holds("diskcache-*") and not checkout.holds("llama_cpp")
    until(lambda: checkout.pending() == llama_setup.Pending(fraction=0.25))
    (job,) = checkout.jobs()
    assert checkout.set_up("--no-wait").stderr == "" and checkout.jobs() == [job]

    checkout.kill_jobs()
    until(lambda: "interrupted" in checkout.pending().failure)
    checkout.outcome.write_text("fail")
    failed = checkout.set_up()
    assert failed.returncode == 1 and "could not be built" in failed.stderr and "llama.log" in failed.stderr
    assert "C++ compiler" in checkout.pending().failure

    checkout.outcome.write_text("succeed")
    assert checkout.set_up().returncode == 0
    assert checkout.holds("llama_cpp/compiled") and checkout.pending() is None
    assert checkout.set_up().stderr == ""


def test_a_ready_made_wheel_is_taken_only_if_it_runs_and_a_failed_change_keeps_the_old_build(checkout):
    checkout.outcome.write_text("succeed")
    checkout.publish("vulkan", {"llama_cpp/lib/libllama.so": "for another C library"})
    assert checkout.set_up(STACKROOM_GPU="vulkan").returncode == 0
    assert checkout.holds("llama_cpp/compiled") and not checkout.holds("llama_cpp/lib")

    checkout.outcome.write_text("fail")
    assert checkout.set_up("--no-wait", STACKROOM_GPU="cpu").returncode == 1
    assert checkout.holds("llama_cpp/compiled") and checkout.pending() is None
    assert (checkout.venv / llama_setup.RECORD).read_text().startswith("vulkan\n")

    (checkout.venv / llama_setup.RECORD).write_text("cpu\n")
    real = {f"llama_cpp/lib/{file.name}": file.read_bytes() for file in libraries("llama_cpp", ".so")}
    checkout.publish("vulkan", real)
    done = checkout.set_up(STACKROOM_GPU="vulkan")
    assert done.returncode == 0, done.stderr
    assert checkout.holds("llama_cpp/lib/libllama.so") and checkout.set_up().stderr == ""


@pytest.mark.parametrize(
    ("system", "backend", "wider", "compiler", "flavour"),
    [
        (platforms.WINDOWS, "cpu", True, True, "cpu"),
        (platforms.MACOS, "metal", True, True, "metal"),
        (platforms.MACOS, "cpu", True, True, "metal"),
        (platforms.LINUX, "cpu", False, True, "cpu"),
        (platforms.LINUX, "cpu", True, True, None),
        (platforms.LINUX, "cpu", True, False, "cpu"),
        (platforms.LINUX_ARM, "cpu", True, True, None),
        (platforms.LINUX_ARM, "vulkan", True, True, None),
        (platforms.WINDOWS, "vulkan", True, True, "vulkan"),
        (platforms.LINUX, "cuda", True, True, "cu124"),
    ],
)
def test_which_ready_made_build_suits(tmp_path, monkeypatch, system, backend, wider, compiler, flavour):
    Path(tmp_path, "nvcc").write_text("#!/bin/sh\necho 'Cuda compilation tools, release 12.4, V12.4.131'\n")
    Path(tmp_path, "nvcc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert llama_wheel.flavour(system, backend, wider, compiler) == flavour


def test_all_that_llama_requires_is_installed_without_it():
    required = map(Requirement, metadata.requires(llama_build.PACKAGE))
    assert {canonicalize_name(one.name) for one in required if not one.marker} == set(llama_build.NEEDS)
