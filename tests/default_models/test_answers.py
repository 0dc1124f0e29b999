"""The whole path with nothing scripted, on the models that users get. scripts/test-default-models runs these."""

import pytest

from engine.records import Table
from engine.search.records import Request
from tests.engine.indexed import indexed

TEXTS = {
    "barn.txt": 'BARN LEASE\n\nThis lease is between Orrin Farms Ltd (the "Landlord") and Tessel Joinery Ltd (the '
    '"Tenant").\n\n1. Rent. The rent is £950 a month.\n\n2. Subletting. The Tenant must not sublet the barn.\n\n'
    "3. Disputes. Any dispute shall be settled by arbitration in York.",
    "shed.txt": 'SHED LEASE\n\nThis lease is between Orrin Farms Ltd (the "Landlord") and Una Platt (the "Tenant").\n\n'
    "1. Rent. The rent is £120 a month.\n\n2. Subletting. The Tenant may sublet the shed.",
    "spend.csv": "Item,Category,Cost\nOak,Timber,400\nAsh,Timber,250\nGlue,Sundries,35\nTotal,,685\n",
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory, models_folder):
    with indexed(TEXTS, tmp_path_factory, models_folder, 300) as running:
        yield running


def scope(engine, *files):
    return tuple(engine.library.resolve(file).id for file in files)


def ask(engine, question, *files):
    return list(engine.ask(Request(question, scope(engine, *files))))[-1].answer


def test_a_fact_is_ticked_and_can_be_translated(engine):
    talk, barn = engine.library.conversations.create("Rent"), scope(engine, "barn.txt")
    first, second = (list(engine.converse(talk, one, barn))[-1].answer for one in ("What is the rent?", "In French"))
    assert "£950" in first.text and first.basis == "checked"
    assert "950" in second.text and "mois" in second.text and second.citations == first.citations


def test_what_is_not_there_is_not_answered(engine):
    assert ask(engine, "Who insures the barn?", "barn.txt").basis == "none"


@pytest.mark.parametrize(
    ("file", "word", "verdict"), [("barn.txt", "no", "contradicted"), ("shed.txt", "yes", "supported")]
)
def test_ask_table_and_draft_give_one_verdict(engine, file, word, verdict):
    question = "Can the tenant sublet?"
    assert ask(engine, question, file).text.lower().startswith(word)
    (cell,) = engine.fill(Table(0, "", (question,), scope(engine, file)))
    assert cell.yes_no == word and "sublet" in cell.value
    assert engine.verify(Request("The tenant can sublet.", scope(engine, file))).sentences[0].verdict == verdict


def test_a_question_for_all_documents_is_put_to_each(engine):
    answer = ask(engine, "Can you tell me which of these leases have an arbitration clause?", "barn.txt", "shed.txt")
    assert answer.plan.operation == "each" and answer.sentences[0].text.endswith("says yes: barn.txt.")


def test_a_total_is_calculated(engine):
    answer = ask(engine, "How much did we spend on timber?", "spend.csv")
    assert "650" in answer.sentences[0].text and answer.basis == "calculated"
