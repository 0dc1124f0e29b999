"""A library of text files that a test gives, indexed with the real models."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from engine.engine import Engine
from models.store.installed import ModelStore


def store_without(models_folder: Path, folder: Path, *roles: str) -> ModelStore:
    shutil.copytree(models_folder, folder, copy_function=_link)
    store = ModelStore(folder)
    for model in store.installed():
        if model.role in roles:
            shutil.rmtree(model.folder)
    return ModelStore(folder)


def _link(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # Another file system.
        shutil.copy(source, target)


@contextmanager
def indexed(texts, tmp_path_factory, models_folder, seconds):
    papers = tmp_path_factory.mktemp("papers")
    for name, text in texts.items():
        (papers / name).write_text(text, encoding="utf-8")
    with Engine(tmp_path_factory.mktemp("library"), ModelStore(models_folder)) as engine:
        engine.indexer.start(watch=False)
        engine.indexer.add([papers])
        assert engine.indexer.wait("complete", seconds)
        yield engine
