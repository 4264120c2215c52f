"""An OpenAI-compatible server on loopback, which answers from a script."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

RECORDED = Path(__file__).parents[1] / "fuzz" / "llm" / "recorded"
MODEL = "recorded"


@dataclass
class Answer:
    """A `body` that is a string is sent as it is. With `stall`, nothing is sent until the server stops."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)
    stall: bool = False


def completion(text, finish="stop", usage=(100, 50), **message):
    body = {"choices": [{"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish}]}
    return Answer(body=body | ({"usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}} if usage else {}))


def failure(status, message="failed", code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Answer(status, {"error": {"message": message, "code": code}}, headers)


def recorded(language):
    """What SmolLM2-360M-Instruct answered in a campaign."""
    lines = (RECORDED / language / "llm-replies.jsonl").read_text().splitlines()
    return [
        completion(
            reply["text"], "length" if reply["cut_off"] else "stop", (reply["prompt_tokens"], reply["reply_tokens"])
        )
        for reply in (json.loads(line)["reply"] for line in lines)
    ]


class LlmServer:
    """`script` holds texts and answers, or is a function of the request. `then` answers once they are used up.

    `vet` sees every request first, the start-up probe too, and may answer in the script's place.
    """

    def __init__(self, script=(), *, then=None, vet=lambda request: None, key=None, models=(MODEL,)):
        self.requests, self.keys_seen, self.queries, self.headers_seen = [], set(), set(), set()
        self.used_up, self._stopped = threading.Event(), threading.Event()
        self._script = script if callable(script) else deque(script)
        self._then, self._vet, self._key, self._models = then or Answer(stall=True), vet, key, models
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self._server.handle_error = lambda *_: None  # a client may hang up
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, path, key, request):
        path, _, query = path.partition("?")
        self.keys_seen.add(key)
        self.queries.add(query)
        if self._key is not None and key != self._key:
            return failure(401, f"Incorrect API key provided: {key}")
        if path == "/v1/models":
            return Answer(body={"data": [{"id": name} for name in self._models]})
        if path != "/v1/chat/completions":
            return Answer(404, "<html>Not Found</html>")
        if len(self._models) > 1 and request["model"] not in self._models:
            return failure(404, "The model does not exist")
        if (vetoed := self._vet(request)) is not None:
            return vetoed
        if request["messages"][-1]["content"] == "Say OK.":
            return completion("OK", usage=(8, 2))
        self.requests.append(request)
        if not self._script:
            self.used_up.set()
            return self._then
        answer = self._script(request) if callable(self._script) else self._script.popleft()
        return completion(answer) if isinstance(answer, str) else answer

    def stop(self):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner, body = self.server.owner, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        owner.headers_seen.update(self.headers.values())
        answer = owner.answer(self.path, key, json.loads(body) if body else None)
        if answer.stall:
            owner._stopped.wait()
            return
        is_text = isinstance(answer.body, str)
        data = (answer.body if is_text else json.dumps(answer.body)).encode()
        self.send_response(answer.status)
        headers = {"Content-Type": "text/html" if is_text else "application/json", "Content-Length": len(data)}
        for name, value in (headers | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass
