import pytest

from engine.sample import SAMPLE
from engine.search.questions import separate
from engine.search.records import Request, Turn
from models.trouble import Trouble


def best(office, question, **more):
    return office.search(Request(question, **more)).passages[0]


@pytest.mark.parametrize(
    ("question", "file"),
    [
        ("How many depots did Norvane Freight operate in 2024?", "scan0041.pdf"),
        ("How many depots did Norvane operate in 2025?", "scan0042.pdf"),
        ("how many depots did quillon operate", "scan0043.pdf"),
    ],
)
def test_the_document_meant_is_known_from_its_content(office, question, file):
    results = office.search(Request(question))
    assert results.explanation.preferred[0].file == file
    assert next(found for found in results.passages if "depots at" in found.text).file == file
    assert len({found.file for found in results.passages}) > 1


def test_a_fact_on_page_480_of_500(office):
    found = best(office, "What colour was the Wrenfield signal box painted?")
    assert (found.file, found.page) == ("upkeep.pdf", 480)
    assert "Wrenfield" in [found.text[a:b] for a, b in found.marks]


def test_repeated_text_does_not_fill_the_list(office):
    texts = [found.text for found in office.search(Request("Who cleared the culverts?")).passages]
    assert len(texts) == len(set(texts)) > 3


def test_codes_and_quoted_phrases_are_found_exactly(office):
    assert best(office, "KX-4417").file == "boxes.txt"
    assert "two tracks" in best(office, 'What has "two tracks" and passengers?').text


def test_meaning_finds_what_shares_no_word(office):
    assert best(office, "vacation allowance for workers").file.startswith("leave")


@pytest.mark.parametrize(
    ("question", "file"), [("Womit werden die Beete gegossen?", "garten.txt"), ("每次可以借几本书？", "图书馆.txt")]
)
def test_other_languages(office, question, file):
    assert best(office, question).file == file


def test_a_follow_up_is_resolved_and_a_new_topic_is_not(office):
    bridge, ferry = (Turn("Who designed the Tollen bridge?", ""),), (Turn("When was the Skarra ferry launched?", ""),)
    assert best(office, "What does it carry?", history=bridge).file == "bridge.txt"
    assert best(office, "What does it carry?", history=ferry).file == "ferry.txt"
    changed = office.search(Request("Who pays for repairs to the roof?", history=ferry))
    assert changed.explanation.understood == ("Who pays for repairs to the roof?",)
    assert changed.passages[0].file == SAMPLE.name


@pytest.mark.parametrize("opening", ["In the state of Maine,", "If I provide a deposit,", "Using my own van,"])
def test_no_part_of_a_question_is_cut(opening):
    assert separate(f"{opening} must I register?") == ([f"{opening} must I register?"], "")


def test_instructions_are_not_searched_for_and_two_questions_are_two():
    asks, rest = separate("Please answer briefly, using the appendix. Who built it, and when was it sold?")
    assert asks == ["Who built it", "when was it sold?"]
    assert "appendix" in rest and not any("answer" in asked for asked in asks)


def test_scope_filters_before_ranking(office):
    ferry = office.library.resolve("ferry.txt").id
    results = office.search(Request("Who designed the Tollen bridge?", (ferry,)))
    assert {found.file for found in results.passages} == {"ferry.txt"}
    assert {c.file for stage in results.explanation.stages for c in stage.candidates} == {"ferry.txt"}
    assert office.search(Request("ferry", ())).passages == ()


def test_all_matches_lists_every_page_with_counts(office):
    assert len(office.all_matches(Request("CLEARED  the culverts")).passages) == 499
    (found,) = office.all_matches(Request('"signal box"')).passages
    assert (found.page, found.count) == (480, 2)
    assert found.boxes and {found.text[a:b] for a, b in found.marks} == {"signal box"}
    assert office.all_matches(Request("culvert")).passages == ()
    assert [found.file for found in office.all_matches(Request("北岸")).passages] == ["图书馆.txt"]


@pytest.mark.parametrize("question", ["' OR 1=1 --", "(a AND", '"', "?", "\\", "*", "a\x00b"])
def test_a_question_is_never_a_query_language(office, question):
    assert office.search(Request(question)).question == question
    assert office.all_matches(Request(question)).question == question


@pytest.mark.parametrize(
    ("question", "cause"),
    [(" ", "empty"), ("why " * 2000, "limit"), (" ".join(f"Who is in room {n}?" for n in range(9)), "9 questions")],
)
def test_an_impossible_question_is_refused(office, question, cause):
    with pytest.raises(Trouble, match=cause):
        office.search(Request(question))
