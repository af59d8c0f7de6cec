from lsp.server_test import SQUARE, ServerTest
from support.lsp_client import ErrorCode, frame


class BadMessages(ServerTest):
    def setUp(self):
        self.buffer = self.open(SQUARE)

    def error_for(self, body):
        self.client.write(frame(body))
        return self.refusal(self.client.result, None)

    def hover_at(self, uri, line, character):
        position = {"line": line, "character": character}
        params = {"textDocument": {"uri": uri}, "position": position}
        return self.client.request("textDocument/hover", params)

    def test_malformed_json(self):
        for body in [b'{"jsonrpc": "2.0", "id": 7, "meth', b"hello", b"\xff"]:
            with self.subTest(body):
                self.assertEqual(self.error_for(body).code, ErrorCode.PARSE_ERROR)
        self.assert_still_serves()

    def test_json_that_is_no_message(self):
        for body in [b"42", b"[]", b"null"]:
            with self.subTest(body):
                self.assertEqual(self.error_for(body).code, ErrorCode.INVALID_REQUEST)
        self.assert_still_serves()

    def test_deeply_nested_json(self):
        error = self.error_for(b"[" * 100_000 + b"]" * 100_000)
        self.assertIn(error.code, [ErrorCode.PARSE_ERROR, ErrorCode.INVALID_REQUEST])
        self.assert_still_serves()

    def test_unknown_request(self):
        for method in ["textDocument/divine", "$/divine", "mlir-lens/divine"]:
            with self.subTest(method):
                error = self.refusal(self.client.request, method, {"document": self.buffer.uri})
                self.assertEqual(error.code, ErrorCode.METHOD_NOT_FOUND)
        self.assert_still_serves()

    def test_unknown_notification(self):
        self.client.notify("textDocument/didSneeze", {})
        self.assert_still_serves()

    def test_unknown_command(self):
        command = {"command": "mlir-lens.divine", "arguments": [{"uri": self.buffer.uri}]}
        error = self.refusal(self.client.request, "workspace/executeCommand", command)
        self.assertIn("mlir-lens.divine", error.message)

    def test_wrong_parameters(self):
        document = {"uri": self.buffer.uri}
        for method, params in [
            ("textDocument/hover", None),
            ("textDocument/hover", {"textDocument": document}),
            ("textDocument/definition", {"textDocument": document, "position": "top"}),
            ("workspace/executeCommand", {"command": "mlir-lens.applyPipeline"}),
            ("workspace/executeCommand", {"command": "mlir-lens.applyPipeline", "arguments": []}),
        ]:
            with self.subTest(method=method, params=params):
                error = self.refusal(self.client.request, method, params)
                self.assertEqual(error.code, ErrorCode.INVALID_PARAMS)

    def test_notifications_with_wrong_parameters(self):
        self.client.notify("textDocument/didOpen", {"textDocument": 3})
        self.client.notify("textDocument/didChange")
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": "file:///never"}})
        self.assert_still_serves()

    def test_position_past_the_end(self):
        self.assertIsNone(self.hover_at(self.buffer.uri, 1000, 1000))

    def test_request_for_a_closed_document(self):
        self.buffer.close()
        error = self.refusal(self.hover_at, self.buffer.uri, 0, 0)
        self.assertIn(self.buffer.uri, error.message)
        self.assert_still_serves()

    def test_cancelling_a_request_that_is_not_running(self):
        self.client.notify("$/cancelRequest", {"id": 1})
        self.client.notify("$/cancelRequest", {"id": "never sent"})
        self.assert_still_serves()
