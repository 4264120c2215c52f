"""BQSKit's own server and worker, inside the calling process. Reproducers carry a copy.

`Compiler()` would start two more processes, on two fixed ports. Here the system picks the ports, the CPU time is this
process's own, nothing can outlive it, and a pass's error arrives with its own class and frames.
"""

from __future__ import annotations

import logging
import selectors
import signal
import socket
import sys
import threading
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from bqskit.compiler import Compiler
from bqskit.runtime import worker
from bqskit.runtime.attached import AttachedServer
from bqskit.runtime.base import RuntimeEmployee
from bqskit.runtime.direction import MessageDirection
from bqskit.runtime.message import RuntimeMessage


def loopback_pair() -> list[Connection]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ends = [socket.create_connection(listener.getsockname()), listener.accept()[0]]
    for end in ends:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if ends[0].getsockname() != ends[1].getpeername():  # what arrives is unpickled
        raise ConnectionError("another process connected to the runtime's port")
    return [Connection(end.detach()) for end in ends]


class WorkerLine:
    """It holds the worker until its new tasks have come back to it, so that tasks always run in the same order."""

    def __init__(self, conn: Connection) -> None:
        self.conn, self.results, self.has_tasks, self.delivered = conn, 0, False, threading.Semaphore(0)

    def send(self, message: Any) -> None:
        if message[0] is RuntimeMessage.ERROR:
            raise
        self.results += message[0] is RuntimeMessage.RESULT
        self.conn.send(message)
        if message[0].name.startswith("SUBMIT"):
            self.delivered.acquire()

    def recv(self) -> Any:
        if self.has_tasks:
            self.delivered.release()
        message = self.conn.recv()
        self.has_tasks = message[0].name.startswith("SUBMIT")
        return sys.exit() if message[0] is RuntimeMessage.SHUTDOWN else message  # or the worker kills its process


class Server(AttachedServer):
    def listen_once(self, ip: str, port: int) -> Connection:
        self.client, conn = loopback_pair()
        return conn

    def spawn_workers(self, *_: Any) -> None:
        conn, other = loopback_pair()
        self.line = WorkerLine(other)
        self.worker = worker._worker = worker.Worker(0, self.line)
        self.employees.append(RuntimeEmployee(conn.recv()[1], conn, 1))
        self.conn_to_employee_dict[conn] = self.employees[0]
        self.sel.register(conn, selectors.EVENT_READ, MessageDirection.BELOW)
        self.step_size = self.total_workers = self.num_idle_workers = 1


class Runtime(Compiler):
    """In place of `Compiler(num_workers=1)`: the same runtime, in this process and on free loopback ports."""

    def __init__(self) -> None:
        interrupt, records, handlers = (
            signal.getsignal(signal.SIGINT),
            logging.getLogRecordFactory(),
            logging.root.handlers[:],
        )
        self.server = Server()
        signal.signal(signal.SIGINT, interrupt)
        logging.setLogRecordFactory(records)
        logging.root.handlers[:] = handlers
        self.conn, self.thread = self.server.client, threading.Thread(target=self.server.run, daemon=True)
        self.thread.start()

    def compile(self, *arguments: Any, **options: Any) -> Any:
        np.random.seed(0)
        task, results = self.submit(*arguments, **options), self.server.line.results
        self.server.line.delivered.acquire()
        while self.server.line.results == results:
            self.server.worker._try_step_next_ready_task()
        return self.result(task)

    def close(self) -> None:
        self.server.terminate_hotline.send(b"\0")
        self.thread.join()
        self.server.worker.incoming_thread.join()
        for end in (self.conn, self.server.line.conn, self.server.terminate_hotline):
            end.close()
