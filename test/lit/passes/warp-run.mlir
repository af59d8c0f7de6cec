// Runs kernels on four simulated lanes: as written, after each pass, and after both. Upstream's
// patterns fail on nearly all of them. %in counts up from 0, and %out starts as -1.

// RUN: lens-differential --run=%s | FileCheck %s --match-full-lines
// RUN: mlir-lens-opt %s --lens-warp-distribute -o %t.mlir
// RUN: lens-differential --run=%t.mlir | FileCheck %s --match-full-lines
// RUN: mlir-lens-opt %s --lens-warp-to-scf | lens-differential --run=- | FileCheck %s --match-full-lines
// RUN: mlir-lens-opt %t.mlir --lens-warp-to-scf | lens-differential --run=- | FileCheck %s --match-full-lines

// Only where lanes cannot get at what they need is a warp op left.
// RUN: FileCheck %s --check-prefix=LEFT --implicit-check-not=warp_execute < %t.mlir

!buffer = memref<256xi32>

func.func @reset(%in: !buffer, %out: !buffer) {
  %c0 = arith.constant 0 : index
  %steps = vector.step : vector<256xindex>
  %numbers = arith.index_cast %steps : vector<256xindex> to vector<256xi32>
  %unset = arith.constant dense<-1> : vector<256xi32>
  vector.store %numbers, %in[%c0] : !buffer, vector<256xi32>
  vector.store %unset, %out[%c0] : !buffer, vector<256xi32>
  return
}

// CHECK: 1 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0
func.func @create_mask_uniform(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c1 = arith.constant 1 : index
  %pi = memref.load %in[%c1] : !buffer
  %p = arith.index_cast %pi : i32 to index
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<4xi1>) {
    %s = vector.create_mask %p : vector<4xi1>
    gpu.yield %s : vector<4xi1>
  }
  %w = arith.extui %r : vector<4xi1> to vector<4xi32>
  %w_at = affine.apply affine_map<(l) -> (l * 4 + 0)>(%lane)
  vector.store %w, %out[%w_at] : !buffer, vector<4xi32>
  return
}

// CHECK-NEXT: 20 21 22 23 10 11 12 13
func.func @dead_result_duplicate(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c10 = arith.constant 10 : index
  %c20 = arith.constant 20 : index
  %r:3 = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>, vector<1xi32>, vector<1xi32>) {
    %u = vector.load %in[%c10] : !buffer, vector<4xi32>
    %v = vector.load %in[%c20] : !buffer, vector<4xi32>
    gpu.yield %u, %v, %u : vector<4xi32>, vector<4xi32>, vector<4xi32>
  }
  %r_1_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r#1, %out[%r_1_at] : !buffer, vector<1xi32>
  %r_2_at = affine.apply affine_map<(l) -> (l * 1 + 4)>(%lane)
  vector.store %r#2, %out[%r_2_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 2 3 4 5
func.func @elementwise_two_results(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c3 = arith.constant 3 : index
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
    %u = vector.load %in[%c3] : !buffer, vector<4xi32>
    %ones = arith.constant dense<-1> : vector<4xi32>
    %lo, %hi = arith.mului_extended %u, %ones : vector<4xi32>
    gpu.yield %hi : vector<4xi32>
  }
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 16 17 18 19
func.func @extract_nd_dynamic_position(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -5 : i32
  %in2 = memref.expand_shape %in [[0, 1]] output_shape [16, 16] : !buffer into memref<16x16xi32>
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
    %pi = memref.load %in[%c1] : !buffer
    %p = arith.index_cast %pi : i32 to index
    %v = vector.transfer_read %in2[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi32>, vector<2x4xi32>
    %e = vector.extract %v[%p] : vector<4xi32> from vector<2x4xi32>
    gpu.yield %e : vector<4xi32>
  }
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 11 11 11 11
func.func @extract_scalar_ceildiv(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c10 = arith.constant 10 : index
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (i32) {
    %v = vector.load %in[%c10] : !buffer, vector<8xi32>
    %e = vector.extract %v[1] : i32 from vector<8xi32>
    gpu.yield %e : i32
  }
  memref.store %r, %out[%lane] : !buffer
  return
}

// CHECK-NEXT: 16 17 18 19 32 33 34 35 16 17 18 19 32 33 34 35 16 17 18 19 32 33 34 35 16 17 18 19 32 33 34 35
func.func @extract_slice_uniform(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -5 : i32
  %in2 = memref.expand_shape %in [[0, 1]] output_shape [16, 16] : !buffer into memref<16x16xi32>
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<2x4xi32>) {
    %v = vector.transfer_read %in2[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi32>, vector<4x4xi32>
    %e = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4x4xi32> to vector<2x4xi32>
    gpu.yield %e : vector<2x4xi32>
  }
  %r_flat = vector.shape_cast %r : vector<2x4xi32> to vector<8xi32>
  %r_at = affine.apply affine_map<(l) -> (l * 8 + 0)>(%lane)
  vector.store %r_flat, %out[%r_at] : !buffer, vector<8xi32>
  return
}

// CHECK-NEXT: 0 2 4 6
func.func @for_bound_inside(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
    %pi = memref.load %in[%c1] : !buffer
    %p = arith.index_cast %pi : i32 to index
    %v = vector.load %in[%c0] : !buffer, vector<4xi32>
    %f = scf.for %i = %c0 to %p step %c1 iter_args(%a = %v) -> (vector<4xi32>) {
      %n = arith.addi %a, %a : vector<4xi32>
      scf.yield %n : vector<4xi32>
    }
    gpu.yield %f : vector<4xi32>
  }
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 0 4 8 12 40 44 48 -1
// LEFT-LABEL: @for_undistributable_iter_arg(
// LEFT: warp_execute
func.func @for_undistributable_iter_arg(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
    %u = vector.load %in[%c0] : !buffer, vector<4xi32>
    %v = vector.load %in[%c10] : !buffer, vector<3xi32>
    %f:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %u, %b = %v) -> (vector<4xi32>, vector<3xi32>) {
      %n = arith.addi %a, %a : vector<4xi32>
      %m = arith.addi %b, %b : vector<3xi32>
      vector.store %m, %out[%c4] : !buffer, vector<3xi32>
      scf.yield %n, %m : vector<4xi32>, vector<3xi32>
    }
    gpu.yield %f#0 : vector<4xi32>
  }
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 0 0 0 0
func.func @hoist_lane_dependent(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (i32) {
    %x = arith.index_cast %lane : index to i32
    gpu.yield %x : i32
  }
  memref.store %r, %out[%lane] : !buffer
  return
}

// CHECK-NEXT: 0 16 1 17 2 -5 3 19
func.func @insert_nd_scalar(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -5 : i32
  %in2 = memref.expand_shape %in [[0, 1]] output_shape [16, 16] : !buffer into memref<16x16xi32>
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<2x1xi32>) {
    %v = vector.transfer_read %in2[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi32>, vector<2x4xi32>
    %e = vector.insert %pad, %v[1, 2] : i32 into vector<2x4xi32>
    gpu.yield %e : vector<2x4xi32>
  }
  %r_flat = vector.shape_cast %r : vector<2x1xi32> to vector<2xi32>
  %r_at = affine.apply affine_map<(l) -> (l * 2 + 0)>(%lane)
  vector.store %r_flat, %out[%r_at] : !buffer, vector<2xi32>
  return
}

// CHECK-NEXT: -7 -7 16 17
func.func @insert_nd_two_dims_splat(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -5 : i32
  %in2 = memref.expand_shape %in [[0, 1]] output_shape [16, 16] : !buffer into memref<16x16xi32>
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1x1xi32>) {
    %v = vector.transfer_read %in2[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi32>, vector<2x2xi32>
    %z = arith.constant dense<-7> : vector<2xi32>
    %e = vector.insert %z, %v[0] : vector<2xi32> into vector<2x2xi32>
    gpu.yield %e : vector<2x2xi32>
  }
  %r_flat = vector.shape_cast %r : vector<1x1xi32> to vector<1xi32>
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r_flat, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 10 11 0 0 12 13 1 1 2 2 2 2 3 3 3 3
func.func @insert_nd_two_distributed_dims(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c10 = arith.constant 10 : index
  %pad = arith.constant -5 : i32
  %x = arith.index_cast %lane : index to i32
  %mine = vector.broadcast %x : i32 to vector<2x2xi32>
  %r = gpu.warp_execute_on_lane_0(%lane)[4] args(%mine : vector<2x2xi32>) -> (vector<2x2xi32>) {
    ^bb0(%v: vector<4x4xi32>):
    %z = vector.transfer_read %in[%c10], %pad {in_bounds = [true]} : !buffer, vector<4xi32>
    %e = vector.insert %z, %v[0] : vector<4xi32> into vector<4x4xi32>
    gpu.yield %e : vector<4x4xi32>
  }
  %r_flat = vector.shape_cast %r : vector<2x2xi32> to vector<4xi32>
  %r_at = affine.apply affine_map<(l) -> (l * 4 + 0)>(%lane)
  vector.store %r_flat, %out[%r_at] : !buffer, vector<4xi32>
  return
}

// CHECK-NEXT: 0 -5 2 3 4 5 6 7
func.func @insert_scalar_ceildiv(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -5 : i32
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<2xi32>) {
    %v = vector.load %in[%c0] : !buffer, vector<8xi32>
    %e = vector.insert %pad, %v[1] : i32 into vector<8xi32>
    gpu.yield %e : vector<8xi32>
  }
  %r_at = affine.apply affine_map<(l) -> (l * 2 + 0)>(%lane)
  vector.store %r, %out[%r_at] : !buffer, vector<2xi32>
  return
}

// CHECK-NEXT: 0 1 -5 3
// LEFT-LABEL: @read_after_lane0_write_no_barrier(
// LEFT: warp_execute
func.func @read_after_lane0_write_no_barrier(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -5 : i32
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
    memref.store %pad, %in[%c2] : !buffer
    %v = vector.transfer_read %in[%c0], %pad {in_bounds = [true]} : !buffer, vector<4xi32>
    gpu.yield %v : vector<4xi32>
  }
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 0 1 2 3
// LEFT-LABEL: @read_sunk_past_write(
// LEFT: warp_execute
func.func @read_sunk_past_write(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -5 : i32
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
    %v = vector.transfer_read %in[%c0], %pad {in_bounds = [true]} : !buffer, vector<4xi32>
    memref.store %pad, %in[%c2] : !buffer
    gpu.yield %v : vector<4xi32>
  }
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 10 11 12 13 10 11 12 13 10 11 12 13 10 11 12 13 10 11 12 13
func.func @same_value_two_layouts(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c10 = arith.constant 10 : index
  %r:2 = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>, vector<4xi32>) {
    %u = vector.load %in[%c10] : !buffer, vector<4xi32>
    gpu.yield %u, %u : vector<4xi32>, vector<4xi32>
  }
  %r_0_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r#0, %out[%r_0_at] : !buffer, vector<1xi32>
  %r_1_at = affine.apply affine_map<(l) -> (l * 4 + 4)>(%lane)
  vector.store %r#1, %out[%r_1_at] : !buffer, vector<4xi32>
  return
}

// CHECK-NEXT: 1 1 1 0
func.func @scf_if_i1_vector(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c3 = arith.constant 3 : index
  %pi = memref.load %in[%c3] : !buffer
  %p = arith.index_cast %pi : i32 to index
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi1>) {
    %s = vector.create_mask %p : vector<4xi1>
    gpu.yield %s : vector<4xi1>
  }
  %w = arith.extui %r : vector<1xi1> to vector<1xi32>
  %w_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %w, %out[%w_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 0 1 2 3 4 5 6 7
func.func @scf_if_loop_buffer_reuse(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c4 {
    %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1xi32>) {
      %v = vector.load %in[%i] : !buffer, vector<4xi32>
      gpu.yield %v : vector<4xi32>
    }
    %j = arith.addi %i, %lane : index
    vector.store %r, %out[%j] : !buffer, vector<1xi32>
  }
  return
}

// CHECK-NEXT: 0 1 16 17
func.func @scf_if_two_distributed_dims(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -5 : i32
  %in2 = memref.expand_shape %in [[0, 1]] output_shape [16, 16] : !buffer into memref<16x16xi32>
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<1x1xi32>) {
    %v = vector.transfer_read %in2[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi32>, vector<2x2xi32>
    gpu.yield %v : vector<2x2xi32>
  }
  %r_flat = vector.shape_cast %r : vector<1x1xi32> to vector<1xi32>
  %r_at = affine.apply affine_map<(l) -> (l * 1 + 0)>(%lane)
  vector.store %r_flat, %out[%r_at] : !buffer, vector<1xi32>
  return
}

// CHECK-NEXT: 0 1 2 3 4 5 6 7
func.func @shape_cast_1d_to_2d(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %pad = arith.constant -5 : i32
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<2x1xi32>) {
    %v = vector.transfer_read %in[%c0], %pad {in_bounds = [true]} : !buffer, vector<8xi32>
    %e = vector.shape_cast %v : vector<8xi32> to vector<2x4xi32>
    gpu.yield %e : vector<2x4xi32>
  }
  %a = vector.extract %r[0, 0] : i32 from vector<2x1xi32>
  %b = vector.extract %r[1, 0] : i32 from vector<2x1xi32>
  %j = arith.addi %lane, %c4 : index
  memref.store %a, %out[%lane] : !buffer
  memref.store %b, %out[%j] : !buffer
  return
}

// CHECK-NEXT: 0 1 32 33 2 3 34 35 16 17 48 49 18 19 50 51
func.func @shape_cast_2d_to_2d(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -5 : i32
  %in2 = memref.expand_shape %in [[0, 1]] output_shape [16, 16] : !buffer into memref<16x16xi32>
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<2x2xi32>) {
    %v = vector.transfer_read %in2[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xi32>, vector<4x4xi32>
    %e = vector.shape_cast %v : vector<4x4xi32> to vector<2x8xi32>
    gpu.yield %e : vector<2x8xi32>
  }
  %r_flat = vector.shape_cast %r : vector<2x2xi32> to vector<4xi32>
  %r_at = affine.apply affine_map<(l) -> (l * 4 + 0)>(%lane)
  vector.store %r_flat, %out[%r_at] : !buffer, vector<4xi32>
  return
}

// CHECK-NEXT: 0 1 2 3 4 5 6 7
func.func @step_two_per_lane(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<2xindex>) {
    %s = vector.step : vector<8xindex>
    gpu.yield %s : vector<8xindex>
  }
  %w = arith.index_cast %r : vector<2xindex> to vector<2xi32>
  %w_at = affine.apply affine_map<(l) -> (l * 2 + 0)>(%lane)
  vector.store %w, %out[%w_at] : !buffer, vector<2xi32>
  return
}

// CHECK-NEXT: 0 1 2 3 0 1 2 3 0 1 2 3 0 1 2 3
func.func @step_uniform(%lane: index, %in: !buffer, %out: !buffer) attributes {gpu.kernel} {
  %r = gpu.warp_execute_on_lane_0(%lane)[4] -> (vector<4xindex>) {
    %s = vector.step : vector<4xindex>
    gpu.yield %s : vector<4xindex>
  }
  %w = arith.index_cast %r : vector<4xindex> to vector<4xi32>
  %w_at = affine.apply affine_map<(l) -> (l * 4 + 0)>(%lane)
  vector.store %w, %out[%w_at] : !buffer, vector<4xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %in = memref.alloc() : !buffer
  %out = memref.alloc() : !buffer
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @create_mask_uniform(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %create_mask_uniform = vector.load %out[%c0] : !buffer, vector<16xi32>
  vector.print %create_mask_uniform : vector<16xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @dead_result_duplicate(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %dead_result_duplicate = vector.load %out[%c0] : !buffer, vector<8xi32>
  vector.print %dead_result_duplicate : vector<8xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @elementwise_two_results(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %elementwise_two_results = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %elementwise_two_results : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @extract_nd_dynamic_position(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %extract_nd_dynamic_position = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %extract_nd_dynamic_position : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @extract_scalar_ceildiv(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %extract_scalar_ceildiv = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %extract_scalar_ceildiv : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @extract_slice_uniform(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %extract_slice_uniform = vector.load %out[%c0] : !buffer, vector<32xi32>
  vector.print %extract_slice_uniform : vector<32xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @for_bound_inside(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %for_bound_inside = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %for_bound_inside : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @for_undistributable_iter_arg(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %for_undistributable_iter_arg = vector.load %out[%c0] : !buffer, vector<8xi32>
  vector.print %for_undistributable_iter_arg : vector<8xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @hoist_lane_dependent(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %hoist_lane_dependent = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %hoist_lane_dependent : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @insert_nd_scalar(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %insert_nd_scalar = vector.load %out[%c0] : !buffer, vector<8xi32>
  vector.print %insert_nd_scalar : vector<8xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @insert_nd_two_dims_splat(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %insert_nd_two_dims_splat = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %insert_nd_two_dims_splat : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @insert_nd_two_distributed_dims(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %insert_nd_two_distributed_dims = vector.load %out[%c0] : !buffer, vector<16xi32>
  vector.print %insert_nd_two_distributed_dims : vector<16xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @insert_scalar_ceildiv(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %insert_scalar_ceildiv = vector.load %out[%c0] : !buffer, vector<8xi32>
  vector.print %insert_scalar_ceildiv : vector<8xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @read_after_lane0_write_no_barrier(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %read_after_lane0_write_no_barrier = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %read_after_lane0_write_no_barrier : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @read_sunk_past_write(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %read_sunk_past_write = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %read_sunk_past_write : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @same_value_two_layouts(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %same_value_two_layouts = vector.load %out[%c0] : !buffer, vector<20xi32>
  vector.print %same_value_two_layouts : vector<20xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @scf_if_i1_vector(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %scf_if_i1_vector = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %scf_if_i1_vector : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @scf_if_loop_buffer_reuse(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %scf_if_loop_buffer_reuse = vector.load %out[%c0] : !buffer, vector<8xi32>
  vector.print %scf_if_loop_buffer_reuse : vector<8xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @scf_if_two_distributed_dims(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %scf_if_two_distributed_dims = vector.load %out[%c0] : !buffer, vector<4xi32>
  vector.print %scf_if_two_distributed_dims : vector<4xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @shape_cast_1d_to_2d(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %shape_cast_1d_to_2d = vector.load %out[%c0] : !buffer, vector<8xi32>
  vector.print %shape_cast_1d_to_2d : vector<8xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @shape_cast_2d_to_2d(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %shape_cast_2d_to_2d = vector.load %out[%c0] : !buffer, vector<16xi32>
  vector.print %shape_cast_2d_to_2d : vector<16xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @step_two_per_lane(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %step_two_per_lane = vector.load %out[%c0] : !buffer, vector<8xi32>
  vector.print %step_two_per_lane : vector<8xi32>
  call @reset(%in, %out) : (!buffer, !buffer) -> ()
  call @step_uniform(%c0, %in, %out) {lens.lanes = 4} : (index, !buffer, !buffer) -> ()
  %step_uniform = vector.load %out[%c0] : !buffer, vector<16xi32>
  vector.print %step_uniform : vector<16xi32>
  return
}
