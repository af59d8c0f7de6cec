// What cannot be converted is left as it was, with a reason that names the cure.

// RUN: mlir-lens-opt %s --lens-memref-to-spirv=explain --verify-diagnostics -o %t
// RUN: mlir-lens-opt %s | diff %t -
// RUN: not mlir-lens-opt %s --lens-memref-to-spirv=bool-num-bits=3 2>&1 | FileCheck %s
// CHECK: error: bool-num-bits must be a power of two

#buffer = #spirv.storage_class<StorageBuffer>

func.func @no_target(%m: memref<f32, #buffer>) -> f32 {
  // expected-warning @below {{needs the extension SPV_KHR_storage_buffer_storage_class; give the module a spirv.target_env}}
  %r = memref.load %m[] : memref<f32, #buffer>
  return %r : f32
}

module @vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @types(%i: index, %longs: memref<4xi64, #buffer>, %long: i64, %odd: memref<4xi24, #buffer>,
                   %unmapped: memref<4xf32>, %unknown: memref<4xf32, "mine">) {
    // expected-remark @below {{i64 needs the capability Int64; add it to spirv.target_env}}
    memref.store %long, %longs[%i] : memref<4xi64, #buffer>
    // expected-remark @below {{i24}}
    %0 = memref.load %odd[%i] : memref<4xi24, #buffer>
    // expected-remark @below {{run map-memref-spirv-storage-class first}}
    %1 = memref.load %unmapped[%i] : memref<4xf32>
    // expected-remark @below {{no storage class is known for the memory space "mine"}}
    %2 = memref.load %unknown[%i] : memref<4xf32, "mine">
    return
  }

  func.func @layouts(%i: index, %huge: memref<65536x65536xf32, #buffer>, %rows: memref<?x?xf32, #buffer>,
                     %vast: memref<4611686018427387904x4611686018427387904x8xf32, #buffer>,
                     %shifted: memref<4xf32, strided<[1], offset: ?>, #buffer>) {
    // expected-remark @below {{has more elements than a 32-bit index can number}}
    %0 = memref.load %huge[%i, %i] : memref<65536x65536xf32, #buffer>
    // expected-remark @below {{memref<4611686018427387904x}}
    %1 = memref.load %vast[%i, %i, %i] : memref<4611686018427387904x4611686018427387904x8xf32, #buffer>
    // expected-remark @below {{has a dynamic stride, which a pointer does not carry}}
    %2 = memref.load %rows[%i, %i] : memref<?x?xf32, #buffer>
    // expected-remark @below {{has a dynamic offset, which a pointer does not carry}}
    %3 = memref.load %shifted[%i] : memref<4xf32, strided<[1], offset: ?>, #buffer>
    return
  }

  // expected-remark @below {{a global must be constant and have a value, or be uninitialized in Workgroup memory}}
  memref.global "private" @counter : memref<i32, #buffer> = dense<0>
  // expected-remark @below {{other modules may use it; make it private}}
  memref.global constant @table : memref<4xi32, #buffer> = dense<1>
  memref.global "private" constant @long : memref<65533xi32, #buffer> = dense<1> // expected-remark {{at most 65532 entries}}
  func.func @globals(%i: index) -> memref<4xi32, #buffer> {
    // expected-remark @below {{at most 65532 entries; pass the table as an argument}}
    %0 = memref.get_global @long : memref<65533xi32, #buffer>
    // expected-remark @below {{only loads may use a constant global, and 'func.return' does}}
    %1 = memref.get_global @table : memref<4xi32, #buffer>
    // expected-remark @below {{only loads may use a constant global}}
    %2 = memref.load %1[%i] : memref<4xi32, #buffer>
    return %1 : memref<4xi32, #buffer>
  }

  func.func @ops(%i: index, %m: memref<8xf32, #buffer>) -> memref<?xf32, #buffer> {
    // expected-remark @below {{run lens-fold-memref-aliases first}}
    %0 = memref.subview %m[%i] [2] [1] : memref<8xf32, #buffer> to memref<2xf32, strided<[1], offset: ?>, #buffer>
    // expected-remark @below {{'memref.alloca' is for Function memory only}}
    %1 = memref.alloca() : memref<4xf32, #buffer>
    // expected-remark @below {{a variable needs a static size}}
    %2 = memref.alloc(%i) : memref<?xf32, #spirv.storage_class<Workgroup>>
    // expected-remark @below {{it needs a pointer of its own}}
    %3 = memref.cast %m : memref<8xf32, #buffer> to memref<?xf32, #buffer>
    return %3 : memref<?xf32, #buffer>
  }
}

module @opencl attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Kernel, Addresses, GenericPointer], []>, #spirv.resource_limits<>>} {
  func.func @constant(%m: memref<4xf32, #spirv.storage_class<UniformConstant>>) {
    // expected-remark @below {{a pointer to UniformConstant memory cannot be cast through Generic}}
    %r = memref.memory_space_cast %m : memref<4xf32, #spirv.storage_class<UniformConstant>> to memref<4xf32, #spirv.storage_class<Generic>>
    return
  }
}
