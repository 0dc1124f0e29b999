"""The order in which the default models are got, by what each lets the user do."""

from typing import NamedTuple


class Stage(NamedTuple):
    title: str
    roles: tuple[str, ...]


SEARCH = Stage("search and quotes", ("embedder", "reranker", "extractor"))
# The checker before the writer, so that no answer is written that cannot be checked.
ANSWERS = Stage("written answers", ("entailer", "chat"))
STAGES = (
    SEARCH,
    ANSWERS,
    Stage("search in other languages", ("multilingual-reranker",)),
    Stage("the closer check", ("large-entailer",)),
)
ROLES = tuple(role for stage in STAGES for role in stage.roles)


def stage_of(role: str) -> Stage | None:
    return next((stage for stage in STAGES if role in stage.roles), None)
