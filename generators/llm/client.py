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
from urllib.parse import parse_qsl, urlsplit

import openai

from qfuzz.generators.llm.chat import OverBudget, Prompt, Rejected, Reply, TooLong, Unavailable
from qfuzz.generators.llm.salvage import without_reasoning
from qfuzz.program.errors import UsageError

PROBE_ALLOWANCE, FIRST_ALLOWANCE, LARGEST_ALLOWANCE = 16, 256, 16_384  # tokens in one reply
LONGEST_REPLY = 20_000  # characters
SHORTEST_SECRET = 8  # a shorter key is a placeholder, and hiding it would garble programs
_LIMITS = ("max_tokens", "max_completion_tokens")
_OPTIONAL = ("grammar", "stop", "temperature", *_LIMITS)
_TOO_LONG = re.compile(r"context.{0,20}(length|size|window)|too long|too large|max_model_len", re.IGNORECASE)
_RAN_OUT = re.compile(r"(limit|max_\w*tokens) (was|has been) reached", re.IGNORECASE)
_STARTS_WITH_CODE = re.compile(r"\s*(```|OPENQASM|from \w|import \w)")


class _RanOut(Exception):
    """The server's way to say that the whole allowance went on reasoning."""


@dataclass(frozen=True)
class Patience:
    """Seconds to wait for an answer."""

    start: float = 15
    reply: float = 300


class Endpoint:
    """`url` None is the client's own default. A failure that waiting cannot mend raises `UsageError`.

    An address that is not `trusted` is sent neither the key nor the other headers that the environment sets.
    """

    def __init__(
        self,
        url: str | None,
        model: str | None,
        key: str | None,
        patience: Patience | None = None,
        trusted: bool = True,
    ) -> None:
        self._key, self._trusted = (key or "").strip(), trusted
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError("OPENAI_API_KEY holds characters that no key has")
        if url is None and not self._key:
            raise UsageError("--generator llm needs --llm-url (or OPENAI_BASE_URL), or else OPENAI_API_KEY")
        if url is not None and not _is_web_address(url):
            raise UsageError("the model's URL must be like http://127.0.0.1:8080/v1")
        self._patience = patience or Patience()
        base, _, query = (url or "").partition("#")[0].partition("?")
        self._client = openai.OpenAI(
            base_url=base or None,
            api_key=(trusted and self._key) or "none",
            max_retries=0,
            default_query=dict(parse_qsl(query, keep_blank_values=True)),
            http_client=None if trusted else openai.DefaultHttpxClient(event_hooks={"request": [_make_anonymous]}),
        )
        parts = urlsplit(str(self._client.base_url))
        self.place = self.redact(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}")
        self.model = model or ""
        self.refused: frozenset[str] = frozenset()  # parameters that this model does not take
        self._allowance = self._largest_taken = FIRST_ALLOWANCE
        self._reasons: bool | None = None  # unknown until a reply shows it
        self._excess = 0  # tokens kept in reserve, since a request has cost more than was foreseen

    def redact(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text

    @property
    def takes_grammar(self) -> bool:
        return "grammar" not in self.refused

    def check(self, most_tokens: int | None = None) -> Reply:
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
            return self._negotiate(
                Prompt(("Say OK.",), wants_code=False), PROBE_ALLOWANCE, most_tokens, self._patience.start
            )
        except OverBudget:
            return Reply("")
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
        reply = self._negotiate(prompt, self._allowance, most_tokens, self._patience.reply)
        # Reasoning that is cut short may have no tag at all, and then shows only as prose where code should be.
        is_prose = prompt.wants_code and self._reasons is None and not _STARTS_WITH_CODE.match(reply.text)
        if reply.cut_off and (self._reasons or is_prose or not reply.text.strip()):
            self._allowance = min(4 * self._allowance, LARGEST_ALLOWANCE)
        elif self._reasons is None and reply.text.strip() and (not reply.cut_off or reply.text.startswith("```")):
            self._reasons = False
        return reply

    def _negotiate(self, prompt: Prompt, allowance: int, budget: int | None, timeout: float) -> Reply:
        """Lowers the allowance and leaves out parameters until the server takes the request, and remembers how."""
        if budget is not None:
            allowance = min(allowance, budget - _most_tokens_in(prompt) - self._excess)
            if allowance < PROBE_ALLOWANCE:
                raise OverBudget
        refused, first = set(self.refused), allowance
        stop = ["```\n\n"] if self._reasons is False else None  # it would fire on a draft inside reasoning too
        while True:
            limit = next((name for name in _LIMITS if name not in refused), _LIMITS[0])
            wanted = {"grammar": prompt.grammar, "stop": stop, "temperature": 1.0, limit: allowance}
            given = {name: value for name, value in wanted.items() if value and name not in refused}
            try:
                reply = self._send(prompt, given, allowance, timeout)
            except Rejected as error:
                suspects = [name for name in _OPTIONAL if name in given]
                named = next((name for name in suspects if name in str(error)), None)
                if isinstance(error, TooLong) or (allowance > self._largest_taken and named in (None, limit)):
                    if allowance <= FIRST_ALLOWANCE // 4:
                        raise
                    allowance = allowance * 3 // 4 if allowance > 4 * FIRST_ALLOWANCE else allowance // 2
                    continue
                if not suspects:
                    raise
                refused.add(named or suspects[0])
                if budget is not None and refused.issuperset(_LIMITS):
                    raise Rejected(f"{error} (and --llm-tokens allows no request without a limit)") from None
            else:
                self.refused, self._largest_taken = frozenset(refused), max(self._largest_taken, allowance)
                if allowance < first:
                    self._allowance = max(allowance, FIRST_ALLOWANCE)
                misjudged = reply.prompt_tokens if reply.prompt_tokens > _most_tokens_in(prompt) else 0
                self._excess = max(self._excess, misjudged + max(0, reply.reply_tokens - allowance))
                return reply

    def _send(self, prompt: Prompt, parameters: dict[str, Any], allowance: int, timeout: float) -> Reply:
        messages: list[Any] = [
            {"role": ("user", "assistant")[index % 2], "content": text} for index, text in enumerate(prompt.turns)
        ]
        at_stake = _most_tokens_in(prompt) + allowance
        try:
            with self._sorted_failures(at_stake):
                answer = self._client.chat.completions.with_raw_response.create(
                    model=self.model, messages=messages, extra_body=parameters, timeout=timeout
                )
        except _RanOut:
            self._reasons = True
            return Reply("", _most_tokens_in(prompt), allowance, cut_off=True)
        try:
            return self._read(json.loads(answer.text), prompt, allowance)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Unavailable("the answer is not a chat completion", garbled=True, at_stake=at_stake) from None

    def _read(self, answer: Any, prompt: Prompt, allowance: int) -> Reply:
        choice = (answer["choices"] or [{}])[0]
        message, usage = choice.get("message") or {}, answer.get("usage") or {}
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text") or "" for part in content)
        reasoning = str(message.get("reasoning_content") or message.get("reasoning") or "")
        text, cut_off = without_reasoning(content), choice.get("finish_reason") == "length"
        if reasoning or text != content or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"):
            self._reasons = True
        if len(text) > LONGEST_REPLY and not cut_off and text.count("```") > 1:
            text = "```".join(["", *text.split("```")[-2:]])  # the answer comes last
        # Without the server's counts, code has about three characters to a token.
        prompt_tokens = int(usage.get("prompt_tokens") or sum(map(len, prompt.turns)) // 3)
        counted = int(usage.get("completion_tokens") or (allowance if cut_off else len(content + reasoning) // 3))
        return Reply(
            self.redact(text)[:LONGEST_REPLY].encode(errors="replace").decode(),
            prompt_tokens,
            max(counted, int(usage.get("total_tokens") or 0) - prompt_tokens),  # some count thinking only in the total
            cut_off=cut_off,
            refused=bool(message.get("refusal")) or choice.get("finish_reason") == "content_filter",
        )

    @contextlib.contextmanager
    def _sorted_failures(self, at_stake: int) -> Iterator[None]:
        try:
            yield
        except openai.APIConnectionError as error:
            was_sent = not type(error.__cause__).__name__.startswith("Connect")
            raise Unavailable(self._cause(error), at_stake=at_stake * was_sent) from None
        except openai.APIStatusError as error:
            status, body = error.status_code, error.body
            detail = self._brief(str(body.get("message", body) if isinstance(body, dict) else body))
            if status == 401:  # its message may quote a part of the key
                raise self._wrong_key() from None
            if status in (402, 403) or "insufficient_quota" in (error.code, error.type):
                raise UsageError(f"{self.place} denies this key access or credit: {detail}") from None
            if status in (404, 405, 501) or status < 400:
                fix = "check --llm-model, and --llm-url (most end in /v1)"
                raise UsageError(f"{self.place} has no model {self.model!r} ({status}: {detail}); {fix}") from None
            if status == 400 and _RAN_OUT.search(detail):
                raise _RanOut from None
            if status == 413 or (status != 429 and _TOO_LONG.search(detail)):
                raise TooLong(detail) from None
            if status in (408, 409, 429) or (status >= 500 and "grammar" not in detail):
                wait = _seconds_until(error.response.headers.get("retry-after", ""))
                raise Unavailable(f"HTTP {status}: {detail}", wait) from None
            raise Rejected(detail) from None

    def _wrong_key(self) -> UsageError:
        if not self._trusted:
            fix = "name it with --llm-url or OPENAI_BASE_URL"
            return UsageError(f"{self.place} needs a key, and none is sent to an address from a settings file; {fix}")
        return UsageError(f"{self.place} " + ("rejects OPENAI_API_KEY" if self._key else "needs OPENAI_API_KEY"))

    def _cause(self, error: openai.APIConnectionError) -> str:
        return "timed out" if isinstance(error, openai.APITimeoutError) else self._brief(str(error.__cause__ or error))

    def _brief(self, text: str) -> str:
        return "".join(letter for letter in " ".join(self.redact(text).split())[:200] if letter.isprintable())

    def close(self) -> None:
        self._client.close()


def _make_anonymous(request: Any) -> None:
    """Only a login in the address itself is kept."""
    for name, value in list(request.headers.items()):
        is_login = name == "authorization" and request.url.userinfo and value.startswith("Basic ")
        if not (is_login or name.startswith(("host", "accept", "content-", "user-agent", "x-stainless-"))):
            del request.headers[name]


def _most_tokens_in(prompt: Prompt) -> int:
    """Code with many digits comes to two bytes for a token, and each turn has its markers."""
    return sum(len(turn.encode(errors="replace")) // 2 + 8 for turn in prompt.turns)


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
