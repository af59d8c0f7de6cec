// Flattening any of these would change what is read, or give invalid IR.

// RUN: mlir-lens-opt %s > %t.before
// RUN: mlir-lens-opt %s --lens-flatten-memref=explain --verify-diagnostics | diff %t.before -

!sparse = memref<4x4xi32, strided<[16, 2]>>
func.func @inner_stride(%m: !sparse, %i: index, %x: i32, %on: vector<4xi1>, %v: vector<4xi32>) {
  // expected-remark@+1 {{the elements along dimension 1 are 2 apart, but on a flat memref vector.maskedload would take adjacent ones}}
  %0 = vector.maskedload %m[%i, %i], %on, %v : !sparse, vector<4xi1>, vector<4xi32> into vector<4xi32>
  // expected-remark@+1 {{are 2 apart}}
  %1 = vector.transfer_read %m[%i, %i], %x {in_bounds = [true]} : !sparse, vector<4xi32>
  // expected-remark@+1 {{are 2 apart}}
  vector.transfer_write %v, %m[%i, %i] {in_bounds = [true]} : vector<4xi32>, !sparse
  return
}

func.func @rows(%m: memref<8x8xi32>, %i: index, %x: i32) {
  // expected-remark@+1 {{may pass the end of dimension 1, where a flat memref goes on}}
  %0 = vector.transfer_read %m[%i, %i], %x : memref<8x8xi32>, vector<4xi32>
  // expected-remark@+1 {{start 8 elements apart, and so do not follow one another}}
  %1 = vector.transfer_read %m[%i, %i], %x {in_bounds = [true, true]} : memref<8x8xi32>, vector<2x2xi32>
  // expected-remark@+1 {{do not follow one another}}
  %2 = vector.load %m[%i, %i] : memref<8x8xi32>, vector<2x2xi32>
  return
}

!tiled = memref<4x4xi32, affine_map<(i, j) -> (i floordiv 2, j, i mod 2)>>
func.func @not_strided(%t: tensor<3x3xi32>, %unranked: memref<*xi32>, %i: index, %x: i32) {
  // expected-remark@+1 {{it does not work on a ranked memref}}
  %0 = vector.transfer_read %t[%i, %i], %x {in_bounds = [true]} : tensor<3x3xi32>, vector<2xi32>
  // expected-remark@+1 {{its layout is not strided}}
  %m = memref.alloc() : !tiled
  // expected-remark@+1 {{the layout of its memref is not strided}}
  %1 = memref.load %m[%i, %i] : !tiled
  %2 = memref.rank %unranked : memref<*xi32>
  // expected-remark@+1 {{its layout reaches before the start of the buffer}}
  %3 = memref.alloca() : memref<2x2xi32, strided<[-2, 1]>>
  return
}

func.func @packed_rows(%m: memref<2x8xi1>, %i: index) {
  // expected-remark@+1 {{a vector packs its elements of i1}}
  %0 = vector.load %m[%i, %i] : memref<2x8xi1>, vector<2x8xi1>
  return
}
