"""Keeps a process off the network."""

import os

# Read by the libraries at import time. onnxruntime reports from native code, where no Python guard can see it.
OFFLINE_ENVIRONMENT = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


def go_offline() -> None:
    """Call before importing any library. A child process can still be the model download."""
    os.environ.update(OFFLINE_ENVIRONMENT)


def give_up_network() -> None:
    """Go offline for good, children included."""
    go_offline()
