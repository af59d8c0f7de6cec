// RUN: mlir-lens-opt %s --allow-unregistered-dialect --split-input-file --lens-warp-distribute \
// RUN:   | FileCheck %s
// RUN: mlir-lens-opt %s --allow-unregistered-dialect --split-input-file --lens-warp-distribute -o %t
// RUN: mlir-lens-opt %t --allow-unregistered-dialect --split-input-file --lens-warp-distribute | diff %t -

// CHECK-LABEL: @all_but_the_opaque_ops_leave
// CHECK:      warp_execute_on_lane_0({{.*}})[4] -> (
// CHECK-NEXT:   "acme.def"
// CHECK-NEXT:   gpu.yield
// CHECK-NEXT: }
// CHECK-DAG:  vector.create_mask {{.*}} : vector<1xi1>
// CHECK-DAG:  arith.bitcast {{.*}} : f16 to i16
// CHECK-DAG:  gpu.shuffle idx {{.*}} : i32
// CHECK-DAG:  vector.broadcast {{.*}} : vector<1xi32> to vector<2x1xi32>
// CHECK-DAG:  vector.transpose {{.*}} : vector<2x1xi32> to vector<1x2xi32>
func.func @all_but_the_opaque_ops_leave(%lane: index)
    -> (vector<1xi1>, vector<1xi1>, vector<1xi32>, f16, vector<2x1xi32>, vector<1x2xi32>) {
  %r:6 = gpu.warp_execute_on_lane_0(%lane)[4]
      -> (vector<1xi1>, vector<1xi1>, vector<1xi32>, f16, vector<2x1xi32>, vector<1x2xi32>) {
    %n, %halves, %row, %rows = "acme.def"() : () -> (index, vector<4xf16>, vector<4xi32>, vector<2x4xi32>)
    %fixed = vector.constant_mask [3] : vector<4xi1>
    %mask = vector.create_mask %n : vector<4xi1>
    %table = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
    %half = vector.extract %halves[1] : f16 from vector<4xf16>
    %twice = vector.broadcast %row : vector<4xi32> to vector<2x4xi32>
    %columns = vector.transpose %rows, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
    gpu.yield %fixed, %mask, %table, %half, %twice, %columns
        : vector<4xi1>, vector<4xi1>, vector<4xi32>, f16, vector<2x4xi32>, vector<4x2xi32>
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4, %r#5
      : vector<1xi1>, vector<1xi1>, vector<1xi32>, f16, vector<2x1xi32>, vector<1x2xi32>
}

// -----

// CHECK-LABEL: @attributes_are_kept
// CHECK: scf.for
// CHECK:   vector.load {{.*}} {acme.load, nontemporal = true} : memref<?xf32>, vector<2xf32>
// CHECK:   arith.addf {{.*}} fastmath<fast> {acme.add} : vector<2xf32>
// CHECK: } {acme.loop}
func.func @attributes_are_kept(%lane: index, %m: memref<?xf32>, %n: index) -> vector<2xf32>
    attributes {gpu.kernel} {
  %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<2xf32>) {
    %c0 = arith.constant 0 : index
    %c64 = arith.constant 64 : index
    %zero = arith.constant dense<0.0> : vector<64xf32>
    %sum = scf.for %i = %c0 to %n step %c64 iter_args(%acc = %zero) -> vector<64xf32> {
      %v = vector.load %m[%i] {acme.load, alignment = 256, nontemporal = true} : memref<?xf32>, vector<64xf32>
      %next = arith.addf %acc, %v fastmath<fast> {acme.add} : vector<64xf32>
      scf.yield %next : vector<64xf32>
    } {acme.loop}
    gpu.yield %sum : vector<64xf32>
  }
  return %r : vector<2xf32>
}

// -----

// CHECK-LABEL: @no_barrier_between_distinct_buffers
// CHECK-NOT:     gpu.barrier
// CHECK-LABEL: @barrier_between_buffers_that_may_be_one
// CHECK:         vector.load
// CHECK-NEXT:    arith.addi
// CHECK-NEXT:    gpu.barrier
// CHECK-NEXT:    vector.store
// CHECK-NEXT:    gpu.return
gpu.module @kernels {
  gpu.func @no_barrier_between_distinct_buffers(%a: memref<?xf32> {llvm.noalias}, %b: memref<?xf32>, %i: index) kernel {
    %lane = gpu.lane_id
    gpu.warp_execute_on_lane_0(%lane)[32] {
      %v = vector.load %a[%i] : memref<?xf32>, vector<32xf32>
      vector.store %v, %b[%i] : memref<?xf32>, vector<32xf32>
    }
    gpu.return
  }
  gpu.func @barrier_between_buffers_that_may_be_one(%a: memref<?xf32>, %b: memref<?xf32>, %i: index) kernel {
    %lane = gpu.lane_id
    gpu.warp_execute_on_lane_0(%lane)[32] {
      %v = vector.load %a[%i] : memref<?xf32>, vector<32xf32>
      vector.store %v, %b[%i] : memref<?xf32>, vector<32xf32>
    }
    gpu.return
  }
}

// -----

// The view is built again from lane 0's thread id.
// CHECK-LABEL: @view_that_differs_by_lane
// CHECK:     %[[FIRST:[^,]*]], %{{.*}} = gpu.shuffle idx
// CHECK:     %[[VIEW:.*]] = memref.subview
// CHECK-NOT: warp_execute
// CHECK:     vector.load %[[VIEW]]
func.func @view_that_differs_by_lane(%lane: index, %m: memref<?xf32>, %i: index) -> vector<1xf32>
    attributes {gpu.kernel} {
  %thread = gpu.thread_id y
  %view = memref.subview %m[%thread] [64] [1] : memref<?xf32> to memref<64xf32, strided<[1], offset: ?>>
  %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xf32>) {
    %v = vector.load %view[%i] : memref<64xf32, strided<[1], offset: ?>>, vector<32xf32>
    gpu.yield %v : vector<32xf32>
  }
  return %r : vector<1xf32>
}

// -----

// CHECK-LABEL: @integer_with_a_sign
// CHECK: vector.bitcast {{.*}} : vector<1xui8> to vector<1xi8>
// CHECK: gpu.shuffle idx {{.*}} : i32
// CHECK: vector.bitcast {{.*}} : vector<1xi8> to vector<1xui8>
func.func @integer_with_a_sign(%lane: index, %own: vector<2xui8>) -> ui8 {
  %r = gpu.warp_execute_on_lane_0(%lane)[32] args(%own : vector<2xui8>) -> (ui8) {
  ^bb0(%all: vector<64xui8>):
    %e = vector.extract %all[9] : ui8 from vector<64xui8>
    gpu.yield %e : ui8
  }
  return %r : ui8
}

// -----

// CHECK-LABEL: @two_buffers_in_turn_under_a_mask
// CHECK-NOT:     warp_execute
// CHECK:         scf.for
// CHECK-NOT:       warp_execute
// CHECK:           vector.transfer_read {{.*}} vector<1xf32>
// CHECK:           gpu.barrier
// CHECK:           vector.transfer_write {{.*}} vector<1xf32>
// CHECK:           gpu.barrier
// CHECK-NOT:     warp_execute
// CHECK:         return
func.func @two_buffers_in_turn_under_a_mask(%lane: index, %a: memref<?xf32>, %b: memref<?xf32>, %n: index, %pad: f32)
    attributes {gpu.kernel} {
  gpu.warp_execute_on_lane_0(%lane)[4] {
    %mask = vector.create_mask %n : vector<4xi1>
    %c1 = arith.constant 1 : index
    scf.for %i = %c1 to %n step %c1 iter_args(%from = %a, %to = %b) -> (memref<?xf32>, memref<?xf32>) {
      %v = vector.mask %mask { vector.transfer_read %from[%i], %pad : memref<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
      vector.mask %mask { vector.transfer_write %v, %to[%c1] : vector<4xf32>, memref<?xf32> } : vector<4xi1>
      scf.yield %to, %from : memref<?xf32>, memref<?xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @intrinsic_may_be_a_thread_id
// CHECK:         gpu.shuffle idx
func.func @intrinsic_may_be_a_thread_id(%lane: index) -> i32 {
  %x = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.tid.x"() : () -> i32
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (i32) {
    gpu.yield %x : i32
  }
  return %r : i32
}
