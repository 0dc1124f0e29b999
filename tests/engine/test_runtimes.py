import contextlib
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from engine.processes import runtimes as runtimes_module
from engine.processes.runtimes import Runtimes
from engine.processes.workers import WorkerLost
from engine.search.tools import Settings
from models.hardware import Hardware
from models.model import GGUF
from models.store.installed import ModelStore
from models.trouble import Trouble
from tests.models.tiny import flip_a_byte, gguf_file, link_model

HELLO = [{"role": "user", "content": "Hello"}]
WITH_GPU = Hardware(2, 8 << 30, "CUDA", 8 << 30)


def children():
    return {child.pid for child in multiprocessing.active_children()}


def answer(runtimes):
    return "".join(runtimes.generate(HELLO, 8))


@pytest.fixture(scope="module")
def says_yes(tmp_path_factory):
    return gguf_file(tmp_path_factory.mktemp("yes") / "yes.gguf", says=["Ċ", *"YES", "<|im_end|>"])


@pytest.fixture
def store(tmp_path, says_yes):
    store = ModelStore(tmp_path / "models")
    store.add(says_yes)
    return store


@pytest.fixture
def start(store, tmp_path, monkeypatch):
    monkeypatch.setenv("STARTS_LOG", str(tmp_path / "starts"))
    with contextlib.ExitStack() as stack:

        def start(hardware=None, fault=None):
            if fault:
                monkeypatch.setattr(runtimes_module, "CHAT", f"tests.engine.faulty_models:{fault}")
            return stack.enter_context(contextlib.closing(Runtimes(store, hardware)))

        yield start


def test_every_role_does_its_job_from_several_threads(runtimes):
    fact, other = "The ferry leaves at noon.", "Soup is served daily."
    question = "When does the ferry leave?"
    jobs = [
        lambda: runtimes.embed_passages([fact, other]) @ runtimes.embed_question(question),
        lambda: runtimes.rerank(question, [fact] + [other] * 70),
        lambda: runtimes.rerank("Wann fährt die Fähre ab?", [fact, other], multilingual=True),
        lambda: [verdict[0] for verdict in runtimes.entail([(fact, "A ferry leaves."), (other, "A ferry leaves.")])],
        lambda: [span.margin for span in runtimes.extract(question, [fact, other])],
    ]
    with ThreadPoolExecutor(len(jobs)) as threads:
        scores = list(threads.map(lambda job: job(), jobs))
    assert [np.argmax(each) for each in scores] == [0] * len(jobs)
    assert len(scores[1]) == 71


def test_the_chat_model_answers_after_a_stop_and_after_being_left(runtimes):
    stop, long = threading.Event(), [{"role": "user", "content": "Count from 1 to 100."}]
    pieces = []
    for piece in runtimes.generate(long, 200, stop):
        pieces.append(piece)
        stop.set()
    assert len(pieces) == 1
    with contextlib.closing(runtimes.generate(long, 200)) as left:
        next(left)
    france = [{"role": "user", "content": "What is the capital of France?"}]
    assert "".join(runtimes.generate(france, 2, prefill="The capital of France is")).startswith(" Paris")
    assert runtimes.count_tokens(["", "one two three"]) == [0, 3]


def test_a_new_choice_takes_effect_without_a_restart(start, store, tmp_path):
    runtimes = start()
    assert answer(runtimes) == "YES"
    model = runtimes.add_model(gguf_file(tmp_path / "no.gguf", says=["Ċ", *"NO", "<|im_end|>"]))
    store.use(model.name)
    assert answer(runtimes) == "NO"


def test_a_missing_model_says_how_to_get_one(start):
    runtimes = start()
    assert not runtimes.has("embedder")
    runtimes.warm(["embedder"])
    with pytest.raises(Trouble, match="models fetch"):
        runtimes.embed_question("Anything?")


def test_a_damaged_model_is_caught_before_it_is_loaded(start, store, models_folder):
    link_model(models_folder / "all-MiniLM-L6-v2", store.folder)
    flip_a_byte(store.chosen("chat").folder / GGUF, at=0.9)
    flip_a_byte(store.chosen("embedder").folder / "onnx/weights.bin")
    runtimes = start()
    with pytest.raises(Trouble, match="yes is damaged"):
        answer(runtimes)
    with pytest.raises(Trouble, match="all-MiniLM-L6-v2 is damaged"):
        runtimes.embed_passages(["Anything."])


def test_an_idle_model_is_unloaded_and_comes_back(start, monkeypatch):
    monkeypatch.setattr(runtimes_module, "IDLE_SECONDS", 0.01)
    runtimes, before = start(), children()
    pieces = runtimes.generate(HELLO, 8)
    next(pieces)
    (worker,) = map(psutil.Process, children() - before)
    assert "".join(pieces) == "ES"
    assert any(not worker.is_running() or threading.Event().wait(0.02) for _ in range(3000))
    assert answer(runtimes) == "YES"


def test_the_chance_of_a_first_word_leaves_the_reply_as_it_was(start):
    runtimes = start()
    assert runtimes.chance(HELLO, "Y", None) > 100 * runtimes.chance(HELLO, "N", None) >= 0
    assert answer(runtimes) == "YES"


def test_chances_and_a_grammar_reach_the_worker(start):
    runtimes = start()
    assert runtimes.chances(HELLO, ["Y", "E"], "Y") == pytest.approx([0, 1], abs=0.01)
    assert "".join(runtimes.generate(HELLO, 8, grammar='root ::= "NO"')) == "NO"


def test_a_stop_does_not_wait_for_the_model_to_load(start, tmp_path):
    runtimes, stop = start(fault="LoadsWhenLet"), threading.Event()
    (reading := threading.Thread(target=runtimes.read_ahead, args=(HELLO, 64, stop))).start()
    assert any((tmp_path / "starts").exists() or stop.wait(0.02) for _ in range(3000))
    threading.Timer(0.1, stop.set).start()
    assert list(runtimes.generate(HELLO, 8, stop)) == []
    assert runtimes.chances(HELLO, ["Y"], stop=stop) is None
    reading.join()
    (tmp_path / "starts-go").touch()
    assert answer(runtimes) == "YES"
    assert len(set((tmp_path / "starts").read_text().split())) == 1  # The loading was not thrown away.


def test_a_death_on_the_gpu_is_retried_once_on_the_cpu_with_a_notice(start, tmp_path):
    runtimes = start(WITH_GPU, "DiesOnGpu")
    assert answer(runtimes) == answer(runtimes) == "YES"
    assert ["fell back to the CPU" in notice for notice in runtimes.notices()] == [True]
    assert runtimes.notices() == []
    assert (runtimes.writes_on_gpu, runtimes.device()) == (False, "CPU, 2 cores")
    assert (tmp_path / "starts").read_text().split() == ["CUDA", "cpu"]


@pytest.mark.parametrize("card, reason", [("NoCard", "No graphics card"), ("FullCard", "too little free")])
def test_a_gpu_build_that_ends_on_the_cpu_says_why_once(start, card, reason):
    runtimes = start(WITH_GPU, card)
    assert answer(runtimes) == "YES"
    runtimes.warm(["chat"])
    assert [reason in notice for notice in runtimes.notices()] == [True]
    assert (runtimes.writes_on_gpu, runtimes.device()) == (False, "CPU, 2 cores")


@pytest.mark.parametrize("card, layers, tokens", [("SmallCard", 4, 700), ("LargeCard", 25, 2000)])
def test_the_prompt_grows_only_with_most_layers_on_the_card_and_a_cpu_reranks_no_deeper(start, card, layers, tokens):
    runtimes = start(Hardware(2, 8 << 30, "Vulkan"), card)
    runtimes.place_chat()
    settings = Settings.chosen(False, runtimes.searches_on_gpu, runtimes.writes_on_gpu)
    assert (settings.extract_tokens, settings.rerank_depth) == (tokens, Settings().rerank_depth)
    assert (settings.first_tokens < tokens) == (card == "SmallCard")
    assert runtimes.device() == f"Answers: Vulkan GPU, Test card, {layers} of 25 layers. Search: CPU, 2 cores"
    assert runtimes.notices() == []


@pytest.mark.parametrize("speed, used, tokens", [(55, False, 700), (280, True, 700), (900, True, 2000)])
def test_a_gpu_is_used_only_if_faster_and_reads_more_only_if_much_faster(start, monkeypatch, speed, used, tokens):
    monkeypatch.setenv("GPU_SPEED", str(speed))
    runtimes = start(Hardware(2, 16 << 30, "Vulkan"), "Integrated")
    runtimes.place_chat()
    assert ("Built in" in runtimes.device()) == used
    assert Settings.chosen(False, False, runtimes.writes_on_gpu).extract_tokens == tokens
    assert runtimes.notices() == []


@pytest.mark.parametrize("gigabytes, on_gpu", [(8, (False, False)), (10, (True, False)), (12, (True, True))])
def test_the_small_models_go_to_the_card_only_where_the_chat_model_leaves_room(start, gigabytes, on_gpu):
    runtimes = start(Hardware(2, 16 << 30, "CUDA", gigabytes << 30, "cuda", torch_memory=gigabytes << 30))
    assert (runtimes.searches_on_gpu, runtimes.indexes_on_gpu) == on_gpu


def test_a_model_that_dies_everywhere_is_not_restarted_in_a_loop(start, tmp_path):
    with pytest.raises(WorkerLost, match="chat model stopped"):
        answer(start(WITH_GPU, "DiesEverywhere"))
    assert (tmp_path / "starts").read_text().split() == ["CUDA", "cpu"]


def test_words_already_shown_are_not_repeated_by_the_retry(start):
    runtimes = start(WITH_GPU, "DiesOnGpuMidAnswer")
    pieces = runtimes.generate(HELLO, 8)
    assert next(pieces) == "The"
    with pytest.raises(WorkerLost, match="Ask again"):
        next(pieces)
    assert answer(runtimes) == "YES"
