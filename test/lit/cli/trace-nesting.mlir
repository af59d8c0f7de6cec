// A registered pipeline is split into its passes.
// RUN: mlir-opt %s --buffer-deallocation-pipeline > %t.expected
// RUN: mlir-lens trace %s -p buffer-deallocation-pipeline -o %t.out | FileCheck %s
// RUN: diff %t.expected %t.out
// CHECK: 1 expand-realloc
// CHECK: ownership-based-buffer-deallocation changed

// Under `any`, a pass runs only on the ops that suit its neighbours too, so the
// GPU module keeps its dead op.
// RUN: mlir-opt %s --pass-pipeline='builtin.module(any(cse,affine-loop-normalize))' > %t.expected
// RUN: mlir-lens trace %s -p 'builtin.module(any(cse,affine-loop-normalize))' -o %t.out
// RUN: diff %t.expected %t.out
// RUN: FileCheck %s --check-prefix=ANY < %t.out
// ANY-NOT: arith.constant 1
// ANY:     arith.constant 2

// A pass for any function nests by itself.
// RUN: mlir-lens trace %s -p affine-parallelize,sroa,buffer-hoisting,int-range-optimizations \
// RUN:   -o %t.out | FileCheck %s --check-prefix=IMPLICIT
// IMPLICIT: 1 func.func(affine-parallelize)

func.func @host() {
  %dead = arith.constant 1 : i8
  %leaked = memref.alloc() : memref<4xi8>
  "memref.copy"(%leaked, %leaked) : (memref<4xi8>, memref<4xi8>) -> ()
  %value = affine.load %leaked[0] : memref<4xi8>
  vector.print %value : i8
  return
}

gpu.module @device {
  gpu.func @kernel() kernel {
    %dead = arith.constant 2 : i8
    gpu.return
  }
}
