// Finds out why `one-shot-bufferize` makes each allocation and copy.

#ifndef LENS_RUN_BUFFERCAUSES_H
#define LENS_RUN_BUFFERCAUSES_H

#include "lib/Run/PrintedIR.h"
#include "lib/Trace/BufferCause.h"

namespace lens {

/// `pipeline` is the step's, with all options. `bufferize` must run it on
/// `input`, and give the ops of the result, or none if it fails. Before that,
/// each op of the input gets a location of its own.
Expected<std::vector<BufferCause>>
findBufferCauses(ArrayRef<PrintedOp> input, StringRef pipeline,
                 const mlir::OpPrintingFlags &flags,
                 function_ref<ArrayRef<PrintedOp>()> bufferize);

} // namespace lens

#endif
