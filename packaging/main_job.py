"""What both proofs ask of an installed Stackroom, using only its command line."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pymupdf

_TYPED = "The night ferry to Skarvik leaves from pier 7."
_SCANNED = "The lighthouse lamp was replaced in 1987."


class Installation:
    """A `stackroom` command, and the folder and environment it is run in."""

    def __init__(self, command: Sequence[str | Path], folder: Path, environment: dict[str, str]) -> None:
        self.command, self.folder, self.environment = command, folder, environment

    def __call__(self, *arguments: str | Path) -> Any:
        command = [*self.command, *arguments, "--json"]
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(
                f"FAILED: stackroom {arguments[0]} ended with status {done.returncode}\n{done.stdout}{done.stderr}"
            )
        return json.loads(done.stdout)


def require(holds: object, claim: str, seen: object = "") -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}\n{seen}")
    print(f"ok: {claim}", flush=True)


def write_documents(folder: Path) -> None:
    for name, text in (("ferry.pdf", _TYPED), ("scan.pdf", _SCANNED)):
        document = pymupdf.open()
        page = document.new_page()
        page.insert_text((72, 120), text, fontsize=14)
        if name == "scan.pdf":
            picture, document = page.get_pixmap(dpi=200), pymupdf.open()
            page = document.new_page()
            page.insert_image(page.rect, pixmap=picture)
        document.save(folder / name, deflate=True)


def do_main_job(stackroom: Installation, bundle: Path) -> None:
    require(not any(model["installed"] for model in stackroom("models", "list")["models"]), "it starts with no models")
    chosen = [model["name"] for model in stackroom("models", "import", bundle)["models"] if model["chosen"]]
    require(chosen, f"it imports the bundle: {', '.join(chosen)}")
    answer_from_documents(stackroom)


def answer_from_documents(stackroom: Installation) -> None:
    stackroom("add", "ferry.pdf", "scan.pdf")
    documents = stackroom("list")["documents"]
    states = {document["file"]: (document["state"], document["ocr_pages"]) for document in documents}
    require(
        states == {"ferry.pdf": ("complete", []), "scan.pdf": ("complete", [1])}, "it reads a PDF and a scan", states
    )
    statuses = []
    for question, fact, file in (
        ("Which pier does the night ferry to Skarvik leave from?", "7", "ferry.pdf"),
        ("When was the lighthouse lamp replaced?", "1987", "scan.pdf"),
    ):
        answer = stackroom("ask", question)
        first = next(iter(answer["citations"]), {})
        cited = first.get("file") == file and fact in first["quote"] and first["boxes"]
        require(cited and fact in answer["answer"], f"it cites {file} for: {answer['answer']}", answer)
        statuses.append(answer["status"])
    require("answered" in statuses, "the chat model wrote an answer that passed its check", statuses)
