// Runs the result on the CPU. Upstream's pass gets most of these wrong.

// RUN: mlir-lens-opt %s --lens-fold-memref-aliases --lower-vector-mask --convert-vector-to-scf \
// RUN:   --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm \
// RUN:   --convert-to-llvm --reconcile-unrealized-casts | %run | FileCheck %s --match-full-lines

func.func @fill(%m: memref<64xi32>) {   // m[i] = i
  %v = vector.step : vector<64xindex>
  %w = arith.index_cast %v : vector<64xindex> to vector<64xi32>
  %z = arith.constant 0 : index
  vector.store %w, %m[%z] : memref<64xi32>, vector<64xi32>
  return
}

// CHECK: ( 9, 10, 11, 12 )
func.func @dropped_inner_dim_vector_load() {
  %c1 = arith.constant 1 : index
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [1, 8] : memref<64xi32> to memref<8x8xi32, strided<[1, 8]>>
  %s = memref.subview %m[0, 1] [8, 1] [1, 1] : memref<8x8xi32, strided<[1, 8]>> to memref<8xi32, strided<[1], offset: 8>>
  %v = vector.load %s[%c1] : memref<8xi32, strided<[1], offset: 8>>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// CHECK-NEXT: ( ( 0, 1 ), ( 4, 5 ) )
func.func @expand_transfer_2d() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xi32> to memref<8x8xi32>
  %e = memref.expand_shape %m [[0], [1, 2]] output_shape [8, 2, 4] : memref<8x8xi32> into memref<8x2x4xi32>
  %v = vector.transfer_read %e[%c0, %c0, %c0], %pad {in_bounds = [true, true]} : memref<8x2x4xi32>, vector<2x2xi32>
  vector.print %v : vector<2x2xi32>
  return
}

// CHECK-NEXT: ( 6, 7, -1, -1 )
func.func @expand_transfer_padding() {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %pad = arith.constant -1 : i32
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %e = memref.expand_shape %buf [[0, 1]] output_shape [8, 8] : memref<64xi32> into memref<8x8xi32>
  %v = vector.transfer_read %e[%c0, %c6], %pad : memref<8x8xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// CHECK-NEXT: ( 9, 10, -1, -1 )
func.func @masked_region_body(%m: memref<64xi32>, %i: index, %k: vector<4xi1>) -> vector<4xi32> {
  %p = arith.constant -1 : i32
  %s = memref.subview %m[8] [8] [1] : memref<64xi32> to memref<8xi32, strided<[1], offset: 8>>
  %v = vector.mask %k { vector.transfer_read %s[%i], %p {in_bounds = [true]} : memref<8xi32, strided<[1], offset: 8>>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %v : vector<4xi32>
}
func.func @masked_region() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %k = vector.create_mask %c2 : vector<4xi1>
  %v = func.call @masked_region_body(%buf, %c1, %k) : (memref<64xi32>, index, vector<4xi1>) -> vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// CHECK-NEXT: ( 0, 16, 32, 48 )
func.func @permuted_transfer_row_step() {
  %c0 = arith.constant 0 : index
  %pad = arith.constant -1 : i32
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xi32> to memref<8x8xi32>
  %s = memref.subview %m[0, 0] [4, 8] [2, 1] : memref<8x8xi32> to memref<4x8xi32, strided<[16, 1]>>
  %v = vector.transfer_read %s[%c0, %c0], %pad {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : memref<4x8xi32, strided<[16, 1]>>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func @main() {
  call @dropped_inner_dim_vector_load() : () -> ()
  call @expand_transfer_2d() : () -> ()
  call @expand_transfer_padding() : () -> ()
  call @masked_region() : () -> ()
  call @permuted_transfer_row_step() : () -> ()
  return
}
