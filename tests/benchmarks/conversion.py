"""Holds a converted chat model against its original in transformers. docs/models.md gives the result."""

import argparse
import tempfile
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from models.chat.session import Session
from models.convert.to_gguf import write_unquantized

_CONVERSATION = [
    {"role": "system", "content": "Answer from the extract alone."},
    {
        "role": "user",
        "content": "Extract: Members may borrow up to twelve books for three weeks. A loan can be renewed twice, "
        "unless another member has reserved the book. Late books cost £0.25 a day, up to £7.50. Children under "
        "sixteen pay no fines.\n\nMy son is fourteen and his book is ten days late. Does he have to pay, and can "
        "he keep the book for longer?",
    },
]
_ANSWER = (
    "No. Children under sixteen pay no fines, so he owes nothing for the ten days. He can renew the loan twice, "
    "unless another member has reserved the book. An adult would have paid £2.50. Auf Deutsch: Kinder unter "
    "sechzehn Jahren zahlen keine Gebühren."
)


def predictions(gguf: Path) -> tuple[str, list[int], torch.Tensor]:
    """The prompt, its tokens, and the logits after each of them."""
    session = Session(gguf, 0, lambda: False)
    text, tokens = session.template.text(_CONVERSATION, _ANSWER), session.template.tokens(_CONVERSATION, _ANSWER)
    session.context.feed(tokens, predictions=len(tokens))
    logits = torch.stack([torch.tensor(session.context.logits(at)) for at in range(len(tokens))])
    session.close()
    return text, tokens, logits


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.conversion", description=__doc__)
    parser.add_argument("original", type=Path, help="the maker's folder")
    parser.add_argument("installed", type=Path, help="the model.gguf that was made from it")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_unquantized(args.original, Path(folder, "16-bit.gguf"))
        found = {"16 bits": predictions(Path(folder, "16-bit.gguf")), "installed": predictions(args.installed)}
    text, tokens, _ = found["installed"]
    same = AutoTokenizer.from_pretrained(args.original)(text, add_special_tokens=False).input_ids == tokens
    print(f"{len(tokens)} tokens, {'the same as' if same else 'NOT those of'} the maker's tokenizer.")
    with torch.no_grad():
        logits = AutoModelForCausalLM.from_pretrained(args.original)(torch.tensor([tokens])).logits[0]
    expected = logits.float().log_softmax(-1)
    for name, (_, _, ours) in found.items():
        agreed = (ours.argmax(-1) == expected.argmax(-1)).float().mean()
        divergence = (expected.exp() * (expected - ours.log_softmax(-1))).sum(-1).mean()
        print(f"{name}: the same likeliest token at {agreed:.1%} of places; mean KL divergence {divergence:.4f}.")


if __name__ == "__main__":
    main()
