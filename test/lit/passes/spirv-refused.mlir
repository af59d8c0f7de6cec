// Each of these would give a module that Vulkan rejects.

// RUN: mlir-lens-opt %s --split-input-file --lens-gpu-to-spirv --verify-diagnostics

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{an array in Uniform memory needs a static size; give it one, or put it in StorageBuffer}}
  gpu.func @k(%m: memref<?xi32, #spirv.storage_class<Uniform>>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{in Workgroup memory cannot be bound; put it in StorageBuffer, or allocate it in the kernel}}
  gpu.func @k(%m: memref<8xi32, #gpu.address_space<workgroup>>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{in CrossWorkgroup memory cannot be bound; put it in StorageBuffer}}
  gpu.func @k(%m: memref<8xi32, #spirv.storage_class<CrossWorkgroup>>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader, Float16, StorageImageExtendedFormats], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{the texels of an image are read as 32 bits}}
  gpu.func @k(%m: memref<8x8xf16, #spirv.storage_class<Image>>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{give its spirv.entry_point_abi a workgroup_size}}
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{a shader cannot recurse; write a loop}}
  func.func @f() {
    func.call @f() : () -> ()
    return
  }
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  // expected-error @below {{give the function a body, or erase it}}
  func.func private @f()
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader, VariablePointersStorageBuffer], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<4xi32>, %n: index) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{at run time needs variable pointers; choose between the accesses instead}}
    %last = scf.for %i = %n to %n step %n iter_args(%chosen = %m) -> memref<4xi32> {
      scf.yield %chosen : memref<4xi32>
    }
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{needs the capability GroupNonUniform}}
    %lane = gpu.lane_id
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader, GroupNonUniformArithmetic], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: i32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{a shader reduces only over a subgroup}}
    %sum = gpu.all_reduce add %x {} : (i32) -> i32
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: f32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{cannot round to 'f16' in that way; drop the rounding mode}}
    %half = arith.truncf %x to_nearest_away : f32 to f16
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader, Float64], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: f64) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{but got 'f64'; compute in i32 or f32}}
    %sine = math.sin %x : f64
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader, Int8], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%x: f8E4M3FN) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    // expected-error @below {{SPIR-V cannot compute with 'f8E4M3FN'}}
    %log = math.log2 %x : f8E4M3FN
    gpu.return
  }
}

// -----

// expected-warning @below {{a shader needs a kernel, so this module is not converted}}
gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  memref.global @k_arg_0 : memref<f32, #gpu.address_space<workgroup>> = uninitialized
  // expected-error @below {{an argument becomes the variable @k_arg_0; rename}}
  gpu.func @k(%x: f32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>] {
  func.func @width() -> index {
    // expected-error @below {{the kernels of this module do not have one workgroup_size; run inline first}}
    %width = gpu.block_dim x
    return %width : index
  }
  gpu.func @narrow() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    gpu.return
  }
  gpu.func @wide() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
    gpu.return
  }
}
