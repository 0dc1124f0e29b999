"""A library of text files that a test gives, indexed with the real models."""

from contextlib import contextmanager

from engine.engine import Engine
from models.store.installed import ModelStore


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
