"""Keeps what a removed CUDA or HIP toolkit has left in the environment from stopping llama_cpp's import."""

import os
import sys


def forget_missing_toolkits() -> None:
    """On Windows llama_cpp looks for libraries in each toolkit's bin and lib, and fails if either is not there."""
    if sys.platform != "win32":
        return
    for variable in ("CUDA_PATH", "HIP_PATH"):
        folders = [os.path.join(os.environ.get(variable, ""), name) for name in ("bin", "lib")]
        if not all(os.path.isabs(folder) and os.path.isdir(folder) for folder in folders):
            os.environ.pop(variable, None)  # What remains of the toolkit is still found through PATH.
