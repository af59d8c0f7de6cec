func.func @f(%x: i32, %n: index) -> (i32, index) {
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  %more = arith.addi %x, %four : i32
  %most = arith.addi %more, %two : i32
  %half = arith.ceildivui %n, %n : index
  return %most, %half : i32, index
}

// RUN: mlir-lens trace %s -p canonicalize --expand 1 | FileCheck %s
// CHECK:      1.1 changed 3 fold on arith.addi in @f
// CHECK-NEXT:   replaces arith.addi
// CHECK-NEXT:   makes arith.constant
// CHECK:      changed 5 AddIAddConstant on arith.addi in @f

// RUN: mlir-lens trace %s -p 'canonicalize{max-iterations=1}' --expand 1 \
// RUN:   | FileCheck %s --check-prefix=LIMIT --implicit-check-not=converge
// LIMIT: The driver has stopped at its limit of iterations or rewrites

// One can stop after any rewrite.
// RUN: mlir-lens trace %s -p canonicalize --print 1.1 | FileCheck %s --check-prefix=FOLDED
// FOLDED:      %c4_i32 = arith.constant 4
// FOLDED-NEXT: arith.addi %arg0, %c4_i32
// FOLDED-NEXT: arith.addi

// RUN: mlir-lens trace %s -p canonicalize --patterns | FileCheck %s --check-prefix=PATTERNS
// PATTERNS:     arith.addi
// PATTERNS-DAG: applied fold (line 3)

// A conversion is committed as far as it has come, with casts between its ops and the rest.
// RUN: mlir-lens trace %s -p convert-arith-to-llvm --expand 1 | FileCheck %s --check-prefix=CONVERTS
// RUN: mlir-lens trace %s -p convert-arith-to-llvm --print 1.1 | mlir-opt \
// RUN:   | FileCheck %s --check-prefix=PARTLY
// CONVERTS:      1.1 changed 2 ConstantOpLowering on arith.constant in @f
// CONVERTS-NEXT:   replaces arith.constant
// CONVERTS-NEXT:   makes llvm.mlir.constant
// PARTLY:        llvm.mlir.constant(2 : i32)
// PARTLY-NOT:    llvm.
// PARTLY:        arith.ceildivui

// The patterns before a conversion's failure keep their diffs.
// RUN: %status mlir-lens trace %s -p convert-arith-to-emitc --expand 1 --diff \
// RUN:   | FileCheck %s --check-prefix=ILLEGAL
// ILLEGAL: + {{.*}}emitc.constant
// ILLEGAL: failed 6 (the conversion fails) on arith.ceildivui in @f
// ILLEGAL: status 1

// RUN: mlir-lens trace %s -p cse --expand 1 | FileCheck %s --check-prefix=NOTHING
// NOTHING: Step 1 has run no transform op, and has completed no rewrite or fold.

// RUN: mlir-lens trace %s -p 'composite-fixed-point-pass{pipeline=canonicalize}' --expand 1 \
// RUN:   | FileCheck %s --check-prefix=PASSES
// PASSES: 1.1 canonicalize changed

// RUN: %status mlir-lens trace %s -p cse --opt mlir-opt --expand 1 | FileCheck %s --check-prefix=TOOL
// TOOL: the step has run in another program
// TOOL: status 2
// RUN: %status mlir-lens trace %s -p cse --expand 2 | FileCheck %s --check-prefix=ABSENT
// ABSENT: there is no result of step 2
