"""Keeps the Hugging Face libraries from drawing progress bars, which are the front ends' business."""

import threading

import tqdm
from huggingface_hub.utils import disable_progress_bars


def hide_progress_bars() -> None:
    disable_progress_bars()
    # Even a hidden bar takes a semaphore of the system's, which a worker that is ended would be reported as leaking.
    tqdm.tqdm.set_lock(threading.RLock())
