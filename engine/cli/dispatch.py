"""Which function runs each command. Each returns the exit status."""

from argparse import Namespace
from collections.abc import Callable

from engine.cli import documents, evaluation, indexing, model_store, questions, tables, upkeep
from engine.cli.terminal import Terminal

COMMANDS: dict[str, Callable[[Namespace, Terminal], int]] = {
    "add": indexing.add,
    "watch": indexing.watch,
    "reindex": indexing.reindex,
    "list": documents.list_documents,
    "text": documents.text,
    "remove": documents.remove,
    "search": questions.search,
    "ask": questions.ask,
    "verify": questions.verify,
    "summarize": questions.summarize,
    "table": tables.table,
    "eval": evaluation.evaluate,
    "check": upkeep.check,
    "backup": upkeep.backup,
    "restore": upkeep.restore,
    "models": model_store.models,
}
