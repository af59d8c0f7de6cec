// Runs the result on the CPU. Upstream's pass gets most of these wrong.

// RUN: mlir-lens-opt %s --lens-flatten-memref --lower-vector-mask --convert-vector-to-scf \
// RUN:   --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm \
// RUN:   --convert-to-llvm --reconcile-unrealized-casts | %run | FileCheck %s --match-full-lines

func.func @fill(%m: memref<64xi32>) {   // m[i] = i
  %v = vector.step : vector<64xindex>
  %w = arith.index_cast %v : vector<64xindex> to vector<64xi32>
  %z = arith.constant 0 : index
  vector.store %w, %m[%z] : memref<64xi32>, vector<64xi32>
  return
}

// CHECK: 7
func.func @colmajor() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [2, 4], strides: [1, 2] : memref<64xi32> to memref<2x4xi32, strided<[1, 2], offset: 0>>
  %v = memref.load %m[%c1, %c3] : memref<2x4xi32, strided<[1, 2], offset: 0>>
  vector.print %v : i32
  return
}

// CHECK-NEXT: 5
func.func @dynamic_alloc_body(%n: index) -> i32 {
  %x = arith.constant 5 : i32
  %c1 = arith.constant 1 : index
  %m = memref.alloc(%n) : memref<?x4xi32>
  memref.store %x, %m[%c1, %c1] : memref<?x4xi32>
  %v = memref.load %m[%c1, %c1] : memref<?x4xi32>
  memref.dealloc %m : memref<?x4xi32>
  return %v : i32
}
func.func @dynamic_alloc() {
  %c3 = arith.constant 3 : index
  %v = func.call @dynamic_alloc_body(%c3) : (index) -> i32
  vector.print %v : i32
  return
}

// CHECK-NEXT: 5
func.func @index_element() {
  %c1 = arith.constant 1 : index
  %x = arith.constant 5 : index
  %m = memref.alloca() : memref<2x4xindex>
  memref.store %x, %m[%c1, %c1] : memref<2x4xindex>
  %v = memref.load %m[%c1, %c1] : memref<2x4xindex>
  vector.print %v : index
  return
}

// CHECK-NEXT: 22
func.func @inner_stride_scalar() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [4, 4], strides: [16, 2] : memref<64xi32> to memref<4x4xi32, strided<[16, 2], offset: 0>>
  %v = memref.load %m[%c1, %c3] : memref<4x4xi32, strided<[16, 2], offset: 0>>
  vector.print %v : i32
  return
}

// CHECK-NEXT: ( 16, 18, 20, 22 )
func.func @inner_stride_transfer_read() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [4, 4], strides: [16, 2] : memref<64xi32> to memref<4x4xi32, strided<[16, 2], offset: 0>>
  %v = vector.transfer_read %m[%c1, %c0], %pad {in_bounds = [true]} : memref<4x4xi32, strided<[16, 2], offset: 0>>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// CHECK-NEXT: ( -7, 1, -7, 3, -7, 5, -7, 7 )
func.func @inner_stride_transfer_write() {
  %c0 = arith.constant 0 : index
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [4, 4], strides: [16, 2] : memref<64xi32> to memref<4x4xi32, strided<[16, 2], offset: 0>>
  %x = arith.constant dense<-7> : vector<4xi32>
  vector.transfer_write %x, %m[%c0, %c0] {in_bounds = [true]} : vector<4xi32>, memref<4x4xi32, strided<[16, 2], offset: 0>>
  %v = vector.load %buf[%c0] : memref<64xi32>, vector<8xi32>
  vector.print %v : vector<8xi32>
  return
}

// CHECK-NEXT: ( 8, 9, -1, -1 )
func.func @masked_region() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xi32> to memref<8x8xi32>
  %k = vector.create_mask %c2 : vector<4xi1>
  %v = vector.mask %k { vector.transfer_read %m[%c1, %c0], %pad {in_bounds = [true]} : memref<8x8xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// CHECK-NEXT: ( 54, 55, -1, -1 )
func.func @oob_transfer_body(%m: memref<8x8xi32>, %j: index) -> vector<4xi32> {
  %p = arith.constant -1 : i32
  %v = vector.transfer_read %m[%j, %j], %p : memref<8x8xi32>, vector<4xi32>
  return %v : vector<4xi32>
}
func.func @oob_transfer() {
  %c6 = arith.constant 6 : index
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xi32> to memref<8x8xi32>
  %v = func.call @oob_transfer_body(%m, %c6) : (memref<8x8xi32>, index) -> vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// CHECK-NEXT: ( ( 8, 9 ), ( 16, 17 ) )
func.func @transfer_read_2d() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xi32> to memref<8x8xi32>
  %v = vector.transfer_read %m[%c1, %c0], %pad {in_bounds = [true, true]} : memref<8x8xi32>, vector<2x2xi32>
  vector.print %v : vector<2x2xi32>
  return
}

// CHECK-NEXT: ( 8, 9, -1, -1 )
func.func @transfer_read_mask_dropped() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [8, 1] : memref<64xi32> to memref<8x8xi32>
  %k = vector.create_mask %c2 : vector<4xi1>
  %v = vector.transfer_read %m[%c1, %c0], %pad, %k {in_bounds = [true]} : memref<8x8xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

// CHECK-NEXT: ( 5, 5 )
func.func @vector_element() {
  %c1 = arith.constant 1 : index
  %x = arith.constant dense<5> : vector<2xi32>
  %m = memref.alloca() : memref<2x4xvector<2xi32>>
  memref.store %x, %m[%c1, %c1] : memref<2x4xvector<2xi32>>
  %v = memref.load %m[%c1, %c1] : memref<2x4xvector<2xi32>>
  vector.print %v : vector<2xi32>
  return
}

// An offset counts elements of the last dimension, which are 8 apart here.
// CHECK-NEXT: ( 18, 2, 58, -1 )
func.func @gather() {
  %c2 = arith.constant 2 : index
  %at = arith.constant dense<[0, -2, 5, 99]> : vector<4xi8>
  %on = vector.constant_mask [3] : vector<4xi1>
  %else = arith.constant dense<-1> : vector<4xi32>
  %buf = memref.alloca() : memref<64xi32>
  func.call @fill(%buf) : (memref<64xi32>) -> ()
  %m = memref.reinterpret_cast %buf to offset: [0], sizes: [8, 8], strides: [1, 8] : memref<64xi32> to memref<8x8xi32, strided<[1, 8]>>
  %v = vector.gather %m[%c2, %c2] [%at], %on, %else
    : memref<8x8xi32, strided<[1, 8]>>, vector<4xi8>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func @main() {
  call @colmajor() : () -> ()
  call @dynamic_alloc() : () -> ()
  call @index_element() : () -> ()
  call @inner_stride_scalar() : () -> ()
  call @inner_stride_transfer_read() : () -> ()
  call @inner_stride_transfer_write() : () -> ()
  call @masked_region() : () -> ()
  call @oob_transfer() : () -> ()
  call @transfer_read_2d() : () -> ()
  call @transfer_read_mask_dropped() : () -> ()
  call @vector_element() : () -> ()
  call @gather() : () -> ()
  return
}
