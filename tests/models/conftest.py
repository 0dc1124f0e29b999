import pytest

from models.store.installed import ModelStore
from tests.models.tiny import gguf_file


@pytest.fixture(scope="session")
def gguf(tmp_path_factory):
    return gguf_file(tmp_path_factory.mktemp("gguf") / "tiny.gguf")


@pytest.fixture(scope="session")
def other_gguf(tmp_path_factory):
    return gguf_file(tmp_path_factory.mktemp("gguf") / "other.gguf", seed=1)


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path / "models")
