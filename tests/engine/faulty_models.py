"""Model workers that fail as a bad graphics driver makes them fail, or that report a card of some size."""

import os
import time

from models.chat import session
from models.chat.session import Chat
from models.hardware import Hardware, Placement, Speed


class DiesOnGpu(Chat):
    def __init__(self, device, stopped):
        with open(os.environ["STARTS_LOG"], "a") as log:
            print(device, file=log)
        if device != "cpu":
            os._exit(134)
        super().__init__(device, stopped)


class DiesEverywhere(DiesOnGpu):
    def generate(self, *_):
        os._exit(134)


class DiesOnGpuMidAnswer(Chat):
    def generate(self, *args):
        if self._gpu:
            yield "The"
            os._exit(134)
        yield from super().generate(*args)


class NoCard(Chat):
    place = Placement("", 0, 25)

    def load(self, model):
        return self.place


class FullCard(NoCard):
    place = Placement("Test card", 0, 25)


class SmallCard(NoCard):
    place = Placement("Test card", 4, 25)


class LargeCard(NoCard):
    place = Placement("Test card", 25, 25)


class Integrated(Chat):
    """Places the model as on a real GPU, which is timed at GPU_SPEED beside a CPU at 200."""

    def load(self, model):
        speed = Speed(200, 2, gpu=float(os.environ["GPU_SPEED"]))
        session.measured = lambda: Hardware(2, 16 << 30, "Vulkan", 8 << 30, speed=speed)
        session.free_gpu_memory = lambda: ("Built in", 8 << 30)
        return super().load(model)


class LoadsWhenLet(Chat):
    def _session(self, model):
        with open(os.environ["STARTS_LOG"], "a") as log:
            print(os.getpid(), file=log)
        while not os.path.exists(os.environ["STARTS_LOG"] + "-go"):
            time.sleep(0.02)
        return super()._session(model)
