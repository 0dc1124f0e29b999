"""The models on offer and those installed: catalogue, download, bundles."""

from models.store.installed import ModelStore

__all__ = ["ModelStore"]  # Programs that pass a store to Engine import it from here.
