import json

from lsp.server_test import SQUARE, TWICE, ServerTest
from support.lsp_client import frame
from support.programs import mlir_opt

# In UTF-8, UTF-16 and code points, the label has three different lengths.
WIDE = """\
// Größe: 大きさ 📐
func.func @wide(%x: i8) -> i8 {
  %a = arith.addi %x, %x {label = "é語🧭🧭"} : i8  %b = arith.subi %a, %x : i8
  return %b : i8
}
"""
BYTE_ORDER_MARK = "\ufeff"


class Edits(ServerTest):
    def test_typing_a_function_one_character_at_a_time(self):
        buffer = self.open(SQUARE + "// end\n")
        for character in TWICE:
            buffer.replace("«»// end", character)
        self.assert_clean(buffer)
        self.assertEqual(buffer.definition("return ‸%both"), [buffer.range("%both")])

    def test_another_spelling_of_the_uri_names_the_same_buffer(self):
        opened = "file:///work%40home/a.mlir"
        buffer = self.start_editor().open(SQUARE, opened)
        buffer.uri = "file:///work@home/a.mlir"
        buffer.replace("return «%product»", "%x")
        self.assertEqual(len(buffer.references("%x")), 4)
        buffer.uri = "untitled:/work@home/a.mlir"
        self.assertIn("not open", self.refusal(buffer.references, "%x").message)
        buffer.uri = "file:///work@home/a.mlir"
        buffer.close()
        buffer.uri = opened
        self.assertIn("not open", self.refusal(buffer.references, "%x").message)

    def test_changes_of_one_version_apply_in_order(self):
        buffer = self.open(SQUARE)
        buffer.replace_each(
            [
                ("«»  return", "  %sum = arith.addi %product, %x : i32\n"),
                ("return «%product»", "%sum"),
                ("«»func.func", "// Two lines\n// on top.\n"),
            ]
        )
        self.assert_clean(buffer)
        self.assertEqual(buffer.definition("return ‸%sum"), [buffer.range("%sum")])

    def test_changes_from_the_bottom_up_share_one_version(self):
        buffer = self.open(SQUARE)
        buffer.replace_each([("return «%product»", "%square"), ("«%product» =", "%square")])
        self.assert_clean(buffer)
        self.assertEqual(buffer.definition("return ‸%square"), [buffer.range("%square")])

    def test_half_of_a_surrogate_pair_does_not_lose_the_edit(self):
        client = self.start_client()
        client.initialize({})
        item = {"uri": "untitled:half", "version": 1, "text": "// \ud83d 📐\nbroken"}
        opening = {"method": "textDocument/didOpen", "params": {"textDocument": item}}
        client.write(frame(json.dumps(opening).encode()))
        [error] = client.take("textDocument/publishDiagnostics")["diagnostics"]
        self.assertEqual(error["range"]["start"]["line"], 1)

    def test_deleting_across_lines(self):
        buffer = self.open(TWICE + SQUARE)
        buffer.replace(TWICE, "")
        self.assert_clean(buffer)
        self.assertEqual(buffer.definition("return ‸%product"), [buffer.range("%product")])

    def test_replacing_the_whole_text(self):
        buffer = self.open(SQUARE)
        buffer.set_text(TWICE)
        self.assert_hover(buffer, "%both", "i64")

    def test_an_empty_buffer(self):
        buffer = self.open("")
        self.assert_clean(buffer)
        self.assertIsNone(buffer.hover(""))
        self.assertEqual(buffer.code_actions(""), {})
        buffer.replace("", SQUARE)
        self.assert_hover(buffer, "%product", "i32")

    def test_buffers_are_independent(self):
        editor = self.start_editor()
        broken, sound = editor.open(SQUARE), editor.open(SQUARE, "untitled:Untitled-1")
        broken.replace("%x, «%x»", "%missing")
        self.assert_errors(broken, ("%missing", "undeclared"))
        self.assert_clean(sound)
        self.assertEqual(sound.definition("%x, ‸%x"), [sound.range("%x")])

    def test_reopening_with_other_text(self):
        first = self.open(SQUARE)
        self.assert_hover(first, "%product", "i32")
        first.close()
        second = self.editor.open(SQUARE.replace("i32", "i16"), first.uri)
        self.assert_hover(second, "%product", "i16")


class Encodings(ServerTest):
    def test_columns_count_utf16_units(self):
        buffer = self.open(WIDE)
        self.assertEqual(buffer.definition("return ‸%b"), [buffer.range("%b")])
        self.assertEqual(buffer.definition("subi ‸%a"), [buffer.range("%a")])
        self.assertEqual(buffer.references("%x")[-1], buffer.range("%a, «%x»"))

    def test_editing_behind_wide_characters(self):
        buffer = self.open(WIDE)
        buffer.replace("%a, «%x»", "%missing")
        self.assertEqual([error["range"] for error in buffer.errors()], [buffer.range("%missing")])
        buffer.replace("«🧭»🧭", "ü")
        buffer.replace("%missing", "%a")
        self.assert_clean(buffer)
        self.assertEqual(buffer.references("%a")[-1], buffer.range("%a, «%a»"))

    def test_applying_a_pass_beside_wide_characters(self):
        text = WIDE + TWICE.replace("%both : i64\n}", "%both : i64\n} // 終わり 🏁")
        buffer = self.open(text)
        buffer.apply_pipeline("cse", position=buffer.position("%both"))
        self.assert_same_ir(buffer.text, mlir_opt(text, "--cse"))
        self.assertTrue(buffer.text.startswith(WIDE), buffer.text)
        self.assertTrue(buffer.text.endswith("} // 終わり 🏁\n"), buffer.text)

    def test_crlf(self):
        buffer = self.open((SQUARE + TWICE).replace("\n", "\r\n"))
        self.assert_clean(buffer)
        buffer.replace("«»  return %both", "  %bad = arith.addi %n, %missing : i64\r\n")
        self.assert_errors(buffer, ("%missing", "undeclared"))
        self.assertEqual(buffer.definition("return ‸%both"), [buffer.range("%both")])

    def test_applying_a_pass_keeps_crlf(self):
        for scope in ["function", "file"]:
            with self.subTest(scope):
                buffer = self.open((SQUARE + TWICE).replace("\n", "\r\n"))
                place = {"position": buffer.position("%both")} if scope == "function" else {}
                buffer.apply_pipeline("cse", **place)
                self.assert_same_ir(buffer.text, mlir_opt(SQUARE + TWICE, "--cse"))
                self.assertEqual(buffer.text.count("\n"), buffer.text.count("\r\n"))

    def test_byte_order_mark(self):
        buffer = self.open(BYTE_ORDER_MARK + SQUARE)
        self.assert_clean(buffer)
        self.assertEqual(buffer.definition("muli ‸%x"), [buffer.range("%x")])
        self.assert_hover(buffer, "%product", "i32")

    def test_applying_a_pass_keeps_the_byte_order_mark(self):
        buffer = self.open(BYTE_ORDER_MARK + TWICE)
        buffer.apply_pipeline("cse")
        self.assertEqual(buffer.text[0], BYTE_ORDER_MARK)
        self.assert_same_ir(buffer.text[1:], mlir_opt(TWICE, "--cse"))
