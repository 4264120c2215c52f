"""The model's loop on a thread of its own, as a feed of a campaign."""

from __future__ import annotations

import contextlib
import math
import os
import queue
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from qfuzz import corpus
from qfuzz.campaign.events import GivenCase
from qfuzz.campaign.options import RunOptions
from qfuzz.crashes.bucket import short_hash
from qfuzz.generators.llm.examples import Shelf
from qfuzz.generators.llm.intake import COUNTS, Exchange, Intake
from qfuzz.generators.llm.loop import CONDENSE, Loop, Stopped
from qfuzz.generators.llm.openqasm import OpenQasm
from qfuzz.generators.llm.python import SdkPython
from qfuzz.llm.aim import UnmetNames, focus_on_diff, read_focus
from qfuzz.llm.claims import mean_the_same
from qfuzz.llm.languages import LANGUAGES, request_for
from qfuzz.llm.records import Crashes, load_exchanges, save_exchange
from qfuzz.llm.summary import summary_line
from qfuzz.program.errors import UsageError, unknown_name
from qfuzz.program.form import Program
from qfuzz.store.corpus import USER, Seeds, load_seeds
from qfuzz.store.database import Store
from qfuzz.store.facts import SEED, FeedStatus, feed_statuses
from qfuzz.store.origins import source_of
from qfuzz.store.tally import Tally
from qfuzz.targets.masking import mask
from qfuzz.targets.request import TargetRequest, requests_for

OPENAI_URL = "https://api.openai.com/v1"
MOST_WAITING = 20  # programs; past this the model is not asked, so that no tokens go on what is never compiled
IN_FLIGHT = 4
READ_CORPUS_EVERY = 5.0
FULL_ROUND_EVERY = 15.0  # CPU seconds of the campaign


def is_usual_address(url: str) -> bool:
    """Whether the key would go there if no address were given."""
    return url.rstrip("/") == (os.environ.get("OPENAI_BASE_URL") or OPENAI_URL).rstrip("/")


@dataclass(frozen=True)
class LlmOptions:
    """`tokens` is this run's budget. `replay` is a campaign whose stored replies stand in for the model.

    The key is not sent to a `url_from_settings`, since that file may be a stranger's.
    """

    url: str | None = None
    model: str | None = None
    language: str | None = None  # by default OpenQASM, and for Fuzz4All the Python that it was published with
    focus: str | None = None
    tokens: int | None = None
    replay: Path | None = None
    url_from_settings: bool = False
    requests: int | None = None  # in flight at once


class LlmFeed:
    name = "llm"
    joins_corpus = True

    def __init__(self, options: LlmOptions, run: RunOptions) -> None:
        if options.replay is not None and (options.url or options.model or options.tokens):
            raise UsageError("--llm-replay asks no model, so it takes no --llm-url, --llm-model or --llm-tokens")
        if options.replay is None and run.deterministic:
            raise UsageError("a model's replies do not repeat; with --deterministic, use --llm-replay")
        self._language = options.language or ("qiskit" if run.method else "qasm")
        self._options, self._run = options, run
        self._deadline = time.monotonic() + (run.seconds or math.inf)
        self._stored = [] if options.replay is None else load_exchanges(options.replay)
        self._languages = list(dict.fromkeys(exchange.language for exchange in self._stored)) or [self._language]
        for language in self._languages:
            if language not in LANGUAGES:
                raise unknown_name("--llm-language", language, LANGUAGES, f"use {', '.join(LANGUAGES)}")
        self.repeats = 0
        self._ready = queue.Queue[tuple[str, Program | GivenCase]](0 if run.deterministic else MOST_WAITING)
        self._stop, self._closing = threading.Event(), contextlib.ExitStack()
        self._thread: threading.Thread | None = None
        self._loop: Loop | None = None
        self._model = self._ended = ""
        self._read_up_to = self._read_at = 0.0
        self._next_full_round = 0.0

    def start(self, store: Store, seeds: Seeds) -> None:
        self._store, self._crashes = store, Crashes(store.folder)
        self._earlier = dict(feed_statuses(store).get(self.name, FeedStatus("", {})).details)
        requests = requests_for(self._run.targets, self._run.passes, self._run.target_options)
        try:
            focus = None if self._options.focus is None else read_focus(self._options.focus, requests, self._deadline)
            # A settings file may be a stranger's, and is not to have a diff sent to its own address.
            if focus is None and self._run.changed and not self._options.url_from_settings:
                focus = focus_on_diff(self._run.changed)
            self._opened = {name: LANGUAGES[name](requests, self._closing, self._deadline) for name in self._languages}
            language = self._opened[self._languages[0]]
        except TimeoutError:
            focus, language, self._ended = None, OpenQasm(), "the time ended before its targets were ready"
        self._intake = Intake(language, mean_the_same, self._deliver, self._crashes.keep, focus)
        self._intake.continue_from(self._earlier)
        if self._ended:
            return
        work = self._replay if self._stored else self._connect(requests).run
        for program in corpus.shipped():
            self._intake.know(program, Shelf.SEED)
        self._read_corpus()
        self._thread = threading.Thread(target=self._work, args=[work], name=self.name, daemon=True)
        self._thread.start()
        if self._run.deterministic:
            self._thread.join()

    def _connect(self, requests: list[TargetRequest]) -> Loop:
        from qfuzz.generators.llm.client import Endpoint, Patience  # a replay does not even load the client

        url = self._options.url or os.environ.get("OPENAI_BASE_URL") or None
        trusted = not self._options.url_from_settings or is_usual_address(url or "")
        patience = Patience(start=min(Patience.start, max(1.0, (self._deadline - time.monotonic()) / 2)))  # 2 requests
        endpoint = Endpoint(url, self._options.model, os.environ.get("OPENAI_API_KEY"), patience, trusted)
        self._closing.callback(endpoint.close)
        intake, tokens = self._intake, self._options.tokens
        intake.spend(probe := endpoint.check(tokens))
        self._model = endpoint.model
        if intake.focus is not None:
            intake.focus = replace(intake.focus, text=mask(endpoint.redact(intake.focus.text)))
        earlier = self._earlier.get("focus") or {}
        unmet = UnmetNames(self._store.folder, request_for(self._language, requests), self._deadline)
        self._loop = Loop(
            endpoint,
            intake,
            partial(save_exchange, self._store.folder),
            random.Random(f"{SEED.load(self._store)} {intake.counts['replies']}"),
            self._stop,
            tokens and tokens - probe.prompt_tokens - probe.reply_tokens,
            earlier.get("prompt") if earlier.get("id") == self._focus_id() else None,
            in_flight=self._options.requests or IN_FLIGHT,
            next_aim=unmet if isinstance(intake.language, SdkPython) else lambda rng: "",
        )
        return self._loop

    def _focus_id(self) -> str | None:
        focus = self._intake.focus
        return None if focus is None else short_hash(focus.text, self._language)

    def _replay(self) -> None:
        for exchange in self._stored:
            if self._stop.is_set():
                return
            self._take_stored(exchange)
        raise Stopped("every stored reply is replayed")

    def _take_stored(self, exchange: Exchange) -> None:
        if exchange.strategy != CONDENSE:
            self._intake.language = self._opened[exchange.language]
            self._intake.take(exchange)

    def _work(self, work: Callable[[], None]) -> None:
        """Whatever ends the loop, the campaign goes on and its summary gives the cause."""
        try:
            work()
        except Exception as error:
            expected = isinstance(error, Stopped | UsageError | OSError)
            if not self._stop.is_set():
                self._ended = str(error) if expected else f"a fault in qfuzz itself, {error!r}"

    def _deliver(self, origin: str, program: Program | GivenCase) -> None:
        while not self._stop.is_set():
            with contextlib.suppress(queue.Full):
                return self._ready.put((origin, program), timeout=0.2)

    def poll(self) -> list[tuple[str, Program | GivenCase]]:
        if time.monotonic() - self._read_at > READ_CORPUS_EVERY and not self._stored:
            self._read_corpus()
        ready = [self._ready.get() for _ in range(self._ready.qsize())]
        if self._run.method:
            self.repeats = 1
        elif ready and not self._run.deterministic:
            self.repeats = int(sum(isinstance(item, Program) for _, item in ready) == 1 and self._full_round_is_due())
        return ready

    def _full_round_is_due(self) -> bool:
        """A costly program deserves every pass, but a fast model must leave the other generators their time."""
        if self._run.generators == (self.name,):
            return True
        spent = Tally.load(self._store).cpu_seconds
        if due := spent >= self._next_full_round:
            self._next_full_round = spent + FULL_ROUND_EVERY
        return due

    def _read_corpus(self) -> None:
        """What the campaign itself put in its corpus came from a finding, or reached something new."""
        at_start, self._read_at = self._thread is None, time.monotonic()
        for seed in load_seeds(self._store, self._read_up_to):
            self._read_up_to, source = seed.added_at, source_of(seed.origin)
            if at_start or source != self.name:
                shelf = {USER: Shelf.SEED, self.name: Shelf.WRITTEN}.get(source, Shelf.NEW_BEHAVIOUR)
                self._intake.know(seed.program, shelf)

    @property
    def exhausted(self) -> bool:
        return self._thread is not None and not self._thread.is_alive() and self._ready.empty()

    def status(self) -> FeedStatus:
        loop, focus = self._loop, self._intake.focus
        status: dict[str, Any] = {name: self._intake.counts[name] for name in COUNTS}
        status |= {
            "model": self._model or None,
            "language": "+".join(self._languages),
            "tokens": status["prompt_tokens"] + status["reply_tokens"],
            "validity": round(status["valid"] / status["replies"], 3) if status["replies"] else None,
            "crashes": len(self._crashes),
            "focus": focus and {"name": focus.label, "id": self._focus_id(), "prompt": loop and loop.aim},
            "unavailable": (loop and loop.trouble) or None,
            "last_failure": (loop and loop.last_failure) or None,
            "stopped": self._ended or None,
        }
        return FeedStatus(summary_line(status), status)

    def gaps(self, tally: Tally, targets: int, policy: object) -> list[str]:
        """A run that was asked for a model's programs has not done its work without one."""
        if any(self._intake.counts[name] > self._earlier.get(name, 0) for name in ("valid", "cases")):
            return []
        cause = self._ended or (self._loop and self._loop.last_failure)
        return ["the model gave no valid program" + (f" ({cause})" if cause else "")]

    def close(self) -> None:
        self._stop.set()
        self._closing.close()
        if self._thread is not None:
            self._thread.join(0.2)  # a request under way is abandoned
