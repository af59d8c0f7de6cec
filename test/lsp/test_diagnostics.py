from lsp.server_test import SQUARE, TWICE, ServerTest
from support.kernels import kernels

CALLER = """\
func.func @caller(%seed: i32) -> i32 {
  %result = func.call @square(%seed) : (i32) -> i32
  return %result : i32
}
"""

# MLIR 22's parser dereferences a null attribute when `dimensions` is not a list.
CRASHES_THE_PARSER = """\
func.func @sum(%values: tensor<8xf32>, %start: tensor<f32>) {
  %sum = linalg.reduce ins(%values : tensor<8xf32>) outs(%start : tensor<f32>) dimensions = 0
  return
}
"""


class Versions(ServerTest):
    def test_errors_come_and_go_with_their_version(self):
        buffer = self.open(SQUARE)
        self.assert_clean(buffer)
        buffer.replace("%x, «%x»", "%missing")
        self.assert_errors(buffer, ("%missing", "undeclared"))
        buffer.replace("%missing", "%x")
        self.assert_clean(buffer)

    def test_a_burst_of_edits_ends_with_the_last_version(self):
        buffer = self.open(kernels(20))
        for _ in range(25):
            buffer.replace("mulf «%x»", "%typo", after="@kernel7")
            buffer.replace("%typo", "%x")
        buffer.replace("mulf «%x»", "%last", after="@kernel12")
        self.assert_errors(buffer, ("%last", "undeclared"))
        earlier = self.client.received["textDocument/publishDiagnostics"]
        versions = [published["version"] for published in earlier]
        self.assertEqual(versions, sorted(versions))

    def test_an_error_moves_with_its_function(self):
        buffer = self.open(TWICE + SQUARE.replace("%x, %x", "%x, %missing"))
        self.assert_errors(buffer, ("%missing", "undeclared"))
        buffer.replace("«»func.func @twice", "// A new\n// heading.\n")
        self.assertEqual([error["range"] for error in buffer.errors()], [buffer.range("%missing")])

    def test_closing_clears_the_diagnostics(self):
        buffer = self.open(SQUARE.replace("%x, %x", "%x, %missing"))
        self.assert_errors(buffer, ("%missing", "undeclared"))
        buffer.close()
        cleared = self.client.take(
            "textDocument/publishDiagnostics", lambda published: not published["diagnostics"]
        )
        self.assertEqual(cleared["uri"], buffer.uri)


class BrokenFunctions(ServerTest):
    def test_a_verifier_error(self):
        buffer = self.open(SQUARE.replace("-> i32", "-> f32"))
        self.assert_errors(buffer, ("return", "doesn't match function result type"))

    def test_lines_may_end_in_any_way(self):
        for ending in ["\r", "\r\n"]:
            buffer = self.open(SQUARE.replace("%x, %x", "%x, %missing").replace("\n", ending))
            self.assert_errors(buffer, ("%missing", "undeclared"))

    def test_each_gets_its_own_error(self):
        buffer = self.open(kernels(4))
        buffer.replace("mulf «%x»", "%missing", after="@kernel0")
        buffer.replace("arith.addi", "arith.addition", after="@kernel1")
        buffer.replace("return", "return %out : memref<64x128xf32>", after="@kernel3")
        self.assert_errors(
            buffer,
            ("%missing", "undeclared"),
            ("arith.addition", "arith.addition"),
            ("return %out", "has 1 operands"),
        )
        self.assert_hover(buffer, "%j", "[0, 127]", after="@kernel2")

    def test_an_unclosed_bracket_spares_the_next_function(self):
        buffer = self.open(SQUARE + TWICE)
        buffer.replace("%x, «%x : i32»", "%x : tensor<4x")
        self.assertEqual(len(buffer.errors()), 1, buffer.errors())
        self.assertLess(buffer.errors()[0]["range"]["start"]["line"], buffer.line("@twice"))
        self.assert_offered(buffer, "%both", "cse")

    def test_a_missing_brace_is_not_made_up_for_by_a_later_extra_one(self):
        buffer = self.open(SQUARE.replace("}", "") + CALLER + TWICE + "}\n")
        lines = [error["range"]["start"]["line"] for error in buffer.errors()]
        self.assertEqual(len(lines), 2, buffer.errors())
        self.assertLess(lines[0], buffer.line("@caller"))
        self.assertGreater(lines[1], buffer.line("@twice"))

    def test_an_unknown_dialect_is_one_warning(self):
        foreign = SQUARE.replace("arith.muli", "acme.blend")
        buffer = self.open(TWICE + foreign + foreign.replace("@square", "@again"))
        [warning] = buffer.diagnostics()
        self.assertEqual((warning["severity"], warning["range"]), (2, buffer.range("acme.blend")))
        self.assertIn("'acme'", warning["message"])
        self.assert_hover(buffer, "%both", "i64")
        self.assertEqual(buffer.definition("return ‸%product"), [buffer.range("%product")])

    def test_what_else_may_be_right_in_a_compiler_with_more_dialects(self):
        for text in [
            "func.func private @f(memref<4x!acme.word>)",
            "!word = !acme.word\nfunc.func private @f(vector<4x!word>)",
            "transform.acme.tile",
            "func.func @f(%a: !acme.pair<1, 2>) { return %a : !acme.pair<1,2> }",
        ]:
            with self.subTest(text):
                [warning] = self.open(text).diagnostics()
                self.assertEqual(warning["severity"], 2)
                self.assertIn("acme", warning["message"])

    def test_two_spellings_of_a_foreign_type_are_no_error(self):
        function = "func.func @f(%a: !acme.t<1, 2>) -> !acme.t<1,2> { return %a : !acme.t<1, 2> }\n"
        buffer = self.open(function + function.replace("@f", "@g"))
        self.assertEqual([found["severity"] for found in buffer.diagnostics()], [2])

    def test_a_mistyped_dialect_is_an_error(self):
        buffer = self.open(SQUARE.replace("arith.", "arth."))
        self.assert_errors(buffer, ("arth.", "Did you mean 'arith'?"))

    def test_a_broken_header_is_an_error_of_its_function_alone(self):
        half_typed = "func.func @a(\nfunc.func @b(%x:\n"
        unclosed = SQUARE.replace("(%x: i32)", "(%x: i32, %t: tensor<4x")
        buffer = self.open(f"module {{\n{half_typed}{unclosed}{TWICE}}}\n")
        self.assertEqual(len(buffer.errors()), 3, buffer.errors())
        self.assertEqual(buffer.definition("muli ‸%x"), [buffer.range("%x", after="@square")])
        self.assert_offered(buffer, "%both", "cse")

    def test_passes_apply_to_the_caller_of_a_broken_function(self):
        broken = SQUARE.replace("%x, %x", "%x, %missing")
        caller = CALLER.replace("  return", "  %dead = arith.constant 1 : i8\n  return")
        buffer = self.open(broken + caller)
        self.editor.run_action(self.assert_offered(buffer, "%dead", "canonicalize"))
        self.assertTrue(buffer.text.startswith(broken))
        self.assertNotIn("arith.constant", buffer.text)

    def test_a_broken_callee_is_no_error_in_its_caller(self):
        buffer = self.open(SQUARE.replace("%x, %x", "%x, %missing") + CALLER)
        self.assert_errors(buffer, ("%missing", "undeclared"))

    def test_a_parser_crash_is_an_error_on_its_function(self):
        buffer = self.open(SQUARE + CRASHES_THE_PARSER + TWICE)
        function_lines = range(buffer.line("@sum"), buffer.line("@twice"))
        self.assertTrue(buffer.errors())
        for error in buffer.errors():
            self.assertIn(error["range"]["start"]["line"], function_lines, error)
        self.assert_hover(buffer, "%product", "i32")
        self.assert_hover(buffer, "%both", "i64")

    def test_a_parser_crash_hides_no_other_error_and_ends_when_mended(self):
        buffer = self.open(CRASHES_THE_PARSER + SQUARE.replace("%x, %x", "%x, %missing"))
        self.assertEqual(buffer.errors()[-1]["range"], buffer.range("%missing"))
        buffer.replace("%missing", "%x")
        buffer.replace(" «»ins(", "{ arith.addf } ")
        buffer.replace("dimensions = «0»", "[0]")
        self.assert_clean(buffer)

    def test_a_location_far_outside_the_text(self):
        text = 'func.func @f() -> i1 {\n  return loc("far.mlir":2:2000000000)\n}\n'
        buffer = self.start_editor().open(text, "file:///unsaved/far.mlir")
        self.assert_errors(buffer, ("return", "has 0 operands"))


class WholeFile(ServerTest):
    def test_a_call_to_a_missing_function(self):
        buffer = self.open(CALLER)
        self.assert_errors(buffer, ("func.call", "does not reference a valid function"))
        buffer.replace("«»func.func @caller", SQUARE)
        self.assert_clean(buffer)

    def test_renaming_a_callee_breaks_its_unedited_caller(self):
        buffer = self.open(SQUARE + CALLER)
        self.assert_clean(buffer)
        buffer.replace("@square", "@cube")
        self.assert_errors(buffer, ("func.call", "does not reference a valid function"))

    def test_retyping_a_callee_breaks_its_unedited_caller(self):
        buffer = self.open(SQUARE + CALLER)
        self.assert_clean(buffer)
        buffer.replace(SQUARE, SQUARE.replace("i32", "i16"))
        self.assert_errors(buffer, ("func.call", "operand type mismatch"))

    def test_a_duplicate_symbol(self):
        buffer = self.open(SQUARE + TWICE)
        self.assert_clean(buffer)
        buffer.replace("@twice", "@square")
        self.assert_errors(buffer, ("@square(%n", "redefinition of symbol"))
        buffer.replace("«@square»(%x", "@other")
        self.assert_clean(buffer)

    def test_one_name_in_two_modules_is_no_duplicate(self):
        self.assert_clean(self.open(f"module @a {{\n{SQUARE}}}\nmodule @b {{\n{SQUARE}}}\n"))

    def test_two_bodies_for_one_named_struct(self):
        function = 'func.func @{}(%s: !llvm.struct<"pair", ({})>) {{ return }}\n'
        buffer = self.open(function.format("a", "i8, i8") + function.format("b", "i8,i8"))
        self.assert_clean(buffer)
        buffer.replace("i8, i8", "i8, i1")
        self.assert_errors(buffer, ("@b", "different body"))

    def test_two_values_for_one_distinct_attribute(self):
        function = "func.func @f() attributes {a = distinct[0]<2>} { return }\n"
        buffer = self.open("#first = distinct[0]<1>\n" + function)
        self.assert_errors(buffer, ("@f", "does not match previous definition"))

    def test_editing_a_type_alias(self):
        buffer = self.open("!word = i32\n" + SQUARE.replace("i32", "!word"))
        self.assert_clean(buffer)
        buffer.replace("i32", "f32")
        self.assert_errors(buffer, ("arith.muli", "must be signless-integer-like"))
        buffer.replace("f32", "i16")
        self.assert_clean(buffer)
        self.assert_hover(buffer, "%product", "i16")

    def test_editing_an_alias_that_another_alias_uses(self):
        buffer = self.open(
            "!lane = i32\n!word = vector<4x!lane>\n" + SQUARE.replace("i32", "!word")
        )
        self.assert_clean(buffer)
        buffer.replace("i32", "f32")
        self.assert_errors(buffer, ("arith.muli", "must be signless-integer-like"))

    def test_location_aliases_at_the_end_of_the_file(self):
        text = SQUARE.replace("%x : i32", "%x : i32 loc(#origin)") + '#origin = loc("a.py":7:1)\n'
        buffer = self.open(text)
        self.assert_clean(buffer)
        buffer.replace("«#origin» =", "#elsewhere")
        self.assert_errors(buffer, ("loc(#origin)", "never defined"))


class Chunks(ServerTest):
    def test_names_may_repeat(self):
        self.assert_clean(self.open(f"{SQUARE}\n// -----\n\n{SQUARE}"))

    def test_nothing_is_seen_across_a_marker(self):
        buffer = self.open(f"{SQUARE}// -----\n{CALLER}")
        self.assert_errors(buffer, ("func.call", "does not reference a valid function"))
        self.assertEqual(buffer.definition("call ‸@square"), [])
        buffer.replace("// -----\n", "")
        self.assert_clean(buffer)

    def test_an_unclosed_region_ends_at_the_marker(self):
        buffer = self.open(f"func.func @open() {{\n  return\n// -----\n{TWICE}")
        self.assertEqual(len(buffer.errors()), 1, buffer.errors())
        self.assertLess(buffer.errors()[0]["range"]["start"]["line"], buffer.line("@twice"))
        self.assert_offered(buffer, "%both", "cse")

    def test_each_has_its_own_aliases(self):
        function = SQUARE.replace("i32", "!word")
        buffer = self.open(f"!word = i8\n{function}// -----\n!word = i16\n{function}")
        self.assert_clean(buffer)
        self.assert_hover(buffer, "%product", "i8")
        self.assert_hover(buffer, "%product", "i16", after="// -----")
