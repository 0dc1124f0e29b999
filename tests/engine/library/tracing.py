"""Records every byte that a command and its workers write to any file, also one that is deleted again, with strace."""

import collections
import contextlib
import os
import re
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

_CALLS = "write,pwrite64,writev,pwritev,pwritev2,sendfile,copy_file_range,splice,mmap,execve"
# Only root may look into a process that has forbidden dumps, and root of a namespace will do.
AS_ROOT = ["unshare", "--map-root-user"] if os.name == "posix" and os.geteuid() else []
_HEX = r"((?:\\x[0-9a-f]{2})*)"
_FILE, _STRING = re.compile(rf"\d<{_HEX}"), re.compile(rf'"{_HEX}"')


@dataclass
class Trace:
    written: dict[str, bytearray] = field(default_factory=lambda: collections.defaultdict(bytearray))
    unseen: set[str] = field(default_factory=set)  # Files written through a mapping, or copied by the kernel.
    launches: bytearray = field(default_factory=bytearray)  # The arguments and environment of each process.

    def holding(self, marker: bytes) -> set[str]:
        return {
            name
            for name, content in self.written.items()
            if marker in name.encode() or any(marker in layer for layer in _layers(bytes(content)))
        }


def traced(command: list, logs: Path, **options: object) -> tuple[subprocess.CompletedProcess, Trace]:
    logs.mkdir()
    strace = ["strace", "-ff", "--seccomp-bpf", "-qq", "-v", "-y", "-xx", "-s", "50000000", "-e", f"trace={_CALLS}"]
    strace = [*AS_ROOT, *strace]
    result = subprocess.run([*strace, "-o", logs / "calls", *command], capture_output=True, text=True, **options)
    trace = Trace()
    for log in logs.iterdir():
        with log.open() as lines:
            for line in lines:
                _note(trace, line)
        log.unlink()
    return result, trace


def _note(trace: Trace, line: str) -> None:
    call, _, rest = line.partition("(")
    if call == "execve":
        trace.launches += b" ".join(map(_bytes, _STRING.findall(rest)))
        return
    names = [_bytes(name).decode() for name in _FILE.findall(rest.partition('"')[0])]
    name = names[0 if "write" in call or call == "sendfile" else -1] if names else ""
    if not name.startswith("/") or name == "/dev/null" or name.startswith("/proc/"):  # A pipe, a socket, no file.
        return
    if "write" in call:
        trace.written[name] += b"".join(map(_bytes, _STRING.findall(rest)))
    elif call != "mmap" or ("PROT_WRITE" in rest and "MAP_SHARED" in rest):
        trace.unseen.add(name)


def _bytes(escaped: str) -> bytes:
    return bytes.fromhex(escaped.replace("\\x", ""))


def _layers(content: bytes, depth: int = 3) -> Iterator[bytes]:
    """The bytes, and whatever is packed in them: zlib and gzip streams, the members of ZIP files, Zstandard, LZ4."""
    yield content
    for found in re.finditer(rb"\x78[\x01\x5e\x9c\xda]|\x1f\x8b|PK\x03\x04|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18", content):
        rest, inner = memoryview(content)[found.start() :], bytearray()
        with contextlib.suppress(zlib.error, OSError):
            if found[0] == b"PK\x03\x04":
                start = 30 + int.from_bytes(rest[26:28], "little") + int.from_bytes(rest[28:30], "little")
                inner += zlib.decompressobj(-15).decompress(rest[start:])
            elif len(found[0]) == 2:
                inner += zlib.decompressobj(47).decompress(rest)
            else:
                stream = pa.CompressedInputStream(pa.BufferReader(rest), "zstd" if rest[0] == 0x28 else "lz4")
                while piece := stream.read(16):  # What follows the frame is an error.
                    inner += piece
        if inner and depth:
            yield from _layers(bytes(inner), depth - 1)
