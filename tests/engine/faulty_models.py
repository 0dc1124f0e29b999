"""Model workers that fail as a bad graphics driver makes them fail."""

import os

from models.chat import Chat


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
