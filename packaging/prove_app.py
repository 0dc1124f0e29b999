"""Proves that the Linux archive works for a user with an empty home, no Python and no network. Run it as root."""

import argparse
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import docx
import openpyxl
import pptx
from main_job import Installation, answer_from_documents, do_main_job, require, write_documents

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from models.checksums import sha256
from models.store.bundle_parts import all_parts

_NOBODY = 65534
_WINDOW_SECONDS = 120
_FROM_THE_SYSTEM = re.compile(
    r"lib(c|m|dl|rt|util|pthread|resolv|stdc\+\+|gcc_s|E?GL|GLX|GLdispatch|fontconfig|freetype|xcb|wayland-\w+)\.so"
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/prove-app", description=__doc__)
    parser.add_argument("app", type=Path, help="the archive that scripts/build made, or its portable folder")
    parser.add_argument(
        "bundle", type=Path, nargs="?", help="from `stackroom models export`; not for a portable folder"
    )
    args = parser.parse_args()
    if os.geteuid() != 0:
        parser.error("it takes root to become another user without a network")
    if args.app.is_dir() == bool(args.bundle):
        parser.error("give an archive and a bundle, or a portable folder alone")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        folder.chmod(0o755)
        stackroom = lay_out(args.app, folder)
        check_libraries(folder / "stackroom" / "_internal")
        if args.bundle:
            with all_parts(args.bundle) as parts:
                for part in parts:
                    Path(shutil.copy(part.file, folder)).chmod(0o644)
            do_main_job(stackroom, folder / args.bundle.name)
            read_other_formats(stackroom)
            add_a_model(stackroom)
        else:
            answer_from_documents(stackroom)
            check_portable(stackroom)
        open_window(stackroom)
        checksums = subprocess.run(["sha256sum", "--quiet", "--check", "SHA256SUMS"], cwd=folder / "stackroom")
        require(checksums.returncode == 0, "every file of the app still matches its checksum")
        size = sum(file.stat().st_size for file in (folder / "stackroom").rglob("*"))
        packed = "" if args.app.is_dir() else f", {args.app.stat().st_size / 1e6:.0f} MB packed"
        print(f"Size: {size / 1e6:.0f} MB{packed}.")


def lay_out(app: Path, folder: Path) -> Installation:
    if app.is_dir():
        shutil.copytree(app, folder / "stackroom")
        subprocess.run(["chmod", "-R", "a+rX", folder / "stackroom"], check=True)
    else:
        subprocess.run(["tar", "-xf", app, "-C", folder], check=True)
    home, path = folder / "home", folder / "empty"
    home.mkdir()
    path.mkdir()
    os.chown(home, _NOBODY, _NOBODY)
    write_documents(folder)
    for document in folder.glob("*.pdf"):
        document.chmod(0o644)
    # A network namespace of its own has no interface up, not even loopback.
    confined = [str(shutil.which("unshare")), "--net", str(shutil.which("setpriv"))]
    confined += [f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
    environment = {"HOME": str(home), "PATH": str(path), "LANG": "C.UTF-8"}
    return Installation([*confined, folder / "stackroom" / "stackroom"], folder, environment)


def check_libraries(inside: Path) -> None:
    """This computer has libraries that others lack, so running the app cannot show that it brings its own."""
    files = [file for file in inside.rglob("*.so*") if re.search(r"\.so(\.\d+)*$", file.name)]
    search = {"LD_LIBRARY_PATH": str(inside)}
    linked = subprocess.run(["ldd", *files], env=os.environ | search, capture_output=True, text=True).stdout
    outside = {name for name, place in re.findall(r"(\S+) => (/\S+)", linked) if not place.startswith(str(inside))}
    # One that ldd cannot find may still be in the app, and loaded beforehand by the library that needs it.
    outside |= set(re.findall(r"(\S+) => not found", linked)) - {file.name for file in files}
    borrowed = sorted(name for name in outside if not _FROM_THE_SYSTEM.match(name))
    require(outside and not borrowed, "it borrows only the C, C++, graphics and font libraries", borrowed)


def read_other_formats(stackroom: Installation) -> None:
    """Their libraries are loaded by name and read files of their own, which is what freezing tends to lose."""
    folder, text = stackroom.folder / "formats", "The tide tables are kept in the blue cabinet."
    folder.mkdir()
    letter, slides, workbook = docx.Document(), pptx.Presentation(), openpyxl.Workbook()
    letter.add_paragraph(text)
    slides.slides.add_slide(slides.slide_layouts[0]).shapes.title.text = text
    workbook.active.append([text])
    for suffix, made in {"docx": letter, "pptx": slides, "xlsx": workbook}.items():
        made.save(str(folder / f"tides.{suffix}"))
    plain = {"txt": "%s", "md": "# %s", "html": "<p>%s</p>", "csv": "Note,Day\n%s,1", "rtf": r"{\rtf1 %s}"}
    for suffix, form in (plain | {"eml": "From: a@example.com\nSubject: Tides\n\n%s"}).items():
        (folder / f"tides.{suffix}").write_text(form % text)
    subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
    stackroom("add", folder)
    unread = [name for name in os.listdir(folder) if "blue cabinet" not in str(stackroom("text", name))]
    require(not unread, f"it reads {len(os.listdir(folder))} other formats", unread)
    out = Path(stackroom.environment["HOME"], "table.xlsx")
    stackroom("table", "--column", "Which pier does the ferry leave from?", "--in", "ferry.pdf", "--out", out)
    require("ferry.pdf" in str(list(openpyxl.load_workbook(out).active.values)), "it writes a table")


def add_a_model(stackroom: Installation) -> None:
    """The one job that needs torch."""
    listing = stackroom("models", "list")
    name = next(model["name"] for model in listing["models"] if model["chosen"] and model["role"] == "embedder")
    own = stackroom.folder / "own-embedder"
    write_embedder(own, Path(listing["folder"], name, "onnx", "tokenizer.json"))
    stackroom("models", "add", own)
    copied = Path(listing["folder"], "own-embedder", "onnx", "model.onnx").exists()
    require(copied, "it adds a sentence-transformers folder and makes its ONNX copy")


def write_embedder(folder: Path, vocabulary: Path) -> None:
    """A small one with random weights, since a bundle brings no model as its maker published it."""
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(vocabulary), model_max_length=256)
    tokenizer.pad_token = tokenizer.convert_ids_to_tokens(0)
    tokenizer.save_pretrained(folder)
    shape = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokenizer), **shape)).save_pretrained(folder)
    for file in folder.iterdir():
        file.chmod(0o644)  # The app runs as another user.


def check_portable(stackroom: Installation) -> None:
    fetch = [*stackroom.command, "models", "fetch", "e5-small-v2"]
    refusal = subprocess.run(fetch, env=stackroom.environment, capture_output=True, text=True).stderr
    require("switched off" in refusal, "the download is switched off", refusal)
    copies = list(stackroom.folder.rglob(sha256(stackroom.folder / "ferry.pdf")))  # The library names them so.
    at_home = copies and all(copy.is_relative_to(stackroom.environment["HOME"]) for copy in copies)
    require(at_home, "the library is in the user's home", copies)


def open_window(stackroom: Installation) -> None:
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-ac", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True)
    try:
        assert server.stdout
        select.select([server.stdout], [], [], _WINDOW_SECONDS)
        display = {"DISPLAY": f":{int(server.stdout.readline())}"}
        started = time.monotonic()
        app = subprocess.Popen(stackroom.command, env=stackroom.environment | display, cwd=stackroom.folder)
        try:
            search = ["xdotool", "search", "--onlyvisible", "--name", "Stackroom"]
            shown = False
            while not shown and app.poll() is None and time.monotonic() < started + _WINDOW_SECONDS:
                shown = subprocess.run(search, env=os.environ | display, capture_output=True).returncode == 0
                time.sleep(0 if shown else 0.02)
            require(shown, f"its window opens, after {time.monotonic() - started:.1f} s")
            hand_over_a_file(stackroom, display)
        finally:
            app.terminate()
            app.wait()
    finally:
        server.terminate()
        server.wait()


def hand_over_a_file(stackroom: Installation, display: dict[str, str]) -> None:
    """As "Open with" does. It takes the window, its engine and their workers to get the file indexed."""
    note = stackroom.folder / "note.txt"
    note.write_text("The harbour office closes at five.")
    note.chmod(0o644)
    subprocess.run([*stackroom.command, note], env=stackroom.environment | display, timeout=_WINDOW_SECONDS, check=True)
    deadline, states = time.monotonic() + _WINDOW_SECONDS, {}
    while states.get(note.name) != "complete" and time.monotonic() < deadline:
        time.sleep(1)
        states = {document["file"]: document["state"] for document in stackroom("list")["documents"]}
    require(states.get(note.name) == "complete", "the open window indexes a file handed to it", states)


if __name__ == "__main__":
    main()
