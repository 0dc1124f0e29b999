import os
import threading
import time

import psutil
import pytest

from engine import progress
from engine.processes.workers import Worker, WorkerLost, stop_requested
from models.trouble import Trouble


class Faults:
    def pid(self):
        return os.getpid()

    def die(self):
        os.abort()

    def hang(self):
        time.sleep(600)

    def compute(self, seconds, advancing, rest=0.0):
        until = time.process_time() + seconds
        while time.process_time() < until:
            sum(range(200_000))
            time.sleep(rest)
            if advancing:
                progress.advance()
        return "done"

    def fail(self, kind):
        raise kind("secret words")

    def count(self):
        yield 0
        while not stop_requested():
            time.sleep(0.01)


@pytest.fixture
def worker():
    running = Worker("test worker", "tests.engine.test_workers:Faults")
    yield running
    running.close()


@pytest.mark.parametrize(("method", "message"), [("die", "stopped unexpectedly"), ("hang", "did not respond")])
def test_a_lost_worker_costs_one_job_and_is_replaced(worker, method, message):
    first = worker.call("pid")
    with pytest.raises(WorkerLost, match=message):
        worker.call(method, deadline=3)
    assert not psutil.pid_exists(first)
    assert worker.call("pid") not in (first, os.getpid())


def test_a_deadline_watches_for_lack_of_progress_and_not_for_slowness(worker):
    worker.call("pid")
    assert worker.call("compute", 1.5, True, deadline=1) == "done"
    # As on a busy processor, it gets a small share of the time that passes.
    assert worker.call("compute", 0.3, False, 0.02, deadline=1) == "done"
    with pytest.raises(WorkerLost, match="did not respond"):
        worker.call("compute", 600, False, deadline=1)


def test_trouble_keeps_its_words_and_a_bug_does_not(worker):
    with pytest.raises(Trouble, match="secret words"):
        worker.call("fail", Trouble)
    with pytest.raises(RuntimeError, match="KeyError") as caught:
        worker.call("fail", KeyError)
    assert "KeyError: " not in str(caught.value)


def test_a_stopped_job_leaves_the_process_ready(worker):
    pid, stop = worker.call("pid"), threading.Event()
    for _ in worker.stream("count", stop=stop):
        stop.set()
    assert worker.call("pid") == pid
