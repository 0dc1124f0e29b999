"""What every stage of search and answering works with."""

from dataclasses import dataclass, replace

from engine.library.library import Library
from engine.processes.runtimes import Runtimes
from engine.search.directory import Directory
from engine.search.within import OpenDocuments


@dataclass(frozen=True)
class Settings:
    """How much work a question gets. On a CPU the prompt's length is the wait."""

    rerank_depth: int = 16
    evidence_sentences: int = 3
    extract_tokens: int = 700
    answer_tokens: int = 220
    first_tokens: int = 500  # Of the extracts that a question gets at first. More follow if they do not answer it.

    @staticmethod
    def chosen(thorough: bool, searches_on_gpu: bool, writes_on_gpu: bool) -> "Settings":
        """Each part follows its own model: a Vulkan build writes on the GPU, but reranks on the CPU."""
        cpu = Settings(40, 6, 1400, 300, 1400) if thorough else Settings()
        gpu = Settings(100, 14, 3500, 400, 3500) if thorough else Settings(60, 8, 2000, 300, 2000)
        return replace(gpu if writes_on_gpu else cpu, rerank_depth=(gpu if searches_on_gpu else cpu).rerank_depth)


@dataclass(frozen=True)
class Tools:
    library: Library
    runtimes: Runtimes
    settings: Settings
    directory: Directory
    open_documents: OpenDocuments
