"""What every protocol test starts from."""

import unittest

from support.editor import FULL_CAPABILITIES, Editor
from support.lsp_client import Client, ErrorReply
from support.programs import MLIR_LENS, mlir_opt

# The server waits two seconds for bounds or trial passes, then answers with what it has. On a
# busy machine, the whole answer may take several requests.
ATTEMPTS = 30

WARP = """\
func.func @f(%lane: index, %own: vector<2xf32>) -> (vector<1x2xf32>, f32) {
  %rows, %sum = gpu.warp_execute_on_lane_0(%lane)[32] args(%own : vector<2xf32>) -> (vector<1x2xf32>, f32) {
  ^bb0(%all: vector<64xf32>):
    %matrix = vector.shape_cast %all : vector<64xf32> to vector<4x16xf32>
    %six = vector.extract_strided_slice %all {offsets = [0], sizes = [6], strides = [1]} : vector<64xf32> to vector<6xf32>
    %total = vector.reduction <add>, %six : vector<6xf32> into f32
    gpu.yield %matrix, %total : vector<4x16xf32>, f32
  }
  return %rows, %sum : vector<1x2xf32>, f32
}
"""
SQUARE = """\
func.func @square(%x: i32) -> i32 {
  %product = arith.muli %x, %x : i32
  return %product : i32
}
"""

# Has work for cse.
TWICE = """\
func.func @twice(%n: i64) -> i64 {
  %first = arith.addi %n, %n : i64
  %second = arith.addi %n, %n : i64
  %both = arith.muli %first, %second : i64
  return %both : i64
}
"""


class ServerTest(unittest.TestCase):
    maxDiff = None
    program = MLIR_LENS

    def start_client(self, *flags):
        client = Client([self.program, *flags])
        self.addCleanup(client.kill)
        return client

    def start_editor(self, *flags, capabilities=FULL_CAPABILITIES):
        self.client = self.start_client(*flags)
        self.editor = Editor(self.client, capabilities)
        return self.editor

    def open(self, text):
        """Opens a buffer in a server of its own."""
        return self.start_editor().open(text)

    def refusal(self, request, *arguments, **fields):
        with self.assertRaises(ErrorReply) as raised:
            request(*arguments, **fields)
        return raised.exception

    def assert_hover(self, buffer, quote, expected, after=""):
        """Returns the hover, once it has `expected` in it."""
        for _ in range(ATTEMPTS):
            hover = buffer.hover(quote, after) or ""
            if expected in hover:
                return hover
        self.fail(f"the hover at {quote!r} lacks {expected!r}: {hover!r}")

    def assert_offered(self, buffer, quote, pass_name, after=""):
        """Returns the code action for the pass."""
        for _ in range(ATTEMPTS):
            actions = buffer.code_actions(quote, after)
            if action := actions.get(f"Apply pass: {pass_name}"):
                return action
        self.fail(f"{pass_name} is not offered at {quote!r}, only {list(actions)}")

    def assert_errors(self, buffer, *expected):
        """Each of `expected` quotes the line of an error, and a part of its message."""
        errors = buffer.errors()
        lines = [error["range"]["start"]["line"] for error in errors]
        self.assertEqual(lines, [buffer.line(quote) for quote, _ in expected], errors)
        for error, (_, message) in zip(errors, expected):
            self.assertIn(message, error["message"])

    def assert_clean(self, buffer):
        self.assertEqual(buffer.diagnostics(), [])

    def assert_same_ir(self, actual, expected):
        self.assertEqual(mlir_opt(actual), mlir_opt(expected))

    def assert_still_serves(self):
        buffer = self.editor.open(SQUARE)
        self.assert_clean(buffer)
        self.assert_hover(buffer, "%product", "i32")
