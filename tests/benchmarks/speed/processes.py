"""Each measurement gets a fresh process, so that none inherits another's imports, caches or memory."""

import contextlib
import json
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path
from subprocess import PIPE

import psutil

ROOT = Path(__file__).parents[3]
_SAMPLE_SECONDS = 1.0  # Reading PSS walks the page tables; more often would slow what is measured.


def measure(module: str, function: str, *args: object, python: Path | None = None) -> dict:
    """What the function of that sibling module returns, with the peak summed PSS of its process tree."""
    command = [python or sys.executable, "-m", f"{__package__}.child", module, function, json.dumps(args, default=str)]
    output, peak = watch(command)
    return json.loads(output.splitlines()[-1]) | {"peak_pss": peak}


def watch(command: list, environment: dict | None = None, given: str = "") -> tuple[str, int]:
    """A command's output, and the peak summed PSS of its process tree."""
    peak = 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as stdin:
        stdin.write(given)
        stdin.seek(0)
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdin=stdin, stdout=PIPE, text=True) as child:
            while True:
                try:
                    output, _ = child.communicate(timeout=_SAMPLE_SECONDS)
                    break
                except subprocess.TimeoutExpired:
                    peak = max(peak, _tree_pss(child.pid))
    if child.returncode:
        raise SystemExit(f"{shlex.join(map(str, command))[:300]} failed with status {child.returncode}")
    return output, peak


def _tree_pss(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
            with contextlib.suppress(psutil.Error):  # It ended meanwhile.
                total += process.memory_full_info().pss
    return total


def _in_peer_environment(work: Path, name: str) -> Path:
    folder = str(work / "llamaindex")
    return Path(sysconfig.get_path(name, "venv", {"base": folder, "platbase": folder}))


def install_llamaindex(work: Path) -> None:
    """Into an environment that also sees ours, so that both run the very same torch and llama.cpp builds."""
    venv.create(work / "llamaindex", symlinks=True)
    (_in_peer_environment(work, "purelib") / "project.pth").write_text(sysconfig.get_path("purelib"))
    requirements = Path(__file__).with_name("requirements.txt")
    pip = [sys.executable, "-m", "pip", "--python", peers_in(work)["llamaindex"]]
    subprocess.run([*pip, "install", "--quiet", "-r", requirements], check=True)


def peers_in(work: Path) -> dict[str, Path | None]:
    """Each with its own Python, if it needs one. LlamaIndex takes part once it has been set up."""
    python = _in_peer_environment(work, "scripts") / "python"
    return {"plain": None} | ({"llamaindex": python} if python.exists() else {})
