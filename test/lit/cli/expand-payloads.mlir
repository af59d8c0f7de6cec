// RUN: %status mlir-lens trace %s -p transform-interpreter --expand 1 | FileCheck %s
// RUN: not mlir-lens trace %s -p transform-interpreter --expand 1 --function g \
// RUN:   | FileCheck %s --check-prefix=ONE --implicit-check-not=@f
func.func @f(%m: memref<4xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}

func.func @g(%m: memref<?xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%m : memref<?xf32>)
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_fill(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["linalg.fill"] : !op
    transform.yield %op : !op
  }
  transform.named_sequence @vectorize(%fill: !op {transform.consumed}) {
    // The action is to blame, though foreach_match goes on and fails with a message of its own.
    // CHECK: :[[@LINE+1]]:5: remark: 'transform.structured.vectorize' is the transform op that failed
    transform.structured.vectorize %fill : !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    // CHECK: 1.2 changed [[@LINE+2]] transform.annotate on func.func{{$}}
    // ONE:   1.2 changed
    transform.annotate %functions "seen" : !op
    // CHECK:      1.3.2 unknown {{.*}} transform.annotate
    // CHECK-NEXT:   it works on a copy
    // CHECK-NOT:  (the pass itself)
    %copies = transform.alternatives %functions : !op -> !op {
    ^bb0(%copy: !op):
      transform.annotate %copy "tried" : !op
      transform.yield %copy : !op
    }
    // CHECK: failed {{.*}} transform.foreach_match
    // CHECK: changed {{.*}} transform.structured.vectorize on linalg.fill in @f
    // CHECK: failed {{.*}} transform.structured.vectorize on linalg.fill in @g
    // ONE:   failed {{.*}} transform.structured.vectorize on linalg.fill in @g
    %same = transform.foreach_match in %copies @is_fill -> @vectorize : (!op) -> !op
    transform.yield
  }
}
