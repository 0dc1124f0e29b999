import os
import subprocess
import sys
from pathlib import Path

import pytest

# Only llama_cpp's loader and ours take this for Windows, whose add_dll_directory refuses a folder that is not there.
AS_ON_WINDOWS = """
import importlib.machinery, importlib.util, os, sys, types
from models.chat import toolkits
toolkits.sys = windows = types.SimpleNamespace(platform="win32", version_info=sys.version_info)
os.add_dll_directory = os.listdir
place = importlib.util.find_spec("llama_cpp").submodule_search_locations
spec = importlib.machinery.PathFinder.find_spec("llama_cpp._ctypes_extensions", place)
loader = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(loader)
load = loader.load_shared_library

def load_after_looking_as_on_windows(name, folder):
    loader.sys = windows
    try:
        load("absent", folder)
    except FileNotFoundError as error:
        if "absent" not in str(error):
            sys.exit("stopped by a toolkit")
    loader.sys = sys
    return load(name, folder)

loader.load_shared_library = load_after_looking_as_on_windows
import {}
print("CUDA_PATH" in os.environ, "HIP_PATH" in os.environ)
"""


@pytest.mark.parametrize(
    ("module", "said"),
    [
        ("llama_cpp", "stopped by a toolkit"),
        ("models.chat.llama", "False True"),
        ("models.chat.prompt", "False True"),
    ],
)
def test_a_removed_toolkit_does_not_stop_llama_cpp_and_a_whole_one_is_kept(tmp_path, module, said):
    for name in ("bin", "lib"):
        (tmp_path / name).mkdir()
    done = subprocess.run(
        [sys.executable, "-c", AS_ON_WINDOWS.format(module)],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"CUDA_PATH": str(tmp_path / "removed"), "HIP_PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.stdout + done.stderr).strip() == said
