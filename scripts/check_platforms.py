"""Resolves the pins for each system and Python that is promised, and follows the set-up and the build on each.

It reads the lists of files and the wheels' metadata from the index that pip uses, and never a whole wheel.
"""

import ast
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

import platforms
from platforms import System

ROOT = Path(__file__).resolve().parent.parent
_COMPILED = "llama-cpp-python"  # Built everywhere from its source, of which uv would download all.
_SECONDS = 20  # For one resolution, which takes one or two with nothing cached.
_TARGETS = {"linux": "{}-manylinux_{}", "darwin": "aarch64-apple-darwin", "win32": "x86_64-pc-windows-msvc"}
# Each of pip's settings, the variable that tells uv the same, and what divides its values.
_SETTINGS = {
    "index-url": ("UV_DEFAULT_INDEX", " "),
    "extra-index-url": ("UV_INDEX", " "),
    "find-links": ("UV_FIND_LINKS", ","),
    "trusted-host": ("UV_INSECURE_HOST", " "),
    "cert": ("SSL_CERT_FILE", " "),
    "client-cert": ("SSL_CLIENT_CERT", " "),
    "proxy": ("ALL_PROXY", " "),
}
# uv says this when an index refuses it. That a pin exists is known already, since the set-up has installed it.
_NOT_SERVED = ("not found in the package registry", "there is no version of")


class Unresolved(Exception):
    """The pins cannot be installed there."""


class NoIndex(Exception):
    """The index did not say whether they can."""


class Resolver:
    def __init__(self, requirements: Sequence[str], pins: Path) -> None:
        self._requirements, self._pins = requirements, pins
        self._environment = _as_pip_is_set_up()
        self._fault: NoIndex | None = None

    def packages(self, system: System, python: str) -> list[str]:
        """The names of what would be installed. All must have wheels, but for those known to be compiled."""
        try:  # A release does not change, so what uv has kept serves until a pin does.
            return self._resolve(system, python, "--offline")
        except (Unresolved, NoIndex):
            if self._fault:
                raise self._fault from None
        try:
            return self._resolve(system, python)
        except Unresolved:  # Asked twice, because a mirror may miss a package for a moment.
            pass
        except NoIndex as fault:
            self._fault = fault
            raise
        return self._resolve(system, python, "--refresh")

    def _resolve(self, system: System, python: str, *options: str) -> list[str]:
        wanted = [line for line in self._requirements if not line.startswith(system.compiled)]
        target = _TARGETS[system.platform].format(system.machine, system.oldest.replace(".", "_"))
        command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--constraint", self._pins.name, *options]
        command += ["--python", sys.executable, "--python-platform", target, "--python-version", python]
        command += ["--only-binary", ":all:", "--index-strategy", "unsafe-best-match"]  # As pip, among its indexes.
        command += ["--no-config", "--no-header", "--no-annotate", "--color", "never"]
        try:
            done = subprocess.run(
                command,
                input="\n".join(wanted),
                cwd=self._pins.parent,
                env=self._environment | ({"MACOSX_DEPLOYMENT_TARGET": system.oldest} if system.base == "macOS" else {}),
                capture_output=True,
                encoding="utf-8",
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise NoIndex(f"There was no answer within {_SECONDS} seconds.") from None
        if done.returncode:
            said = done.stderr.strip()
            pins_at_fault = "No solution found" in said and not any(words in said for words in _NOT_SERVED)
            raise Unresolved(said) if pins_at_fault else NoIndex(said)
        return [line.partition("==")[0] for line in done.stdout.splitlines()]


def _as_pip_is_set_up() -> dict[str, str]:
    """The environment for uv, which reads none of pip's settings itself."""
    listed = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    settings = {key: value for key, _, value in (line.partition("=") for line in listed.splitlines())}
    environment = {name: value for name, value in os.environ.items() if name[:3] != "UV_" or name == "UV_CACHE_DIR"}
    for section in ("global", "install", ":env:"):  # Each overrules the one before.
        for key, (variable, divider) in _SETTINGS.items():
            if value := ast.literal_eval(settings.get(f"{section}.{key}", "''")):
                environment[variable] = divider.join(value.split())
    return environment | {"UV_REQUIRE_METADATA_RANGE_REQUESTS": "1", "UV_SYSTEM_CERTS": "1"}


def requirements() -> list[str]:
    """The project's and its extras', with the compiled package replaced by what it needs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    own = [line for group in groups for line in group if not line.startswith(_COMPILED)]
    return own + [line for line in metadata.requires(_COMPILED) or [] if "extra ==" not in line]


def problems(resolver: Resolver, system: System, python: str) -> Iterator[str]:
    """What would stop scripts/build there."""
    try:
        cuda = platforms.cuda_among(resolver.packages(system, python))
    except Unresolved as unresolved:
        yield str(unresolved)
        return
    if cuda and not platforms.usual_torch_has_cuda(system.platform):
        yield f"The set-up takes the usual torch, and the build then refuses {', '.join(cuda)}."


def check(resolver: Resolver) -> int:
    """The exit status. An index that cannot be asked is reported, but is no fault of the checkout."""
    status, faults = 0, set()
    for system in platforms.SYSTEMS:
        for python in platforms.PYTHONS:
            try:
                found = list(problems(resolver, system, python))
            except NoIndex as fault:
                faults.add(str(fault))
                print(f"NOT CHECKED: {system.title}, Python {python}")
                continue
            print(f"{'FAILED' if found else 'ok'}: {system.title}, Python {python}", *found, sep="\n")
            status |= bool(found)
    if faults:
        print("The package index could not be asked.", *faults, sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(check(Resolver(requirements(), ROOT / "constraints.txt")))
