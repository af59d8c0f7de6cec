"""The very text that a pass leaves. In each case, a line that starts with `-` is only in the input,
and one that starts with `+` only in the output."""

import re

from lsp.server_test import ServerTest
from support.programs import MLIR_OPT


def side(diff, dropped):
    return "".join(line[1:] + "\n" for line in diff.strip("\n").split("\n") if line[:1] != dropped)


class EditTest(ServerTest):
    flags = []

    def check(self, pipeline, diff):
        editor = self.start_editor(*self.flags)
        for name, respell in {
            "as it is": lambda text: text,
            "CRLF": lambda text: text.replace("\n", "\r\n"),
            "tabs": lambda text: text.replace("  ", "\t"),
            "BOM, no final newline": lambda text: "\ufeff" + text.rstrip("\n"),
        }.items():
            with self.subTest(name):
                buffer = editor.open(respell(side(diff, "+")))
                self.assertEqual(buffer.apply_pipeline(pipeline), {"applied": True})
                self.assertEqual(buffer.text, respell(side(diff, "-")))


class KeptOps(EditTest):
    def test_a_value_that_moves_above_a_function_gives_way_to_its_names(self):
        self.check(
            "canonicalize",
            """
+%n_0 = arith.constant 0 : index
 func.func @f(%n: index) {
   return
 }
-%n = arith.constant 0 : index
-"a.use"(%n) : (index) -> ()
+"a.use"(%n_0) : (index) -> ()
""",
        )

    def test_a_removed_op_and_a_changed_operand(self):
        self.check(
            "cse",
            """
 // RUN: mlir-opt %s --cse
 !word = i32
 func.func @f(%v : !word)->i32 { // Opens.
   %p = arith.muli %v,%v : !word // Größe 😀

   // About q.
-  %q = arith.muli %v,%v : i32 // Goes with it.
-  %dead = arith.addi %v, %v : i32 // CHECK-NOT: addi
+  // CHECK-NOT: addi
   %r = "arith.subi"(%p, // Left.
-    %q) : (i32, i32) -> i32 // Right.
+    %p) : (i32, i32) -> i32 // Right.
   func.return %r : i32
   // Closes.
 }
""",
        )

    def test_the_edits_are_small(self):
        text = "func.func @f(%v: i8) -> i8 {\n %same = arith.addi %v, %v : i8\n"
        text += " %twin = arith.addi %v, %v : i8\n // So.\n"
        text += " %r = arith.muli %same, %twin : i8\n return %r : i8\n}\n"
        self.open(text).apply_pipeline("cse")
        [change] = self.client.take("workspace/applyEdit")["edit"]["documentChanges"]
        self.assertEqual([edit["newText"] for edit in change["edits"]], ["", "same"])

    def test_several_ops_on_a_line(self):
        self.check(
            "cse",
            """
-func.func @f() { %dead = arith.constant 1 : i8 return }
+func.func @f() { return }
 func.func @g(%x: i8) -> i8 {
-  %dead = arith.addi %x, %x : i8 %y = arith.muli %x, %x : i8 return %y : i8 // All.
+  %y = arith.muli %x, %x : i8 return %y : i8 // All.
 }
""",
        )

    def test_a_hoisted_op_takes_its_comments_along(self):
        self.check(
            "loop-invariant-code-motion",
            """
 func.func @f(%n: index, %m: memref<?xindex>) {
+  // The same each time.
+  %t_0 = arith.muli %n,
+    %n : index // Squared.
   // The loop.
   scf.for %i = %n to %n step %n {
     // CHECK: arith.muli
-    // The same each time.
-    %t = arith.muli %n,
-      %n : index // Squared.
-    memref.store %t, %m[%i] : memref<?xindex>
+    memref.store %t_0, %m[%i] : memref<?xindex>
     scf.yield // Spelled out.
   }
   scf.for %i = %n to %n step %n {
     %t = arith.addi %i, %n : index
     memref.store %t, %m[%i] : memref<?xindex>
   }
   return
 }
""",
        )

    def test_groups_of_results_and_labels(self):
        self.check(
            "cse",
            """
 func.func @f(%x: i8) -> i8 {
   %low, %high = arith.mului_extended %x, %x : i8
-  %twin:2 = arith.mului_extended %x, %x : i8
-  cf.br ^done(%twin#1 : i8)
+  cf.br ^done(%high : i8)

 // The way out.
 ^done(%result : i8): // Only one.
   %sum = arith.addi %result, %low : i8
   return %sum : i8
 }
""",
        )

    def test_locations(self):
        self.check(
            "lower-affine",
            """
 func.func @f(%m: memref<4xi8>, %i: index) -> i8 {
-  %x = affine.load %m[%i] : memref<4xi8> loc(#there)
+  %x = memref.load %m[%i] : memref<4xi8> loc(#there)
   return %x : i8 loc( "model.py":8:1 )
 } loc(unknown)
 #there = loc("model.py":7:1)
""",
        )

    def test_a_generic_form_that_has_no_working_custom_one(self):
        self.check(
            "cse",
            """
 func.func @f(%x: i8) -> i8 {
-  %dead = arith.constant 1 : i8
   "vector.print"() : () -> ()
   %y = arith.addi %x, %x : i8
   return %y : i8
 }
""",
        )


class NewOps(EditTest):
    def test_replacements_take_over_names_comments_and_aliases(self):
        self.check(
            "lower-affine",
            """
 !row = memref<8xf32>
 func.func @f(%row: !row, %c0: f32) {
   // Every other one.
-  affine.for %i = 0 to 4 { // Half of it.
+  %c0_0 = arith.constant 0 : index
+  %c4 = arith.constant 4 : index
+  %c1 = arith.constant 1 : index
+  scf.for %i = %c0_0 to %c4 step %c1 { // Half of it.
     // Read.
-    %old = affine.load %row[%i + 1] : !row // One on.
+    %c1_0 = arith.constant 1 : index
+    %0 = arith.addi %i, %c1_0 : index
+    %old = memref.load %row[%0] : !row // One on.
     %new = arith.addf %old,%c0 : f32
-    affine.store %new, %row[%i] : !row
+    memref.store %new, %row[%i] : !row
   } // Done.
   return
 }
""",
        )

    def test_a_body_that_is_wrapped_in_loops(self):
        self.check(
            "affine-loop-tile{tile-size=2}",
            """
 #same = affine_map<(i) -> (i)>
 func.func @f(%m: memref<4xi8>, %x: i8) {
-  affine.for %i = 0 to 4 {
-    // Fill.
-    affine.store %x,%m[%i] : memref<4xi8> // It.
+  affine.for %arg0 = 0 to 4 step 2 {
+    affine.for %i = #same(%arg0) to affine_map<(d0) -> (d0 + 2)>(%arg0) {
+      // Fill.
+      affine.store %x,%m[%i] : memref<4xi8> // It.
+    }
   }
   return
 }
""",
        )

    def test_a_body_that_becomes_blocks(self):
        self.check(
            "convert-scf-to-cf",
            """
 func.func @f(%go: i1, %m: memref<i8>, %x: i8) {
   // Maybe.
-  scf.if %go {
-    // Then.
-    memref.store %x,%m[] : memref<i8>
-  }
+  cf.cond_br %go, ^bb1, ^bb2
+^bb1:
+  // Then.
+  memref.store %x,%m[] : memref<i8>
+  cf.br ^bb2
+^bb2:
   return
 }
""",
        )

    def test_a_changed_signature_keeps_its_body(self):
        self.check(
            "convert-func-to-llvm",
            """
-func.func @f(%mine: i8) -> i8 {
+llvm.func @f(%mine: i8) -> i8 {
   %twice = arith.addi %mine,%mine : i8 // Kept.
-  return %twice : i8
+  llvm.return %twice : i8
 }
""",
        )

    def test_an_alias_is_not_used_before_it_is_defined(self):
        self.check(
            "lower-affine",
            """
 func.func @f(%m: memref<i8>, %x: i8) {
-  affine.store %x, %m[] : memref<i8>
+  memref.store %x, %m[] : memref<i8>
   return
 }
 !cell = memref<i8>
""",
        )


class Fallbacks(ServerTest):
    def test_only_the_function_at_fault_is_reprinted_and_keeps_its_comments(self):
        # The unrolled copy is new, and in custom form would take the next line's result.
        other = "func.func @g(%mine : i8) {\n  return\n}\n"
        buffer = self.open(
            f"""{other}func.func @f(%x: i8) {{
  affine.for %i = 0 to 4 {{
    // Above.
    "transform.print"() : () -> ()
    %y = arith.addi %x, %x : i8 // Beside.
  }}
  return
}}
"""
        )
        answer = buffer.apply_pipeline("func.func(affine-loop-unroll{unroll-factor=2})")
        self.assertEqual(answer, {"applied": True, "reprinted": ["@f"]})
        self.assertIn("@f", self.client.take("window/showMessage")["message"])
        self.assertIn(other, buffer.text)
        self.assertRegex(buffer.text, r'// Above.\n +"transform.print".*\n.*addi.* // Beside.\n')
        self.assert_clean(buffer)


class FoldedValues(EditTest):
    def test_a_folded_value_is_hoisted_with_its_name_and_comments(self):
        self.check(
            "canonicalize",
            """
 func.func @f(%n: index, %end: index, %m: memref<?xi32>) {
-  %two = arith.constant 2 : i32
+  // Twice two.
+  %four = arith.constant 4 : i32 // Folds.
   scf.for %i = %n to %end step %n {
-    // Twice two.
-    %four = arith.muli %two, %two : i32 // Folds.
     memref.store %four, %m[%i] : memref<?xi32> // Stays.
   }
   return
 }
""",
        )

    def test_so_is_one_that_is_propagated(self):
        self.check(
            "sccp",
            """
 func.func @f(%x: i32) -> (i32, i32) {
+  %four = arith.constant 4 : i32 // Folds.
   %two = arith.constant 2 : i32 // Given.
   %y = arith.muli %x, %two : i32
-  %four = arith.addi %two, %two : i32 // Folds.
   return %y, %four : i32, i32
 }
""",
        )

    def test_it_does_not_take_the_name_of_its_operand(self):
        self.check(
            "canonicalize",
            """
 func.func @f() -> i32 {
-  %one = arith.constant 1 : i32 // One.
-  %two = arith.addi %one, %one : i32 // Two.
+  %two = arith.constant 2 : i32 // Two.
   return %two : i32
 }
""",
        )

    def test_its_check_stays_in_order(self):
        self.check(
            "sccp",
            """
 func.func @f(%x: i32) -> (i32, i32) {
+  %four = arith.constant 4 : i32
   %two = arith.constant 2 : i32
   // CHECK: first
   %y = arith.muli %x, %two : i32
-  %four = arith.addi %two, %two : i32 // CHECK-NEXT: second
+  // CHECK-NEXT: second
   return %y, %four : i32, i32
 }
""",
        )


class FoldedThroughATool(FoldedValues):
    flags = [f"--opt={MLIR_OPT}"]


class Traps(EditTest):
    SCOPES = """\
#a = #llvm.alias_scope<id = distinct[7]<>, domain = <id = distinct[1]<>>>
#b = #llvm.alias_scope<id = distinct[0]<>, domain = <id = distinct[1]<>>>
llvm.func @f(%p: !llvm.ptr) -> i32 {
  %dead = llvm.load %p {alias_scopes = [#a]} : !llvm.ptr -> i32
  %mine = llvm.load %p {noalias_scopes = [#b]} : !llvm.ptr -> i32
  llvm.return %mine : i32
}
llvm.func @g(%p: !llvm.ptr) -> i32 {
  %r = llvm.call @f(%p) : (!llvm.ptr) -> i32
  llvm.return %r : i32
}
llvm.func @hidden() attributes {tag = distinct[8]<42>} { llvm.return }
"""

    def test_distinct_attributes_keep_their_numbers(self):
        for place in ["%dead", None]:
            buffer = self.open(self.SCOPES)
            buffer.apply_pipeline("cse", position=place and buffer.position(place))
            self.assertEqual(buffer.text, re.sub(r".*%dead.*\n", "", self.SCOPES))

    def test_new_distinct_attributes_get_free_numbers(self):
        buffer = self.open(self.SCOPES)
        buffer.apply_pipeline("inline", position=buffer.position("%r ="))
        inlined = buffer.text.partition("@g")[2].partition("@hidden")[0]
        numbers = [int(number) for number in re.findall(r"distinct\[(\d+)", inlined)]
        self.assertGreater(min(numbers), 8)

    def test_a_map_that_the_parser_simplifies(self):
        buffer = self.open(
            """func.func @f(%n: index, %m: index) {
  scf.for %i = %n to %m step %n {
    scf.for %j = %n to %m step %n {
      %a = affine.apply affine_map<(d0)[s0] -> ((d0 floordiv 32) mod 4 + s0 + 42)>(%j)[%i]
      vector.print %a : index
    }
  }
  return
}"""
        )
        self.assertEqual(buffer.apply_pipeline("canonicalize"), {"applied": True})
        self.assert_clean(buffer)

    def test_a_new_print_without_operands(self):
        buffer = self.open(
            """func.func @f(%mine : vector<2xi8>) -> vector<2xi8> {
  vector.print %mine : vector<2xi8>
  %other = arith.addi %mine,%mine : vector<2xi8>
  return %other : vector<2xi8>
}"""
        )
        self.assertEqual(buffer.apply_pipeline("convert-vector-to-scf"), {"applied": True})
        self.assertIn("punctuation <newline>\n  %other = arith.addi %mine,%mine", buffer.text)

    def test_fused_ops_are_named_after_the_last(self):
        buffer = self.open(
            """func.func @f(%y: i32) -> i32 {
  %w = arith.constant 16 : i32
  %area = arith.muli %w, %w : i32 // Squared.
  %z = arith.addi %area, %y : i32
  %total = arith.addi %z, %w : i32 // The total.
  return %total : i32
}"""
        )
        buffer.apply_pipeline("canonicalize")
        self.assertRegex(buffer.text, r"%total = arith.addi %y, .* // The total.")

    def test_names_outlive_a_change_in_the_number_of_values(self):
        buffer = self.open(
            """func.func @f(%n: index, %m: index, %a: f32) -> (f32, f32) {
  %sum, %same, %product = scf.for %i = %n to %m step %n
      iter_args(%s = %a, %k = %a, %p = %a) -> (f32, f32, f32) {
    %s2 = arith.addf %s, %k : f32
    %p2 = arith.mulf %p, %k : f32
    scf.yield %s2, %k, %p2 : f32, f32, f32
  }
  return %sum, %product : f32, f32
}
func.func @g(%input: memref<4xf32>, %scale: f32) -> memref<4xf32> {
  %new = memref.alloc() : memref<4xf32>
  return %new : memref<4xf32>
}"""
        )
        buffer.apply_pipeline("canonicalize,buffer-results-to-out-params{modify-public-functions}")
        self.assertIn("%sum, %product = scf.for %i = ", buffer.text)
        self.assertIn("@g(%input: memref<4xf32>, %scale: f32, %arg", buffer.text)
