// RUN: mlir-lens-opt %s --split-input-file --lens-gpu-to-spirv --verify-diagnostics | FileCheck %s

// The Kernel flavour cannot run on lavapipe, but it can be validated.
// RUN: mlir-lens-opt %s --split-input-file --verify-diagnostics \
// RUN:   --pass-pipeline='builtin.module(lens-gpu-to-spirv,gpu.module(spirv.module(spirv-lower-abi-attrs,spirv-update-vce)))' \
// RUN:   | sed -n '/^    spirv.module @__spv__opencl/,/^    }/p' \
// RUN:   | mlir-translate --no-implicit-module --serialize-spirv -o %t.spv
// RUN: spirv-val %t.spv

// CHECK:      gpu.module @opencl
// CHECK-NEXT:   spirv.module @__spv__opencl Physical32 OpenCL
// CHECK:          spirv.GlobalVariable @__workgroup_mem__0 : !spirv.ptr<!spirv.array<2 x i32>, Workgroup>
// CHECK:          spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory|CrossWorkgroupMemory>
// CHECK:        func.func @k({{.*}}) attributes {gpu.kernel}
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  gpu.module @opencl {
    memref.global constant @table : memref<2xf16> = dense<[0.5, 1.5]>
    gpu.func @k(%bytes: memref<?xi8>, %halves: memref<8xf16>, %floats: memref<?xf32>, %i: index)
        workgroup(%shared: memref<8xi8, #gpu.address_space<workgroup>>)
        private(%own: memref<2xf32, #gpu.address_space<private>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
      %byte = memref.load %bytes[%i] : memref<?xi8>
      memref.store %byte, %shared[%i] : memref<8xi8, #gpu.address_space<workgroup>>
      gpu.barrier
      %table = memref.get_global @table : memref<2xf16>
      %pair = vector.load %table[%i] : memref<2xf16>, vector<2xf16>
      %least = memref.atomic_rmw mins %byte, %bytes[%i] : (i8, memref<?xi8>) -> i8
      %half = memref.load %halves[%i] : memref<8xf16>
      %float = arith.extf %half : f16 to f32
      %sum = memref.atomic_rmw addf %float, %floats[%i] : (f32, memref<?xf32>) -> f32
      memref.store %sum, %own[%i] : memref<2xf32, #gpu.address_space<private>>
      gpu.return
    }
  }
}

// -----

// CHECK: spirv.module @__spv__own_target Logical GLSL450 requires {{.*}}Int64Atomics
// CHECK:   spirv.interface_var_abi<(0, 0)>{{.*}}spirv.interface_var_abi<(0, 1), StorageBuffer>
// CHECK: gpu.module @own_target
gpu.module @own_target [#spirv.target_env<#spirv.vce<v1.3, [Shader, Int64Atomics], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<i64>, %x: i64) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-warning @below {{spirv-update-vce does not find the capability of a 64-bit atomic}}
    %old = memref.atomic_rmw addi %x, %m[] : (i64, memref<i64>) -> i64
    gpu.return
  }
}

// -----

gpu.module @no_target {
  // expected-error @below {{needs the extension SPV_KHR_storage_buffer_storage_class; give the module a spirv.target_env}}
  gpu.func @k(%m: memref<f32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @too_weak [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{failed to legalize operation 'gpu.func': i64 needs the capability Int64}}
  gpu.func @k(%m: memref<4xi64>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @dynamic_stride [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<?x?xi32>, %i: index) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{has a dynamic stride, which a pointer does not carry}}
    %x = memref.load %m[%i, %i] : memref<?x?xi32>
    gpu.return
  }
}

// -----

gpu.module @bool_argument [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{an argument of type i1 cannot be bound; pass an i32}}
  gpu.func @k(%b: i1) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @push_constant [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{an argument in PushConstant memory cannot be bound}}
  gpu.func @k(%m: memref<4xi32, #spirv.storage_class<PushConstant>>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @read_only [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<4xi32, #spirv.storage_class<Uniform>>, %i: index, %x: i32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{Uniform memory is read-only}}
    memref.store %x, %m[%i] : memref<4xi32, #spirv.storage_class<Uniform>>
    gpu.return
  }
}

// -----

gpu.module @call [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  func.func @use(%m: memref<4xi32>) {
    return
  }
  gpu.func @k(%m: memref<4xi32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{needs variable pointers; run inline first}}
    func.call @use(%m) : (memref<4xi32>) -> ()
    gpu.return
  }
}

// -----

gpu.module @choice [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<4xi32>, %n: memref<4xi32>, %i: index) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    %j = gpu.thread_id x
    %is = arith.cmpi eq, %i, %j : index
    // expected-error @below {{needs variable pointers; choose between the accesses instead}}
    %chosen = arith.select %is, %m, %n : memref<4xi32>
    gpu.return
  }
}

// -----

gpu.module @long_vector [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{a shader's vectors have up to four lanes}}
  gpu.func @k(%m: memref<4xvector<8xi32>>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}
