// The buffer of a gpu.launch moves into the kernel with it. The host has no workgroup memory.

// RUN: mlir-lens-opt %s --lens-warp-to-scf --gpu-kernel-outlining \
// RUN:   | FileCheck %s --implicit-check-not=memref.global --implicit-check-not=memref.alloc

// CHECK: gpu.func @host_kernel({{.*}}) workgroup(%{{.*}} : memref<i32, #gpu.address_space<workgroup>>)
func.func @host(%next: memref<i32>, %out: memref<32xi32>) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %one = arith.constant 1 : i32
    %ticket = gpu.warp_execute_on_lane_0(%tx)[32] -> (i32) {
      %x = memref.atomic_rmw addi %one, %next[] : (i32, memref<i32>) -> i32
      gpu.yield %x : i32
    }
    memref.store %ticket, %out[%tx] : memref<32xi32>
    gpu.terminator
  }
  return
}
