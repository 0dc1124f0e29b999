import pytest

from engine.parsing.card import make_card
from engine.parsing.formats import read_pages


def card(text):
    return make_card(list(read_pages(text.encode(), "paper.txt")))


@pytest.mark.parametrize(
    "text, parties",
    [
        (
            'This deed (this "Deed") is made on 1 May 2020 (the "Start Date") between Wren Optics, Inc. ("Wren"), a '
            'company formed in England and Wales, and eQuill Ltd (the "Buyer"). Made by Harbour Board ("HB").',
            {"Wren": "Wren Optics, Inc.", "Buyer": "eQuill Ltd"},
        ),
        (
            'PARTIES\n\n(1) Alder Plant (Leeds) Limited of 4 Mill Lane (the "Owner"); and\n\n'
            '(2) Una Platt, trading as Brook Homes (the "Hirer").',
            {"Owner": "Alder Plant (Leeds) Limited", "Hirer": "Una Platt"},
        ),
        (
            'This lease is between Helen Marsh (the "Landlord") and Tobias Quill. Made by Ivy Hall ("Home").',
            {"Landlord": "Helen Marsh", "Tobias Quill": "Tobias Quill"},
        ),
        ("This loan is made by Orla Finch to Tom Reed (the “Borrower”).", {"Borrower": "Tom Reed"}),
        ('The mill is inspected each year under the Factories Act 1961 (the "Act").', {}),
    ],
)
def test_parties_are_those_whom_the_opening_brings_together(text, parties):
    assert dict(card(text).parties) == parties


@pytest.mark.parametrize(
    "text, date",
    [
        ("Hire terms\n\nMay 2020\n\nThis agreement is made on 4 May 2020.", "2020-05-04"),
        ("Alder Ltd and Brook Ltd enter into this Agreement on June 3, 2021.", "2021-06-03"),
        ("This amendment to the lease dated 1 May 2020 is made on 3 June 2021.", "2021-06-03"),
        ("This lease ends on 3 June 2031.", ""),
        ("Invoice\n\nDue date: 9 July 2024\n\nDate: 9 June 2024", "2024-06-09"),
    ],
)
def test_the_date_is_the_documents_own(text, date):
    assert card(text).date == date
