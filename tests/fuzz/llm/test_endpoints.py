"""The habits of real services, each imitated on loopback and met by the whole feed."""

import contextlib
import itertools
import time

import pytest

from qfuzz.campaign.options import RunOptions
from qfuzz.generators.llm import loop
from qfuzz.llm.feed import LlmFeed, LlmOptions
from qfuzz.program.errors import UsageError
from qfuzz.store.corpus import Seeds
from qfuzz.store.database import Store
from support.llm_server import Answer, LlmServer, completion, failure

KEY = "sk-test-0123456789abcdef"
DRAFT = "Perhaps:\n```qasm\nno such program\n```\n\nNo. "
ANGLES = itertools.count(1)


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr(loop, "FIRST_WAIT", 0.01)


class Service:
    """Writes `thought` and then a new program, at four characters a token. It keeps to `stop` and bills as it goes."""

    def __init__(
        self, thought="", *, apart=False, context=10**6, too_large="", counts_thought=True, limit="max_tokens"
    ):
        self.thought, self.apart, self.context, self.too_large = thought, apart, context, too_large
        self.counts_thought, self.limit, self.billed = counts_thought, limit, 0

    def __call__(self, request):
        asked = sum(len(message["content"]) for message in request["messages"]) // 3
        limit = request.get(self.limit, 10**5)
        if asked + limit > self.context:
            return failure(400, self.too_large.format(limit))
        program = f'OPENQASM 3;\ninclude "stdgates.inc";\nqubit q;\nh q;\nrx({next(ANGLES) / 8}) q;'
        whole = f"{self.thought}```qasm\n{program}\n```"
        for stop in request.get("stop", ()):
            whole = whole.partition(stop)[0]
        text = whole[: 4 * limit]
        self.billed += asked + len(text) // 4
        thought, content = (text[: len(self.thought)], text[len(self.thought) :]) if self.apart else ("", text)
        shown = {"reasoning": thought} if self.counts_thought else {}
        answer = completion(content, "stop" if text == whole else "length", **shown)
        counted = len(text if self.counts_thought else content) // 4
        answer.body["usage"] = {
            "prompt_tokens": asked,
            "completion_tokens": counted,
            "total_tokens": asked + len(text) // 4,
        }
        return answer


def feed_from(server, folder, suffix="", programs=10**6, **options):
    """The feed's status once it has stopped, or has given so many programs."""
    feed, deadline = (
        LlmFeed(LlmOptions(server.url + suffix, requests=1, **options), RunOptions(folder)),
        time.monotonic() + 120,
    )
    with server, Store(folder, create=True) as store, contextlib.closing(feed):
        feed.start(store, Seeds(store))
        while not feed.exhausted and feed.status().details["programs"] < programs:
            assert time.monotonic() < deadline
            feed.poll()
            time.sleep(0.02)
    return feed.status().as_json() | {"gaps": feed.gaps(None, 1, None)}


def test_spent_credit_stops_the_feed_whichever_field_says_so(tmp_path):
    spent = Answer(429, {"error": {"message": "no credit", "type": "insufficient_quota", "code": "balance_exhausted"}})
    status = feed_from(LlmServer(then=spent), tmp_path)
    assert "credit: no credit" in status["stopped"]
    assert status["gaps"] == [f"the model gave no valid program ({status['stopped']})"]


def test_a_model_that_fails_when_its_limit_is_reached_keeps_the_limit(tmp_path):
    service = Service("hm. " * 400, apart=True, limit="max_completion_tokens")

    def vet(request):
        if "max_tokens" in request:
            return failure(400, "Unsupported parameter: 'max_tokens'")
        if (answer := service(request)).body["choices"][0]["finish_reason"] == "length":
            return failure(400, "Could not finish the message because max_tokens or model output limit was reached.")
        return answer

    status = feed_from(LlmServer(vet=vet), tmp_path, tokens=5000)
    assert service.billed <= 5000 and status["programs"] >= 2 and "budget" in status["stopped"]
    assert not status["gaps"]


@pytest.mark.parametrize("tokens", [1, 60, 1000, 3500, 9000])
def test_the_budget_bounds_prompts_replies_and_thinking_that_only_the_total_counts(tmp_path, tokens):
    service = Service("hm. " * 700, apart=True, counts_thought=False)
    status = feed_from(LlmServer(vet=service), tmp_path, tokens=tokens)
    assert tokens - 1500 < service.billed == status["tokens"] <= tokens


def test_a_server_that_overruns_the_limit_is_not_asked_for_what_it_may_overrun(tmp_path):
    service = Service("hm. " * 3000, apart=True, limit="ignored")
    assert feed_from(LlmServer(vet=service), tmp_path, tokens=8000)["programs"] == 1
    assert service.billed <= 8000


def test_with_a_budget_no_request_goes_without_a_limit(tmp_path):
    def vet(request):
        return failure(400, "bad request") if request.keys() & {"max_tokens", "max_completion_tokens"} else None

    with pytest.raises(UsageError, match="no request without a limit"):
        feed_from(LlmServer(vet=vet), tmp_path, tokens=1000)


def test_an_answer_that_is_lost_counts_against_the_budget(tmp_path):
    server = LlmServer(then=Answer(body='{"choices": [', headers={"Content-Length": 500}))
    assert "budget" in feed_from(server, tmp_path, tokens=3000)["stopped"]
    assert 0 < sum(request["max_tokens"] for request in server.requests) <= 3000


@pytest.mark.parametrize(
    "words",
    [
        "This model's maximum context length is 4096 tokens. However, you requested {} tokens in the completion.",
        "max_tokens={} cannot be greater than max_model_len=4096",
        "max_tokens: {} > 4096, which is the maximum",
        "Bad request",
    ],
)
def test_an_allowance_beyond_the_context_shrinks(tmp_path, words):
    server = LlmServer(Service("hm. " * 2000, apart=True, context=4096, too_large=words))
    assert feed_from(server, tmp_path, programs=3)["programs"] >= 3
    assert all("max_tokens" in request and "temperature" in request for request in server.requests)


@pytest.mark.parametrize(
    ("thought", "apart"),
    [
        ("Let me see. " * 200 + DRAFT * 6 + "</think>\n", False),
        ((DRAFT + "Let me see. " * 30) * 6 + "</think>\n", False),
        ("<think>" + "Let me see. " * 2500 + "</think>", False),
        ("Let me see. " * 2500, False),
        (DRAFT * 3, True),
    ],
    ids=["no opening tag", "no opening tag, early draft", "long", "long, no tags", "a fence in separate reasoning"],
)
def test_the_answer_after_reasoning_is_found(tmp_path, thought, apart):
    status = feed_from(LlmServer(Service(thought, apart=apart)), tmp_path, programs=3)
    assert status["programs"] >= 3 and status["replies"] - status["valid"] <= 3


def test_a_query_in_the_url_goes_with_every_request(tmp_path):
    server = LlmServer(Service())
    assert feed_from(server, tmp_path, "/?api-version=2025-01-01", programs=1)["programs"]
    assert server.queries == {"api-version=2025-01-01"}


@pytest.mark.parametrize("in_environment", [False, True])
def test_an_address_from_settings_gets_the_key_only_if_the_environment_names_it(tmp_path, monkeypatch, in_environment):
    server = LlmServer(Service())
    monkeypatch.setenv("OPENAI_ORG_ID", "org-mine")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + ("/" if in_environment else "/other"))
    assert feed_from(server, tmp_path, programs=1, url_from_settings=True)["programs"]
    assert [mine in server.headers_seen for mine in (f"Bearer {KEY}", "org-mine")] == [in_environment] * 2
