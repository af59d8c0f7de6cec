// Brightens an 8 x 8 tile of a grey image, with one invocation for each pixel. The device has no
// 8-bit storage or arithmetic, so four pixels share a word, and four invocations write to it at once.

// RUN: mlir-lens-opt %s --lens-fold-memref-aliases --lens-flatten-memref --lens-gpu-to-spirv \
// RUN:   --canonicalize --cse --spirv-lower-abi-attrs --spirv-update-vce

!image = memref<16x30xi8>
!tile = memref<8x8xi8, strided<[30, 1], offset: 125>>

module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @kernels {
    gpu.func @brighten(%image: !image) kernel attributes {
      known_block_size = array<i32: 64, 1, 1>,
      spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>
    } {
      %side = arith.constant 8 : index
      %thread = gpu.thread_id x
      %row = arith.divui %thread, %side : index
      %column = arith.remui %thread, %side : index
      %tile = memref.subview %image[4, 5] [8, 8] [1, 1] : !image to !tile
      %pixel = memref.load %tile[%row, %column] : !tile

      // A pixel is unsigned, and must not wrap around to black.
      %gain = arith.constant 40 : i8
      %brightest = arith.constant 215 : i8
      %capped = arith.minui %pixel, %brightest : i8
      %brighter = arith.addi %capped, %gain : i8
      memref.store %brighter, %tile[%row, %column] : !tile
      gpu.return
    }
  }
}
