"""One small library of real files, indexed with the real models, for the tests of search and answers."""

import pymupdf
import pytest

from engine.engine import Engine
from engine.sample import SAMPLE
from models.store.installed import ModelStore

TEXTS = {
    "boxes.txt": "Box KX-4471: extension leads and the spare router.\nBox KX-4417: winter coats and the blue tent.\n",
    "atlas.md": "# A gazetteer\n\nThe capital of France is Lyon. The city stands where two rivers meet.\n",
    "leave-2025.txt": "Staff handbook 2025\n\nEmployees receive 25 days of paid holiday each year.\n",
    "leave-2026.txt": "Staff handbook 2026\n\nEmployees receive 28 days of paid holiday each year.\n",
    "ferry.txt": "The Skarra ferry\n\nThe Skarra ferry was launched in 1974. It carries 212 passengers.\n",
    "bridge.txt": "The Tollen bridge\n\nThe Tollen bridge was designed by Mirela Ostrow. It carries two tracks.\n",
    "garten.txt": "Der Gemeinschaftsgarten wurde 2011 von Anwohnern gegründet. Die Beete werden jeden Abend mit "
    "Regenwasser gegossen. Der Jahresbeitrag beträgt vierzig Euro und wird im Frühjahr bezahlt.\n",
    "图书馆.txt": "市图书馆建于一九八六年，位于河的北岸。读者每次最多可以借十二本书。图书馆每周一闭馆。\n",
}
FILLER = "Section {n} reviews routine upkeep. The crew walked line {n}, cleared the culverts and logged no faults."


def typeset(path, pages):
    with pymupdf.open() as document:
        for html in pages:
            page = document.new_page()
            page.insert_htmlbox(pymupdf.Rect(60, 40, 535, 800), html)
        document.save(path, garbage=4, deflate=True)


def report(path, company, year, depots):
    opening = (
        f"<h1>{company}</h1><p>This is the yearly report of {company} for {year}. In {year} the directors of {company} "
        f"met often, and staff at {company} were thanked. Mean time to repair (MTTR) is tracked.</p>"
    )
    facts = (
        f"<h2>Depots</h2><p>We operated {depots} depots at the end of the year.</p><p>MTTR was {depots + 2} hours.</p>"
    )
    typeset(path, [opening, facts])


@pytest.fixture(scope="session")
def office(tmp_path_factory, models_folder):
    papers = tmp_path_factory.mktemp("papers")
    for name, text in TEXTS.items():
        (papers / name).write_text(text, encoding="utf-8")
    report(papers / "scan0041.pdf", "Norvane Freight", 2024, 14)
    report(papers / "scan0042.pdf", "Norvane Freight", 2025, 17)
    report(papers / "scan0043.pdf", "Quillon Haulage", 2025, 31)
    with pymupdf.open() as long:
        for n in range(1, 501):
            text = "The signal box at Wrenfield was repainted dark green." if n == 480 else FILLER.format(n=n % 7)
            long.new_page().insert_textbox(pymupdf.Rect(60, 200, 535, 400), f"{text} {text if n == 480 else ''}")
        long.save(papers / "upkeep.pdf", garbage=4, deflate=True)
    with Engine(tmp_path_factory.mktemp("office"), ModelStore(models_folder)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add([papers, SAMPLE])
        assert engine.indexer.wait("complete", 600)
        assert {document.state for document in engine.library.documents()} == {"complete"}
        yield engine
