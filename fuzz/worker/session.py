"""A worker's open targets, and the CPU clock that covers them."""

from __future__ import annotations

import time
from collections import defaultdict, deque

from qfuzz.store.tally import NO_TARGET, Tally, Version
from qfuzz.targets.request import TargetRequest, open_target
from qfuzz.targets.settings import Case
from qfuzz.targets.target import Target
from qfuzz.worker.guide import Guide

RECYCLE_AFTER = 30.0  # CPU seconds of one host process
HISTORY = 400


class WorkerSession:
    def __init__(self) -> None:
        self._targets: dict[TargetRequest, Target] = {}
        self._histories: dict[TargetRequest, tuple[int, float, deque[Case]]] = {}
        self.guides: defaultdict[TargetRequest, Guide] = defaultdict(Guide)
        self._deadline = float("inf")
        self._settled = self._compilers_settled = 0.0
        self._starting = 0.0
        self._probed: frozenset[TargetRequest] = frozenset()
        self._is_recording = False

    @property
    def deadline(self) -> float:
        """On the monotonic clock. Past it, waiting for a host raises TimeoutError."""
        return self._deadline

    @deadline.setter
    def deadline(self, deadline: float) -> None:
        self._deadline = deadline
        for target in self._targets.values():
            target.host.deadline = deadline

    def target(self, request: TargetRequest) -> Target:
        if request not in self._targets:
            before = self._total()
            self._targets[request] = open_target(request, self._deadline, request in self._probed)
            self._targets[request].host.is_recording = self._is_recording
            self._starting += self._total() - before
        return self._targets[request]

    def record_reach(self, probed: frozenset[TargetRequest], is_on: bool) -> None:
        """Only the targets that are opened from now on can get probes."""
        self._probed, self._is_recording = probed, is_on
        for target in self._targets.values():
            target.host.is_recording = is_on

    def take_reached(self) -> dict[Version, list[str]]:
        reached = defaultdict[Version, list[str]](list)
        for target in self._targets.values():
            reached[Version(target.compiler.name, target.version)] += target.host.take_reached()
        return reached

    def history(self, request: TargetRequest) -> deque[Case]:
        """The latest cases of the target's present process."""
        host = self._targets[request].host
        if request not in self._histories or self._histories[request][0] != host.generation:
            self._histories[request] = host.generation, host.cpu_seconds, deque(maxlen=HISTORY)
        return self._histories[request][2]

    def recycle(self, always: bool) -> None:
        """Replaces the hosts that have served long enough to have leaked."""
        for request, (_, born, history) in list(self._histories.items()):
            host = self._targets[request].host
            if (always and history) or host.cpu_seconds - born > RECYCLE_AFTER:
                host.refresh()
                del self._histories[request]

    def _total(self) -> float:
        """A call that blocks holds its worker as one that spins does, so that time counts too."""
        hosts = (target.host for target in self._targets.values())
        return time.process_time() + sum(host.cpu_seconds + host.blocked_seconds for host in hosts)

    def clock(self) -> float:
        """The CPU seconds of this process and its hosts, without their start-up."""
        return self._total() - self._starting

    def compiler_clock(self) -> float:
        """The CPU seconds inside the calls under test."""
        return sum(target.host.compiler_seconds for target in self._targets.values())

    def settle_clock(self, tally: Tally, purpose: str = "idle") -> None:
        """Counts all CPU since the last call."""
        counts = tally.of[NO_TARGET]
        counts.cpu[purpose if self._settled else "start"] += self.clock() - self._settled
        counts.cpu["start"] += self._starting
        counts.compilers[purpose] += self.compiler_clock() - self._compilers_settled
        self._settled, self._compilers_settled, self._starting = self._total(), self.compiler_clock(), 0.0

    def close(self) -> None:
        for target in self._targets.values():
            target.close()
        self._targets.clear()
        self._histories.clear()
