from engine.tasks.verify.records import Draft
from engine.tasks.verify.statements import statements_in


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
