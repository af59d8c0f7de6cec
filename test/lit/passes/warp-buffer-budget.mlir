// The limit on workgroup memory holds for all the warp ops of a function together.

// RUN: mlir-lens-opt %s --lens-warp-to-scf | FileCheck %s --implicit-check-not=memref.global

// CHECK: memref.global {{.*}} memref<1024xf32, #gpu.address_space<workgroup>>
// CHECK: gpu.shuffle
func.func @two_ops(%v: vector<32xf32>) -> (vector<1xf32>, vector<1xf32>)
    attributes {gpu.kernel, gpu.known_block_size = array<i32: 32, 32, 1>} {
  %lane = gpu.thread_id x
  %a = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xf32>) {
    gpu.yield %v : vector<32xf32>
  }
  %b = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xf32>) {
    gpu.yield %v : vector<32xf32>
  }
  return %a, %b : vector<1xf32>, vector<1xf32>
}
