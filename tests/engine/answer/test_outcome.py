import pytest

from engine.evidence.gather import Gathered
from engine.evidence.outcome import decide
from engine.evidence.units import Evidence
from engine.parsing.pages import Block, Cell, Page
from engine.search.understand import Query


@pytest.mark.parametrize(
    ("question", "outcome"),
    [
        ("How many culverts cleared at the end?", "answer"),
        ("How many culverts collapsed at the end?", "unsure"),
        ("Why were culverts cleared late by contractors in winter?", "unsure"),
    ],
)
def test_a_row_that_the_question_names_outweighs_a_doubtful_reranker(office, question, outcome):
    report, row = office.library.resolve("upkeep.pdf"), Block("row", 0, 19, (Cell(0, 16), Cell(17, 19)))
    page = Page(1, "Culverts cleared 41", (row,))
    evidence = Evidence(report, page, 0, 19, "Culverts cleared: 41", "", "", row=row)
    query = Query(question, question, question, "", "", "en", (), (), (), {report.id: 1.0}, None)
    low = -6.0
    assert decide(office.tools, Gathered(query, (evidence,), (), "", low, low, (), False)) == outcome
