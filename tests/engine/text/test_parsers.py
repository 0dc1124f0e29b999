import pytest

from engine.check.sources import Source
from engine.text.dates import dates_in, is_period, year_spans, years_in
from engine.text.figures import figures_in
from engine.text.names import name_spans, names_in
from engine.text.plain import plain
from engine.text.sentences import sentence_spans
from engine.text.terms import terms
from tests.engine.check.test_written import passes


@pytest.mark.parametrize(
    "text",
    [
        *("£2000", "€ 2000", "Rs. 2000", "USD 1999", "$2020", "2000 mg", "2000mg", "2000 €", "2000\u00a0kg"),
        *("2000 hours", "2000 million", "2010%", "1999.50", "0.2015", "120150", "KY16 9AJ", "NY20", "the '12' key"),
    ],
)
def test_an_amount_or_a_code_is_no_year(text):
    assert years_in(text) == []


def test_years_as_they_are_written():
    text = "FY21, FY2022, Q32023, summer '19, 31.12.2018, the 2017 year, 2016 £m, 2015 % change, 2014 €300, a_2013_b"
    assert years_in(text) == [2021, 2022, 2023, 2019, 2018, 2017, 2016, 2015, 2014, 2013]
    assert [text[start:end] for start, end, _ in year_spans(text)][:2] == ["FY21", "2022"]
    assert is_period("FY24") and is_period("Q2") and not is_period("KY16")


def test_dates_have_their_place_in_the_text_as_given():
    text = "Signed 3\u00a0March 2021, paid 04/05/2021."
    assert [(text[start:end], days) for start, end, days in dates_in(text, "en")] == [
        ("3\u00a0March 2021", ((2021, 3, 3),)),
        ("04/05/2021", ((2021, 5, 4), (2021, 4, 5))),
    ]


def test_names_have_their_place_too():
    text = "Ada Quill met Stroud & Sons in Q2. Compare Larkfield's rent with IT costs."
    assert names_in(text, "en") == ["Quill", "Stroud & Sons", "Larkfield", "IT"]
    assert name_spans(text, "en", opening=True)[0] == (0, 9)
    assert names_in("What Is The Rent For The Barn?", "en") == []


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(("10⁶ cycles", 1e6), ("3 × 10⁻³ mm", 0.003), ("2.5x10^4", 25000), ("£450¹", 450), ("£10²", 10)),
        *(("1,200²³", 1200), ("$75ᵃ", 75), ("1½ hours", 1.5), ("40 m²", 40), ("Rs. 500", 500), ("110²", 110)),
    ],
)
def test_raised_digits_are_a_power_or_a_footnote(text, value):
    assert [figure.value for figure in figures_in(plain(text), "en")] == [pytest.approx(value)]


def test_raised_digits_do_not_join_a_number_in_search():
    assert terms("10⁶", "en") == terms("10^6", "en") == ["10", "6"]
    assert terms("£450¹ price² ³", "en") == ["450", "1", "price"]
    assert terms("m² CO₂", "en") == terms("m2 CO2", "en")


@pytest.mark.parametrize(
    "sentences",
    [
        ["She said “Mrs. Quill owes Rs. 500 to Sgt. Stroud”.", "MRS. QUILL PAID."],
        ["See para. 4 on Mill Rd.", "It costs £4.¹", "Smt. Rao agreed."],
    ],
)
def test_titles_and_currencies_end_no_sentence(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_name_after_a_title_is_checked():
    source = [Source("The spare keys to the barn are kept by Mrs. Quill at the lodge.")]
    assert passes(source[0].text, source, None)
    assert not passes(source[0].text.replace("Quill", "Stroud"), source, None)
