"""Picks the files of the installed libraries that go into the packaged app.

They go in as pip laid them out. Many load modules by name, read their own source or ship data, all of which freezing
loses unless told; and following torch's and transformers' imports would take most of the build's time.
"""

import py_compile
import re
import subprocess
import warnings
from importlib import metadata
from importlib.util import cache_from_source
from pathlib import Path

from pin import needed

_FROZEN = {"pyside6-essentials", "shiboken6"}  # PyInstaller knows which parts of Qt are in use.
_UNUSED = {"hf-xet", "networkx", "pygments", "pymupdf4llm", "pymupdf-layout", "setuptools", "shellingham", "typer"}
_UNUSED_FILES = re.compile(
    r"^(\.\.|bin|lib|lib64|include)/|__pycache__|/tests/|/direct_url\.json$|\.(h|hpp|cuh|cpp|pxd|pyx|a|lib|cmake|proto)$"
    r"|^torch/(test|include|share)/|^torch/bin/(?!torch_shm_manager)|^torch/lib/.*(test|backend_with)"
    r"|^torch/.*\.pyi$|^pyarrow/(src/|.*flight)|^pymupdf(4llm|/layout|/mupdf-devel)/|^cv2/data/.*xml|^onnx/backend/"
    r"|^onnxruntime/(capi/libonnxruntime\.|transformers/models/)|^llama_cpp/(server/|lib/.*\.so\.\d+\.)"
    # sentence-transformers imports these two for their metrics alone.
    r"|^sklearn/(_loss|cluster|datasets|decomposition|ensemble|linear_model|neighbors|svm|tree)/"
    r"|^scipy/(cluster|io|odr|signal)/"
    # llama.cpp's kernels for processors without AVX2, on which Stackroom does not start.
    r"|ggml-cpu-(x64|sse42|sandybridge|ivybridge|piledriver)\."
    # On Linux: the clients of cloud storage, which pyarrow does without, and two of three names for one library.
    r"|^pyarrow/(libarrow_(s3|gcs|azure)\.so|_(s3|gcs|azure)fs\..*linux|libarrow_python\w*\.so(\.\d+\.\d.*)?$)"
)
# These go in without bytecode. A user's own model may need any of them, but only a few, which are quickly compiled.
_SELDOM_LOADED = re.compile(
    r"transformers/models/(?!auto/)|torch/(_inductor|_vendor|testing)/"
    r"|sympy/(combinatorics|parsing|physics|polys/benchmarks|stats)/"
)
# On Linux these come with tables of symbols that only a debugger reads. Named one by one, because strip can break a
# library that auditwheel has rewritten.
_UNSTRIPPED = (
    *("torch/lib/libtorch_cpu.so", "torch/lib/libtorch_python.so", "sqlcipher3/_sqlite3.*.so", "pycld2/_pycld2.*.so"),
    *("libpython3.*", "python3.*/lib-dynload/*.so"),
)


def library_files(bytecode: Path) -> dict[str, Path]:
    """Each file by its place in the app. Compiled modules are kept in `bytecode` for the next build."""
    files = {}
    for package in map(metadata.distribution, sorted(needed(extras=False) - _FROZEN - _UNUSED)):
        for name in map(str, package.files or []):
            if _UNUSED_FILES.search(name):
                continue
            files[name] = source = Path(str(package.locate_file(name)))
            if name.endswith(".py") and not _SELDOM_LOADED.match(name):
                place = Path(cache_from_source(name)).as_posix()
                compiled = bytecode / f"{package.name}-{package.version}" / place
                if compiled.exists() or _compile(source, compiled, name):
                    files[place] = compiled
    return files


def strip_symbols(folder: Path) -> None:
    """Of the app's own copies of the libraries, in `folder`."""
    files = [file for pattern in _UNSTRIPPED for file in folder.glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def _compile(source: Path, out: Path, name: str) -> bool:
    # Valid whatever the source's time, which copying to a stick may change. A file for a newer Python is left as it is.
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    with warnings.catch_warnings(action="ignore"):
        return bool(py_compile.compile(str(source), str(out), name, invalidation_mode=mode, quiet=2))
