"""A clause that a later document changes, in answers, notes and cells."""

import pytest

from engine.records import Table
from engine.search.records import Request
from tests.engine.indexed import indexed
from tests.engine.tasks.test_plans import DOCUMENTS


def amendment(title, day, *clauses):
    parties = 'Brightside Ltd (the "Supplier") and Morrow LLP (the "Customer")'
    return "\n\n".join((title, f"This amendment is made on {day} between {parties}.", *clauses))


PAPERS = {
    "cleaning.txt": DOCUMENTS["cleaning.txt"].replace("is made between", "is made on 3 March 2025 between"),
    "hosting.txt": DOCUMENTS["hosting.txt"],
    "one.txt": amendment("Amendment No. 1", "9 January 2026", '1. In clause 7, "Scotland" is replaced by "Ireland".'),
    "two.txt": amendment(
        "Amendment No. 2",
        "4 May 2026",
        "1. The monthly fee payable in advance is raised to £1,720.",
        "2. The Supplier shall also wash the windows once a quarter.",
    ),
    "three.txt": amendment("Amendment No. 3", "8 June 2026", 'For "each weekday evening" read "on Sundays".'),
}


@pytest.fixture(scope="module")
def engine(models_folder, tmp_path_factory):
    with indexed(PAPERS, tmp_path_factory, models_folder, 120) as running:
        yield running


def answer(engine, question, *files, **options):
    scope = tuple(engine.library.resolve(file).id for file in files) or None
    return list(engine.ask(Request(question, scope), **options))[-1].answer


@pytest.mark.parametrize("quotes_only", [False, True])
@pytest.mark.parametrize(
    "question, old, new",
    [
        ("Which laws govern the Cleaning Agreement?", "laws of Scotland", "Ireland"),
        ("What is the monthly fee of the Cleaning Agreement?", "£1,450", "£1,720"),
        ("When must the Supplier clean the offices?", "offices each weekday", "on Sundays"),
    ],
)
def test_what_holds_now_leads_and_the_old_clause_gets_no_tick(engine, question, old, new, quotes_only):
    found = answer(engine, question, quotes_only=quotes_only)
    assert new in found.text.splitlines()[0] and any(new in one.quote for one in found.citations)
    assert all(one.support == "unsupported" or "earlier" in one.text for one in found.sentences if old in one.text)


def test_a_change_outside_the_scope_costs_the_tick_but_is_not_quoted(engine):
    found = answer(engine, "Summarise this", "cleaning.txt")
    doubted = " ".join(one.text for one in found.sentences if one.support == "unsupported")
    assert "£1,450" in doubted and "Scotland" in doubted and "three years" not in doubted
    assert {one.file for one in found.citations} == {"cleaning.txt"} and len(found.documents) == 1


def test_a_changed_cell_is_doubtful_and_another_contract_is_not_touched(engine):
    keys = tuple(engine.library.resolve(file).id for file in ("cleaning.txt", "hosting.txt"))
    cells = list(engine.fill(Table(0, "", ("Monthly fee",), keys)))
    assert [(one.value, one.doubtful) for one in cells] == [("£1,450", True), ("$640", False)]


@pytest.mark.parametrize("question", ["What did the second amendment change?", "What was changed by two.txt?"])
def test_all_that_an_amendment_provides_is_given(engine, question):
    found = answer(engine, question)
    assert "£1,720" in found.text and "windows" in found.text and "Ireland" not in found.text
    assert {one.file for one in found.citations} == {"two.txt"} and "is made on" not in found.text
