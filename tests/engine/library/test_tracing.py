"""Nothing of an encrypted library reaches any file in the clear, at any moment."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import pytest

from tests.engine.library.samples import pdf
from tests.engine.library.tracing import AS_ROOT, traced

PASSPHRASE = "four unrelated plain words"
MARKERS = {
    "text": b"quixotronium",
    "name": b"wombatshire",
    "recognised text": b"marmalade",
    "text behind a password": b"gallimaufry",
    "question": b"zibblewort",
    "column": b"flibbertigibbet",
    "note": b"snorkelberry",
}


def work(root, passphrase=None):
    """The trace of a session, and the files in which each marker was written."""
    if not shutil.which("strace") or subprocess.run([*AS_ROOT, "strace", "-o", os.devnull, "true"]).returncode:
        pytest.skip("needs strace")
    for part in ("files", "more", "home", "backups"):
        (root / part).mkdir()
    word = docx.Document()
    word.add_paragraph("The quixotronium is in the garden shed.")
    word.save(root / "files" / "wombatshire.docx")
    (root / "files" / "typed.pdf").write_bytes(pdf("The ladder is in the cellar."))
    (root / "files" / "scan.pdf").write_bytes(pdf("The marmalade is in the pantry.", scanned=(1,)))
    (root / "more" / "secret.pdf").write_bytes(pdf("The gallimaufry is in the attic.", password="s3same"))
    if passphrase:
        (root / "passphrase").write_text(passphrase)
    environment = {name: os.environ[name] for name in ("PATH", "STACKROOM_MODELS", "STACKROOM_DEVICE")}
    environment |= {"HOME": str(root / "home"), "TMPDIR": str(root / "home"), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "tests.engine.library.session", root]
    result, trace = traced(command, root / "logs", cwd=Path(__file__).parents[3], env=environment, timeout=450)
    assert result.returncode == 0, result.stderr
    facts = json.loads(result.stdout.splitlines()[-1])
    markers = MARKERS | {"vector": bytes.fromhex(facts["vector"]), "checksum": facts["checksum"].encode()}
    return trace, {kind: trace.holding(marker) for kind, marker in markers.items()}


def test_the_trace_finds_every_marker_in_a_plain_library(tmp_path, models_folder):
    trace, found = work(tmp_path)
    assert all(found.values()), found
    for part in ("catalogue.sqlite-wal", ".lance/", "scratch/", "backups/"):
        assert any(part in name for name in found["text"]), part
    assert any(MARKERS["text"] not in trace.written[name] for name in found["text"])  # Only there compressed.
    assert not all(map(os.path.exists, found["text"]))  # Only there for a moment.


def test_it_finds_none_in_an_encrypted_one(tmp_path, models_folder):
    trace, found = work(tmp_path, PASSPHRASE)
    assert not any(found.values()), found
    assert not trace.holding(PASSPHRASE.encode()) and not trace.holding(b"s3same")
    assert b"spawn_main" in trace.launches and PASSPHRASE.encode() not in trace.launches
    # And nothing is written in a form that the search might not know. Shared memory holds the workers' counters.
    unseen = re.compile(r"catalogue\.sqlite-shm$|^/dev/shm/pym-")
    # The model's states are numbers. That they are only of fixed openings is tested with the chat session.
    seen = re.compile(r"/encrypted/|/backups/|/library/catalogue\.sqlite[^/]*$|^/dev/shm/pym-|/stackroom/openings/")
    assert [name for name in trace.unseen if not unseen.search(name)] == []
    (result,) = [content for name, content in trace.written.items() if len(content) > 8 and not seen.search(name)]
    assert json.loads(result).keys() == {"model", "reads", "judges", "ticks", "reach"}  # Of the chat model's test.
