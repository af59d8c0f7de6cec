"""Transform scripts in the editor: the payload of a handle, and failures on their ops."""

from lsp.server_test import ServerTest
from support.positions import offsets_of
from support.programs import ROOT

SCHEDULE = (ROOT / "examples/schedule.mlir").read_text()
WITHOUT_RUN_LINE = SCHEDULE.replace("// RUN", "// Try")
LOOP = """\
func.func private @one()
func.func private @two()
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %all = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %none = transform.structured.match ops{["scf.for"]} in %root : (!op) -> !op
    %pair:2 = transform.split_handle %all : (!op) -> (!op, !op)
    %count = transform.num_associations %pair#1 : (!op) -> !transform.param<i64>
    transform.foreach %all : !op {
    ^bb0(%each: !op):
      transform.annotate %each "seen" : !op
    }
    transform.yield
  }
}
"""


class Scripts(ServerTest):
    def failure(self, buffer, quote):
        """The diagnostic on `quote`, and all that came with it."""

        def is_on_quote(mark):
            return buffer.text[slice(*offsets_of(buffer.text, mark["range"]))] == quote

        marks = self.client.take(
            "textDocument/publishDiagnostics",
            lambda sent: sent["version"] == buffer.version
            and any(map(is_on_quote, sent["diagnostics"])),
        )["diagnostics"]
        return next(filter(is_on_quote, marks)), marks

    def test_a_handle_lists_its_payload_there(self):
        for text in [SCHEDULE, WITHOUT_RUN_LINE, "\ufeff" + SCHEDULE.replace("\n", "\r\n")]:
            buffer = self.open(text)
            self.assert_hover(
                buffer, "%matmul =", "`linalg.matmul` `tensor<64x48xf32>`, from line 8"
            )
            self.assert_hover(buffer, "%tile :", "`linalg.matmul` `tensor<8x16xf32>`, from line 8")
            self.assert_hover(buffer, "%loop =", "`scf.forall`")
            self.assert_hover(buffer, "%root:", "`builtin.module`")

    def test_groups_parameters_and_loops(self):
        buffer = self.open("// größe\n// -----\n" + LOOP)
        self.assert_hover(buffer, "%none", "The handle is empty here.")
        hover = self.assert_hover(buffer, "%pair#1", "`func.func` `@two`, from line 4")
        self.assertNotIn("@one", hover)
        self.assert_hover(buffer, "%count", "- `1 : i64`")
        self.assertIn("@two", self.assert_hover(buffer, '%each "', "(2, over 2 runs)"))

    def test_a_failure_is_on_its_transform_op(self):
        for text in [SCHEDULE, WITHOUT_RUN_LINE]:
            buffer = self.open(text.replace("[8, 16]", "[7, 16]"))
            mark, _ = self.failure(buffer, "transform.structured.vectorize")
            self.assertIn("Attempted to vectorize, but failed", mark["message"])
            self.assertEqual(mark["relatedInformation"][0]["location"]["range"]["start"]["line"], 7)

    def test_the_use_of_a_consumed_handle_is_marked_once(self):
        buffer = self.open(SCHEDULE.replace("vectorize %tile", "vectorize %matmul"))
        mark, marks = self.failure(buffer, "%matmul")
        self.assertEqual(marks, [mark])
        self.assertEqual(mark["range"]["start"]["line"], buffer.line("structured.vectorize"))
        [consumer] = mark["relatedInformation"]
        self.assertEqual(
            consumer["location"]["range"]["start"]["line"], buffer.line("%tile, %loop")
        )
        self.assert_hover(buffer, "%matmul :", "line 18 has consumed its payload")

    def test_another_handle_to_a_consumed_payload_is_marked_too(self):
        twin = (
            '    %twin = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op'
        )
        text = SCHEDULE.replace("    %fill =", twin + "\n    %fill =")
        buffer = self.open(text.replace("vectorize %tile", "vectorize %twin"))
        mark, _ = self.failure(buffer, "%twin")
        self.assertEqual(mark["range"]["start"]["line"], buffer.line("structured.vectorize"))
        self.assert_hover(buffer, "%twin :", "line 19 has consumed its payload")

    def test_a_script_without_a_payload_is_not_run(self):
        buffer = self.open(SCHEDULE[SCHEDULE.index("!op =") :])
        self.assertNotIn("empty", self.assert_hover(buffer, "%matmul =", "!transform.any_op"))
