"""The processor: how many of its cores are fast ones, and whether it is new enough."""

import ctypes
import os
import platform
import struct
import sys
from pathlib import Path

from models.trouble import Trouble

_DEVICES = Path("/sys/devices")


def require_avx2() -> None:
    """Call before importing numpy or LanceDB, which would end the process with an illegal instruction."""
    if platform.machine().lower() in ("x86_64", "amd64") and not _has_avx2():
        raise Trouble(
            "Stackroom needs a processor with AVX2, which most have had since 2015, and this one lacks it. "
            "In a virtual machine, choose the host's own processor type."
        )


def _has_avx2() -> bool:
    if sys.platform == "win32":
        return bool(ctypes.WinDLL("kernel32").IsProcessorFeaturePresent(40))  # PF_AVX2_INSTRUCTIONS_AVAILABLE.
    if sys.platform == "darwin":
        return bool(_sysctl("hw.optional.avx2_0"))
    leaf = ctypes.CDLL(None)["__x86_get_cpuid_feature_leaf"]
    leaf.restype = ctypes.POINTER(ctypes.c_uint32)
    return bool(leaf(1)[5] & 1 << 5)  # What CPU_FEATURE_ACTIVE(AVX2) of glibc's <sys/platform/x86.h> stands for.


def efficiency_cores() -> int:
    """The physical cores of the slowest kind that this process may use, where there is more than one kind."""
    if sys.platform == "win32":
        ranks = windows_ranks(_windows_cores())
    elif sys.platform == "darwin":
        ranks = [1] * _sysctl("hw.perflevel0.physicalcpu") + [0] * _sysctl("hw.perflevel1.physicalcpu")
    else:
        ranks = linux_ranks(_DEVICES, os.sched_getaffinity(0))
    return ranks.count(min(ranks)) if len(set(ranks)) > 1 else 0


def linux_ranks(devices: Path, allowed: set[int]) -> list[int]:
    """For each core, 0 if it is a slow one. Intel lists those apart; on ARM they have much less capacity."""
    atoms: set[int] = set()
    for span in filter(None, _read(devices / "cpu_atom/cpus").split(",")):
        first, _, last = span.partition("-")
        atoms.update(range(int(first), int(last or first) + 1))
    capacities = {}
    for cpu in allowed:
        folder = devices / f"system/cpu/cpu{cpu}"
        core = _read(folder / "topology/thread_siblings_list") or str(cpu)
        capacities[core] = 0 if cpu in atoms else int(_read(folder / "cpu_capacity") or 1024)
    # Fast cores differ a little among themselves, by the speed that each may reach.
    return [int(capacity > 0.7 * max(capacities.values())) for capacity in capacities.values()]


def windows_ranks(records: bytes) -> list[int]:
    """The EfficiencyClass of each SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX, which is higher for a faster core."""
    ranks, at = [], 0
    while at < len(records):
        size, rank = struct.unpack_from("<4xIxB", records, at)
        ranks.append(rank)
        at += size
    return ranks


def _windows_cores() -> bytes:
    ask = ctypes.WinDLL("kernel32").GetLogicalProcessorInformationEx  # type: ignore[attr-defined]
    size, cores = ctypes.c_uint32(), 0  # RelationProcessorCore.
    ask(cores, None, ctypes.byref(size))
    records = ctypes.create_string_buffer(size.value)
    return records.raw[: size.value] if ask(cores, records, ctypes.byref(size)) else b""


def _sysctl(name: str) -> int:
    """0 where there is no such value, as on a Mac with one kind of core."""
    value, size = ctypes.c_int(), ctypes.c_size_t(ctypes.sizeof(ctypes.c_int))
    ctypes.CDLL(None).sysctlbyname(name.encode(), ctypes.byref(value), ctypes.byref(size), None, ctypes.c_size_t())
    return value.value


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="ascii").strip()
    except OSError:
        return ""
