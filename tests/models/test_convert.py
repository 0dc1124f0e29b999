import numpy as np
import pytest

from models.chat.session import Session
from models.convert.to_gguf import convert, write_unquantized
from models.trouble import Trouble
from tests.models.tiny import byte_level_tokenizer, llama_folder, sentencepiece_tokenizer

LLAMA_3 = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}


@pytest.mark.parametrize(
    ("tokenizer", "scaling"),
    [
        (byte_level_tokenizer, None),
        (byte_level_tokenizer, LLAMA_3),
        (sentencepiece_tokenizer, {"rope_type": "linear", "factor": 4.0}),
    ],
)
def test_the_converted_model_predicts_what_transformers_does(tmp_path, tokenizer, scaling):
    import torch
    from transformers import LlamaForCausalLM

    folder = llama_folder(tmp_path / "llama", tokenizer=tokenizer(), rope_scaling=scaling)
    convert(folder, tmp_path / "out.gguf")
    session = Session(tmp_path / "out.gguf", 0, lambda: False)
    messages = [{"role": "user", "content": "The tenant shall give written notice no later than 90 days before."}]
    list(session.generate(messages, 0, ""))
    with torch.no_grad():
        ids = torch.tensor([session.template.tokens(messages)])
        expected = LlamaForCausalLM.from_pretrained(folder)(ids).logits[0, -1].numpy()
    found = session.context.logits()
    assert np.corrcoef(expected, found)[0, 1] > 0.9  # Below 0.7 with the rotation or the scaling wrong.


SMOLLM3 = {
    "architectures": ["SmolLM3ForCausalLM"],
    "model_type": "smollm3",
    "num_hidden_layers": 4,
    "no_rope_layers": [1, 1, 1, 0],
    "tie_word_embeddings": True,
    "pad_token_id": 1,
}


def test_smollm3_is_converted_with_its_tied_table_and_its_layer_without_positions(tmp_path):
    import torch
    from transformers import AutoModelForCausalLM

    folder = llama_folder(tmp_path / "smol", **SMOLLM3)
    write_unquantized(folder, tmp_path / "out.gguf")  # Rounding to 4 bits would hide one wrong layer of the four.
    session = Session(tmp_path / "out.gguf", 0, lambda: False)
    messages = [{"role": "user", "content": "The tenant shall give written notice no later than 90 days before."}]
    list(session.generate(messages, 0, ""))

    def error(**settings):
        with torch.no_grad():
            original = AutoModelForCausalLM.from_pretrained(folder, **settings)
            expected = original(torch.tensor([session.template.tokens(messages)])).logits[0, -1].numpy()
        return np.abs(expected - session.context.logits()).mean() / expected.std()

    assert error() < 0.01
    assert error(no_rope_layers=[1, 1, 1, 1]) > 0.05


@pytest.mark.parametrize("change", [{"no_rope_layers": [1, 0, 1, 0]}, {"use_sliding_window": True}])
def test_a_smollm3_that_llama_cpp_would_run_differently_is_refused(tmp_path, change):
    with pytest.raises(Trouble, match="ready GGUF"):
        convert(llama_folder(tmp_path / "smol", **SMOLLM3 | change), tmp_path / "out.gguf")


def test_a_tokenizer_that_llama_cpp_cannot_match_is_refused(tmp_path):
    from tokenizers.normalizers import Lowercase

    tokenizer = byte_level_tokenizer()
    tokenizer.normalizer = Lowercase()
    with pytest.raises(Trouble, match="splits text"):
        convert(llama_folder(tmp_path / "llama", tokenizer=tokenizer), tmp_path / "out.gguf")
