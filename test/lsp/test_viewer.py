import tempfile
from contextlib import closing
from pathlib import Path

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.editor import Editor
from support.kernels import kernels
from support.programs import mlir_opt
from support.viewer import BrowserPage, PanelPage, Refused, line_text, run_pasted

RUN_LINE = "// RUN: mlir-opt %s --lower-affine --cse | FileCheck %s\n"
GRAPH = {"side": "after", "controlFlow": False, "centres": [], "opened": []}


def summary(trace):
    return [(step["pass"], step["status"]) for step in trace["steps"][1:]]


class Reruns(ServerTest):
    def test_an_edit_reruns_nested_passes_on_its_function(self):
        buffer = self.open(SQUARE + TWICE)
        page = PanelPage(self.client, buffer.uri)
        first = page.trace_pipeline("func.func(cse),symbol-dce")
        buffer.replace("arith.muli %first", "arith.subi %first")
        trace = page.finished_trace(newer_than=first)
        self.assertEqual([step["reused"] for step in trace["steps"][1:]], ["functions", "none"])
        self.assertEqual(page.text_after(trace, 2).strip(), mlir_opt(buffer.text, "--cse").strip())

        trace = page.trace_pipeline("func.func(cse),canonicalize")
        self.assertEqual([step["reused"] for step in trace["steps"][1:]], ["all", "none"])


class Pipelines(ServerTest):
    def view(self, text, name="input.mlir"):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        file = self.folder / name
        file.write_text(text.replace("FOLDER", str(self.folder)))
        buffer = self.start_editor().open(file.read_text(), file.as_uri())
        return PanelPage(self.client, buffer.uri)

    def test_the_copied_command_gives_the_last_step(self):
        foreign = '// -----\nfunc.func @g() {\n  "acme.op"() : () -> ()\n  return\n}\n'
        page = self.view(kernels(1) + foreign, "it's a $(file).mlir")
        for pipeline in [
            "affine-loop-unroll{unroll-factor=2},cse,scf-for-loop-peeling",
            "--mlir-print-op-generic --cse --convert-bufferization-to-memref",
            "tosa-to-linalg-pipeline,func.func(canonicalize{max-iterations=2 top-down})",
        ]:
            with self.subTest(pipeline):
                trace = page.trace_pipeline(pipeline)
                printed = run_pasted(page.request("command", trace=trace["id"]))
                shown = page.text_after(trace, len(trace["steps"]) - 1)
                self.assertEqual(printed.split(), shown.split())

    def test_the_copied_command_holds_text_that_is_not_on_disk(self):
        hostile = "// $(false) `false` \\\n// END_OF_IR\n"
        for text in [hostile + TWICE, "\ufeff" + TWICE.replace("\n", "\t\r\n") + "// \x1b[201~"]:
            with self.subTest(text):
                page = self.unsaved(text)
                command = page.request("command", trace=page.trace_pipeline("cse")["id"])
                self.assertNotRegex(command, "[\t\r\x1b]")
                self.assert_same_ir(run_pasted(command), mlir_opt(TWICE, "--cse"))

    def unsaved(self, text):
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "input.mlir")
        file.write_text(SQUARE)
        buffer = self.start_editor().open(text, file.as_uri())
        return PanelPage(self.client, buffer.uri)

    def test_the_copied_command_allows_a_type_of_an_unknown_dialect(self):
        page = self.view("func.func private @f(!acme.type)\n")
        command = page.request("command", trace=page.trace_pipeline("cse")["id"])
        self.assertIn("!acme.type", run_pasted(command))

    def test_the_copied_command_takes_a_top_op_that_is_no_module(self):
        page = self.view(TWICE)
        trace = page.trace_pipeline("--no-implicit-module --pass-pipeline='func.func(cse)'")
        printed = run_pasted(page.request("command", trace=trace["id"]))
        self.assertEqual(printed.split(), page.text_after(trace, 1).split())

    def test_a_reproducer_comes_with_a_program_that_has_its_pass(self):
        page = self.view(TWICE)
        trace = page.trace_pipeline("cse,lens-flatten-memref")
        printed = run_pasted(page.request("command", trace=trace["id"], step=2))
        self.assert_same_ir(printed, mlir_opt(TWICE, "--cse"))

    def test_an_edited_run_line_still_may_not_write_files(self):
        run = "// RUN: mlir-opt %s --cse --snapshot-op-locations=filename=FOLDER/written\n"
        page = self.view(run + TWICE)
        first = page.finished_trace()
        page.request("editPipeline", trace=first["id"], edit={"action": "switch", "index": 0})
        trace = page.finished_trace(newer_than=first)
        self.assertEqual(summary(trace), [("snapshot-op-locations", "failed")])
        self.assertFalse((self.folder / "written").exists())

    def test_a_registered_pipeline_is_one_entry(self):
        trace = self.view(TWICE).trace_pipeline("cse,buffer-deallocation-pipeline,cse")
        entries = [step["entry"] for step in trace["steps"][1:]]
        self.assertEqual(entries, [0, *[1] * (len(entries) - 2), 2])
        self.assertGreater(len(entries), 4)


class RestoredChoices(ServerTest):
    """A second server is given what the user had chosen in the first."""

    def setUp(self):
        self.written = Path(self.enterContext(tempfile.TemporaryDirectory()), "written")
        writing = f"--snapshot-op-locations=filename={self.written}"
        self.text = f"{RUN_LINE}// RUN: mlir-opt %s --symbol-dce --cse {writing}\n{TWICE}"
        uri = self.open(self.text).uri
        self.page = PanelPage(self.client, uri)
        self.first = self.page.finished_trace()

    def restored(self, choices, text):
        uri = self.open(text).uri
        self.client.request("mlir-lens/restore", {"document": uri, "choices": choices})
        return PanelPage(self.client, uri).state_where(lambda state: not state["busy"])

    def state_after(self, method, **params):
        self.page.request(method, **params)
        return self.page.state_where(lambda state: not state["busy"])

    def test_a_typed_pipeline(self):
        before = self.state_after("setPipeline", pipeline="symbol-dce,cse")
        after = self.restored(before["choices"], self.text)
        self.assertEqual((after["pipeline"], after["pipelineSource"]), ("symbol-dce,cse", "user"))

    def test_a_run_line_is_read_again_and_stays_confined(self):
        before = self.state_after("setPipeline", pipeline="", runLine=1)
        after = self.restored(before["choices"], self.text.replace("--symbol-dce ", ""))
        self.assertEqual(
            summary(after["trace"]), [("cse", "changed"), ("snapshot-op-locations", "failed")]
        )
        self.assertFalse(self.written.exists())

    def test_a_run_line_is_found_in_its_new_place(self):
        before = self.state_after("setPipeline", pipeline="", runLine=1)
        after = self.restored(before["choices"], f"// RUN: mlir-opt %s --sccp\n{self.text}")
        self.assertEqual((after["pipeline"], after["runLine"]), (before["pipeline"], 2))

    def test_entries_keep_their_ids(self):
        trace = self.state_after("setPipeline", pipeline="sccp,inline,sccp")["trace"]
        edit = {"action": "remove", "index": 0}
        before = self.state_after("editPipeline", trace=trace["id"], edit=edit)
        entries = self.restored(before["choices"], self.text)["trace"]["entries"]
        self.assertEqual([entry["ordinal"] for entry in entries], [1, 2])

    def test_the_optional_fields_may_be_missing(self):
        edited = {"pipeline": "symbol-dce,cse", "off": [0], "isConfined": True}
        choices = {"pipeline": "", "runLine": 1, "edited": edited, "chunk": None, "compilation": 1}
        self.assertEqual(summary(self.restored(choices, self.text)["trace"]), [("cse", "changed")])

    def test_an_edited_run_line_stays_confined_even_if_the_file_has_lost_it(self):
        trace = self.state_after("setPipeline", pipeline="", runLine=1)["trace"]
        edit = {"action": "switch", "index": 1}
        before = self.state_after("editPipeline", trace=trace["id"], edit=edit)
        for text in [self.text, TWICE]:
            after = self.restored(before["choices"], text)
            self.assertEqual(after["trace"]["entries"], before["trace"]["entries"])
            self.assertEqual(after["choices"], before["choices"])
            self.assertTrue(after["trace"]["steps"][-1]["wasRefused"])
        self.assertFalse(self.written.exists())


class Chunks(ServerTest):
    SPLIT = "// RUN: mlir-opt %s --split-input-file --cse\n"

    def view(self, text):
        self.buffer = self.open(text)
        self.page = PanelPage(self.client, self.buffer.uri)
        return self.settled()

    def settled(self):
        return self.page.state_where(lambda state: not state["busy"])

    def move_to(self, text, **view):
        self.page.request("cursor", line=self.buffer.line(text) + 1, **view)
        return self.settled()

    def assert_shows(self, state, chunk, text):
        self.assertEqual(state["chunk"], chunk)
        self.assert_same_ir(self.page.text_after(state["trace"], 1), mlir_opt(text, "--cse"))

    def test_one_is_shown_and_follows_the_cursor(self):
        state = self.view(f"{self.SPLIT}{SQUARE}// -----\n{TWICE}")
        self.assertEqual([chunk["name"] for chunk in state["chunks"]], ["square", "twice"])
        self.assertIsNone(self.move_to("%both")["chunk"])

        state = self.move_to("%both", view="diff")
        self.assert_shows(state, 2, TWICE)
        self.assertEqual(self.move_to("%first")["trace"]["id"], state["trace"]["id"])
        line = self.buffer.line("%both") + 1
        op = self.page.request("opOfSource", trace=state["trace"]["id"], line=line)
        self.assertEqual((op["op"], op["line"]), ("arith.muli", line))
        command = self.page.request("command", trace=state["trace"]["id"])
        self.assertEqual(command.splitlines()[0].count("--split-input-file"), 1)

        self.assert_shows(self.move_to("%product"), 1, SQUARE)
        self.page.request("setChunk", chunk=9)
        self.assert_shows(self.settled(), 2, TWICE)
        self.page.request("setChunk", chunk=None)
        self.assertIsNone(self.settled()["chunk"])

    def test_they_are_those_of_the_run_line(self):
        self.view(f"// RUN: mlir-opt %s --split-input-file='// ===' --cse\n{SQUARE}// ===\n{TWICE}")
        # As for mlir-opt, the marker in the RUN line counts too.
        self.assert_shows(self.move_to("%both", view="diff"), 3, TWICE)
        self.assertEqual(self.view(f"{RUN_LINE}{SQUARE}// -----\n{TWICE}")["chunks"], [])

    def test_a_broken_one_does_not_show_the_steps_of_another(self):
        self.view(f"{self.SPLIT}{SQUARE}// -----\n{TWICE.replace('%both :', '%lost :')}")
        self.assert_shows(self.move_to("%product", view="diff"), 1, SQUARE)
        state = self.move_to("%both")
        self.assertEqual(state["problems"][0]["line"], self.buffer.line("%lost") + 1)
        self.assertFalse(state["trace"]["capabilities"]["isParsed"])

    def test_the_choice_is_restored(self):
        text = f"{self.SPLIT}{SQUARE}// -----\n{TWICE}"
        self.view(text)
        choices = self.move_to("%both", view="diff")["choices"]
        self.view(text)
        self.page.request("restore", choices=choices)
        self.assert_shows(self.settled(), 2, TWICE)


class Notes(ServerTest):
    def test_each_run_line_has_its_own(self):
        lines = "// RUN: not mlir-opt %s %unknown --cse\n// RUN: mlir-opt %s --test-absent\n"
        uri = self.open(f"{lines}{RUN_LINE}{TWICE}").uri
        page = PanelPage(self.client, uri)
        state = page.state_where(lambda state: not state["busy"])
        self.assertEqual([line["isRefused"] for line in state["runLines"]], [True, False, False])
        self.assertIn("line 1 cannot be traced", state["notes"][0])
        for run_line, advised in [(1, [True]), (2, [])]:
            page.request("setPipeline", pipeline="", runLine=run_line)
            notes = page.state_where(lambda state: not state["busy"])["notes"]
            self.assertEqual(["give --opt" in note for note in notes], advised)


class WithTheEditor(ServerTest):
    def test_the_cursor_leads_to_an_op_and_back(self):
        buffer = self.open("\ufeff// größe\r\n" + TWICE.replace("\n", "\r\n"))
        page = BrowserPage(buffer.open_viewer())
        self.addCleanup(page.close)
        self.client.take("window/showDocument")
        trace = page.trace_pipeline("convert-arith-to-llvm")["id"]
        buffer.ask("documentHighlight", position=buffer.position("%both ="))
        line = page.state_where(lambda state: state["cursor"])["cursor"]["line"]
        op = page.request("opOfSource", trace=trace, line=line)
        history = page.request("follow", trace=trace, op={"step": 0, "line": op["printedLine"]})
        self.assertEqual([op["op"] for op in history["descendants"]], ["llvm.mul"])

        page.request("reveal", line=history["descendants"][0]["line"])
        shown = self.client.take("window/showDocument")
        self.assertEqual(shown["uri"], buffer.uri)
        self.assertEqual(shown["selection"]["start"]["line"], buffer.line("%both ="))

    def test_a_source_opens_from_the_workspace_and_from_elsewhere_only_if_allowed(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        inside, outside = folder / "work space" / "kernel.py", folder / "secret.py"
        inside.parent.mkdir()
        for file in [inside, outside]:
            file.write_text("import acme\nacme.run()\n")
        text = f'"t.a"() : () -> () loc("kernel.py":2:1)\n"t.b"() : () -> () loc("{outside}":1:1)\n'
        client = self.start_client()
        buffer = Editor(client, root=inside.parent.as_uri()).open(text)
        page = PanelPage(client, buffer.uri)
        diff = {"trace": page.trace_pipeline("cse")["id"], "step": 1, "line": 2}

        page.request("openSource", **diff, file="kernel.py", allowed=[])
        shown = client.take("window/showDocument")
        self.assertEqual((shown["uri"], shown["selection"]["start"]["line"]), (inside.as_uri(), 1))
        with self.assertRaisesRegex(Refused, "not been allowed"):
            page.request("openSource", **diff, file=str(outside), allowed=[])
        page.request("openSource", **diff, file=str(outside), allowed=[str(outside)])
        self.assertEqual(client.take("window/showDocument")["uri"], outside.as_uri())

    def test_a_browser_opens_at_the_last_highlight(self):
        buffer = self.open(TWICE)
        buffer.ask("documentHighlight", position=buffer.position("%both ="))
        page = BrowserPage(buffer.open_viewer())
        self.addCleanup(page.close)
        cursor = page.next_state()["cursor"]
        self.assertEqual((cursor["line"], cursor["view"]), (buffer.line("%both =") + 1, "diff"))

    def test_a_highlight_does_not_move_the_cursor_of_a_panel(self):
        buffer = self.open(TWICE)
        page = PanelPage(self.client, buffer.uri)
        buffer.ask("documentHighlight", position=buffer.position("%both ="))
        page.request("cursor", line=1)
        self.assertEqual(page.state_where(lambda state: state["cursor"])["cursor"]["line"], 1)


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

    def test_only_what_has_changed_is_sent(self):
        page = self.view(RUN_LINE + TWICE)
        page.finished_trace()
        page.request("cursor", line=3)
        cursor = page.next_event()
        self.assertEqual((cursor["event"], cursor["data"]["line"]), ("cursor", 3))

        page.request("setPipeline", pipeline=",".join(["symbol-dce"] * 20))
        sent = [page.next_event()["data"]]
        while sent[-1].get("busy", True):
            sent.append(page.next_event()["data"])
        [trace] = [data["trace"] for data in sent if "trace" in data]
        steps = [step for data in [trace, *sent] for step in data.get("steps", [])]
        self.assertEqual(sum(step["status"] != "pending" for step in steps), 21)

    def test_a_step_has_a_diff(self):
        page = self.view(RUN_LINE + TWICE)
        trace = page.finished_trace()
        rows = page.rows(trace, 2)
        [removed] = [row for row in rows if row["kind"] == "removed"]
        self.assertIn("arith.addi", line_text(removed["before"]))
        self.assertEqual(trace["steps"][2]["removed"], 1)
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
        graph = page.request("graph", **step, **GRAPH, functionToDraw=twice["name"])
        self.assertIn("<svg", graph["drawing"])
        self.assertIn("arith.addi", graph["drawing"])
        self.assertIsNone(page.request("graph", **step, **GRAPH, functionToDraw="absent"))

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
        fixed = page.state_where(lambda state: not state["problems"] and not state["busy"])
        self.assertNotIn("arith.muli", page.text_after(fixed["trace"], 2))

    def test_changing_the_pipeline_and_going_back(self):
        page = self.view(RUN_LINE + TWICE)
        chosen = page.trace_pipeline("convert-arith-to-llvm")
        self.assertEqual(summary(chosen), [("convert-arith-to-llvm", "changed")])
        page.request("setPipeline", pipeline="")
        self.assertEqual(len(page.finished_trace(newer_than=chosen)["steps"]), 3)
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
            ("graph", {**step, **GRAPH, "functionToDraw": "", "format": "ps -o/tmp/x"}),
            ("follow", {**step, "op": {"step": 1, "line": 0}}),
            ("follow", {**step, "op": {"step": 9, "line": 1}}),
            ("patterns", {**step, "op": {"step": 1, "line": 10**6}, "first": 0, "last": 9}),
            ("rows", {**step, "rows": [10**6]}),
            ("value", {**step, "name": 10**6}),
            ("line", {**step, "side": "after", "line": 10**6, "offset": 0}),
            ("reproducer", {**step, "step": 0}),
            ("editPipeline", {**step, "edit": {"action": "remove", "index": 2}}),
            ("editPipeline", {**step, "edit": {"action": "move", "index": 0, "to": 2}}),
            ("editPipeline", {**step, "edit": {"action": "insert", "index": 0, "passes": "a("}}),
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

    def test_a_later_page_gets_everything(self):
        address = self.open(RUN_LINE + TWICE).open_viewer()
        first = self.enterContext(closing(BrowserPage(address)))
        first.finished_trace()
        first.request("cursor", line=3)
        state = first.next_state()
        self.assertEqual(self.enterContext(closing(BrowserPage(address))).next_state(), state)

    def test_opening_with_a_pipeline(self):
        page = self.connect(self.open(RUN_LINE + TWICE), pipeline="cse")
        self.assertEqual(summary(page.finished_trace()), [("cse", "changed")])

    def test_opening_by_another_spelling_of_the_uri(self):
        self.start_editor().open(TWICE, "file:///project/a%2Bb.mlir")
        argument = {"uri": "file:///project/a+b.mlir", "pipeline": "cse"}
        command = {"command": "mlir-lens.openViewer", "arguments": [argument]}
        page = BrowserPage(self.client.request("workspace/executeCommand", command)["url"])
        self.addCleanup(page.close)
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
        self.assertEqual(len(second.finished_trace()["steps"]), 3)
