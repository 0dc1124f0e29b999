"""Keeps this computer's measured speed, which is the user's and not the models folder's: that may be on a stick."""

import contextlib
import dataclasses
import hashlib
import platform
from pathlib import Path

import msgspec
import platformdirs

from models.hardware import Hardware, Speed, describe, libraries


def measured() -> Hardware:
    """With its speed, unless that was never measured with these cores and this build of llama.cpp."""
    try:
        speed = msgspec.json.decode(_file().read_bytes(), type=Speed)
    except (OSError, msgspec.MsgspecError):
        return describe()
    return with_speed(speed) if speed.cpu > 0 and 0 < speed.threads <= describe().cores else describe()


def with_speed(speed: Speed) -> Hardware:
    hardware = describe()
    return dataclasses.replace(hardware, speed=speed, gpu_memory=hardware.gpu_memory or speed.gpu_memory)


def remember(speed: Speed) -> None:
    with contextlib.suppress(OSError):  # Then it is measured again next time.
        file = _file()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(msgspec.json.encode(speed))


def _file() -> Path:
    build = [(file.name, file.stat().st_size) for file in libraries("llama_cpp", "ggml")]
    figures = [field.name for field in dataclasses.fields(Speed)]
    key = hashlib.sha256(repr((platform.node(), describe(), build, figures)).encode()).hexdigest()[:12]
    return platformdirs.user_cache_path("stackroom", appauthor=False) / f"speed-{key}.json"
