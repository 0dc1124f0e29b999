"""Each form of instruction, and what it is tied to. No model takes part."""

import pytest

from engine.library.records import Document
from engine.matter.amendments import amends
from engine.matter.placing import applied, located
from engine.parsing.card import make_card
from engine.parsing.formats import read_pages
from engine.parsing.outline import Outline

PARTIES = 'between Alder Ltd (the "Supplier") and Birch LLP (the "Customer")'
CONTRACT = f"""Exhibit 10.4

Haulage Agreement

This agreement is made on 3 March 2020 {PARTIES}.

ARTICLE I DEFINITIONS

1.1 Terms. In this agreement:

"Depot" means the yard at Leeds.

"Territory" means Wales and Cornwall.

ARTICLE II CHARGES

2.1 Fee. The monthly fee is £900. It is payable within 30 days.

2.2 Interest. Late sums bear interest at 4%.

Interest is compounded quarterly.

2.3 Tolls. The Customer repays tolls.

ARTICLE III ENDING

3.1 Term. This agreement runs for two years.

3.2 Termination. The Customer may terminate:

(a) on insolvency;

(b) on a takeover; or

(c) on a strike.

IN WITNESS WHEREOF the parties have signed.

Exhibit A

1. Pallets cost £7 each.

2. Crates cost £9 each."""
CLAUSES = ("Leeds", "Wales", "£900", "30 days", "4%", "compounded", "tolls", "two years", "insolvency", "takeover")
CLAUSES += ("strike", "signed", "Pallets", "Crates")


def read(name, text):
    pages = list(read_pages(text.encode(), name))
    return Document(name, name, name, "complete", card=make_card(pages)), Outline(pages)


def amendment(body, number=1):
    opening = f"This Amendment is made on 9 May 202{number} {PARTIES}."
    recital = "WHEREAS the parties wish to amend Section 2.3 of the Haulage Agreement;\n\nThe parties agree as follows:"
    closing = "Except as amended here, all other provisions remain unchanged.\n\nIN WITNESS WHEREOF we have signed it."
    return "\n\n".join((f"Amendment No. {number}", opening, recital, body.replace("\n", "\n\n"), closing))


def changes(*bodies, contract=CONTRACT):
    texts = [contract] * bool(contract) + [amendment(body, at) for at, body in enumerate(bodies, 1)]
    return applied([located(*read(f"{at}.txt", text)) for at, text in enumerate(texts)], not contract)


def touched(change):
    return [words for words in CLAUSES if any(words in line.text for line in change.old)]


def wording(change):
    return " ".join(one.quote.text for one in change.new)


FEE, INTEREST, EXHIBIT = ["£900", "30 days"], ["4%", "compounded"], ["Pallets", "Crates"]


@pytest.mark.parametrize(
    "body, kind, old",
    [
        ("Section 2.2 of the Agreement is hereby deleted in its entirety.", "delete", INTEREST),
        ("Delete clause 3.2(b).", "delete", ["takeover"]),
        ("Paragraph (b) of Section 3.2 shall be struck.", "delete", ["takeover"]),
        ("Section 3.2 is amended by deleting subsection (c) thereof.", "delete", ["strike"]),
        ("Article 2 (Charges) is deleted.", "delete", [*FEE, *INTEREST, "tolls"]),
        ("Pursuant to Section 3.1 of the Agreement, Section 2.3 is deleted.", "delete", ["tolls"]),
        ("Section 2.3 is deleted, and all other provisions remain in full force.", "delete", ["tolls"]),
        ("1. Section 2.3. This section is deleted in its entirety.", "delete", ["tolls"]),
        ('The definition of "Depot" in Section 1.1 is deleted.', "delete", ["Leeds"]),
        ('The section entitled "Tolls" is deleted.', "delete", ["tolls"]),
        ("Paragraph 2 of Exhibit A is deleted.", "delete", ["Crates"]),
        ("Exhibit A is replaced with Exhibit A-1 attached hereto.", "replace", EXHIBIT),
        ("Exhibit A is deleted in its entirety and replaced by the attached Exhibit B.", "replace", EXHIBIT),
        ('Section 2.1 is deleted and replaced with the following: "The fee is £5."', "replace", FEE),
        ("Section 2.1 is amended and restated as follows:\nThe fee is £5.", "replace", FEE),
        ("Section 2.1 is amended as follows:\n“2.1 Fee. The fee is £5.”", "replace", FEE),
        ("Section 2.1 is amended by deleting it and inserting in its place:\nThe fee is £5.", "replace", FEE),
        ("The following replaces Section 2.1:\nThe fee is £5.", "replace", FEE),
        ('Clause 3.1 now reads: "This agreement runs for six years."', "replace", ["two years"]),
        ('The definition of "Territory" is amended to read:\n"Territory" means Kent.', "replace", ["Wales"]),
    ],
)
def test_a_clause_goes_out_of_force_whole_and_alone(body, kind, old):
    (change,) = changes(body)
    assert (change.kind, change.place.itself, touched(change)) == (kind, True, old)


@pytest.mark.parametrize(
    "body, old",
    [
        ('In Section 2.1, "30 days" is replaced by "45 days".', ["30 days"]),
        ('Section 2.1 is amended by deleting "£900" and substituting "£950".', ["£900"]),
        ('Section 2.1 is amended by deleting the words "within 30 days".', ["30 days"]),
        ('For "Leeds" read "York".', ["Leeds"]),
        ("The last sentence of Section 2.1 is deleted in its entirety.", FEE),
        ("Section 2.1 is amended by deleting the last sentence in its entirety.", FEE),
        ("Section 2.1 is amended by deleting the following:\nIt is payable within 30 days.", FEE),
        ("Solely for night runs, Section 2.3 is deleted.", ["tolls"]),
        ("1. Changes to Exhibit A. Exhibit A is amended to include drums.", EXHIBIT),
        ("Consistent with Section 2.3, Exhibit A is amended to include drums.", EXHIBIT),
        ("The rate in Section 2.2 is replaced by the base rate.", INTEREST),
        ("The following is added at the end of Section 2.3:\nFerries count as tolls.", ["tolls"]),
        ("A new Section 3.2(d) is added:\n(d) on a flood.", ["insolvency", "takeover", "strike"]),
        ("Section 2.3(b) is deleted.", ["tolls"]),
        ("Notwithstanding Section 2.3, the Supplier bears bridge charges.", ["tolls"]),
        ("Section 2.3 shall not be deleted before 2030.", ["tolls"]),
        ("The Territory is hereby extended to Kent.", ["Wales"]),
    ],
)
def test_a_clause_that_is_changed_in_part_stays_and_is_tied_to_the_change(body, old):
    (change,) = changes(body)
    assert (change.placed, change.place.itself, touched(change)) == (True, False, old)


@pytest.mark.parametrize(
    "body",
    [
        "A new Section 2.4 is added:\n2.4 Fuel. The Customer pays for fuel.",
        "Article II is amended by adding the following:\n2.4 Fuel. The Customer pays for fuel.",
        "The following is inserted after Section 2.3:\n2.4 Fuel. The Customer pays for fuel.",
        'Section 1.1 is amended by adding the following definition:\n"Fuel" means diesel fuel.',
    ],
)
def test_a_new_clause_alters_no_other(body):
    (change,) = changes(body)
    assert (change.kind, change.placed, change.old) == ("insert", True, ()) and "fuel" in wording(change)


@pytest.mark.parametrize(
    "body, expected",
    [
        ("Sections 2.1 and 2.3 are deleted.", [FEE, ["tolls"]]),
        ("Sections 3.2(a) and (c) are deleted.", [["insolvency"], ["strike"]]),
        ("Section 2.3 is deleted and Section 3.1 is amended to read:\nIt runs for ever.", [["tolls"], ["two years"]]),
        (
            "Section 3.2 is amended as follows:\n(a) by deleting paragraph (b); and\n(b) by deleting paragraph (c).",
            [["takeover"], ["strike"]],
        ),
        ("1. Changes to Exhibit A\n(a) Paragraph 1 is deleted.\n2. Section 2.3 is deleted.", [["Pallets"], ["tolls"]]),
    ],
)
def test_several_instructions_are_told_apart(body, expected):
    assert [touched(one) for one in changes(body) if one.place.itself] == expected


def test_wording_ends_where_the_amendment_takes_up_its_own_numbering():
    first, second = changes(
        "(a) Section 3.2 is amended to read:\n3.2 Either may terminate:\n(a) on a value added tax rise; or\n"
        "(b) on a war.\n(b) Crates are free of charge."
    )
    assert "war" in wording(first) and "Crates" not in wording(first)
    assert not second.placed and "Crates" in touched(second)


def test_what_cannot_be_placed_is_kept_with_what_it_may_touch():
    (vague,) = changes("The Customer repays only half of any tolls.")
    assert not vague.placed and touched(vague) == ["tolls"]
    for body in ("Section 9.4 is deleted.", "Sections 2.1 through 2.3 are deleted."):
        assert not (lost := changes(body)[-1]).placed and touched(lost) == list(CLAUSES)


def test_provisions_are_kept_though_they_mention_the_amendment_or_follow_a_bare_lead_in():
    body = (
        "The parties agree to modify the Agreement as follows:\n1. The Customer repays no tolls after this Amendment."
    )
    (change,) = changes(f"{body}\n2. This Amendment may be signed in counterparts.")
    assert not change.placed and "tolls" in touched(change)


def test_a_clause_of_another_contract_is_left_alone():
    ours, theirs = changes(
        "Section 2.3 of the Haulage Agreement is deleted.\nSection 2.2 of the Yard Lease is deleted."
    )
    assert touched(ours) == ["tolls"] and not theirs.placed and not theirs.old


def test_a_contract_whose_preamble_is_not_understood_is_known_by_its_names():
    clauses = (f"{at}. Each week the lorries of Alder run and then Birch pays." for at in range(1, 5))
    contract = read("a.txt", "\n\n".join(("Scan 7", "For haulage, Alder deals with Birch.", *clauses)))[0]
    change = read("b.txt", "Amendment 1\n\nAlder and Birch delete clause 2.")[0]
    assert not contract.card.parties and amends(change, contract)


def test_a_number_that_stands_twice_takes_neither_clause_out_of_force():
    (change,) = changes("Section 2.3 is deleted.", contract=f"{CONTRACT}\n\nIN WITNESS again.\n\n2.3 Crates are lent.")
    assert not change.place.itself and touched(change) == ["tolls", "Crates"]


def test_a_later_amendment_changes_the_wording_of_an_earlier_one():
    bodies = ("1. Section 2.3 is amended to read:\nThe Customer repays ferries.", "Section 2.3 is deleted.")
    for contract in (CONTRACT, ""):
        second = changes(*bodies, contract=contract)[-1]
        assert second.place.itself and [one.text for one in second.old] == ["The Customer repays ferries."]


def test_an_attached_annex_is_the_wording_and_can_be_replaced_in_turn():
    body = (
        "Exhibit A is replaced by the Exhibit A attached hereto.\nIN WITNESS we sign.\nExhibit A\nDrums cost £2 each."
    )
    first, second = changes(body, "Exhibit A is deleted.")
    assert touched(first) == EXHIBIT and "Drums" in wording(first)
    assert second.place.itself and any("Drums" in one.text for one in second.old)


def test_a_paragraph_of_an_earlier_amendment_is_no_clause_of_the_contract():
    second = changes("1. Tolls are halved for good.", "Section 1 of the First Amendment is deleted.")[-1]
    assert "halved" in second.old[0].text and {one.document.file for one in second.old} == {"1.txt"}


def test_only_a_later_document_about_the_contract_amends_it():
    contract, first, second = (
        read("abc"[at] + ".txt", text)[0] for at, text in enumerate((CONTRACT, amendment("."), amendment(".", 2)))
    )
    other = read("d.txt", CONTRACT.replace("Haulage", "Storage").replace("2020", "2024"))[0]
    strangers = read("e.txt", amendment(".").replace("Birch", "Cedar"))[0]
    assert amends(first, contract) and amends(second, first)
    assert not any(
        (amends(contract, first), amends(first, second), amends(other, contract), amends(strangers, contract))
    )
