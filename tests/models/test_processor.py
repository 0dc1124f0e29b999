import os
import platform
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from models import processor


def lay_out(devices, files):
    for name, text in files.items():
        (devices / name).parent.mkdir(parents=True, exist_ok=True)
        (devices / name).write_text(f"{text}\n")


def test_intels_efficiency_cores_are_told_from_fast_ones_with_two_threads(tmp_path):
    siblings = ["0-1", "0-1", "2-3", "2-3", "4", "5", "6"]
    lay_out(tmp_path, {f"system/cpu/cpu{n}/topology/thread_siblings_list": of for n, of in enumerate(siblings)})
    assert processor.linux_ranks(tmp_path, set(range(7))) == [1] * 5
    lay_out(tmp_path, {"cpu_atom/cpus": "4-5,6"})
    assert processor.linux_ranks(tmp_path, set(range(7))) == [1, 1, 0, 0, 0]
    assert processor.linux_ranks(tmp_path, {0, 4}) == [1, 0]


def test_arms_little_cores_are_those_with_much_less_capacity(tmp_path):
    lay_out(tmp_path, {f"system/cpu/cpu{n}/cpu_capacity": size for n, size in enumerate((400, 400, 990, 1024))})
    assert processor.linux_ranks(tmp_path, set(range(4))) == [0, 0, 1, 1]


def test_windows_records_give_each_cores_class():
    records = b"".join(struct.pack("<IIBB38x", 0, 48, 1, rank) for rank in (1, 1, 0))
    assert processor.windows_ranks(records) == [1, 1, 0]


@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="glibc hides AVX2 for the test")
def test_a_processor_without_avx2_gets_a_message(tmp_path):
    processor.require_avx2()
    hidden = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2"}
    command = [sys.executable, Path(__file__).parents[2] / "main.py", "--library", tmp_path, "list"]
    run = subprocess.run(command, env=hidden, capture_output=True, text=True)
    assert run.returncode == 1 and run.stderr.startswith("Error: Stackroom needs a processor with AVX2")
