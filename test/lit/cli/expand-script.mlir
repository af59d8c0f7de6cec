// RUN: mlir-lens trace %s -p transform-interpreter --expand 1 | FileCheck %s

// The last inner step ends in the step's own IR.
// RUN: mlir-lens trace %s -p transform-interpreter --print 1 > %t.whole
// RUN: mlir-lens trace %s -p transform-interpreter --print 1.9 | diff - %t.whole

// New ops come from the payload op, both in the step and in its inner steps.
// DEFINE: %{follow} = for step in 1 1.8; do \
// DEFINE:   line=$(mlir-lens trace "$0" -p transform-interpreter --print $step | grep -n "$1" | cut -d: -f1); \
// DEFINE:   mlir-lens trace "$0" -p transform-interpreter --follow $step:$line; done
// RUN: sh -c '%{follow}' %s 'scf.for ' | FileCheck %s --check-prefix=FOLLOW
// RUN: sh -c '%{follow}' %s arith.mulf | FileCheck %s --check-prefix=FOLLOW
// RUN: sh -c '%{follow}' %s vector.multi_reduction | FileCheck %s --check-prefix=FOLLOW

// Without its sizes, the tile cannot be vectorised.
// RUN: sed 's/ vector_sizes .8, 16, 4.//' %s > %t.mlir
// RUN: %status mlir-lens trace %t.mlir -p transform-interpreter --expand 1 --diff \
// RUN:   | FileCheck %s --check-prefix=FAILS
// RUN: not mlir-lens trace %t.mlir -p transform-interpreter --expand 1 --json \
// RUN:   | FileCheck %s --check-prefix=JSON

// The lines are the same in a file as Windows saves it.
// RUN: printf '\357\273\277' > %t.mlir && sed 's/$/\r/' %s >> %t.mlir
// RUN: mlir-lens trace %t.mlir -p transform-interpreter --expand 1 | FileCheck %s

#id = affine_map<(i, j) -> (i, j)>
#col = affine_map<(i, j) -> (j)>
func.func @mm_bias(%A: tensor<100x64xf32>, %B: tensor<64x128xf32>, %bias: tensor<128xf32>) -> tensor<100x128xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<100x128xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<100x128xf32>) -> tensor<100x128xf32>
  // FOLLOW-COUNT-2: It comes from line [[@LINE+1]]:
  %mm = linalg.matmul ins(%A, %B : tensor<100x64xf32>, tensor<64x128xf32>) outs(%f : tensor<100x128xf32>) -> tensor<100x128xf32>
  %r = linalg.generic {indexing_maps = [#id, #col, #id], iterator_types = ["parallel", "parallel"]}
      ins(%mm, %bias : tensor<100x128xf32>, tensor<128xf32>) outs(%e : tensor<100x128xf32>) {
  ^bb0(%x: f32, %b: f32, %o: f32):
    %s = arith.addf %x, %b : f32
    linalg.yield %s : f32
  } -> tensor<100x128xf32>
  return %r : tensor<100x128xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // CHECK: 1.1 unchanged [[@LINE+1]] transform.structured.match
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %mm = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %add = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tadd, %forall = transform.structured.tile_using_forall %add tile_sizes [8, 16] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fmm, %l1 = transform.structured.fuse_into_containing_op %mm into %forall : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %ffill, %l2 = transform.structured.fuse_into_containing_op %fill into %l1 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    // CHECK:      1.7 changed [[@LINE+3]] transform.structured.tile_using_for on linalg.matmul in @mm_bias
    // CHECK-NEXT:   replaces linalg.matmul
    // CHECK-NEXT:   makes {{.*}}scf.for
    %kmm, %kloop = transform.structured.tile_using_for %fmm tile_sizes [0, 0, 4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // FAILS: :[[@LINE+7]]:5: remark: 'transform.structured.vectorize' is the transform op that failed
    // FAILS: 1.7 changed
    // FAILS: + {{.*}} scf.for
    // FAILS: 1.8 failed [[@LINE+4]] transform.structured.vectorize on linalg.matmul
    // FAILS-NOT: 1.9
    // FAILS: status 1
    // JSON: "line":[[@LINE+1]],"made":[],"op":"linalg.matmul","pass":"transform.structured.vectorize","replaced":[],"status":"failed","step":"1.8"
    transform.structured.vectorize %kmm vector_sizes [8, 16, 4] : !transform.any_op
    transform.structured.vectorize %tadd vector_sizes [8, 16] : !transform.any_op
    transform.yield
  }
}
