"""What runs on a Dask worker. Each of its threads drives a qfuzz worker process of its own, as a local run would."""

from __future__ import annotations

import pickle
import threading
from importlib import metadata

from qfuzz.campaign.pools.local import LocalPool

IDLE_SECONDS = 20.0  # after which the hosts go, since a killed coordinator cannot say so

_lock = threading.Lock()
_idle: list[tuple[LocalPool, threading.Timer]] = []


def qfuzz_version() -> str:
    return metadata.version("qfuzz")


def run(payload: bytes) -> bytes:
    """Takes a pickled job with its settings, and gives the pickled result. Dask would search through plain objects."""
    with _lock:
        pool, timer = _idle.pop() if _idle else (LocalPool(1), None)
    if timer is not None:
        timer.cancel()
    pool.submit(*pickle.loads(payload))
    while not (ended := pool.collect(1)):
        pass
    timer = threading.Timer(IDLE_SECONDS, release, [pool])
    timer.daemon = True
    with _lock:
        _idle.append((pool, timer))
    timer.start()
    return pickle.dumps(ended[0][1])


def release(only: LocalPool | None = None) -> None:
    """Ends the idle worker processes, or just this one if it is still idle."""
    with _lock:
        leaving = [entry for entry in _idle if only in (None, entry[0])]
        _idle[:] = [entry for entry in _idle if entry not in leaving]
    for pool, timer in leaving:
        timer.cancel()
        pool.close()
