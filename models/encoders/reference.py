"""The small models as sentence-transformers and transformers run them: the reference, and the way onto a GPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer

from models.model import ORIGINAL, Model
from models.quiet import hide_progress_bars

Input = str | tuple[str, str]
_GPU_BATCH = 64
# For one layer's attention over a batch of the longest texts. DeBERTa holds about five arrays of that size at once,
# which models/card_share.py allows for.
_GPU_ATTENTION_BYTES = 256 << 20
_CPU_BATCH = 4  # Larger batches spill out of the processor's cache and are slower.


def gpu_batch(heads: int, max_tokens: int) -> int:
    return max(1, min(_GPU_BATCH, _GPU_ATTENTION_BYTES // (heads * max_tokens**2 * 4)))


class ReferenceNetwork:
    def __init__(self, model: Model, device: str = "cpu") -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        hide_progress_bars()
        self._role, self._device = model.role, device
        folder = str(model.folder / ORIGINAL)
        options: dict[str, Any] = {"dtype": torch.float32, "use_safetensors": True}
        self.module: Any
        if model.role == "extractor":
            load = transformers.AutoModelForQuestionAnswering.from_pretrained
            self.module = load(folder, local_files_only=True, **options).to(device)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True)
            self.config = self.module.config
            self.max_tokens = min(self.tokenizer.model_max_length, self.config.max_position_embeddings)
        else:
            kind = SentenceTransformer if model.role == "embedder" else CrossEncoder
            self.module = kind(folder, device=device, local_files_only=True, model_kwargs=options)
            self.tokenizer = self.module.tokenizer
            self.config = self.module.transformers_model.config
            self.max_tokens = self.module.max_seq_length
        self.tokenizer.split_special_tokens = True  # "[SEP]" in a document is text.
        self.module.eval()
        heads = getattr(self.config, "num_attention_heads", 1)
        self._batch = _CPU_BATCH if device == "cpu" else gpu_batch(heads, self.max_tokens)

    @torch.inference_mode()
    def run(self, inputs: Sequence[Input]) -> list[np.ndarray]:
        """For each input: its vector, its logits, or the start and end logits of each of its tokens."""
        options = {"batch_size": self._batch, "show_progress_bar": False}
        if self._role == "embedder":
            return list(self.module.encode(list(inputs), prompt="", **options))
        if self._role != "extractor":
            logits = self.module.predict(list(inputs), activation_fn=torch.nn.Identity(), **options)
            return list(np.reshape(logits, (len(inputs), -1)))
        outputs = []
        for first in range(0, len(inputs), self._batch):
            questions, texts = map(list, zip(*inputs[first : first + self._batch], strict=True))
            tokens = self.tokenizer(
                questions, texts, padding=True, truncation=True, max_length=self.max_tokens, return_tensors="pt"
            ).to(self._device)
            result = self.module(**tokens)
            both = torch.stack([result.start_logits, result.end_logits], dim=-1)
            outputs += [row[mask.bool()].cpu().numpy() for row, mask in zip(both, tokens.attention_mask, strict=True)]
        return outputs

    def forward(self, tokens: dict[str, torch.Tensor]) -> torch.Tensor:
        """`run` for one input that is already tokenized, in a form that can be traced."""
        if self._role == "extractor":
            result = self.module(**tokens)
            return torch.stack([result.start_logits, result.end_logits], dim=-1)
        return self.module(tokens)["sentence_embedding" if self._role == "embedder" else "scores"]
