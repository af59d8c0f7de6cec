include "mlir/IR/OpBase.td"

def IndexedAccessOpInterface : OpInterface<"IndexedAccessOpInterface"> {
  let cppNamespace = "::lens";
  let description = [{
    An op whose meaning depends on the address at which it starts, and not on how a memref and
    indices spell that address. A rewrite may give it any others that spell the same address, if they
    keep the strides of its accessed shape and the op still verifies.

    There are models for `memref` `load`, `store`, `atomic_rmw`, `generic_atomic_rmw` and `prefetch`;
    `vector` `load`, `store`, `maskedload`, `maskedstore`, `expandload` and `compressstore`;
    `gpu.subgroup_mma_load_matrix` and `_store_matrix`; and `nvgpu.ldmatrix`.

    To let the passes rewrite an op of your own, attach a model to it:

    ```c++
    #include "lib/Passes/MemoryAccess/Interfaces.h"

    struct PeekModel : lens::IndexedAccessOpInterface::ExternalModel<PeekModel, PeekOp> {
      TypedValue<MemRefType> getAccessedMemref(Operation *op) const {
        return cast<PeekOp>(op).getSource();
      }
      ValueRange getIndices(Operation *op) const { return cast<PeekOp>(op).getIndices(); }
      SmallVector<int64_t> getAccessedShape(Operation *op) const { return {}; }
      std::optional<SmallVector<Value>> updateMemrefAndIndices(
          Operation *op, RewriterBase &rewriter, Value memref, ValueRange indices) const {
        rewriter.modifyOpInPlace(op, [&] {
          cast<PeekOp>(op).getSourceMutable().set(memref);
          cast<PeekOp>(op).getIndicesMutable().assign(indices);
        });
        return std::nullopt;
      }
    };

    registry.addExtension(+[](MLIRContext *context, MyDialect *) {
      PeekOp::attachInterface<PeekModel>(*context);
    });
    ```
  }];
  let methods = [
    InterfaceMethod<
      "The memref that is accessed. Null if the op works on a tensor or an unranked memref.",
      "::mlir::TypedValue<::mlir::MemRefType>", "getAccessedMemref">,
    InterfaceMethod<
      "The indices at which the access starts, one for each dimension of the memref.",
      "::mlir::ValueRange", "getIndices">,
    InterfaceMethod<
      "Whether each index is within its dimension whenever the op runs. By default it is.",
      "bool", "hasInboundsIndices", (ins), "", "return true;">,
    InterfaceMethod<[{
        How many elements of the memref the op spans along each of the last dimensions. It is empty
        for one element. A size that is not known is `ShapedType::kDynamic`. A rewrite keeps the stride
        of each of these dimensions, except of those with size 1, along which the op takes no step.
      }],
      "::llvm::SmallVector<int64_t>", "getAccessedShape">,
    InterfaceMethod<[{
        Makes the op use another memref and indices. It either changes the op in place and returns
        nothing, or builds new ops and returns the values with which the caller is to replace it. It is
        first called on a copy of the op, to see whether the result verifies.
      }],
      "::std::optional<::llvm::SmallVector<::mlir::Value>>", "updateMemrefAndIndices",
      (ins "::mlir::RewriterBase &":$rewriter, "::mlir::Value":$memref,
           "::mlir::ValueRange":$indices)>,
  ];
}

def IndexedMemCopyOpInterface : OpInterface<"IndexedMemCopyOpInterface"> {
  let cppNamespace = "::lens";
  let description = [{
    A contiguous copy between two indexed memrefs, of which only the start addresses matter. The two
    sides are rewritten independently. There is a model for `nvgpu.device_async_copy`.
  }];
  let methods = [
    InterfaceMethod<"The memref that is read.",
      "::mlir::TypedValue<::mlir::MemRefType>", "getSrc">,
    InterfaceMethod<"The indices at which reading starts.",
      "::mlir::ValueRange", "getSrcIndices">,
    InterfaceMethod<"The memref that is written.",
      "::mlir::TypedValue<::mlir::MemRefType>", "getDst">,
    InterfaceMethod<"The indices at which writing starts.",
      "::mlir::ValueRange", "getDstIndices">,
    InterfaceMethod<"Makes the op use other memrefs and indices, in place.",
      "void", "setMemrefsAndIndices",
      (ins "::mlir::RewriterBase &":$rewriter, "::mlir::Value":$src,
           "::mlir::ValueRange":$srcIndices, "::mlir::Value":$dst,
           "::mlir::ValueRange":$dstIndices)>,
  ];
}
