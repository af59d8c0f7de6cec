"""The page's side of web-ui/src/protocol.ts, over each of its two transports."""

import json
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection
from urllib.parse import parse_qs, quote, urlsplit

from support.lsp_client import TIMEOUT_SECONDS, Client, ErrorReply, Json, ProtocolViolation

MAX_ROWS_PER_REQUEST = 1000


class Refused(Exception):
    """The server answered a request of the page with an error."""


class Page(ABC):
    _state: Json = None

    @abstractmethod
    def request(self, method: str, **params: Json) -> Json:
        ...

    @abstractmethod
    def next_event(self) -> Json:
        ...

    @abstractmethod
    def close(self) -> None:
        ...

    def next_state(self) -> Json:
        match self.next_event():
            case {"event": "state", "data": changes}:
                pass
            case {"event": "cursor", "data": cursor}:
                changes = {"cursor": cursor}
            case {"event": "steps", "data": {"first": first, "steps": ended}}:
                steps = self._state["trace"]["steps"].copy()
                steps[first : first + len(ended)] = ended
                changes = {"trace": {**self._state["trace"], "steps": steps}}
            case event:
                raise ProtocolViolation(f"unknown event: {event}")
        self._state = {**(self._state or {}), **changes}
        return self._state

    def state_where(self, matches: Callable[[Json], object]) -> Json:
        while not matches(state := self.next_state()):
            pass
        return state

    def finished_trace(self, newer_than: Json = None) -> Json:
        outdated_id = newer_than["id"] if newer_than else None
        return self.state_where(
            lambda state: not state["busy"]
            and state["trace"]
            and state["trace"]["id"] != outdated_id
        )["trace"]

    def trace_pipeline(self, pipeline: str) -> Json:
        self.request("setPipeline", pipeline=pipeline)
        done = self.state_where(lambda state: state["pipeline"] == pipeline and not state["busy"])
        return done["trace"]

    def rows(self, trace: Json, step: int) -> list[Json]:
        diff = {"trace": trace["id"], "step": step, "asPrinted": True}
        count = self.request("diff", **diff)["rows"]
        rows = []
        for begin in range(0, count, MAX_ROWS_PER_REQUEST):
            wanted = list(range(begin, min(count, begin + MAX_ROWS_PER_REQUEST)))
            rows += self.request("rows", **diff, rows=wanted)
        return rows

    def text_after(self, trace: Json, step: int) -> str:
        """The right-hand side of a step's diff."""
        sides = [row["after"] for row in self.rows(trace, step) if row["after"]]
        return "".join(line_text(side) + "\n" for side in sides)


def capabilities_of(trace: Json) -> set[str]:
    return {name for name, has in trace["capabilities"].items() if has}


def line_text(side: Json) -> str:
    return "".join(span[0] for span in side["spans"])


class PanelPage(Page):
    """The page in an editor's panel, whose messages travel as LSP requests."""

    def __init__(self, client: Client, document: str) -> None:
        self._client = client
        self._document = document
        self.request("subscribe")

    def request(self, method: str, **params: Json) -> Json:
        params = {"document": self._document, **params}
        try:
            return self._client.request(f"mlir-lens/{method}", params)
        except ErrorReply as error:
            raise Refused(error.message) from error

    def next_event(self) -> Json:
        return self._client.take(
            "mlir-lens/event", lambda event: bool(event["document"] == self._document)
        )

    def close(self) -> None:
        self.request("unsubscribe")


@dataclass(frozen=True)
class Response:
    status: int
    headers: Message
    body: bytes


class Site:
    """The HTTP server behind an address that mlir-lens gave out."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.hostname != "127.0.0.1" or parts.port is None:
            raise ProtocolViolation(f"not a port on loopback: {url}")
        self.port = parts.port
        self.secret = parts.path.strip("/")
        self.document = parse_qs(parts.query)["document"][0]

    def connect(self) -> HTTPConnection:
        return HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_SECONDS)

    def fetch(self, path: str, body: bytes | None = None, **headers: str) -> Response:
        """Sends `path` as it is given: a GET, or with a body a POST."""
        connection = self.connect()
        try:
            if body is None:
                connection.request("GET", path, headers=headers)
            else:
                headers = {"Content-Type": "application/json", **headers}
                connection.request("POST", path, body, headers)
            response = connection.getresponse()
            is_endless = response.headers.get_content_type() == "text/event-stream"
            with response:
                content = b"" if is_endless else response.read()
            return Response(response.status, response.headers, content)
        finally:
            connection.close()


class BrowserPage(Page):
    """The page in a browser, which posts requests and listens to server-sent events."""

    def __init__(self, url: str) -> None:
        self._site = Site(url)
        self._connection = self._site.connect()
        document = quote(self._site.document, safe="")
        self._connection.request("GET", f"/{self._site.secret}/events?document={document}")
        self._events = self._connection.getresponse()

    def request(self, method: str, **params: Json) -> Json:
        body = json.dumps({"document": self._site.document, **params}).encode()
        response = self._site.fetch(f"/{self._site.secret}/api/{method}", body)
        answer = json.loads(response.body)
        if response.status != 200:
            raise Refused(answer["error"])
        return answer

    def next_event(self) -> Json:
        # The server's keep-alive comments would defeat the socket's timeout.
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while time.monotonic() < deadline and (line := self._events.readline().decode()):
            if line.startswith("data:"):
                return json.loads(line.removeprefix("data:"))
        raise ProtocolViolation("no further event came")

    def close(self) -> None:
        self._events.close()
        self._connection.close()


def run_pasted(command: str) -> str:
    """The standard output of a command that is given to a shell in another folder."""
    return subprocess.check_output(["sh"], input=command, cwd="/", encoding="utf-8")
