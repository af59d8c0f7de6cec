// RUN: mlir-lens-opt %s --lens-flatten-memref=explain --verify-diagnostics \
// RUN:   --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @column_major
// CHECK:      %[[FLAT:.*]] = memref.reinterpret_cast %arg0 to offset: [3], sizes: [8], strides: [1]
// CHECK-NEXT: %[[AT:.*]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1 * 2)>()[%arg1, %arg2]
// CHECK-NEXT: memref.load %[[FLAT]][%[[AT]]] {nontemporal = true}
func.func @column_major(%m: memref<2x4xi32, strided<[1, 2], offset: 3>>, %i: index, %j: index) {
  %0 = memref.load %m[%i, %j] {nontemporal = true} : memref<2x4xi32, strided<[1, 2], offset: 3>>
  return
}

// CHECK-LABEL: @inner_stride
// CHECK: offset: [0], sizes: [55], strides: [1]
// CHECK: memref.load %{{.*}}[%c22]
func.func @inner_stride(%m: memref<4x4xi32, strided<[16, 2]>>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = memref.load %m[%c1, %c3] : memref<4x4xi32, strided<[16, 2]>>
  return
}

// CHECK-LABEL: @negative_stride
// CHECK: offset: [0], sizes: [20], strides: [1]
// CHECK: affine_map<()[s0] -> (s0 * -8 + 16)>
func.func @negative_stride(%m: memref<3x4xi32, strided<[-8, 1], offset: 16>>, %i: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %m[%i, %c0], %x {in_bounds = [true]}
    : memref<3x4xi32, strided<[-8, 1], offset: 16>>, vector<4xi32>
  return
}

!any = memref<?x?xf32, strided<[?, ?], offset: ?>>

// CHECK-LABEL: @metadata_is_read_once
// CHECK-COUNT-2: memref.extract_strided_metadata
// CHECK:         memref.reinterpret_cast
// CHECK-NOT:     memref.extract_strided_metadata
// CHECK-NOT:     memref.reinterpret_cast
// CHECK:         return
func.func @metadata_is_read_once(%a: !any, %b: !any, %i: index, %n: index) {
  scf.for %j = %i to %n step %n {
    %x = memref.load %a[%i, %j] : !any
    memref.store %x, %b[%j, %i] : !any
    memref.store %x, %a[%j, %j] : !any
  }
  %y = memref.load %b[%n, %n] : !any
  return
}

// CHECK-LABEL: @allocations
func.func @allocations(%n: index, %stride: index)
    -> (memref<2x4xi32, strided<[4, 1], offset: 8>>, memref<?x4xi32>, memref<0x4xi32, strided<[9, 1]>>,
        memref<2x4xi32, strided<[?, 1]>>) {
  // CHECK: %[[FLAT:.*]] = memref.alloc() {alignment = 64 : i64} : memref<16xi32>
  // CHECK: reinterpret_cast %[[FLAT]] to offset: [8], sizes: [2, 4], strides: [4, 1]
  %0 = memref.alloc() {alignment = 64} : memref<2x4xi32, strided<[4, 1], offset: 8>>
  // CHECK: %[[SIZE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 4)>()[%arg0]
  // CHECK: memref.alloc(%[[SIZE]]) : memref<?xi32>
  %1 = memref.alloc(%n) : memref<?x4xi32>
  // CHECK: memref.alloc() : memref<0xi32>
  %2 = memref.alloc() : memref<0x4xi32, strided<[9, 1]>>
  // CHECK: affine_map<()[s0] -> (s0 + 4)>()[%arg1]
  %3 = memref.alloc()[%stride] : memref<2x4xi32, strided<[?, 1]>>
  return %0, %1, %2, %3 : memref<2x4xi32, strided<[4, 1], offset: 8>>, memref<?x4xi32>,
    memref<0x4xi32, strided<[9, 1]>>, memref<2x4xi32, strided<[?, 1]>>
}

// CHECK-LABEL: @any_element
// CHECK:      %[[A:.*]] = memref.alloca() : memref<8xindex>
// CHECK-NEXT: %[[B:.*]] = memref.alloca() : memref<8xvector<2xi32>>
// CHECK:      memref.load %[[A]][
// CHECK:      vector.load %[[B]][
func.func @any_element(%i: index) {
  %a = memref.alloca() : memref<2x4xindex>
  %b = memref.alloca() : memref<2x4xvector<2xi32>>
  %0 = memref.load %a[%i, %i] : memref<2x4xindex>
  %1 = vector.load %b[%i, %i] : memref<2x4xvector<2xi32>>, vector<2xi32>
  return
}

// CHECK-LABEL: @subview
// CHECK: %[[FLAT:.*]] = memref.reinterpret_cast %arg0 to offset: [0], sizes: [64], strides: [1]
// CHECK: %[[AT:.*]] = affine.apply affine_map<()[s0] -> (s0 * 8 + 1)>()[%arg1]
// CHECK: memref.reinterpret_cast %[[FLAT]] to offset: [%[[AT]]], sizes: [2, 2], strides: [16, 3]
func.func @subview(%m: memref<8x8xi32>, %i: index) -> memref<2x2xi32, strided<[16, 3], offset: ?>> {
  %s = memref.subview %m[%i, 1] [2, 2] [2, 3] : memref<8x8xi32> to memref<2x2xi32, strided<[16, 3], offset: ?>>
  return %s : memref<2x2xi32, strided<[16, 3], offset: ?>>
}

// CHECK-LABEL: @vectors
func.func @vectors(%m: memref<4x4xi32>, %i: index, %x: i32, %on: vector<2xi1>, %v: vector<2xi32>) {
  // CHECK: memref.atomic_rmw {{.*}} memref<16xi32>
  %0 = memref.atomic_rmw addi %x, %m[%i, %i] : (i32, memref<4x4xi32>) -> i32
  // CHECK: vector.expandload {{.*}} memref<16xi32>
  %1 = vector.expandload %m[%i, %i], %on, %v : memref<4x4xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  // CHECK: vector.transfer_read {{.*}}], %arg2, %arg3 {in_bounds = [true]} : memref<16xi32>
  %2 = vector.transfer_read %m[%i, %i], %x, %on {in_bounds = [true]} : memref<4x4xi32>, vector<2xi32>
  // CHECK:      affine.apply
  // CHECK-NEXT: vector.mask %arg3 { vector.transfer_write {{.*}} memref<16xi32> }
  vector.mask %on {
    vector.transfer_write %v, %m[%i, %i] {in_bounds = [true]} : vector<2xi32>, memref<4x4xi32>
  } : vector<2xi1>
  // Whole rows follow one another.
  // CHECK: %[[ROWS:.*]] = vector.load {{.*}} memref<16xi32>, vector<8xi32>
  // CHECK: vector.shape_cast %[[ROWS]] : vector<8xi32> to vector<2x4xi32>
  %3 = vector.load %m[%i, %i] : memref<4x4xi32>, vector<2x4xi32>
  return
}

// A loop's bound must stay a valid symbol.
// CHECK-LABEL: @size_as_a_bound
// CHECK: affine.for %{{.*}} = 0 to %arg0
func.func @size_as_a_bound(%n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 2 {
    %m = memref.alloc(%n) : memref<?x4xi32>
    %rows = memref.dim %m, %c0 : memref<?x4xi32>
    affine.for %j = 0 to %rows {
      %0 = affine.load %m[%j, 0] : memref<?x4xi32>
    }
  }
  return
}
