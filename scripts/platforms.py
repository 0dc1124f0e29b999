"""The systems and Pythons that docs/install.md promises, and what the set-up and the build decide for each.

Uses only the standard library. check_platforms.py holds the pins and these decisions against each of them.
"""

import platform
import sys
import sysconfig
from collections.abc import Iterable
from typing import NamedTuple

PYTHONS = ("3.11", "3.12", "3.13")  # pycld2 has no wheel for 3.14. scripts/setup and pyproject.toml repeat the range.


class System(NamedTuple):
    title: str
    platform: str  # As sys.platform.
    machine: str  # As platform.machine(), in lower case.
    base: str = ""  # That whose version the wheels depend on.
    oldest: str = ""
    compiled: tuple[str, ...] = ()  # Python extensions that have no wheel for it, and need only a C++ compiler.


# Qt's wheels set each oldest version.
LINUX = System("Linux, x86-64", "linux", "x86_64", "glibc", "2.34")
LINUX_ARM = System("Linux, ARM", "linux", "aarch64", "glibc", "2.39", compiled=("pycld2",))
MACOS = System("macOS, Apple silicon", "darwin", "arm64", "macOS", "14.0")
WINDOWS = System("Windows, x86-64", "win32", "amd64")
SYSTEMS = (LINUX, LINUX_ARM, MACOS, WINDOWS)


def this_computer() -> tuple[str, str, str]:
    """Its platform, the processor that this Python was built for, and the version of its glibc or macOS."""
    if sys.platform == "win32":  # platform.machine() sees through Windows' emulation, which the wheels do not.
        return sys.platform, sysconfig.get_platform().removeprefix("win-"), ""
    if sys.platform == "darwin":
        version = platform.mac_ver()[0]
        # A Python built with an old SDK is told 10.16 by every later macOS.
        return sys.platform, platform.machine(), MACOS.oldest if version == "10.16" else version
    library, version = platform.libc_ver()
    return sys.platform, platform.machine(), version if library == "glibc" else ""


def find(name: str, machine: str) -> System | None:
    return next((system for system in SYSTEMS if (system.platform, system.machine) == (name, machine)), None)


def refusal(name: str, machine: str, version: str) -> str | None:
    """Why the libraries cannot be installed on such a computer, which is better said before anything is compiled."""
    system = find(name, machine)
    if system is None:
        known = "; ".join(one.title for one in SYSTEMS)
        return f"Stackroom's libraries are not made for this Python ({name}, {machine}). They are made for: {known}."
    if _numbers(version) < _numbers(system.oldest):
        return (
            f"On {system.title}, Stackroom's libraries need {system.base} {system.oldest} or later, "
            f"and this computer has {version or 'none'}. Use a newer system."
        )
    return None


def _numbers(version: str) -> list[int]:
    return [*(int(part) for part in version.split(".") if part.isdigit()), 0, 0][:2]


def usual_torch_has_cuda(name: str) -> bool:
    """Whether the set-up must look elsewhere for torch's CPU build on that platform."""
    return name == "linux"


def cuda_among(packages: Iterable[str]) -> list[str]:
    """Those that keep the app from being built: gigabytes of NVIDIA's libraries."""
    return sorted(name for name in packages if name.startswith(("nvidia-", "cuda-")))
