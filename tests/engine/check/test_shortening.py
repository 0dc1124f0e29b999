import pytest

from engine.check.shortening import added_words, only_shortens

SAID = "Our client says that the warden handed the keys to the clerk on 2 May, if they were wanted."


@pytest.mark.parametrize(
    "sentence, stands",
    [
        ("Our client says that the warden handed the keys to the clerk if they were wanted.", True),
        ("The warden handed the keys to the clerk if they were wanted.", False),
        ("Our client says that the clerk handed the keys to the warden if they were wanted.", False),
        ("Our client says that the warden handed the keys to the clerk.", False),
        ("Our client says that the warden handed the spare keys to the clerk if they were wanted.", False),
    ],
)
def test_a_shortening_keeps_who_says_it_the_order_and_the_condition_and_adds_nothing(sentence, stands):
    assert only_shortens(sentence, [SAID], "", "en") is stands


def test_a_known_name_may_take_the_place_of_a_pronoun():
    assert only_shortens("Ada Quill rang the warden.", ["I rang the warden yesterday."], "Ada Quill", "en")
    assert added_words("Ada rang the wardens.", "I rang the warden.", "en") == ["Ada"]
