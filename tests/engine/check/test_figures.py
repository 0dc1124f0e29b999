import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.check.amounts import same_figure, setting_of
from engine.check.words import read


def bears_out(claim: str, source: str, context: str = "", language: str = "en") -> bool:
    (figure,) = read(claim, language).figures
    quote = read(source, language)
    return any(same_figure(figure, other, setting_of(quote, read(context, language))) for other in quote.figures)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("twelve hundred", "1,200"),
        ("1.200,00", "1,200"),
        ("1\u202f200", "1'200"),
        ("1,20,000", "120000"),
        ("5 mg", "5,000 mcg"),
        ("5 µg", "5 micrograms"),
        ("$1.2 million", "USD 1,234,000"),
        ("£3.5bn", "3,500 million pounds"),
        ("42 cents", "$0.42"),
        ("12.5%", "12.5 per cent"),
        ("one year", "twelve (12) months"),
        ("two and a half hours", "150 minutes"),
        ("5 mg", "5 to 10 mg"),
        ("about 18,000", "18,240"),
        ("over 100", "104"),
        ("3 pm", "15:00"),
        ("nineteenth", "19th"),
        ("3 March 2021", "March 3rd, 2021"),
        ("2021-03-04", "04/03/2021"),
        ("March 2021", "the 3rd day of March, 2021"),
        ("FY21", "31.12.2021"),
        ("1918", "1914–18"),
    ],
)
def test_one_figure_in_two_formats(claim: str, source: str) -> None:
    assert bears_out(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("5 mg", "5 mcg"),
        ("5 mg", "5.2 mg"),
        ("1.200", "1,200"),
        ("12.5", "125"),
        ("$2 million", "$2.4 million"),
        ("$5", "€5"),
        ("12%", "12"),
        ("30 days", "30 business days"),
        ("over 100", "96"),
        ("9 am", "9 pm"),
        ("3 March 2021", "3 May 2021"),
        ("3 March 2021", "March 2021"),
        ("03/04/2021", "04/03/2021"),
        ("17", "B-17"),
    ],
)
def test_figures_that_only_look_alike(claim: str, source: str) -> None:
    assert not bears_out(claim, source)


def test_a_table_gives_its_scale_and_unit_once() -> None:
    assert bears_out("$1.2 million", "Sales: 1,234", "(in thousands)")
    assert not bears_out("$1.2 million", "Sales: 1,234")
    assert not bears_out("$1,234 million", "Sales: 1,234", "$000s")
    assert bears_out("5 mcg", "Fentanyl: 5", "Dose (mcg)")
    assert not bears_out("5 mg", "Fentanyl: 5", "Dose (mcg)")


def test_a_value_under_a_month_is_not_a_day() -> None:
    assert [figure.text for figure in read("Rain: May 14; June 21", "en").figures] == ["May", "14", "June", "21"]


def test_other_languages_write_figures_their_own_way() -> None:
    assert bears_out("1.200 Euro", "zwölfhundert Euro", language="de")
    assert bears_out("1,2 Millionen", "1 200 000", language="de")
    assert bears_out("3. März 2021", "03.03.2021", language="de")
    assert bears_out("120万元", "1,200,000元", language="zh")
    assert bears_out("百分之三十五", "35%", language="zh")
    assert not bears_out("2021年3月4日", "2021年4月3日", language="zh")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(0, 10**11))
def test_grouping_and_decimal_marks_do_not_change_a_value(cents: int) -> None:
    english = f"{cents // 100:,}.{cents % 100:02}"
    for written, language in ((english, "en"), (english.translate(str.maketrans(",.", ".,")), "de")):
        assert [figure.value for figure in read(f"Summe {written} €", language).figures] == [cents / 100]
