"""The levels of support for dialects that are not stock, but for logs."""

import contextlib
import tempfile
from pathlib import Path

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.lsp_client import ErrorReply
from support.processes import ProcessHandle
from support.programs import MLIR_OPT, ROOT, TALLY
from support.viewer import BrowserPage, PanelPage, capabilities_of, run_pasted

EXAMPLE = (ROOT / "examples/tally/example.mlir").read_text()
PLUGIN = str(TALLY / "libTallyPlugin.so")
FOLDED = EXAMPLE.replace("tally.count %seven", "arith.constant 3")


class WithoutSetUp(ServerTest):
    def test_one_warning_says_how_to_load_the_dialect(self):
        buffer = self.open(EXAMPLE + EXAMPLE.replace("@weight", "@other") + TWICE)
        [warning] = buffer.diagnostics()
        self.assertEqual(warning["severity"], 2)
        self.assertRegex(warning["message"], "'tally' is not known.*--opt.*--load-dialect-plugin")
        self.assertEqual(buffer.definition("%known, "), [buffer.range("«%known» =")])
        self.assert_hover(buffer, "%known, ", "tally.count %seven")
        self.assert_offered(buffer, "%second", "cse")

    def test_each_dialect_is_named_once_for_its_ops_types_or_attributes(self):
        buffer = self.open(
            "// !quoted.type\nfunc.func @f(%p: !tt.ptr<f32>, %q: !tt.ptr<f16>) attributes "
            '{a = #ttg.blocked, b = "#text.only"} {\n  "generic.op"() : () -> ()\n  return\n}\n'
            "func.func @g() {\n  first.op\n  second.op\n  tt.return\n}\n"
        )
        named = [warning["message"].split("'")[1] for warning in buffer.diagnostics()]
        self.assertEqual(named, ["tt", "ttg", "first", "second"])
        self.assert_hover(buffer, "%q", "!tt.ptr<f16>")

    def test_a_dialect_is_named_at_its_first_mention(self):
        buffer = self.open("func.func private @f(!acme.type)\n#alias = #acme.attribute\n")
        self.assertEqual([each["range"]["start"]["line"] for each in buffer.diagnostics()], [0])

    def test_a_real_dialect_is_not_taken_for_a_slip(self):
        [warning] = self.open('emit.file "a.sv" {\n}\n').diagnostics()
        self.assertEqual(warning["severity"], 2)

    def test_what_is_missing_is_told_and_the_server_goes_on(self):
        self.start_editor("--opt=no-such-opt", "--load-pass-plugin=/no/such.so")
        for cause in [
            "/no/such.so: there is no such file (see --load-pass-plugin)",
            "no-such-opt: it is not on the PATH (see --opt)",
        ]:
            self.assertIn(cause, self.client.take("window/showMessage")["message"])
        self.assert_still_serves()


class InProcess:
    flags = []

    def setUp(self):
        self.buffer = self.start_editor(*self.flags).open(EXAMPLE)

    def test_hover_has_types_and_bounds(self):
        self.assert_clean(self.buffer)
        self.assert_hover(self.buffer, "%sum", "[0, 64]")
        self.assert_hover(self.buffer, "tally.count", '"tally.count"(')

    def test_its_verifier_and_parser_speak(self):
        self.buffer.replace("%mask : i32", "%mask : f32")
        self.assert_errors(self.buffer, ("%unknown =", "f32"))

    def test_its_pass_is_a_code_action(self):
        self.editor.run_action(self.assert_offered(self.buffer, "%known", "tally-fold"))
        self.assertEqual(self.buffer.text, FOLDED)

    def test_its_pattern_gives_its_reason(self):
        argument = {
            "uri": self.buffer.uri,
            "position": self.buffer.position("tally.count %mask"),
            "pipeline": "tally-fold",
        }
        command = {"command": "mlir-lens.whyNotRewritten", "arguments": [argument]}
        answer = self.client.request("workspace/executeCommand", command)
        self.assertIn("the bits are not a constant", answer["markdown"])

    def test_its_ops_and_passes_are_completed(self):
        self.assertIn("tally-fold", " ".join(self.buffer.completions("--tally‸-fold")))
        self.assertIn("count", " ".join(self.buffer.completions("tally.‸count")))

    def test_the_viewer_traces_its_pass(self):
        page = BrowserPage(self.buffer.open_viewer())
        self.addCleanup(page.close)
        self.assertIn("arith.constant 3", page.text_after(page.finished_trace(), 1))

    def test_the_copied_commands_run_its_pass(self):
        page = PanelPage(self.client, self.buffer.uri)
        trace = page.finished_trace()
        for step in [{}, {"step": 1}]:
            printed = run_pasted(page.request("command", trace=trace["id"], **step))
            self.assertEqual(printed.split(), page.text_after(trace, 1).split())


class AsPlugin(InProcess, ServerTest):
    flags = [f"--load-dialect-plugin={PLUGIN}", f"--load-pass-plugin={PLUGIN}"]


class AsOwnServer(InProcess, ServerTest):
    program = str(TALLY / "tally-lens")


class ThroughTheirTool(ServerTest):
    def open(self, text):
        return self.start_editor(f"--opt={TALLY / 'tally-opt'}").open(text)

    def test_diagnostics_are_the_tools(self):
        buffer = self.open("\ufeff" + SQUARE + "// -----\r\n// é\r\n" + EXAMPLE)
        self.assert_clean(buffer)
        buffer.replace("tally.count %mask", "tally.cont %mask")
        self.assert_errors(buffer, ("tally.cont", "'tally.cont' is unknown"))
        self.assertEqual(buffer.text_in(buffer.errors()[0]["range"]), "tally.cont")
        self.assertEqual(buffer.errors()[0]["source"], "tally-opt")
        self.assertRegex(self.refusal(buffer.apply_pipeline, "cse").message, "tally-opt: .*unknown")
        self.assertEqual(PanelPage(self.client, buffer.uri).next_state()["tool"], "tally-opt")

    def test_its_pass_is_a_code_action_on_one_function(self):
        other = EXAMPLE.replace("@weight", "@other")
        buffer = self.open(EXAMPLE + other)
        self.editor.run_action(self.assert_offered(buffer, "%known", "tally-fold"))
        self.assertEqual(buffer.text, FOLDED + other)

    def test_the_viewer_traces_and_offers_its_pass(self):
        buffer = self.open(EXAMPLE)
        page = PanelPage(self.client, buffer.uri)
        trace = page.finished_trace()
        self.assertEqual(capabilities_of(trace), {"hasPipeline", "holdsAllIR", "isParsed"})
        self.assertIn("arith.constant 3", page.text_after(trace, 1))
        history = page.request("follow", trace=trace["id"], op={"step": 1, "line": 4}, mark="")
        self.assertEqual((history["link"], history["op"]["line"]), ("inferred", 5))
        while not (found := page.request("offers", trace=trace["id"], step=0))["isComplete"]:
            pass
        effects = {offer["passes"]: offer["effect"] for offer in found["offers"]}
        self.assertEqual(effects["tally-fold"], {"arith": 1, "tally": -1})
        self.assertRegex(page.request("command", trace=trace["id"]), "tally-opt'? ")
        self.assertIn("Did you mean", page.request("check", pipeline="tally-fol")["message"])


class ThroughStockTool(ServerTest):
    def open(self, text):
        return self.start_editor(f"--opt={MLIR_OPT}").open(text)

    def test_an_edit_keeps_names_comments_and_aliases(self):
        text = "!word = i64\n" + TWICE.replace("i64", "!word").replace(
            "%both =", "// Square.\n  %both ="
        )
        buffer = self.open(text)
        self.assertEqual(buffer.apply_pipeline("cse"), {"applied": True})
        expected = text.replace("  %second = arith.addi %n, %n : !word\n", "")
        self.assertEqual(buffer.text, expected.replace("%second", "%first"))

    def test_an_op_that_is_printed_anew_keeps_its_location(self):
        text = """\
func.func @f(%m: memref<4xi8>, %i: index) -> (i8, i8, i8) {
  %x = affine.load %m[%i] : memref<4xi8> loc(#there)
  %y = affine.load %m[%i] : memref<4xi8> loc("y"("model.py":8:1))
  %z = affine.load %m[%i] : memref<4xi8>
  return %x, %y, %z : i8, i8, i8 loc( "model.py":9:1 )
} loc(unknown)
#there = loc("model.py":7:1)
"""
        for place in [{}, {"position": {"line": 1, "character": 2}}]:
            buffer = self.open(text)
            self.assertEqual(buffer.apply_pipeline("lower-affine", **place), {"applied": True})
            self.assertEqual(buffer.text, text.replace("affine.load", "memref.load"))

    def test_a_pass_that_changes_callers_takes_the_whole_module(self):
        caller = "func.func @g(%x: i32) {\n  %y = call @square(%x) : (i32) -> i32\n  return\n}\n"
        buffer = self.open(SQUARE + caller)
        buffer.apply_pipeline("convert-func-to-llvm", position=buffer.position("%product"))
        self.assertEqual(buffer.text.count("llvm.func"), 2)
        self.assert_clean(buffer)

    def test_a_broken_callee_does_not_stop_an_edit_of_its_caller(self):
        text = """\
func.func @broken(%x: i8) {
  half.typed %x
}
func.func @f(%x: i8) {
  %dead = arith.addi %x, %x : i8
  call @broken(%x) : (i8) -> ()
  return
}
"""
        buffer = self.open(text)
        buffer.apply_pipeline("cse", position=buffer.position("%dead"))
        self.assertEqual(buffer.text, text.replace("  %dead = arith.addi %x, %x : i8\n", ""))

    def test_a_step_belongs_to_the_call_that_ran(self):
        buffer = self.open(TWICE)
        trace = PanelPage(self.client, buffer.uri).trace_pipeline("gpu.module(cse),cse,symbol-dce")
        steps = [(step["entry"], step["status"]) for step in trace["steps"][1:]]
        self.assertEqual(steps, [(0, "unchanged"), (1, "changed"), (2, "unchanged")])

    def test_a_tool_may_run_passes_that_nobody_asked_for(self):
        wrapper = Path(self.enterContext(tempfile.TemporaryDirectory())) / "eager-opt"
        wrapper.write_text(f'#!/bin/sh\nexec "{MLIR_OPT}" --cse "$@"\n')
        wrapper.chmod(0o755)
        buffer = self.start_editor(f"--opt={wrapper}").open(TWICE)
        page = PanelPage(self.client, buffer.uri)
        trace = page.finished_trace()
        self.assertEqual(
            [(step["pass"], step["entry"]) for step in trace["steps"][1:]], [("cse", -1)]
        )
        self.assertIn("eager-opt", page.request("command", trace=trace["id"]))

    def test_a_failure_is_told(self):
        buffer = self.open(SQUARE)
        refusal = self.refusal(buffer.apply_pipeline, "canonicalize{nonsense=1}")
        self.assertIn("nonsense", refusal.message)


class ThroughAScript(ServerTest):
    def open_with(self, body, *flags):
        self.script = script = Path(self.enterContext(tempfile.TemporaryDirectory()), "script-opt")
        script.write_text(f'#!/bin/bash\n[ "$1" = --help ] && exec {MLIR_OPT} --help\n{body}\n')
        script.chmod(0o755)
        return self.start_editor(f"--opt={script}", *flags).open(TWICE)

    def test_what_it_prints_stays_out_of_the_buffer(self):
        buffer = self.open_with(f'echo "// banner"; {MLIR_OPT} "$@"; echo "done in 1s"')
        self.assert_clean(buffer)
        buffer.apply_pipeline("cse")
        self.assertEqual(buffer.text, self.with_cse(TWICE))

    def test_a_result_that_is_no_module_is_refused(self):
        for write in ['echo "done in 1s" >>', 'echo "// banner" >', 'echo "module" >', "echo } >>"]:
            with self.subTest(write):
                buffer = self.open_with(f'{MLIR_OPT} "$@"; {write} "${{@: -1}}"')
                error = self.refusal(buffer.apply_pipeline, "cse")
                self.assertIn("is not one module", error.message)
                self.assertEqual(buffer.text, TWICE)
                self.assert_still_serves()

    def test_the_name_of_its_copy_of_the_input_stays_out_of_the_buffer(self):
        # A check and the edit may run at once, so each run has a copy of its own.
        buffer = self.open_with(f'cat > "$0.$$.mlir"; {MLIR_OPT} "$0.$$.mlir" "$@"')
        text = """\
func.func @f(%m: memref<4xi8>, %i: index) -> (i8, i8) {
  %x = affine.load %m[%i] : memref<4xi8> loc("<stdin>":7:8)
  %y = affine.load %m[%i] : memref<4xi8>
  return %x, %y : i8, i8
}
"""
        buffer.set_text(text)
        buffer.apply_pipeline("lower-affine")
        self.assertEqual(buffer.text, text.replace("affine.load", "memref.load"))

    def assert_child_ends(self, body, *flags):
        """`body` has its child write its process id to "$0.pid"."""
        buffer = self.open_with(f'[[ $* = *--sccp* ]] || exec {MLIR_OPT} "$@"\n{body}', *flags)
        with contextlib.suppress(ErrorReply):
            buffer.apply_pipeline("sccp")
        with contextlib.suppress(ProcessLookupError):
            child = ProcessHandle(int(Path(f"{self.script}.pid").read_text()))
            self.addCleanup(child.close)
            self.addCleanup(child.kill)
            self.assertTrue(child.wait_for_end())

    def test_a_child_that_is_left_behind_is_ended(self):
        self.assert_child_ends(f'sleep 900 & echo $! > "$0.pid"; {MLIR_OPT} "$@"')

    def test_a_limit_also_ends_a_child_with_a_group_of_its_own(self):
        self.assert_child_ends('timeout 900 sleep 900 & echo $! > "$0.pid"; wait', "--time-limit=3")

    def with_cse(self, text):
        buffer = self.open(text)
        buffer.apply_pipeline("cse")
        return buffer.text
