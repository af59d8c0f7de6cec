// RUN: mlir-lens-opt %s --lens-warp-to-scf --verify-diagnostics | FileCheck %s
// RUN: mlir-lens-opt %s --pass-pipeline='builtin.module(func.func(lens-warp-to-scf))' \
// RUN:   --verify-diagnostics | FileCheck %s --check-prefix=FUNCTION

memref.global @warp_buffer_0 : memref<f32>

// CHECK:       memref.global "private" @warp_buffer_1 : memref<4x8xi8, #gpu.address_space<workgroup>>
// CHECK-LABEL: @mask_goes_as_bytes
// CHECK:         gpu.barrier
// CHECK:         scf.if
// CHECK:           arith.extui {{.*}} : vector<4x8xi1> to vector<4x8xi8>
// CHECK:         gpu.barrier
// CHECK:         arith.trunci {{.*}} : vector<1x1xi8> to vector<1x1xi1>
// FUNCTION-LABEL: @mask_goes_as_bytes
// FUNCTION-NOT:     memref.alloc
// FUNCTION:         gpu.shuffle idx
func.func @mask_goes_as_bytes(%lane: index, %n: index) -> vector<1x1xi1>
    attributes {gpu.known_block_size = array<i32: 32, 1, 1>} {
  %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1x1xi1>) {
    %mask = vector.create_mask %n, %n : vector<4x8xi1>
    gpu.yield %mask : vector<4x8xi1>
  }
  return %r : vector<1x1xi1>
}

// CHECK-LABEL: @lane_zero_alone_needs_no_barrier
// CHECK-NOT:     gpu.barrier
// CHECK:         return
func.func @lane_zero_alone_needs_no_barrier(%lane: index, %m: memref<f32>, %x: f32) attributes {gpu.kernel} {
  gpu.warp_execute_on_lane_0(%lane)[32] {
    memref.store %x, %m[] : memref<f32>
  }
  gpu.warp_execute_on_lane_0(%lane)[32] {
    memref.store %x, %m[] : memref<f32>
  }
  return
}

// CHECK:       memref.global "private" @warp_buffer_2 : memref<96xi8, #gpu.address_space<workgroup>>
// CHECK-LABEL: @a_part_for_each_warp
// CHECK:         memref.reinterpret_cast {{.*}} sizes: [32]
func.func @a_part_for_each_warp(%all: vector<32xi8>) -> vector<1xi8>
    attributes {gpu.known_block_size = array<i32: 32, 3, 1>} {
  %lane = gpu.thread_id x
  %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xi8>) {
    gpu.yield %all : vector<32xi8>
  }
  return %r : vector<1xi8>
}

// CHECK-LABEL: @together_again_after_a_branch
// CHECK:       ^bb2:
// CHECK:         scf.if
// CHECK:         gpu.barrier
// CHECK-NEXT:    memref.load
func.func @together_again_after_a_branch(%m: memref<f32>, %x: f32) attributes {gpu.kernel} {
  %lane = gpu.lane_id
  %warp = gpu.subgroup_id : index
  %is_odd = arith.index_cast %warp : index to i1
  cf.cond_br %is_odd, ^odd, ^all
^odd:
  cf.br ^all
^all:
  gpu.warp_execute_on_lane_0(%lane)[32] {
    memref.store %x, %m[] : memref<f32>
  }
  %y = memref.load %m[] : memref<f32>
  return
}

func.func @left(%lane: index, %t: tensor<4xf32>, %v: vector<[4]xf32>) -> (tensor<4xf32>, vector<[1]xf32>) {
  // expected-remark @below {{no buffer can hold tensor<4xf32>}}
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (tensor<4xf32>) {
    gpu.yield %t : tensor<4xf32>
  }
  // expected-remark @below {{vector<[4]xf32> is scalable}}
  %s = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<[1]xf32>) {
    gpu.yield %v : vector<[4]xf32>
  }
  // expected-remark @below {{it holds another warp op}}
  gpu.warp_execute_on_lane_0(%lane)[4] {
    // expected-remark @below {{it is inside another warp op}}
    gpu.warp_execute_on_lane_0(%lane)[4] {
    }
  }
  return %r, %s : tensor<4xf32>, vector<[1]xf32>
}
