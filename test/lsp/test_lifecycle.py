from lsp.server_test import SQUARE, ServerTest
from support.lsp_client import ErrorCode
from support.processes import workers_of
from support.programs import MLIR_LENS_FAULTY
from support.viewer import BrowserPage, PanelPage


class StartAndEnd(ServerTest):
    def test_announces_its_features(self):
        capabilities = self.start_editor().server_capabilities
        self.assertEqual(capabilities["textDocumentSync"]["change"], 2)
        for feature in ["hover", "definition", "references", "codeAction"]:
            self.assertTrue(capabilities[f"{feature}Provider"], feature)
        commands = capabilities["executeCommandProvider"]["commands"]
        self.assertIn("mlir-lens.applyPipeline", commands)
        self.assertIn("mlir-lens.openViewer", commands)

    def test_refuses_requests_before_initialize(self):
        client = self.start_client()
        error = self.refusal(client.request, "textDocument/hover", {})
        self.assertEqual(error.code, ErrorCode.SERVER_NOT_INITIALIZED)
        self.assertIn("capabilities", client.initialize({}))

    def test_refuses_requests_after_shutdown(self):
        buffer = self.open(SQUARE)
        self.assertIsNone(self.client.request("shutdown"))
        self.assertEqual(self.refusal(buffer.hover, "%x").code, ErrorCode.INVALID_REQUEST)

    def test_exit_after_shutdown_succeeds(self):
        self.open(SQUARE)
        self.client.request("shutdown")
        self.client.notify("exit")
        self.assertEqual(self.client.exit_status(), 0)

    def test_exit_without_shutdown_fails(self):
        self.open(SQUARE)
        self.client.notify("exit")
        self.assertEqual(self.client.exit_status(), 1)

    def test_end_of_input_fails(self):
        self.open(SQUARE)
        self.client.hang_up()
        self.assertEqual(self.client.exit_status(), 1)

    def test_an_open_page_does_not_hold_up_the_exit(self):
        page = BrowserPage(self.open(SQUARE).open_viewer(pipeline="cse"))
        self.addCleanup(page.close)
        page.finished_trace()
        self.client.request("shutdown")
        self.client.notify("exit")
        self.assertEqual(self.client.exit_status(), 0)


class Workers(ServerTest):
    program = MLIR_LENS_FAULTY

    def setUp(self):
        """Leaves one worker in a pass that never ends, and another idle."""
        self.buffer = self.start_editor("--time-limit=3600").open(SQUARE)
        self.assert_clean(self.buffer)
        self.page = PanelPage(self.client, self.buffer.uri)
        self.page.request("setPipeline", pipeline="cse,test-hang")
        self.page.state_where(
            lambda state: state["trace"]
            and [step["status"] for step in state["trace"]["steps"][1:]] == ["unchanged", "pending"]
        )
        self.assert_still_serves()
        self.workers = self.enterContext(workers_of(self.client.process.pid))
        self.assertGreaterEqual(len(self.workers), 2)

    def assert_workers_end(self):
        self.assertTrue(all(worker.wait_for_end() for worker in self.workers))

    def test_end_when_the_server_exits(self):
        self.client.request("shutdown")
        self.client.notify("exit")
        self.assertEqual(self.client.exit_status(), 0)
        self.assert_workers_end()

    def test_end_when_the_editor_goes_away(self):
        self.client.hang_up()
        self.assertEqual(self.client.exit_status(), 1)
        self.assert_workers_end()

    def test_end_when_the_server_is_killed(self):
        self.client.process.kill()
        self.assert_workers_end()

    def test_are_replaced_when_killed(self):
        for worker in self.workers:
            worker.kill()
        self.assert_workers_end()
        self.buffer.replace("%x, «%x»", "%missing")
        self.assert_errors(self.buffer, ("%missing", "undeclared"))
        self.assert_still_serves()
