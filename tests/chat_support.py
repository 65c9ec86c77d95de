"""A stand-in for a server with the OpenAI chat protocol, on loopback.

It checks each request, and builds each reply, with the types of the protocol's own client.
"""

import importlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

from click.testing import CliRunner
from openai.types.chat import ChatCompletion
from openai.types.shared import ResponseFormatJSONSchema

from neat.cli.base import app
from neat.text.second_reader.server import ChatServer


@dataclass
class Response:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def completion(content=None, *, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "mock",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050},
    }
    return Response(200, ChatCompletion.model_validate(body).to_dict())


def failure(status, message="No.", code=None, **headers):
    error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
    return Response(status, {"error": error}, {"retry-after-ms": "1", **headers})


def record(reports=(), takes=(), coping=()):
    return {"takes": list(takes), "reports": list(reports), "coping": list(coping)}


def answer(**lists):
    return completion(json.dumps(record(**lists)))


def report(quote, effect, *drugs, **fields):
    flags = dict.fromkeys(("somebody_else", "withdrawal", "passed", "serious"), False)
    return {"quote": quote, "effect": effect, "drugs": drugs, "onset": None, **flags, **fields}


def takes(drug, **fields):
    return {"drug": drug, "dose": None, "stopped": False, "outcome": "not_said", **fields}


def copes(quote, strategy=None, effect=None, outcome="not_said"):
    return {"quote": quote, "strategy": strategy, "effect": effect, "outcome": outcome}


class MockChat(ThreadingHTTPServer):
    """`respond` takes the text of the post and returns a `Response`."""

    def __init__(self, respond=lambda post: answer()):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond, self.requests, self.headers = respond, [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def settings(self, **options):
        return ChatServer(self.url, "mock-7b", **options)

    @property
    def posts(self):
        return [_shown(request)["post"] for request in self.requests]


def _shown(request):
    return json.loads(request["messages"][-1]["content"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(self.headers)
        response = failure(404, "Not found.")
        if self.path == "/v1/chat/completions":
            ResponseFormatJSONSchema.model_validate(request["response_format"])
            response = self.server.respond(_shown(request)["post"])
        body = json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def reader_command(project, *arguments):
    """`neat reader` in this process, which has the client and the network loaded already."""
    importlib.import_module("neat.cli.reader")
    with mock.patch("neat.workflows.jobs.processes.work_in_background"):
        words = ["reader", *map(str, arguments), "--project", str(project.folder)]
        return CliRunner().invoke(app, words)
