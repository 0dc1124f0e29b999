"""Rewrites constraints.txt with the versions installed in this environment of all that pyproject.toml needs."""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    queue = [Requirement(line) for group in groups for line in group]
    versions, seen = {}, set()
    while queue:
        wanted = queue.pop()
        name = canonicalize_name(wanted.name)
        versions[name] = metadata.version(name).partition("+")[0]  # Any build of it: CPU or GPU.
        for extra in {"", *wanted.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, metadata.requires(name) or [])
                queue += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    lines = ["# Written by scripts/pin.py.", *(f"{name}=={version}" for name, version in sorted(versions.items()))]
    (ROOT / "constraints.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
