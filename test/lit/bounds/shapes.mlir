// RUN: mlir-lens bounds %s 2>/dev/null | grep -v CHECK | FileCheck %s

// CHECK-LABEL: @affine_vectors
func.func @affine_vectors(%row: memref<4xf32>, %rows: memref<2x4xf32>, %cell: memref<f32>) {
  // CHECK: affine.vector_load: not known
  %scalable = affine.vector_load %row[0] : memref<4xf32>, vector<[4]xf32>
  // CHECK: affine.vector_store: not known
  affine.vector_store %scalable, %row[0] : memref<4xf32>, vector<[4]xf32>
  // CHECK: affine.vector_load: in bounds
  %all = affine.vector_load %rows[0, 0] : memref<2x4xf32>, vector<2x4xf32>
  // CHECK: affine.vector_store: out of bounds
  affine.vector_store %all, %rows[1, 0] : memref<2x4xf32>, vector<2x4xf32>
  // CHECK: affine.vector_store: not known
  affine.vector_store %all, %row[0] : memref<4xf32>, vector<2x4xf32>
  // CHECK: affine.vector_load: in bounds
  %one_row = affine.vector_load %row[0] : memref<4xf32>, vector<1x4xf32>
  // CHECK: affine.vector_load: not known
  %from_cell = affine.vector_load %cell[] : memref<f32>, vector<4xf32>
  return
}

// CHECK-LABEL: @more_dimensions_than_the_memref
func.func @more_dimensions_than_the_memref(%row: memref<4xf32>, %on: vector<2x4xi1>, %v: vector<2x4xf32>) {
  %c0 = arith.constant 0 : index
  // CHECK: vector.maskedstore: not known
  vector.maskedstore %row[%c0], %on, %v : memref<4xf32>, vector<2x4xi1>, vector<2x4xf32>
  return
}

// CHECK-LABEL: @transfers_of_other_elements
func.func @transfers_of_other_elements(%bytes: memref<4xi8>, %vectors: memref<2xvector<4xf32>>,
                                       %byte: i8, %vector: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: vector.transfer_read: not known
  %0 = vector.transfer_read %bytes[%c0], %byte {in_bounds = [true]} : memref<4xi8>, vector<4xi32>
  // CHECK: vector.transfer_read: not known
  %1 = vector.transfer_read %vectors[%c1], %vector : memref<2xvector<4xf32>>, vector<8xf32>
  // CHECK: vector.transfer_read: in bounds
  %2 = vector.transfer_read %vectors[%c0], %vector : memref<2xvector<4xf32>>, vector<2x4xf32>
  return
}

// Each address names a row of 16 bytes.
// CHECK-LABEL: @ldmatrix
func.func @ldmatrix(%row: memref<12xf16, 3>, %rows: memref<1x16xf16, 3>,
                    %spread: memref<8xf16, strided<[?]>, 3>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  // CHECK: nvgpu.ldmatrix: in bounds
  %0 = nvgpu.ldmatrix %row[%c4] {numTiles = 1 : i32, transpose = false} : memref<12xf16, 3> -> vector<1x2xf16>
  // CHECK: nvgpu.ldmatrix: not known: the access from %c8 is within [8, 15]
  %1 = nvgpu.ldmatrix %row[%c8] {numTiles = 1 : i32, transpose = false} : memref<12xf16, 3> -> vector<1x2xf16>
  // CHECK: nvgpu.ldmatrix: not known
  %2 = nvgpu.ldmatrix %rows[] {numTiles = 1 : i32, transpose = false} : memref<1x16xf16, 3> -> vector<1x2xf16>
  // CHECK: nvgpu.ldmatrix: not known
  %3 = nvgpu.ldmatrix %spread[%c0] {numTiles = 1 : i32, transpose = false}
    : memref<8xf16, strided<[?]>, 3> -> vector<1x2xf16>
  return
}
