"""A process and all that it started, as Linux's /proc shows them."""

import contextlib
import os
import re
import select
import signal
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from support.lsp_client import TIMEOUT_SECONDS

# A process may end between being listed and being read.
_ENDED = (FileNotFoundError, ProcessLookupError)


def _status_after_name(pid: int) -> list[bytes]:
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()


def descendants(root: int) -> list[int]:
    children = defaultdict(list)
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(*_ENDED):
            children[int(_status_after_name(int(pid))[1])].append(int(pid))
    found = list(children[root])
    for parent in found:
        found += children[parent]
    return found


def tree_memory_bytes(root: int) -> int:
    """Sums proportional set sizes, so that pages which the processes share count once."""
    kibibytes = 0
    for pid in [root, *descendants(root)]:
        with contextlib.suppress(*_ENDED):
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            kibibytes += sum(map(int, re.findall(r"^Pss: +(\d+)", rollup, re.MULTILINE)))
    return kibibytes * 1024


def wait_until_idle(root: int) -> None:
    """Returns once a process tree has used no processor time for a second."""

    def ticks() -> int:
        total = 0
        for pid in [root, *descendants(root)]:
            with contextlib.suppress(*_ENDED):
                total += sum(map(int, _status_after_name(pid)[11:13]))
        return total

    before = None
    while (now := ticks()) != before:
        before = now
        time.sleep(1)


class ProcessHandle:
    """Names one process for good, while its id may pass to another."""

    def __init__(self, pid: int) -> None:
        self._descriptor = os.pidfd_open(pid)

    def wait_for_end(self) -> bool:
        """Returns False if it goes on running."""
        ended, _, _ = select.select([self._descriptor], [], [], TIMEOUT_SECONDS)
        return bool(ended)

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(self._descriptor, signal.SIGKILL)

    def close(self) -> None:
        os.close(self._descriptor)


@contextlib.contextmanager
def workers_of(server: int) -> Iterator[list[ProcessHandle]]:
    """The server's workers as of now. Leaving the context kills any that still run."""
    workers = []
    for pid in descendants(server):
        with contextlib.suppress(ProcessLookupError):
            workers.append(ProcessHandle(pid))
    try:
        yield workers
    finally:
        for worker in workers:
            worker.kill()
            worker.close()
