// y = 2x + y on a GPU, one element per thread. 8 blocks of 128 threads cover 1,000 elements,
// so the last 24 threads have nothing to do. Hover over %thread, %block or %element.

// RUN: mlir-opt %s --lower-affine --canonicalize --convert-gpu-to-spirv \
// RUN:   --spirv-lower-abi-attrs --spirv-update-vce

module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @kernels {
    gpu.func @axpy(%x: memref<1000xf32>, %y: memref<1000xf32>) kernel attributes {
      known_block_size = array<i32: 128, 1, 1>,
      known_grid_size = array<i32: 8, 1, 1>,
      spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [128, 1, 1]>
    } {
      %length = arith.constant 1000 : index
      %two = arith.constant 2.0 : f32
      %block = gpu.block_id x
      %thread = gpu.thread_id x
      %element = affine.apply affine_map<()[block, thread] -> (block * 128 + thread)>()[%block, %thread]
      %has_work = arith.cmpi ult, %element, %length : index
      scf.if %has_work {
        %x_value = memref.load %x[%element] : memref<1000xf32>
        %y_value = memref.load %y[%element] : memref<1000xf32>
        %scaled = arith.mulf %two, %x_value : f32
        %sum = arith.addf %scaled, %y_value : f32
        memref.store %sum, %y[%element] : memref<1000xf32>
      }
      gpu.return
    }
  }
}
