"""Runs as the packaged app starts, so that a file manager or viewer that it opens does not load the app's libraries."""

import os
import sys

if sys.platform == "linux":
    # This process has read the path already, and each worker sets it again for itself.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
