"""Takes every test offline, and lends it the small real models that scripts/test fetches."""

import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs
import pytest

from engine.processes.offline import go_offline
from engine.processes.runtimes import Runtimes
from models.model import ROLES
from models.store.installed import ModelStore
from tests.models.compiler import Compiler

go_offline()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["STACKROOM_DEVICE"] = "cpu"

# Never the user's own models, even in a test that forgets to ask for the fixture.
_MODELS = Path(os.environ.get("STACKROOM_TEST_MODELS") or platformdirs.user_cache_path("stackroom") / "test-models")
os.environ["STACKROOM_MODELS"] = str(_MODELS)


@pytest.fixture(scope="session")
def models_folder() -> Path:
    """SmolLM2-360M and the five small default models. Shared between runs: copy it before changing it."""
    missing = [role for role in ROLES if ModelStore(_MODELS).chosen(role) is None]
    if missing:
        pytest.fail(f"{_MODELS} has no {', '.join(missing)} model. scripts/test fetches them.", pytrace=False)
    return _MODELS


@pytest.fixture
def compiler(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Compiler]:
    """Only this process sees it."""
    at_work = Compiler(tmp_path / "environment")
    monkeypatch.setattr("models.llama_setup.folder", lambda: at_work.folder)
    yield at_work
    at_work.end()


@pytest.fixture(scope="session")
def runtimes(models_folder: Path) -> Iterator[Runtimes]:
    running = Runtimes(ModelStore(models_folder))
    yield running
    running.close()
