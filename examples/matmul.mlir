// C += A * B, in tiles of 16 rows by 32 columns. 100 rows leave a last tile of 4.
// Hover over %row, %height or %c_tile to see what they can be.

// RUN: mlir-opt %s --convert-linalg-to-loops --fold-memref-alias-ops --lower-affine \
// RUN:   --canonicalize --cse --loop-invariant-code-motion --convert-scf-to-cf \
// RUN:   --finalize-memref-to-llvm --convert-arith-to-llvm --convert-cf-to-llvm \
// RUN:   --convert-func-to-llvm --reconcile-unrealized-casts

!a_tile = memref<?x64xf32, strided<[64, 1], offset: ?>>
!b_tile = memref<64x32xf32, strided<[128, 1], offset: ?>>
!c_tile = memref<?x32xf32, strided<[128, 1], offset: ?>>

func.func @matmul(%a: memref<100x64xf32>, %b: memref<64x128xf32>, %c: memref<100x128xf32>) {
  %zero = arith.constant 0 : index
  %rows = arith.constant 100 : index
  %columns = arith.constant 128 : index
  %tile_rows = arith.constant 16 : index
  %tile_columns = arith.constant 32 : index
  scf.for %row = %zero to %rows step %tile_rows {
    scf.for %column = %zero to %columns step %tile_columns {
      %height = affine.min affine_map<(row) -> (16, 100 - row)>(%row)
      %a_tile = memref.subview %a[%row, 0] [%height, 64] [1, 1]
          : memref<100x64xf32> to !a_tile
      %b_tile = memref.subview %b[0, %column] [64, 32] [1, 1]
          : memref<64x128xf32> to !b_tile
      %c_tile = memref.subview %c[%row, %column] [%height, 32] [1, 1]
          : memref<100x128xf32> to !c_tile
      linalg.matmul ins(%a_tile, %b_tile : !a_tile, !b_tile) outs(%c_tile : !c_tile)
    }
  }
  return
}
