"""A host's side of the protocol, and its limits.

A request is a line of JSON. A reply is a line of five fields: the request's serial number (0 for news of the process
itself), the CPU seconds spent in the call under test, those spent by the host so far, the answer's class, and its
fields as a JSON object. A carriage return marks the line as whole.
"""

from __future__ import annotations

import faulthandler
import json
import os
import resource
import signal
import sys
from collections.abc import Callable

from qfuzz.targets.host.answers import Answer, Reached, Serving, encode
from qfuzz.targets.host.session import Session, cpu_clock

RETIRE_ABOVE_BYTES = 500 << 20


class Server:
    # Exit statuses that a compiler is unlikely to use.
    CLOSED = 113
    RETIRED = 114

    def __init__(self, session: Session, requests: int, replies: int, spent: float, memory: int) -> None:
        self.session, self.spent = session, spent
        self.requests, self.replies = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            hard = resource.getrlimit(resource.RLIMIT_AS)[1]
            resource.setrlimit(resource.RLIMIT_AS, (memory if hard < 0 else min(memory, hard), hard))
        faulthandler.enable()
        # The timer's signal ends the process even inside native code. It gets no handler: one that prints the stack
        # can meet a half-made frame and segfault, which would turn a slow case into a crash.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)

    def serve(self, after_request: Callable[[], None]) -> None:
        self.reply(0, Serving(os.getpid()))
        for line in self.requests:
            request = json.loads(line)
            if request["do"] == "retire":
                os._exit(self.RETIRED)
            self.session.record_reach(request["record"])
            reported: list[str] = []
            for task in request["tasks"]:
                self.session.seconds = 0.0
                signal.setitimer(signal.ITIMER_PROF, request["limit"])
                answer = getattr(self.session, request["do"])(**request["shared"], **task)
                signal.setitimer(signal.ITIMER_PROF, 0)
                if news := self.session.reach.take_news():
                    self.replies.write(f"0 0 0 {encode(Reached(news))}\r\n".encode())
                self.reply(request["serial"], answer)
                reported += news
            if reported:
                self.session.reach.retire(reported)
            after_request()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            if peak > RETIRE_ABOVE_BYTES:
                os._exit(self.RETIRED)
        os._exit(self.CLOSED)

    def reply(self, serial: int, answer: Answer) -> None:
        total = self.spent + cpu_clock() + sum(os.times()[2:4])
        self.replies.write(f"{serial} {self.session.seconds:.6f} {total:.4f} {encode(answer)}\r\n".encode())
        self.replies.flush()
