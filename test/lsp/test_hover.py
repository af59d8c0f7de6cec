from lsp.server_test import SQUARE, ServerTest
from support.kernels import kernels

SHAPES = """\
func.func @shapes(%wide: i1, %any: tensor<?x7xf16>) {
  %few = arith.constant 3 : index
  %many = arith.constant 40 : index
  %count = arith.select %wide, %many, %few : index
  %scratch = memref.alloc(%count) : memref<?x5xf32>
  return
}
"""


class Hover(ServerTest):
    def test_gives_the_type_and_range_of_a_loop_variable(self):
        buffer = self.open(kernels(1))
        self.assertIn("index", self.assert_hover(buffer, "%j", "[0, 127]"))

    def test_is_the_same_at_a_use(self):
        buffer = self.open(kernels(1))
        at_definition = self.assert_hover(buffer, "%j", "[0, 127]")
        self.assertEqual(buffer.hover("%tile[%r, ‸%j]"), at_definition)

    def test_gives_the_range_of_a_computed_value(self):
        self.assert_hover(self.open(SHAPES), "%count", "[3, 40]")

    def test_gives_the_sizes_of_a_shaped_value(self):
        hover = self.assert_hover(self.open(SHAPES), "%scratch", "[3, 40]")
        self.assertIn("memref<?x5xf32>", hover)

    def test_gives_the_size_of_a_tile(self):
        self.assertRegex(self.assert_hover(self.open(kernels(1)), "%tile", "8]"), r"\[\d, 8\]")

    def test_gives_no_range_for_a_float(self):
        buffer = self.open(kernels(1))
        self.assert_hover(buffer, "%j", "[0, 127]")
        self.assertNotRegex(self.assert_hover(buffer, "%square", "f32"), r"\[-?\d+, ")

    def test_never_shows_the_bounds_of_older_text(self):
        buffer = self.open(kernels(1))
        self.assert_hover(buffer, "%j", "[0, 127]")
        buffer.replace("constant «128»", "96")
        self.assertNotIn("127", buffer.hover("%j"))
        self.assert_hover(buffer, "%j", "[0, 95]")

    def test_tells_alike_functions_apart(self):
        buffer = self.open(kernels(3))
        buffer.replace("constant «128»", "32", after="@kernel1")
        self.assert_hover(buffer, "%j", "[0, 127]", after="@kernel0")
        self.assert_hover(buffer, "%j", "[0, 31]", after="@kernel1")
        self.assert_hover(buffer, "%j", "[0, 127]", after="@kernel2")

    def test_follows_a_function_that_has_moved(self):
        buffer = self.open(kernels(1))
        self.assert_hover(buffer, "%j", "[0, 127]")
        buffer.replace("module {\n«»", SQUARE)
        self.assert_hover(buffer, "%j", "[0, 127]")

    def test_covers_the_name(self):
        buffer = self.open(SQUARE)
        position = buffer.position("return %pro‸duct")
        params = {"textDocument": {"uri": buffer.uri}, "position": position}
        hover = self.client.request("textDocument/hover", params)
        self.assertEqual(hover["range"], buffer.range("return «%product»"))

    def test_is_empty_in_comments_and_white_space(self):
        buffer = self.open("// About %x.\n" + SQUARE)
        self.assertIsNone(buffer.hover("About %‸x"))
        self.assertIsNone(buffer.hover(" ‸ return"))
