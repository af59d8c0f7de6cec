from lsp.server_test import SQUARE, WARP, ServerTest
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

BRANCHES = """\
#id = affine_map<(d) -> (d)>
#both = [#id, 1]
!word = i32
func.func private @helper(%n: !word) -> (i32, i1)
func.func @choose(%c: i1, %a: i32) -> i32 attributes {maps = #both} {
  %pair:2 = call @helper(%a) : (i32) -> (i32, i1)
  %sum, %carry = arith.addui_extended %pair#0, %a : i32, i1
  cf.cond_br %pair#1, ^left, ^out(%c, %sum : i1, i32)
^left:
  cf.br ^out(%carry, %a : i1, i32)
^out(%flag: i1, %v: i32):
  return %v : i32
}
"""


class Hover(ServerTest):
    def test_gives_the_type_and_range_of_a_loop_variable(self):
        buffer = self.open(kernels(1))
        self.assertIn("index", self.assert_hover(buffer, "%j", "[0, 127]"))

    def test_says_what_each_lane_holds(self):
        buffer = self.open(WARP)
        for name, words in [
            ("%rows", "lane 31 has [3, 14 to 15]"),
            ("%all", "lane L holds [2L to 2L + 1]"),
            ("%sum", "lane 0's value"),
        ]:
            self.assertIn(words, buffer.hover(name).replace("\\", ""))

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


class Structure(ServerTest):
    def test_an_op_has_its_generic_form_and_its_manual(self):
        buffer = self.open(BRANCHES)
        hover = self.assert_hover(buffer, "arith.addui", "Generic form")
        form = '%sum, %carry = "arith.addui_extended"(%pair#0, %a) : (i32, i32) -> (i32, i1)'
        self.assertIn(form, hover)
        self.assertIn("Operand `lhs`", hover)
        self.assertIn("**Description**", hover)
        self.assert_hover(buffer, "cf.cond_br", '"cf.cond_br"(%pair#1, %c, %sum)[^left, ^out] <{')
        self.assert_hover(buffer, "call", '%pair:2 = "func.call"(%a) <{callee = @helper}>')

    def test_a_generic_form_leaves_out_regions_and_huge_attributes(self):
        weights = ", ".join(map(str, range(1000, 1500)))
        constant = f"  %w = arith.constant dense<[{weights}]> : tensor<500xi32>\n  return"
        buffer = self.open(SQUARE.replace("  return", constant))
        self.assertNotIn("1499", self.assert_hover(buffer, "arith.constant", "tensor<500xi32>"))
        self.assertNotIn("muli", self.assert_hover(buffer, "func.func", "public `@square`"))

    def test_a_value_has_its_origin(self):
        buffer = self.open(BRANCHES)
        self.assert_hover(buffer, "%carry", "Result #1 of `arith.addui_extended`")
        self.assert_hover(buffer, "%pair#1", "Result #1 of `func.call`")
        self.assert_hover(buffer, "%a:", "Argument #1 of block #0 in `func.func`")
        self.assert_hover(buffer, "return ‸%v", "Argument #1 of block #2 (`^out`) in `func.func`")

    def test_a_block_has_its_neighbours(self):
        buffer = self.open(BRANCHES)
        self.assert_hover(buffer, "^left", "Block #1 in `func.func`")
        self.assert_hover(buffer, "^left:", "Predecessors: #0\n\nSuccessors: #2 (`^out`)")
        self.assert_hover(buffer, "^out", "Predecessors: #0, #1 (`^left`)\n\nSuccessors: none")

    def test_the_brace_of_a_region_stands_for_its_entry_block(self):
        buffer = self.open(BRANCHES)
        self.assert_hover(buffer, "#both} ‸{", "Successors: #1 (`^left`), #2 (`^out`)")
        self.assertIsNone(buffer.hover("attributes ‸{"))

    def test_an_alias_has_its_value(self):
        buffer = self.open(BRANCHES)
        self.assert_hover(buffer, "= ‸#both", "#both = [affine_map<(d0) -> (d0)>, 1]")
        self.assert_hover(buffer, ": ‸!word", "!word = i32\n```\n\nType alias")

    def test_a_symbol_has_the_op_that_it_names(self):
        hover = self.assert_hover(self.open(BRANCHES), "call ‸@helper", "private `@helper`")
        self.assertIn("function_type = (i32) -> (i32, i1)", hover)

    def test_follows_an_edit(self):
        buffer = self.open(BRANCHES)
        self.assert_hover(buffer, "call ‸@helper", "private")
        buffer.replace("private", "nested")
        self.assert_hover(buffer, "call ‸@helper", "nested `@helper`")

    def test_a_broken_function_has_its_lines_and_the_manual(self):
        buffer = self.open(BRANCHES.replace("^left:", "^left:\n  acme.spin %a : !llvm.ptr"))
        hover = self.assert_hover(buffer, "arith.addui", "**Description**")
        self.assertIn("%sum, %carry = arith.addui_extended %pair#0", hover)
        self.assert_hover(buffer, "return", "`func.return`")
        self.assert_hover(buffer, "acme.spin", "acme.spin %a")
        self.assert_hover(buffer, "!llvm.ptr", "pointer")
        self.assert_hover(buffer, "^left", "Predecessors: #0")

    def test_a_run_line_has_its_passes_and_options(self):
        buffer = self.open("// RUN: mlir-opt %s \\\n// RUN: -affine-loop-tile='cache-size=8'\n")
        self.assert_hover(buffer, "loop-tile", "Runs on `func::FuncOp`")
        self.assert_hover(buffer, "cache-size", "by default `512`")
        self.assertIsNone(buffer.hover("mlir-opt"))
