"""Rewrites constraints.txt with the versions installed in this environment of all that pyproject.toml needs."""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parent.parent


def needed(extras: bool) -> set[str]:
    """The names of the project's dependencies, and of theirs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *(project["optional-dependencies"].values() if extras else [])]
    queue = [Requirement(line) for group in groups for line in group]
    seen: set[tuple[str, str]] = set()
    while queue:
        wanted = queue.pop()
        for name, extra in {(canonicalize_name(wanted.name), extra) for extra in ("", *wanted.extras)} - seen:
            seen.add((name, extra))
            needs = map(Requirement, metadata.requires(name) or [])
            queue += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def main() -> None:
    # Without the local part, so that any build will do: CPU or GPU.
    pins = [f"{name}=={metadata.version(name).partition('+')[0]}\n" for name in sorted(needed(extras=True))]
    (ROOT / "constraints.txt").write_text("".join(["# Written by scripts/pin.py.\n", *pins]), encoding="utf-8")


if __name__ == "__main__":
    main()
