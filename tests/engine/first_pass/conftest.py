"""A small matter, and a chat model that says what a test needs."""

from email.message import EmailMessage

import pytest

from engine.engine import Engine
from engine.reader.prompts import first_pass as prompts
from models.store.installed import ModelStore
from tests.engine.matter.versions.versions import as_pdf, as_word
from tests.engine.scripted import script

CLEANING = [
    'This agreement is made between Brightside Ltd (the "Supplier") and Morrow LLP (the "Customer").',
    "1. Payment. The Customer shall pay each invoice within 14 days.",
    "2. Secrecy. The Supplier shall keep the Customer's information confidential.",
    "3. Law. This agreement is governed by the laws of Scotland.",
]
LETTER = """12 March 2031

Dear Ms Quill,

The surveyor inspected the boathouse roof on 3 March 2031. You must send us his invoice by 30 April 2031.
The pump was replaced on 20 February 2031. Boats are lit as the Harbour Act 1964 requires.
The mooring begins on 1 June 2031 and ends on 30 November 2031.
"""
NOTE = "File note\n\nThe boathouse roof was inspected by the surveyor on 3 March 2031. "
NOTE += "The pump was replaced on 24 February 2031.\nThe gate jammed yesterday.\n"


def message():
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "Ada Quill <ada@example.org>", "Ivo Marsh <ivo@example.org>", "Leak"
    mail["Date"] = "Thu, 06 Mar 2031 09:00:00 +0000"
    mail.set_content(
        "I rang the warden yesterday. A boatbuilder will come on Monday.\n\n"
        "On 25 February 2031, Ivo Marsh <ivo@example.org> wrote:\n> The cellar flooded last Friday.\n"
    )
    return bytes(mail)


def write(folder):
    files = {"letter.txt": LETTER.encode(), "note.txt": NOTE.encode(), "leak.eml": message()}
    files |= {"cleaning.docx": as_word(CLEANING), "cleaning.pdf": as_pdf(CLEANING)}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


@pytest.fixture(scope="package")
def matter(tmp_path_factory, models_folder):
    files = write(tmp_path_factory.mktemp("papers"))
    with Engine(tmp_path_factory.mktemp("library"), ModelStore(models_folder)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add(files)
        assert engine.indexer.wait("complete", 600)
        yield engine


@pytest.fixture
def engine(matter):
    yield matter
    matter.library.catalogue.write("DELETE FROM entries")


@pytest.fixture
def telling(engine, monkeypatch):
    """The model takes what is to come for due, and a law's year for no event. It words a text as `words` has it."""
    asked, words = [], {"I rang": "Ada Quill rang the warden.", "cellar": "The cellar flooded to a depth of 2 metres."}
    words["mooring"] = "The mooring ends on 30 November 2031."
    script(monkeypatch, engine.runtimes, told=[(prompts.SUBJECT, lambda text: "Yes" if "pump" in text else "No")])
    chances = engine.runtimes.chances

    def tense(messages, options, *more):
        if options != prompts.TENSES:
            return chances(messages, options, *more)
        asked.append(text := messages[-1]["content"])
        chosen = (
            "None" if text.endswith("1964") else "Due" if {"will", "must", "shall"} & {*text.split()} else "Happened"
        )
        return [float(one == chosen) for one in options]

    def generate(messages, *_):
        text = messages[-1]["content"].partition("Text: ")[2]
        plain = text.partition("\n")[0].partition(" on ")[0].rstrip(".") + "."
        yield next((said for cue, said in words.items() if cue in text), plain if text else prompts.WHOLE)

    monkeypatch.setattr(engine.runtimes, "chances", tense)
    monkeypatch.setattr(engine.runtimes, "generate", generate)
    return asked


def done(engine, job):
    list(engine.work_on(job))
    return engine.entries(job)


def exported(engine, found, out):
    from engine.export.files import export_entries

    export_entries(engine.library, engine.viewer, found, engine.record(None, ()), out)
    return out
