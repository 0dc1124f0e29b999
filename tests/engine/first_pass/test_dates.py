from datetime import date

import pytest

from engine.check.limits import against
from engine.text.relative import relatives_in, with_year

THURSDAY = date(2031, 3, 6)


@pytest.mark.parametrize(
    ("text", "ahead", "expected"),
    [
        ("It sank yesterday.", False, ["2031-03-05"]),
        ("The day before yesterday, and again this morning", False, ["2031-03-04", "2031-03-06"]),
        ("It sank on Tuesday.", False, ["2031-03-04"]),
        ("It sails on Tuesday.", True, ["2031-03-11"]),
        ("Back on Thursday 13th, as on Friday the 28th", False, ["2031-03-13", "2031-02-28"]),
        ("Open for 14 days from today, or two months from today", True, ["2031-03-20", "2031-05-06"]),
        ("It sank on Thursday.", False, ["2031-03-06"]),
        ("Last Thursday, not next Thursday", True, ["2031-02-27", "2031-03-13"]),
        ("Three days ago, two months ago and last year", False, ["2030", "2031-03-03", "2031-01"]),
        ("In the last year of the term", False, []),
    ],
)
def test_a_day_is_counted_from_the_writer_s_own(text, ahead, expected):
    assert [one.counted_from(THURSDAY, ahead) for one in relatives_in(text, "en")] == expected


def test_a_word_that_is_a_day_in_one_language_is_none_in_another():
    found = [
        (text, language) for text, language in [("hier", "fr"), ("hier", "de"), ("morgen", "de"), ("Morgen", "de")]
    ]
    assert [len(list(relatives_in(*one))) for one in found] == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("month", "day", "ahead", "expected"),
    [
        (11, 2, False, "2030-11-02"),
        (11, 2, True, "2031-11-02"),
        (3, 9, False, "2031-03-09"),
        (12, None, False, "2030-12"),
    ],
)
def test_a_date_without_a_year_is_the_next_before_or_after(month, day, ahead, expected):
    assert with_year(month, day, THURSDAY, ahead) == expected


@pytest.mark.parametrize(
    ("rule", "clause", "holds"),
    [
        ("At least 30 days to pay", "Pay within fourteen (14) days.", False),
        ("At least 30 days to pay", "Pay within one month.", True),
        ("No more than 3 months' notice", "On 120 days' notice.", False),
        ("Cover of at least £2 million", "Cover of £5,000,000.", True),
        ("Interest of at most 4%", "Interest is 4% a year.", True),
        ("Cover of at least £2 million", "Cover of $5,000,000.", None),
        ("At least 30 days to pay", "Pay within 14 days, or 60 days for goods.", None),
        ("30 days to pay", "Pay within 14 days.", None),
        ("We do not accept a cap of less than £2 million", "The cap is £1,000,000.", None),
        ("We shouldn’t have to give more than 90 days' notice", "On six months' notice.", None),
    ],
)
def test_a_rule_s_limit_is_compared_only_where_that_is_beyond_doubt(rule, clause, holds):
    assert ((found := against(rule, clause, "en")) and found.holds) is holds
