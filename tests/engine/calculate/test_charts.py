import pytest

from engine.records import Done
from engine.search.records import Request
from engine.tasks.calculate import suits

OLD_TOWN = (
    "How many ferry passengers were there at Old town in winter?",
    'get("Value", "Label" == "Old town", "Series" == "Winter")',
)


@pytest.mark.parametrize(
    ("question", "written", "start"),
    [
        (OLD_TOWN[0], "58", "58 is the value for Old town, Winter."),
        ("What is Island's summer less its winter?", "63 - 12", "51 is"),
        (*OLD_TOWN, "58 is the Value where Label is Old town and Series is Winter."),
        (
            "Where are the fewest ferry passengers in summer?",
            'lowest("Label", min("Value", "Series" == "Summer"))',
            "Old town (47)",
        ),
        ("What do the orange ferry bars show?", 'get("Series", "Colour" == "orange")', "Winter"),
        ("What is the total of ferry passengers at Island?", 'sum("Value", "Label" == "Island")', "75 is"),
        ("How many ferry passenger bars are above 50?", 'count("Value" > 50)', "3 is"),
        (
            "Where is the smallest gap in ferry passengers?",
            'lowest("Label", difference(max("Value"), min("Value")))',
            "Old town (11)",
        ),
        ("Are there ever over 90 ferry passengers?", 'max("Value") > 90', "No (82 against 90)"),
    ],
)
def test_a_chart_is_a_table(calculated, task, question, written, start):
    answer = calculated(question, written, "printed.pdf")
    assert answer.text.startswith(start) and answer.calculated
    assert all(citation.figure and citation.boxes for citation in answer.citations)
    assert suits(task(question, "printed.pdf"))


def test_an_estimate_is_called_one_and_gets_no_tick(calculated):
    head = calculated(*OLD_TOWN, "measured.pdf").sentences[0]
    assert head.text.startswith("about 5") and "estimates" in head.problem


def test_a_question_about_the_prose_is_not_put_to_the_chart(task):
    assert not suits(task("When will the board meet again to settle the summer timetable?", "printed.pdf"))


def test_an_unread_figure_near_the_evidence_is_mentioned(engine):
    request = Request("When will the board meet again?", (engine.library.resolve("unread.pdf").id,))
    notes = next(one.answer.notes for one in engine.ask(request, True) if isinstance(one, Done))
    assert any("Figure 3. Ferry passengers" in note and "could not be read" in note for note in notes)
