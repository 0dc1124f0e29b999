"""The models at work: each in a worker, loaded on first use and unloaded when idle."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.processes.workers import Worker, WorkerLost
from models.card_share import on_card
from models.encoders.span import Span
from models.hardware import Hardware, Placement, describe
from models.model import Model
from models.store.catalogue import LONGER_PROMPTS, MOSTLY_OFFLOADED
from models.store.installed import ModelStore
from models.trouble import Trouble

if TYPE_CHECKING:
    import numpy as np

Messages = Sequence[Mapping[str, str]]

CHAT = "models.chat.session:Chat"
ENCODERS = "models.encoders.tasks:Encoders"
IDLE_SECONDS = 15 * 60.0  # Longer than a pause for reading; loading again takes a few seconds.
_INDEXING_IDLE_SECONDS = 60.0
_DEADLINE_SECONDS = 600  # Time enough to check and load a large model from a slow drive.
INSTALL_SECONDS = 4 * 3600
_SLICE = 64  # Texts in one job, so that a long list neither meets the deadline nor holds up another thread's question.
_POLL_SECONDS = 0.05
_PURPOSES = {
    "chat": "write answers",
    "embedder": "search by meaning",
    "reranker": "rank passages",
    "multilingual-reranker": "rank passages in other languages",
    "entailer": "check answers",
    "large-entailer": "check statements closely",
    "multilingual-entailer": "check answers in other languages",
    "extractor": "find answers in quotes",
}


def installer(store: ModelStore, background: bool = False) -> Worker:
    return Worker("model installer", "models.store.installed:ModelStore", store.folder, background=background)


def _why_not_on_gpu(backend: str, place: Placement) -> str:
    if place.card:
        return (
            f"The graphics card ({place.card}) has too little free memory, so answers are written on the CPU. "
            "Close programs that use the card, or choose a smaller chat model."
        )
    return (
        f"No graphics card answers to {backend}, so answers are written on the CPU. "
        "If this computer has one, install or update its driver."
    )


class _Station:
    """A worker that moves to the CPU for good once the GPU has failed it, and ends when it is not used."""

    def __init__(self, make: Callable[[str], Worker], device: str, idle: float, notify: Callable[[str], None]) -> None:
        self.device = device
        self.worker = make(device)
        self._make, self._idle, self._notify = make, idle, notify
        self._lock = threading.Lock()
        self._jobs = 0
        self._closings = 0
        self._timer: threading.Timer | None = None

    def call(self, method: str, *args: object) -> Any:
        (result,) = self.stream(method, *args)
        return result

    def stream(self, method: str, *args: object, stop: threading.Event | None = None) -> Generator[Any, None, None]:
        with self._lock:
            self._jobs += 1
            worker, on_gpu, closings = self.worker, self.device != "cpu", self._closings
        try:
            shown = False
            try:
                with contextlib.closing(worker.stream(method, *args, deadline=_DEADLINE_SECONDS, stop=stop)) as items:
                    for item in items:
                        shown = shown or not isinstance(item, str) or bool(item)
                        yield item
            except (WorkerLost, RuntimeError):
                if not on_gpu or closings != self._closings:
                    raise
                self._leave_gpu(worker)
                if shown:  # The CPU might word it differently, so it cannot carry on from there.
                    raise WorkerLost("The graphics card failed. Ask again, and the processor will answer.") from None
                yield from self.worker.stream(method, *args, deadline=_DEADLINE_SECONDS, stop=stop)
        finally:
            self._finish_job()

    def close(self) -> None:
        with self._lock:
            self._closings += 1
            if self._timer:
                self._timer.cancel()
            self.worker.close()

    def unload(self) -> None:
        """Unless it is at work."""
        with self._lock:
            if not self._jobs:
                self.worker.close()

    def _leave_gpu(self, failed: Worker) -> None:
        with self._lock:
            failed.close()
            if self.worker is failed:
                self.device, self.worker = "cpu", self._make("cpu")
                self._notify(
                    f"The {failed.title} failed on the graphics card and fell back to the CPU, which is slower. "
                    "Updating the card's driver may help."
                )

    def _finish_job(self) -> None:
        with self._lock:
            self._jobs -= 1
            if self._timer:
                self._timer.cancel()
            if self.worker.pid:
                self._timer = threading.Timer(self._idle, self.unload)
                self._timer.daemon = True
                self._timer.start()


class Runtimes:
    """Thread-safe. Every job names its model, so a new choice in the store takes effect with the next one."""

    def __init__(self, store: ModelStore, hardware: Hardware | None = None) -> None:
        self.store = store
        self._hardware = hardware or describe()
        self._notices: list[str] = []
        self._notices_lock = threading.Lock()
        self._preparing = ThreadPoolExecutor(1)  # Loads the chat model, which a stop must not cut short.
        self._chat_place: Placement | None = None  # Known once the model has loaded.
        self._installers: list[Worker] = []
        self._chat = _Station(
            lambda device: Worker("chat model", CHAT, device, "engine.processes.workers:stop_requested"),
            self._hardware.gpu or "cpu",
            IDLE_SECONDS,
            self._notify,
        )
        self._searching = self._encoders("search", IDLE_SECONDS)
        self._checking = self._encoders("checking", IDLE_SECONDS)
        self._indexing = self._encoders("indexing", _INDEXING_IDLE_SECONDS, background=True)

    def has(self, role: str) -> bool:
        return self.store.chosen(role) is not None

    def warm(self, roles: Iterable[str]) -> None:
        """Load those of the roles that have a model, side by side."""
        with ThreadPoolExecutor() as threads:
            list(threads.map(self._load, filter(None, map(self.store.chosen, roles))))

    def place_chat(self) -> None:
        """With a GPU build, load the chat model unless it is known how much of it fits on the card."""
        if self._chat.device != "cpu" and self._chat_place is None and (model := self.store.chosen("chat")):
            self._load(model)

    def unload(self) -> None:
        """Let go of the idle models before their files are replaced or removed, which Windows would refuse."""
        for station in (self._chat, self._searching, self._checking, self._indexing):
            station.unload()

    def add_model(self, path: Path, role: str | None = None) -> Model:
        self.unload()
        worker = installer(self.store)
        self._installers.append(worker)
        try:
            return worker.call("add", path, role, deadline=INSTALL_SECONDS)
        except WorkerLost as lost:
            raise Trouble(
                f"{Path(path).name} was not installed. {lost} The file may be damaged or too large."
            ) from lost
        finally:
            self._installers.remove(worker)
            worker.close()

    def embed_question(self, text: str, model: str | None = None) -> np.ndarray:
        embedder = self._embedder(model)
        return self._searching.call("run", embedder, "embed", [text], embedder.question_prefix)[0]

    def embed_sentences(self, texts: Sequence[str]) -> np.ndarray:
        """For use while a question waits: it does not queue behind indexing."""
        embedder = self._chosen("embedder")
        return self._searching.call("run", embedder, "embed", list(texts), embedder.passage_prefix)

    def embed_passages(self, texts: Sequence[str], model: str | None = None) -> np.ndarray:
        return self._indexing.call("run", embedder := self._embedder(model), "embed", texts, embedder.passage_prefix)

    def rerank(self, question: str, texts: Sequence[str], multilingual: bool = False) -> list[float]:
        """Raw logits. Without a multilingual reranker the ordinary one serves."""
        return self._for_each(self._role("reranker", multilingual), "rerank", texts, question)

    def entail(self, pairs: Sequence[tuple[str, str]], multilingual: bool = False) -> list[tuple[float, float, float]]:
        """For each premise and hypothesis, the probabilities of: entails, neutral, contradicts."""
        return self._for_each(self._role("entailer", multilingual), "entail", pairs)

    def entail_closely(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float, float]]:
        """As `entail`, by the large model."""
        return self._for_each("large-entailer", "entail", pairs)

    def extract(self, question: str, texts: Sequence[str]) -> list[Span]:
        return self._for_each("extractor", "extract", texts, question)

    def chat_ready(self, stop: threading.Event | None = None) -> bool:
        """Wait until the chat model is loaded. False at once on a stop; the loading goes on."""
        loading = self._preparing.submit(self._load, self._chosen("chat"))
        while not (stop and stop.is_set()):
            try:
                loading.result(_POLL_SECONDS)
                return True
            except TimeoutError:
                continue
            except CancelledError:
                raise WorkerLost("The chat model was closed before it had loaded.") from None
        return False

    def read_ahead(self, messages: Messages, tokens: int, stop: threading.Event | None = None) -> bool:
        """Reads so many more tokens of a prompt of which the last message is only begun. True once all is read."""
        job = ("read_ahead", self._chosen("chat"), list(messages), tokens)
        return self.chat_ready(stop) and True in list(self._chat.stream(*job, stop=stop))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        return self._chat.call("count_tokens", self._chosen("chat"), list(texts))

    def generate(
        self,
        messages: Messages,
        max_tokens: int,
        stop: threading.Event | None = None,
        prefill: str = "",
        grammar: str = "",
    ) -> Generator[str, None, None]:
        """The answer in pieces. `prefill` begins it and is not yielded; `max_tokens=0` only reads the prompt.

        What is yielded keeps to `grammar`, in GBNF, though `max_tokens` may cut it short.
        """
        if self.chat_ready(stop):
            job = ("generate", self._chosen("chat"), messages, max_tokens, prefill, grammar)
            with contextlib.closing(self._chat.stream(*job, stop=stop)) as pieces:
                yield from filter(None, pieces)

    def chances(
        self, messages: Messages, words: Sequence[str], prefill: str = "", stop: threading.Event | None = None
    ) -> list[float] | None:
        """The probability of each word's first token as the next after `prefill`; None if stopped.

        A leading space is part of a word. `generate` then finds the prompt read.
        """
        if not self.chat_ready(stop):
            return None
        progress = list(self._chat.stream("chances", self._chosen("chat"), messages, list(words), prefill, stop=stop))
        return progress[-1] if progress and progress[-1] != "" else None

    def chance(self, messages: Messages, word: str, stop: threading.Event | None) -> float | None:
        found = self.chances(messages, [word], stop=stop)
        return found[0] if found else None

    @property
    def writes_on_gpu(self) -> bool:
        """Whether there is time for longer prompts: the GPU holds most of the model, and is much the faster."""
        place = self._on_card()
        return place is not None and place.layers >= MOSTLY_OFFLOADED * place.total and place.gain >= LONGER_PROMPTS

    @property
    def searches_on_gpu(self) -> bool:
        return self._searching.device != "cpu"

    @property
    def indexes_on_gpu(self) -> bool:
        return self._indexing.device != "cpu"

    def device(self) -> str:
        cpu = f"CPU, {self._hardware.cores} core{'s' if self._hardware.cores > 1 else ''}"
        place = self._on_card()
        chat = f"{self._chat.device} GPU, {place.card}, {place.layers} of {place.total} layers" if place else cpu
        search = "GPU" if self.searches_on_gpu else cpu
        return cpu if chat == search else f"Answers: {chat}. Search: {search}"

    def notices(self) -> list[str]:
        """What people should be told since the last call."""
        with self._notices_lock:
            taken, self._notices = self._notices, []
        return taken

    def close(self) -> None:
        waiting, self._preparing = self._preparing, ThreadPoolExecutor(1)
        waiting.shutdown(wait=False, cancel_futures=True)
        for running in (self._chat, self._searching, self._checking, self._indexing):
            running.close()
        for worker in self._installers[:]:
            worker.close()

    def _notify(self, notice: str) -> None:
        with self._notices_lock:
            self._notices.append(notice)

    def _encoders(self, job: str, idle: float, background: bool = False) -> _Station:
        return _Station(
            lambda device: Worker(f"{job} model", ENCODERS, device, background=background),
            (job in on_card(self._hardware) and self._hardware.torch_gpu) or "cpu",
            idle,
            self._notify,
        )

    def _role(self, job: str, multilingual: bool) -> str:
        return f"multilingual-{job}" if multilingual and self.has(f"multilingual-{job}") else job

    def _station(self, role: str) -> _Station:
        return self._checking if role.endswith(("entailer", "extractor")) else self._searching

    def _load(self, model: Model) -> None:
        if model.role == "chat":
            before, self._chat_place = self._chat_place, self._chat.call("load", model)
            wanted = self._chat.device != "cpu" and self._chat_place.gain > 1
            if wanted and self._chat_place != before and not self._on_card():
                self._notify(_why_not_on_gpu(self._chat.device, self._chat_place))
        else:
            self._station(model.role).call("load", model)

    def _on_card(self) -> Placement | None:
        place = self._chat_place
        return place if self._chat.device != "cpu" and place and place.layers else None

    def _for_each(self, role: str, method: str, inputs: Sequence[object], *args: object) -> list[Any]:
        model, results = self._chosen(role), []
        for first in range(0, len(inputs), _SLICE):
            results += self._station(role).call("run", model, method, *args, inputs[first : first + _SLICE])
        return results

    def _embedder(self, name: str | None) -> Model:
        return self.store.named(name) if name else self._chosen("embedder")

    def _chosen(self, role: str) -> Model:
        model = self.store.chosen(role)
        if model is None:
            raise Trouble(
                f"No model is installed to {_PURPOSES[role]}. Get the models from Models in the window, "
                "or with `stackroom models fetch` or `stackroom models import FILE`."
            )
        return model
