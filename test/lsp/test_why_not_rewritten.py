"""The question "Why was this op not rewritten?"."""

import tempfile
from pathlib import Path

from lsp.server_test import SQUARE, TWICE, WARP, ServerTest
from support.programs import MLIR_LENS_FAULTY

ATOMIC = """\
!buffer = memref<4xi32, #spirv.storage_class<CrossWorkgroup>>
module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  func.func @count(%m: !buffer, %i: index, %x: i32) -> i32 {
    %old = memref.atomic_rmw addi %x, %m[%i] : (i32, !buffer) -> i32
    return %old : i32
  }
}
"""
BROKEN = TWICE.replace("return %both", "return %missing")


class WhyTest(ServerTest):
    def ask(self, buffer, quote, pipeline):
        argument = {"uri": buffer.uri, "position": buffer.position(quote), "pipeline": pipeline}
        command = {"command": "mlir-lens.whyNotRewritten", "arguments": [argument]}
        return self.client.request("workspace/executeCommand", command)

    def verdicts(self, buffer, quote, pipeline):
        return [step["verdict"] for step in self.ask(buffer, quote, pipeline)["steps"]]

    def questions(self, buffer, quote, **context):
        context["diagnostics"] = []
        actions = buffer.ask("codeAction", range=buffer.range(quote), context=context)
        return {action["title"]: action for action in actions if "Why" in action["title"]}


class Answers(WhyTest):
    def test_gives_the_reason_of_a_pattern(self):
        answer = self.ask(self.open(ATOMIC), "%old =", "convert-memref-to-spirv")
        [step] = answer["steps"]
        self.assertEqual((answer["op"], step["verdict"]), ("memref.atomic_rmw", "declined"))
        [pattern] = step["patterns"]
        self.assertEqual((pattern["name"], pattern["applied"]), ("AtomicRMWOpPattern", False))
        self.assertIn("declined: unsupported memref memory space", answer["markdown"])

    def test_says_why_an_op_stays_on_lane_0(self):
        buffer = self.open(WARP)
        for name, reason in [
            ("%total =", "vector<6xf32> does not divide over 32 lanes"),
            ("%six =", "its result is used by 'vector.reduction', which stays on lane 0"),
        ]:
            [step] = self.ask(buffer, name, "lens-warp-distribute")["steps"]
            self.assertEqual([pattern["reason"] for pattern in step["patterns"]], [reason])
        self.assertEqual(self.verdicts(buffer, "%matrix =", "lens-warp-distribute"), ["rewritten"])

    def test_follows_the_op_until_it_is_rewritten(self):
        buffer = self.open(SQUARE)
        pipeline = "lower-affine,gpu.module(cse),convert-arith-to-llvm,cse"
        verdicts = self.verdicts(buffer, "arith.muli", pipeline)
        self.assertEqual(verdicts, ["noPattern", "notRun", "rewritten"])
        self.assertIn("to `llvm.mul`", self.ask(buffer, "arith.muli", pipeline)["markdown"])

    def test_a_function_pass_does_not_enter_a_nested_module(self):
        buffer = self.open(SQUARE + "module {\n" + TWICE + "}\n")
        self.assertEqual(self.verdicts(buffer, "%second =", "func.func(cse)"), ["notRun"])
        self.assertEqual(self.verdicts(buffer, "%second =", "cse"), ["rewritten"])

    def test_a_failed_conversion(self):
        buffer = self.open(
            "func.func @f(%x: i8) {\n  %sum:2 = arith.addui_extended %x, %x : i8, i1\n  return\n}"
        )
        answer = self.ask(buffer, "arith.addui_extended", "convert-arith-to-emitc")
        self.assertEqual(answer["steps"][0]["verdict"], "failed")
        self.assertIn("has no pattern for it", answer["markdown"])

    def test_other_functions_and_chunks_may_be_broken(self):
        text = "\ufeff// größe\n}{\n// -----\n" + BROKEN + SQUARE
        buffer = self.open(text.replace("\n", "\r\n"))
        answer = self.ask(buffer, "%product =", "convert-arith-to-llvm")
        self.assertIn("arith.muli %arg0, %arg0 : i32", answer["markdown"])
        self.assertEqual(answer["steps"][0]["verdict"], "rewritten")
        self.assertIn("not valid", str(self.refusal(self.ask, buffer, "%both =", "cse")))

    def test_refuses_a_comment_and_an_unknown_pass(self):
        buffer = self.open("// note\n" + SQUARE)
        self.assertIn("no op", str(self.refusal(self.ask, buffer, "note", "cse")))
        self.assertIn("csee", str(self.refusal(self.ask, buffer, "%product", "csee")))

    def test_the_users_text_stays_text(self):
        buffer = self.open('"x.a`b"() {s = "```[a](b)"} : () -> ()\n')
        markdown = self.ask(buffer, '"x.a', "cse")["markdown"]
        self.assertTrue(markdown.startswith("````mlir\n"), markdown)
        self.assertIn("`` x.a`b ``", markdown)


class Crashes(WhyTest):
    program = MLIR_LENS_FAULTY

    def test_a_crash_is_an_answer(self):
        [step] = self.ask(self.open(SQUARE), "%product", "test-crash")["steps"]
        self.assertEqual(step["verdict"], "failed")
        self.assertIn("crashed", step["error"])


class Actions(WhyTest):
    def test_likely_conversions_are_offered_on_request(self):
        buffer = self.open(SQUARE)
        action = self.questions(buffer, "arith.muli", triggerKind=1)[
            "Why was this op not rewritten by convert-arith-to-llvm?"
        ]
        self.editor.run_action(action)
        self.assertIn("to 'llvm.mul'", self.client.take("window/showMessage")["message"])
        self.assertEqual(self.questions(buffer, "arith.muli", triggerKind=2), {})
        self.assertEqual(self.questions(buffer, "arith.muli", only=["quickfix"]), {})

    def test_a_run_line_is_offered_and_stays_confined(self):
        with tempfile.TemporaryDirectory() as folder:
            target = Path(folder, "written")
            run_line = f"// RUN: mlir-opt %s --snapshot-op-locations=filename={target}\n"
            [action] = self.questions(self.open(run_line + SQUARE), "arith.muli").values()
            self.assertIn("snapshot-op-locations (line 1)", action["title"])
            self.assertEqual(self.editor.run_action(action)["steps"][0]["verdict"], "failed")
            self.assertFalse(target.exists())
