import tempfile
from pathlib import Path

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.kernels import kernels
from support.programs import mlir_opt
from support.viewer import BrowserPage, PanelPage, Refused, line_text

RUN_LINE = "// RUN: mlir-opt %s --lower-affine --cse | FileCheck %s\n"


def summary(trace):
    return [(step["pass"], step["status"]) for step in trace["steps"]]


class Reruns(ServerTest):
    def test_an_edit_reruns_nested_passes_on_its_function(self):
        buffer = self.open(SQUARE + TWICE)
        page = PanelPage(self.client, buffer.uri)
        first = page.trace_pipeline("func.func(cse),symbol-dce")
        buffer.replace("arith.muli %first", "arith.subi %first")
        trace = page.finished_trace(newer_than=first)
        self.assertEqual([step["reused"] for step in trace["steps"]], ["functions", "none"])
        self.assertEqual(page.text_after(trace, 2).strip(), mlir_opt(buffer.text, "--cse").strip())

        trace = page.trace_pipeline("func.func(cse),canonicalize")
        self.assertEqual([step["reused"] for step in trace["steps"]], ["all", "none"])


class EitherTransport:
    """The tests that both transports must pass."""

    def view(self, text):
        self.buffer = self.open(text)
        return self.connect(self.buffer)

    def test_traces_the_run_line(self):
        state = self.view(RUN_LINE + TWICE).state_where(lambda state: not state["busy"])
        self.assertEqual(state["pipelineSource"], "RUN line")
        self.assertEqual(
            summary(state["trace"]), [("lower-affine", "unchanged"), ("cse", "changed")]
        )

    def test_a_step_has_a_diff(self):
        page = self.view(RUN_LINE + TWICE)
        trace = page.finished_trace()
        rows = page.rows(trace, 2)
        [removed] = [row for row in rows if row["kind"] == "removed"]
        self.assertIn("arith.addi", line_text(removed["before"]))
        self.assertEqual(trace["steps"][1]["removed"], 1)
        self.assert_same_ir(page.text_after(trace, 2), mlir_opt(TWICE, "--cse"))

    def test_a_long_diff_comes_in_parts(self):
        page = self.view(RUN_LINE + kernels(60))
        trace = page.finished_trace()
        self.assert_same_ir(page.text_after(trace, 1), mlir_opt(kernels(60), "--lower-affine"))

    def test_a_function_has_a_graph(self):
        page = self.view(RUN_LINE + SQUARE + TWICE)
        step = {"trace": page.finished_trace()["id"], "step": 2}
        square, twice = page.request("functions", **step)
        self.assertIn("square", square["name"])
        graph = page.request("graph", **step, function=twice["name"], controlFlow=False, page=1)
        self.assertIn("<svg", graph["svg"])
        self.assertIn("arith.addi", graph["svg"])

    def test_follows_unsaved_typing(self):
        page = self.view(RUN_LINE + TWICE)
        first = page.finished_trace()
        self.buffer.replace("%second = «arith.addi»", "arith.xori")
        second = page.finished_trace(newer_than=first)
        self.assertIn("arith.xori", page.text_after(second, 0))
        with self.assertRaises(Refused):
            page.request("diff", trace=first["id"], step=1)

    def test_follows_an_edit_of_the_run_line(self):
        page = self.view(RUN_LINE + TWICE)
        first = page.finished_trace()
        self.buffer.replace("--lower-affine ", "")
        self.assertEqual(summary(page.finished_trace(newer_than=first)), [("cse", "changed")])

    def test_keeps_the_last_trace_while_the_text_is_broken(self):
        page = self.view(RUN_LINE + TWICE)
        trace = page.finished_trace()
        self.buffer.replace("return «%both»", "%missing")
        state = page.state_where(lambda state: state["problems"])
        self.assertEqual(state["problems"][0]["line"], self.buffer.line("%missing") + 1)
        self.assertEqual(state["trace"], trace)
        self.assertIn("arith.muli", page.text_after(trace, 2))
        self.buffer.replace("%missing", "%first")
        mended = page.state_where(lambda state: not state["problems"] and not state["busy"])
        self.assertNotIn("arith.muli", page.text_after(mended["trace"], 2))

    def test_changing_the_pipeline_and_going_back(self):
        page = self.view(RUN_LINE + TWICE)
        chosen = page.trace_pipeline("convert-arith-to-llvm")
        self.assertEqual(summary(chosen), [("convert-arith-to-llvm", "changed")])
        page.request("setPipeline", pipeline="")
        self.assertEqual(len(page.finished_trace(newer_than=chosen)["steps"]), 2)
        self.assertEqual(self.buffer.version, 1)

    def test_an_unknown_pass_is_marked_in_the_pipeline(self):
        page = self.view(TWICE)
        page.request("setPipeline", pipeline="cse,lower-afine")
        error = page.state_where(lambda state: state["pipelineError"])["pipelineError"]
        self.assertEqual("cse,lower-afine"[error["begin"] : error["end"]], "lower-afine")
        self.assertIn("lower-affine", error["message"])

    def test_wrong_requests_are_refused(self):
        page = self.view(RUN_LINE + TWICE)
        trace = page.finished_trace()
        step = {"trace": trace["id"], "step": 1}
        for method, params in [
            ("divine", {}),
            ("setPipeline", {}),
            ("diff", {**step, "step": 3}),
            ("diff", {**step, "step": -1}),
            ("diff", {**step, "step": "last"}),
            ("graph", {**step, "function": "absent", "controlFlow": False, "page": 1}),
        ]:
            with self.subTest(method=method, params=params), self.assertRaises(Refused):
                page.request(method, **params)
        self.assertIn("@twice", page.text_after(trace, 1))

    def test_a_closed_document_is_refused(self):
        page = self.view(RUN_LINE + TWICE)
        trace = page.finished_trace()
        self.buffer.close()
        self.assert_still_serves()
        with self.assertRaises(Refused):
            page.request("diff", trace=trace["id"], step=1)


class InABrowser(EitherTransport, ServerTest):
    def connect(self, buffer, **fields):
        page = BrowserPage(buffer.open_viewer(**fields))
        self.addCleanup(page.close)
        return page

    def test_the_editor_is_asked_to_show_the_address(self):
        url = self.open(TWICE).open_viewer()
        shown = self.client.take("window/showDocument")
        self.assertEqual((shown["uri"], shown["external"]), (url, True))

    def test_opening_with_a_pipeline(self):
        page = self.connect(self.open(RUN_LINE + TWICE), pipeline="cse")
        self.assertEqual(summary(page.finished_trace()), [("cse", "changed")])

    def test_shows_the_buffer_and_not_the_file(self):
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "größe & more.mlir")
        file.write_text(SQUARE)
        page = self.connect(self.start_editor().open(RUN_LINE + TWICE, file.as_uri()))
        state = page.state_where(lambda state: not state["busy"])
        self.assertEqual(state["name"], file.name)
        self.assertIn("@twice", page.text_after(state["trace"], 0))

    def test_a_run_line_is_never_given_to_a_shell(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        page = self.view(f"// RUN: mlir-opt %s --cse -o {folder}/a | tee {folder}/b\n{TWICE}")
        self.assertEqual(summary(page.finished_trace()), [("cse", "changed")])
        self.assertEqual(list(folder.iterdir()), [])


class InAPanel(EitherTransport, ServerTest):
    def connect(self, buffer):
        return PanelPage(self.client, buffer.uri)

    def test_no_events_come_after_unsubscribing(self):
        page = self.view(RUN_LINE + TWICE)
        page.finished_trace()
        browser = BrowserPage(self.buffer.open_viewer())
        self.addCleanup(browser.close)
        first = browser.finished_trace()
        page.close()
        self.client.received["mlir-lens/event"].clear()
        self.buffer.replace("@twice", "@renamed")
        browser.finished_trace(newer_than=first)
        self.assert_still_serves()
        self.assertEqual(self.client.received["mlir-lens/event"], [])

    def test_each_document_has_its_own_pipeline(self):
        first = self.view(TWICE)
        second = self.connect(self.editor.open(RUN_LINE + SQUARE))
        self.assertEqual(summary(first.trace_pipeline("cse")), [("cse", "changed")])
        self.assertEqual(len(second.finished_trace()["steps"]), 2)
