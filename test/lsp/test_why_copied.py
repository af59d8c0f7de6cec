from lsp.server_test import ServerTest

RUN = "// RUN: mlir-opt %s --cse --one-shot-bufferize=bufferize-function-boundaries\n"
UPDATE = """\
func.func @update(%t_old: tensor<4xf32>, %v: f32, %i: index) -> (tensor<4xf32>, f32) {
  %new = tensor.insert %v into %t_old[%i] : tensor<4xf32>
  %was = tensor.extract %t_old[%i] : tensor<4xf32>
  return %new, %was : tensor<4xf32>, f32
}
"""
REASON = "Copied because line 3 overwrites `%t_old`, which line 4 still reads."


class WhyCopied(ServerTest):
    def test_is_on_the_op_and_its_result(self):
        buffer = self.open(RUN + UPDATE)
        self.assert_hover(buffer, "tensor.insert", REASON)
        self.assert_hover(buffer, "%new", REASON)
        self.assertNotIn("because", buffer.hover("tensor.extract"))

    def test_follows_an_edit(self):
        buffer = self.open(RUN + UPDATE)
        self.assert_hover(buffer, "tensor.insert", REASON)
        buffer.replace("extract %t_old", "extract %new")
        self.assertNotIn("because", self.assert_hover(buffer, "tensor.insert", "Generic form"))

    def test_needs_a_run_line_that_may_run(self):
        for flags, text in [([], UPDATE), (["--no-live-tests"], RUN + UPDATE)]:
            buffer = self.start_editor(*flags).open(text)
            self.assertNotIn("because", self.assert_hover(buffer, "tensor.insert", "Generic form"))
