"""A blocking LSP client over stdio, strict about what the server writes."""

import contextlib
import json
import queue
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import IO, Any

Json = Any

# Only keeps a broken server from blocking the run; nothing is expected to take this long.
TIMEOUT_SECONDS = 90


class ErrorCode(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    SERVER_NOT_INITIALIZED = -32002
    REQUEST_CANCELLED = -32800
    REQUEST_FAILED = -32803


class ErrorReply(Exception):
    """The server refused a request, as the protocol allows."""

    def __init__(self, error: Json) -> None:
        super().__init__(error)
        self.code: int = error["code"]
        self.message: str = error["message"]


class ProtocolViolation(Exception):
    """The server wrote what it must not, fell silent, or ended."""


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def encode(message: Json) -> bytes:
    return frame(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode())


def read_message(stream: IO[bytes]) -> Json:
    """Returns None at the end of the stream."""
    header = stream.readline()
    if not header:
        return None
    name, _, length = header.partition(b": ")
    if name != b"Content-Length" or stream.readline() != b"\r\n":
        raise ProtocolViolation(f"expected a header, but the server wrote {header!r}")
    return json.loads(stream.read(int(length)).decode())


class Client:
    """Reads messages only while it waits for one, so callers need no locks."""

    def __init__(self, command: Sequence[str], log: IO[bytes] | int = subprocess.DEVNULL) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
        )
        assert self.process.stdin and self.process.stdout
        self._to_server = self.process.stdin
        # The answers to the server's requests, by method. The rest are answered with null.
        self.handlers: dict[str, Callable[[Json], Json]] = {}
        # The parameters of the server's requests and notifications, by method, until taken.
        self.received: dict[str, list[Json]] = defaultdict(list)
        self._last_id = 0
        self._unanswered: set[int] = set()
        self._replies: dict[int | None, Json] = {}
        self._inbox: queue.Queue[Json] = queue.Queue()
        threading.Thread(target=self._read_all, args=[self.process.stdout], daemon=True).start()

    def initialize(self, capabilities: Json, root: str | None = None) -> Json:
        params = {"processId": None, "rootUri": root, "capabilities": capabilities}
        result = self.request("initialize", params)
        self.notify("initialized", {})
        return result

    def request(self, method: str, params: Json = None) -> Json:
        return self.result(self.start_request(method, params))

    def start_request(self, method: str, params: Json = None) -> int:
        self._last_id += 1
        self._unanswered.add(self._last_id)
        self._send_call({"id": self._last_id, "method": method}, params)
        return self._last_id

    def result(self, request_id: int | None) -> Json:
        """Waits for a reply. None stands for a request whose id the server could not read."""
        self._read_until(lambda: request_id in self._replies, f"reply {request_id}")
        reply = self._replies.pop(request_id)
        if "error" in reply:
            raise ErrorReply(reply["error"])
        return reply["result"]

    def notify(self, method: str, params: Json = None) -> None:
        self._send_call({"method": method}, params)

    def take(self, method: str, matches: Callable[[Json], bool] = lambda _: True) -> Json:
        """Waits for the server to call `method` with parameters that match, and returns them."""
        calls = self.received[method]
        self._read_until(lambda: any(map(matches, calls)), method)
        return calls.pop(next(index for index, params in enumerate(calls) if matches(params)))

    def write(self, data: bytes) -> None:
        self._to_server.write(data)
        self._to_server.flush()

    def hang_up(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._to_server.close()

    def exit_status(self) -> int:
        return self.process.wait(TIMEOUT_SECONDS)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def _send_call(self, call: Json, params: Json) -> None:
        self.write(encode(call if params is None else {**call, "params": params}))

    def _read_all(self, stream: IO[bytes]) -> None:
        with stream:
            try:
                while (message := read_message(stream)) is not None:
                    self._inbox.put(message)
                self._inbox.put(ProtocolViolation("the server closed its output"))
            except (ProtocolViolation, ValueError) as error:
                self._inbox.put(error)

    def _read_until(self, is_done: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not is_done():
            try:
                message = self._inbox.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                raise ProtocolViolation(f"gave up waiting for {what}") from None
            if isinstance(message, Exception):
                self._inbox.put(message)
                raise message
            self._dispatch(message)

    def _dispatch(self, message: Json) -> None:
        if "method" in message:
            method, params = message["method"], message.get("params")
            self.received[method].append(params)
            if "id" in message:
                handler = self.handlers.get(method)
                result = handler(params) if handler else None
                self.write(encode({"id": message["id"], "result": result}))
        elif message["id"] is None or message["id"] in self._unanswered:
            self._unanswered.discard(message["id"])
            self._replies[message["id"]] = message
        else:
            raise ProtocolViolation(f"a reply to no open request: {message}")
