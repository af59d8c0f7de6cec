// Records the passes that a pass runs, as the inliner does.

#ifndef LENS_RUN_INNERPASSES_H
#define LENS_RUN_INNERPASSES_H

#include "lib/Support/LLVM.h"
#include "mlir/Pass/PassManager.h"
#include <chrono>

namespace lens {

/// The dumps from before and after each inner pass, as in a log. A pass manager
/// takes one function through all its passes before the next, so there is no
/// moment at which the module could be printed for a whole inner step.
struct InnerDumps {
  std::string log;
  /// If the dumps grow too large, they are dropped and this is set.
  bool isDropped = false;
  /// What printing them has taken.
  std::chrono::steady_clock::duration time{};
};

/// `dumps` must live for as long as the manager is run.
void dumpInnerPasses(mlir::PassManager &manager,
                     const mlir::OpPrintingFlags &flags, InnerDumps &dumps);

} // namespace lens

#endif
