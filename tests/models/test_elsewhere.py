import json
import shutil
from pathlib import Path

import pytest

from models.store import elsewhere
from models.trouble import Trouble
from tests.models.tiny import ollama_holds, snapshot


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(elsewhere, "_OLLAMA_SERVICE", tmp_path / "service")
    monkeypatch.delenv("OLLAMA_MODELS", raising=False)
    return tmp_path / "home"


def test_ollamas_chat_models_are_added_by_name_or_file_and_left_as_they_were(home, store, gguf, other_gguf):
    folder = home / ".ollama/models"
    blob = ollama_holds(folder, "registry.ollama.ai/library/parrot/3b", gguf)
    ollama_holds(folder, "registry.ollama.ai/library/parrot/latest", gguf)
    ollama_holds(folder, "hf.co/maker/owl/Q4_K_M", other_gguf)
    ollama_holds(folder, "registry.ollama.ai/library/embed/latest", Path(__file__), "nomic-bert")
    before = snapshot(folder)
    assert sorted(found.name for found in elsewhere.find_all()) == ["hf.co/maker/owl:Q4_K_M", "parrot:3b"]
    given = (blob, "parrot", "hf.co/maker/owl:Q4_K_M")
    assert [store.add(Path(one)).name for one in given] == ["parrot-3b", "parrot", "owl-Q4_K_M"]
    assert snapshot(folder) == before
    with pytest.raises(Trouble, match="nothing at"):
        store.add(Path("parrot:70b"))


def test_lm_studios_models_are_found_where_its_settings_say(home, store, gguf, tmp_path):
    folder = tmp_path / "big disk/maker/wren-GGUF"
    folder.mkdir(parents=True)
    for name in ("wren-Q4_K_M", "mmproj-wren", "wren-F16-00001-of-00002"):
        shutil.copy(gguf, folder / f"{name}.gguf")
    (home / ".lmstudio").mkdir(parents=True)
    (home / ".lmstudio/settings.json").write_text(json.dumps({"downloadsFolder": str(tmp_path / "big disk")}))
    assert [(found.name, found.program) for found in elsewhere.find_all()] == [("wren-Q4_K_M", "LM Studio")]
    assert store.add(Path("wren-Q4_K_M")).role == "chat"


def test_damaged_or_unfinished_listings_are_passed_over(home, gguf, other_gguf):
    folder = home / ".ollama/models"
    ollama_holds(folder, "r/library/whole/1", gguf)
    ollama_holds(folder, "r/library/unfinished/1", other_gguf).unlink()
    astray = {"layers": [{"mediaType": "application/vnd.ollama.image.model", "digest": f"../../../../..{gguf}"}]}
    for number, text in enumerate(("{", "[]", '{"layers": [1]}', json.dumps(astray))):
        (folder / f"manifests/r/library/whole/bad{number}").write_text(text)
    (home / ".lmstudio").mkdir()
    (home / ".lmstudio/settings.json").write_text('{"downloadsFolder": 7}')
    assert [found.name for found in elsewhere.find_all()] == ["r/library/whole:1"]
