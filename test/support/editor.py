"""An editor's side of a conversation: buffers, and what a user does in them.

A place in a buffer is named by quoting the text there. In the quote, `‸` marks the cursor and
`«…»` a range; MLIR uses neither. The first match counts, or the first behind `after`.
"""

from support.lsp_client import Client, Json, ProtocolViolation
from support.positions import apply_edits, offsets_of, position_at, range_between

FULL_CAPABILITIES = {
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True},
        "inlayHint": {"refreshSupport": True},
    },
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"documentationFormat": ["markdown"]}},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
    },
    # Without this, opening the viewer would launch a browser.
    "window": {"showDocument": {"support": True}},
}

ERROR = 1
AUTOMATIC = 2


class Buffer:
    def __init__(self, client: Client, uri: str, text: str) -> None:
        self.client = client
        self._diagnostics: dict[int, list[Json]] = {}
        self.uri = uri
        self.text = text
        self.version = 1
        document = {"uri": uri, "languageId": "mlir", "version": self.version, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": document})

    def close(self) -> None:
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})

    def position(self, quote: str, after: str = "") -> Json:
        start = self._find(quote.replace("‸", ""), after)
        return position_at(self.text, start + max(0, quote.find("‸")))

    def line(self, quote: str, after: str = "") -> int:
        return int(self.position(quote, after)["line"])

    def range(self, quote: str, after: str = "") -> Json:
        """Without `«…»`, the range is the whole quote."""
        marked = quote if "«" in quote else f"«{quote}»"
        start = self._find(marked.replace("«", "").replace("»", ""), after)
        return range_between(self.text, start + marked.index("«"), start + marked.index("»") - 1)

    def text_in(self, lsp_range: Json) -> str:
        begin, end = offsets_of(self.text, lsp_range)
        return self.text[begin:end]

    def replace(self, quote: str, new_text: str, after: str = "") -> None:
        self.replace_each([(quote, new_text)], after)

    def replace_each(self, replacements: list[tuple[str, str]], after: str = "") -> None:
        """Makes one new version. Each replacement sees the text that the one before it left."""
        changes = []
        for quote, new_text in replacements:
            place = self.range(quote, after)
            self.text = apply_edits(self.text, [{"range": place, "newText": new_text}])
            changes.append({"range": place, "text": new_text})
        self._send_changes(changes)

    def splice(self, begin: int, end: int, new_text: str) -> None:
        place = range_between(self.text, begin, end)
        self.text = self.text[:begin] + new_text + self.text[end:]
        self._send_changes([{"range": place, "text": new_text}])

    def set_text(self, text: str) -> None:
        self.text = text
        self._send_changes([{"text": text}])

    def diagnostics(self) -> list[Json]:
        """The first set for the current version, which holds every parser and verifier error."""
        if self.version not in self._diagnostics:
            self._diagnostics[self.version] = self.client.take(
                "textDocument/publishDiagnostics",
                lambda params: (params["uri"], params.get("version")) == (self.uri, self.version),
            )["diagnostics"]
        return self._diagnostics[self.version]

    def errors(self) -> list[Json]:
        errors = [found for found in self.diagnostics() if found["severity"] == ERROR]
        return sorted(errors, key=lambda error: offsets_of(self.text, error["range"]))

    def hover(self, quote: str, after: str = "") -> str | None:
        result = self._request_at("hover", self.position(quote, after))
        return str(result["contents"]["value"]) if result else None

    def completions(self, quote: str, after: str = "", **fields: Json) -> dict[str, Json]:
        """The items at a cursor, by label."""
        result = self._request_at("completion", self.position(quote, after), **fields)
        return {item["label"]: item for item in result["items"]}

    def definition(self, quote: str, after: str = "") -> list[Json]:
        return self._ranges(self._request_at("definition", self.position(quote, after)))

    def references(self, quote: str, after: str = "", declaration: bool = True) -> list[Json]:
        context = {"includeDeclaration": declaration}
        position = self.position(quote, after)
        return self._ranges(self._request_at("references", position, context=context))

    def code_actions(self, quote: str, after: str = "") -> dict[str, Json]:
        """The actions that an editor offers by itself at a cursor, by title."""
        position = self.position(quote, after)
        params = {
            "textDocument": {"uri": self.uri},
            "range": {"start": position, "end": position},
            "context": {"diagnostics": [], "triggerKind": AUTOMATIC},
        }
        actions = self.client.request("textDocument/codeAction", params)
        return {action["title"]: action for action in actions or []}

    def ask(self, feature: str, **params: Json) -> Json:
        """Any request of `textDocument/` about this buffer."""
        params["textDocument"] = {"uri": self.uri}
        return self.client.request(f"textDocument/{feature}", params)

    def start_pipeline(self, pipeline: str, **fields: Json) -> int:
        argument = {"uri": self.uri, "pipeline": pipeline, **fields}
        command = {"command": "mlir-lens.applyPipeline", "arguments": [argument]}
        return self.client.start_request("workspace/executeCommand", command)

    def apply_pipeline(self, pipeline: str, **fields: Json) -> Json:
        return self.client.result(self.start_pipeline(pipeline, **fields))

    def open_viewer(self, **fields: Json) -> str:
        command = {"command": "mlir-lens.openViewer", "arguments": [{"uri": self.uri, **fields}]}
        return str(self.client.request("workspace/executeCommand", command)["url"])

    def _find(self, text: str, after: str) -> int:
        return self.text.index(text, self.text.index(after))

    def _send_changes(self, changes: list[Json]) -> None:
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.client.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": changes}
        )

    def _request_at(self, feature: str, position: Json, **fields: Json) -> Json:
        params = {"textDocument": {"uri": self.uri}, "position": position, **fields}
        return self.client.request(f"textDocument/{feature}", params)

    def _ranges(self, locations: list[Json] | None) -> list[Json]:
        if any(location["uri"] != self.uri for location in locations or []):
            raise ProtocolViolation(f"locations outside {self.uri}: {locations}")
        ranges = [location["range"] for location in locations or []]
        return sorted(ranges, key=lambda lsp_range: offsets_of(self.text, lsp_range))


class Editor:
    def __init__(
        self, client: Client, capabilities: Json = FULL_CAPABILITIES, root: str | None = None
    ) -> None:
        self.client = client
        self._buffers: dict[str, Buffer] = {}
        client.handlers["workspace/applyEdit"] = self._apply_edit
        client.handlers["window/showDocument"] = lambda _: {"success": True}
        self.server_capabilities: Json = client.initialize(capabilities, root)["capabilities"]

    def open(self, text: str, uri: str | None = None) -> Buffer:
        """By default the URI names no file, so the server can know the text only from us."""
        uri = uri or f"file:///unsaved/buffer{len(self._buffers)}.mlir"
        self._buffers[uri] = Buffer(self.client, uri, text)
        return self._buffers[uri]

    def run_action(self, action: Json) -> Json:
        command = {key: action["command"][key] for key in ("command", "arguments")}
        return self.client.request("workspace/executeCommand", command)

    def apply(self, workspace_edit: Json) -> None:
        if not self._apply_edit({"edit": workspace_edit})["applied"]:
            raise ProtocolViolation(f"an edit for another version: {workspace_edit}")

    def _apply_edit(self, params: Json) -> Json:
        edits_by_uri = dict(params["edit"].get("changes", {}))
        for change in params["edit"].get("documentChanges", []):
            document = change["textDocument"]
            if document["version"] != self._buffers[document["uri"]].version:
                return {"applied": False, "failureReason": "the document has changed"}
            edits_by_uri[document["uri"]] = change["edits"]
        for uri, edits in edits_by_uri.items():
            self._buffers[uri].set_text(apply_edits(self._buffers[uri].text, edits))
        return {"applied": True}
