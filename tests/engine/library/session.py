"""A day's work in one library, for tracing: python -m tests.engine.library.session FOLDER"""

import json
import sys
from pathlib import Path

from engine.cli.commands import run
from engine.engine import Engine
from engine.library.store import keys
from engine.processes.offline import go_offline
from engine.review.notes import Notes


def main(root: Path) -> None:
    go_offline()
    folder, passphrase = root / "library", root / "passphrase"

    def command(*argv: object) -> None:
        flags = ["--passphrase-file", passphrase] if passphrase.exists() else []
        assert run([str(word) for word in ("--library", folder, *flags, *argv)], print) == 0

    command("add", root / "files")
    with Engine(folder, key=keys.unlock(folder, passphrase.read_text()) if passphrase.exists() else None) as engine:
        library = engine.library
        typed, scan = library.resolve("typed.pdf"), library.resolve("scan.pdf")
        library.index.warm()  # So that the keyword index is there, and is updated.
        engine.indexer.start(watch=False)
        engine.indexer.add([root / "more"])
        engine.unlock((secret := library.resolve("secret.pdf")).id, "s3same")
        engine.indexer.wait()
        *_, done = engine.converse(
            library.conversations.create("Sheds"), "Where is the quixotronium, zibblewort?", None
        )
        assert done.answer.citations and "marmalade" in library.page(scan.id, 1).text
        Notes(library).write(Notes(library).pin(done.answer).id, "Ask about the snorkelberry.")
        for document in (typed, scan, secret):
            assert engine.layout(document.id) and engine.page_image(document.id, 1, 0.2).width
        facts = {"vector": library.index.vectors(scan.id)[0, :8].tobytes().hex(), "checksum": scan.checksum[:16]}
    command("table", "--column", "Where is the flibbertigibbet?", "--in", "typed.pdf")
    command("backup", root / "backups" / "backup.zip")
    command("remove", "scan.pdf")
    print(json.dumps(facts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
