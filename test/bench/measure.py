"""How time and memory are taken."""

import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable

from support.processes import tree_memory_bytes

SAMPLING_INTERVAL_SECONDS = 0.01
# Work that has taken this long is not repeated: it is slow enough to be steady.
REPETITION_BUDGET_SECONDS = 30


def median_of(timed_run: Callable[[], float], runs: int) -> float:
    seconds: list[float] = []
    while len(seconds) < runs and sum(seconds) < REPETITION_BUDGET_SECONDS:
        seconds.append(timed_run())
    return statistics.median(seconds)


class PeakMemory:
    """Samples a process tree while the context lasts. This slows it, so do not time it too."""

    def __init__(self, root: int) -> None:
        self.bytes = 0
        self._root = root
        self._stop = threading.Event()
        self._sampler = threading.Thread(target=self._sample)

    def __enter__(self) -> "PeakMemory":
        self._sampler.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._stop.set()
        self._sampler.join()

    def _sample(self) -> None:
        while True:
            self.bytes = max(self.bytes, tree_memory_bytes(self._root))
            if self._stop.wait(SAMPLING_INTERVAL_SECONDS):
                return


def peak_bytes_of(command: list[str]) -> int:
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        with PeakMemory(process.pid) as peak:
            if process.wait() != 0:
                raise subprocess.CalledProcessError(process.returncode, command)
    return peak.bytes


def seconds_of(command: list[str]) -> float:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        subprocess.run(command, stdout=log, stderr=log, check=True)
        return time.perf_counter() - start
