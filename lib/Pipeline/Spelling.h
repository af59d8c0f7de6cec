// Writes a pipeline as text again.

#ifndef LENS_PIPELINE_SPELLING_H
#define LENS_PIPELINE_SPELLING_H

#include "lib/Pipeline/Pipeline.h"
#include "lib/Pipeline/Shell.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// As in `func.func(cse),symbol-dce`.
std::string spellCalls(ArrayRef<PassCall> calls);

/// Text that `parsePipeline` reads as the same passes and flags.
std::string spellPipeline(const Pipeline &pipeline);

/// The flags with which `mlir-opt` does the same, quoted for a shell. It nests
/// no pass by itself, so each call must have all its anchors.
std::string spellOptFlags(const Pipeline &pipeline);

/// `--allow-unregistered-dialect` and a space, if `mlir-opt` needs that for
/// IR.
StringRef flagForDialectsOf(const Listing &ir);

} // namespace lens

#endif
