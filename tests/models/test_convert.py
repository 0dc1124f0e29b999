import numpy as np
import pytest

from models.chat.session import Session, llama_cpp
from models.convert.to_gguf import convert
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
    found = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(session._context, -1), expected.shape)
    assert np.corrcoef(expected, found)[0, 1] > 0.9  # Below 0.7 with the rotation or the scaling wrong.


def test_a_tokenizer_that_llama_cpp_cannot_match_is_refused(tmp_path):
    from tokenizers.normalizers import Lowercase

    tokenizer = byte_level_tokenizer()
    tokenizer.normalizer = Lowercase()
    with pytest.raises(Trouble, match="splits text"):
        convert(llama_folder(tmp_path / "llama", tokenizer=tokenizer), tmp_path / "out.gguf")
