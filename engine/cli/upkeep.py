"""check, backup and restore."""

from argparse import Namespace
from dataclasses import asdict

from engine import privacy
from engine.cli.model_store import NO_MODELS, size
from engine.cli.opening import folder_of, warn_of_remains
from engine.cli.passphrases import key_of, read_passphrase
from engine.cli.replacing import with_leave
from engine.cli.terminal import Terminal
from engine.export.phrases import one_line
from engine.library.destinations import check_destination
from engine.library.library import Library
from engine.library.store import ownership
from engine.library.store.folder import ORIGINALS, is_encrypted, is_library
from engine.library.upkeep import maintenance as upkeep
from engine.processes.runtimes import Runtimes
from engine.text.counts import counted
from models import hardware
from models.store.installed import ModelStore
from models.trouble import Trouble
from models.version import VERSION


def check(args: Namespace, terminal: Terminal) -> int:
    # Not through Engine, which needs a library that opens.
    folder, store = folder_of(args), ModelStore()
    key = key_of(folder, args, terminal)
    if not is_library(folder) and not ownership.own(folder, ORIGINALS):
        Library(folder).close()
    runtimes = Runtimes(store)
    try:
        if args.repair:
            with terminal.busy("Repairing the library"):
                upkeep.repair(folder, runtimes, key)
        with terminal.busy("Checking the library"):
            library_problems = upkeep.check(folder, key)
        with terminal.busy("Checking the models"):
            model_problems = store.verify()
            if hardware.describe().gpu and not model_problems:  # Only loading it shows how much of it fits there.
                try:
                    runtimes.warm(["chat"])
                except Trouble as trouble:
                    model_problems = [str(trouble)]
            device = " ".join([runtimes.device(), *(f"({notice})" for notice in runtimes.notices())])
    finally:
        runtimes.close()
    chosen = {model.role: model.name for model in store.installed() if store.chosen(model.role) == model}
    machine, report = hardware.describe(), privacy.report(folder)
    problems = [*library_problems, *model_problems]

    if terminal.as_json:
        terminal.json(
            {
                "ok": not problems,
                "problems": problems,
                "version": VERSION,
                "library": {"folder": str(folder), "encrypted": key is not None, "problems": library_problems},
                "models": {"folder": str(store.folder), "chosen": chosen, "problems": model_problems},
                "hardware": asdict(machine) | {"device": device},
                "privacy": asdict(report),
            }
        )
        return 1 if problems else 0

    def section(title: str, lines: list[str]) -> None:
        terminal.say(f"\n{title}", "bold")
        for line in lines:
            terminal.say(one_line(line), indent=2)

    terminal.say(f"Stackroom {VERSION}")
    section(f"Library: {folder}", library_problems or ["No damage found."])
    in_use = [f"{role}: {name}" for role, name in chosen.items()]
    verdict = "The files match their checksums." if chosen else NO_MODELS
    section(f"Models: {store.folder}", [*in_use, *(model_problems or [verdict])])
    section(
        "Hardware", [f"{counted(machine.cores, 'core')}, {size(machine.memory)} of memory", f"Running on: {device}"]
    )
    section("What is stored", [f"{item.what}: {item.where}" for item in report.stored])
    section("Guards", [f"{g.name}: {'in force' if g.in_force else 'NOT in force'}. {g.detail}" for g in report.guards])
    if report.warnings:
        section("Warnings", list(report.warnings))
    remedy = ' "stackroom check --repair" rebuilds the index.' if library_problems and not args.repair else ""
    terminal.say(
        f"\n{counted(len(problems), 'problem')} found.{remedy}" if problems else "\nNo problems found.", "bold"
    )
    return 1 if problems else 0


def backup(args: Namespace, terminal: Terminal) -> int:
    folder = folder_of(args)
    key = key_of(folder, args, terminal) if is_library(folder) else None
    check_destination(args.file, inputs=[args.passphrase_file] if args.passphrase_file else [])

    def write(replace: bool) -> None:
        with terminal.busy("Writing the backup"):
            upkeep.backup(folder, args.file, key, replace)

    with_leave(args, terminal, write)
    with Library(folder, key) as library:
        warn_of_remains(library, terminal)
    kind = "is encrypted with the library's passphrase" if key else "holds your documents, and is not encrypted"
    terminal.finish({"saved": str(args.file), "encrypted": key is not None}, f"Saved {args.file}. It {kind}.")
    return 0


def restore(args: Namespace, terminal: Terminal) -> int:
    folder = folder_of(args)
    with terminal.busy("Restoring"):
        upkeep.restore(args.file, folder, read_passphrase(args.passphrase_file) if args.passphrase_file else None)
    encrypted = is_encrypted(folder)
    kind = "It opens with the passphrase it had when the backup was made." if encrypted else "It is not encrypted."
    terminal.finish({"library": str(folder), "encrypted": encrypted}, f"Restored the library in {folder}. {kind}")
    return 0
