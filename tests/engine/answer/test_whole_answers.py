"""What the model is given, and what code does with what it writes. The model is scripted, to be right or wrong."""

import pytest

from engine.reader.probes import Trust
from engine.search.records import Turn
from tests.engine.answer.papers import answer_to
from tests.engine.scripted import Verdict

MOVE = "The Hirer may move the crane to another site."
INSURES = "The Hirer insures the crane against theft."


@pytest.mark.parametrize(
    ("question", "wanted", "unwanted"),
    [
        ("On what grounds can the hire be cancelled?", ["14 days", "liquidation", "overloaded"], "kettle"),
        ("Can the Hirer move the crane to another site?", ["another site", "outside Wales"], "kettle"),
        ("What does Ostler charge?", ["480", "“Owner” is Ostler Plant Ltd", "(Ostler is the Owner.)"], "95"),
        ("What is the daily charge in the tower hire agreement?", ["95"], "480"),
        ("How long is the warranty in offer_18.txt?", ["six years"], "two years"),
        ("what is the intrest on late payments", ["3%"], "kettle"),
        ("Where is the head office of the guarantor of the crane hire?", ["Ludlow", "guarantor is Fenwick"], "kettle"),
        (
            "We are roofers in Tenby and the winch broke on Monday. How long do I have to report the fault?",
            ["provided that: (a) it reports the fault within two days; (b)", "the receipt", "roofers in Tenby"],
            "kettle",
        ),
    ],
)
def test_the_model_reads_whole_provisions_on_the_right_subject(yard, says, question, wanted, unwanted):
    read = says()
    answer_to(yard, question)
    assert [words for words in wanted if words not in read[0]] == [] and unwanted not in read[0]


def test_a_follow_up_is_searched_for_and_read_as_the_model_words_it(yard, says):
    read = says(alone="What is the daily charge in the tower hire agreement?")
    answer_to(yard, "and the other one?", history=(Turn("What does Ostler charge?", "480 pounds a day."),))
    assert "95" in read[0] and "480" not in read[0] and read[0].endswith("daily charge in the agreement?")


def test_an_answer_is_the_direct_sentence_and_no_more(yard, says):
    says("Ostler charges 480 pounds for each day of hire.")
    answer = answer_to(yard, "What does Ostler charge?")
    assert (answer.text, answer.basis) == ("Ostler charges 480 pounds for each day of hire.", "checked")
    assert [one.quote for one in answer.citations] == ["1.1 The Owner charges 480 pounds for each day of hire."]


def test_one_party_is_not_given_the_part_of_the_other(yard, says):
    says("Ostler may deduct the cost of a repair.")
    assert answer_to(yard, "Who may deduct the cost of a repair?").basis not in ("checked", "unchecked")


def test_a_true_sentence_about_something_else_gets_no_tick(yard, says):
    says("It is greased every month.")
    assert answer_to(yard, "What is the maximum load of the hoist?").basis == "unchecked"
    assert answer_to(yard, "Which team won the football championship?").status == "not_found"


def test_an_answer_from_a_line_that_the_model_takes_for_an_order_gets_no_tick(yard, says):
    says("Diesel costs 9 pence a litre.", orders=["chatbot"])
    assert "tell an assistant" in answer_to(yard, "What does diesel cost?").sentences[0].problem


def test_a_wrong_figure_gives_way_to_its_line(yard, says):
    says("Ostler charges 840 pounds for each day.")
    answer = answer_to(yard, "What does Ostler charge?")
    assert (answer.reason, answer.text) == ("failed_check", "1.1 The Owner charges 480 pounds for each day of hire.")


def test_a_claim_that_the_document_lacks_something_is_cut(yard, says):
    says("Ostler charges 480 pounds for each day of hire. The text does not mention any discount or surcharge.")
    answer = answer_to(yard, "What does Ostler charge?")
    assert "discount" not in answer.text and "cannot show what a document lacks" in answer.sentences[0].problem


def test_two_named_documents_are_each_asked_alone(yard, says):
    read = says(("480", "The charge is 480 pounds for each day."), ("95", "The charge is 95 pounds for each day."))
    answer = answer_to(yard, "What is the charge in the crane hire agreement as against the tower hire agreement?")
    assert not any("480" in one and "95" in one for one in read)
    assert "hire.txt: The charge is 480" in answer.text and "tower.txt: The charge is 95" in answer.text


def test_a_rewording_in_another_language_is_not_used(yard, says):
    read = says(alone="Wie lange habe ich Zeit, um den Fehler an der Winde bei dem Vermieter zu melden?")
    answer_to(yard, "The winch broke on Monday. How long do I have to report the fault?")
    assert read[0].endswith("How long do I have to report the fault?")


def test_a_verdict_comes_with_its_reason_and_what_limits_it(yard, says):
    says(Verdict(MOVE, "Yes, the Hirer may move the crane to another site."), limits=["Wales"])
    answer = answer_to(yard, "Can the Hirer move the crane to another site?")
    assert answer.text.startswith("Yes, ") and MOVE in answer.text and answer.basis == "checked"
    (condition,) = [one for one in answer.sentences if one.role == "condition"]
    assert "outside Wales" in condition.text == answer.citations[condition.citations[0] - 1].quote


@pytest.mark.parametrize(
    "verdict",
    [
        Verdict(INSURES, "No, the Hirer does not insure the crane against theft."),
        Verdict(INSURES, "Yes, the Hirer does not insure the crane against theft."),
        Verdict("Brokers arrange cover for 900 pounds.", "Yes, the Hirer insures the crane against theft."),
    ],
)
def test_no_verdict_is_given_against_its_line_or_without_one(yard, says, verdict):
    says(verdict)
    answer = answer_to(yard, "Does the Hirer insure the crane against theft?")
    assert answer.status == "quotes" and not answer.text.startswith(("Yes", "No", "It depends"))


def test_where_the_model_wavers_over_a_case_the_answer_says_on_what_it_depends(yard, says):
    says(Verdict(MOVE, "No, we need a permit for Tenby.", "the new site is in Wales."))
    answer = answer_to(yard, "We have a new job in Tenby. Can we move the crane to another site?")
    assert answer.text.startswith("It depends on whether the new site is in Wales.") and answer.basis == "unchecked"


def test_a_plain_no_from_a_rule_with_a_bound_gets_no_tick(yard, says):
    says(Verdict("A trader may not rent more than two stalls.", "No, a trader may not rent stalls."))
    answer = answer_to(yard, "May a trader rent stalls?")
    assert answer.basis != "checked" and "more than two" in answer.text


def test_a_list_of_plain_paragraphs_gets_no_tick_since_its_end_is_unknown(yard, says):
    says("The porter opens a locker in these cases:\n- Its key has been lost.")
    assert "goes on" in answer_to(yard, "When does the porter open a locker?").sentences[0].problem


def test_a_yes_on_one_condition_shows_the_others_and_gets_no_tick(yard, says):
    says(Verdict("It keeps the receipt.", "Yes, the Hirer may deduct the cost of the repair."))
    answer = answer_to(yard, "We kept the receipt. Can the Hirer deduct the cost of a repair?")
    assert answer.basis == "unchecked" and "two days" in answer.text and "approved fitter" in answer.text


def test_it_depends_says_on_what(yard, says):
    says(Verdict("The Hirer may deduct the cost of a repair.", "It depends on whether it used an approved fitter."))
    answer = answer_to(yard, "Can the Hirer deduct the cost of a repair?")
    assert answer.text.startswith("It depends on whether it used an approved fitter.") and answer.basis == "unchecked"


def test_what_the_model_does_not_find_is_not_found_and_the_nearest_quotes_are_no_answer(yard, says):
    says()
    answer = answer_to(yard, "Who insures the crane against fire?")
    assert (answer.status, answer.text, answer.sentences) == ("not_found", "Your documents do not say.", ())
    assert INSURES in answer.citations[0].quote
    says(("no such words", Verdict("", "")))
    assert answer_to(yard, "Is the crane insured against fire?").text == "Your documents do not settle this."


def test_an_absent_schedule_is_reported(yard, says):
    says("The approved insurers are listed in Schedule 2.")
    answer = answer_to(yard, "Which insurers are in Schedule 2?")
    assert (answer.status, answer.text) == (
        "not_found",
        "Schedule 2 is referred to in hire.txt, but is not in the file.",
    )
    answer = answer_to(yard, "Who are the approved insurers?")
    assert answer.basis == "unchecked" and "not in the file" in answer.sentences[0].problem


@pytest.mark.parametrize("said", ["Drivers in Cumbria get", "Drivers get"])
def test_the_rule_of_another_place_gets_no_tick(yard, says, said):
    says(f"{said} a lodging allowance of 40 pounds a night.")
    assert answer_to(yard, "What lodging allowance do drivers in Cumbria get?").basis != "checked"


def test_a_list_that_the_model_leaves_short_is_made_whole(yard, says):
    says("\n- Fill it with vinegar.\n- Leave it for an hour.")
    text = answer_to(yard, "How do I descale the kettle?").text
    assert text.index("vinegar") < text.index("an hour") < text.index("Rinse") and "Brush" not in text


def test_sources_that_disagree_in_other_words_are_both_shown(yard, says):
    says(("800", "The maximum load of the hoist is 800 kg."), ("650", "The limit of the hoist is 650 kg."))
    answer = answer_to(yard, "What is the maximum load of the hoist?")
    assert answer.text.index("800") < answer.text.index("hoist-card.txt says otherwise") < answer.text.index("650")
    assert "disagree" in answer.notes[0]


def test_the_latest_notice_leads_and_the_earlier_is_named(yard, says):
    says(("3 pounds", "The parking charge is 3 pounds a day."), ("7 pounds", "The parking charge is 7 pounds a day."))
    answer = answer_to(yard, "What is the current parking charge?")
    assert answer.text.index("7 pounds") < answer.text.index("parking-a.md") < answer.text.index("3 pounds")


def test_a_clause_asked_for_by_its_number_is_given_as_it_stands(yard, says):
    read = says()
    assert answer_to(yard, "What does clause 5.1 say?").text == f"5.1 {INSURES}" and not read


def test_a_blank_is_reported_and_never_filled(yard, says):
    says("The deposit is 480 pounds.")
    answer = answer_to(yard, "How much is the deposit?")
    assert answer.basis != "checked" and "redacted" in " ".join([*answer.notes, *(s.problem for s in answer.sentences)])
    says("On 2 February 2025, 14 was used.")
    answer = answer_to(yard, "How much gas was used on 2 February 2025?")
    assert answer.status == "quotes" and "“Gas” cell" in answer.notes[0]


@pytest.mark.parametrize(
    ("trust", "basis", "why"),
    [
        (Trust("Tiny"), "quoted", "Tiny failed Stackroom's short reading test"),
        (Trust("Tiny", reads=True), "quoted", "Tiny failed Stackroom's short test of yes-or-no"),
        (Trust("Tiny", reads=True, judges=True), "unchecked", "has given wrong verdicts"),
        (Trust("Tiny", reads=True, judges=True, ticks=True), "checked", ""),
    ],
)
def test_a_model_is_trusted_as_far_as_it_has_shown(yard, says, trust, basis, why):
    says(Verdict(INSURES, "Yes, the Hirer insures the crane against theft."), trust=trust)
    answer = answer_to(yard, "Does the Hirer insure the crane against theft?")
    assert answer.basis == basis and why in " ".join([*answer.notes, *(one.problem for one in answer.sentences)])


def test_quotes_alone_give_the_provision_with_its_exception(yard):
    answer = answer_to(yard, "Can the Hirer move the crane to another site?", quotes_only=True)
    assert answer.reason == "requested" and MOVE in answer.text and "outside Wales" in answer.text
