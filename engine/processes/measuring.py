"""Has a worker time this computer, which takes a second or two."""

import contextlib

from engine.processes.workers import Worker, WorkerLost
from models.hardware import Hardware, Speed
from models.llama_setup import require_llama
from models.speed import measured, remember, with_speed

GAUGE = "models.chat.gauge:Gauge"


def measure_speed(insist: bool = False, afresh: bool = False) -> Hardware:
    """The hardware with its speed. An earlier figure serves, or with `insist` one with nothing amiss."""
    require_llama()
    hardware = measured()
    known = hardware.speed
    # A card that did not answer then may do so now.
    if known and not afresh and (not insist or (known.undisturbed and (known.gpu or not hardware.gpu))):
        return hardware
    try:
        speed = _measure(hardware.gpu or "cpu")
    except (WorkerLost, RuntimeError):
        if not hardware.gpu:
            raise
        speed = _measure("cpu")  # Where the chat model would end up too.
    if known and not speed.undisturbed and speed.cpu < known.cpu and (known.gpu or not speed.gpu):
        return hardware
    remember(speed)
    return with_speed(speed)


def _measure(device: str) -> Speed:
    with contextlib.closing(Worker("speed test", GAUGE, device)) as worker:
        return worker.call("measure")
