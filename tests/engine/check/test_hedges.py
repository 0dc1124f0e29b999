import pytest

from engine.check.hedges import drops_hedge
from engine.check.words import read

DRUG = "The drug lowers blood pressure and may cause drowsiness."
LEASE = "The tenant can end the lease in 2026 if the rent is paid up, by writing to the agent."
PLAN = "We expect to open two depots in May, as the board was told."


@pytest.mark.parametrize(
    "source, short, dropped",
    [
        ("The buyer shall have the right to inspect the mill.", "The buyer shall inspect the mill.", True),
        ("The buyer shall have the right to inspect the mill.", "The buyer may inspect the mill.", False),
        (DRUG, "The drug causes drowsiness.", True),
        (DRUG, "The drug may cause drowsiness.", False),
        (DRUG, "The drug lowers blood pressure.", False),
        (LEASE, "The tenant can end the lease in 2026.", True),
        (LEASE, "If the rent is paid up, the tenant can end the lease in 2026.", False),
        (PLAN, "We open two depots in May.", True),
        (PLAN, "Two depots are expected to open.", False),
        ("In May sales rose, and returns, if any, were small.", "Sales rose.", False),
    ],
)
def test_a_shortened_sentence_keeps_the_hedges_of_what_it_keeps(source, short, dropped):
    assert drops_hedge(read(short, "en"), read(source, "en")) is dropped
