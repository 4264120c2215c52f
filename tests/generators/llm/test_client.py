import email.utils
import time
from contextlib import closing

import pytest

from qfuzz.generators.llm.chat import Prompt, Rejected, TooLong, Unavailable
from qfuzz.generators.llm.client import Endpoint, Patience
from qfuzz.program.errors import UsageError
from support.llm_server import MODEL, Answer, LlmServer, completion, failure

KEY = "sk-test-0123456789abcdef"
PROMPT = Prompt(("first", "second", "third"), grammar='root ::= "x"')


def ask(answer, **options):
    with LlmServer([answer]) as server, closing(Endpoint(server.url, MODEL, KEY, **options)) as endpoint:
        return endpoint.ask(PROMPT)


def test_a_request_carries_the_turns_the_grammar_and_the_key():
    with LlmServer(["text"], key=KEY) as server:
        endpoint = Endpoint(server.url, None, KEY)
        endpoint.check()
        reply = endpoint.ask(PROMPT, most_tokens=None)
    (request,) = server.requests
    assert [message["role"] for message in request["messages"]] == ["user", "assistant", "user"]
    assert (request["model"], request["grammar"], request["max_tokens"]) == (MODEL, PROMPT.grammar, 256)
    assert (reply.text, reply.prompt_tokens, reply.reply_tokens) == ("text", 100, 50)


@pytest.mark.parametrize(
    ("serving", "model", "path", "message"),
    [
        ({"key": "another"}, MODEL, "/v1", "rejects OPENAI_API_KEY"),
        ({"key": "another"}, None, "/v1", "rejects OPENAI_API_KEY"),
        ({}, MODEL, "/wrong", "most end in /v1"),
        ({}, "typo", "/v1", "no model 'typo'; it serves recorded"),
        ({"models": ("a", "b")}, "typo", "/v1", "no model 'typo'"),
        ({"models": ("a", "b")}, None, "/v1", "--llm-model; it serves a, b"),
        ({"vet": lambda _: Answer(body="<html>")}, MODEL, "/v1", "not an OpenAI-compatible"),
        ({"vet": lambda _: failure(400, "no such model")}, MODEL, "/v1", "no such model"),
        ({"vet": lambda _: failure(429, "pay up", "insufficient_quota")}, MODEL, "/v1", "credit: pay up"),
    ],
)
def test_a_wrong_set_up_is_a_clear_error_at_the_start(serving, model, path, message):
    with LlmServer(**serving) as server, pytest.raises(UsageError, match=message) as raised:
        Endpoint(server.url.replace("/v1", path), model, KEY).check()
    assert KEY not in str(raised.value)


def test_a_closed_port_is_named_without_the_password_in_its_url():
    with LlmServer() as server:
        pass
    with pytest.raises(UsageError, match=f"cannot reach {server.url} ") as raised:
        Endpoint(server.url.replace("//", "//me:secret@"), MODEL, None).check()
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("url", "key", "message"),
    [
        (None, None, "needs --llm-url"),
        ("127.0.0.1:80", None, "must be like"),
        ("http://127.0.0.1:port/v1", None, "must be like"),
        ("http://127.0.0.1/v1", "sk-broken\nin-two", "characters that no key has"),
    ],
)
def test_bad_settings_are_refused_before_any_request(url, key, message):
    with pytest.raises(UsageError, match=message):
        Endpoint(url, MODEL, key)


def test_a_busy_server_does_not_prevent_the_start():
    with LlmServer(vet=lambda _: failure(503, "loading")) as server:
        assert Endpoint(server.url, MODEL, KEY).check().text == ""


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        (failure(429, retry_after="7"), 7),
        (failure(429, retry_after="soon"), None),
        (failure(500), None),
        (Answer(502, "<html>Bad Gateway</html>"), None),
        (Answer(body={"choices": "nonsense"}), None),
        (Answer(body='{"choices": [', headers={"Content-Length": 500}), None),
    ],
)
def test_passing_failures(answer, wait):
    with pytest.raises(Unavailable) as raised:
        ask(answer)
    assert raised.value.wait == wait


def test_retry_after_may_be_a_date():
    with pytest.raises(Unavailable) as raised:
        ask(failure(429, retry_after=email.utils.formatdate(time.time() + 1000, usegmt=True)))
    assert 900 < raised.value.wait <= 1000


def test_a_stalled_request_times_out():
    with pytest.raises(Unavailable, match="timed out"):
        ask(Answer(stall=True), patience=Patience(reply=0.05))


def test_odd_replies_are_read():
    assert ask(completion(None, refusal="I cannot")).refused
    assert ask(completion("", "content_filter")).refused
    assert ask(Answer(body={"choices": []})).text == ""
    parts = ask(completion([{"type": "text", "text": "x" * 30}], "length", usage=None))
    assert (parts.text, parts.cut_off, parts.reply_tokens) == ("x" * 30, True, 256)
    assert ask(completion("x" * 30, usage=None, reasoning_content="y" * 60)).reply_tokens == 30


def test_the_key_is_taken_out_of_whatever_the_server_says():
    assert ask(f"// {KEY}").text == "// [key]"
    with pytest.raises(Unavailable, match=r"upstream refused \[key\]"):
        ask(failure(500, f"upstream refused {KEY}"))


@pytest.mark.parametrize("names_it", [True, False])
def test_rejected_parameters_are_left_out_from_then_on(names_it):
    rejections = []

    def vet(request):
        for name in ("max_tokens", "temperature", "grammar"):
            if name in request:
                rejections.append(name)
                return failure(400, f"Unsupported parameter: {name}" if names_it else "Bad request")

    with LlmServer(["one", "two"], vet=vet) as server:
        endpoint = Endpoint(server.url, MODEL, KEY)
        assert endpoint.ask(PROMPT).text == "one"
        rejections.clear()
        assert endpoint.ask(PROMPT).text == "two"
    assert not rejections and not endpoint.takes_grammar
    assert server.requests[-1]["max_completion_tokens"] > 0
    assert ["stop" in request for request in server.requests] == [False, True]


@pytest.mark.parametrize(("message", "kind"), [("prompt flagged", Rejected), ("exceeds the context size", TooLong)])
def test_one_rejected_prompt_costs_no_parameter(message, kind):
    with LlmServer(then=failure(400, message)) as server:
        endpoint = Endpoint(server.url, MODEL, KEY)
        with pytest.raises(kind):
            endpoint.ask(PROMPT)
    assert not endpoint.refused


def test_a_model_that_reasons_gets_room_to_answer():
    with LlmServer([completion("", "length"), completion("<think>well", "length"), "done"]) as server:
        endpoint = Endpoint(server.url, MODEL, KEY)
        for _ in range(3):
            endpoint.ask(PROMPT)
    assert [request["max_tokens"] for request in server.requests] == [256, 1024, 4096]
