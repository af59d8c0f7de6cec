"""Progress and cancellation."""

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.editor import FULL_CAPABILITIES
from support.kernels import kernels
from support.lsp_client import ErrorCode
from support.programs import MLIR_LENS_FAULTY

SHOWS_PROGRESS = {**FULL_CAPABILITIES, "window": {"workDoneProgress": True}}


class LongWork(ServerTest):
    program = MLIR_LENS_FAULTY

    def progress(self, kind, token):
        return self.client.take(
            "$/progress", lambda sent: (sent["value"]["kind"], sent["token"]) == (kind, token)
        )["value"]

    def cancel(self, request):
        self.client.notify("$/cancelRequest", {"id": request})
        error = self.refusal(self.client.result, request)
        self.assertEqual(error.code, ErrorCode.REQUEST_CANCELLED)

    def test_a_slow_command_shows_progress_until_it_is_cancelled(self):
        buffer = self.start_editor(capabilities=SHOWS_PROGRESS).open(TWICE)
        request = buffer.start_pipeline("test-hang")
        begun = self.client.take(
            "$/progress", lambda sent: sent["value"].get("title") == "Running passes"
        )
        self.assertIn(
            {"token": begun["token"]}, self.client.received["window/workDoneProgress/create"]
        )
        self.cancel(request)
        self.progress("end", begun["token"])
        self.assert_still_serves()

    def test_a_token_of_the_client_hears_of_quick_work_too(self):
        buffer = self.open(SQUARE)
        argument = {"uri": buffer.uri, "pipeline": "cse"}
        command = {"command": "mlir-lens.applyPipeline", "arguments": [argument]}
        self.client.request("workspace/executeCommand", {**command, "workDoneToken": 7})
        self.progress("begin", 7)
        self.progress("end", 7)
        self.assertEqual(self.client.received["window/workDoneProgress/create"], [])

    def test_the_analysis_of_a_large_file_shows_progress(self):
        self.start_editor(capabilities=SHOWS_PROGRESS).open(kernels(20_000), "untitled:Big")
        begun = self.client.take(
            "$/progress", lambda sent: sent["value"].get("title") == "Finding bounds in Big"
        )
        self.assertIn(self.progress("report", begun["token"])["percentage"], range(1, 101))

    def test_a_cancelled_query_gives_no_partial_answer(self):
        buffer = self.open(kernels(5000))
        everything = {
            "start": {"line": 0, "character": 0},
            "end": {"line": 10**6, "character": 0},
        }
        params = {"textDocument": {"uri": buffer.uri}, "range": everything}
        self.cancel(self.client.start_request("textDocument/inlayHint", params))
