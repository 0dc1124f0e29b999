"""Shares an NVIDIA card out. The chat model comes first, and each process of small models takes what is left."""

from models.hardware import Hardware
from models.store.catalogue import MEGABYTE, entries

# By arithmetic, for the default models: 500 MB for a process's CUDA context, its weights in 32 bits, and 1,300 MB to
# work in (see models/encoders/reference.py). First those that a question waits for and that gain the most.
_NEEDS_MB = {"search": 2500, "indexing": 1900, "checking": 4200}
_DESKTOP_MB = 1100  # A chat model's `memory_mb` includes as much.


def on_card(hardware: Hardware) -> dict[str, int]:
    """The processes of small models that run on the card, and the bytes that each may come to hold there."""
    if not hardware.torch_gpu:
        return {}
    # The largest, because the user can choose another chat model while the small ones are loaded.
    kept = max(entry.memory_mb for entry in entries() if entry.role == "chat") if hardware.gpu else _DESKTOP_MB
    spare, shares = hardware.torch_memory - kept * MEGABYTE, {}
    for process, megabytes in _NEEDS_MB.items():
        if megabytes * MEGABYTE <= spare:
            shares[process] = megabytes * MEGABYTE
            spare -= shares[process]
    return shares


def room_for_chat(hardware: Hardware, free: int) -> int:
    """Of the memory that is free now, what the chat model may take: the small models load only when first used."""
    shares = sum(on_card(hardware).values())
    return min(free, (hardware.gpu_memory or hardware.torch_memory) - shares) if shares else free
