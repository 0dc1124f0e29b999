import pytest

from engine.library.records import Document
from engine.library.store.filing import placed
from engine.review.names import Shortener, row_names
from engine.review.pace import Pace
from engine.text.order import ascending


@pytest.mark.parametrize(
    ("language", "ordered", "rest"),
    [
        ("en", ["December 30, 1999", "the 2nd day of March, 2001", "2001-11-05", "1 April 2020"], ["on signature"]),
        ("en", ["13/01/2020", "02/03/2020", "01/04/2020"], []),
        ("en", ["01/13/2020", "02/03/2020", "03/01/2020"], []),
        ("en", ["(1,500)", "-$20", "$900", "2 payments of $950", "2000", "$12,000.50", "$1.2 million"], []),
        ("en", ["48 hours", "ten days", "thirty (30) days", "6 weeks", "2 months", "one year"], []),
        ("en", ["0.5%", "9%", "ten percent", "12.5%"], []),
        ("de", ["950,50 €", "1.200 €", "2 Mio. €"], []),
        ("en", ["acme", "Émile 9", "Emile 10", "Nord", "Zed"], []),
    ],
)
def test_a_column_sorts_by_what_its_values_mean(language, ordered, rest):
    values = {value: (value, language) for value in sorted(ordered + rest, reverse=True)}

    assert ascending(values) == (ordered, rest)


def test_rows_of_one_name_are_told_apart():
    paths = ["/x/2023/signed/lease.pdf", "/x/2024/signed/lease.pdf", "/x/deed.pdf"]
    known = {path: Document(path, path.rpartition("/")[2], path, "complete") for path in paths}
    documents = (known | {one.id: one for one in placed(known, None, [])}).values()
    old = Document("old", "deed.pdf", "/x/deed.pdf", "complete", retired="superseded")

    assert list(row_names([*documents, old]).values()) == [
        "2023/signed/lease.pdf",
        "2024/signed/lease.pdf",
        "deed.pdf",
        "deed.pdf (superseded)",
    ]


def test_shortened_names_keep_every_word_at_which_they_differ():
    names = [
        f"HarbourHoldingsInc_{year}_Distribution_Agreement_EX-10.{part}_executed_final_copy.pdf"
        for year in (2019, 2020)
        for part in (1, 2)
    ]
    shortener = Shortener({name: name for name in names})

    short = [shortener.shortened(name, lambda text: len(text) <= 30) for name in names]

    assert len(set(short)) == 4 and max(map(len, short)) <= 30
    assert short[2].startswith("Harbour") and "2020" in short[2] and "1" in short[2]
    assert shortener.shortened(names[0], lambda text: True) == names[0]


def test_the_time_left_follows_the_pace_whatever_was_guessed_and_leaves_out_the_loading():
    now = 0.0
    pace = Pace(guess=4, clock=lambda: now)
    assert pace.seconds_left(6) == 24

    left = []
    for now in (60.0, 70.0, 80.0, 90.0):  # noqa: B007  The first step takes 50 seconds to load the models.
        pace.note_step()
        left.append(pace.seconds_left(6 - pace.done))
    assert left == [160, 40, 30, 20]
    now = 93.0
    assert pace.seconds_left(2) == 17
    now = 200.0
    assert pace.seconds_left(2) == 15 and pace.seconds_left(0) == 0
