// RUN: mlir-lens-opt %s --lens-fold-memref-aliases=explain --verify-diagnostics \
// RUN:   --mlir-print-local-scope | FileCheck %s --implicit-check-not=_shape \
// RUN:   --implicit-check-not=memref.subview

// A stock mlir-opt, and a trace, give the same.
// RUN: mlir-lens-opt %s --lens-fold-memref-aliases > %t.expected
// RUN: mlir-opt %s --load-pass-plugin=%plugin \
// RUN:   --pass-pipeline='builtin.module(lens-fold-memref-aliases)' | diff %t.expected -
// RUN: mlir-lens trace %s -p lens-fold-memref-aliases -o - | diff %t.expected -

!rows = memref<4x8xi32, strided<[16, 1], offset: 8>>

// CHECK-LABEL: @every_kind_of_access
func.func @every_kind_of_access(%m: memref<8x8xi32>, %i: index, %x: i32, %on: vector<4xi1>,
                                %v: vector<4xi32>) {
  %s = memref.subview %m[1, 0] [4, 8] [2, 1] : memref<8x8xi32> to !rows
  // CHECK: %[[ROW:.*]] = affine.apply affine_map<()[s0] -> (s0 * 2 + 1)>()[%arg1]
  // CHECK: memref.atomic_rmw addi %arg2, %arg0[%[[ROW]], %arg1]
  %0 = memref.atomic_rmw addi %x, %s[%i, %i] : (i32, !rows) -> i32
  // CHECK: memref.generic_atomic_rmw %arg0[
  %1 = memref.generic_atomic_rmw %s[%i, %i] : !rows {
  ^bb0(%old: i32):
    memref.atomic_yield %old : i32
  }
  // CHECK: memref.prefetch %arg0[
  memref.prefetch %s[%i, %i], read, locality<3>, data : !rows
  // CHECK: vector.expandload %arg0[
  %2 = vector.expandload %s[%i, %i], %on, %v : !rows, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // CHECK: vector.compressstore %arg0[
  vector.compressstore %s[%i, %i], %on, %v : !rows, vector<4xi1>, vector<4xi32>
  // The step is not along the vector, and the view ends where its source does.
  // CHECK: vector.transfer_read %arg0[{{.*}}], %arg2 : memref<8x8xi32>
  %3 = vector.transfer_read %s[%i, %i], %x : !rows, vector<4xi32>
  // CHECK: affine.load %arg0[symbol(%arg1) * 2 + 1, 3]
  %4 = affine.load %s[symbol(%i), 3] : !rows
  %e = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 4, 8]
    : memref<8x8xi32> into memref<2x4x8xi32>
  // CHECK: %[[ROW:.*]] = affine.apply affine_map<()[s0] -> (s0 * 5)>()[%arg1]
  // CHECK: vector.transfer_write %arg4, %arg0[%[[ROW]], %arg1] {in_bounds = [true]}
  vector.transfer_write %v, %e[%i, %i, %i] {in_bounds = [true]} : vector<4xi32>, memref<2x4x8xi32>
  return
}

// CHECK-LABEL: @subview_of_stepped_subview
// CHECK: memref.subview %arg0[3, 2] [2, 2] [2, 2] {mine}
func.func @subview_of_stepped_subview(%m: memref<8x8xi32>)
    -> memref<2x2xi32, strided<[16, 2], offset: 26>> {
  %s = memref.subview %m[1, 0] [4, 8] [2, 1] : memref<8x8xi32> to !rows
  %t = memref.subview %s[1, 2] [2, 2] [1, 2] {mine}
    : !rows to memref<2x2xi32, strided<[16, 2], offset: 26>>
  return %t : memref<2x2xi32, strided<[16, 2], offset: 26>>
}

// CHECK-LABEL: @attributes_stay
// CHECK: memref.load %arg0[{{.*}}] {alignment = 16 : i64, mine}
// CHECK: vector.load %arg0[{{.*}}] {alignment = 16 : i64, nontemporal = true}
func.func @attributes_stay(%m: memref<8x8xi32>, %i: index) {
  %s = memref.subview %m[1, 0] [4, 8] [2, 1] : memref<8x8xi32> to !rows
  %0 = memref.load %s[%i, %i] {alignment = 16, mine} : !rows
  %1 = vector.load %s[%i, %i] {alignment = 16, nontemporal = true} : !rows, vector<4xi32>
  return
}

// CHECK-LABEL: @arithmetic_stays_outside_a_mask
// CHECK:      affine.apply
// CHECK-NEXT: vector.mask %arg3 { vector.transfer_read %arg0[
func.func @arithmetic_stays_outside_a_mask(%m: memref<8x8xi32>, %i: index, %x: i32,
                                           %on: vector<4xi1>) {
  %s = memref.subview %m[1, 0] [4, 8] [2, 1] : memref<8x8xi32> to !rows
  %0 = vector.mask %on {
    vector.transfer_read %s[%i, %i], %x {in_bounds = [true]} : !rows, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  return
}

// CHECK-LABEL: @gpu_ops_through_reshapes
// CHECK: nvgpu.device_async_copy %arg0[%{{[0-9]+}}], %arg1[%{{[0-9]+}}, %{{[0-9]+}}], 4
// CHECK: nvgpu.ldmatrix %arg1[%{{[0-9]+}}, %{{[0-9]+}}]
// CHECK: gpu.subgroup_mma_load_matrix %arg0[%{{[0-9]+}}] {leadDimension = 8
func.func @gpu_ops_through_reshapes(%global: memref<64xf16>, %shared: memref<8x8xf16, 3>, %i: index) {
  %from = memref.expand_shape %global [[0, 1]] output_shape [8, 8] : memref<64xf16> into memref<8x8xf16>
  %to = memref.collapse_shape %shared [[0, 1]] : memref<8x8xf16, 3> into memref<64xf16, 3>
  %0 = nvgpu.device_async_copy %from[%i, %i], %to[%i], 4 : memref<8x8xf16> to memref<64xf16, 3>
  %1 = nvgpu.ldmatrix %to[%i] {numTiles = 1 : i32, transpose = false}
    : memref<64xf16, 3> -> vector<1x2xf16>
  %2 = gpu.subgroup_mma_load_matrix %from[%i, %i] {leadDimension = 8 : index}
    : memref<8x8xf16> -> !gpu.mma_matrix<8x8xf16, "COp">
  return
}

// The sizes alone tell which dimension of size 1 is dropped.
// CHECK-LABEL: @dropped_dimension_with_dynamic_strides
// CHECK: memref.load %arg0[%[[ZERO:c0[_0-9]*]], %arg1, %[[ZERO]], %arg2]
func.func @dropped_dimension_with_dynamic_strides(
    %m: memref<?x?x?x?xi8, strided<[?, ?, ?, ?]>>, %i: index, %j: index) {
  %c0 = arith.constant 0 : index
  %s = memref.subview %m[0, 0, 0, 0] [1, 5, 1, 2] [1, 1, 1, 1]
    : memref<?x?x?x?xi8, strided<[?, ?, ?, ?]>> to memref<1x5x2xi8, strided<[?, ?, ?]>>
  %0 = memref.load %s[%c0, %i, %j] : memref<1x5x2xi8, strided<[?, ?, ?]>>
  return
}

// A size that is an induction variable must not become a symbol when it folds.
// RUN: mlir-lens-opt %s --lens-fold-memref-aliases --canonicalize
// CHECK-LABEL: @size_from_a_loop
// CHECK: memref.load %alloca[
func.func @size_from_a_loop(%at: index) {
  affine.for %i = 1 to 4 {
    %m = memref.alloca(%i) : memref<2x?xi8>
    %c = memref.collapse_shape %m [[0, 1]] : memref<2x?xi8> into memref<?xi8>
    %x = memref.load %c[%at] : memref<?xi8>
    vector.print %x : i8
  }
  return
}

// CHECK-LABEL: @indices_that_are_not_affine
// CHECK: memref.load %arg0[%{{.*}}] {mine}
// CHECK: arith.muli
// CHECK: memref.store
func.func @indices_that_are_not_affine(%m: memref<64xindex>, %n: index) {
  affine.for %i = 0 to 4 {
    %start = affine.load %m[%i] : memref<64xindex>
    %s = memref.subview %m[%start] [8] [1] : memref<64xindex> to memref<8xindex, strided<[1], offset: ?>>
    %x = affine.load %s[%i] {mine} : memref<8xindex, strided<[1], offset: ?>>
    %t = memref.subview %m[0] [8] [%i] : memref<64xindex> to memref<8xindex, strided<[?]>>
    affine.store %x, %t[%i] : memref<8xindex, strided<[?]>>
  }
  return
}

!tail = memref<1x8xf32, strided<[16, 1], offset: 24>>
!evens = memref<8xf32, strided<[2], offset: 16>>

// CHECK-LABEL: @gather_and_scatter
// CHECK-DAG:  %[[ROW:.*]] = arith.constant 1 : index
// CHECK-DAG:  %[[COLUMN:.*]] = arith.constant 8 : index
// CHECK:      vector.gather %arg0[%[[ROW]], %[[COLUMN]]] [%arg1], %arg2, %arg3 {alignment = 4 : i64}
// CHECK:      %[[TWO:.*]] = arith.constant 2 : index
// CHECK-NEXT: %[[WIDE:.*]] = arith.index_cast %arg1 : vector<4xi8> to vector<4xindex>
// CHECK-NEXT: %[[TWOS:.*]] = vector.broadcast %[[TWO]]
// CHECK-NEXT: %[[SCALED:.*]] = arith.muli %[[WIDE]], %[[TWOS]]
// CHECK:      vector.mask %arg2 { vector.gather %arg0[{{.*}}] [%[[SCALED]]]
// CHECK:      vector.scatter %arg0[{{.*}}] [%arg1]
func.func @gather_and_scatter(%m: memref<3x16xf32>, %at: vector<4xi8>, %on: vector<4xi1>, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %tail = memref.subview %m[1, 8] [1, 8] [1, 1] : memref<3x16xf32> to !tail
  %0 = vector.gather %tail[%c0, %c0] [%at], %on, %v {alignment = 4}
    : !tail, vector<4xi8>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %evens = memref.subview %m[1, 0] [1, 8] [1, 2] : memref<3x16xf32> to !evens
  %1 = vector.mask %on {
    vector.gather %evens[%c0] [%at], %on, %0 : !evens, vector<4xi8>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  vector.scatter %tail[%c0, %c0] [%at], %on, %1 : !tail, vector<4xi8>, vector<4xi1>, vector<4xf32>
  return
}
