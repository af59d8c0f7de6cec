include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferIntRangeInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Tally_Dialect : Dialect {
  let name = "tally";
  let cppNamespace = "::tally";
}

def Tally_CountOp : Op<Tally_Dialect, "count", [
    Pure, SameOperandsAndResultType,
    DeclareOpInterfaceMethods<InferIntRangeInterface, ["inferResultRanges"]>]> {
  let summary = "Counts the bits that are set";
  let arguments = (ins AnySignlessInteger:$bits);
  let results = (outs AnySignlessInteger:$count);
  let assemblyFormat = "$bits attr-dict `:` type($count)";
}
