from engine.parsing.outline import Outline, references_in
from engine.parsing.pages import Block, Page


def outline(*pages):
    """Each page is a list of lines; one that opens with # is a heading."""
    made = []
    for number, lines in enumerate(pages, 1):
        blocks, start = [], 0
        for line in lines:
            words = line.removeprefix("#")
            heading = line != words
            blocks.append(Block("heading" if heading else "paragraph", start, start + len(words), level=int(heading)))
            start += len(words) + 1
        made.append(Page(number, "\n".join(line.removeprefix("#") for line in lines), tuple(blocks)))
    return Outline(made)


def test_a_list_keeps_its_lead_in_across_a_page_break():
    found = outline(
        ["#4. Claims", "4.1 A claim must enclose:", "(a) the ticket;"], ["(b) the receipt.", "4.2 It is free."]
    )
    clause = found.numbered("4.1")
    assert [item.text for item in clause.items] == ["(a) the ticket;", "(b) the receipt."]
    assert found.numbered("4.1(b)").lead_in is clause and found.numbered("4.2").parent is clause.parent


def test_a_clause_never_stands_under_another_number_s_heading():
    found = outline(["#2. Rent", "2.1 Rent is due monthly.", "12.1 Notices are given in writing."])
    assert found.numbered("2.1").path() == "2. Rent" and "Rent" not in found.numbered("12.1").path()


def test_clauses_know_what_points_to_them():
    found = outline(["1.1 The gate stays open.", "2.1 Despite clause 1.1, it is shut at night."])
    assert found.pointing_to(found.numbered("1.1")) == [found.numbered("2.1")]
    assert references_in("subject to Section 9.2 (a) and § 4") == ["9.2(a)", "4"]


def test_numbers_without_a_stop_or_a_capital_are_marks_in_their_turn():
    found = outline(
        ["#1 Goods", "1.1 eVend shall:", "1.1.1 pack the goods; and", "1.1.2 Insure them.", "1.2 It may ship early."],
        ["#2 Price", "2.1 The price is fixed.", "2.1.1 It includes tax.", "7.5 tonnes is the most.", "#30 Days Later"],
    )
    assert [line.number for line in found.lines] == ["1", "1.1", "1.1.1", "1.1.2", "1.2", "2", "2.1", "2.1.1", "", ""]
    assert found.numbered("2").title == "Price"
    assert [line.number for line in found.lines if line.lead_in is found.numbered("1.1")] == ["1.1.1", "1.1.2"]
    assert not found.numbered("2.1").items and not outline(["#1 April 2025", "Minutes."]).numbered("1")
