// RUN: mlir-lens-opt %s --lens-memref-to-spirv --reconcile-unrealized-casts -o %t
// RUN: mlir-opt %t | FileCheck %s --implicit-check-not='memref.'
// RUN: mlir-lens-opt %s --lens-memref-to-spirv='bool-num-bits=32 use-64bit-index' | FileCheck %s --check-prefix=WIDE

// Only our patterns are tried on memref ops.
// RUN: mlir-lens trace %s -p lens-memref-to-spirv --patterns --json 2>/dev/null \
// RUN:   | %python %S/memref-patterns.py | FileCheck %s --check-prefix=OWN --implicit-check-not=Pattern
// RUN: mlir-lens trace %examples/brighten.mlir --patterns --json 2>/dev/null \
// RUN:   -p lens-fold-memref-aliases,lens-flatten-memref,lens-gpu-to-spirv \
// RUN:   | %python %S/memref-patterns.py | FileCheck %s --check-prefix=OWN --implicit-check-not=Pattern
// OWN: lens::storage::ConvertLoad
// OWN: lens::storage::ConvertStore
// OWN: lens::storage::ConvertView

#buffer = #spirv.storage_class<StorageBuffer>
#physical = #spirv.storage_class<PhysicalStorageBuffer>
#workgroup = #spirv.storage_class<Workgroup>
#function = #spirv.storage_class<Function>
#global = #spirv.storage_class<CrossWorkgroup>

module @vulkan attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, Int64, PhysicalStorageBufferAddresses], [SPV_KHR_physical_storage_buffer]>, #spirv.resource_limits<>>} {
  // CHECK-LABEL: @a_word_is_aligned
  // CHECK: spirv.Load "StorageBuffer" %{{.*}} ["Aligned", 4] : i32
  // CHECK: spirv.AtomicAnd <Device> <None>
  // CHECK: spirv.AtomicOr <Device> <None>
  func.func @a_word_is_aligned(%m: memref<64xi8, #buffer>, %i: index, %x: i8) -> i8 {
    %r = memref.load %m[%i] {alignment = 1} : memref<64xi8, #buffer>
    memref.store %x, %m[%i] {nontemporal = true} : memref<64xi8, #buffer>
    return %r : i8
  }

  // CHECK-LABEL: @atomics_have_an_order
  // CHECK: spirv.AtomicIAdd <Device> <AcquireRelease|UniformMemory>
  // CHECK: spirv.AtomicCompareExchange <Device> <AcquireRelease|UniformMemory> <Acquire|UniformMemory>
  // CHECK: spirv.AtomicOr <Workgroup> <AcquireRelease|WorkgroupMemory>
  func.func @atomics_have_an_order(%ints: memref<4xi32, #buffer>, %bytes: memref<4xi8, #workgroup>, %i: index, %x: i32, %y: i8) {
    %0 = memref.atomic_rmw addi %x, %ints[%i] : (i32, memref<4xi32, #buffer>) -> i32
    %1 = memref.atomic_rmw muli %x, %ints[%i] : (i32, memref<4xi32, #buffer>) -> i32
    %2 = memref.atomic_rmw ori %y, %bytes[%i] : (i8, memref<4xi8, #workgroup>) -> i8
    return
  }

  // CHECK-LABEL: @tables
  // CHECK:      %[[WORDS:.*]] = spirv.Constant [67305985 : i32, 5 : i32]
  // CHECK-NEXT: spirv.Variable init(%[[WORDS]]) : !spirv.ptr<!spirv.array<2 x i32>, Function>
  // CHECK:      spirv.Load "Function"
  // CHECK:      spirv.Constant [dense<[1.000000e+00, 2.000000e+00]> : vector<2xf32>]
  memref.global "private" constant @bytes : memref<5xi8, #buffer> = dense_resource<bytes>
  memref.global "private" constant @complex : memref<complex<f32>, #buffer> = dense<(1.0, 2.0)>
  func.func @tables(%i: index) -> i8 {
    %bytes = memref.get_global @bytes : memref<5xi8, #buffer>
    %r = memref.load %bytes[%i] : memref<5xi8, #buffer>
    %complex = memref.get_global @complex : memref<complex<f32>, #buffer>
    return %r : i8
  }

  // CHECK-LABEL: @memory_operands
  // CHECK: spirv.Load {{.*}} ["Aligned", 16] : vector<4xf32>
  // CHECK: spirv.Store {{.*}} ["Aligned|Nontemporal", 16]
  // CHECK: spirv.Store {{.*}} ["Volatile|Aligned", 64]
  // CHECK: spirv.ConvertPtrToU
  func.func @memory_operands(%m: memref<4xvector<4xf32>, #physical>, %i: index) -> index {
    %v = memref.load %m[%i] : memref<4xvector<4xf32>, #physical>
    memref.store %v, %m[%i] {nontemporal = true} : memref<4xvector<4xf32>, #physical>
    memref.store %v, %m[%i] {nontemporal = true, alignment = 64, memory_access = #spirv.memory_access<Volatile>}
        : memref<4xvector<4xf32>, #physical>
    %address = memref.extract_aligned_pointer_as_index %m : memref<4xvector<4xf32>, #physical> -> index
    return %address : index
  }

  // CHECK-LABEL: @variables
  // CHECK:     spirv.Variable : !spirv.ptr<!spirv.struct<(!spirv.array<4 x i32>)>, Function>
  // CHECK:     spirv.Variable : !spirv.ptr<!spirv.struct<(!spirv.array<1 x i32>)>, Function>
  // CHECK-NOT: Atomic
  // WIDE-LABEL: @variables
  // WIDE: spirv.Variable : !spirv.ptr<!spirv.struct<(!spirv.array<4 x i64>)>, Function>
  // WIDE: spirv.Variable : !spirv.ptr<!spirv.struct<(!spirv.array<3 x i32>)>, Function>
  func.func @variables(%i: index, %b: i1) -> index {
    %indices = memref.alloca() : memref<4xindex, #function>
    %bools = memref.alloca() : memref<3xi1, #function>
    memref.store %b, %bools[%i] : memref<3xi1, #function>
    %r = memref.load %indices[%i] : memref<4xindex, #function>
    return %r : index
  }

  // CHECK-LABEL: spirv.GlobalVariable @__workgroup_mem__0 : !spirv.ptr<f32, Workgroup>
  // CHECK:       spirv.GlobalVariable @__workgroup_mem__1 : !spirv.ptr<!spirv.struct<(!spirv.array<4 x f32>)>, Workgroup>
  spirv.GlobalVariable @__workgroup_mem__0 : !spirv.ptr<f32, Workgroup>
  func.func @a_fresh_name() {
    %m = memref.alloc() : memref<4xf32, #workgroup>
    memref.dealloc %m : memref<4xf32, #workgroup>
    return
  }

  // CHECK-LABEL: @texel
  // CHECK: spirv.ImageFetch {{.*}} -> vector<4xf32>
  func.func @texel(%m: memref<8x4xf32, #spirv.storage_class<Image>>, %y: index, %x: index) -> f32 {
    %r = memref.load %m[%y, %x] : memref<8x4xf32, #spirv.storage_class<Image>>
    return %r : f32
  }
}

module @opencl attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Kernel, Addresses, GenericPointer, Int64], []>, #spirv.resource_limits<>>} {
  // CHECK-LABEL: @an_offset_is_added_once
  // CHECK-DAG:  %[[M:.*]] = builtin.unrealized_conversion_cast %arg0
  // CHECK-DAG:  %[[I:.*]] = builtin.unrealized_conversion_cast %arg2
  // CHECK:      %[[FOUR:.*]] = spirv.Constant 4
  // CHECK-NEXT: %[[AT:.*]] = spirv.IAdd %[[FOUR]], %[[I]]
  // CHECK-NEXT: %[[POINTER:.*]] = spirv.PtrAccessChain %[[M]][%[[AT]]]
  // CHECK-NEXT: spirv.Load "CrossWorkgroup" %[[POINTER]]
  func.func @an_offset_is_added_once(%m: memref<?xf32, #global>, %n: index, %i: index) -> f32 {
    %v = memref.reinterpret_cast %m to offset: [4], sizes: [%n], strides: [1]
        : memref<?xf32, #global> to memref<?xf32, strided<[1], offset: 4>, #global>
    %r = memref.load %v[%i] : memref<?xf32, strided<[1], offset: 4>, #global>
    return %r : f32
  }

  // The view that is returned has the offset in its pointer. The load does not use that.
  // CHECK-LABEL: @a_dynamic_offset
  // CHECK: spirv.PtrAccessChain %[[M:.*]][%[[OFFSET:.*]]] :
  // CHECK: %[[AT:.*]] = spirv.IAdd %[[OFFSET]],
  // CHECK: spirv.PtrAccessChain %[[M]][%[[AT]]]
  func.func @a_dynamic_offset(%m: memref<?xf32, #global>, %o: index, %i: index)
      -> (f32, memref<?xf32, strided<[1], offset: ?>, #global>) {
    %v = memref.reinterpret_cast %m to offset: [%o], sizes: [%i], strides: [1]
        : memref<?xf32, #global> to memref<?xf32, strided<[1], offset: ?>, #global>
    %r = memref.load %v[%i] : memref<?xf32, strided<[1], offset: ?>, #global>
    return %r, %v : f32, memref<?xf32, strided<[1], offset: ?>, #global>
  }

  // CHECK-LABEL: @atomics_and_bytes
  // CHECK: spirv.AtomicIAdd <Device> <AcquireRelease|CrossWorkgroupMemory> {{.*}} !spirv.ptr<i32, CrossWorkgroup>
  // CHECK: spirv.Bitcast {{.*}} !spirv.ptr<f32, CrossWorkgroup> to !spirv.ptr<i32, CrossWorkgroup>
  // CHECK: spirv.AtomicCompareExchange
  // CHECK: spirv.ShiftRightArithmetic
  func.func @atomics_and_bytes(%ints: memref<4xi32, #global>, %floats: memref<4xf32, #global>,
                               %bytes: memref<4xi8, #global>, %i: index, %x: i32, %y: f32) -> i8 {
    %0 = memref.atomic_rmw addi %x, %ints[%i] : (i32, memref<4xi32, #global>) -> i32
    %1 = memref.atomic_rmw mulf %y, %floats[%i] : (f32, memref<4xf32, #global>) -> f32
    %r = memref.load %bytes[%i] : memref<4xi8, #global>
    return %r : i8
  }

  // CHECK-LABEL: @spaces
  // CHECK: spirv.PtrCastToGeneric
  // CHECK: spirv.GenericCastToPtr
  func.func @spaces(%m: memref<4xf32, #global>) -> memref<4xf32, #workgroup> {
    %r = memref.memory_space_cast %m : memref<4xf32, #global> to memref<4xf32, #workgroup>
    return %r : memref<4xf32, #workgroup>
  }
}

{-# dialect_resources: { builtin: { bytes: "0x010000000102030405" } } #-}
