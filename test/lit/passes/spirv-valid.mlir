// Upstream's patterns make each of these kernels invalid, or wrong in a way that lavapipe hides.

// RUN: mlir-lens-opt %s --lens-warp-distribute --lens-gpu-to-spirv -o %t
// RUN: FileCheck %s --implicit-check-not=spirv.SRem < %t
// RUN: mlir-opt %t --canonicalize --spirv-lower-abi-attrs --spirv-update-vce \
// RUN:   | sed -n '/^  spirv.module/,/^  }/p' | mlir-translate --no-implicit-module --serialize-spirv -o %t.spv
// RUN: spirv-val --target-env vulkan1.1 %t.spv

#abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>
!image = memref<8x8xui32, #spirv.storage_class<Image>>

module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.5, [Shader, GroupNonUniform, VariablePointers, AtomicFloat16AddEXT, AtomicFloat32AddEXT],
               [SPV_EXT_shader_atomic_float_add, SPV_KHR_no_integer_wrap_decoration]>, #spirv.resource_limits<>>} {
  gpu.module @m {
    // One lane reads what another has written to a storage buffer.
    // CHECK-LABEL: spirv.func @barrier
    // CHECK: spirv.Store
    // CHECK: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory>
    // CHECK: spirv.Load "StorageBuffer"
    gpu.func @barrier(%a: memref<64xf32>, %b: memref<64xf32>) kernel attributes {spirv.entry_point_abi = #abi} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %lane = gpu.thread_id x
      gpu.warp_execute_on_lane_0(%lane)[32] {
        %ones = arith.constant dense<1.0> : vector<32xf32>
        vector.store %ones, %a[%c1] : memref<64xf32>, vector<32xf32>
        %shifted = vector.load %a[%c0] : memref<64xf32>, vector<32xf32>
        vector.store %shifted, %b[%c0] : memref<64xf32>, vector<32xf32>
      }
      gpu.return
    }

    // A bf16 is rounded by adding 32767 and its last bit. That happens after the root and the sum,
    // and not after the product.
    // CHECK-LABEL: spirv.func @rounding
    // CHECK:      spirv.GL.Sqrt
    // CHECK:      spirv.Constant 32767
    // CHECK:      %[[PRODUCT:.*]] = spirv.FMul
    // CHECK-NEXT: spirv.FAdd %[[PRODUCT]]
    // CHECK:      spirv.Constant 32767
    // CHECK:      spirv.IsInf
    gpu.func @rounding(%x: bf16, %out: memref<i1>) kernel attributes {spirv.entry_point_abi = #abi} {
      %root = math.sqrt %x : bf16
      %product = arith.mulf %root, %root fastmath<contract> : bf16
      %sum = arith.addf %product, %x fastmath<contract> : bf16
      %is = math.isfinite %sum : bf16
      memref.store %is, %out[] : memref<i1>
      gpu.return
    }

    // Vulkan has no such mode, so the result steps back if the nearest float is above.
    // CHECK-LABEL: spirv.func @downward
    // CHECK-NOT: fp_rounding_mode
    // CHECK:     spirv.FOrdGreaterThan
    // CHECK:     spirv.ISub
    gpu.func @downward(%x: f32, %out: memref<f16>) kernel attributes {spirv.entry_point_abi = #abi} {
      %half = arith.truncf %x downward : f32 to f16
      memref.store %half, %out[] : memref<f16>
      gpu.return
    }

    gpu.func @chosen(%a: memref<i32>, %b: memref<i32>, %x: i32, %y: i32) kernel attributes {spirv.entry_point_abi = #abi} {
      %isLess = arith.cmpi slt, %x, %y : i32
      %out = arith.select %isLess, %a, %b : memref<i32>
      memref.store %x, %out[] : memref<i32>
      gpu.return
    }

    func.func @subgroup() -> index attributes {location = 1 : i32} {
      %id = gpu.subgroup_id : index
      return %id : index
    }
    gpu.func @built_in_of_a_callee(%out: memref<index>, %n: index) kernel attributes {spirv.entry_point_abi = #abi} {
      %id = func.call @subgroup() : () -> index
      %sum = arith.addi %id, %n overflow<nsw, nuw> : index
      %rest = index.rems %sum, %n
      memref.store %rest, %out[] : memref<index>
      gpu.return
    }

    gpu.func @atomics(%ints: memref<i32>, %floats: memref<f32>, %x: i32, %y: f32) kernel attributes {spirv.entry_point_abi = #abi} {
      %last = scf.while (%factor = %x) : (i32) -> i32 {
        scf.for %i = %x to %factor step %x : i32 {
          %sum = memref.atomic_rmw addf %y, %floats[] : (f32, memref<f32>) -> f32
        }
        %goes_on = arith.cmpi ult, %factor, %x : i32
        scf.condition(%goes_on) %factor : i32
      } do {
      ^bb0(%factor: i32):
        %old = memref.atomic_rmw muli %factor, %ints[] : (i32, memref<i32>) -> i32
        scf.yield %old : i32
      }
      gpu.return
    }

    gpu.func @unsigned(%image: !image, %out: memref<ui32>, %a: vector<4xui32>, %b: vector<4xi32>, %i: index)
        kernel attributes {spirv.entry_point_abi = #abi} {
      %texel = memref.load %image[%i, %i] : !image
      memref.store %texel, %out[] : memref<ui32>
      gpu.return
    }
  }
}
