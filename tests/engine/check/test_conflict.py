import pytest

from engine.check.conflict import disagree
from engine.check.verdict import Source
from engine.processes.runtimes import Runtimes

LEAVE = "How many days of leave do staff get?"


@pytest.mark.parametrize(
    ("question", "a", "b"),
    [
        (LEAVE, "Staff get 25 days of leave.", "All staff are entitled to twenty-eight days of paid leave."),
        ("Who chairs the board?", "The board is chaired by Ada Quill.", "The board is chaired by Ben Stroud."),
        ("Are dogs allowed in the office?", "Dogs are allowed in the office.", "Dogs are not allowed in the office."),
        ("What colour is the staff uniform?", "The staff uniform is blue.", "The staff uniform is green."),
        ("When is the rent due?", "The rent is due on 1 March.", "The rent is due on 15 March."),
    ],
)
def test_another_value_for_the_same_thing(question: str, a: str, b: str, runtimes: Runtimes) -> None:
    assert disagree(question, Source(a, "Handbook 2023"), Source(b, "Handbook 2024"), runtimes)


@pytest.mark.parametrize(
    ("question", "a", "b"),
    [
        (LEAVE, "Staff get 28 days of leave.", "Staff get four weeks of leave."),
        (LEAVE, "From 2021 staff get 25 days of leave.", "In 2024 staff get 25 days of leave."),
        (LEAVE, "Staff get 25 days of leave.", "Invoices are paid within 30 days."),
        (LEAVE, "Staff get 25 days of leave.", "Staff must ask for leave 10 days ahead, by writing to their manager."),
        ("What was the fee in 2024?", "The fee in 2024 was £30.", "The fee in 2023 was £25."),
        ("What does Ada Quill earn?", "Ada Quill earns £30,000.", "Ada Quinn earns £41,000."),
        ("Who chairs the board?", "The board is chaired by Ada Quill.", "Ms Quill chairs the board."),
    ],
)
def test_the_same_value_or_another_thing(question: str, a: str, b: str, runtimes: Runtimes) -> None:
    assert not disagree(question, Source(a), Source(b), runtimes)


def test_other_languages_rest_on_wording_and_figures() -> None:
    question, first = "Wie hoch ist die Miete?", Source("Die Miete beträgt 1.200 Euro im Monat.")
    assert disagree(question, first, Source("Die Miete beträgt 1.350 Euro im Monat."), None, "de")
    assert not disagree(question, first, Source("Die Miete beträgt im Monat 1200 €."), None, "de")
