#ifndef TALLY_H
#define TALLY_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "TallyDialect.h.inc"
#define GET_OP_CLASSES
#include "TallyOps.h.inc"

namespace tally {

void registerPasses();

} // namespace tally

#endif
