"""What the set-up, the build and the docs say of each system."""

import os
import re
import subprocess
import sys
import tomllib

import platforms
import pytest
import yaml
from packaging.specifiers import SpecifierSet

from scripts import environment

ROOT = environment.ROOT
VERSIONS = [f"3.{minor}" for minor in range(10, 17)]

BUILD_AS_ON = """
import platform, runpy, sys
system, inside_torch = sys.argv[1:3]
sys.path.insert(0, sys.argv[3])
platform.system = lambda: system
freeze = runpy.run_path("packaging/build.py")["freeze"]
freeze.__globals__["libraries"] = lambda package, name: [name] * (name == inside_torch)
freeze()
"""


@pytest.mark.parametrize(
    ("system", "inside_torch", "ending"),
    [
        ("Windows", "", "one processor only"),  # The test after torch's.
        ("Darwin", "", "one processor only"),
        ("Linux", "", "CUDA build of torch"),
        ("Windows", "torch_cuda", "CUDA build of torch"),
    ],
)
def test_the_build_refuses_torch_only_where_it_brings_cuda(tmp_path, system, inside_torch, ending):
    # As in the wheels of every system.
    requires = 'Requires-Dist: nvidia-cudnn-cu13==9; platform_system == "Linux"\n'
    for name, more in (("torch", requires), ("nvidia_cudnn_cu13", "")):
        (tmp_path / f"{name}-9.dist-info").mkdir()
        (tmp_path / f"{name}-9.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 9\n{more}")
    # What only that system installs.
    for name in ("colorama", "pyreadline3", "pywin32"):
        (tmp_path / f"{name}-9.dist-info").mkdir()
        (tmp_path / f"{name}-9.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 9\n")
    command = [sys.executable, "-c", BUILD_AS_ON, system, inside_torch, tmp_path]
    assert ending in subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr


@pytest.mark.parametrize("system", platforms.SYSTEMS, ids=lambda system: system.title)
def test_the_set_up_asks_for_torchs_cpu_build_on_every_linux(monkeypatch, system):
    asked = []
    monkeypatch.setattr(environment, "succeeds", lambda *command: asked.append(command[-1]) or True)
    monkeypatch.setattr(environment, "pip", lambda *arguments: asked.append(arguments[-1]) or True)
    monkeypatch.setattr("platform.machine", lambda: system.machine)
    monkeypatch.delenv("STACKROOM_TORCH_INDEX", raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system.platform)
        environment.install_torch("2.13.0", "cpu")
    assert asked == ["torch==2.13.0+cpu" if system.platform == "linux" else "torch"]


@pytest.mark.parametrize(
    ("computer", "said"),
    [
        (("linux", "aarch64", "2.36"), "need glibc 2.39 or later, and this computer has 2.36"),
        (("linux", "x86_64", "2.4"), "need glibc 2.34"),
        (("linux", "x86_64", ""), "has none"),
        (("darwin", "arm64", "13.6.1"), "need macOS 14.0"),
        (("darwin", "x86_64", "15.1"), "not made for this Python"),
        (("win32", "arm64", ""), "not made for this Python"),
    ],
)
def test_a_computer_without_wheels_is_told_before_anything_is_installed(tmp_path, monkeypatch, computer, said):
    monkeypatch.setattr(environment, "VENV", tmp_path)
    monkeypatch.setattr(environment, "install_system_packages", lambda *_: pytest.fail("It went on."))
    monkeypatch.setattr(platforms, "this_computer", lambda: computer)
    with pytest.raises(SystemExit, match=said):
        environment.main([])


def test_this_computer_and_the_oldest_of_each_system_are_let_through():
    oldest = [(system.platform, system.machine, system.oldest) for system in platforms.SYSTEMS]
    for computer in [platforms.this_computer(), ("darwin", "arm64", "14"), ("darwin", "arm64", "26.1"), *oldest]:
        assert platforms.refusal(*computer) is None


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize(("machine", "needed"), [("aarch64", True), ("x86_64", False)])
def test_pythons_headers_are_installed_where_an_extension_is_compiled(tmp_path, monkeypatch, machine, needed):
    monkeypatch.setattr(platforms, "this_computer", lambda: ("linux", machine, "2.39"))
    monkeypatch.setattr(environment, "QT_LIBRARIES", {})
    monkeypatch.setattr(environment.sysconfig, "get_path", lambda _: tmp_path)
    assert environment.missing_system_packages([]) == [f"python3.{sys.version_info.minor}-dev"] * needed


def python_chosen(folder, versions):
    """Runs scripts/setup among Pythons that claim these versions, and that only name themselves if chosen."""
    for name in ("python", "python3", *(f"python{version}" for version in VERSIONS)):
        claim = f"import sys; sys.version_info = ({versions.get(name, '2.7').replace('.', ', ')}, 1)"
        (folder / name).write_text(
            f'#!/bin/sh\n[ "$1" = -c ] && exec "{sys.executable}" -S -c "{claim}; $2"\necho {name}\n'
            if name in versions
            else "#!/bin/sh\nexit 127\n"
        )
        (folder / name).chmod(0o755)
    variables = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "PYTHON": ""}
    return subprocess.run([ROOT / "scripts/setup"], env=variables, capture_output=True, text=True).stderr.strip()


@pytest.mark.skipif(os.name != "posix", reason="needs a shell")
def test_the_set_up_takes_only_a_promised_python_and_passes_a_newer_one_by(tmp_path):
    taken = [version for version in VERSIONS if python_chosen(tmp_path, {"python3": version}) == "python3"]
    assert taken == list(platforms.PYTHONS)
    assert python_chosen(tmp_path, {"python3": "3.15", "python3.13": "3.13"}) == "python3.13"
    assert "needs Python {} to {}".format(*platforms.PYTHONS[:: len(taken) - 1]) in python_chosen(tmp_path, {})


def test_pip_and_the_docs_promise_what_is_checked():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert list(SpecifierSet(project["requires-python"]).filter(VERSIONS)) == list(platforms.PYTHONS)
    page = (ROOT / "docs/install.md").read_text(encoding="utf-8")
    assert f"Python {platforms.PYTHONS[0]} to {platforms.PYTHONS[-1]}" in page
    rows = dict(re.findall(r"^\| (\w+, [^|]+) \| ([^|]+) \|", page.partition("## The packaged app")[0], re.MULTILINE))
    assert list(rows) == [system.title for system in platforms.SYSTEMS]
    for system in platforms.SYSTEMS:
        assert rows[system.title].startswith(f"{system.base} {system.oldest.removesuffix('.0')}".strip())


def test_the_workflow_builds_for_the_oldest_systems_whatever_its_runners_are():
    job = yaml.safe_load((ROOT / ".github/workflows/build.yml").read_text(encoding="utf-8"))["jobs"]["build"]
    (linux,) = [row for row in job["strategy"]["matrix"]["include"] if row["os"].startswith("ubuntu")]
    assert (linux["os"], job["container"]) == ("ubuntu-latest", "${{ matrix.container }}")
    assert linux["container"].endswith(":jammy")
    assert job["env"]["MACOSX_DEPLOYMENT_TARGET"] == platforms.MACOS.oldest
