from functools import partial

import pytest

from tests.engine.answer.papers import TEXTS
from tests.engine.indexed import indexed
from tests.engine.scripted import script


@pytest.fixture(scope="package")
def yard(tmp_path_factory, models_folder):
    with indexed(TEXTS, tmp_path_factory, models_folder, 600) as engine:
        yield engine


@pytest.fixture
def says(yard, monkeypatch):
    return partial(script, monkeypatch, yard.runtimes)
