from lsp.server_test import TWICE, ServerTest
from support.lsp_client import ErrorCode
from support.programs import MLIR_LENS_FAULTY, mlir_opt
from support.viewer import PanelPage


class FaultyPassTest(ServerTest):
    program = MLIR_LENS_FAULTY


class Applying(FaultyPassTest):
    def assert_fails_harmlessly(self, pass_name, cause, *flags):
        buffer = self.start_editor(*flags).open(TWICE)
        for place in [{}, {"position": buffer.position("%both")}]:
            error = self.refusal(buffer.apply_pipeline, f"cse,{pass_name}", **place)
            self.assertIn(pass_name, error.message)
            self.assertRegex(error.message.replace(pass_name, ""), cause)
        self.assertEqual(self.client.received["workspace/applyEdit"], [])
        self.assert_hover(buffer, "%both", "i64")
        self.assertEqual(buffer.apply_pipeline("cse"), {"applied": True})

    def test_a_pass_that_fails(self):
        self.assert_fails_harmlessly("test-fail", "fail")

    def test_a_pass_that_crashes(self):
        self.assert_fails_harmlessly("test-crash", "crash")

    def test_a_pass_that_hangs(self):
        self.assert_fails_harmlessly("test-hang", "time", "--time-limit=5")

    def test_a_pass_that_takes_all_memory(self):
        self.assert_fails_harmlessly("test-exhaust-memory", "memory", "--memory-limit=1024")

    def test_what_a_pass_prints_stays_out_of_the_protocol(self):
        # The client raises on any byte of the server's output that is outside a message.
        buffer = self.open(TWICE)
        self.assertEqual(buffer.apply_pipeline("test-print,cse,test-print"), {"applied": True})
        self.assert_same_ir(buffer.text, mlir_opt(TWICE, "--cse"))
        self.assert_still_serves()


class WhileAPassHangs(FaultyPassTest):
    def setUp(self):
        self.buffer = self.start_editor("--time-limit=3600").open(TWICE)
        self.hanging = self.buffer.start_pipeline("test-hang")

    def test_other_requests_are_answered(self):
        self.assert_still_serves()
        self.assert_offered(self.buffer, "%both", "cse")
        self.assertEqual(self.editor.open(TWICE).apply_pipeline("cse"), {"applied": True})

    def cancel(self, request):
        self.client.notify("$/cancelRequest", {"id": request})
        return self.refusal(self.client.result, request)

    def test_it_can_be_cancelled(self):
        self.assertEqual(self.cancel(self.hanging).code, ErrorCode.REQUEST_CANCELLED)
        self.assertEqual(self.buffer.apply_pipeline("cse"), {"applied": True})

    def test_cancelling_frees_its_worker(self):
        for _ in range(10):
            self.cancel(self.buffer.start_pipeline("test-hang"))
        self.assertEqual(self.buffer.apply_pipeline("cse"), {"applied": True})


class Tracing(FaultyPassTest):
    def trace(self, pipeline, *flags):
        buffer = self.start_editor(*flags).open(TWICE)
        self.page = PanelPage(self.client, buffer.uri)
        return self.page.trace_pipeline(pipeline)

    def assert_ends_at(self, pass_name, status, cause, *flags):
        trace = self.trace(f"cse,{pass_name},canonicalize", *flags)
        statuses = [step["status"] for step in trace["steps"][1:]]
        self.assertEqual(statuses, ["changed", status, "pending"])
        self.assertRegex(trace["steps"][2]["problems"][0]["message"].replace(pass_name, ""), cause)
        self.assert_same_ir(self.page.text_after(trace, 1), mlir_opt(TWICE, "--cse"))

    def test_a_pass_that_fails(self):
        self.assert_ends_at("test-fail", "failed", "fail")

    def test_a_pass_that_crashes(self):
        self.assert_ends_at("test-crash", "crashed", "crash")

    def test_a_pass_that_hangs(self):
        self.assert_ends_at("test-hang", "crashed", "time", "--time-limit=5")

    def test_a_pass_that_takes_all_memory(self):
        self.assert_ends_at("test-exhaust-memory", "crashed", "memory", "--memory-limit=1024")

    def test_what_a_pass_prints_is_shown_with_its_step(self):
        steps = self.trace("cse,test-print,canonicalize")["steps"][1:]
        self.assertEqual([bool(step["output"]) for step in steps], [False, True, False])

    def test_a_new_pipeline_replaces_one_that_hangs(self):
        buffer = self.start_editor("--time-limit=3600").open(TWICE)
        page = PanelPage(self.client, buffer.uri)
        page.request("setPipeline", pipeline="test-hang")
        page.state_where(lambda state: state["busy"] and state["trace"])
        self.assertEqual(page.trace_pipeline("cse")["steps"][1]["status"], "changed")
