import pytest
from engine.tasks.verify.pronouns import standing_alone

from engine.tasks.verify.records import Draft
from engine.tasks.verify.statements import statements_in


@pytest.mark.parametrize(
    ("before", "sentence", "alone"),
    [
        ("The Dunmore kiln stands by the river.", "It was built in 1874.", "The Dunmore kiln was built in 1874."),
        ("Acme Ltd supplies the chairs.", "They must deliver by May.", "Acme Ltd must deliver by May."),
        ("Under clause 4, the Supplier owns the moulds.", "It must insure them.", "the Supplier must insure them."),
        ("We read the Harbour Lane lease.", "Its term is five years.", "the Harbour Lane lease's term is five years."),
        ("Mrs. Quill signed the report.", "However, she left in May.", "However, Mrs. Quill left in May."),
        ("In 2019 the council bought the mill.", "It paid £9,000.", "the council paid £9,000."),
        ("Invoices are sent monthly.", "They are due in a week.", "Invoices are due in a week."),
        ("The ferry leaves at nine.", "It is forbidden to smoke.", "It is forbidden to smoke."),
        ("The ferry leaves at nine.", "He owns it.", "He owns it."),
        ("The ferry leaves at nine.", "IT costs rose.", "IT costs rose."),
    ],
)
def test_a_pronoun_takes_the_subject_before_it(before, sentence, alone):
    assert standing_alone(sentence, [before]) == alone


def test_a_pasted_draft_is_read_by_its_layout():
    text = (
        "## Findings\nDear Ada,\nLease terms\n"
        "**The rent** is £900 a month and is paid to the agent on the\nfirst day [1]. Is that fair?\n"
        "The tenant must:\n- insure the barn\n2. Keep the gate shut.\nDeposit: £500\n"
    )

    found = statements_in(Draft(text), "en")

    assert [statement.text for statement in found] == [
        "The rent is £900 a month and is paid to the agent on the first day.",
        "The tenant must insure the barn",
        "Keep the gate shut.",
        "Deposit: £500",
    ]
    assert text[slice(*found[1].span)] == "insure the barn"
