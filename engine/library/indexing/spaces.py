"""Which embedder and chunker the library uses, and how it moves to others without search noticing."""

from typing import TYPE_CHECKING

from engine.library.indexing.jobs import Chunker
from engine.library.library import Library
from engine.library.store import vectors
from engine.library.store.catalogue import Catalogue
from engine.library.store.snapshot import Space

if TYPE_CHECKING:
    from models.store.installed import Model, ModelStore

_TOKENS_WITHOUT_A_MODEL = 256  # What the default embedder reads.


def model_of(space: Space, store: "ModelStore") -> "Model | None":
    return next((m for m in store.installed() if (m.name, m.fingerprint) == (space.embedder, space.fingerprint)), None)


def chunker_for(model: "Model | None") -> Chunker:
    from engine.parsing.passages import CHUNKER_VERSION

    if model is None:
        return Chunker(f"{CHUNKER_VERSION}/{_TOKENS_WITHOUT_A_MODEL}", None, _TOKENS_WITHOUT_A_MODEL)
    return Chunker(f"{CHUNKER_VERSION}/{model.max_tokens}/{model.name}", model.tokenizer, model.max_tokens)


def current_chunker(catalogue: Catalogue, store: "ModelStore") -> Chunker:
    space = vectors.working_space(catalogue)
    return chunker_for(model_of(space, store) if space else store.chosen("embedder"))


def open_space(catalogue: Catalogue, model: "Model") -> None:
    vectors.open_space(catalogue, model.name, model.fingerprint, chunker_for(model).name)


def why_stale(library: Library, store: "ModelStore") -> str | None:
    space, chosen = vectors.working_space(library.catalogue), store.chosen("embedder")
    if space is None or chosen is None:
        return None
    if (space.embedder, space.fingerprint) != (chosen.name, chosen.fingerprint) and space.dimensions:
        built = "another copy of it" if space.embedder == chosen.name else space.embedder
        return f"You have chosen {chosen.name}, and this library was indexed with {built}. Rebuild the index to use it."
    # Reading a document again divides it anew, and is on offer by itself.
    outdated = {document.id for document in library.documents() if document.outdated and not document.error}
    if set(vectors.cut_otherwise(library.catalogue, chunker_for(chosen).name)) - outdated:
        return "This version of Stackroom divides documents into passages differently. Rebuild the index to use that."
    return None
