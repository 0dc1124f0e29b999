import pytest

from engine.engine import Engine
from engine.records import Done
from engine.search.records import Request
from models.store.installed import ModelStore
from tests.engine.parsing import drawn_charts as charts

PORTS = ["North quay", "Old town", "Island"]
SEASONS = {"Summer": [82, 47, 63], "Winter": [31, 58, 12]}


@pytest.fixture(scope="module")
def ask(tmp_path_factory, models_folder):
    folder = tmp_path_factory.mktemp("charts")
    charts.report(charts.columns, PORTS, SEASONS).save(folder / "printed.pdf")
    charts.report(charts.columns, PORTS, SEASONS, printed=False).save(folder / "measured.pdf")
    charts.report(charts.columns, ["", "", ""], SEASONS, pictured=True).save(folder / "unread.pdf")
    with Engine(folder / "library", ModelStore(models_folder)) as engine:
        engine.indexer.add(sorted(folder.glob("*.pdf")))
        engine.indexer.wait()

        def ask(question, name="printed.pdf", quotes_only=False):
            request = Request(question, (engine.library.resolve(name).id,))
            return next(event.answer for event in engine.ask(request, quotes_only) if isinstance(event, Done))

        yield ask


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("How many ferry passengers were there at Old town in winter?", "Winter, Old town: 58."),
        ("What is the lowest number of ferry passengers in summer?", "Summer, Old town has the lowest value: 47."),
        (
            "In the chart, what is the second highest orange bar?",
            "Winter, North quay has the second highest value: 31.",
        ),
        ("What is the total of ferry passengers at Island?", "The sum is 75 (63, 12)."),
        ("What is the average of winter ferry passengers?", "The average is 33.67 (31, 58, 12)."),
        ("How many bars are above 50?", "3 of the 6 values are above 50."),
        ("In the chart, where is the largest gap between summer and winter?", None),
        (
            "What is the difference in summer ferry passengers between North quay and Island?",
            "The difference is 19 (Summer, North quay: 82; Summer, Island: 63).",
        ),
        (
            "Were ferry passengers at Old town higher in summer than in winter?",
            "No (Summer, Old town: 47; Winter, Old town: 58).",
        ),
    ],
)
def test_a_chart_s_values_are_looked_up_and_worked_with(ask, question, text):
    answer = ask(question)
    (sentence,) = answer.sentences
    if text:
        assert (answer.text, sentence.problem) == (text, "")
    else:
        assert sentence.problem == "Another has the same difference."
    assert all(citation.figure and citation.boxes for citation in answer.citations)


def test_an_estimate_is_called_one_and_gets_no_tick(ask):
    answer = ask("How many ferry passengers were there at Old town in winter?", "measured.pdf")
    assert answer.text.startswith("Winter, Old town: about 5")
    assert answer.sentences[0].support == "unsupported"
    assert "estimates" in answer.sentences[0].problem


def test_words_that_the_chart_lacks_cost_the_tick(ask):
    (sentence,) = ask("In the chart, how many dogs were there at Old town in winter?").sentences
    assert (sentence.support, sentence.problem) == ("unsupported", "The chart does not mention “dogs”.")


def test_a_question_about_the_prose_is_not_answered_from_the_chart(ask):
    answer = ask("When will the board meet again to settle the summer timetable?")
    assert "March" in answer.text
    assert not answer.citations[0].figure


def test_an_unread_figure_near_the_evidence_is_mentioned(ask):
    notes = ask("When will the board meet again?", "unread.pdf", quotes_only=True).notes
    assert any("Figure 3. Ferry passengers" in note and "could not be read" in note for note in notes)
