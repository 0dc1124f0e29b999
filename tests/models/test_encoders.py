import dataclasses
import json
import shutil

import numpy as np
import psutil
import pytest

from models.convert import to_onnx
from models.encoders import probes
from models.encoders.tasks import Encoder, Encoders
from models.model import ORIGINAL
from models.store.installed import ModelStore
from models.trouble import Trouble

QUESTION = "How long is the warranty?"
# None of these is among the probes that the quick copies were tuned to.
TEXTS = [
    "The warranty runs for 24 months from the day of delivery.",
    "Descale the boiler every spring, and write the date in the log book.",
    "Part: gasket; stock 14; reorder at 5; supplier's lead time 3 weeks",
    "Claims under the guarantee lapse after two years. " * 12,
]


@pytest.fixture(scope="module")
def chosen(models_folder):
    return ModelStore(models_folder).chosen


def both(model):
    assert model.runtime != "torch"
    return Encoder(model), Encoder(dataclasses.replace(model, runtime="torch"))


def test_a_batch_on_the_gpu_shrinks_with_the_models_attention():
    from models.encoders.reference import gpu_batch

    assert [gpu_batch(*shape) for shape in [(12, 256), (16, 512), (12, 8192)]] == [64, 16, 1]


def test_the_int8_embedder_agrees_with_sentence_transformers(chosen):
    from sentence_transformers import SentenceTransformer

    model = chosen("embedder")
    expected = SentenceTransformer(str(model.folder / ORIGINAL), device="cpu").encode(TEXTS, normalize_embeddings=True)
    assert model.runtime == "int8"
    assert (Encoder(model).embed(TEXTS, "") * expected).sum(axis=1).min() >= 0.99


def test_the_quick_reranker_agrees_with_the_reference(chosen):
    quick, reference = (encoder.rerank(QUESTION, TEXTS) for encoder in both(chosen("reranker")))
    assert quick == pytest.approx(reference, abs=0.5)
    assert np.argmax(quick) == 0


def test_the_quick_entailer_agrees_with_the_reference(chosen):
    pairs = [(TEXTS[0], claim) for claim in ("There is a warranty.", "The shop is in Leeds.", "There is no warranty.")]
    quick, reference = (np.array(encoder.entail(pairs)) for encoder in both(chosen("entailer")))
    assert quick == pytest.approx(reference, abs=0.03)
    assert list(quick.argmax(axis=1)) == [0, 1, 2]


def test_the_quick_extractor_agrees_with_the_reference(chosen):
    quick, reference = (encoder.extract(QUESTION, TEXTS[:2]) for encoder in both(chosen("extractor")))
    assert TEXTS[0][quick[0].start : quick[0].end] == TEXTS[0][reference[0].start : reference[0].end] == "24 months"
    assert [span.margin for span in quick] == pytest.approx([span.margin for span in reference], abs=1.5)
    assert quick[0].margin > 0 > quick[1].margin


def test_the_extractor_reads_past_the_models_length(chosen):
    text = f"{TEXTS[1]} " * 45 + TEXTS[0]
    long, empty = Encoder(chosen("extractor")).extract(QUESTION, [text, ""])
    assert text[long.start : long.end] == "24 months"
    assert empty.margin < -50


def test_a_result_does_not_depend_on_its_neighbours(chosen):
    embedder, reranker = Encoder(chosen("embedder")), Encoder(chosen("reranker"))
    assert np.array_equal(embedder.embed(TEXTS, "")[2], embedder.embed(TEXTS[2:3], "")[0])
    assert reranker.rerank(QUESTION, TEXTS)[0] == reranker.rerank(QUESTION, TEXTS[:1])[0]


def test_odd_text_is_only_text(chosen):
    embedder = Encoder(chosen("embedder"))
    vectors = embedder.embed(["", "\0\ud800", "word " * 1_000_000, "a [SEP] b", "a [ sep ] b"], "")
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors[3], vectors[4])
    assert embedder.embed([], "").shape == (0, 384)


def test_a_model_that_cannot_start_names_the_cause(chosen, tmp_path):
    gone = dataclasses.replace(chosen("embedder"), folder=tmp_path, checksums={})
    with pytest.raises(Trouble, match=r"could not be started \(No such file"):
        Encoders("cpu").load(gone)


@pytest.fixture(scope="module")
def one_layer(chosen, tmp_path_factory):
    """The default embedder cut to its first layer, as a sentence-transformers folder that someone might add."""
    folder = shutil.copytree(chosen("embedder").folder / ORIGINAL, tmp_path_factory.mktemp("folder") / "my embedder")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1}))
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"query": "Find: "}}')
    (folder / "README.md").write_text("---\nlicense: mit\nlanguage: [en]\n---\n")
    (folder / "modeling.py").write_text("raise SystemExit")
    return folder


def test_a_sentence_transformers_folder_is_added_with_its_facts(store, one_layer, monkeypatch):
    def admit_unless_mapped(ready, admit=store.admit):  # As Windows would have it.
        assert not [file.path for file in psutil.Process().memory_maps() if str(ready.folder) in file.path]
        return admit(ready)

    if psutil.LINUX:
        monkeypatch.setattr(store, "admit", admit_unless_mapped)
    model = store.add(one_layer)
    facts = (model.name, model.role, model.runtime, model.dimensions, model.max_tokens, model.licence)
    assert facts == ("my-embedder", "embedder", "int8", 384, 256, "mit")
    assert model.question_prefix == "Find: "
    assert not any(file.endswith(".py") for file in model.checksums)


@pytest.mark.parametrize(("cosine", "runtime"), [(0.99999, "fp32"), (1.1, "torch")])
def test_a_copy_that_strays_gives_way_to_a_slower_one(store, one_layer, monkeypatch, cosine, runtime):
    monkeypatch.setattr(probes, "MIN_COSINE", cosine)
    model = store.add(one_layer)
    assert model.runtime == runtime
    assert Encoder(model).embed(TEXTS, "").shape == (4, 384)


def test_a_model_that_cannot_be_traced_still_runs(store, one_layer, monkeypatch):
    monkeypatch.setattr(to_onnx, "trace", lambda *_: 1 / 0)
    assert store.add(one_layer).runtime == "torch"


def test_a_folder_with_cut_off_weights_is_refused(store, one_layer, tmp_path):
    folder = shutil.copytree(one_layer, tmp_path / "cut", ignore=shutil.ignore_patterns("*.safetensors"))
    (folder / "model.safetensors").write_bytes((one_layer / "model.safetensors").read_bytes()[:50_000])
    with pytest.raises(Trouble, match="cannot be loaded"):
        store.add(folder)
    assert store.installed() == []
