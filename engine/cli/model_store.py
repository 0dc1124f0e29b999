"""models: list, measure, fetch, add, use, remove, export and import. None of them needs a library."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from engine.cli.opening import check_file
from engine.cli.progress import progress
from engine.cli.replacing import with_leave
from engine.cli.terminal import Terminal
from engine.library.destinations import claim
from engine.processes import download
from engine.processes.measuring import measure_speed
from engine.processes.runtimes import Runtimes
from models.speed import measured
from models.store import bundle, bundle_parts, elsewhere
from models.store.installed import ModelStore

NO_MODELS = 'None is installed. "stackroom models fetch" downloads them, and "stackroom models import" takes a bundle.'


def models(args: Namespace, terminal: Terminal) -> int:
    actions = {
        "list": _list,
        "measure": _measure,
        "fetch": _fetch,
        "add": _add,
        "use": _use,
        "remove": _remove,
        "export": _export,
        "import": _import,
    }
    store = ModelStore()
    store.clear_remains()
    message = actions[args.action](args, terminal, store)
    listed = [asdict(offer) for offer in store.offers()]
    found = [asdict(held) | {"path": str(held.path)} for held in elsewhere.find_all()]
    terminal.finish({"folder": str(store.folder), "models": listed, "found": found, "message": message}, message)
    return 0


def size(count: int) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def _list(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    if not terminal.as_json:
        rows = []
        for offer in store.offers():
            absent = f"{size(offer.download_bytes)} to fetch"
            state = "in use" if offer.chosen else "installed" if offer.installed else absent
            advice = "too big here" if not offer.fits else "recommended" * (offer.recommended and not offer.chosen)
            wait = f"{offer.wait_seconds:.0f} s" if offer.wait_seconds else ""
            rows.append((offer.name, offer.role, ", ".join(filter(None, (state, advice))), wait, offer.licence))
        terminal.columns(("Model", "Role", "State", "First word", "Licence"), rows)
        terminal.say()
        if found := elsewhere.find_all():
            held = [(one.name, one.program, size(one.size)) for one in found]
            terminal.columns(("Model", "Held by", "Size"), held)
            terminal.say('"stackroom models add NAME" copies one of these.\n')
        if not measured().speed:
            terminal.say('"stackroom models measure" times this computer, which may change what is recommended.')
    if store.installed():
        return f"Models are kept in {store.folder}"
    return NO_MODELS


def _measure(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    with terminal.busy("Timing this computer"):
        hardware = measure_speed(afresh=True)
    best = next(offer for offer in store.offers(hardware) if offer.role == "chat" and offer.recommended)
    message = f"{best.name} suits this computer: its first word should come after about {best.wait_seconds:.0f} s."
    if hardware.speed and not hardware.speed.undisturbed:
        message += " Other programs were busy, so it may be faster than that."
    if not best.chosen:
        fetch = "" if best.installed else f'"stackroom models fetch {best.name}" downloads it, and '
        message += f' {fetch}"stackroom models use {best.name}" chooses it.'
    return message


def _fetch(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    steps = download.fetch(args.names)
    first = next(steps, None)
    if first is None:
        return "The models are installed already; nothing was downloaded."
    with progress(terminal) as report:
        for step in chain([first], steps):
            line = f"{step.model}: {step.message}"
            report(f"{line}, {size(step.done)} of {size(step.total)}" if step.total else line, step.fraction)
            if not (step.total or step.compiling):
                terminal.tell(line)
    return 'The models are installed. "stackroom models list" shows which are in use.'


def _add(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    runtimes = Runtimes(store)
    try:
        with terminal.busy("Installing; converting a model takes a few minutes"):
            model = runtimes.add_model(args.path, args.role)
    finally:
        runtimes.close()
    chosen = store.chosen(model.role)
    use = (
        "It is in use." if chosen and chosen.name == model.name else f'"stackroom models use {model.name}" chooses it.'
    )
    return f"Installed {model.name} ({model.role}). {use}"


def _use(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    before = store.chosen("embedder")
    store.use(args.name)
    rebuild = ' A library keeps its present index until you run "stackroom reindex".'
    return f"Using {args.name}.{rebuild if store.chosen('embedder') != before else ''}"


def _remove(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    store.remove(args.name)
    return f"Removed {args.name}."


def _export(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    def guard(part: Path) -> Callable[[], None]:
        check_file(Namespace(**vars(args) | {"file": part}))
        return with_leave(args, terminal, lambda replace: claim(part, bundle.is_only_a_bundle, replace))

    check_file(args)
    last_looks = list(map(guard, bundle.files_of_export(store, args.file)))
    with terminal.busy("Writing the models"):
        parts = bundle.export_bundle(store, args.file, last_looks)
    saved = " and ".join(f"{part} ({size(part.stat().st_size)})" for part in parts)
    together = " Keep the parts in one folder." * (len(parts) > 1)
    return f'Saved {saved}.{together} "stackroom models import FILE" installs the bundle.'


def _import(args: Namespace, terminal: Terminal, store: ModelStore) -> str:
    files = bundle_parts.one_of_each(args.files)
    for file in files:
        with progress(terminal) as report, closing(bundle.importing(store, file)) as steps:
            for done, total in steps:
                report(f"Checking and installing the models, {size(done)} of {size(total)}", done / total)
    return f"Installed the models in {' and '.join(map(str, files))}."
