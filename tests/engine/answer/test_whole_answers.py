"""Rules come with their exceptions, lists whole, and a question finds its clause in the asker's own words."""

import pytest

from engine.records import Step
from engine.search.records import Request
from tests.engine.indexed import indexed

HIRE = """CRANE HIRE AGREEMENT

This Agreement is made on 2 May 2023 between Ostler Plant Ltd ("Owner") and Brindle Roofing Ltd ("Hirer").

1. Charges
1.1 The Owner charges 480 pounds for each day of hire.
1.2 The Hirer may deduct the cost of a repair, provided that:
(a) it reports the fault within two days;
(b) it uses an approved fitter; and
(c) it keeps the receipt.
1.3 Sums past due bear interest at 3% a month.

2. Ending the hire
2.1 Either party may cancel the hire on 14 days' written notice.
2.2 Either party may cancel the hire at once if the other enters liquidation.
2.3 The Owner may cancel the hire if the crane is overloaded.

3. Moving the crane
3.1 The Hirer may move the crane to another site.
3.2 The deposit is [***] pounds.

4. Guarantee
4.1 The guarantor is Fenwick Sureties.
4.2 Despite clause 3.1, the crane may not be taken outside Wales.

5. Insurance
5.1 The Hirer insures the crane against theft.
"""
TEXTS = {
    "hire.txt": HIRE,
    "sureties.txt": "Fenwick Sureties\n\nFenwick Sureties has its head office in Ludlow. It employs nine people.\n",
    "kettle.md": "# Kettle\n\n## Descaling\n\nTo descale the kettle:\n\n1. Fill it with vinegar.\n"
    "2. Leave it for an hour.\n3. Rinse it twice.\n\n"
    "## Cleaning the filter\n\nTo clean the filter:\n\n1. Pull it out.\n2. Brush it.\n",
    "parking-a.md": "# Parking notice\n\nDate: 5 June 2021\n\nThe current parking charge is 3 pounds a day.\n",
    "parking-b.md": "# Parking notice\n\nDate: 8 April 2025\n\nThe parking charge is 7 pounds a day.\n",
    "offer_17.txt": "Offer\n\nThe warranty lasts two years.\n",
    "offer_18.txt": "Offer\n\nThe warranty lasts six years.\n",
    "meter.txt": "Date\tGas\tWater\n2025-02-01\t31\t12\n2025-02-02\t\t14\n2025-02-03\t29\t11\n",
}


@pytest.fixture(scope="module")
def yard(tmp_path_factory, models_folder):
    with indexed(TEXTS, tmp_path_factory, models_folder, 600) as engine:
        yield engine


def answer_to(engine, question, quotes_only=True):
    return list(engine.ask(Request(question), quotes_only))[-1].answer


@pytest.mark.parametrize(
    ("question", "wanted", "unwanted"),
    [
        ("On what grounds can the hire be cancelled?", ["14 days", "liquidation", "overloaded"], "theft"),
        ("Can the Hirer move the crane to another site?", ["another site", "outside Wales"], "theft"),
        ("What does Ostler charge?", ["480"], "This Agreement is made"),
        ("What does clause 5.1 say?", ["theft"], "guarantor"),
        ("How long is the warranty in offer_18.txt?", ["six years"], "two years"),
        ("what is the intrest on late payments", ["3%"], "theft"),
        (
            "We are roofers in Tenby and the winch broke on Monday. How long do I have to report the fault?",
            ["two days", "approved fitter"],
            "theft",
        ),
    ],
)
def test_the_whole_provision_and_no_other(yard, question, wanted, unwanted):
    answer = answer_to(yard, question)
    assert answer.reason == "requested"
    assert [words for words in wanted if words not in answer.text] == [] and unwanted not in answer.text


def test_a_yes_or_no_question_opens_with_its_verdict_and_cites_each_condition(yard):
    answer = answer_to(yard, "Can the Hirer deduct the cost of a repair?", quotes_only=False)
    assert answer.text.startswith(("Yes", "No", "It depends"))
    conditions = [sentence for sentence in answer.sentences if sentence.role == "condition"]
    assert [sentence.text[:3] for sentence in conditions[:3]] == ["(a)", "(b)", "(c)"]
    assert all(answer.citations[sentence.citations[0] - 1].quote == sentence.text for sentence in conditions)
    assert answer.sentences[0].support == "unsupported" and "not been calibrated" in " ".join(answer.notes)


def test_steps_come_in_order_from_their_own_procedure(yard):
    text = answer_to(yard, "How do I descale the kettle?").text
    assert text.index("vinegar") < text.index("an hour") < text.index("Rinse") and "Brush" not in text


def test_the_latest_notice_leads_and_the_earlier_is_named(yard):
    answer = answer_to(yard, "What is the current parking charge?")
    assert answer.text.index("7 pounds") < answer.text.index("parking-a.md") < answer.text.index("3 pounds")


@pytest.mark.parametrize(
    ("question", "note"),
    [("How much is the deposit?", "redacted"), ("How much gas was used on 2 February 2025?", "“Gas” cell")],
)
def test_a_blank_is_reported_and_never_filled(yard, question, note):
    answer = answer_to(yard, question, quotes_only=False)
    assert answer.status == "quotes" and note in answer.notes[0]


def test_what_one_passage_names_is_looked_up_in_another(yard):
    events = list(yard.ask(Request("Where is the head office of the guarantor of the crane hire?"), True, steps=True))
    assert any(isinstance(event, Step) and "Fenwick" in event.text for event in events)
    answer = events[-1].answer
    assert "Ludlow" in answer.text and "The guarantor is Fenwick" in answer.text
    assert {citation.file for citation in answer.citations[:2]} == {"hire.txt", "sureties.txt"}


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Which files have I added?", "8 documents"),
        ("How many txt files are there?", "5 documents"),
        ("Which is the newest document?", "parking-b.md has the latest date"),
    ],
)
def test_the_library_itself(yard, question, opening):
    assert answer_to(yard, question, quotes_only=False).text.startswith(opening)


def test_every_file_is_named_but_only_when_that_is_asked(yard):
    text = answer_to(yard, "List my documents", quotes_only=False).text
    assert all(name in text for name in TEXTS)
    assert "meter.txt" not in answer_to(yard, "Which documents must a fitter keep?", quotes_only=False).text
