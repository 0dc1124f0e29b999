"""What is known of each document, and choosing documents by it. No model is involved."""

import pytest

from engine.matter.facts import facts_of
from engine.matter.filters import Filter, picked
from engine.parsing.card import make_card
from engine.parsing.formats import read_pages
from engine.review.corrections import correct, period_of
from engine.search.records import Request
from models.trouble import Trouble
from tests.engine.library.conftest import make_shelf, shelf  # noqa: F401

PREAMBLE = (
    'This Mooring Agreement is made on 3 June 2021 between Skarra Harbour Ltd (the "Owner") and Ada Quill '
    '(the "Boater").'
)
AGREEMENT = f"Mooring Agreement\n\n{PREAMBLE}\n\n1. The fee is 900 euros a year.\n\n2. It was paid on 9 July 2021."
MAIL = "Subject: {}\nFrom: {}\nTo: {}\nDate: {} May 2022 09:00 +0000\nMessage-ID: <{}@x>\n{}\nSee this berth.\n"
BEN, ADA = '"Stroud, Ben" <ben@harbour.example>', "Ada Quill <ada@boat.example>"
PAPERS = {
    "Skarra/signed/mooring.txt": AGREEMENT,
    "Skarra/draft.txt": AGREEMENT.replace("900", "850"),
    "Tollen/mooring.txt": AGREEMENT.replace("Skarra Harbour", "Tollen Quay"),
    "Skarra/change.txt": "First Amendment to Mooring Agreement\n\n"
    + PREAMBLE.replace("This Mooring Agreement", "This First Amendment").replace("2021", "2023")
    + "\n\nClause 1 of the Mooring Agreement is deleted.",
    "mail/ask.eml": MAIL.format("Berth", ADA, f"{BEN}, office@harbour.example", 2, 1, ""),
    "mail/other.eml": MAIL.format("Berth", ADA, BEN, 3, 2, ""),
    "mail/reply.eml": MAIL.format("Your question", BEN, ADA, 4, 3, "In-Reply-To: <1@x>\n"),
    "2020/log.txt": "Calm seas.",
    "loose.txt": "Renewal notice\n\nPlease renew.",
}


@pytest.fixture
def library(shelf):  # noqa: F811
    shelf.indexer.add([shelf.write(name, text) for name, text in PAPERS.items()])
    shelf.settle()
    return shelf.library


def facts(library, name):
    found = facts_of(library, library.resolve(name))
    for cited in filter(None, (one.citation for one in found)):
        assert library.page(cited.document_id, cited.page).text[cited.start : cited.end].split() == cited.quote.split()
    return [(one.name, one.role, one.value, one.citation.quote if one.citation else one.origin) for one in found]


def related(library, name, relation):
    return [value for fact, _, value, _ in facts(library, name) if fact == relation]


def test_each_fact_has_its_line(library):
    assert facts(library, "signed/mooring.txt") == [
        ("kind", "", "agreement", "Mooring Agreement"),
        ("title", "", "Mooring Agreement", "Mooring Agreement"),
        ("date", "", "2021-06-03", PREAMBLE),
        ("parties", "Owner", "Skarra Harbour Ltd", PREAMBLE),
        ("parties", "Boater", "Ada Quill", PREAMBLE),
        ("version_of", "", "draft.txt", "Mooring Agreement"),  # And not of the same form for another harbour.
    ]
    assert facts(library, "log.txt")[::2] == [("kind", "", "text file", "format"), ("date", "", "2020", "path")]
    assert sorted(related(library, "change.txt", "amends")) == ["draft.txt", "signed/mooring.txt"]
    assert related(library, "reply.eml", "replies_to") == ["ask.eml"] and not related(library, "ask.eml", "replies_to")
    message = library.resolve("ask.eml")
    assert (message.kind, message.card.parties) == ("message", ())
    assert message.parties == (("From", ADA), ("To", BEN), ("To", "office@harbour.example"))


def test_a_correction_takes_the_place_of_what_was_found(library):
    document, signed = library.resolve("change.txt"), library.resolve("signed/mooring.txt")
    correct(library, document.id, "amends", [signed.id])
    correct(library, signed.id, "date", ["9 July 2021"])
    correct(library, signed.id, "parties", ["Boater, Payer: Ada Quill", "", "Mirela Ostrow"])
    correct(library, signed.id, "kind", ["Licence"])
    correct(library, signed.id, "title", [])
    assert related(library, "change.txt", "amends") == ["signed/mooring.txt"]
    assert facts(library, signed.id)[:4] == [
        ("kind", "", "licence", "person"),
        ("date", "", "2021-07-09", "2. It was paid on 9 July 2021."),
        ("parties", "Boater, Payer", "Ada Quill", PREAMBLE),
        ("parties", "", "Mirela Ostrow", "person"),
    ]
    correct(library, library.resolve("log.txt").id, "date", [])
    assert library.resolve("log.txt").date == ""
    for fact, value, cause in (
        ("amends", signed.id, "itself"),
        ("parties", "Owner:", "lacks"),
        ("title", "x" * 300, "limit"),
    ):
        with pytest.raises(Trouble, match=cause):
            correct(library, signed.id, fact, [value])


def test_filters(library):
    library.labels.tag([library.resolve(name).id for name in ("draft.txt", "ask.eml")], ["Open"])
    root = library.resolve("loose.txt").path.removesuffix("loose.txt")
    for wanted, names in {
        Filter(tags=("open",)): "draft.txt ask.eml",
        Filter(folders=("skarra",)): "signed/mooring.txt draft.txt change.txt",
        Filter(folders=(f"{root}Skarra/signed", "Tollen")): "signed/mooring.txt Tollen/mooring.txt",
        Filter(folders=("Skar", "/Skarra")): "",
        Filter(kinds=("Amendment", "notice")): "change.txt loose.txt",
        Filter(kinds=("eml",), tags=("Open",)): "ask.eml",
        Filter(kinds=("berth",)): "",
        Filter(parties=("ben stroud",)): "ask.eml other.eml reply.eml",
        Filter(parties=("Tollen",)): "Tollen/mooring.txt",
        Filter(first="2022-05-03", last="2022-05"): "other.eml reply.eml",
        Filter(last="2020-01-15"): "log.txt",
        Filter(first="2023"): "change.txt",
    }.items():
        assert {one.name for one in library.documents() if wanted.holds(one)} == set(names.split()), wanted
    assert Filter(first="2023").undated(library.documents()) == 1 and not Filter().undated(library.documents())


def test_an_at_sign_picks_documents(library):
    documents, (tollen, log) = library.documents(), (library.resolve(n).id for n in ("Tollen/mooring.txt", "log.txt"))
    both = picked(Request("Compare @Tollen/mooring.txt with @log.txt."), documents)
    assert both == Request("Compare Tollen/mooring.txt with log.txt.", (tollen, log))
    assert picked(Request("@log.txt The sea was calm."), documents, False) == Request("The sea was calm.", (log,))
    assert picked(Request("Who is ada@log.txt, at @ 5?"), documents).scope is None
    with pytest.raises(Trouble, match="not among the documents chosen"):
        picked(Request("Was it calm in @log.txt?", (tollen,)), documents)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("CHARTERPARTY\n\nThe hire under this charterparty is due monthly.", "charterparty"),
        ("Sale and Leaseback Deed\n\nThis Sale and Leaseback Deed binds both.", "deed"),
        ("Rechnung\n\nRechnung Nr.: 4471\n\nBitte zahlen Sie den Betrag bis Freitag.", "rechnung"),
        ("Harbour wins a large dredging contract\n\nThis contract runs for years.", ""),
        ("The Skarra ferry\n\nThe Skarra ferry was launched this spring.", ""),
    ],
)
def test_a_kind_is_what_the_document_calls_itself(text, kind):
    assert make_card(list(read_pages(text.encode(), "paper.txt"))).kind == kind


@pytest.mark.parametrize(
    "text", ["03/04/2024", "2024-13", "2024-02-30", "2024-00", "March", "soon", "2024-1-2-3", "by 5 May 2024"]
)
def test_a_date_that_is_none_or_ambiguous_is_refused(text):
    with pytest.raises(Trouble, match="2024-03-05"):
        period_of(text)
