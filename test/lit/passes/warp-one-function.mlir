// A pass on one function cannot add a global, and must not give each thread a buffer of its own.

// RUN: mlir-lens-opt %s --pass-pipeline='builtin.module(gpu.module(gpu.func(lens-warp-to-scf), \
// RUN:   convert-scf-to-cf,convert-gpu-to-nvvm))' | FileCheck %s --implicit-check-not=malloc

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK-LABEL: @ticket
    // CHECK:         %[[FIRST:.*]] = llvm.mlir.constant(0 : i32)
    // CHECK:         nvvm.shfl.sync idx %{{.*}}, %{{.*}}, %[[FIRST]],
    gpu.func @ticket(%next: memref<i32>, %out: memref<64xi32>) kernel
        attributes {known_block_size = array<i32: 32, 1, 1>} {
      %one = arith.constant 1 : i32
      %lane = gpu.lane_id
      %ticket = gpu.warp_execute_on_lane_0(%lane)[32] -> (i32) {
        %x = memref.atomic_rmw addi %one, %next[] : (i32, memref<i32>) -> i32
        gpu.yield %x : i32
      }
      memref.store %ticket, %out[%lane] : memref<64xi32>
      gpu.return
    }

    // No shuffle takes a memref.
    // CHECK:       llvm.mlir.global internal @__wg_view_0() {addr_space = 3 : i32}
    // CHECK-LABEL: @view(
    // CHECK:         llvm.mlir.addressof @__wg_view_0
    gpu.func @view(%a: memref<i32>, %b: memref<i32>, %first: i1, %out: memref<64xi32>) kernel {
      %lane = gpu.lane_id
      %chosen = gpu.warp_execute_on_lane_0(%lane)[32] -> (memref<i32>) {
        %either = arith.select %first, %a, %b : memref<i32>
        gpu.yield %either : memref<i32>
      }
      %x = memref.load %chosen[] : memref<i32>
      memref.store %x, %out[%lane] : memref<64xi32>
      gpu.return
    }

    // Neither the block's size nor the subgroup's is stated, so any shuffle's width would be a guess.
    // CHECK-LABEL: @small_warps(
    // CHECK:         llvm.mlir.addressof @__wg_small_warps_0
    // CHECK-NOT:     nvvm.shfl
    // CHECK:         llvm.return
    gpu.func @small_warps(%out: memref<64xindex>) kernel {
      %lane = gpu.thread_id x
      %row = gpu.warp_execute_on_lane_0(%lane)[16] -> (index) {
        %y = gpu.thread_id y
        gpu.yield %y : index
      }
      memref.store %row, %out[%lane] : memref<64xindex>
      gpu.return
    }
  }

  gpu.module @nvidia [#nvvm.target] {
    // CHECK-LABEL: @two_warps_in_a_subgroup
    // CHECK:         nvvm.read.ptx.sreg.laneid
    // CHECK:         nvvm.shfl.sync idx
    gpu.func @two_warps_in_a_subgroup(%out: memref<64xindex>) kernel {
      %lane = gpu.thread_id x
      %row = gpu.warp_execute_on_lane_0(%lane)[16] -> (index) {
        %y = gpu.thread_id y
        gpu.yield %y : index
      }
      memref.store %row, %out[%lane] : memref<64xindex>
      gpu.return
    }
  }
}
