// The softmax of each row of 128 floats, by one warp for a row. The region is written as if one
// thread did all of it. lens-warp-distribute gives each lane four elements, and leaves no warp op.

// RUN: mlir-lens-opt %s --lens-warp-distribute --canonicalize --cse --convert-vector-to-llvm \
// RUN:   --convert-gpu-to-nvvm --reconcile-unrealized-casts

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @softmax(%in: memref<64x128xf32>, %out: memref<64x128xf32>) kernel attributes {
      known_block_size = array<i32: 32, 1, 1>,
      known_grid_size = array<i32: 64, 1, 1>
    } {
      %lane = gpu.thread_id x
      %row = gpu.block_id x
      gpu.warp_execute_on_lane_0(%lane)[32] {
        %start = arith.constant 0 : index
        %padding = arith.constant 0.0 : f32
        %x = vector.transfer_read %in[%row, %start], %padding {in_bounds = [true]}
            : memref<64x128xf32>, vector<128xf32>
        %largest = vector.reduction <maxnumf>, %x : vector<128xf32> into f32
        %all_largest = vector.broadcast %largest : f32 to vector<128xf32>
        %shifted = arith.subf %x, %all_largest : vector<128xf32>
        %powers = math.exp %shifted : vector<128xf32>
        %sum = vector.reduction <add>, %powers : vector<128xf32> into f32
        %all_sum = vector.broadcast %sum : f32 to vector<128xf32>
        %y = arith.divf %powers, %all_sum : vector<128xf32>
        vector.transfer_write %y, %out[%row, %start] {in_bounds = [true]}
            : vector<128xf32>, memref<64x128xf32>
      }
      gpu.return
    }
  }
}
