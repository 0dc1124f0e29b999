from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.chat.thinking import ThoughtFilter

CASES = {
    "<think>It may be 4.</think>\n\nIt is 5.": "It is 5.",
    "It is <think>4?</think>5 <think>or</think> now.": "It is 5 now.",
    "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.": "Yes.",
    "[THINK]a[/THINK]b [1]": "b [1]",
    "<think>It never ends": "",
    "3 < 4, and <thin": "3 < 4, and <thin",
}


@pytest.mark.parametrize(("written", "shown"), CASES.items())
@settings(max_examples=30, derandomize=True, deadline=None)
@given(cuts=st.sets(st.integers(0, 90)))
def test_thinking_is_hidden_wherever_the_stream_is_cut(written, shown, cuts):
    thoughts, places = ThoughtFilter(), [0, *sorted(cuts), None]
    pieces = [thoughts.feed(written[start:end]) for start, end in pairwise(places)]
    assert "".join(pieces) + thoughts.finish() == shown
