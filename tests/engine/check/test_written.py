import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.check.sources import Source
from engine.check.written import tie
from engine.processes.runtimes import Runtimes
from tests.benchmarks.checking.run import cases, checked

ROW = Source("Turnover: 2023 1,234; 2022 1,100", "Larkfield Dairy\n(in thousands)")


class NoEntailer:
    def has(self, role):
        return False


class BrokenEntailer:
    def has(self, role):
        return role == "entailer"

    def entail(self, *_):
        raise RuntimeError("the entailer was asked")


def check(sentence, sources, runtimes=None, question="", language="en"):
    return tie(sentence, sources, runtimes or NoEntailer(), question, language)


def passes(*given):
    return check(*given).standing == "confirmed"


@pytest.mark.parametrize(
    ("sentence", "source", "problem"),
    [
        ("Give 5 mg at night.", "Give 5 mcg at night.", "The source says 5 mcg, not 5 mg."),
        ("Ada Quill signed.", "Ada Quinn signed.", "The source names Ada Quinn, not Ada Quill."),
        ("It is in Leeds.", "It is in York.", "does not mention Leeds"),
        ("She has chills.", "She denies fever, chills or cough.", "“denies”, which the sentence leaves out"),
        ("The fee is not refunded.", "The fee is refunded.", "“not” where the source does not"),
        ("The bill is paid.", "The bill is unpaid.", "“unpaid”, not “paid”"),
        ("Costs rose in spring.", "Costs fell in spring.", "“fell”, not “rose”"),
        ("Wait at most 9 days.", "Wait no fewer than 9 days.", "“no fewer than 9 days”, not “at most 9 days”"),
        ("The balance is 40.", "The balance is -40.", "opposite sign"),
        ("The bank pays the firm.", "The firm shall pay the bank.", "the other way round"),
        ("The firm is paid by the bank.", "The firm paid the bank.", "the other way round"),
        ("Turnover was 1,100 in 2023.", ROW.text, "the source gives 1,234"),
    ],
)
def test_a_fault_is_named_without_any_model(sentence: str, source: str, problem: str) -> None:
    verdict = check(sentence, [Source(source)], None)
    assert verdict.standing == "faulty"
    assert problem in verdict.problem
    assert verdict.sources == (0,)


def test_a_figure_from_the_row_of_something_else_fails(runtimes: Runtimes) -> None:
    row = [Source("Calcium (mmol/L): March 2.4; April 2.2")]
    assert passes("Calcium was 2.4 mmol/L in March.", row, runtimes)
    assert not passes("Magnesium was 2.4 mmol/L in March.", row, runtimes)


def test_the_active_voice_keeps_the_roles_of_the_passive() -> None:
    source = [Source("The chapel was painted by the Flemish artist Jan Roos.")]
    assert passes("Jan Roos painted the chapel.", source, None)


def test_only_the_sources_needed_are_cited() -> None:
    sources = [Source("The roof is slate."), Source("The barn was built in 1902."), Source("The well is 14 m deep.")]
    assert check("The well is 14 m deep.", sources, None).sources == (2,)
    both = check("The barn was built in 1902 and the well is 14 m deep.", sources, None)
    assert both.standing == "confirmed"
    assert sorted(both.sources) == [1, 2]


def test_a_bare_phrase_is_judged_by_its_question() -> None:
    assert passes("1,100", [ROW], None, "What was the turnover in 2022?")
    assert not passes("1,100", [ROW], None, "What was the turnover in 2023?")
    assert not passes("1,100", [ROW], None, "What was the turnover of Larkhill Dairy in 2022?")


def test_context_supplies_a_name_but_not_the_answer() -> None:
    source = Source("He was born in Graz.", "Emil Roth died in Linz at 81.")
    assert passes("Emil Roth was born in Graz.", [source], None, "Where was Emil Roth born?")
    assert not passes("Linz", [source], None, "Where was Emil Roth born?")
    assert not passes("He was 81.", [source], None, "How old was Emil Roth?")


def test_the_documents_win_over_common_knowledge(runtimes: Runtimes) -> None:
    source = [Source("The capital of France is Lyon.")]
    assert passes("Lyon is the capital of France.", source, runtimes)
    assert not passes("The capital of France is Paris.", source, runtimes)


def test_the_entailer_is_spared_for_a_stretch_of_the_source_and_for_other_languages() -> None:
    source = [Source("After the storm, the ferry was moved to Oban.")]
    assert passes("The ferry was moved to Oban.", source, BrokenEntailer())
    assert passes("Heute fährt die Fähre.", [Source("Die Fähre fährt heute.")], BrokenEntailer(), "", "de")
    with pytest.raises(RuntimeError):
        check("They took the ferry to Oban.", source, BrokenEntailer())


def test_a_stretch_of_the_source_that_drops_its_denial_fails(runtimes: Runtimes) -> None:
    source = [Source("There is no evidence that the new pump caused the leak.")]
    assert not passes("The new pump caused the leak.", source, runtimes)


def test_nine_in_ten_planted_changes_are_flagged_and_paraphrases_passed(runtimes: Runtimes) -> None:
    verdicts = [(case.kind == "+", checked(case, runtimes).standing == "confirmed") for case in cases("tuning")]
    for faithful in (True, False):
        right = [supported == faithful for kind, supported in verdicts if kind == faithful]
        assert sum(right) >= 0.9 * len(right) > 0


def test_yes_and_no_must_agree_with_the_sentence_after_them() -> None:
    question, banned, allowed = "Are dogs allowed?", "dogs are not allowed.", "dogs are allowed."
    for fact, right, wrong in ((banned, "No", "Yes"), (allowed, "Yes", "No")):
        assert passes(f"{right}, {fact}", [Source(fact)], None, question)
        assert not passes(f"{wrong}, {fact}", [Source(fact)], None, question)


def test_what_cannot_be_checked_is_unsupported() -> None:
    assert not passes("The roof is slate.", [], None)
    assert not passes("Yes.", [ROW], None, "Did turnover rise?")
    assert "too long" in check("word " * 5000, [ROW], None).problem


WORDS = "not by to and than rose total of Ada Quill 0 5 1,200 (3) -7 % $ mg May 2021 1/2/2020 one : ; , . 不 十 万"
PIECES = st.sampled_from(WORDS.split())
TEXTS = st.lists(PIECES | st.text(max_size=4), max_size=12).map(" ".join)


@settings(derandomize=True, max_examples=250, deadline=None, database=None)
@given(TEXTS, TEXTS, TEXTS, st.sampled_from(["en", "de", "zh", "xx"]))
def test_any_text_gets_a_verdict_that_explains_itself(sentence: str, source: str, question: str, language: str) -> None:
    verdict = check(sentence, [Source(source, question)], None, question, language)
    assert (verdict.standing == "confirmed") != bool(verdict.problem)
