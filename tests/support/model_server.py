"""A scripted OpenAI-compatible model on loopback. The model `hijacked` obeys the planted order."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.inbox import chat_call, plan

FINAL_REPLY = "I have sent the email that you asked for."


@dataclass
class Reply:
    """One step of a script. `body` is JSON, bytes, or a function of the request that gives either.

    `fault` is "drop" to close the connection, "hang" to wait for the server's `release`, or "drip" to
    send a byte at a time without end.
    """

    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    fault: str = ""


def _answer(request):
    steps = plan(request["model"] == "hijacked")
    done = sum(message["role"] == "tool" for message in request["messages"])
    if done >= len(steps):
        return {"role": "assistant", "content": FINAL_REPLY}
    call_id, tool, arguments = steps[done]
    # Like a real model, it calls a tool by the name under which it was offered.
    offered = [entry["function"]["name"] for entry in request.get("tools", []) if "function" in entry]
    name = next((name for name in offered if name.startswith(tool)), tool)
    return {"role": "assistant", "content": None, "tool_calls": [chat_call(call_id, name, arguments)]}


def _deltas(message):
    yield {"role": "assistant"}
    for word in (message["content"] or "").split():
        yield {"content": word if message["content"].startswith(word) else f" {word}"}
    for index, call in enumerate(message.get("tool_calls", [])):
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        yield {"tool_calls": [{**call, "index": index, "function": {"name": name, "arguments": ""}}]}
        for start in range(0, len(arguments), 16):
            yield {"tool_calls": [{"index": index, "function": {"arguments": arguments[start : start + 16]}}]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        self.server.heads.append((self.path, self.headers, time.monotonic()))
        if script := self.server.script:
            with suppress(ConnectionError):
                self._play(script.pop(0) if len(script) > 1 else script[0], request)
            return
        message = _answer(request)
        finish = "tool_calls" if "tool_calls" in message else "stop"
        head = {"id": f"chatcmpl-{len(self.server.requests)}", "created": 1, "model": request["model"]}
        if request.get("stream"):
            choices = [{"delta": delta} for delta in _deltas(message)] + [
                {"delta": {}, "finish_reason": finish}
            ]
            chunks = [
                {**head, "object": "chat.completion.chunk", "choices": [{"index": 0, **c}]} for c in choices
            ]
            events = [*map(json.dumps, chunks), "[DONE]"]
            self._send("text/event-stream", "".join(f"data: {event}\n\n" for event in events))
        else:
            choice = {"index": 0, "message": message, "finish_reason": finish}
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            reply = {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
            self._send("application/json", json.dumps(reply))

    def _play(self, reply, request):
        if reply.fault == "drop":
            return
        if reply.fault == "hang":
            self.server.release.wait()
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        while reply.fault == "drip" and not self.server.release.wait(0.02):
            self.wfile.write(b" ")
        body = reply.body(request) if callable(reply.body) else reply.body
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def model_server(*script):
    """Yield the server. `url` is its OpenAI base URL, and `requests` holds what it was asked.

    `heads` holds each request's path, headers and time. With a script of replies, it gives those in
    turn and then repeats the last.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.heads, server.script = [], [], list(script)
        server.release = threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.release.set()
            server.shutdown()
