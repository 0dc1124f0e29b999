"""Seeded random edits. The checks work on letters, and so share no idea of a word with the code they check."""

import random
import re

import pytest

from engine.matter.versions import matching
from tests.engine.matter.versions.editing import edited
from tests.engine.matter.versions.versions import compared, numbered

CLAUSE_NUMBER = re.compile(r"\d+\.\d+")


def letters(text):
    return "".join(text.split())


def assert_accounts_for_everything(comparison, old, new):
    """Both versions come back from the rows, in order, and whatever differs in a row is marked and listed."""
    rows, changes = comparison.rows, comparison.changes
    assert letters("".join(row.old_text for row in rows if row.kind != "moved")) == letters("".join(old))
    assert letters("".join(row.new_text for row in rows if row.kind != "left")) == letters("".join(new))
    assert sorted(row.move for row in rows if row.kind == "left") == [row.move for row in rows if row.kind == "moved"]
    for row in rows:
        for part in row.parts:
            if part.kind == "same":
                assert part.old.split() == part.new.split()
            elif part.kind == "renumbered":
                assert CLAUSE_NUMBER.fullmatch(part.old) and CLAUSE_NUMBER.fullmatch(part.new)
            else:
                assert row.kind == "left" or row in changes
    assert all(side.citations for row in changes for side in (row.old, row.new) if side)


@pytest.mark.parametrize(
    ("formats", "seeds"), [(("html", "html"), range(40)), (("docx", "pdf"), range(40, 44))], ids=["web", "word-pdf"]
)
def test_every_edit_is_listed_and_nothing_else(formats, seeds):
    for seed in seeds:
        rng = random.Random(seed)
        old, new = edited(rng, 30, rng.randint(1, 12))
        old_texts, new_texts = numbered([one.old for one in old]), numbered([one.new for one in new])
        comparison = compared(old_texts, new_texts, formats)
        assert_accounts_for_everything(comparison, old_texts, new_texts)
        reworded = [row for row in comparison.changes if row.edited]
        listed_old, listed_new = ("".join(getattr(row, text) for row in reworded) for text in ("old_text", "new_text"))
        for one in (*old, *new):
            for text, listed in ((one.old, listed_old), (one.new, listed_new)):
                assert not text or (text in listed) == (one.old != one.new), seed
        kept = [[one.old for one in side if one.old and one.new] for side in (old, new)]
        assert (kept[0] != kept[1]) <= (0 < comparison.counts["moved"] <= sum(one.moved for one in old)), seed


@pytest.mark.parametrize("most_pairs", [matching._MOST_PAIRS, 0], ids=["short", "as if long"])
def test_nothing_is_lost_among_repeats_and_broken_paragraphs(most_pairs, monkeypatch):
    monkeypatch.setattr(matching, "_MOST_PAIRS", most_pairs)
    words = ["Pay", "pay", "not", "30", "3", "the fee.", "Reserved.", "to the other party on demand;", "\n", "\n"]
    for seed in range(80):
        rng = random.Random(seed)
        old = ["Terms", *rng.choices(words, k=rng.randint(0, 120))]
        new = list(old)
        for _ in range(rng.randint(1, 8)):
            at, length = rng.randint(1, len(new)), rng.choice((0, 1, 1, 5, 20))
            cut, new[at : at + length] = new[at : at + length], rng.choices(words, k=rng.choice((0, 0, 1, 4)))
            if rng.random() < 0.4:
                at = rng.randint(1, len(new))
                new[at:at] = cut
        old_texts, new_texts = (" ".join(side).split("\n") for side in (old, new))
        comparison = compared(old_texts, new_texts)
        assert_accounts_for_everything(comparison, old_texts, new_texts)
        assert comparison.changes or " ".join(old).split() == " ".join(new).split(), seed


def test_other_paragraph_breaks_alone_are_no_change():
    for seed in range(30):
        rng = random.Random(seed)
        old, _ = edited(rng, 15, 0)
        texts = numbered([one.old for one in old])
        broken = "".join(word + ("\n" if rng.random() < 0.03 else " ") for word in " ".join(texts).split())
        assert not compared(texts, broken.split("\n")).changes, seed
