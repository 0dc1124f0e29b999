"""The disk space that getting a model takes."""

import shutil
from pathlib import Path

from models.trouble import Trouble


def space_needed(weight_bytes: int, role: str, ready_gguf: bool) -> int:
    """At the peak: a copy; a 16-bit and a 4-bit GGUF; or a copy, an exported graph and its compressed form."""
    return int(weight_bytes * (1 if ready_gguf else 1.4 if role == "chat" else 2.5))


def require_space(folder: Path, needed: int, purpose: str) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise Trouble(
            f"{purpose} needs {needed / 1e9:.1f} GB of free disk space in {folder}, and there is {free / 1e9:.1f} GB. "
            "Free some space, or use another disk."
        )
