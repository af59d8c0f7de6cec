// Folding any of these would change what is read, or give invalid IR.

// RUN: mlir-lens-opt %s > %t.before
// RUN: mlir-lens-opt %s --lens-fold-memref-aliases=explain --verify-diagnostics | diff %t.before -

!column = memref<8xf32, strided<[1], offset: 8>>
func.func @column(%m: memref<8x8xf32, strided<[1, 8]>>, %shared: memref<8xf32, 3>, %i: index) {
  %s = memref.subview %m[0, 1] [8, 1] [1, 1] : memref<8x8xf32, strided<[1, 8]>> to !column
  // expected-remark@+1 {{are adjacent, but on its source vector.load would take ones that are 8 elements apart}}
  %0 = vector.load %s[%i] : !column, vector<4xf32>
  // expected-remark@+1 {{are adjacent, but on its source nvgpu.device_async_copy would take}}
  %1 = nvgpu.device_async_copy %s[%i], %shared[%i], 4 : !column to memref<8xf32, 3>
  %one = memref.subview %m[0, 1] [1, 1] [1, 1]
    : memref<8x8xf32, strided<[1, 8]>> to memref<f32, strided<[], offset: 8>>
  // expected-remark@+1 {{the new op would not be valid: source memref most minor dim}}
  %2 = nvgpu.device_async_copy %one[], %shared[%i], 1
    : memref<f32, strided<[], offset: 8>> to memref<8xf32, 3>
  return
}

!rows = memref<4x8xi32, strided<[16, 1]>>
!odd = memref<8xi32, strided<[2]>>
func.func @steps(%m: memref<8x8xi32>, %flat: memref<64xi32>, %i: index, %x: i32,
                 %on: vector<4xi1>, %v: vector<4xi32>) {
  %s = memref.subview %m[0, 0] [4, 8] [2, 1] : memref<8x8xi32> to !rows
  // expected-remark@+1 {{the rows of this view are 16 elements apart, but on its source vector.load would take ones that are 8 elements apart}}
  %0 = vector.load %s[%i, %i] : !rows, vector<2x2xi32>
  // expected-remark@+1 {{along dimension 0, the elements of this view are 2 elements apart}}
  %1 = vector.transfer_read %s[%i, %i], %x {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>}
    : !rows, vector<4xi32>
  %t = memref.subview %flat[0] [8] [2] : memref<64xi32> to !odd
  // expected-remark@+1 {{are 2 elements apart, but on its source vector.maskedload would take ones that are adjacent}}
  %2 = vector.maskedload %t[%i], %on, %v : !odd, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return
}

func.func @dropped_middle(%m: memref<4x4x4xi32>, %i: index) {
  %s = memref.subview %m[0, 0, 0] [4, 1, 4] [1, 1, 1]
    : memref<4x4x4xi32> to memref<4x4xi32, strided<[16, 1]>>
  // expected-remark@+1 {{the rows of this view are 16 elements apart}}
  %0 = vector.load %s[%i, %i] : memref<4x4xi32, strided<[16, 1]>>, vector<2x2xi32>
  return
}

func.func @reshapes(%m: memref<8x8xi32>, %flat: memref<64xi32>, %i: index, %x: i32) {
  %e = memref.expand_shape %m [[0], [1, 2]] output_shape [8, 2, 4] : memref<8x8xi32> into memref<8x2x4xi32>
  // expected-remark@+1 {{the rows of this view are 4 elements apart}}
  %0 = vector.load %e[%i, %i, %i] : memref<8x2x4xi32>, vector<2x2xi32>
  // expected-remark@+1 {{along dimension 1, the elements of this view are 4 elements apart}}
  %1 = vector.transfer_read %e[%i, %i, %i], %x {in_bounds = [true, true]} : memref<8x2x4xi32>, vector<2x2xi32>
  %f = memref.expand_shape %flat [[0, 1]] output_shape [8, 8] : memref<64xi32> into memref<8x8xi32>
  // expected-remark@+1 {{steps along more dimensions than the 1 of this view's source}}
  %2 = vector.load %f[%i, %i] : memref<8x8xi32>, vector<2x2xi32>
  // expected-remark@+1 {{may pass the end of dimension 1 of this view, where the source goes on}}
  %3 = vector.transfer_read %f[%i, %i], %x : memref<8x8xi32>, vector<4xi32>
  %c = memref.collapse_shape %m [[0, 1]] : memref<8x8xi32> into memref<64xi32>
  // expected-remark@+1 {{may cross from one row of this view's source into the next}}
  %4 = vector.transfer_read %c[%i], %x {in_bounds = [true]} : memref<64xi32>, vector<4xi32>
  return
}

func.func @tensor(%t: tensor<4xi32>, %i: index, %x: i32) {
  // expected-remark@+1 {{it does not work on a ranked memref}}
  %0 = vector.transfer_read %t[%i], %x : tensor<4xi32>, vector<4xi32>
  return
}

func.func @offsets(%m: memref<8x8xi32>, %flat: memref<64xi32>, %i: index, %at: vector<4xui8>,
                   %on: vector<4xi1>, %v: vector<4xi32>) {
  %column = memref.subview %m[0, 0] [8, 1] [1, 1] : memref<8x8xi32> to memref<8xi32, strided<[8]>>
  // expected-remark@+1 {{count along the last dimension, and this view's is not its source's}}
  vector.scatter %column[%i] [%at], %on, %v : memref<8xi32, strided<[8]>>, vector<4xui8>, vector<4xi1>, vector<4xi32>
  %all = memref.collapse_shape %m [[0, 1]] : memref<8x8xi32> into memref<64xi32>
  // expected-remark@+1 {{may cross from one row of this view's source into the next}}
  vector.scatter %all[%i] [%at], %on, %v : memref<64xi32>, vector<4xui8>, vector<4xi1>, vector<4xi32>
  %evens = memref.subview %flat[0] [8] [2] : memref<64xi32> to !odd
  // expected-remark@+1 {{its offsets would have to be multiplied; give them a signless type}}
  vector.scatter %evens[%i] [%at], %on, %v : !odd, vector<4xui8>, vector<4xi1>, vector<4xi32>
  return
}
