// Cases on which MLIR's own ValueBounds knows nothing, is wrong, or crashes.

// RUN: mlir-lens bounds %s | grep -v CHECK | FileCheck %s

// CHECK-LABEL: func.func @affine_for_step(
// CHECK: // %i: [0, 35]
func.func @affine_for_step(%m: memref<40xindex>) {
  affine.for %i = 0 to 40 step 7 {
    memref.store %i, %m[%i] : memref<40xindex>
  }
  return
}

// CHECK-LABEL: func.func @arg_dim_nonneg(
// CHECK: // %m dim 0: [0, {{[^,]+}}]
func.func @arg_dim_nonneg(%m: memref<?xf32>) -> memref<?xf32> {
  return %m : memref<?xf32>
}

// CHECK-LABEL: func.func @arith_andi(
// CHECK: // %r: [{{[^,]+}}, 4]
func.func @arith_andi(%n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = arith.andi %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_ceildivui(
// CHECK: // %r: [{{[^,]+}}, 5]
func.func @arith_ceildivui() -> index {
  %n = arith.constant 20 : index
  %c4 = arith.constant 4 : index
  %r = arith.ceildivui %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_divsi(
// CHECK: // %r: [{{[^,]+}}, 5]
func.func @arith_divsi() -> index {
  %n = arith.constant 20 : index
  %c4 = arith.constant 4 : index
  %r = arith.divsi %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_divui(
// CHECK: // %r: [{{[^,]+}}, 5]
func.func @arith_divui() -> index {
  %n = arith.constant 20 : index
  %c4 = arith.constant 4 : index
  %r = arith.divui %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_index_cast(
// CHECK: // %r: [{{[^,]+}}, 255]
func.func @arith_index_cast(%n: i8) -> index {
  %r = arith.index_castui %n : i8 to index
  return %r : index
}

// CHECK-LABEL: func.func @arith_maxsi(
// CHECK: // %r: [4, {{[^,]+}}]
func.func @arith_maxsi(%n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = arith.maxsi %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_minsi(
// CHECK: // %r: [{{[^,]+}}, 4]
func.func @arith_minsi(%n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = arith.minsi %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_minui(
// CHECK: // %r: [{{[^,]+}}, 4]
func.func @arith_minui(%n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = arith.minui %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_remui(
// CHECK: // %r: [{{[^,]+}}, 3]
func.func @arith_remui(%n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = arith.remui %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @arith_shli(
// CHECK: // %r: [{{[^,]+}}, 320]
func.func @arith_shli() -> index {
  %n = arith.constant 20 : index
  %c4 = arith.constant 4 : index
  %r = arith.shli %n, %c4 : index
  return %r : index
}

// CHECK-LABEL: func.func @assume_alignment(
// CHECK: // %c dim 0: {{.*}}, = %n{{( \(.*)?$}}
func.func @assume_alignment(%n: index, %k: index) -> memref<?xf32> {
  %m = memref.alloc(%n) : memref<?xf32>
  %c = memref.assume_alignment %m, 16 : memref<?xf32>
  return %c : memref<?xf32>
}

// CHECK-LABEL: func.func @cast_through_unranked(
// CHECK: // %c dim 0: {{.*}}, = %n{{( \(.*)?$}}
func.func @cast_through_unranked(%n: index, %k: index) -> memref<?xf32> {
  %m = memref.alloc(%n) : memref<?xf32>
  %u = memref.cast %m : memref<?xf32> to memref<*xf32>
  %c = memref.cast %u : memref<*xf32> to memref<?xf32>
  return %c : memref<?xf32>
}

// CHECK-LABEL: func.func @collapse_two_dynamic_lb(
// CHECK: // %c dim 0: [0, {{[^,]+}}]
func.func @collapse_two_dynamic_lb(%n: index, %k: index) -> memref<?xf32> {
  %m = memref.alloc(%n, %k) : memref<?x?xf32>
  %c = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  return %c : memref<?xf32>
}

// CHECK-LABEL: func.func @collapse_two_dynamic_ub(
// CHECK: // %c dim 0: [{{[^,]+}}, 15]
func.func @collapse_two_dynamic_ub(%x: index, %y: index) -> memref<?xf32> {
  %n = affine.min affine_map<(x) -> (x, 3)>(%x)
  %k = affine.min affine_map<(x) -> (x, 5)>(%y)
  %m = memref.alloc(%n, %k) : memref<?x?xf32>
  %c = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  return %c : memref<?xf32>
}

// CHECK-LABEL: func.func @dim_dynamic_index(
// CHECK: // %c: [{{[^,]+}}, 9]
func.func @dim_dynamic_index(%u: memref<4x9xf32>, %i: index) -> index {
  %c = memref.dim %u, %i : memref<4x9xf32>
  return %c : index
}

// CHECK-LABEL: func.func @dim_index_out_of_range(
// CHECK: // %good: [4, 4]
func.func @dim_index_out_of_range(%m: memref<4xf32>) -> (index, index) {
  %minus = arith.constant -1 : index
  %zero = arith.constant 0 : index
  %bad = memref.dim %m, %minus : memref<4xf32>
  %good = memref.dim %m, %zero : memref<4xf32>
  return %bad, %good : index, index
}

// CHECK-LABEL: func.func @distinct_objects(
// CHECK: // %c dim 0: {{.*}}, = %n{{( \(.*)?$}}
func.func @distinct_objects(%n: index, %k: index) -> memref<?xf32> {
  %m = memref.alloc(%n) : memref<?xf32>
  %c = memref.distinct_objects %m : memref<?xf32>
  return %c : memref<?xf32>
}

// CHECK-LABEL: func.func @empty_loop(
// CHECK: // %r: [100, 100]
func.func @empty_loop() -> index {
  %from = arith.constant 9 : index
  %to = arith.constant 2 : index
  %one = arith.constant 1 : index
  %start = arith.constant 100 : index
  %r = scf.for %i = %from to %to step %one iter_args(%acc = %start) -> (index) {
    %n = arith.addi %acc, %one : index
    scf.yield %n : index
  }
  return %r : index
}

// CHECK-LABEL: func.func @extract_strided_metadata(
// CHECK: // %s: {{.*}}, = %n{{( \(.*)?$}}
func.func @extract_strided_metadata(%n: index, %k: index) -> index {
  %m = memref.alloc(%n) : memref<?xf32>
  %p, %o, %s, %t = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index
  return %s : index
}

// CHECK-LABEL: func.func @floordivsi_negative_dyn_ub(
// CHECK: // %r: [{{[^,]+}}, 0]
func.func @floordivsi_negative_dyn_ub(%a: index) -> index {
  %n = affine.max affine_map<(a) -> (a, 0)>(%a)
  %d = arith.constant -2 : index
  %r = arith.floordivsi %n, %d : index
  return %r : index
}

// CHECK-LABEL: func.func @index_add(
// CHECK: // %r: {{.*}}, = %n + 4{{( \(.*)?$}}
func.func @index_add(%n: index) -> index {
  %c4 = arith.constant 4 : index
  %r = index.add %n, %c4
  return %r : index
}

// CHECK-LABEL: func.func @ragged_tile(
// CHECK: // %row: [0, 59]
func.func @ragged_tile(%m: memref<60xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c60 = arith.constant 60 : index
  scf.for %i = %c0 to %c60 step %c8 {
    %size = affine.min affine_map<(d0) -> (8, 60 - d0)>(%i)
    scf.for %r = %c0 to %size step %c1 {
      %row = arith.addi %i, %r : index
      memref.store %row, %m[%row] : memref<60xindex>
    }
  }
  return
}

// CHECK-LABEL: func.func @rank_unranked_lb(
// CHECK: // %c: [0, {{[^,]+}}]
func.func @rank_unranked_lb(%u: memref<*xf32>) -> index {
  %c = memref.rank %u : memref<*xf32>
  return %c : index
}

// CHECK-LABEL: func.func @reinterpret_cast(
// CHECK: // %c dim 0: {{.*}}, = %n{{( \(.*)?$}}
func.func @reinterpret_cast(%m: memref<?xf32>, %n: index) -> memref<?xf32> {
  %c = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1] : memref<?xf32> to memref<?xf32>
  return %c : memref<?xf32>
}

// CHECK-LABEL: func.func @to_buffer(
// CHECK: // %c dim 0: {{.*}}, = %n{{( \(.*)?$}}
func.func @to_buffer(%n: index, %k: index) -> memref<?xf32> {
  %t = tensor.empty(%n) : tensor<?xf32>
  %c = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  return %c : memref<?xf32>
}

// CHECK-LABEL: func.func @transpose(
// CHECK: // %c dim 0: {{.*}}, = %k{{( \(.*)?$}}
func.func @transpose(%n: index, %k: index) -> memref<?x?xf32, strided<[1, ?]>> {
  %m = memref.alloc(%n, %k) : memref<?x?xf32>
  %c = memref.transpose %m (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32, strided<[1, ?]>>
  return %c : memref<?x?xf32, strided<[1, ?]>>
}

// CHECK-LABEL: func.func @view(
// CHECK: // %c dim 0: {{.*}}, = %n{{( \(.*)?$}}
func.func @view(%m: memref<?xi8>, %n: index, %k: index) -> memref<?xf32> {
  %c = memref.view %m[%k][%n] : memref<?xi8> to memref<?xf32>
  return %c : memref<?xf32>
}
