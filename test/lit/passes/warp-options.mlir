// RUN: mlir-lens-opt %s --lens-warp-distribute | FileCheck %s --check-prefix=DEFAULT
// RUN: mlir-lens-opt %s --lens-warp-distribute=max-transfer-write-elements=3 \
// RUN:   | FileCheck %s --check-prefix=THREE
// RUN: mlir-lens-opt %s --lens-warp-distribute='propagate-distribution=0 distribute-transfer-write=0' \
// RUN:   | FileCheck %s --check-prefix=HOIST
// RUN: mlir-lens-opt %s --lens-warp-distribute='propagate-distribution=0 hoist-uniform=0' \
// RUN:   | FileCheck %s --check-prefix=WRITES

func.func @f(%lane: index, %a: memref<?xf32>, %i: index) attributes {gpu.kernel} {
  gpu.warp_execute_on_lane_0(%lane)[4] {
    %j = arith.addi %i, %i : index
    %small = vector.load %a[%j] : memref<?xf32>, vector<3xf32>
    vector.store %small, %a[%i] : memref<?xf32>, vector<3xf32>
    %large = vector.load %a[%j] : memref<?xf32>, vector<8xf32>
    vector.store %large, %a[%i] : memref<?xf32>, vector<8xf32>
  }
  return
}

// DEFAULT:      warp_execute
// DEFAULT-NEXT:   vector.load {{.*}} vector<3xf32>
// DEFAULT-NEXT:   vector.store {{.*}} vector<3xf32>
// DEFAULT-NEXT: }
// DEFAULT:      vector.load {{.*}} vector<2xf32>

// THREE:      vector.load {{.*}} vector<3xf32>
// THREE-NEXT: gpu.barrier
// THREE-NEXT: warp_execute
// THREE-NEXT:   vector.store {{.*}} vector<3xf32>
// THREE-NEXT: }

// HOIST:      arith.addi
// HOIST-NEXT: warp_execute
// HOIST:        vector.store {{.*}} vector<8xf32>

// WRITES:      warp_execute
// WRITES-NEXT:   arith.addi
// WRITES:        vector.load {{.*}} vector<8xf32>
// WRITES:      vector.store {{.*}} vector<2xf32>
