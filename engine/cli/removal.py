"""remove: documents, all that came from an archive, and kept copies."""

from argparse import Namespace

from engine.cli import shapes
from engine.cli.opening import open_engine
from engine.cli.terminal import Terminal
from engine.export.phrases import one_line
from engine.library.library import Library
from engine.library.records import Document
from engine.text.counts import counted


def remove(args: Namespace, terminal: Terminal) -> int:
    with open_engine(args, terminal) as engine:
        library = engine.library
        interrupted = library.erasing
        # The same command, run again, names documents of which not even the name is left.
        names = [name for name in args.names if not interrupted or library.named(name) or any(library.archived(name))]
        try:
            # Every name is resolved first, so that one slip of the keyboard erases nothing.
            going, staying = _chosen(library, args.names if names else [])
            going |= {document.id: document for document in library.retired() if args.kept}
        finally:
            with terminal.busy("Erasing"):
                engine.indexer.start(watch=False)  # Finishes an interrupted erasure.
            if interrupted:
                terminal.tell("Finished an erasure that had been interrupted.")
        with terminal.busy("Erasing"):
            engine.remove(list(going))
    for document in staying:
        places = " and ".join(document.paths)
        terminal.tell(one_line(f"{document.file} stays, because it is in {places}. Remove it by name."), "yellow")
    if going:
        message = (
            f"Erased {counted(len(going), 'document')}, with the quotes, answers and notes drawn from "
            f"{'it' if len(going) == 1 else 'them'}. Your own files are untouched."
        )
    elif args.names and not names:
        message = f"Nothing called {' or '.join(args.names)} is left in the library."
    else:
        message = "Nothing was erased." if args.names else "No copies are kept."
    terminal.finish({"removed": [shapes.identity(document) for document in going.values()]}, message)
    return 0


def _chosen(library: Library, names: list[str]) -> tuple[dict[str, Document], list[Document]]:
    """What the names mean, and the members of named archives that stay because they came from elsewhere too."""
    going: dict[str, Document] = {}
    shared: dict[str, Document] = {}
    for name in names:
        alone, others = ([], []) if library.named(name) else library.archived(name)
        going |= {document.id: document for document in (alone if alone or others else [library.resolve(name)])}
        shared |= {document.id: document for document in others}
    return going, [document for document in shared.values() if document.id not in going]
