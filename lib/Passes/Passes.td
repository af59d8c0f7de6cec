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

    A vector access stays as it is unless its elements are provably contiguous. So does a transfer
    that may pass the end of a dimension, since it would find the next row in place of its padding.
    The pass takes a memref with offset 0 to have no elements before the start of its buffer.
  }];
}

def FoldMemRefAliases : MemRefPass<"lens-fold-memref-aliases"> {
  let summary = "Fold subview, expand_shape and collapse_shape into the ops that access them";
  let description = [{
    Each access to a view moves to the view's source, through as many views as it can, and a
    subview of a subview becomes one. Views that are left unused are erased.

    ```mlir
    %tile = memref.subview %m[%row, 0] [4, 8] [2, 1] : memref<64x8xf32> to memref<4x8xf32, ...>
    %x = memref.load %tile[%i, %j] : memref<4x8xf32, ...>
    ```

    becomes

    ```mlir
    %at = affine.apply affine_map<()[row, i] -> (row + i * 2)>()[%row, %i]
    %x = memref.load %m[%at, %j] : memref<64x8xf32>
    ```

    An access stays on a view if one of the dimensions that it steps along would get another
    stride, or if it would not verify. A transfer also stays if its padding would change, or if it
    might cross a row of a collapsed source, where its `in_bounds` would be false.
  }];
}
