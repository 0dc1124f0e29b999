"""What Stackroom stores and where, and which of its guards are in force on this computer, found by trying them."""

import os
from dataclasses import dataclass
from pathlib import Path

from engine.library.store.folder import (
    CATALOGUE,
    ENCRYPTED,
    INDEX,
    KEYS,
    ORIGINALS,
    SCRATCH,
    cloud_warning,
    home_of,
    is_encrypted,
    open_to_others,
)
from engine.processes import dumps, offline
from engine.processes.workers import Worker
from models.store.installed import ModelStore
from models.trouble import Trouble


@dataclass(frozen=True)
class Stored:
    what: str
    where: str


@dataclass(frozen=True)
class Guard:
    name: str
    in_force: bool
    detail: str


@dataclass(frozen=True)
class PrivacyReport:
    stored: tuple[Stored, ...]
    guards: tuple[Guard, ...]
    warnings: tuple[str, ...]


_ENCRYPTED = Guard("Library encrypted", True, "Neither it nor its backups can be read without the passphrase.")
_NO_DUMPS = "A crash writes none of Stackroom's memory to the disk."
_DUMPS = "After a crash this system may save Stackroom's memory, with documents' text, in an error report."


class Probe:
    """Tries the guards of whichever process it is in."""

    def guards(self) -> tuple[bool, bool, bool, bool]:
        quiet = all(os.environ.get(name) == value for name, value in offline.OFFLINE_ENVIRONMENT.items())
        return quiet, offline.python_refuses(), offline.kernel_refuses(), dumps.dumps_forbidden()


def report(folder: Path) -> PrivacyReport:
    folder = folder.expanduser().absolute()
    encrypted = is_encrypted(folder)
    home = home_of(folder, encrypted)
    stored = (
        Stored("A copy of each document", str(home / ORIGINALS)),
        Stored(
            "Their text, names and places; conversations, tables, chronologies, notes and collections",
            str(home / CATALOGUE),
        ),
        Stored("The library's key, encrypted by the passphrase", str(home / KEYS))
        if encrypted
        else Stored("The search index, which holds their text too", str(home / INDEX)),
        Stored("Models, which hold nothing of yours", str(ModelStore().folder)),
    )
    access = _access(folder)
    warnings = [cloud_warning(folder)]
    if os.name == "posix" and not access.in_force:
        warnings.append(
            "Other people who use this computer may be able to read this library. Move it to your home folder."
        )
    return PrivacyReport(
        stored,
        (*_of_processes(), _download(), access, *([_ENCRYPTED] if encrypted else [])),
        tuple(filter(None, warnings)),
    )


def _of_processes() -> list[Guard]:
    worker = Worker("privacy check", "engine.privacy:Probe")
    try:
        there = worker.call("guards", deadline=60)
    except Trouble:
        there = (False, False, False, False)
    finally:
        worker.close()
    here = Probe().guards()
    blocked = "The system refuses network use to the processes that read documents and run models, whatever asks."
    unblocked = "This system does not let a program give up the network. To be sure, block Stackroom in the firewall."
    return [
        Guard("Network refused", here[1] and there[1], "Stackroom's Python code cannot connect or look up a name."),
        Guard("Network blocked by the system", there[2], blocked if there[2] else unblocked),
        Guard("Usage reports off", here[0] and there[0], "The software that runs the models is told to send nothing."),
        Guard("Crash dumps off", there[3], _NO_DUMPS if there[3] else _DUMPS),
    ]


def _download() -> Guard:
    from engine.processes.download import download_allowed

    if download_allowed():
        return Guard(
            "Model download switched off",
            False,
            "Models are downloaded only when you ask, by a process that opens no library. "
            "An administrator can switch that off.",
        )
    return Guard("Model download switched off", True, "Models can only be added from files.")


def _access(folder: Path) -> Guard:
    name = "Library private to you"
    if os.name != "posix":
        return Guard(
            name, False, "Not checked on Windows. A library inside your user folder has that folder's protection."
        )
    parts = [folder / part for part in (CATALOGUE, ORIGINALS, INDEX, SCRATCH, ENCRYPTED) if (folder / part).exists()]
    if folder.exists() and open_to_others(folder) and any(map(open_to_others, parts)):
        return Guard(name, False, "The library's permissions let other users in.")
    plain = "" if is_encrypted(folder) else " It is not encrypted."
    return Guard(name, True, f"Other users of this computer, administrators aside, cannot read it.{plain}")
