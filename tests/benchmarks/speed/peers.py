"""What Stackroom is compared with. All use its model files and its number of threads; loading is not timed."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from models.hardware import describe
from models.model import GGUF, ORIGINAL
from models.store.installed import ModelStore
from tests.benchmarks.speed.inputs import files_in


def _embedder_folder() -> str:
    import torch

    torch.set_num_threads(describe().cores)
    return str(ModelStore().chosen("embedder").folder / ORIGINAL)


def _llama_options() -> dict:
    machine = describe()
    threads = {"n_threads": machine.cores, "n_threads_batch": machine.cores}
    return threads | {"n_gpu_layers": -1 if machine.gpu else 0, "verbose": False}


def _gguf() -> str:
    return str(ModelStore().chosen("chat").folder / GGUF)


class Plain:
    """Fixed chunks, one embedder, the nearest four in the prompt: AnythingLLM's default retrieval settings."""

    CHARACTERS, OVERLAP, TOP, LEAST_COSINE = 1000, 20, 4, 0.25
    INSTRUCTION = "Answer in one short sentence from the context alone. If the answer is not there, say so."

    def __init__(self, chat: bool) -> None:
        from llama_cpp import Llama
        from sentence_transformers import SentenceTransformer

        self.embedder = SentenceTransformer(_embedder_folder())
        self.llm = Llama(_gguf(), n_ctx=4096, **_llama_options()) if chat else None

    def index(self, folder: Path) -> int:
        import pymupdf

        self.chunks = []
        for file in files_in(folder):
            is_pdf = file.suffix.lower() == ".pdf"
            for page in [page.get_text() for page in pymupdf.open(file)] if is_pdf else [file.read_text("utf-8")]:
                text = " ".join(page.split())
                starts = range(0, max(1, len(text) - self.OVERLAP), self.CHARACTERS - self.OVERLAP) if text else ()
                self.chunks += [text[start : start + self.CHARACTERS] for start in starts]
        self.vectors = self.embedder.encode(self.chunks, normalize_embeddings=True)
        return len(self.chunks)

    def warm(self) -> None:
        next(self._write("", "Hello?"), None)

    def answer(self, question: str) -> Iterator[str]:
        cosines = self.vectors @ self.embedder.encode(question, normalize_embeddings=True)
        nearest = [self.chunks[at] for at in cosines.argsort()[::-1][: self.TOP] if cosines[at] >= self.LEAST_COSINE]
        return self._write("\n\n".join(nearest), question) if nearest else iter(())

    def _write(self, context: str, question: str) -> Iterator[str]:
        messages = [
            {"role": "system", "content": self.INSTRUCTION},
            {"role": "user", "content": f"Context:\n{context}\n\nQuestion: {question}"},
        ]
        for part in self.llm.create_chat_completion(messages, temperature=0, max_tokens=100, stream=True):
            yield part["choices"][0]["delta"].get("content", "")


class LlamaIndex:
    """Its starter example, with the local models in place of the hosted ones and streaming switched on."""

    def __init__(self, chat: bool) -> None:
        from llama_index.core import Settings
        from llama_index.embeddings.huggingface import HuggingFaceEmbedding
        from llama_index.llms.llama_cpp import LlamaCPP

        Settings.embed_model = HuggingFaceEmbedding(_embedder_folder())
        Settings.llm = self.llm = None
        if chat:
            Settings.llm = self.llm = LlamaCPP(
                model_path=_gguf(), model_kwargs=_llama_options(), completion_to_prompt=self._templated, verbose=False
            )

    def _templated(self, text: str) -> str:
        """LlamaIndex leaves the model's chat template to its user."""
        from llama_cpp.llama_chat_format import Jinja2ChatFormatter

        template = Jinja2ChatFormatter(self.llm._model.metadata["tokenizer.chat_template"], "", "")
        return template(messages=[{"role": "user", "content": text}]).prompt

    def index(self, folder: Path) -> int:
        from llama_index.core import SimpleDirectoryReader, VectorStoreIndex

        self.store = VectorStoreIndex.from_documents(SimpleDirectoryReader(input_files=files_in(folder)).load_data())
        return len(self.store.docstore.docs)

    def warm(self) -> None:
        next(self.llm.stream_complete("Hello?"), None)

    def answer(self, question: str) -> Iterator[str]:
        return self.store.as_query_engine(streaming=True).query(question).response_gen


_PIPELINES = {"plain": Plain, "llamaindex": LlamaIndex}


def index(name: str, folder: str) -> dict:
    import pymupdf

    pipeline = _PIPELINES[name](chat=False)
    # Late imports and first calls are paid for here. Extrapolation would multiply them, to the peer's harm.
    with tempfile.TemporaryDirectory() as rehearsal, pymupdf.open() as document:
        document.new_page().insert_textbox((36, 36, 560, 800), "This page is only a rehearsal. " * 200, fontsize=8)
        document.save(Path(rehearsal, "rehearsal.pdf"))
        pipeline.index(Path(rehearsal))
    began = time.perf_counter()
    chunks = pipeline.index(Path(folder))
    return {"seconds": time.perf_counter() - began, "chunks": chunks}


def answers(name: str, folder: str, questions: list[str]) -> dict:
    pipeline, figures = _PIPELINES[name](chat=True), {"first_word": [], "total": []}
    pipeline.index(Path(folder))
    pipeline.warm()
    for question in questions:
        began = time.perf_counter()
        times = [time.perf_counter() - began for piece in pipeline.answer(question) if piece.strip()] or [None]
        figures["first_word"].append(times[0])
        figures["total"].append(times[-1])
    return figures
