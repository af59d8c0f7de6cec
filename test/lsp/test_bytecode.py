import base64
import tempfile
from pathlib import Path

from lsp.server_test import SQUARE, TWICE, ServerTest
from lsp.test_completion import CRASHING

RESOURCE = '{-# external_resources: {acme: {note: "kept"}} #-}\n'


class Bytecode(ServerTest):
    def setUp(self):
        self.start_editor()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name) / "a model.mlirbc"

    def to_bytecode(self, text):
        result = self.client.request("mlir/convertToBytecode", {"uri": self.editor.open(text).uri})
        return base64.b64decode(result["output"])

    def from_bytecode(self, contents=None):
        if contents is not None:
            self.file.write_bytes(contents)
        params = {"uri": self.file.as_uri()}
        return self.client.request("mlir/convertFromBytecode", params)["output"]

    def test_a_round_trip_keeps_the_op_its_locations_and_unknown_resources(self):
        bytecode = self.to_bytecode(SQUARE + RESOURCE)
        self.assertEqual(bytecode[:4], b"ML\xefR")
        text = self.from_bytecode(bytecode)
        self.assert_same_ir(text, SQUARE + RESOURCE)
        self.assertNotIn("module", text)
        self.assertIn('buffer0.mlir":2:14', text)
        self.assertIn('note: "kept"', text)

    def test_says_why_text_cannot_be_converted(self):
        for text, cause in [
            (SQUARE + "// -----\n" + TWICE, "// -----"),
            (SQUARE + TWICE, "single top-level operation"),
            ("", "single top-level operation"),
            (SQUARE.replace("muli", "mull"), "on line 2"),
            (SQUARE.replace("-> i32", "-> i8"), "on line 3"),
            (CRASHING, "crashed"),
            ("module attributes {a.b = " + "[" * 100_000, "nested more than"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, str(self.refusal(self.to_bytecode, text)))
        self.assert_still_serves()

    def test_says_why_a_file_cannot_be_read(self):
        self.assertIn("a model.mlirbc", str(self.refusal(self.from_bytecode)))
        cut_short = self.to_bytecode(SQUARE)[:40]
        self.assertIn("has an error", str(self.refusal(self.from_bytecode, cut_short)))
