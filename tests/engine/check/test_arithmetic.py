import pytest

from engine.check.arithmetic import calculate
from engine.check.verdict import Source, check_sentence

TABLE = [
    Source(text, "($ in thousands)")
    for text in (
        "Deferred turnover: 2023 90; 2022 70; 2021 65",
        "Turnover: 2023 1,250; 2022 1,000; 2021 800",
        "Wages: 2023 500; 2022 520; 2021 410",
    )
]
PROSE = [Source("Flat A has a rent of £900."), Source("The garage is empty."), Source("Flat B has a rent of £750.")]


@pytest.mark.parametrize(
    ("question", "sources", "shown", "cited"),
    [
        ("What was the percentage change in turnover from 2022 to 2023?", TABLE, "25%: (1,250 in 2023 − 1,000", (1,)),
        ("By how much did wages change between 2022 and 2023?", TABLE, "-20 thousand: 500 in 2023 − 520", (2,)),
        ("What is the ratio of turnover to wages in 2023?", TABLE, "2.5: 1,250 ÷ 500", (1, 2)),
        ("What were wages as a percentage of turnover in 2022?", TABLE, "52%: 520 ÷ 1,000", (2, 1)),
        ("What is the combined rent of flat A and flat B?", PROSE, "£1,650: £900 + £750", (0, 2)),
        ("What is the difference in rent between flat B and flat A?", PROSE, "£150: £900 − £750", (0, 2)),
    ],
)
def test_a_result_is_shown_with_its_inputs(
    question: str, sources: list[Source], shown: str, cited: tuple[int, ...]
) -> None:
    calculation = calculate(question, sources)
    assert calculation is not None
    assert shown in calculation.text
    assert calculation.sources == cited


@pytest.mark.parametrize(
    "question",
    [
        "What was turnover in 2023?",
        "What was the percentage change in turnover?",
        "What was the percentage change in turnover from 2019 to 2023?",
        "What was the percentage change in rent from 2022 to 2023?",
        "What is the sum of turnover in 2021, 2022 and 2023?",
        "Why did turnover increase between 2022 and 2023?",
        "What caused the increase in turnover from 2022 to 2023?",
    ],
)
def test_nothing_is_calculated_from_a_guess(question: str) -> None:
    assert calculate(question, TABLE) is None


def test_unlike_things_are_not_added() -> None:
    sources = [Source("The flight costs $200."), Source("The hotel costs €300.")]
    assert calculate("What do the flight and the hotel cost together?", sources) is None


def test_a_sentence_may_state_a_result() -> None:
    verdict = check_sentence("Turnover rose by 25% from 2022 to 2023.", TABLE, None)
    assert (verdict.supported, verdict.sources) == (True, (1,))
    assert verdict.working == "(1,250 in 2023 − 1,000 in 2022) ÷ 1,000 = 25%"


@pytest.mark.parametrize(
    "sentence",
    [
        "Turnover fell by 25% from 2022 to 2023.",
        "Turnover rose by 20% from 2022 to 2023.",
        "Turnover rose by 450 from 2022 to 2023.",  # The change since 2021.
        "Total turnover was 1,750 in 2023.",  # Turnover and wages.
        "Profit rose by 25% from 2022 to 2023.",
    ],
)
def test_a_wrong_or_chance_result_is_unsupported(sentence: str) -> None:
    assert not check_sentence(sentence, TABLE, None).supported
