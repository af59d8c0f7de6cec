// spirv-update-vce would drop what these kernels need, so the module is valid without it.

// RUN: mlir-lens-opt %s --lens-gpu-to-spirv --verify-diagnostics -o %t
// RUN: FileCheck %s < %t
// RUN: mlir-opt %t --spirv-lower-abi-attrs \
// RUN:   | sed -n '/^  spirv.module/,/^  }/p' | mlir-translate --no-implicit-module --serialize-spirv -o %t.spv
// RUN: spirv-val --target-env vulkan1.1 %t.spv

#abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>

module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, VariablePointersStorageBuffer, GroupNonUniformRotateKHR, Float16, StorageBuffer16BitAccess],
               [SPV_KHR_subgroup_rotate]>, #spirv.resource_limits<>>} {
  // CHECK: spirv.module {{.*}} requires {{.*}} VariablePointersStorageBuffer, {{.*}} [SPV_KHR_subgroup_rotate]
  gpu.module @m {
    func.func @put(%x: f32, %out: memref<f16>) {
      // Vulkan takes the rounding mode of an f16 that is only stored.
      // CHECK: spirv.FConvert {{.*}}<RTE>
      %half = arith.truncf %x to_nearest_even : f32 to f16
      memref.store %half, %out[] : memref<f16>
      return
    }
    gpu.func @k(%x: f32, %out: memref<f16>) kernel attributes {spirv.entry_point_abi = #abi} {
      // CHECK: spirv.GroupNonUniformRotateKHR
      %rotated, %isValid = gpu.rotate %x, 1, 32 : f32
      // expected-warning @below {{spirv-update-vce does not find the capability of variable pointers; leave it out}}
      func.call @put(%rotated, %out) : (f32, memref<f16>) -> ()
      gpu.return
    }
  }
}
