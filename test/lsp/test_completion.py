from lsp.server_test import SQUARE, ServerTest

# MLIR's parser crashes on the second line.
CRASHING = """\
func.func @total(%a: tensor<5xi32>, %o: tensor<i32>) {
  %r = linalg.reduce ins(%a : tensor<5xi32>) outs(%o : tensor<i32>) dimensions = 0
  return %
}
"""


def without_edit(item):
    return {key: value for key, value in item.items() if key not in ("textEdit", "documentation")}


class Completion(ServerTest):
    def test_items_are_those_of_mlir_lsp_server(self):
        buffer = self.open("!word = i32\n" + SQUARE)
        for quote, label, expected in [
            ("= ‸arith", "arith", {"kind": 9, "detail": "dialect", "sortText": "3"}),
            ("arith.‸", "addi", {"kind": 5, "detail": "operation", "sortText": "1"}),
            ("muli %‸x", "%x", {"kind": 6, "detail": "arg #0: i32", "insertText": "x"}),
            ("func ‸@", "private", {"kind": 14, "detail": "optional", "sortText": "0"}),
            ("%x : ‸i32", "i<N>", {"kind": 5, "insertText": "i", "sortText": "1"}),
            ("%x : ‸i32", "!word", {"kind": 5, "detail": "alias: i32", "sortText": "2"}),
        ]:
            with self.subTest(label):
                self.assertEqual(
                    without_edit(buffer.completions(quote)[label]),
                    {"label": label, "insertTextFormat": 1, **expected},
                )

    def test_an_op_carries_its_manual(self):
        documentation = self.open(SQUARE).completions("arith.‸")["addi"]["documentation"]
        self.assertEqual(documentation["kind"], "markdown")
        self.assertIn("arith.addi $lhs", documentation["value"])

    def test_an_edit_replaces_what_is_typed(self):
        buffer = self.open(SQUARE.replace(": i32\n  return", '{tag = "😀"} : i32 return'))
        edit = buffer.completions("return %pro‸")["%product"]["textEdit"]
        self.assertEqual(edit, {"range": buffer.range("return «%pro»"), "newText": "%product"})

    def test_goes_on_where_the_parser_crashes(self):
        self.assertIn("%a", self.open(CRASHING).completions("return %‸"))
        self.assert_still_serves()

    def test_offers_passes_in_a_run_line(self):
        buffer = self.open("// RUN: mlir-opt %s \\\n// RUN:   --lens-fl\n" + SQUARE)
        item = buffer.completions("lens-fl‸")["lens-flatten-memref"]
        self.assertEqual(item["textEdit"]["range"], buffer.range("lens-fl"))
        self.assertIn("memref", item["documentation"]["value"])

    def test_a_brace_triggers_only_in_a_run_line(self):
        buffer = self.open("// RUN: mlir-opt -p='any(canonicalize{\n" + SQUARE)
        context = {"triggerKind": 2, "triggerCharacter": "{"}
        self.assertIn("top-down", buffer.completions("canonicalize{‸", context=context))
        self.assertEqual(buffer.completions("i32 {‸", context=context), {})

    def test_typing_on_or_ending_a_line_accepts_no_item(self):
        options = self.start_editor().server_capabilities["completionProvider"]
        self.assertNotIn("allCommitCharacters", options)
        self.assertFalse(set(",:") & set(options["triggerCharacters"]))
