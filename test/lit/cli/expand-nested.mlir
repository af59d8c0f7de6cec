// RUN: mlir-lens trace %s -p transform-interpreter --expand 1 | FileCheck %s
// RUN: mlir-lens trace %s -p transform-interpreter --print 1.2.1.1 | FileCheck %s --check-prefix=FIRST
// RUN: mlir-lens trace %s -p transform-interpreter --expand 1.2 --changed \
// RUN:   | FileCheck %s --check-prefix=CHANGED --implicit-check-not=unchanged
// RUN: %status mlir-lens trace %s -p transform-interpreter --print 1.2.9 \
// RUN:   | FileCheck %s --check-prefix=NONE

// FIRST:     @one() attributes {seen}
// FIRST-NOT: attributes {seen}
// CHANGED:   1.2.2.2.1 changed
// NONE:      there is no step 1.2.9. They go from 1.2.1 to 1.2.2
// NONE:      status 2
func.func @one() {
  return
}

func.func @two(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  return %same : i32
}

// CHECK:      1.1 unchanged {{.*}} transform.structured.match
// CHECK-NEXT: 1.2 changed {{.*}} transform.foreach on func.func{{$}}
// CHECK-NEXT: 1.2.1 changed {{.*}} transform.include on func.func in @one
// CHECK-NEXT: 1.2.1.1 changed {{.*}} transform.annotate
// CHECK-NEXT: 1.2.1.2 unchanged {{.*}} transform.apply_patterns
// CHECK-NEXT: 1.2.2 changed {{.*}} transform.include on func.func in @two
// CHECK:      1.2.2.2.1 changed 19 fold on arith.addi in @two
// CHECK:      1.2.2.2.2 changed 18 (erase dead code) on arith.constant
// CHECK:      1.3 unchanged {{.*}} transform.sequence
// CHECK-NEXT: 1.3.1 unchanged {{.*}} transform.match.operation_empty
// CHECK-NEXT:   it failed, and the pass went on: operation is not empty
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @tidy(%function: !op {transform.readonly}) {
    transform.annotate %function "seen" : !op
    transform.apply_patterns to %function {} : !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.foreach %functions : !op {
    ^bb0(%function: !op):
      transform.include @tidy failures(propagate) (%function) : (!op) -> ()
    }
    transform.sequence %root : !op failures(suppress) {
    ^bb0(%module: !op):
      transform.match.operation_empty %module : !op
    }
    transform.yield
  }
}
