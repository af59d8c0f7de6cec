include "mlir/Pass/PassBase.td"

class MemRefPass<string name> : Pass<name> {
  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect",
  ];
  let options = [
    Option<"explain", "explain", "bool", "false",
           "Emit a remark with the reason for each op that is left as it is">,
  ];
}

def FlattenMemRef : MemRefPass<"lens-flatten-memref"> {
  let summary = "Turn accesses to memrefs of rank above 1 into accesses to 1-D views";
  let description = [{
    Each access to a memref with an identity or strided layout moves to a 1-D `reinterpret_cast`
    of it, which is built once, right after the memref's definition. The view has stride 1 and
    covers 1 + Σ (size − 1) × |stride| elements, or none if a size is 0. It starts at the memref's
    offset, or below that if a stride is negative. What is static in the type stays static.

    ```mlir
    %x = memref.load %m[%i, %j] : memref<4x8xf32, strided<[10, 1], offset: 2>>
    ```

    becomes

    ```mlir
    %flat = memref.reinterpret_cast %m to offset: [2], sizes: [38], strides: [1] : ...
    %at = affine.apply affine_map<()[i, j] -> (i * 10 + j)>()[%i, %j]
    %x = memref.load %flat[%at] : memref<38xf32, strided<[1], offset: 2>>
    ```

    A `subview` becomes a cast of the flat view. An `alloc` or `alloca` becomes a 1-D one, and a
    cast back to its type. A vector of several dimensions is read or written as one of a single
    dimension, with `shape_cast`.

    A vector access is left unchanged unless its elements are provably contiguous. So is a transfer
    that may pass the end of a dimension, since on a flat memref it would reach the next row where it
    should pad. The offsets of a gather or a scatter are multiplied by the stride of the last dimension.
    With offset 0, a dynamic stride is assumed not to be negative, since no element can lie before the
    start of its buffer.
  }];
}

def FoldMemRefAliases : MemRefPass<"lens-fold-memref-aliases"> {
  let summary = "Fold subview, expand_shape and collapse_shape into the ops that access them";
  let description = [{
    Each access to a view is rewritten to access the view's source, through as many views as possible.
    A subview of a subview becomes one subview. Views that are left unused are erased.

    ```mlir
    %tile = memref.subview %m[%row, 0] [4, 8] [2, 1] : memref<64x8xf32> to memref<4x8xf32, ...>
    %x = memref.load %tile[%i, %j] : memref<4x8xf32, ...>
    ```

    becomes

    ```mlir
    %at = affine.apply affine_map<()[row, i] -> (row + i * 2)>()[%row, %i]
    %x = memref.load %m[%at, %j] : memref<64x8xf32>
    ```

    An access stays on the view if a dimension that it steps along has another stride in the source,
    or if the new op would not verify. A transfer also stays if its padding would change, or if it
    might cross a row of a collapsed source, which would make its `in_bounds` false.

    The offsets of a gather or a scatter count along the last dimension, and must stay within it. So
    they are multiplied by a subview's step, and the op stays on a view that drops or collapses the
    last dimension of its source.
  }];
}

class WarpPass<string name> : Pass<name> {
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::gpu::GPUDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect",
  ];
}

def WarpDistribute : WarpPass<"lens-warp-distribute"> {
  let summary = "Move work out of gpu.warp_execute_on_lane_0, so that each lane does its share";
  let description = [{
    The pass moves ops out of the region, from the last to the first. Outside the region, each op works
    on one lane's share of its vectors. A warp op with nothing left to do is erased.

    ```mlir
    %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<2xf32>) {
      %v = vector.load %m[%i] : memref<?xf32>, vector<64xf32>
      %e = math.exp %v : vector<64xf32>
      gpu.yield %e : vector<64xf32>
    }
    ```

    becomes

    ```mlir
    %offset = arith.muli %lane, %c2 : index
    %at = arith.addi %i, %offset : index
    %v = vector.load %m[%at] : memref<?xf32>, vector<2xf32>
    %r = math.exp %v : vector<2xf32>
    ```

    It distributes elementwise and scalar ops, constants, `step`, masks, `broadcast`, `shape_cast`,
    `transpose`, strided slices, `extract`, `insert`, `reduction`, transfers, `vector.load`,
    `vector.store`, `scf.for` and `scf.if`. A reduction is done in each lane first, and then across
    lanes. Wherever lanes may share memory, it puts a `gpu.barrier` at a place that the whole workgroup
    reaches.

    An op stays on lane 0 if it has unknown effects, if an op that stays uses its result, or if it would
    have to move past an op that stays and may touch the same memory. An op also stays if it has a
    scalable vector, if it is a write or reduction whose vector does not divide over the lanes, or if it
    needs a barrier or a shuffle where none is safe.
  }];
  let options = [
    Option<"hoistUniform", "hoist-uniform", "bool", "true",
           "Move constants and uniform scalar code to before the warp op">,
    Option<"distributeWrites", "distribute-transfer-write", "bool", "true",
           "Move writes out of the region">,
    Option<"propagate", "propagate-distribution", "bool", "true",
           "Move out the ops whose results are used outside the region">,
    Option<"maxWholeElements", "max-transfer-write-elements", "unsigned", "1",
           "The largest write that, if it cannot be distributed, gets a warp op of its own">,
    Option<"explain", "explain", "bool", "false",
           "Emit a remark with the reason for each op that stays on lane 0">,
  ];
}

def WarpToSCF : WarpPass<"lens-warp-to-scf"> {
  let summary = "Lower gpu.warp_execute_on_lane_0 to an scf.if on lane 0";
  let description = [{
    The results and the distributed operands are passed between lane 0 and the other lanes by shuffles,
    or through workgroup memory between two barriers. In a workgroup of one warp,

    ```mlir
    %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xf32>) {
      %v = func.call @f() : () -> vector<32xf32>
      gpu.yield %v : vector<32xf32>
    }
    ```

    becomes

    ```mlir
    gpu.barrier
    scf.if %is_lane_0 {
      %v = func.call @f() : () -> vector<32xf32>
      vector.transfer_write %v, %buffer[%c0] : ...
    }
    gpu.barrier
    %r = vector.transfer_read %buffer[%lane], %poison : ...
    ```

    Buffers are static, and each warp has its own part. A barrier is placed only where the whole
    workgroup arrives, so an `scf.if` that only some warps enter is split around it. A warp op is left
    with a remark if its lanes have no safe way to communicate, if it passes a tensor or a scalable
    vector, or if it is nested in another.
  }];
}

def MemRefToSPIRV : Pass<"lens-memref-to-spirv"> {
  let summary = "Convert memref ops to SPIR-V, for every element type";
  let description = [{
    It converts allocations, globals, loads, stores, atomics and casts whose memory space is a
    `#spirv.storage_class`, for the nearest `spirv.target_env`. Other ops are left, and are joined to
    the new ones by `unrealized_conversion_cast`. Where the target lacks a narrow type, its elements are
    packed into 32-bit words:

    ```mlir
    %x = memref.load %m[%i] : memref<64xui8, #spirv.storage_class<StorageBuffer>>
    ```

    becomes

    ```mlir
    %pointer = spirv.AccessChain %m[%c0, %i_div_4] : ...
    %word = spirv.Load "StorageBuffer" %pointer : i32
    %low = spirv.ShiftRightLogical %word, %bit : i32, i32
    %x = spirv.BitwiseAnd %low, %c255 : i32
    ```

    An op that cannot be converted is left, with a reason. The pass warns if the reason is that the
    module has no target.
  }];
  let dependentDialects = ["::mlir::spirv::SPIRVDialect"];
  let options = [
    Option<"boolNumBits", "bool-num-bits", "unsigned", "8",
           "How many bits an i1 takes in memory: a power of two up to 32">,
    Option<"use64bitIndex", "use-64bit-index", "bool", "false", "Give index 64 bits, not 32">,
    Option<"explain", "explain", "bool", "false",
           "Emit a remark with the reason for each op that is left as it is">,
  ];
}

def GPUToSPIRV : Pass<"lens-gpu-to-spirv", "::mlir::ModuleOp"> {
  let summary = "Convert each gpu.module to a spirv.module, with our memref patterns";
  let description = [{
    Use it in place of `convert-gpu-to-spirv`. The `spirv.module` is put beside the `gpu.module`, and
    argument *i* of a kernel is binding *i* of set 0. For a target with the `Kernel` capability, it is
    put inside the `gpu.module`, where each kernel is reduced to its signature.

    ```mlir
    gpu.module @m {
      gpu.func @k(%bytes: memref<16xi8>) kernel attributes {spirv.entry_point_abi = ...} { ... }
    }
    ```

    gains

    ```mlir
    spirv.module @__spv__m Logical GLSL450 {
      spirv.func @k(%bytes: !spirv.ptr<!spirv.struct<(!spirv.array<4 x i32, stride=4> [0])>, StorageBuffer>
    ```

    Upstream's patterns convert the affine, arith, complex, func, gpu, index, math, scf, ub and vector
    dialects, with our corrections. If any op is left, or Vulkan would reject the shader, the pass fails
    with the reason.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::func::FuncDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::spirv::SPIRVDialect",
    "::mlir::vector::VectorDialect",
  ];
  let options = [
    Option<"use64bitIndex", "use-64bit-index", "bool", "false", "Give index 64 bits, not 32">,
  ];
}
