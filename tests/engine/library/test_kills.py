import os

import pytest

if os.name != "posix":
    pytest.skip("needs fork and SIGKILL", allow_module_level=True)

from tests.engine.library import kills


@pytest.mark.parametrize(("job", "encrypted"), kills.TRIALS)
def test_a_kill_after_each_write(tmp_path, job, encrypted):
    steps = kills.at_each_step(tmp_path, job, encrypted)
    print(f"{job.__name__}: {steps} kills survived")
    assert steps >= (6 if encrypted else 8)


def test_kills_at_random_moments(tmp_path):
    assert kills.at_random(tmp_path, rounds=3, seed=1).total() == 3
