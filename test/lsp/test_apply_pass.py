from lsp.server_test import SQUARE, TWICE, ServerTest
from support.editor import FULL_CAPABILITIES
from support.kernels import kernel, kernels
from support.lsp_client import ErrorCode
from support.programs import mlir_opt

SHIFT_IN_A_CALLEE = """\
memref.global "private" @row : memref<64xf32>
func.func @shift() {
  %lane = gpu.lane_id
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %row = memref.get_global @row : memref<64xf32>
  gpu.warp_execute_on_lane_0(%lane)[32] {
    %v = vector.load %row[%c0] : memref<64xf32>, vector<32xf32>
    vector.store %v, %row[%c1] : memref<64xf32>, vector<32xf32>
  }
  return
}
func.func @kernel() attributes {gpu.kernel} {
  %thread = gpu.thread_id x
  %c32 = arith.constant 32 : index
  %first = arith.cmpi ult, %thread, %c32 : index
  scf.if %first {
    func.call @shift() : () -> ()
  }
  return
}
"""

# Also has work for cse, and a layout that printing would not keep.
UNTIDY = """\
// Says why.
func.func @untidy(%v : f32)->f32 {
      %p = arith.mulf %v,%v : f32   // One,
      %q = arith.mulf %v,%v : f32   // and two.

      %r = arith.addf %p,%q : f32
      return %r : f32
}
"""


class CodeActions(ServerTest):
    def test_lowering_the_affine_min_of_a_tiled_kernel(self):
        buffer = self.open(kernels(1))
        action = self.assert_offered(buffer, "affine.min", "lower-affine")
        self.assertEqual(action["kind"], "refactor.rewrite")
        self.assertEqual(action["command"]["command"], "mlir-lens.applyPipeline")
        self.assertEqual(self.editor.run_action(action), {"applied": True})
        self.assert_same_ir(buffer.text, mlir_opt(kernels(1), "--lower-affine"))
        self.assert_clean(buffer)

    def test_every_offered_pass_changes_the_function(self):
        buffer = self.open(kernels(1))
        self.assert_offered(buffer, "affine.min", "lower-affine")
        for title in buffer.code_actions("affine.min"):
            with self.subTest(title):
                copy = self.editor.open(kernels(1))
                pass_name = title.removeprefix("Apply pass: ").removesuffix(" (whole module)")
                copy.apply_pipeline(pass_name, position=copy.position("affine.min"))
                self.assertNotEqual(mlir_opt(copy.text), mlir_opt(kernels(1)))

    def test_offers_depend_on_the_function_at_the_cursor(self):
        buffer = self.open(SQUARE + TWICE + kernel("tiled"))
        self.assert_offered(buffer, "%both", "cse")
        self.assert_offered(buffer, "affine.min", "lower-affine")
        self.assertNotIn("Apply pass: lower-affine", buffer.code_actions("%both"))
        self.assertNotIn("Apply pass: cse", buffer.code_actions("%product"))

    def test_a_pass_is_no_longer_offered_once_applied(self):
        buffer = self.open(TWICE)
        self.editor.run_action(self.assert_offered(buffer, "%both", "cse"))
        self.assertNotIn("Apply pass: cse", buffer.code_actions("arith.muli"))

    def test_nothing_is_offered_in_a_broken_function(self):
        buffer = self.open(TWICE.replace("return %both", "return %missing"))
        self.assertEqual(buffer.code_actions("%both"), {})

    def test_an_action_from_before_an_edit_is_refused(self):
        buffer = self.open(TWICE)
        action = self.assert_offered(buffer, "%both", "cse")
        buffer.replace("«»func.func", UNTIDY)
        self.refusal(self.editor.run_action, action)
        self.assertEqual(buffer.text, UNTIDY + TWICE)


class OneFunction(ServerTest):
    def apply_at(self, buffer, quote, pipeline):
        answer = buffer.apply_pipeline(pipeline, position=buffer.position(quote))
        self.assertEqual(answer, {"applied": True})

    def assert_between(self, buffer, before, after):
        """Returns the rest of the buffer."""
        self.assertEqual(buffer.text[: len(before)], before)
        self.assertEqual(buffer.text[len(buffer.text) - len(after) :], after)
        return buffer.text[len(before) : len(buffer.text) - len(after)]

    def test_the_rest_of_the_file_is_untouched(self):
        before = f"// RUN: mlir-opt %s --cse\n\n{UNTIDY}\n// Doubles, twice.\n"
        after = "\n" + UNTIDY.replace("@untidy", "@last") + "// The end."
        buffer = self.open(before + TWICE + after)
        self.apply_at(buffer, "%both", "cse")
        self.assert_same_ir(self.assert_between(buffer, before, after), mlir_opt(TWICE, "--cse"))

    def test_in_a_nested_module(self):
        before = f"module @outer {{\n{UNTIDY}module @inner attributes {{demo.flag}} {{\n"
        buffer = self.open(before + TWICE + "}\n}\n")
        self.apply_at(buffer, "%both", "cse")
        function = self.assert_between(buffer, before, "}\n}\n")
        self.assert_same_ir(function, mlir_opt(TWICE, "--cse"))

    def test_in_a_later_chunk(self):
        before, after = f"{UNTIDY}// -----\n", f"// -----\n{UNTIDY}"
        buffer = self.open(before + TWICE + after)
        self.apply_at(buffer, "%both", "cse")
        self.assert_same_ir(self.assert_between(buffer, before, after), mlir_opt(TWICE, "--cse"))

    def test_beside_a_broken_function(self):
        broken = SQUARE.replace("%x, %x", "%x,")
        buffer = self.open(broken + TWICE)
        self.apply_at(buffer, "%both", "cse")
        self.assert_same_ir(self.assert_between(buffer, broken, ""), mlir_opt(TWICE, "--cse"))

    def test_that_calls_another(self):
        callee = SQUARE.replace("i32", "i64")
        call = "call @square(%second) : (i64) -> i64"
        text = callee + TWICE.replace("arith.muli %first, %second : i64", call)
        buffer = self.open(text)
        self.apply_at(buffer, "%both", "cse")
        self.assert_between(buffer, callee, "")
        self.assert_same_ir(buffer.text, mlir_opt(text, "--cse"))

    def test_new_attributes_do_not_clash_with_the_aliases_of_the_file(self):
        before = """\
#map = affine_map<(d0) -> (d0 * 3)>
func.func @triple(%i: index) -> index {
  %tripled = affine.apply #map(%i)
  return %tripled : index
}
"""
        text = before + kernel("tiled")
        buffer = self.open(text)
        self.apply_at(buffer, "%tile", "fold-memref-alias-ops")
        self.assertIn(before.partition("\n")[2], buffer.text)
        self.assert_same_ir(buffer.text, mlir_opt(text, "--fold-memref-alias-ops"))

    def test_our_own_passes_are_offered(self):
        buffer = self.open(kernel("tiled"))
        self.assert_offered(buffer, "%tile", "lens-fold-memref-aliases")
        self.assert_offered(buffer, "%tile", "lens-flatten-memref")

    def test_a_broken_one_is_refused(self):
        buffer = self.open(TWICE.replace("return %both", "return %missing"))
        self.refusal(buffer.apply_pipeline, "cse", position=buffer.position("%both"))
        self.assertEqual(buffer.version, 1)


class WholeModule(ServerTest):
    CALLER = "func.func @f(%x: i32) {\n  call @square(%x) : (i32) -> i32 // Why.\n  return\n}\n"
    OTHER_CHUNK = f"// -----\n{UNTIDY}"

    def assert_first_chunk_is(self, buffer, expected):
        self.assertTrue(buffer.text.endswith(self.OTHER_CHUNK))
        self.assert_same_ir(buffer.text.removesuffix(self.OTHER_CHUNK), expected)

    def test_a_signature_that_has_callers(self):
        text = SQUARE + self.CALLER
        buffer = self.open(text + self.OTHER_CHUNK)
        self.assert_offered(buffer, "@untidy", "convert-func-to-llvm")
        action = self.assert_offered(buffer, "%product", "convert-func-to-llvm (whole module)")
        self.assertEqual(self.editor.run_action(action), {"applied": True})
        self.assert_first_chunk_is(buffer, mlir_opt(text, "--convert-func-to-llvm"))
        self.assertIn("// Why.", buffer.text)

    def test_a_new_global(self):
        text = """\
// RUN: mlir-opt %s
func.func @f(%i: index) -> i8 {
  %table = arith.constant dense<[1, 2]> : tensor<2xi8>
  %entry = tensor.extract %table[%i] : tensor<2xi8>
  return %entry : i8
}
"""
        buffer = self.open(text + self.OTHER_CHUNK)
        action = self.assert_offered(buffer, "%entry", "one-shot-bufferize (whole module)")
        self.editor.run_action(action)
        self.assert_first_chunk_is(buffer, mlir_opt(text, "--one-shot-bufferize"))
        self.assertTrue(buffer.text.startswith("// RUN: mlir-opt %s\nmemref.global"))
        self.assertIn("%entry = memref.load %table[%i]", buffer.text)

    def test_a_pipeline_for_a_function_says_that_it_went_further(self):
        text = SQUARE + self.CALLER
        buffer = self.open(text + self.OTHER_CHUNK)
        buffer.apply_pipeline("convert-func-to-llvm", position=buffer.position("call"))
        self.assertIn("whole module", self.client.take("window/showMessage")["message"])
        self.assert_first_chunk_is(buffer, mlir_opt(text, "--convert-func-to-llvm"))

    def test_an_action_from_before_an_edit_is_refused(self):
        buffer = self.open(SQUARE + self.CALLER)
        action = self.assert_offered(buffer, "%product", "convert-func-to-llvm (whole module)")
        buffer.replace("«»func.func", "// Later.\n")
        self.refusal(self.editor.run_action, action)


class WholeFile(ServerTest):
    def test_every_spelling_of_a_pipeline(self):
        expected = mlir_opt(kernels(2), "--lower-affine", "--canonicalize=max-iterations=5")
        editor = self.start_editor()
        for pipeline in [
            "builtin.module(func.func(lower-affine,canonicalize{max-iterations=5}))",
            "lower-affine,canonicalize{max-iterations=5}",
            '--lower-affine --canonicalize="max-iterations=5"',
        ]:
            with self.subTest(pipeline):
                buffer = editor.open(kernels(2))
                self.assertEqual(buffer.apply_pipeline(pipeline), {"applied": True})
                self.assert_same_ir(buffer.text, expected)

    def test_a_module_pass(self):
        buffer = self.open(SQUARE + TWICE)
        buffer.apply_pipeline("convert-func-to-llvm")
        self.assert_same_ir(buffer.text, mlir_opt(SQUARE + TWICE, "--convert-func-to-llvm"))

    def test_every_chunk(self):
        buffer = self.open(f"{TWICE}// -----\n{UNTIDY}")
        buffer.apply_pipeline("cse")
        first, second = buffer.text.split("// -----\n")
        self.assert_same_ir(first, mlir_opt(TWICE, "--cse"))
        self.assert_same_ir(second, mlir_opt(UNTIDY, "--cse"))

    def test_no_change_is_a_message_and_no_edit(self):
        buffer = self.open(UNTIDY)
        self.assertEqual(buffer.apply_pipeline("lower-affine"), {"applied": False})
        self.assertIn("as it is", self.client.take("window/showMessage")["message"])
        self.assertEqual(self.client.received["workspace/applyEdit"], [])


class BadPipelines(ServerTest):
    def message_for(self, pipeline):
        buffer = self.open(TWICE)
        message = self.refusal(buffer.apply_pipeline, pipeline).message
        self.assertEqual(buffer.version, 1)
        return message

    def test_an_unknown_pass_names_the_nearest(self):
        message = self.message_for("cse,canonicalise")
        self.assertIn("canonicalise", message)
        self.assertIn("canonicalize", message)

    def test_an_unknown_option(self):
        self.assertIn("max-iteration", self.message_for("canonicalize{max-iteration=2}"))

    def test_a_wrong_option_value(self):
        self.assertIn("plenty", self.message_for("canonicalize{max-iterations=plenty}"))

    def test_an_unclosed_parenthesis(self):
        self.assertIn("never closed", self.message_for("builtin.module(cse"))


class DeviceFunctions(ServerTest):
    def test_a_warp_pass_on_one_function_sees_that_only_some_warps_call_it(self):
        buffer = self.open(SHIFT_IN_A_CALLEE)
        buffer.apply_pipeline("lens-warp-distribute", position=buffer.position("%v ="))
        self.assertNotIn("gpu.barrier", buffer.text)
        buffer = self.editor.open(SHIFT_IN_A_CALLEE.split("func.func @kernel")[0])
        buffer.apply_pipeline("lens-warp-distribute", position=buffer.position("%v ="))
        self.assertIn("gpu.barrier", buffer.text)


class Edits(ServerTest):
    def test_one_edit_names_its_version(self):
        buffer = self.open(TWICE)
        buffer.replace("«»func.func", "// Version 2.\n")
        buffer.apply_pipeline("cse,canonicalize", version=2)
        [request] = self.client.received["workspace/applyEdit"]
        [change] = request["edit"]["documentChanges"]
        self.assertEqual(change["textDocument"], {"uri": buffer.uri, "version": 2})

    def test_for_a_client_without_versioned_edits(self):
        capabilities = {**FULL_CAPABILITIES, "workspace": {"applyEdit": True}}
        buffer = self.start_editor(capabilities=capabilities).open(TWICE)
        buffer.apply_pipeline("cse")
        self.assertEqual(list(self.client.take("workspace/applyEdit")["edit"]), ["changes"])
        self.assert_same_ir(buffer.text, mlir_opt(TWICE, "--cse"))

    def test_an_outdated_version_is_refused(self):
        buffer = self.open(TWICE)
        buffer.replace("«»func.func", "// Version 2.\n")
        error = self.refusal(buffer.apply_pipeline, "cse", version=1)
        # Editors show this code, and hide ContentModified.
        self.assertEqual(error.code, ErrorCode.REQUEST_FAILED)
        self.assertEqual(self.client.received["workspace/applyEdit"], [])

    def test_the_editor_may_decline(self):
        buffer = self.open(TWICE)
        self.client.handlers["workspace/applyEdit"] = lambda _: {"applied": False}
        self.assertEqual(buffer.apply_pipeline("cse"), {"applied": False})
        self.assertIn("not made the edit", self.client.take("window/showMessage")["message"])
        self.assertEqual(buffer.definition("%first, ‸%second"), [buffer.range("%second")])
