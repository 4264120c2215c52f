"""Asks any OpenAI-compatible endpoint, and sorts its failures into those that pass and those that last."""

from __future__ import annotations

import contextlib
import email.utils
import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai

from qfuzz.generators.llm.chat import Prompt, Rejected, Reply, TooLong, Unavailable
from qfuzz.program.errors import UsageError

FIRST_ALLOWANCE, LARGEST_ALLOWANCE = 256, 16_384  # tokens in one reply
LONGEST_REPLY = 20_000  # characters
SHORTEST_SECRET = 8  # a shorter key is a placeholder, and hiding it would garble programs
_OPTIONAL = ("grammar", "stop", "temperature", "max_tokens", "max_completion_tokens")
_TOO_LONG = re.compile(r"context.{0,20}(length|size|window)|too long|too large", re.IGNORECASE)


@dataclass(frozen=True)
class Patience:
    """Seconds to wait for an answer."""

    start: float = 15
    reply: float = 300


class Endpoint:
    """`url` None is the client's own default. A failure that waiting cannot mend raises `UsageError`."""

    def __init__(self, url: str | None, model: str | None, key: str | None, patience: Patience | None = None) -> None:
        self._key = (key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("OPENAI_API_KEY holds characters that no key has")
        if url is None and not self._key:
            raise UsageError("--generator llm needs --llm-url (or OPENAI_BASE_URL), or else OPENAI_API_KEY")
        if url is not None and not _is_web_address(url):
            raise UsageError("the model's URL must be like http://127.0.0.1:8080/v1")
        self._patience = patience or Patience()
        self._client = openai.OpenAI(base_url=url, api_key=self._key or "none", max_retries=0)
        parts = urlsplit(str(self._client.base_url))
        self.place = self.redact(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}")
        self.model = model or ""
        self.refused: frozenset[str] = frozenset()  # parameters that this model does not take
        self._allowance = FIRST_ALLOWANCE

    def redact(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text

    @property
    def takes_grammar(self) -> bool:
        return "grammar" not in self.refused

    def check(self) -> Reply:
        """Tries the URL, the key and the model's name with one small request."""
        served = self._served_models()
        if not self.model and len(served) == 1:
            self.model = served[0]
        listing = self._brief(f"; it serves {', '.join(served[:8])}") if served else ""
        if not self.model:
            raise UsageError(f"name one of the models at {self.place} with --llm-model{listing}")
        if len(served) == 1 and self.model not in served[0]:  # a server with one model answers to any name
            raise UsageError(f"{self.place} has no model {self.model!r}{listing}")
        try:
            return self._negotiate(Prompt(("Say OK.",)), 16, self._patience.start)
        except Rejected as error:
            raise UsageError(f"{self.place} does not take requests for {self.model!r}: {error}{listing}") from None
        except Unavailable as error:
            if error.garbled:
                raise UsageError(f"{self.place} is not an OpenAI-compatible endpoint; most end in /v1") from None
            return Reply("")  # busy or still loading

    def _served_models(self) -> list[str]:
        try:
            answer = self._client.models.with_raw_response.list(timeout=self._patience.start)
            return [str(entry["id"]) for entry in json.loads(answer.text)["data"]]
        except openai.APIConnectionError as error:
            raise UsageError(f"cannot reach {self.place} ({self._cause(error)}); check --llm-url") from None
        except openai.AuthenticationError:
            if not self.model:
                raise self._wrong_key() from None
        except (openai.APIStatusError, ValueError, LookupError, TypeError):
            pass  # not every server lists its models, and not every key may read the list
        return []

    def ask(self, prompt: Prompt, most_tokens: int | None = None) -> Reply:
        reply = self._negotiate(prompt, min(self._allowance, most_tokens or self._allowance), self._patience.reply)
        if reply.cut_off and (not reply.text.strip() or reply.text.count("<think>") > reply.text.count("</think>")):
            self._allowance = min(4 * self._allowance, LARGEST_ALLOWANCE)  # it all went on reasoning
        return reply

    def _negotiate(self, prompt: Prompt, most_tokens: int, timeout: float) -> Reply:
        """Leaves out parameters until the server takes the request, and remembers which it had to."""
        refused = set(self.refused)
        while True:
            limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
            wanted = {"grammar": prompt.grammar, "stop": ["```\n\n"], "temperature": 1.0, limit: most_tokens}
            given = {name: value for name, value in wanted.items() if value and name not in refused}
            try:
                reply = self._send(prompt, given, timeout)
            except TooLong:
                raise
            except Rejected as error:
                suspects = [name for name in _OPTIONAL if name in given]
                if not suspects:
                    raise
                refused.add(next((name for name in suspects if name in str(error)), suspects[0]))
            else:
                self.refused = frozenset(refused)
                return reply

    def _send(self, prompt: Prompt, parameters: dict[str, Any], timeout: float) -> Reply:
        messages: list[Any] = [
            {"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(prompt.turns)
        ]
        with self._sorted_failures():
            answer = self._client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, extra_body=parameters, timeout=timeout
            )
        try:
            return self._read(json.loads(answer.text), prompt)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unavailable("the answer is not a chat completion", garbled=True) from None

    def _read(self, answer: Any, prompt: Prompt) -> Reply:
        choice = (answer["choices"] or [{}])[0]
        message, usage = choice.get("message") or {}, answer.get("usage") or {}
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part.get("text") or "" for part in text)
        return Reply(
            self.redact(text)[:LONGEST_REPLY].encode(errors="replace").decode(),
            # Without the server's counts, code has about three characters to a token.
            int(usage.get("prompt_tokens") or sum(map(len, prompt.turns)) // 3),
            int(usage.get("completion_tokens") or len(text) // 3),
            cut_off=choice.get("finish_reason") == "length",
            refused=bool(message.get("refusal")) or choice.get("finish_reason") == "content_filter",
        )

    @contextlib.contextmanager
    def _sorted_failures(self) -> Iterator[None]:
        try:
            yield
        except openai.APIConnectionError as error:
            raise Unavailable(self._cause(error)) from None
        except openai.APIStatusError as error:
            status, body = error.status_code, error.body
            detail = self._brief(str(body.get("message", body) if isinstance(body, dict) else body))
            if status == 401:  # its message may quote a part of the key
                raise self._wrong_key() from None
            if status in (402, 403) or error.code == "insufficient_quota":
                raise UsageError(f"{self.place} denies this key access or credit: {detail}") from None
            if status in (404, 405, 501) or status < 400:
                fix = "check --llm-model, and --llm-url (most end in /v1)"
                raise UsageError(f"{self.place} has no model {self.model!r} ({status}: {detail}); {fix}") from None
            if status == 413 or (status != 429 and _TOO_LONG.search(detail)):
                raise TooLong(detail) from None
            if status in (408, 409, 429) or (status >= 500 and "grammar" not in detail):
                wait = _seconds_until(error.response.headers.get("retry-after", ""))
                raise Unavailable(f"HTTP {status}: {detail}", wait) from None
            raise Rejected(detail) from None

    def _wrong_key(self) -> UsageError:
        return UsageError(f"{self.place} " + ("rejects OPENAI_API_KEY" if self._key else "needs OPENAI_API_KEY"))

    def _cause(self, error: openai.APIConnectionError) -> str:
        return "timed out" if isinstance(error, openai.APITimeoutError) else self._brief(str(error.__cause__ or error))

    def _brief(self, text: str) -> str:
        return "".join(letter for letter in " ".join(self.redact(text).split())[:200] if letter.isprintable())

    def close(self) -> None:
        self._client.close()


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return url.isprintable() and parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _seconds_until(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    if re.fullmatch(r"\d+(\.\d*)?", retry_after):
        return float(retry_after)
    try:
        return max(0.0, email.utils.parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return None
